//! Small files as real programs write them, each with its right answer.

use serde_json::Value;

use crate::support::*;

fn cases() -> Vec<Value> {
    serde_json::from_str(&std::fs::read_to_string(fixture("cases/expected.json")).unwrap()).unwrap()
}

fn path_of(case: &Value) -> String {
    fixture(&format!("cases/{}", case["file"].as_str().unwrap()))
}

fn unordered(value: &Value) -> Value {
    let Some(mut items) = value.as_array().cloned() else { return value.clone() };
    items.sort_by_key(Value::to_string);
    items.into()
}

#[test]
fn every_case_gives_its_answer() {
    const ABOUT_THE_FILE: [&str; 8] =
        ["file", "why", "note", "games", "skipped", "skip_reasons", "moves", "per_game"];
    let scratch = Scratch::new();
    assert_eq!(cases().len(), 83);
    for case in cases() {
        let path = path_of(&case);
        let games = scratch.games(&[&path]);
        assert_eq!(
            games.iter().map(|game| game["moves"].clone()).collect::<Value>(),
            case["moves"],
            "{path}"
        );
        let expected = case["per_game"].as_array().cloned().unwrap_or(vec![case.clone()]);
        for (game, expected) in games.iter().zip(expected) {
            for (key, value) in expected
                .as_object()
                .unwrap()
                .iter()
                .filter(|(key, _)| !ABOUT_THE_FILE.contains(&key.as_str()))
            {
                assert_eq!(unordered(&game[key]), unordered(value), "{path}: {key}");
            }
        }
        scratch.ok(&["info", &path, "-o", "out"]);
        let reasons = if scratch.path("out/skipped.csv").exists() {
            column::<String>(&scratch.table("out/skipped"), "reason")
        } else {
            Vec::new()
        };
        assert_eq!(Value::from(reasons), case["skip_reasons"], "{path}");
    }
}

#[test]
fn exported_games_read_back_the_same() {
    let scratch = Scratch::new();
    for (folder, format) in [("go", "sgf"), ("chess", "pgn")] {
        let source = fixture(&format!("cases/{folder}"));
        scratch.write("export", scratch.ok(&["games", &source, "--format", format]));
        let (before, after) = (scratch.games(&[&source]), scratch.games(&["export", "--strict"]));
        assert_eq!(before.len(), after.len());
        for (before, after) in before.iter().zip(&after) {
            let is_kept = |key: &str| match key {
                "file" | "game_index" | "tags" => false,
                "result" => format == "pgn",
                // GIB may say that a game was counted, but not give the margin.
                "termination" => {
                    before[key] != "score" || !before["file"].to_string().contains(".gib")
                }
                _ => true,
            };
            for (key, value) in before.as_object().unwrap().iter().filter(|(key, _)| is_kept(key)) {
                assert_eq!(value, &after[key], "{}: {key}", before["file"]);
            }
        }
    }
}

/// Each game's moves, or the reason for skipping it, in file order.
fn verdicts(text: &[u8]) -> Vec<String> {
    let scratch = Scratch::new();
    let anchor = if text.windows(2).any(|pair| pair == b"(;") {
        "\n(;GM[1];B[aa])"
    } else {
        "\n[Event \"last\"]\n\n1. h4 *\n"
    };
    scratch.write("in", [text, anchor.as_bytes()].concat()).ok(&["info", "in", "-o", "out"]);
    let mut all: Vec<_> = scratch
        .games(&["in"])
        .iter()
        .map(|game| (game["game_index"].as_u64().unwrap(), moves_of(game)))
        .collect();
    if scratch.path("out/skipped.csv").exists() {
        all.extend(
            scratch
                .table("out/skipped")
                .iter()
                .map(|row| (row["game_index"].parse().unwrap(), row["reason"].clone())),
        );
    }
    all.sort();
    assert!(
        matches!(all.pop().unwrap().1.as_str(), "A19" | "h2h4"),
        "the game after the damage is read"
    );
    all.into_iter().map(|(_, verdict)| verdict).collect()
}

