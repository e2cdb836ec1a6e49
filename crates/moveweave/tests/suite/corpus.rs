//! `import`, and commands on a corpus.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use crate::support::*;

fn games_in(scratch: &Scratch, corpus: &str) -> u64 {
    scratch.summary(&["info", corpus, "--strict"])["input"]["games"].as_u64().unwrap()
}

#[test]
fn a_corpus_gives_what_its_sources_give() {
    let scratch = Scratch::new();
    let sources = [fixture("cases"), go_sample(), chess_sample()];
    let sources: Vec<&str> = sources.iter().map(String::as_str).collect();
    scratch.ok(&[&["import", "-o", "corpus"], &sources[..]].concat());
    assert_eq!(scratch.games(&["corpus"]), scratch.games(&sources));
    for (command, table, options) in [
        ("network", "links", &["--where", "game=go"][..]),
        ("tree", "openings", &["--sample", "300", "--seed", "4"]),
    ] {
        scratch.ok(&[&[command, "corpus", "-o", "a", "--force"], options].concat());
        scratch.ok(&[&[command, "-o", "b", "--force"], options, &sources[..]].concat());
        assert_eq!(scratch.table(&format!("a/{table}")), scratch.table(&format!("b/{table}")));
    }
}

#[test]
fn importing_adds_only_what_is_new() {
    let scratch = Scratch::new();
    let added = |file| scratch.summary(&["import", file, "-o", "corpus"])["added"].clone();
    scratch.write("first.pgn", numbered_games(0..10) + &numbered_games(0..1));
    assert_eq!(added("first.pgn"), 11, "a repeat within the input is kept");
    let before = scratch.list("corpus");
    assert_eq!((added("first.pgn"), scratch.list("corpus")), (0.into(), before));
    scratch.write(
        "longer.pgn",
        numbered_games(20..23) + &scratch.read("first.pgn") + &numbered_games(10..12),
    );
    assert_eq!(added("longer.pgn"), 5);
    assert_eq!(games_in(&scratch, "corpus"), 16);
}

#[test]
fn what_moveweave_wrote_inside_the_input_is_not_input() {
    let scratch = Scratch::new();
    scratch
        .write(
            "games.pgn",
            scratch.ok(&["games", &chess_sample(), "--sample", "200", "--format", "pgn"]),
        )
        .ok(&["report", ".", "--only", "tree,growth"]);
    for added in [200, 0] {
        assert_eq!(scratch.summary(&["import", ".", "--strict", "-o", "corpus"])["added"], added);
    }
}

#[test]
fn every_format_version_still_opens() {
    let scratch = Scratch::new();
    for (corpus, listing) in [("v1", "v1"), ("v2", "v1"), ("v3", "v3")] {
        let games = scratch.games(&[&fixture(&format!("corpus-{corpus}")), "--strict"]);
        let stored = std::fs::read_to_string(fixture(&format!("corpus-{listing}.jsonl"))).unwrap();
        assert_eq!(games.len(), stored.lines().count());

        for (game, line) in games.iter().zip(stored.lines()) {
            let fields: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
            fields
                .iter()
                .for_each(|(name, value)| assert_eq!(game[name], *value, "{corpus}: {name}"));
        }
    }
}

#[test]
fn a_corpus_of_the_first_format_is_extended_and_then_knows_its_parts() {
    let scratch = Scratch::new();
    scratch.copy_fixture("corpus-v1", "corpus");
    let first = scratch.snapshot("corpus");
    let old_games = scratch.ok(&["games", "corpus"]);
    scratch.write("new.pgn", numbered_games(0..3));

    scratch.fails(&["import", "absent.pgn", "-o", "corpus"], 1, "no such file");
    assert!(scratch.snapshot("corpus") == first, "a failed import changes nothing");
    assert_eq!(
        scratch.summary(&["import", &fixture("corpus-v1"), "new.pgn", "-o", "corpus"])["added"],
        3
    );
    assert_eq!(
        scratch.ok(&["games", "corpus"]),
        old_games.clone() + &scratch.ok(&["games", "new.pgn"])
    );

    std::fs::remove_file(scratch.path("corpus/part-0000001.parquet")).unwrap();
    scratch.fails(&["info", "corpus"], 1, "part-0000001.parquet is missing");
    scratch.ok(&["import", &fixture("corpus-v1"), "-o", "corpus"]);
    assert!(scratch.ok(&["games", "corpus"]).starts_with(&old_games));
}

/// `strace` kills the import at each renaming in turn, which are all the steps that a reader sees.
#[test]
#[cfg(target_os = "linux")]
fn a_kill_at_any_step_of_the_change_of_format_loses_nothing() {
    let scratch = Scratch::new();
    if !scratch.can_trace() {
        return eprintln!("skipped: strace is missing, or may not trace");
    }
    scratch.write("new.pgn", numbered_games(0..3));
    let old_games = scratch.ok(&["games", &fixture("corpus-v1")]);
    let all_games = old_games.clone() + &scratch.ok(&["games", "new.pgn"]);
    let mut kills = 0;
    loop {
        _ = std::fs::remove_dir_all(scratch.path("corpus"));
        scratch.copy_fixture("corpus-v1", "corpus");
        let import = ["import", "new.pgn", "-o", "corpus"];
        if !scratch.is_killed_at("rename", kills + 1, &import) {
            break;
        }
        kills += 1;
        let games = scratch.ok(&["games", "corpus", "--strict"]);
        assert!(games == old_games || games == all_games, "after kill {kills}");
        scratch.ok(&import);
        assert_eq!(scratch.ok(&["games", "corpus", "--strict"]), all_games, "after kill {kills}");
        assert!(scratch.list("corpus").iter().all(|name| !name.starts_with('.')));
    }
    assert_eq!(kills, 8, "two lists, and each of two parts between two manifests");
}

