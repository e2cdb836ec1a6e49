//! Comments, variations, clocks and evaluations, on their ways through the product.

use moveweave::{Database, Input, MarkShape, Termination};
use serde_json::{Value, json};

use crate::support::*;

const LISTS: [&str; 6] =
    ["clock_seconds", "elapsed_seconds", "eval_cp", "eval_mate", "black_win_rate", "black_lead"];

/// Returns the lists of numbers that the one game of a file has.
fn numbers(record: &str) -> Value {
    let game = Scratch::new().write("in", record).games(&["in", "--strict"]).remove(0);
    let known = LISTS.into_iter().filter(|&name| !game[name].is_null());
    known.map(|name| (name, game[name].clone())).collect()
}

fn field(scratch: &Scratch, arguments: &[&str], name: &str) -> Vec<Value> {
    scratch.games(arguments).iter().map(|game| game[name].clone()).collect()
}

fn named(moves: &str) -> String {
    pgn(&[("White", "Ash"), ("Black", "Birch")], moves)
}

#[test]
fn every_program_s_chess_numbers_are_read_from_white_s_side() {
    assert_eq!(
        numbers(
            "1. e4 {[%clk 1:30:05.5][%eval -0.3]} e5 {so [%emt 0:01:02] [%eval #-4,20]} \
             2. d4 {[%eval 14,24]} *"
        ),
        json!({
            "clock_seconds": [5405.5, null, null], "elapsed_seconds": [null, 62.0, null],
            "eval_cp": [-30, null, 14], "eval_mate": [null, -4, null],
        })
    );
    assert_eq!(
        numbers(
            "1. f3 {book} e5 {+1.91/30 7.7s} 2. g4 {-M2/9 1s, tl=52.5s} \
             Qh4# {+M1/1 0.01s, Black mates} 0-1"
        ),
        json!({
            "clock_seconds": [null, null, 52.5, null], "elapsed_seconds": [null, 7.7, 1.0, 0.01],
            "eval_cp": [null, -191, null, null], "eval_mate": [null, null, -1, null],
        })
    );
    assert_eq!(
        numbers(
            "1. e4 {d=16, mt=1610, tl=70490, pv=e4 e5, wv=1.08,} e5 {d=9, mt=00:01:10, wv=M8,} *"
        ),
        json!({
            "clock_seconds": [70.49, null], "elapsed_seconds": [1.61, 70.0],
            "eval_cp": [108, null], "eval_mate": [null, 4],
        })
    );
    let analysis = json!([{"eval": 18}, {"mate": -3}]);
    let lichess = json!({"moves": "e4 e5", "clocks": [6003, 5950, 5000], "analysis": analysis});
    assert_eq!(
        numbers(&lichess.to_string()),
        json!({"clock_seconds": [60.03, 59.5], "eval_cp": [18, null], "eval_mate": [null, -3]})
    );
    assert_eq!(numbers("1. e4 {1/2 or so} e5 {[%clk -0:01] [%eval inf] a 3/4 time} *"), json!({}));
}

#[test]
fn every_program_s_go_numbers_are_read_from_black_s_side() {
    let go = |nodes: &str| numbers(&format!("(;SZ[9]{nodes})"));
    assert_eq!(
        go(";B[cc]BL[59.5]WL[60]SBKV[39.23]SBKS[-1.5];W[gg]BL[59.5]WL[41]"),
        json!({
            "clock_seconds": [59.5, 41.0],
            "black_win_rate": [0.3923, null], "black_lead": [-1.5, null],
        })
    );
    assert_eq!(
        go(";B[cc]LZ[0.7.2 56.5 1.2k\nmove G3];W[gg]LZ[0.7.2 40 900\n]"),
        json!({"black_win_rate": [0.565, 0.6]})
    );
    assert_eq!(
        go(";B[cc]C[0.50 0.50 0.00 0.1 v=400];W[gg]C[0.62 0.38 0.00 1.4 v=400 weight=1.00]"),
        json!({"black_win_rate": [0.38, null], "black_lead": [-1.4, null]})
    );
    assert_eq!(
        go(";B[cc]KT[][][H4sIAAAAAAACA6tWKsrPL1GyqlYqz8wrSixJVbIy0DM31VE\
             qTs4vSvVJTUxRsjLRM62tBQAEW7unKQAAAA==]"),
        json!({"black_win_rate": [0.75], "black_lead": [4.5]})
    );
}

