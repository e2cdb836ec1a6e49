//! Input far past any real size gets a right answer or a clear refusal, within bounds.

use crate::containers::{gzip, tar, zip};
use crate::support::*;

const GAME: &str = "(;GM[1];B[pd];W[dp])\n";
const PAST_THE_LIMIT: usize = 65 << 20;

/// Runs with 1 GiB of memory, and a minute of processor time, which only a hang would use up.
fn capped(scratch: &Scratch, arguments: &[&str]) -> Ran {
    let script = "ulimit -d 1048576; ulimit -t 60; exec \"$0\" \"$@\" --threads 2";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_moveweave")]).args(arguments);
    let output = shell.current_dir(scratch.path("")).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        status: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")),
        stdout,
        stderr,
    }
}

/// The moves of the games that are read, and the warnings.
fn read(text: impl AsRef<[u8]>) -> (Vec<String>, String) {
    let scratch = Scratch::new();
    let ran = capped(scratch.write("in", text), &["games", "in"]);
    let games = ran.stdout.lines().map(|line| moves_of(&serde_json::from_str(line).unwrap()));
    (games.collect(), ran.stderr)
}

#[test]
fn a_game_past_the_limit_costs_no_other_game() {
    let huge = "x 1-0\n".repeat(PAST_THE_LIMIT / 6);
    let line = "x".repeat(PAST_THE_LIMIT);
    let gib =
        |title: &str| format!("\\HS\n\\[GAMENAME={title}\\]\n\\HE\n\\GS\nSTO 0 2 1 3 3\n\\GE\n");
    let tagged = |moves: &str| pgn(&[("White", "Ash")], moves);
    let cases = [
        ([tagged("1. d4"), tagged(&format!("1. e4 {{{huge}}}")), tagged("1. d4")], "d2d4"),
        (
            [tagged("1. d4"), pgn(&[("Site", &line), ("White", "a")], "1. e4"), tagged("1. d4")],
            "d2d4",
        ),
        ([tagged("1. d4"), format!("[White \"a\"]\n\n1. e4 {{{huge}\n"), tagged("1. d4")], "d2d4"),
        (
            ["1. d4 d5 *\n".into(), format!("1. e4 ({line}) *\n"), "1. d4 d5 *\n".into()],
            "d2d4 d7d5",
        ),
        (
            ["(;B[dd])".into(), format!("(;B[aa]C[{huge}](;W[bb])(;W[cc]))"), "(;B[dd])".into()],
            "D16",
        ),
        (["1\t;B[dd]\n".into(), format!("2\t;B[aa]C[{line}]\n"), "3\t;B[dd]\n".into()], "D16"),
        (["id,moves\n1,d4\n".into(), format!("{line},e4\n"), "3,d4\n".into()], "d2d4"),
        (
            [
                "{\"moves\":\"d4\"}\n".into(),
                format!("{{\"id\":\"{line}\"}}\n"),
                "{\"moves\":\"d4\"}".into(),
            ],
            "d2d4",
        ),
        ([gib("a"), gib(&line), gib("c")], "D16"),
    ];
    for (parts, moves) in cases {
        let (games, warning) = read(parts.concat());
        assert!(
            games == [moves; 2] && warning.contains("(1 too-large)"),
            "{}: {games:?} {warning}",
            parts[0]
        );
    }
}

#[test]
fn a_long_stretch_between_games_costs_none() {
    for (game, moves) in [(GAME.to_string(), "Q16 D4"), (pgn(&[("White", "a")], "1. d4"), "d2d4")] {
        for filler in ["\0", "\n", "Some words.\n"] {
            let text =
                [game.as_str(), &filler.repeat(PAST_THE_LIMIT / filler.len()), &game].concat();
            assert_eq!(read(text), (vec![moves.to_string(); 2], String::new()), "{filler:?}");
        }
    }
}

#[test]
fn a_rectangle_of_stones_may_be_repeated_without_end() {
    let beyond = format!("(;GM[1]{})", "AB[aa:ZZ]".repeat(1_000_000));
    let cleared = format!("(;GM[1]{}AE[aa:ZZ];B[dd])", "AB[aa:ZZ]".repeat(1_000_000));
    let (games, warning) = read(beyond + &cleared);
    assert!(games == ["D16"] && warning.contains("off-board"));
}

