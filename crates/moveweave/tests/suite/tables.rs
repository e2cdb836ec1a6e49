//! Tables with one game a row.

use serde_json::{Value, json};

use crate::support::*;

const CLEAN: &str = "white,black,white_elo,date,result,moves\n\
                     \"Ash, T\",Birch,1510,2003-04-25,1-0,e4 e5\n\
                     Cédar,=Elm,1302,2004-05-26,1/2-1/2,1. d4 d5\n";

fn fields(scratch: &Scratch, text: impl AsRef<[u8]>) -> Vec<Value> {
    let ran = scratch.write("in", text).run(&["games", "in", "--strict"]);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    let fields = |line| {
        let game: Value = serde_json::from_str(line).unwrap();
        ["white", "black", "white_elo", "date", "winner", "moves"]
            .map(|key| game[key].clone())
            .into()
    };
    ran.stdout.lines().map(fields).collect()
}

#[test]
fn games_reads_its_own_output_back() {
    let scratch = Scratch::new();
    let sources = [fixture("cases"), go_sample(), chess_sample()];
    let sources: Vec<&str> = sources.iter().map(String::as_str).collect();
    let games = scratch.games(&sources);
    for format in ["jsonl", "csv", "excel"] {
        scratch
            .write("table", scratch.ok(&[&["games", "--format", format], &sources[..]].concat()));
        let ran = scratch.run(&["games", "table", "--strict"]);
        assert_eq!((ran.stderr.as_str(), ran.stdout.lines().count()), ("", games.len()));
        for (line, game) in ran.stdout.lines().zip(&games) {
            assert_eq!(&serde_json::from_str::<Value>(line).unwrap(), game, "{format}");
        }
    }
}

