//! The names of Go continuations in the public API. The crate `store` tests the searches.

use moveweave::{Database, Input, Progress, SearchOptions};
use moveweave_numerics::random::generator;
use moveweave_test_support::naive_go::Board;
use moveweave_test_support::naive_search::{Game, Hit, Placement, line_name};

use crate::support::Row;

/// Returns the hits of a search in a database, each with the index of its game.
fn hits_in_database(file: &Input, condition: &str) -> Vec<(u64, Hit)> {
    let found = Database::open(file).unwrap().search([condition], &Progress::default()).unwrap();
    let mut hits: Vec<_> =
        found.iter().map(|hit| (hit.game.game_index(), (hit.ply, hit.continuation))).collect();
    for continuation in found.continuations() {
        let followed = hits.iter().filter(|(_, hit)| hit.1.as_ref() == Some(&continuation.name));
        assert_eq!(continuation.hits, followed.count() as u64, "{condition}");
    }
    hits.sort();
    hits
}

/// Returns the rows of the table `hits`, each with the index of its game.
fn hits_in_table(file: &Input, condition: &str) -> Vec<(u64, Hit)> {
    let options = SearchOptions::default().conditions([condition]);
    let mut text = Vec::new();
    let outcome = moveweave::search(file, &options).unwrap();
    outcome.table("hits").unwrap().write_csv(&mut text).unwrap();

    let rows = csv::Reader::from_reader(&text[..]).into_deserialize::<Row>().map(Result::unwrap);
    let mut hits = Vec::from_iter(rows.map(|row| {
        let next = Some(row["continuation"].clone()).filter(|name| !name.is_empty());
        (row["game_index"].parse().unwrap(), (row["ply"].parse().unwrap(), next))
    }));
    hits.sort();
    hits
}

#[test]
fn hits_name_their_continuations_as_a_naive_search_does() {
    let mut rng = generator(1, 0);
    let games = Vec::from_iter((0..12).map(|_| Game::random(9, &mut rng)));
    let text: String = games.iter().map(|game| game.sgf("")).collect();
    let mut file = Input::from_bytes("games", text.into_bytes());
    (file.keep_repeats, file.strict) = (true, true);

    let check = |condition: &str, naive: &dyn Fn(&Game) -> Vec<Hit>| {
        let mut expected = Vec::new();
        for (index, game) in (0..).zip(&games) {
            expected.extend(naive(game).into_iter().map(|hit| (index, hit)));
        }
        expected.sort();
        assert!(expected.iter().any(|(_, (_, next))| next.is_some()), "{condition}");
        assert_eq!(hits_in_database(&file, condition), expected, "{condition}");
        assert_eq!(hits_in_table(&file, condition), expected, "{condition}");
    };
    check("shape=XO/..", &|game| game.shape_hits(&Placement::all("XO/..", 9)));

    let model = games.iter().find(|game| game.boards[0].stones() == 0 && game.moves.len() > 20);
    let model = model.unwrap();
    let board = Board::new(9).after(true, model.moves[0]).unwrap();
    let position = format!("position={}", line_name(&model.moves[..1], 9));
    check(&position, &|game| game.position_hits(&board, false));

    let corner = model.corner_lines(3, false).into_iter().find(|line| line.len() > 1).unwrap();
    let line = [corner[0].point];
    check(&format!("corner={}", line_name(&line, 9)), &|game| game.corner_hits(&line));
}
