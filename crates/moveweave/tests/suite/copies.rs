//! Each game counts once in every command. The crate `store` tests the rule for copies itself.

use moveweave::{Database, Input};
use moveweave_numerics::random::generator;
use moveweave_test_support::club_game;
use rand::prelude::*;
use serde_json::Value;

use crate::support::*;

/// Returns the moves of some sample games that have at least 70 plies.
fn long_games(scratch: &Scratch, sample: &str, games: usize) -> Vec<Vec<String>> {
    let moves = scratch.moves(&[sample, "--where", "moves=70..", "--sample", &games.to_string()]);
    moves.iter().map(|game| game.split(' ').map(String::from).collect()).collect()
}

/// Returns the indices of the records that count, having checked that every way to ask agrees.
#[track_caller]
fn counted(scratch: &Scratch, records: &str) -> Vec<u64> {
    let index = |game: &Value| game["game_index"].as_u64().unwrap();
    scratch.write("in", records);
    let listed: Vec<_> = scratch.games(&["in", "--drop-repeats"]).iter().map(index).collect();

    let database = Database::open(&Input::new([scratch.path("in")])).unwrap();
    let in_memory: Vec<_> = database.sample(u64::MAX, 0).iter().map(|it| it.game_index()).collect();
    assert_eq!(in_memory, listed, "a database");
    let piped = scratch.run_with_input(&["players", "-", "--json"], records.as_bytes());
    let piped: Value = serde_json::from_str(&piped.stdout).unwrap();
    assert_eq!(piped["input"]["selected"], listed.len(), "a pipe");
    assert_eq!(scratch.summary(&["clean", "in"])["kept"], listed.len(), "clean");

    _ = std::fs::remove_dir_all(scratch.path("corpus"));
    let repeats = database.len() - listed.len();
    assert_eq!(scratch.summary(&["import", "in", "-o", "corpus"])["input"]["repeats"], repeats);
    let stored: Vec<_> = scratch.games(&["corpus", "--drop-repeats"]).iter().map(index).collect();
    assert_eq!(stored, listed, "a corpus");
    listed
}

#[test]
fn every_case_has_its_number_of_games_and_keeps_its_notes() {
    let scratch = Scratch::new();
    let expected = std::fs::read_to_string(fixture("copies/expected.json")).unwrap();
    for case in serde_json::from_str::<Vec<Value>>(&expected).unwrap() {
        let path = fixture(&format!("copies/{}", case["file"].as_str().unwrap()));
        let records = std::fs::read_to_string(&path).unwrap();
        assert_eq!(case["games"], counted(&scratch, &records).len(), "{path}");

        scratch.ok(&["clean", &path, "-o", "out"]);
        let written = scratch.snapshot("out").into_values().flatten().collect();
        let written = String::from_utf8(written).unwrap();
        for text in case["contains"].as_array().into_iter().flatten() {
            assert!(written.contains(text.as_str().unwrap()), "{path}: {text}");
        }
        assert_eq!(case["games"], scratch.games(&["out"]).len(), "{path}");
    }
}

#[test]
fn planted_copies_in_any_order_leave_the_network_of_the_originals() {
    let scratch = Scratch::new();
    let mut rng = generator(29, 0);
    for (sample, is_go) in [(chess_sample(), false), (go_sample(), true)] {
        let mut originals = String::new();
        let mut records = Vec::new();
        for (number, moves) in long_games(&scratch, &sample, 100).iter().enumerate() {
            let mut record = |plies, has_result: bool| match is_go {
                true => {
                    let result = if has_result { "B+R" } else { "" };
                    sgf_of(
                        &format!("PB[Ash]PW[Birch]RO[{number}]RE[{result}]"),
                        &moves[..plies],
                        rng.random(),
                    )
                }
                false => {
                    let result = if has_result { "0-1" } else { "*" };
                    club_game(&format!("Round={number};Result={result}"), &moves[..plies])
                }
            };
            originals += &record(moves.len(), true);
            records.push(record(moves.len(), true));
            for copy in 0..number % 4 {
                records.push(record([moves.len(), 20 + number % 50, 65][copy], copy > 0));
            }
        }
        records.shuffle(&mut rng);
        scratch.write("originals", originals).write("all", records.concat());

        assert_eq!(counted(&scratch, &records.concat()).len(), 100);
        for (input, threads) in [("originals", "1"), ("all", "3")] {
            scratch.ok(&[
                "network",
                input,
                "--moves-by=winner",
                "--threads",
                threads,
                "-o",
                threads,
            ]);
        }
        assert!(scratch.read("1/links.csv") == scratch.read("3/links.csv"));
    }
}

#[test]
fn a_correction_that_is_imported_later_counts() {
    let scratch = Scratch::new();
    let [old, new] = ["old", "new"].map(|age| fixture(&format!("edits/corrected-{age}.pgn")));
    let counted = |input: &str| {
        let games = scratch.games(&[input, "--drop-repeats"]);
        games.iter().map(|game| game["white_elo"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    scratch.ok(&["import", &old, &new, "-o", "at-once"]);
    assert_eq!(counted("at-once"), [1500]);

    for source in [&old, &new, &old] {
        scratch.ok(&["import", source, "-o", "corpus"]);
    }
    assert_eq!(counted("corpus"), [1850]);
    scratch.ok(&["tree", "corpus", "-o", "tree"]);
    assert_eq!(scratch.table("tree/openings")[0]["black_wins"], "1");
    scratch.ok(&["clean", "corpus", "-o", "clean"]);
    assert_eq!(counted("clean"), [1850]);
}