#[test]
fn clocks_from_ogs_count_only_if_they_end_where_the_server_s_do() {
    let game = |black_left: f64| {
        json!({
            "width": 9, "players": {}, "moves": [[2, 2, 9000], [6, 6, 2500], [6, 2, 1000]],
            "time_control": {"initial_time": 60, "time_increment": 2, "max_time": 60},
            "clock": {
                "black_time": {"thinking_time": black_left}, "white_time": {"thinking_time": 59.5},
            },
            "chat_log": [{"move_number": 2, "username": "Ash", "body": "Have fun]"}],
        })
        .to_string()
    };
    let elapsed = json!([9.0, 2.5, 1.0]);
    assert_eq!(
        numbers(&game(60.0)),
        json!({"clock_seconds": [null, 59.5, 60.0], "elapsed_seconds": elapsed})
    );
    assert_eq!(numbers(&game(31.0)), json!({"elapsed_seconds": elapsed}));

    let movetext = field(Scratch::new().write("in", game(31.0)), &["in"], "movetext");
    assert_eq!(movetext, [r";B[cc]EMT[9];W[gg]EMT[2.5]C[Ash: Have fun\]];B[gc]EMT[1]"]);
}

#[test]
fn a_variation_that_cannot_be_played_is_kept_as_text() {
    let scratch = Scratch::new();
    assert_eq!(
        field(&scratch, &[&fixture("notes/chess.pgn"), "--strict"], "movetext")[0],
        "{A lesson on the centre.} 1. e4 { [%eval 0.17] [%clk 0:03:00] } 1... e5 $1 \
         { [%cal Gg1f3] [%csl Rf7] Solid } ({Or} 1... c5 $5 2. Nf3 (2. c3 d5) (2. -- d5) 2... d6) \
         {is sharper.} 2. Nf3 {(2. Ke3 (?) Nf6)} (2. f4 exf4 {3. Bb9 Qh4+}) \
         2... Nc6 { [%eval #-3] [%emt 0:00:04] }"
    );
}

#[test]
fn notes_survive_every_format_and_no_notes_leaves_them_out() {
    let scratch = Scratch::new();
    let source = fixture("notes");
    let fields = |input: &[&str]| {
        let names = ["moves", "variant", "fen", "termination", "movetext"].into_iter().chain(LISTS);
        Vec::from_iter(names.map(|name| field(&scratch, &[input, &["--strict"]].concat(), name)))
    };

    scratch.ok(&["import", &source, "-o", "corpus"]);
    scratch.ok(&["clean", "corpus", "-o", "cleaned"]);
    for format in ["jsonl", "csv", "excel", "pgn", "sgf"] {
        scratch.write(format, scratch.ok(&["games", "corpus", "--format", format]));
    }
    for input in [&["corpus"][..], &["cleaned"], &["jsonl"], &["csv"], &["excel"], &["pgn", "sgf"]]
    {
        assert_eq!(fields(input), fields(&[&source]), "{input:?}");
    }

    assert!(field(&scratch, &["corpus", "--no-notes"], "movetext").iter().all(Value::is_null));
    let bare = ["pgn", "sgf"]
        .map(|format| scratch.ok(&["games", "corpus", "--no-notes", "--format", format]));
    assert!(
        !bare[0].contains(['{', '(', '$'])
            && !bare[1].contains("lesson")
            && !bare[1].contains("BL[")
    );
}