#[test]
fn a_newer_corpus_is_named() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", numbered_games(0..3)).ok(&["import", "in.pgn", "-o", "corpus"]);
    scratch.write("corpus/_corpus.json", r#"{"format_version": 99}"#);
    scratch.fails(&["info", "corpus"], 1, "format version 99");
    scratch.fails(&["import", "in.pgn", "-o", "corpus"], 1, "format version 99");
}

#[test]
fn an_import_never_touches_other_folders_and_a_failed_one_leaves_nothing() {
    let scratch = Scratch::new();
    scratch
        .write("in.pgn", numbered_games(0..3) + &pgn(&[], "1. e4 e4"))
        .write("notes/mine.txt", "keep");
    scratch.fails(&["import", "in.pgn", "-o", "notes"], 1, "not a corpus");
    scratch.fails(&["import", "in.pgn", "--strict", "-o", "corpus"], 1, "illegal-san");
    scratch.fails(&["import", "missing.pgn", "-o", "corpus"], 1, "no such file");
    assert_eq!(
        (scratch.list(""), scratch.list("notes").len()),
        (vec!["in.pgn".into(), "notes".into()], 1)
    );
}

#[test]
fn killed_imports_leave_a_corpus_that_a_later_one_completes() {
    const GAMES: usize = 300_000;
    let scratch = Scratch::new();
    scratch
        .write("small.pgn", numbered_games(0..10))
        .write("large.pgn", numbered_games(0..GAMES))
        .ok(&["import", "small.pgn", "-o", "corpus"]);
    let mut held = 10;
    // The input stays open, so no import can end before it is killed, however fast the machine.
    for (games_sent, awaited) in
        [(0, "_lock"), (120_000, ".unfinished-0"), (GAMES, "part-0000002.parquet")]
    {
        let mut import = scratch
            .command(&["import", "-", "--threads", "1", "-o", "corpus"])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = import.stdin.take().unwrap();
        input.write_all(numbered_games(0..games_sent).as_bytes()).unwrap();
        let appears = |_| {
            std::thread::sleep(Duration::from_millis(5));
            scratch.path("corpus").join(awaited).exists()
        };
        let appeared = (0..20_000).any(appears);
        import.kill().unwrap();
        import.wait().unwrap();
        let now = games_in(&scratch, "corpus");
        assert!(appeared && now >= held, "{awaited}");
        held = now;
    }
    assert!(10 < held && held < GAMES as u64);
    scratch.ok(&["import", "large.pgn", "-o", "corpus"]);
    assert_eq!(games_in(&scratch, "corpus"), GAMES as u64);
}

#[test]
fn imports_at_once_take_turns() {
    let scratch = Scratch::new();
    scratch
        .write("a.pgn", numbered_games(0..30_000))
        .write("b.pgn", numbered_games(20_000..50_000));
    let imports = ["a.pgn", "b.pgn", "a.pgn"].map(|file| {
        scratch.command(&["import", file, "-o", "corpus"]).stdout(Stdio::null()).spawn().unwrap()
    });
    assert_eq!(imports.map(|mut import| import.wait().unwrap().success()), [true; 3]);
    assert_eq!(games_in(&scratch, "corpus"), 50_000);
}

#[test]
#[cfg(unix)]
fn an_import_that_cannot_write_keeps_what_there_was() {
    let scratch = Scratch::new();
    scratch
        .write("small.pgn", numbered_games(0..10))
        .write("large.pgn", numbered_games(0..50_000))
        .ok(&["import", "small.pgn", "-o", "corpus"]);
    let before = scratch.list("corpus");
    // A limit on the size of files fails a write as a full disk does, and needs no privilege.
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" import large.pgn -o corpus";
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_moveweave")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: corpus: "));
    assert_eq!((scratch.list("corpus"), games_in(&scratch, "corpus")), (before, 10));
}

/// Three row groups, each with its own year, event, player and tag.
fn games_in_groups() -> String {
    let game = |number: usize| {
        let group = number / 4096;
        let tags = [
            ("Date", &format!("{}.05.01", 2000 + group)[..]),
            ("Event", &format!("Event {group}")),
            ("White", &format!("Player {group}")),
            ("Black", &format!("Guest {number}")),
            ("Round", &group.to_string()),
        ];
        pgn(&tags, ["", "1. e4", "1. d4 d5 2. c4"][number % 3])
    };
    (0..2 * 4096 + 100).map(game).collect()
}

#[test]
fn row_groups_that_are_passed_over_still_count() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", games_in_groups()).ok(&[
        "import",
        "games.pgn",
        "--no-index",
        "-o",
        "corpus",
    ]);
    scratch.write("aliases.csv", "name,same_as\nPlayer 2,Ash\n");
    for (condition, selected) in [
        ("date=2001", 4096),
        ("date!=2000..2001", 100),
        ("event=Event 0", 4096),
        ("tag.Round=2", 100),
        ("player=Ash|Guest 0", 101),
        ("moves=1", 2764),
    ] {
        let [mut ours, mut theirs] = ["corpus", "games.pgn"].map(|input| {
            scratch.summary(&["info", input, "--where", condition, "--aliases=aliases.csv"])
        });
        assert_eq!(ours["input"]["selected"], selected, "{condition}");
        for summary in [&mut ours, &mut theirs] {
            summary["options"].take();
        }
        assert_eq!(ours, theirs, "{condition}");
    }
}
