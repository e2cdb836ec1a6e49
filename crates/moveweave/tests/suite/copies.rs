//! Each game counts once, by one rule, wherever its records come from.

use moveweave::{Database, Input};
use moveweave_numerics::random::generator;
use rand::prelude::*;
use serde_json::Value;

use crate::support::*;

/// Returns the moves of some sample games that have at least 70 plies.
fn long_games(scratch: &Scratch, sample: &str, games: usize) -> Vec<Vec<String>> {
    let moves = scratch.moves(&[sample, "--where", "moves=70..", "--sample", &games.to_string()]);
    moves.iter().map(|game| game.split(' ').map(String::from).collect()).collect()
}

/// `tags` are written as `White=Ash;Round=1`, and add to or replace those of one club game.
fn chess(tags: &str, moves: &[String]) -> String {
    let mut all = vec![("Event", "Club"), ("White", "Ashby, Tom"), ("Black", "Birch, Una")];
    for (name, value) in tags.split(';').filter_map(|tag| tag.split_once('=')) {
        all.retain(|(known, _)| *known != name);
        all.push((name, value));
    }
    pgn(&all, &moves.join(" "))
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
fn two_chess_records_are_one_game_or_two_as_the_rule_says() {
    let scratch = Scratch::new();
    let moves = long_games(&scratch, &chess_sample(), 1).remove(0);
    let on_lichess = ["Site=https://lichess.org/aaaaaaaa", "Site=https://lichess.org/bbbbbbbb"];
    let draw = "Result=1/2-1/2;Date=2001.02.03";
    for (plies, [first, second], is_one_game) in [
        ([50, 50], ["Date=2001.02.03", "Date=2009.09.09;White=Other"], true),
        ([50, 50], [draw, "Result=1/2-1/2;Date=2001.??.??;White=Other"], true),
        ([50, 50], [draw, "Result=1/2-1/2;Date=2009.09.09"], true),
        ([50, 50], [draw, "Result=1/2-1/2;Date=2009.09.09;White=Other"], false),
        ([50, 50], ["", "White=?;Black=?"], true),
        ([50, 50], ["", "White=Cedar;Black=Damson"], false),
        ([50, 50], ["", "White=Birch, Una;Black=Ashby, Tom"], false),
        ([50, 50], ["Round=1", "Round=2"], false),
        ([50, 50], ["Round=1", "Round=1.3"], true),
        ([50, 50], ["Round=1", "Round=2;Event=Another"], true),
        ([50, 50], on_lichess, false),
        ([50, 50], [on_lichess[0], "Link=https://www.chess.com/game/live/1"], true),
        ([49, 49], ["Date=2003.??.??", "Date=2003.04.05;White=ASHBY,T;Black=Birch"], true),
        ([49, 49], ["White=Érable;Black=Ash", "White=Erable;Black=Ashby"], true),
        ([49, 49], ["Date=2003.04.06", "Date=2003.04.05"], false),
        ([49, 49], ["Time=10:00:00", "Time=10:05:00"], false),
        ([49, 49], ["Round=1", "Round=2;Event=Another"], false),
        ([49, 49], ["", "White=Other"], false),
        ([49, 49], ["Black=player101", "Black=player303"], false),
        ([49, 49], ["", "Black=Birch, Vera"], false),
        ([49, 49], ["", "Black=Birtsch, U."], true),
        ([50, 50], ["", "White=Tom Ashby;Black=Una Birch"], true),
        ([50, 50], ["", "White=T. Ashby;Black=Other"], true),
        ([49, 49], ["", "White=Ashcroft, Tom;Black=Birchall, Una"], false),
        ([49, 49], ["White=?", "White=?"], false),
        ([20, 60], ["Round=1", "Date=2003.04.05"], true),
        ([60, 55], ["", ""], true),
        ([19, 60], ["", ""], false),
        ([55, 60], ["Date=2003.04.06", "Date=2003.04.05"], false),
        ([55, 60], on_lichess, false),
        ([0, 0], ["Board=1;Site=Elmtown", "Site=Elmtown;Board=1"], true),
        ([0, 0], ["Board=1", "Board=2"], false),
    ] {
        let records = chess(first, &moves[..plies[0]]) + &chess(second, &moves[..plies[1]]);
        assert_eq!(counted(&scratch, &records).len() == 1, is_one_game, "{records}");
    }
}

#[test]
fn a_result_comes_first_then_the_moves_then_the_notes_then_the_order() {
    let scratch = Scratch::new();
    let moves = long_games(&scratch, &chess_sample(), 1).remove(0);
    let noted = |note: &str| {
        chess("Result=1-0", &[&moves[..39], &[format!("{} {note}", moves[39])]].concat())
    };
    let worst_first = [
        chess("Result=*", &moves),
        chess("Result=1-0", &moves[..30]),
        noted(""),
        noted("{[%clk 0:01:00]}"),
        noted("{a plan}"),
        chess("Result=1-0", &moves[..41]),
    ];
    for best in 1..worst_first.len() {
        let records = worst_first[..=best].concat() + &worst_first[best];
        assert_eq!(counted(&scratch, &records), [best as u64]);
    }
}

#[test]
fn a_record_without_a_round_does_not_join_the_games_of_two_rounds() {
    let scratch = Scratch::new();
    let moves = long_games(&scratch, &chess_sample(), 1).remove(0);
    for plies in [[60, 60, 60], [60, 30, 40], [30, 60, 60]] {
        let records = ["Result=1-0", "Round=1", "Round=2"].into_iter().zip(plies);
        let records: String = records.map(|(tags, plies)| chess(tags, &moves[..plies])).collect();
        assert_eq!(counted(&scratch, &records).len(), 2, "{plies:?}");
    }
}

#[test]
fn two_records_of_one_go_game_may_differ_in_a_tenth_of_their_moves() {
    let scratch = Scratch::new();
    // No stone of these is ever captured, so any of them can be moved.
    let point = |ply: usize, rows: [usize; 2]| {
        let column = "ABCDEFGHJKLMNOPQRST".chars().nth(ply / 2 % 19).unwrap();
        format!("{column}{}", rows[ply % 2] + ply / 38)
    };
    let with_changes = |changed: std::ops::Range<usize>| -> Vec<_> {
        (0..60)
            .map(|ply| point(ply, if changed.contains(&ply) { [7, 11] } else { [2, 16] }))
            .collect()
    };
    let mut reordered = with_changes(0..0);
    reordered[20..].chunks_mut(4).for_each(|four| four.swap(0, 2));

    let headers = "PB[Ash]PW[Birch]DT[2001-02-03]";
    for (other_headers, other, is_one_game) in [
        (headers, with_changes(30..36), true),
        (headers, reordered, true),
        (headers, with_changes(30..37), false),
        (headers, with_changes(19..20), false),
        ("PB[Ash]PW[Birch]DT[2001-02-04]", with_changes(30..31), false),
        ("PB[Ash]PW[Birchall]DT[2001-02-03]", with_changes(30..31), false),
    ] {
        let records =
            sgf_of(headers, &with_changes(0..0), false) + &sgf_of(other_headers, &other, true);
        assert_eq!(counted(&scratch, &records).len() == 1, is_one_game, "{records}");
    }
    scratch.write(
        "in",
        [30..31, 0..0].map(|moved| sgf_of(headers, &with_changes(moved), false)).concat(),
    );
    assert_eq!(scratch.summary(&["clean", "in"])["dropped_by_reason"]["near-copy"], 1);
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
                    chess(&format!("Round={number};Result={result}"), &moves[..plies])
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

#[test]
fn many_games_of_one_opening_between_two_engines_find_their_own_copies() {
    let scratch = Scratch::new();
    let moves = long_games(&scratch, &chess_sample(), 1).remove(0);
    let rounds =
        (0..20_000).map(|round| chess(&format!("Round={}", round / 2), &moves[..20 + round % 2]));
    scratch.write("in", rounds.collect::<String>());
    assert_eq!(scratch.summary(&["info", "in"])["input"]["repeats"], 10_000);
}
