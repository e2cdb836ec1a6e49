//! Searches and corner lines of real games, against an independent implementation and Scid.

use moveweave::{Database, GrowthOptions, Input, Progress, TreeOptions};
use serde_json::{Value, json};

use crate::real_data::{data, reference};
use crate::support::*;

fn every_game(input: Input) -> Database {
    let mut input = input;
    input.keep_repeats = true;
    Database::open(&input).unwrap()
}

#[test]
#[ignore = "needs real games"]
fn professional_shapes_and_corners() {
    let expected = reference("go/professional.tar.zst --where size=19");
    let games = every_game(Input::new([data("go/professional.tar.zst")]).condition("size=19"));
    assert_eq!(games.len(), expected["games"]);
    let search = |shape: String| games.search([format!("shape={shape}")], &Progress::default());

    let shapes = expected["search"].as_object().unwrap();
    for (name, expected) in shapes {
        let shape = expected["shape"].as_str().unwrap();
        let hits = search(shape.into()).unwrap();
        let plies: usize = hits.iter().map(|hit| hit.ply).sum();
        let found = json!({
            "shape": shape, "games": hits.games(), "hits": hits.len(), "sum_of_plies": plies
        });
        assert_eq!(&found, expected, "{name}");
    }

    let invasion = shapes["3-3 invasion, as a move"]["shape"].as_str().unwrap();
    let years = search(format!("{invasion}:1..20")).unwrap().years();
    for (year, counts) in expected["invasion_by_ply_20_games_and_all_by_year"].as_object().unwrap()
    {
        let found = years.iter().find(|share| share.year.to_string() == *year).unwrap();
        assert_eq!(&json!([found.games, found.of]), counts, "{year}");
    }

    let squares = TreeOptions::default().corner_size(8);
    let openings = assert_corner_tree(&games, squares, &expected["corners"]);
    for (line, count) in expected["corners"]["commonest_at_depth_3"].as_object().unwrap() {
        assert_eq!(games_of_line(&openings, line), *count, "{line}");
    }
    let with_sides = &expected["corners with pincers and extensions"];
    let openings = assert_corner_tree(&games, TreeOptions::default().corners(true), with_sides);
    for (reply, count) in with_sides["after Q16 R14"].as_object().unwrap() {
        let line = format!("Q16 R14 {reply}");
        assert_eq!(games_of_line(&openings, &line), *count, "{line}");
        let found = games.search([format!("corner={line}")], &Progress::default()).unwrap();
        assert_eq!(found.len(), *count, "{line}");
    }

    let growth = GrowthOptions::default().corner_size(8).depth(20).order(moveweave::Order::Date);
    let growth = moveweave::growth(&games.input(), &growth).unwrap().summary;
    let expected = &expected["corner_growth (full dates, in date order, depth 20)"];
    assert_near(growth.nu.unwrap(), expected["nu"].as_f64().unwrap(), 0.002);
    assert_near(growth.b.unwrap(), expected["b"].as_f64().unwrap(), 0.002);
}

fn games_of_line(openings: &[Row], line: &str) -> u64 {
    number(openings.iter().find(|row| row["line"] == line).unwrap(), "games") as u64
}

/// Returns the table `openings`.
fn assert_corner_tree(games: &Database, options: TreeOptions, expected: &Value) -> Vec<Row> {
    let scratch = Scratch::new();
    let tree = moveweave::tree(&games.input(), &options.depth(20).top(100));
    let tree = tree.unwrap();
    tree.write(scratch.path("tree"), Default::default()).unwrap();
    assert_eq!(tree.summary.games, expected["lines"]);
    assert_eq!(
        Value::from(column::<u64>(&scratch.table("tree/depths"), "vertices")),
        expected["vertices_by_depth_from_1"]
    );
    scratch.table("tree/openings")
}

#[test]
#[ignore = "needs real games"]
fn the_najdorf_is_reached_by_other_orders_too() {
    let games = every_game(Input::new([data("chess/masters.pgn.zst")]));
    let with = |key| games.select([format!("{key}=e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6")]).unwrap();
    assert_near(with("position").len() as f64, 17_156.0, 20.0);
    assert_eq!(with("opening").len(), 16_205);
}
