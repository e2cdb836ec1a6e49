//! Downloads, edited tables and joined files are read as their writers meant them.

use serde_json::{Value, json};

use crate::support::*;

fn field(games: &[Value], name: &str) -> Value {
    games.iter().map(|game| game[name].clone()).collect()
}

#[test]
fn json_gives_the_same_games_in_any_layout_and_at_any_size() {
    let scratch = Scratch::new();
    let rows = std::fs::read_to_string(fixture("cases/chess/chesscom-rows.jsonl")).unwrap();
    let two: Vec<Value> = rows.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for games in [2, 2000] {
        let list: Value = two.iter().cycle().take(games).cloned().collect();
        let archive = json!({ "games": list });
        let page = json!({ "count": 2, "next": { "a": "}" }, "results": list, "last": [1, {}] });
        let months = format!(
            "{0}{{\"games\":[]}}\n{0}",
            json!({ "games": list.as_array().unwrap()[..games / 2] })
        );
        let layouts =
            [list.to_string(), format!("{list:#}"), archive.to_string(), format!("{archive:#}")];
        for text in
            layouts.into_iter().chain([page.to_string(), format!("{page:#}").replace('\n', "\r\n")])
        {
            let read = scratch.write("in", &text).games(&["in", "--strict"]);
            assert_eq!(read.len(), games, "{}", &text[..100]);
            assert_eq!(field(&read[games - 2..], "white"), json!(["Ash", "Cedar"]));
        }
        assert_eq!(scratch.write("in", months).games(&["in", "--strict"]).len(), games);

        let cut = archive.to_string();
        let summary = scratch.write("in", &cut[..cut.len() - 50]).summary(&["info", "in"]);
        assert_eq!(summary["input"]["games"], games - 1);
        assert_eq!(summary["input"]["skipped"], json!({ "malformed": 1 }));
    }
}

#[test]
fn a_game_of_ogs_keeps_its_stones_ranks_and_result() {
    let scratch = Scratch::new();
    let game = json!({ "id": 7, "gamedata": {
        "width": 19, "height": 19, "handicap": 2, "komi": 0.5, "initial_player": "white",
        "initial_state": { "black": "pddp", "white": "" }, "moves": [[3, 3, 10], [15, 15, 10]],
        "players": {
            "black": { "username": "A]sh", "rank": 28.1, "id": 1 },
            "white": { "username": "Birch", "rank": 38, "professional": true, "id": 2 },
        },
        "start_time": 1594268000, "winner": 2, "outcome": "9.5 points",
    }});
    let read = scratch.write("in", format!("{game:#}")).games(&["in", "--strict"]).remove(0);
    let fields = ["black", "black_rank", "white_rank", "result", "date", "handicap", "moves"];
    assert_eq!(
        Value::from_iter(fields.map(|name| read[name].clone())),
        json!(["A]sh", "2k", "2p", "W+9.5", "2020-07-09", 2, ["D16", "Q4"]])
    );
}

