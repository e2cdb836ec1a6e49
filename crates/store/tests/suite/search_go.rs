//! Checks every Go condition against a naive search of random games, with and without a prefilter.

use moveweave_numerics::random::generator;
use moveweave_progress::Progress;
use moveweave_store::condition::Condition;
use moveweave_store::hits::{Hits, SearchedGames};
use moveweave_store::search::SearchQuery;
use moveweave_store::{GameReader, Selection};
use moveweave_test_support::naive_go::Board;
use moveweave_test_support::naive_search::{Game, Hit, Placement, image, line_name};
use moveweave_test_support::reading::{load, strict_reader};
use rand::prelude::*;

/// A bench holds some games of one size, as a file and in a store.
struct Bench {
    games: Vec<Game>,
    file: GameReader,
    stored: Selection,
    hits_checked: usize,
}

impl Bench {
    fn new(size: i32, games: usize, rng: &mut impl Rng) -> Self {
        let games: Vec<_> = (0..games).map(|_| Game::random(size, rng)).collect();
        let text: String = games.iter().map(|game| game.sgf("RE[B+R]")).collect();
        let file = strict_reader(&text);
        Self { stored: load(file.clone()), games, file, hits_checked: 0 }
    }

    /// Checks a condition against a naive search, half the time with a range of plies.
    fn check(&mut self, condition: &str, naive: impl Fn(&Game) -> Vec<Hit>, rng: &mut impl Rng) {
        let low = rng.random_range(0..6);
        let high = rng.random_range(6..40);
        let (condition, plies) = match rng.random() {
            true => (format!("{condition}:{low}..{high}"), low..=high),
            false => (condition.to_string(), 0..=usize::MAX),
        };
        let mut expected = Vec::new();
        for (index, game) in (0..).zip(&self.games) {
            let hits = naive(game).into_iter().filter(|(ply, _)| plies.contains(ply));
            expected.extend(hits.map(|hit| (index, hit)));
        }
        expected.sort();
        self.hits_checked += expected.len();
        let conditions: Vec<Condition> = vec![condition.parse().unwrap()];
        let query = Condition::query_of_all(&conditions).unwrap();
        for uses_prefilter in [true, false] {
            assert_eq!(self.hits(&query, uses_prefilter), expected, "{condition} {uses_prefilter}");
        }

        let mut with_hit: Vec<_> = expected.iter().map(|&(index, _)| index).collect();
        with_hit.dedup();
        let occurring = self.stored.retain(|game| query.occurs_in(game.play()));
        let filtered = self.stored.filter(&conditions).unwrap();
        let streamed = load(GameReader { conditions, ..self.file.clone() });
        for kept in [occurring, filtered, streamed] {
            assert_eq!(
                Vec::from_iter(kept.iter().map(|game| game.game_index())),
                with_hit,
                "{condition}"
            );
        }
        let others = self.stored.filter(&[condition.replacen('=', "!=", 1).parse().unwrap()]);
        assert_eq!(others.unwrap().len(), self.games.len() - with_hit.len(), "{condition}");
    }

    fn hits(&self, query: &SearchQuery, uses_prefilter: bool) -> Vec<(u64, Hit)> {
        let (games, progress) = (&self.stored, Progress::default());
        let (years, scorer) = (&games.year_counts(), &games.scorer());
        let searched = SearchedGames { years, scorer, uses_indexes: uses_prefilter };
        let found = Hits::find(query, games, searched, &progress).unwrap();
        let mut hits = Vec::from_iter(found.iter().map(|at| {
            (games.game(at.game).game_index(), (usize::from(at.hit.ply), found.name_after(at)))
        }));
        for continuation in &found.continuations {
            let name = Some(found.name(continuation));
            let followed = hits.iter().filter(|(_, hit)| hit.1 == name);
            assert_eq!(continuation.results.games, followed.count() as u64, "{name:?}");

            // Black has won every game.
            let by_black = found.iter().filter(|at| found.name_after(at) == name).filter(|at| {
                let game = &self.games[games.game(at.game).game_index() as usize];
                at.hit.next.is_some_and(|next| game.is_black(usize::from(next.ply) - 1))
            });
            assert_eq!(continuation.mover_wins, by_black.count() as u64, "{name:?}");
        }
        hits.sort();
        hits
    }
}

