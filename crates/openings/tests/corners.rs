//! Checks the tree of corner lines against a naive version.

use std::collections::BTreeMap;

use moveweave_numerics::random::generator;
use moveweave_openings::{Lines, OpeningLinePlan, TreeStatistics, TreeStatisticsOptions};
use moveweave_progress::Progress;
use moveweave_rules::go::GoCornerRegion;
use moveweave_rules::line_text;
use moveweave_store::scores::ScoredGames;
use moveweave_test_support::naive_search::{Game, folded, line_name};
use moveweave_test_support::reading::{load, strict_reader};

#[test]
fn corner_lines_and_their_results_are_those_of_a_naive_version() {
    let mut rng = generator(4, 0);
    for (size, lines) in [(7, 2), (9, 3), (9, 4), (12, 6), (19, 8)] {
        let games: Vec<_> = (0..40).map(|_| Game::random(size, &mut rng)).collect();
        let text: String = games.iter().map(|game| game.sgf("RE[B+R]")).collect();

        // The map counts each line's corners, and those in which the winner played first.
        let mut expected = BTreeMap::<String, [u64; 2]>::new();
        for line in games.iter().flat_map(|game| game.corner_lines(lines, false)) {
            let points = folded(&Vec::from_iter(line.iter().map(|mv| mv.point)), size);
            for depth in 1..=points.len().min(8) {
                let counts = expected.entry(line_name(&points[..depth], size)).or_default();
                *counts = [counts[0] + 1, counts[1] + u64::from(line[0].black)];
            }
        }

        let selection = load(strict_reader(&text));
        let scored = ScoredGames::of(&selection);
        let corner = Some(GoCornerRegion::square(size as u8, lines as u8));
        let corners =
            Lines::new(selection, OpeningLinePlan { corner, ..OpeningLinePlan::whole_games(true) });
        let openings = |transpositions| {
            let plan = TreeStatisticsOptions {
                depth: 8,
                top: 1000,
                transpositions,
                bootstrap: 0,
                seed: 0,
            };
            let (tree, progress) = (corners.tree(), Progress::default());
            TreeStatistics::of_games(&corners, &tree, &scored, &plan, &progress).unwrap().openings
        };
        let found = openings(false).into_iter().map(|line| {
            (line_text(corners.kind(), &line.moves), [line.results.games, line.results.black_wins])
        });
        assert_eq!(BTreeMap::from_iter(found), expected, "{size} {lines}");
        assert!(!openings(true).is_empty(), "{size} {lines}");
    }
}