#[test]
fn any_column_can_be_named_as_the_moves_and_the_refusal_says_how() {
    let scratch = Scratch::new();
    scratch
        .write("a.csv", "white,Game Line,moves\nAsh,e4 e5,2\n")
        .write("b.json", r#"[{"game_line": ["d4"]}]"#);
    for (file, moves) in [("a.csv", "e2e4 e7e5"), ("b.json", "d2d4")] {
        scratch.fails(&["info", file], 1, "--moves-column");
        scratch.warns(&["info", file, &chess_sample()], &format!("the first is {file}"));
        assert_eq!(scratch.moves(&[file, "--moves-column", "game_line"]), [moves]);
        scratch.fails(&["info", file, "--moves-column", "line"], 1, "a column 'line'");
    }
}

/// Exports a game as JSON, changes it, and returns it as it is read again and as it is exported.
fn edited(record: &str, format: &str, edit: Value) -> (Value, Value, String) {
    let scratch = Scratch::new();
    let mut game = scratch.write("in", record).games(&["in"]).remove(0);
    for (name, value) in edit.as_object().unwrap() {
        match value == "dropped" {
            true => _ = game.as_object_mut().unwrap().remove(name),
            false => game[name] = value.clone(),
        }
    }
    let read = scratch.write("edited", game.to_string()).games(&["edited"]).remove(0);
    let export = scratch.ok(&["games", "edited", "--format", format]);
    (read, scratch.write("export", &export).games(&["export"]).remove(0), export)
}

#[test]
fn an_edit_of_an_exported_table_wins_in_every_later_export() {
    let tags = [
        ("Event", "Club"),
        ("White", "Ashby"),
        ("Black", "Birch"),
        ("Result", "1-0"),
        ("WhiteElo", "1510"),
        ("Date", "2020.03.04"),
        ("UTCDate", "2020.03.04"),
        ("UTCTime", "10:11:12"),
        ("TimeControl", "180"),
    ];
    let chess = pgn(&tags, "1. e4 e5");
    let go = "(;PB[Birch]PW[Ashby]BR[3k]RE[B+R]KM[6.5]DT[2020-03-04];B[pd])";
    let gib = std::fs::read_to_string(fixture("cases/go/tygem-gametag-only.gib")).unwrap();
    for (record, edit, (name, expected), gone) in [
        (&*chess, json!({ "result": "0-1" }), ("winner", json!("black")), "1-0"),
        (&chess, json!({ "result": "*" }), ("winner", Value::Null), "1-0"),
        (&chess, json!({ "winner": "draw" }), ("result", json!("1/2-1/2")), "1-0"),
        (&chess, json!({ "white_elo": 1999 }), ("white_elo", json!(1999)), "1510"),
        (&chess, json!({ "white_elo": null }), ("white_elo", Value::Null), "1510"),
        (&chess, json!({ "white": "dropped" }), ("white", Value::Null), "Ashby"),
        (&chess, json!({ "white": "Cedar" }), ("white", json!("Cedar")), "Ashby"),
        (&chess, json!({ "date": "2020" }), ("date", json!("2020")), "03.04"),
        (&chess, json!({ "date": "dropped" }), ("date", Value::Null), "2020"),
        (&chess, json!({ "time": "09:00:00" }), ("time", json!("09:00:00")), "10:11"),
        (&chess, json!({ "speed": "rapid" }), ("speed", json!("rapid")), "blitz"),
        (&chess, json!({ "date": "3/4/2020" }), ("date", json!("2020-03-04")), "??"),
        (go, json!({ "result": "W+2.5" }), ("result", json!("W+2.5")), "B+R"),
        (go, json!({ "result": "B+2.5" }), ("result", json!("B+2.5")), "B+R"),
        (go, json!({ "winner": "white" }), ("winner", json!("white")), "B+R"),
        (go, json!({ "black_rank": null }), ("black_rank", Value::Null), "3k"),
        (go, json!({ "komi": 7.5 }), ("komi", json!(7.5)), "6.5"),
        (go, json!({ "white": "dropped" }), ("white", Value::Null), "Ashby"),
        (&gib, json!({ "black": "dropped" }), ("black", Value::Null), "Aster"),
    ] {
        let format = if record == chess { "pgn" } else { "sgf" };
        let (read, exported, text) = edited(record, format, edit.clone());
        assert_eq!([&read[name], &exported[name]], [&expected; 2], "{edit}");
        assert!(!text.contains(gone) && !read["tags"].to_string().contains(gone), "{edit}: {read}");
    }
}

#[test]
fn the_last_row_of_a_large_table_can_show_the_order_of_its_dates() {
    let scratch = Scratch::new();
    for (last, first) in [("03/25/2020", "2020-04-05"), ("25/03/2020", "2020-05-04")] {
        let dates = || std::iter::repeat_n("04/05/2020", 40_000).chain([last]);
        let csv: String = dates().map(|date| format!("{date},e4 e5\n")).collect();
        let json: String =
            dates().map(|date| format!("{}\n", json!({ "date": date, "moves": "e4" }))).collect();
        for table in [format!("date,moves\n{csv}"), json] {
            let summary = scratch.write("in", table).summary(&["info", "in"]);
            assert_eq!(
                [&summary["last_date"], &summary["full_dates"]],
                [&json!(first), &json!(40_001)]
            );
        }
    }
    // Each table has its own order.
    let joined =
        "date,moves\n04/05/2020,e4\n04/25/2020,e4\nmoves,date\ne4,04/05/2020\ne4,25/04/2020\n";
    let dates = field(&scratch.write("in", joined).games(&["in"]), "date");
    assert_eq!(dates, json!(["2020-04-05", "2020-04-25", "2020-05-04", "2020-04-25"]));
}

#[test]
fn the_dates_of_spreadsheets_are_dates_and_one_before_the_year_1_is_not() {
    let scratch = Scratch::new();
    scratch.write(
        "in",
        "date,moves\n5-Apr-20,e4\n43926,e4\n43926.75,e4\n4/25/98,e4\n2003,e4\n-500,e4\n",
    );
    let games = scratch.games(&["in"]);
    let day = "2020-04-05";
    assert_eq!(field(&games, "date"), json!([day, day, day, "1998-04-25", "2003", null]));
    assert_eq!(games[2]["time"], "18:00:00");
    scratch.write("old.sgf", "(;DT[-500];B[pd])").warns(&["info", "old.sgf"], "before the year 1");
}

#[test]
fn a_second_format_in_a_file_is_read_or_named() {
    let scratch = Scratch::new();
    let case = |name: &str| {
        let bytes = std::fs::read(fixture(&format!("cases/{name}"))).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let texts = [
        pgn(&[("White", "Ash")], "1. e4 e5"),
        "(;GM[1];B[pd];W[dp])\n".into(),
        "white,black,moves\nAsh,Birch,e4 e5\n".into(),
        "{\"white\": \"Ash\", \"moves\": \"e4 e5\"}\n".into(),
        case("go/tygem-gametag-only.gib"),
        case("go/wbaduk-pass-as-aa.ngf"),
        case("go/pandanet-rows-from-bottom.ugf"),
    ];
    for first in &texts {
        for second in &texts {
            let ran =
                scratch.write("in", format!("{first}\n{second}")).run(&["games", "in", "--strict"]);
            let is_read = ran.status == 0 && ran.stdout.lines().count() == 2;
            assert!(is_read || ran.status == 1 && ran.stderr.contains("line "), "{first}{second}");
        }
    }
    let joined = fixture("edits/joined-pgn-then-csv.txt");
    scratch.fails(
        &["info", &joined, "--strict"],
        1,
        "line 18 (game_index 2): malformed: a second format, a CSV table",
    );
    scratch.ok(&["clean", &joined, "-o", "out"]);
    assert!(scratch.read("out/unreadable.txt").contains("Ed Ely"));
}

#[test]
fn lines_of_moves_are_a_game_each_unless_they_are_one_game() {
    let scratch = Scratch::new();
    let lengths = |text: &str| {
        let games = scratch.write("in", text).games(&["in"]);
        games.iter().map(|game| game["moves"].as_array().unwrap().len()).collect::<Vec<_>>()
    };
    let case = std::fs::read_to_string(fixture("edits/tagless-lines.txt")).unwrap();
    assert_eq!(lengths(&case), [4, 4, 4]);
    assert_eq!(lengths(&case.repeat(20_000)), [4; 60_000]);
    assert_eq!(lengths("e4 e5 Nf3 Nc6\nd4 d5 c4 a6\n"), [4, 4], "also legal as one game");
    assert_eq!(lengths("e4 e5 Nf3\nd4 d5 Ke3\nc4 e5\n"), [3, 2], "a slip costs one line");
    assert_eq!(lengths("e4 e5\nNf3 Nc6\nBb5 a6\n"), [6], "a score sheet");
    assert_eq!(lengths("e4 e5 Nf3\nNc6 Bb5\n\nd4 d5 c4\ne6\n"), [5, 4], "paragraphs");
    scratch.write("in", "e4 e5\nd4 d5\n").fails(&["info", "in"], 1, "one game or one game each");
}

#[test]
fn a_declared_charset_is_a_hint_and_a_stray_byte_changes_no_name() {
    let scratch = Scratch::new();
    let names = "PB[Ästhöf]PW[Šimek]".as_bytes();
    scratch.write("stray.sgf", [b"(;", names, b"C[it\x92s];B[pd]C[\x92])"].concat());
    scratch.write("stray.csv", ["black,moves\nÄsthöf,".as_bytes(), b"e4 {it\x92s}\n"].concat());
    scratch.write("wrong.sgf", [b"(;CA[GBK]", names, b";B[dc])"].concat());
    let [gbk, pgn] = ["go/short-names-declared-gbk.sgf", "chess/stray-byte-in-comment.pgn"];
    let [gbk, pgn] = [gbk, pgn].map(|name| fixture(&format!("cases/{name}")));
    scratch.ok(&["clean", &pgn, "stray.csv", "stray.sgf", "wrong.sgf", &gbk, "-o", "out"]);

    let names = json!(["Šimek", "Ästhöf", "Ästhöf", "Ästhöf", "王思军"]);
    assert_eq!(field(&scratch.games(&["out"]), "black"), names);
    assert!(scratch.read("out/games.pgn").contains("{it’s}"));
}

#[test]
fn exported_tags_are_those_that_strict_readers_take() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "my-note,moves\nx,e4\n");
    let board = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
    let tags = [("my-note", "x"), ("FEN", &format!("{board} w HAha -"))];
    scratch.write("b.pgn", tags.map(|tag| pgn(&[tag], "1. d4")).concat());
    scratch.ok(&["clean", "a.csv", "b.pgn", "-o", "out"]);
    for text in
        [scratch.ok(&["games", "a.csv", "b.pgn", "--format=pgn"]), scratch.read("out/games.pgn")]
    {
        assert_eq!(text.matches("[my_note \"x\"]").count(), 2, "{text}");
        assert!(text.contains(&format!("[FEN \"{board} w KQkq - 0 1\"]")), "{text}");
    }
}