#[test]
fn sgf_of_the_same_kinds() {
    let cases: &[(&[u8], &[&str])] = &[
        (
            b"From: a@example.org\nSubject: my game :)\n\n\
              (;GM[1];B[p\nd];W[dp])\n-- \nbye (really)",
            &["Q16 D4"],
        ),
        (b"(;CA[SJIS]PB[\x83]\x81[\x83\x93]C[\x83]];B[pd]C[\x95\\];W[dp])", &["Q16 D4"]),
        (b"(;PB[\xb3\\\xa5\\]PW[\xb3\\];B[pd])", &["Q16"]),
        (b"(;PB[\xe6\x9f]BR[9d];B[pd])", &["Q16"]),
        (b"(;C[Ash [3k]: hi :)\nBirch [2k]: hello; (smile)];B[pd];W[dp])", &["Q16 D4"]),
        (b"(;C[not \\];B[aa\\] a move];B[pd]C[ends in \\\\];W[dp])", &["Q16 D4"]),
        (b"(;GM[1];B[pd];W[dp];W[dd])", &["Q16 D4 pass D16"]),
        (b"(;GM[1]SZ[25];B[tt];W[yy])", &["U6 Z1"]),
        (
            b"(;GM[1]SZ[9];B[pd])(;SZ[26])(;SZ[9:13])(;SZ[big])",
            &["off-board", "too-large", "variant", "malformed"],
        ),
        (b"(;GM[1];B[pd];W[dp](;GM[1];B[dd])", &["malformed", "D16"]),
        (b"(;GM[1];B[pd];W[d(;GM[1];B[dd])", &["malformed", "D16"]),
        (b"(;GM[1];B[pd]C[cut (;GM[1];B[dd])", &["malformed", "D16"]),
        (b"(;GM[1];B[pd]);W[dp];B[dd])", &["malformed"]),
        (b"(;GM[1];B[pd];Wdp];B[dd])", &["malformed"]),
        (b"(;GM[1]HA[2];B[pd];W[dp])", &["Q16 D4"]),
        (b"(;HA[2];B[pd];W[];B[dp];W[dd])(;SZ[19];b[pd];w[dp])", &["D16", "Q16 D4"]),
        (
            b"(;B[pd]C[nice :\\];W[dd];B[qf])(;B[pd]C[oops;W[dp];B[pp])(;PB[a;B[pd];W[dp])",
            &["malformed"; 3],
        ),
        (b"(;B[pd]C[see [1]; W[dd] is better];W[dp])(;B[pd](;W[pp]);B[dd])", &["malformed"; 2]),
        (b"(;GM[1];B[aa])\n;GM[1]FF[4];B[pd](;W[dp])(;W[dd]))", &["A19", "Q16 D4"]),
        (b"(;HA[1]AB[pd])(;HA[1];B[pd];W[dp])(;AB[pd];W[dp])", &["Q16", "Q16 D4", "D4"]),
        (b"(;HA[6]TC[3]TT[30]AP[foxwq];W[jd])(;HA[8]TC[3]TT[30];W[jj])", &["K16", "K10"]),
        (b"(;PB[[A\\]B[aa\\]]PW[x\\]Go[1\\]];B[pd])(;PB[a\\]PW[b];B[pd])", &["Q16", "Q16"]),
        (
            b"(;GM[1]HA[3];W[pp])(;GM[1]HA[3]TC[3]TT[30];W[pp])(;HA[3]AP[foxwq];W[dd])",
            &["occupied-point", "Q4", "occupied-point"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(verdicts(text), *expected, "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn pgn_of_the_same_kinds() {
    let cases: &[(&str, &[&str])] = &[
        ("[Event \"a\"]\r\r1. e4 ; 1-0 [x]\re5\r% escape d5\r2. Nf3 *\r", &["e2e4 e7e5 g1f3"]),
        (
            "\u{feff}[Event \"a\"] [White \"b\"] 1.e4 e5 1-0 \u{feff}[Event \"b\"] 1.d4 *",
            &["e2e4 e7e5", "d2d4"],
        ),
        (
            "1.\u{a0}e4\u{a0}e5 2.\u{a0}Nf3 Nf6 3. Bc4 Bc5 4. 0-0 O–O 1–0",
            &["e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8"],
        ),
        (
            "1. e4 a6 2. e5 d5 3. exd6 e.p. Q:d6 4. Qh5 Qe6+1-0",
            &["e2e4 a7a6 e4e5 d7d5 e5d6 d8d6 d1h5 d6e6"],
        ),
        ("Round 1\n-------\n1. e4 e5\n1. d4 d5\n", &["e2e4 e7e5", "d2d4 d7d5"]),
        (
            "[Event \"a\"]\n\n1. e4 {never closed e5 *\n\n[Event \"b\"]\n\n1. d4 {fine} *",
            &["malformed", "d2d4"],
        ),
        ("[Event \"a\"]\n\n1. e4 {as in\n\n[Event \"b\"]\n[Site \"c\"]\n} e5 *", &["e2e4 e7e5"]),
        ("[Event \"a\"]\n\n1. e4 (1. d4 e5 *\n", &["malformed"]),
        ("[Event \"a\"]\n[White \"b\"]\n\n[Event \"c\"]\n\n1. e4 *", &["", "e2e4"]),
        ("[Event \"a]\n[White b]\n[Site \"C:\\\"]\n\n1. e4 [1. d4] e5 *", &["e2e4 e7e5"]),
        (
            "[Event \"a\"]\n\n1. e4 e5\n\n1. d4 d5 *\nGame 3: 1. c4 1-0\nOpen games, 1. e4 e5\n",
            &["e2e4 e7e5", "d2d4 d7d5", "c2c4"],
        ),
        (
            "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-00-1\n1. e4½-½",
            &["e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1", "e2e4"],
        ),
        (
            "[Result \"0-0\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0 0-0 {both absent}\n",
            &["e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8"],
        ),
        (
            "[Event \"a\"]\n\n1. e4 e5 )) *\n[Event \"b\"]\n\n1. e4 ) e5 *",
            &["e2e4 e7e5", "malformed"],
        ),
        (
            "[Event \"a\"]\n\n1. e4 e5 2. Nf3* Nc6 *\n[Event \"b\"]\n\n1. e4 0:15 e5 *",
            &["e2e4 e7e5 g1f3 b8c6", "illegal-san"],
        ),
        (
            "[Result \"-/-\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 0–0",
            &["e2e4 e7e5 g1f3 g8f6 f1c4 f8c5"],
        ),
        ("[Event \"a\"]\n\n1. e4, e5; 2. Nf3, Nc6\n1-0", &["malformed"]),
        ("[Event \"a\"]\n\n1. e4 e5 1-0 2. Nf3 *", &["e2e4 e7e5 g1f3"]),
        (
            "[Event \"a\"]\n\n1. e4 e5 2. N f3 *\n[Event \"b\"]\n\n1. e4 e5 2. ♘ f3 *\n\
             [Event \"c\"]\n\n1. Кf3 *\n[Event \"d\"]\n\n1. ¤f3 *",
            &["illegal-san"; 4],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(verdicts(text.as_bytes()), *expected, "{text}");
    }
}

#[test]
fn go_and_chess_joined_into_one_file_are_both_read() {
    let scratch = Scratch::new();
    let [go, chess] = [(go_sample(), "sgf"), (chess_sample(), "pgn")]
        .map(|(sample, format)| scratch.ok(&["games", &sample, "--format", format]));
    let unfinished = "[Event \"a\"]\n\n1. e4 e5\n".to_string();
    for parts in [[&go, &chess, &go, &unfinished], [&chess, &go, &unfinished, &go]] {
        for (name, part) in ["a", "b", "c", "d"].iter().zip(parts) {
            scratch.write(name, part);
        }
        scratch.write("joined", parts.map(String::as_str).concat());
        let moves = |arguments: &[&str]| -> Vec<_> {
            scratch.games(arguments).iter().map(|game| game["moves"].clone()).collect()
        };
        assert!(moves(&["joined", "--strict"]) == moves(&["a", "b", "c", "d"]));
    }
}

#[test]
fn an_exported_game_that_is_cut_off_is_skipped_even_if_it_is_the_first() {
    let scratch = Scratch::new();
    let tags = |result| {
        let known =
            ["Event", "Site", "Date", "White", "Black"].map(|name| format!("[{name} \"?\"]\n"));
        format!("{}[Result \"{result}\"]\n\n", known.concat())
    };
    scratch.write("in", tags("0-1") + "1. f3 e5 2. g4").fails(&["info", "in"], 1, "cut off");
    for whole in
        [tags("0-1") + "1. f3 e5 2. g4 Qh4#", tags("0-1") + "1. f3 e5\n", tags("*") + "1. f3"]
    {
        scratch.write("in", whole).ok(&["info", "in", "--strict"]);
    }
}

#[test]
fn utf16_is_read_with_or_without_its_mark() {
    let scratch = Scratch::new();
    for mark in ["", "\u{feff}"] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            scratch.write(
                "in",
                format!("{mark}(;GM[1]PB[柯洁];B[pd])")
                    .encode_utf16()
                    .flat_map(bytes)
                    .collect::<Vec<_>>(),
            );
            assert_eq!(scratch.games(&["in"])[0]["black"], "柯洁");
        }
    }
}

#[test]
fn a_skip_names_its_place_far_into_a_file() {
    let scratch = Scratch::new();
    let good = pgn(&[("Event", "padding")], "1. e4 e5 2. Nf3 Nc6").repeat(40_000);
    scratch
        .write("in.pgn", good.clone() + &pgn(&[("Event", "bad")], "1. e4 e5\n2. Ke3"))
        .ok(&["info", "in.pgn", "-o", "out"]);
    let row = &scratch.table("out/skipped")[0];
    assert_eq!(
        [&row["file"], &row["game_index"], &row["line"], &row["move"]],
        ["in.pgn", "40000", &(good.lines().count() + 4).to_string(), "3"]
    );
    scratch.fails(&["info", "in.pgn", "--strict"], 1, "'Ke3' is not legal here");
}

#[test]
fn limits_refuse_one_game_and_read_the_next() {
    let long_chess = format!("[Event \"a\"]\n\n{} *", "Nf3 Nf6 Ng1 Ng8 ".repeat(5001));
    for text in [long_chess, format!("(;GM[1]{})", ";B[];W[]".repeat(10_001))] {
        assert_eq!(verdicts(text.as_bytes()), ["too-large"]);
    }
    let deep = 1_000_000;
    assert_eq!(
        verdicts(format!("(;GM[1];B[pd]{}{})", "(;".repeat(deep), ")".repeat(deep)).as_bytes()),
        ["Q16"]
    );
    assert_eq!(
        verdicts(
            format!("[Event \"a\"]\n\n1. e4 {}{} *", "(".repeat(deep), ")".repeat(deep)).as_bytes()
        ),
        ["e2e4"]
    );
}

#[test]
fn a_named_charset_settles_what_is_too_short_to_guess() {
    let scratch = Scratch::new();
    scratch
        .write("sgf", b"(;PB[\xdf\xed];B[pd])")
        .write("pgn", b"[Black \"\xdf\xed\"]\n\n1. e4 *\n");
    scratch.write("csv", b"black,moves\n\xdf\xed,e4\n").write("marked", "\u{feff}(;PB[Ян];B[pd])");
    for game in scratch.games(&["sgf", "pgn", "csv", "marked", "--charset", "windows-1251"]) {
        assert_eq!(game["black"], "Ян");
    }
    scratch.fails(&["info", "sgf", "--charset", "klingon"], 2, "not a known encoding");
}

#[test]
fn a_damaged_name_from_fox_leaves_the_other_headers_alone() {
    let scratch = Scratch::new();
    let name = b"PB[\xe6\x88\x91\xe5?\x83\xe7\x94]";
    for dialect in ["AP[foxwq]", "TC[3]TT[30]", "CA[UTF-8]AP[foxwq]"] {
        let rest = format!("PW[白桦]BR[9段]{dialect};B[pd])");
        let game = &scratch
            .write("in", [b"(;GM[1]", &name[..], rest.as_bytes()].concat())
            .games(&["in"])[0];
        assert_eq!([&game["white"], &game["black_rank"]], ["白桦", "9d"]);
    }
}

#[test]
fn a_date_is_completed_only_by_one_that_fits_it_and_an_ambiguous_one_is_named() {
    let scratch = Scratch::new();
    for (date, site, expected) in [
        ("2023.??.??", "?", "2023-11-20".into()),
        ("????.??.??", "?", "2023-11-20".into()),
        ("2023.10.??", "?", "2023-10".into()),
        ("????.??.??", "https://lichess.org/study/a/b", Value::Null),
    ] {
        scratch.write(
            "in",
            pgn(&[("Date", date), ("Site", site), ("UTCDate", "2023.11.20")], "1. e4"),
        );
        assert_eq!(scratch.games(&["in"])[0]["date"], expected);
    }
    for text in [pgn(&[("Date", "04/05/2003")], "1. e4"), "(;DT[04/05/2003])".into()] {
        let ran = scratch.write("in", text).run(&["games", "in"]);
        assert!(
            ran.stdout.contains(r#""date":"2003""#)
                && ran.stderr.contains("'04/05/2003' may have the day")
        );
    }
}

#[test]
fn joined_records_of_the_servers_stay_apart() {
    let scratch = Scratch::new();
    for name in [
        "tygem-user-info-header.gib",
        "wbaduk-professional-rank.ngf",
        "pandanet-rows-from-bottom.ugf",
    ] {
        let path = fixture(&format!("cases/go/{name}"));
        let record = std::fs::read(&path).unwrap();
        let alone = scratch.games(&[&path]).remove(0);
        let joined = scratch
            .write("in", [&record, record.trim_ascii_end(), &record].concat())
            .games(&["in", "--strict"]);
        let read: Vec<_> = joined.iter().map(|game| [&game["black"], &game["moves"]]).collect();
        assert_eq!(read, [[&alone["black"], &alone["moves"]]; 3], "{name}");
    }
}