#[test]
fn a_csv_is_the_same_however_it_was_saved() {
    let scratch = Scratch::new();
    let expected = [
        json!(["Ash, T", "Birch", 1510, "2003-04-25", "white", ["e2e4", "e7e5"]]),
        json!(["Cédar", "=Elm", 1302, "2004-05-26", "draw", ["d2d4", "d7d5"]]),
    ];
    let with =
        |separator: &str| CLEAN.replace(',', separator).replace(&format!("Ash{separator}"), "Ash,");
    for text in [
        CLEAN.to_string(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
        CLEAN.replace("e5\n", "e5,\n").replace("d5\n", "d5,\n"),
        CLEAN.replace("e4 e5", "e4;e5").replace("1. d4 d5", "\"{d4,d5}\""),
        CLEAN.replace('\n', ",,\n\n") + ",,,,,\n",
        format!("sep=;\n{}", with(";")),
        format!("Club games;;\n;;\n# Exported today\n{}", with(";")),
        with("\t").lines().map(|line| format!("\t{line}\n")).collect(),
        with(", ").replace("e4 e5", "\"e4,\ne5\" "),
        CLEAN
            .replace("white,black,white_elo", "WHITE ,Black,White Elo")
            .replace("moves", "Movetext"),
        CLEAN.replace("1510", "\"1,510\"").replace("1302", "1302.0").replace("=Elm", "'=Elm"),
        CLEAN.replace("2003-04-25", "4/25/2003").replace("2004-05-26", "26.05.2004"),
        CLEAN
            .replace("e4 e5", "\"['e2e4', 'e7e5']\"")
            .replace("1. d4 d5", "1. d4 {a \"b\"} d5 1/2-1/2"),
    ] {
        assert_eq!(fields(&scratch, &text), expected, "{text}");
    }
    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    let wide: Vec<u8> =
        format!("\u{feff}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        [fields(&scratch, latin), fields(&scratch, wide)],
        [expected.clone(), expected.clone()]
    );
    assert_eq!(fields(&scratch, CLEAN.repeat(2))[2..], expected);
}

#[test]
fn a_bad_row_costs_only_itself_and_is_named_by_its_line() {
    let scratch = Scratch::new();
    let good = "a,\"b, c\",e4 e5\n".repeat(20_000);
    let bad = [
        ("\"never closed,b,e4", "malformed"),
        ("Ash, T,b,e4", "malformed"),
        ("Total,,", "malformed"),
        ("a,b,42", "malformed"),
        ("a,b,e4 e5 1-0 1. d4", "malformed"),
        ("a,b,ничья", "malformed"),
        ("Ash, T,e4,", "malformed"),
        ("a,b,**e4 e5**", "malformed"),
        ("a,b,e4 e4", "illegal-san"),
        ("a,b,Q16 Q16", "occupied-point"),
    ];
    let rows: String = bad.iter().map(|(row, _)| format!("{good}{row}\n")).collect();
    scratch.write("in", format!("A title\nwhite,black,moves\n{rows}a,b"));
    assert_eq!(scratch.summary(&["info", "in", "-o", "out"])["input"]["games"], 200_000);
    let skipped = scratch.table("out/skipped");
    let reasons: Vec<_> = bad.iter().map(|(_, reason)| *reason).chain(["malformed"]).collect();
    assert_eq!(column::<String>(&skipped, "reason"), reasons);
    let lines: Vec<u64> = (1..=10).map(|row| 2 + 20_001 * row).chain([200_013]).collect();
    assert_eq!(column::<u64>(&skipped, "line"), lines);
}

#[test]
fn joined_tables_are_each_read_by_their_own_header() {
    let scratch = Scratch::new();
    let tables = [
        ("white,black,moves\n", "Ash,Birch,e4 e5\n"),
        ("\u{feff}black,white,moves\n", "Birch,Ash,e4 e5\n"),
        ("Movetext,round,Black,White\n", "1. e4 e5,1,Birch,Ash\n"),
    ];
    for rows in [1, 25_000] {
        let joined = tables.map(|(header, row)| header.to_string() + &row.repeat(rows)).concat();
        scratch.write("in", joined + "e4 e4,2,Birch,Ash\n");
        let ash_as_white = ["--where", "white=Ash", "--where", "black=Birch"];
        let summary = scratch.summary(&[&["info", "in", "-o", "out"], &ash_as_white[..]].concat());
        assert_eq!(summary["input"]["selected"], 3 * rows);
        let skipped = scratch.table("out/skipped");
        assert_eq!(column::<usize>(&skipped, "line"), [3 * rows + 4]);
        assert_eq!(column::<usize>(&skipped, "game_index"), [3 * rows]);
    }
}

#[test]
fn a_player_called_moves_starts_no_table() {
    let scratch = Scratch::new();
    scratch.write("in", "white,winner,moves\nMoves,black,e4\nMoves,white,\nAsh,white,d4\n");
    assert_eq!(scratch.moves(&["in", "--strict"]), ["e2e4", "", "d2d4"]);
}

#[test]
fn a_value_that_a_spreadsheet_has_changed_is_named() {
    let scratch = Scratch::new();
    for (clean, changed) in [
        ("2003-04-25", "########"),
        ("2003-04-25", "04/05/2003"),
        ("1-0", "Jan-00"),
        ("1510", "#REF!"),
    ] {
        let ran = scratch.write("in", CLEAN.replace(clean, changed)).run(&["games", "in"]);
        assert!(
            ran.stdout.lines().count() == 2 && ran.stderr.contains(&format!("'{changed}'")),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn the_tables_of_servers_are_read_by_their_own_names() {
    let scratch = Scratch::new();
    let kaggle = &scratch.games(&[&fixture("cases/chess/lichess-table-as-csv.csv")])[1];
    let fields = |game: &Value| {
        Value::from(["white", "black_elo", "winner", "speed", "date"].map(|key| game[key].clone()))
    };
    assert_eq!(fields(kaggle), json!(["cedar", 1420, "black", "blitz", null]));
    assert_eq!(kaggle["tags"]["opening_eco"], "D30");

    let lichess = json!({
        "variant": "standard",
        "speed": "ultraBullet",
        "createdAt": 1_514_505_150_384u64,
        "status": "draw",
        "players": {"white": {"user": {"name": "Ash"}}, "black": {"rating": 1388}},
        "moves": "d4 d5",
    });
    let from_position = json!({"initialFen": "8/8/8/8/8/8/4P3/K6k w - - 0 1", "moves": "e4"});
    let whole = json!({
        "pgn": pgn(&[("White", "Birch"), ("Date", "2020.01.02")], "1. e4"),
        "time_class": "daily",
        "fen": "8/8/8/8/8/8/8/K6k w",
    });
    let games =
        scratch.write("in", format!("{lichess}\n{from_position}\n{whole}\n")).games(&["in"]);
    assert_eq!(
        games.iter().map(fields).collect::<Vec<_>>(),
        [
            json!(["Ash", 1388, "draw", "ultrabullet", "2017-12-28"]),
            json!([null, null, null, null, null]),
            json!(["Birch", null, null, "correspondence", "2020-01-02"])
        ]
    );
}

#[test]
fn a_whole_record_beside_its_last_position_is_exported_without_that() {
    let scratch = Scratch::new();
    let row = json!({
        "pgn": pgn(&[("White", "Birch")], "1. e4"),
        "fen": "8/8/8/8/8/8/8/K6k w",
        "time_control": "60",
    });
    scratch.write("in", format!("[{row},\n{row}]\n"));
    for format in ["csv", "jsonl", "pgn"] {
        scratch.write("export", scratch.ok(&["games", "in", "--strict", "--format", format]));
        assert_eq!(scratch.moves(&["export", "--strict", "--where", "speed=bullet"]), ["e2e4"; 2]);
    }
}

#[test]
fn go_is_told_from_chess_by_its_moves_or_its_columns() {
    let scratch = Scratch::new();
    let rows =
        "moves,size,handicap\nD4 Q16,,\nd4 q16,,\nd4 d5,,\nd4 d5,9,\n;B[pd];W[dp],,\nC3,,2\n";
    let games = scratch.write("in", rows).games(&["in", "--strict"]);
    let read: Vec<_> = games
        .iter()
        .map(|game| json!([game["size"], game["first_player"], moves_of(game)]))
        .collect();
    let expected = json!([
        [19, "black", "D4 Q16"],
        [19, "black", "D4 Q16"],
        [null, "white", "d2d4 d7d5"],
        [9, "black", "D4 D5"],
        [19, "black", "Q16 D4"],
        [19, "white", "C3"]
    ]);
    assert_eq!(Value::from(read), expected);
    assert_eq!(games[5]["setup_black"], json!(["Q16", "D4"]));
}

#[test]
fn what_only_mentions_moves_is_no_table_of_games() {
    let scratch = Scratch::new();
    scratch
        .write("in/index.csv", "file,moves,pgn\na.sgf,211,a.pgn\n")
        .write("in/index.jsonl", "{\"moves\": 211}\n");
    scratch.write(
        "in/notes",
        "Players, moves, and notes\n\n".to_string() + &pgn(&[("White", "a")], "1. e4 e5"),
    );
    scratch.write("in/typed", "Moves\n1. d4 d5\n2. c4 e6\n");
    assert_eq!(scratch.moves(&["in", "--strict"]), ["e2e4 e7e5", "d2d4 d7d5 c2c4 e7e6"]);
}

#[test]
fn tables_for_excel_differ_only_by_their_mark() {
    let scratch = Scratch::new();
    for format in ["csv", "excel"] {
        scratch.ok(&["report", &go_sample(), "--only", "tree", "--tables", format, "-o", format]);
    }
    let marked = scratch.snapshot("excel");
    for (name, plain) in scratch.snapshot("csv").iter().filter(|(name, _)| name.ends_with(".csv")) {
        assert_eq!(marked[name], ["\u{feff}".as_bytes(), plain].concat(), "{name}");
    }
    scratch.ok(&["network", &go_sample(), "--tables", "excel", "-o", "net"]);
    scratch.ok(&["rank", "net"]);
}