#[test]
fn a_database_gives_each_move_its_notes() {
    let games = Database::open(&Input::new([fixture("notes")])).unwrap();
    let chess = games.get(0).unwrap();
    let line = chess.main_line().unwrap();
    let e5 = &line.moves()[1];
    assert_eq!(line.comment().unwrap(), "A lesson on the centre.");
    assert_eq!((e5.comment().unwrap(), e5.nags()), ("Solid is sharper.".into(), vec![1]));
    assert_eq!(chess.termination(), Some(Termination::Time));

    let marks =
        Vec::from_iter(e5.marks().into_iter().map(|it| (it.shape, it.point, it.end, it.color)));
    assert_eq!(
        marks,
        [
            (MarkShape::Arrow, "g1".into(), Some("f3".into()), Some("green")),
            (MarkShape::Circle, "f7".into(), None, Some("red"))
        ]
    );
    let null_move = &e5.variations()[0].moves()[1].variations()[1].moves()[0];
    assert_eq!((null_move.played(), null_move.ply()), (None, 3));

    let go = games.get(4).unwrap().main_line().unwrap();
    let moves = go.moves();
    assert_eq!(go.comment().unwrap(), "A lesson on the corner.");
    assert_eq!(Vec::from_iter(moves.iter().map(|it| it.ply())), [1, 2, 3, 3, 4]);
    assert_eq!(
        (moves[0].comment().unwrap(), moves[0].black_lead()),
        ("Good: ]a point[ to start".into(), Some(1.5))
    );
    assert_eq!(moves[1].marks()[0].text.as_deref(), Some("A:1"));
    assert_eq!(
        moves[1].variations()[0].moves()[0].properties(),
        [("N".into(), vec!["Instead".into()])]
    );
}

#[test]
fn conditions_select_by_notes_start_and_ending() {
    let scratch = Scratch::new();
    scratch.write("plain.pgn", "1. e4 e5 {Black forfeits on time} 1-0\n\n1. d4 d5 1-0");
    scratch.ok(&["import", &fixture("notes"), "plain.pgn", "-o", "corpus"]);
    let database = Database::open(&Input::new([scratch.path("corpus")])).unwrap();

    for (condition, games) in [
        ("annotated=false", 1),
        ("annotated=true", 7),
        ("variant=chess960", 1),
        ("variant=standard", 5),
        ("start=518", 4),
        ("start=BNRKQBNR", 1),
        ("start=7k/8/5K2/8/8/8/8/6Q1 b", 1),
        ("start=bnrkqbnr/pppppppp/8/8/8/8/PPPPPPPP/BNRKQBNR w KQkq - 0 1", 1),
        ("termination=time", 3),
        ("termination=checkmate|score", 2),
        ("termination=resignation", 1),
    ] {
        for input in [&["corpus"][..], &[&fixture("notes"), "plain.pgn"]] {
            let summary = scratch.summary(&[&["info", "--where", condition], input].concat());
            assert_eq!(summary["input"]["selected"], games, "{condition} in {input:?}");
        }
        assert_eq!(database.select([condition]).unwrap().len(), games, "{condition}");
    }
    scratch.fails(&["info", "corpus", "--where", "start=960"], 2, "is not a start position");
}

#[test]
fn a_winner_s_name_does_not_decide_how_a_game_ended() {
    let ended = |text| pgn(&[("Termination", text)], "1. e4 e5");
    let texts = [
        "Timekeeper won by resignation",
        "Game drawn by timeout vs insufficient material",
        "Unterminated",
    ];
    let endings =
        field(Scratch::new().write("in", texts.map(ended).concat()), &["in"], "termination");
    assert_eq!(endings, [json!("resignation"), json!("time"), Value::Null]);
}

#[test]
fn copies_must_have_the_same_start() {
    let from = |fen| pgn(&[("White", "Ash"), ("Black", "Birch"), ("FEN", fen)], "1. e4 e5");
    let odds = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq -";
    let chess960 =
        pgn(&[("White", "Ash"), ("Black", "Birch"), ("Variant", "Chess960")], "1. e4 e5");
    let records = [named("1. e4 e5"), chess960, from(odds), from(&format!("{odds} 0 7"))];
    assert_eq!(Scratch::new().write("in", records.concat()).summary(&["clean", "in"])["kept"], 3);
}

#[test]
fn cleaning_merges_the_notes_of_copies() {
    let scratch = Scratch::new();
    let copies = [
        "1. e4 {[%clk 0:01:00] mine} e5 (1... c5 2. Nf3) 2. Nf3",
        "1. e4 $1 {[%eval 0.2] [%clk 0:01:00]} e5 (1... c5 {sharp} 2. c3) (1... e6) 2. Nf3",
    ];
    scratch.write("in", copies.map(named).concat());
    assert_eq!(scratch.summary(&["clean", "in", "-o", "out"])["merged"], 1);
    assert_eq!(
        field(&scratch, &["out"], "movetext"),
        ["1. e4 { [%clk 0:01:00] mine } $1 { [%eval 0.2] } 1... e5 \
             (1... c5 {sharp} 2. Nf3 (2. c3)) (1... e6) 2. Nf3"]
    );
    assert_eq!(scratch.summary(&["clean", "out", "in"])["merged"], 0);
}