#[test]
fn wildcards_work_without_a_shell_and_hide_no_missing_part() {
    let scratch = Scratch::new();
    for (name, moves) in
        [("in [1]/a.pgn", "1. e4"), ("in [1]/b.pgn", "1. d4"), ("in [1]/c.txt", "1. c4")]
    {
        scratch.write(name, pgn(&[], moves)).ok(&["import", name, "-o", "corpus"]);
    }
    assert_eq!(scratch.moves(&["in [1]/*.pgn"]), ["e2e4", "d2d4"]);
    scratch.fails(&["info", "*.sgf"], 1, "no such file");
    assert_eq!(scratch.moves(&["corpus/*.parquet"]).len(), 3);

    std::fs::remove_file(scratch.path("corpus/part-0000002.parquet")).unwrap();
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_dir_all("corpus", scratch.path("corpus")).unwrap();
    scratch.write("corpus.tar", archive.into_inner().unwrap());
    for input in ["corpus/*.parquet", "corpus.tar"] {
        scratch.fails(&["info", input], 1, "part-0000002.parquet is missing");
    }
    assert_eq!(scratch.moves(&["corpus/part-0000003.parquet"]), ["c2c4"]);
    assert_eq!(scratch.summary(&["import", "corpus/*.parquet", "-o", "rest"])["added"], 2);
}

