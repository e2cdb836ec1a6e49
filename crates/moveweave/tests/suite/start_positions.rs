//! Analyses of Chess960 and of games from a set-up position. `tests/test_chess960.py` compares
//! many more such games with python-chess.

use crate::support::{Scratch, column, fixture, pgn};

const ENDING: &str = "4k3/8/8/8/8/8/4P3/4K2R b K - 0 40";
const SICILIAN: &str = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";

fn chess960(back_rank: &str, year: u16, moves: &str) -> String {
    let black = back_rank.to_lowercase();
    let fen = format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{back_rank} w KQkq - 0 1");
    let date = format!("{year}.01.01");
    pgn(&[("Variant", "Chess960"), ("FEN", &fen), ("Date", &date), ("White", "Ash")], moves)
}

/// Writes three games of Chess960 as `960.pgn`, and two set-up games and another as `chess.pgn`.
fn games() -> Scratch {
    let scratch = Scratch::new();
    let drawn = [
        chess960("BBQNNRKR", 2001, "1. c4 c5 2. b3"),
        chess960("BBQNNRKR", 2002, "1. c4 e5 2. b3"),
        chess960("BBQNRKRN", 2003, "1. O-O O-O 2. c4"),
    ];
    let ordinary = [
        pgn(&[("FEN", ENDING)], "40... Kd7 41. e4 Kc6 42. O-O"),
        pgn(&[("FEN", SICILIAN)], "2. Qh5 a6"),
        pgn(&[], "1. e4 e5"),
    ];
    scratch.write("960.pgn", drawn.concat()).write("chess.pgn", ordinary.concat());
    scratch
}

#[test]
fn a_network_of_chess960_keeps_its_variant() {
    let scratch = games();
    scratch.ok(&["network", "960.pgn", "-o", "drawn"]);
    scratch.ok(&["network", "chess.pgn", "-o", "ordinary"]);
    let nodes = scratch.table("drawn/nodes");
    assert_eq!(nodes.iter().find(|row| row["pattern"] == "Ke1-g1").unwrap()["count"], "2");

    assert_eq!(scratch.summary(&["merge", "drawn"])["definition"]["variant"], "chess960");
    assert!(scratch.summary(&["merge", "ordinary"])["definition"].get("variant").is_none());
    scratch.fails(&["merge", "ordinary", "drawn"], 1, "variant");
    scratch.fails(&["merge", "drawn", "ordinary"], 1, "variant");
    assert_eq!(scratch.summary(&["info", "960.pgn"])["kinds"][0]["variant"], "chess960");
}

#[test]
fn a_start_of_chess960_is_no_novelty_and_no_step_of_growth() {
    let scratch = games();
    scratch.ok(&["growth", "960.pgn", "-o", "growth"]);
    let novelties = scratch.table("growth/novelties");
    let lines = ["BBQNNRKR 1.c4", "BBQNNRKR 1.c4 e5", "BBQNRKRN 1.O-O"];
    assert_eq!(column::<String>(&novelties, "line"), lines);
    assert_eq!(column::<u32>(&novelties, "depth"), [1, 2, 1]);
    assert_eq!(column::<String>(&novelties, "player"), ["Ash", "", "Ash"]);

    // Only the second game comes to known positions: to its start, and to 1.c4.
    let steps = scratch.table("growth/innovation");
    assert_eq!(column::<u32>(&steps, "arrivals"), [2]);
    assert_eq!(column::<u32>(&steps, "new_branches"), [1]);
    assert_eq!(column::<f64>(&scratch.table("growth/heaps_fits"), "vertices"), [2.0, 3.0, 3.0]);
}

#[test]
fn set_up_games_are_in_no_tree_and_no_book() {
    let scratch = games();
    let said = scratch.ok(&["tree", "chess.pgn", "--book", "book.bin", "--min-games", "1"]);
    assert!(said.contains("leaves out 2 games from a set-up position"), "{said}");
    // A Polyglot book has 16 bytes for each move.
    assert_eq!(std::fs::read(scratch.path("book.bin")).unwrap().len(), 2 * 16);
}

#[test]
fn an_opening_is_played_from_its_own_start() {
    let scratch = games();
    let found = |file, condition| scratch.games(&[file, "--where", condition]).len();
    assert_eq!(found("960.pgn", "opening=BBQNNRKR"), 2);
    assert_eq!(found("960.pgn", "opening=BBQNNRKR 1.c4 e5"), 1);
    assert_eq!(found("chess.pgn", "opening_name=Sicilian Defense"), 1);

    scratch.write("odds.pgn", pgn(&[("FEN", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")], "1. e4"));
    assert_eq!(found("odds.pgn", "opening=e4"), 0);
}

#[test]
fn what_cannot_hold_in_a_variant_is_refused() {
    let scratch = games();
    let drawn = "position=bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -";
    scratch.fails(&["search", "chess.pgn", "--for", drawn], 1, "possible only in Chess960");
    scratch.fails(&["search", "960.pgn", "--for", "eco=B20"], 1, "no ECO codes");
    scratch.fails(
        &["search", "960.pgn", "--for", "position=BBQNNRRK c4"],
        2,
        "not a Chess960 start position",
    );
    scratch.fails(&["tree", "960.pgn", "--book", "book.bin"], 2, "Polyglot");
    scratch.fails(&["priors", "960.pgn"], 1, "standard chess");
}

#[test]
fn the_predictor_starts_from_a_set_up_position() {
    let scratch = games();
    let model = fixture("model-v1/chess");
    scratch.write("ending.pgn", pgn(&[("FEN", ENDING)], "40... Kd7"));
    scratch.ok(&["predict", &model, "ending.pgn", "--ply", "0", "-o", "next"]);
    let mut moves = column::<String>(&scratch.table("next/moves"), "move_text");
    moves.sort();
    assert_eq!(moves, ["Kd7", "Kd8", "Ke7", "Kf7", "Kf8"]);
}