#[test]
fn a_very_long_name_is_shortened() {
    let scratch = Scratch::new();
    let games = GAME.repeat(5000);
    scratch.write("in/a.tar", tar(&[(&"n".repeat(1 << 20), games.as_bytes())]));
    scratch.write("in/b.zip", zip(&[(&"n".repeat(65_000), games.as_bytes())]));
    assert_eq!(capped(&scratch, &["import", "in", "--strict", "-o", "corpus"]).status, 0);
    assert_eq!(
        scratch.summary(&["info", "corpus", "--where", "file=*nnn…"])["input"]["selected"],
        10_000
    );
}

#[test]
fn a_name_that_unpacks_to_gigabytes_is_refused() {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::GNULongName);
    header.set_path("long").unwrap();
    header.set_size(2 << 30);
    header.set_cksum();
    let letters = vec![b'n'; 1 << 20];
    let sound = gzip(&tar(&[("a", GAME.as_bytes())]));
    let (games, warning) =
        read([sound, gzip(header.as_bytes()), gzip(&letters).repeat(2048)].concat());
    assert!(games.len() == 1 && warning.contains("name and attributes of a member take more than"));
}

#[test]
fn a_header_that_asks_for_too_much_is_refused() {
    let scratch = Scratch::new();
    for (name, games, cause) in [
        ("ppmd-asks-for-gigabytes.7z", 0, "needs 3840 MiB of memory"),
        ("sparse-terabyte.tar.gz", 2, "GiB of holes"),
    ] {
        let ran = capped(&scratch, &["games", &fixture(&format!("containers/{name}"))]);
        assert!(
            ran.stdout.lines().count() == games && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_quote_that_is_never_closed_costs_one_row_of_a_large_table() {
    let scratch = Scratch::new();
    let rows = format!("{},e4\n", "x".repeat(60)).repeat(PAST_THE_LIMIT / 64);
    scratch.write("in", format!("id,moves\n1,d4\n\"2,e4\n{rows}{}3,d4\n", ",\n".repeat(1 << 20)));
    let summary: serde_json::Value =
        serde_json::from_str(&capped(&scratch, &["info", "in", "--json"]).stdout).unwrap();
    assert_eq!(summary["input"]["games"], 2 + PAST_THE_LIMIT / 64);
    assert_eq!(summary["input"]["skipped"], serde_json::json!({"malformed": 1}));
}

#[test]
fn a_hundred_thousand_variations_are_kept_side_by_side_or_nested() {
    const COUNT: usize = 100_000;
    let scratch = Scratch::new();
    let records = [
        format!("[Event \"Long\"]\n\n1. e4 {} e5 *", "(1. d4 {a} d5) ".repeat(COUNT)),
        format!("[Event \"Long\"]\n\n1. e4 {}{} e5 *", "(1. d4 ".repeat(COUNT), ")".repeat(COUNT)),
        format!("[Event \"Long\"]\n\n1. e4 {}{} e5 *", "(".repeat(COUNT), ")".repeat(COUNT)),
        format!("(;SZ[9];B[aa]{})", "(;W[bb]C[a])".repeat(COUNT)),
        format!("(;SZ[9];B[aa]{};W[cc]{})", "(;W[bb])(;W[dd]".repeat(COUNT), ")".repeat(COUNT)),
    ];

    for (number, record) in records.iter().enumerate() {
        let corpus = &format!("corpus{number}");
        scratch.write("in", record);
        assert_eq!(capped(&scratch, &["import", "in", "--strict", "-o", corpus]).status, 0);
        assert_eq!(capped(&scratch, &["clean", corpus, "in", "--strict", "-o", "out"]).status, 0);
        let brackets = capped(&scratch, &["games", corpus]).stdout.matches('(').count();
        assert!(brackets >= COUNT, "{brackets} in record {number}");
    }
}

#[test]
fn a_tree_beyond_the_limit_costs_only_its_game() {
    let scratch = Scratch::new();
    let nested = format!(
        "[Event \"Long\"]\n\n1. e4 {}{} *\n\n1. d4 *",
        "(d4".repeat(1_100_000),
        ")".repeat(1_100_000)
    );
    scratch
        .write("in/a.pgn", nested)
        .write("in/b.sgf", format!("(;B[aa]C[a]{})", ";".repeat(9 << 20)));

    let ran = capped(&scratch, &["games", "in"]);
    assert_eq!((ran.status, ran.stdout.lines().count()), (0, 1), "{}", ran.stderr);
    assert!(ran.stderr.contains("2 too-large"), "{}", ran.stderr);
}