#[test]
fn the_json_of_ogs_reads_the_same_however_its_numbers_were_saved() {
    let scratch = Scratch::new();
    let read = |number: &dyn Fn(i64) -> String, start: i64| {
        let [size, id, low, high, pass, start] = [9, 7, 2, 6, -1, start].map(number);
        let text = format!(
            r#"{{"width": {size}, "start_time": {start}, "winner": {id}, "outcome": "Timeout",
            "players": {{"black": {{"id": {id}, "username": "Ash", "rank": {size}}}}},
            "moves": [[{low}, {high}], [{pass}, {pass}]]}}"#
        );
        let game = scratch.write("in", text).games(&["in", "--strict"]).remove(0);
        json!(["size", "date", "result", "black_rank", "moves"].map(|key| &game[key]))
    };
    let expected = json!([9, "2020-09-13", "B+T", "21k", ["C3", "pass"]]);
    assert_eq!(read(&|number| number.to_string(), 1_600_000_000), expected);
    assert_eq!(read(&|number| format!("{number}.0"), 1_600_000_000_000), expected);
    assert_eq!(read(&|number| format!("\"{number}\""), 1_600_000_000), expected);
}

#[test]
fn json_after_a_game_without_a_result_does_not_pass_for_a_comment() {
    let scratch = Scratch::new();
    let object = "{\"moves\": \"e4 e5\", \"white\": \"Ash\"}\n";
    for (moves, games) in [("[White \"Birch\"]\n\n1. e4 e5\n\n", 1), ("e4 e5 Nf3\nd4 d5 c4\n", 2)] {
        scratch.write("in", moves.to_string() + &object.repeat(2));
        assert_eq!(scratch.games(&["in"]).len(), games, "{moves}");
        scratch.fails(&["info", "in", "--strict"], 1, "a second format, JSON");
    }
}

#[test]
fn an_address_is_no_name_and_a_slip_no_rating_and_an_early_serial_number_no_year() {
    let scratch = Scratch::new();
    let address = "https://api.chess.com/pub/player";
    let row = json!({
        "pgn": "[White \"Ash\"] 1. d4 *", "white": format!("{address}/ash"),
        "black": format!("{address}/birch"), "white_elo": "21OO", "date": 3653,
    });
    scratch.write("in", row.to_string()).warns(&["games", "in"], "'21OO'");
    let game = scratch.games(&["in"]).remove(0);
    let fields = ["white", "black", "white_elo", "date"].map(|key| &game[key]);
    assert_eq!(json!(fields), json!(["Ash", "birch", null, "1909-12-31"]));
}