#[test]
fn the_notes_of_a_mirrored_copy_are_turned_with_it() {
    let scratch = Scratch::new();
    let root = "(;SZ[9]PB[Ash]PW[Birch]";
    let mirrored = format!("{root}C[theirs];B[gb]TR[hb:ic]LB[aa:x](;W[cf])(;W[he]C[or]))");
    scratch
        .write("in", format!("{root}C[ours];B[cb];W[gf]){mirrored}"))
        .ok(&["clean", "in", "-o", "out"]);

    let game = &scratch.games(&["out"])[0];
    assert_eq!(game["movetext"], ";B[cb]TR[ab:bc]LB[ia:x](;W[gf])(;W[be]C[or])");
    assert_eq!(game["tags"]["C"], "ours\ntheirs");
}

#[test]
fn a_variation_before_the_handicap_stones_keeps_its_board() {
    let record = "(;SZ[9](;AB[cc][gg];W[ee]C[main])(;B[ee]C[even]))";
    let movetext = field(Scratch::new().write("in", record), &["in"], "movetext");
    assert_eq!(movetext, [";(;W[ee]C[main])(;AE[cc][gg];B[ee]C[even])"]);
}

#[test]
fn edited_moves_decide_over_an_export_s_movetext() {
    let scratch = Scratch::new();
    let mut game =
        scratch.write("in", named("1. e4 {one} e5 2. Nf3 {two}")).games(&["in"]).remove(0);
    game["moves"] = json!(["e2e4", "c7c5"]);
    scratch.write("edited", game.to_string()).warns(&["info", "edited"], "'moves' is used");
    assert_eq!(
        field(&scratch, &["edited"], "movetext"),
        ["1. e4 {one} 1... c5 (1... e5 2. Nf3 {two})"]
    );
}

#[test]
fn importing_the_sources_again_gives_old_games_their_notes() {
    let scratch = Scratch::new();
    let source = fixture("notes");
    scratch.copy_fixture("corpus-v2-without-notes", "corpus");
    assert_eq!(field(&scratch, &["corpus"], "movetext"), [(); 4].map(|()| Value::Null));
    assert!(scratch.games(&["corpus", "--where", "annotated=true"]).is_empty());

    let counts =
        |summary: Value| ["added", "annotated", "corpus_games"].map(|key| summary[key].clone());
    assert_eq!(counts(scratch.summary(&["import", &source, "-o", "corpus"])), [2, 4, 6]);
    let sorted = |input: &str| {
        let mut texts = field(&scratch, &[input, "--where", "annotated=true"], "movetext");
        texts.sort_by_key(Value::to_string);
        texts
    };
    assert_eq!(sorted("corpus"), sorted(&source));

    let before = scratch.snapshot("corpus");
    assert_eq!(counts(scratch.summary(&["import", &source, "-o", "corpus"])), [0, 0, 6]);
    assert!(scratch.snapshot("corpus") == before);
}

#[test]
fn new_notes_on_a_held_record_join_its_own() {
    let scratch = Scratch::new();
    let import = |moves: &[&str]| {
        scratch.write("in", String::from_iter(moves.iter().copied().map(named)));
        let summary = scratch.summary(&["import", "in", "-o", "corpus"]);
        ["added", "annotated"].map(|key| summary[key].clone())
    };
    assert_eq!(import(&["1. e4 {a} e5", "1. e4 {b} e5", "1. d4"]), [3, 0]);
    assert_eq!(import(&["1. e4 {b} e5"]), [0, 0], "the second copy has these notes");
    assert_eq!(import(&["1. e4 e5", "1. e4 e5 {c}", "1. d4 $1"]), [0, 2]);
    assert_eq!(
        field(&scratch, &["corpus"], "movetext"),
        ["1. e4 {a} 1... e5", "1. e4 {b} 1... e5 {c}", "1. d4 $1"]
    );
}

