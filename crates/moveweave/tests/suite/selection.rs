//! Conditions, repeats and samples.

use crate::support::*;

fn mixed() -> Scratch {
    let scratch = Scratch::new();
    let go = "(;PB[Ash]PW[Birch]BR[6d]WR[6d]DT[2003-04-05]RE[B+R]GN[0];B[pd];W[dp])
              (;PB[Birch]PW[Cedar]BR[3k]WR[9p]DT[2003]HA[2]AB[pd][dp]RE[W+1]GN[1];W[dd])
              (;SZ[9]GN[2];B[cc])(;GN[3];B[dp];W[pd])";
    let sicilian = pgn(
        &[
            ("GN", "4"),
            ("White", "Ash"),
            ("WhiteElo", "2500"),
            ("BlackElo", "2300"),
            ("TimeControl", "300+3"),
            ("ECO", "B27"),
        ],
        "1. e4 c5 2. Nf3",
    );
    scratch.write("in/a.sgf", go).write(
        "in/b.pgn",
        sicilian + &pgn(&[("GN", "5"), ("Date", "1998.12.??"), ("Event", "Club night")], "1. d4"),
    );
    scratch
}

#[test]
fn each_condition_and_its_exact_negation() {
    let scratch = mixed();
    let chosen = |condition: &str| {
        scratch
            .games(&["in", "--where", condition])
            .iter()
            .map(|game| game["tags"]["GN"].as_str().unwrap().to_string())
            .collect::<String>()
    };
    for (condition, expected) in [
        ("game=chess", "45"),
        ("size=..13", "2"),
        ("rank=6d", "0"),
        ("rank=5k..", "01"),
        ("white_rank=1p..", "1"),
        ("black_rank=3k|6d", "01"),
        ("date=2003", "01"),
        ("date=2003-04", "0"),
        ("date=..2003-06", "05"),
        ("elo=2400..", ""),
        ("white_elo=2400..", "4"),
        ("player=ASH", "04"),
        ("black=b*", "1"),
        ("winner=white", "1"),
        ("handicap=0", "023"),
        ("moves=2..3", "034"),
        ("speed=blitz", "4"),
        ("event=club*", "5"),
        ("opening=1.e4 c5", "4"),
        ("opening=Q16 D4", "0"),
        ("opening=q16 d4", "0"),
        ("folded_opening=Q16 D4", "03"),
        ("file=*/b.*", "45"),
        ("tag.eco=B20..B99", "4"),
    ] {
        assert_eq!(chosen(condition), expected, "{condition}");
        assert_eq!(
            chosen(&condition.replacen('=', "!=", 1)),
            "012345".replace(|game| expected.contains(game), ""),
            "not {condition}"
        );
    }
    for wrong in [
        "rank>=6d",
        "colour=black",
        "rank=9d..1d",
        "date=2003-02-30",
        "winner=me",
        "elo=",
        "opening=e4 e4",
    ] {
        scratch.fails(&["info", "in", "--where", wrong], 2, wrong);
    }
}

#[test]
fn an_analysis_takes_the_commonest_kind_and_says_so() {
    let ran = mixed().run(&["network", "in"]);
    assert!(ran.stdout.starts_with("Using 3 games of 19x19 Go"), "{}", ran.stdout);
    assert!(
        ran.stderr.contains(
            "1 game of 9x9 Go (--where size=9) and 2 games of chess (--where game=chess)"
        ),
        "{}",
        ran.stderr
    );
}

#[test]
fn handicap_stones_turn_with_the_moves_of_a_repeat() {
    let scratch = Scratch::new();
    let games = ["AB[pd][dp];W[dc]", "AB[dd][pp];W[pc]", "AB[dd][pp];W[dc]"];
    scratch.write("in", games.map(|game| format!("(;PB[Ash]PW[Birch]{game})")).concat());
    assert_eq!(scratch.summary(&["network", "in"])["games"], 2);
    let kept = scratch.summary(&["network", "in", "--keep-repeats"]);
    assert_eq!([&kept["input"]["repeats"], &kept["input"]["selected"], &kept["games"]], [1, 3, 3]);
}

#[test]
fn a_sample_is_seeded_in_order_and_spread_over_the_input() {
    let scratch = Scratch::new();
    let sample = |seed| {
        scratch
            .games(&[&chess_sample(), "--sample", "400", "--seed", seed])
            .iter()
            .map(|game| game["game_index"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    let first = sample("1");
    assert!(
        first.len() == 400 && first.is_sorted() && first == sample("1") && first != sample("2")
    );
    assert_near(first.iter().sum::<u64>() as f64 / 400.0, 1000.0, 100.0);
}

#[test]
fn commands_that_keep_no_tags_can_select_by_them() {
    let scratch = Scratch::new();
    scratch.write("in", pgn(&[("ECO", "B20")], "1. e4 c5") + &pgn(&[("ECO", "D00")], "1. d4 d5"));
    for command in ["info", "network", "tree"] {
        let summary = scratch.summary(&[command, "in", "--where", "tag.ECO=B20"]);
        assert_eq!(summary["input"]["selected"], 1, "{command}");
    }
}