/// Returns a window on a real position, which may hang over the edge, with some cells made vaguer.
fn random_shape(game: &Game, rng: &mut impl Rng) -> String {
    let board = game.boards.choose(rng).unwrap();
    let mut span = || {
        let first = rng.random_range(-1..game.size);
        first..=(first + rng.random_range(0..5)).clamp(0, game.size)
    };
    let columns = span();
    let rows = span();
    let vagueness = *[0.0, 0.3, 0.8].choose(rng).unwrap();
    let mut lacks_move = rng.random_ratio(1, 3);

    let mut symbol = |point| match board.stone(point) {
        _ if !board.has(point) => '#',
        None if lacks_move && rng.random_ratio(1, 2) => {
            lacks_move = false;
            '*'
        }
        None if rng.random_bool(vagueness) => *['b', 'w', '?'].choose(rng).unwrap(),
        Some(black) if rng.random_bool(vagueness) => {
            *[if black { 'b' } else { 'w' }, '?'].choose(rng).unwrap()
        }
        None => '.',
        Some(true) => 'X',
        Some(false) => 'O',
    };
    let rows = rows.map(|y| columns.clone().map(|x| symbol((x, y))).collect::<String>());
    rows.collect::<Vec<_>>().join("/")
}

#[test]
fn shapes_are_found_where_a_naive_search_finds_them() {
    let mut rng = generator(1, 0);
    for (size, games, shapes) in [(2, 12, 20), (3, 12, 40), (5, 10, 80), (9, 4, 30), (25, 2, 4)] {
        let mut bench = Bench::new(size, games, &mut rng);
        for _ in 0..shapes {
            let shape = random_shape(bench.games.choose(&mut rng).unwrap(), &mut rng);
            let placements = Placement::all(&shape, size);
            let naive = |game: &Game| game.shape_hits(&placements);
            bench.check(&format!("shape={shape}"), naive, &mut rng);
        }
        assert!(bench.hits_checked > shapes, "{size}");
    }
}

#[test]
fn positions_are_found_in_any_orientation_and_by_any_order() {
    let mut rng = generator(2, 0);
    for size in [2, 3, 4, 19] {
        let mut bench = Bench::new(size, 60, &mut rng);
        for _ in 0..25 {
            let symmetry = rng.random_range(0..8);
            let model = bench.games.iter().filter(|game| game.boards[0].stones() == 0);
            let model = model.choose(&mut rng).unwrap();
            let moves = &model.moves[..rng.random_range(1..=model.moves.len().min(12))];
            let line =
                Vec::from_iter(moves.iter().map(|mv| mv.map(|at| image(at, symmetry, size))));

            let wanted = (0..).zip(&line).fold(Board::new(size), |board, (index, &point)| {
                board.after(index % 2 == 0, point).unwrap()
            });
            let naive = |game: &Game| game.position_hits(&wanted, line.len().is_multiple_of(2));
            bench.check(&format!("position={}", line_name(&line, size)), naive, &mut rng);
        }
        assert!(bench.hits_checked > 12, "{size}");
    }
}

#[test]
fn corner_lines_are_found_in_any_corner() {
    let mut rng = generator(3, 0);
    for size in [5, 7, 8, 9, 19] {
        let mut bench = Bench::new(size, 40, &mut rng);
        let lines =
            bench.games.iter().flat_map(|game| game.corner_lines((size - 3) / 2, size >= 19));
        let lines: Vec<_> = lines.collect();
        for _ in 0..25 {
            let symmetry = rng.random_range(0..8);
            let start = lines.choose(&mut rng).unwrap().iter().take(rng.random_range(1..6));
            let line = Vec::from_iter(start.map(|mv| mv.point.map(|at| image(at, symmetry, size))));
            let naive = |game: &Game| game.corner_hits(&line);
            bench.check(&format!("corner={}", line_name(&line, size)), naive, &mut rng);
        }
        assert!(bench.hits_checked > 12, "{size}");
    }
}