#[test]
fn comments_cannot_leave_their_place() {
    let scratch = Scratch::new();
    let chess = "1. e4 {=1+1\n\n[Event \"x\"]\n\u{1b}[2J} ; } 2. Qh5 1-0\ne5 *\n";
    let go = "(;SZ[9];B[cc]C[\\];W[dd\\])(;GM\\[1\\] \u{1b}[2J\\] \\\\];W[gg])";
    scratch.write("in/a.pgn", chess).write("in/b.sgf", go);
    let expected = field(&scratch, &["in", "--strict"], "movetext");

    for formats in [&["csv"][..], &["jsonl"], &["pgn", "sgf"]] {
        for format in formats {
            let text = scratch.ok(&["games", "in", "--format", format]);
            assert!(!text.contains('\u{1b}'), "{text}");
            scratch.write(format, text);
        }
        assert_eq!(scratch.moves(formats), ["e2e4 e7e5", "C7 G3"]);
        assert_eq!(field(&scratch, formats, "movetext"), expected);
    }
}

#[test]
fn a_review_from_pandanet_has_its_comments_and_variations() {
    let record = "[Header]\nVer=UGF3\nSize=9\n[Data]\nCG,B1,1,0\nGC,W1,2,0\n\
                  [ReviewNode]\nNODE,1,0,0,0\n\
                  NODE,2,1,3,7\n  VARIATION,\n    NODE,4,2,5,5\n  VARIATIONEND,\nNODE,3,2,7,3\n\
                  [ReviewComment]\n.Comment,2\nAsh [ 2k]: Hi\n.Comment,4\nBetter\n";
    let movetext = field(Scratch::new().write("in", record), &["in"], "movetext");
    assert_eq!(movetext, [r";B[cc]C[Ash \[ 2k\]: Hi](;W[gg])(;W[ee]C[Better])"]);
}

#[test]
fn a_table_keeps_a_comment_without_moves_and_a_movetext_that_was_cut() {
    let scratch = Scratch::new();
    scratch
        .write("in", named("{Intro}") + &named(&format!("1. e4 {{{}}} e5", "long ".repeat(7000))));
    scratch.warns(
        &["games", "in", "--format", "excel"],
        "Excel will cut short the annotations of 1 game",
    );

    let mut games = scratch.games(&["in"]);
    games[1]["movetext"] = "1. e4 {long lo".into();
    scratch
        .write("cut", format!("{}\n{}\n", games[0], games[1]))
        .warns(&["info", "cut"], "kept as a comment");
    assert_eq!(field(&scratch, &["cut"], "movetext"), ["{Intro}", "1. e4 e5 {1. e4 (long lo}"]);
}

#[test]
fn a_row_takes_notes_from_a_record_and_from_lists_beside_its_moves() {
    let row = json!({
        "moves": "e4 e5", "pgn": "1. e4 {nice} e5 {[%eval 0.1]}",
        "eval_cp": [25, 99], "clocks": [180, 179],
    });
    let scratch = Scratch::new();
    scratch
        .write("in", row.to_string())
        .warns(&["games", "in"], "'eval_cp' and the moves' annotations disagree");
    assert_eq!(
        field(&scratch, &["in"], "movetext"),
        ["1. e4 {nice} { [%eval 0.25] } 1... e5 { [%eval 0.1] }"]
    );
}

#[test]
fn a_repair_says_that_later_notes_are_missing() {
    let scratch = Scratch::new();
    scratch.write("bare", named("1. e4 e5")).write("annotated", named("1. e4 {precious} e5"));
    for source in ["bare", "annotated"] {
        scratch.ok(&["import", source, "-o", "corpus"]);
    }
    std::fs::remove_file(scratch.path("corpus/part-0000001.parquet")).unwrap();

    scratch.warns(&["import", "bare", "-o", "corpus"], "fewer annotations than before");
    scratch.ok(&["import", "annotated", "-o", "corpus"]);
    assert_eq!(field(&scratch, &["corpus"], "movetext"), ["1. e4 {precious} 1... e5"]);
}

#[test]
fn a_comment_on_the_position_does_not_decide_how_a_game_ended() {
    let scratch = Scratch::new();
    let remarks = ["White wins time", "Now, Black loses the connected pawns", "1-0 Black resigns."];
    scratch.write("a", remarks.map(|text| named(&format!("1. e4 {{{text}}}"))).concat());
    scratch.write("b", "(;RE[W+R]REX[one source has W+6.5];B[aa])");
    let resigned = json!("resignation");
    assert_eq!(
        field(&scratch, &["a", "b"], "termination"),
        [Value::Null, Value::Null, resigned.clone(), resigned]
    );
}
