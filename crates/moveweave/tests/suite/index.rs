//! A corpus's index is only a cache: whatever happens to it, the answers are those of the sources.

use std::collections::BTreeMap;
use std::fs::File;
use std::process::Stdio;

use moveweave::{Database, Input, Progress};
use moveweave_numerics::random::generator;
use rand::prelude::*;
use serde_json::Value;

use crate::support::*;

const SOURCES: [&str; 3] = ["a.pgn", "b.sgf", "c.pgn"];
const INDEX: &str = "corpus/_index";
const ALIASES: &str = "--aliases=aliases.csv";

/// Commands that between them read every column of the index.
const QUESTIONS: [&[&str]; 14] = [
    &["search", "--for=position=e4 c5"],
    &["search", "--for=position=e4 e5 Nf3|d4:0..3", "--where=date=2003..", ALIASES],
    &["search", "--for=material=KRP*vKRP*", "--keep-repeats"],
    &["search", "--for=pieces=Nf3 pe5", "--for=eco=C00..C99", "--where=player=Ash*"],
    &["search", "--for=position=Q16", "--where=size=19"],
    &["search", "--for=shape=?X?/X.X/?X?", "--where=game=go"],
    &["games", "--drop-repeats"],
    &["games", "--drop-repeats", ALIASES, "--where=tag.Round=1..3"],
    &["games", "--sample=25", "--seed=3", "--where=pawns!=8/pppppppp/8/8/4P3/8/PPPP1PPP/8"],
    &["info", "--where=event=Open 1", "--where=elo=2100.."],
    &["players", ALIASES],
    &["network", "--moves-by=player=Birch", "--where=winner=white"],
    &["tree", "--depth=6"],
    &["growth", "--where=player=Oak"],
];

/// Writes games of the chess sample with few players and dates. Some are cut short, and the same
/// number gives the same game under another spelling, so that the files have copies of every kind.
fn club_games(lines: &[String], numbers: std::ops::Range<usize>, spelling: &str) -> String {
    let games = numbers.map(|number| {
        let players = [spelling, "Birch", "Oak", "Mu\u{308}ller", "Zed"];
        let mut moves = Vec::from_iter(lines[number].split(' '));
        moves.truncate(if number % 4 == 0 { 24 + spelling.len() } else { usize::MAX });
        let tags = [
            ("White", players[number % 5].to_string()),
            ("Black", players[number / 5 % 5].to_string()),
            ("Date", format!("{}.03.04", 2000 + number % 7)),
            ("Event", format!("Open {}", number % 3)),
            ("Round", (number % 9).to_string()),
            ("WhiteElo", (2000 + 3 * number).to_string()),
            ("BlackElo", (2400 - number).to_string()),
            ("Result", ["1-0", "0-1", "1/2-1/2"][number % 3].to_string()),
        ];
        let tags = Vec::from_iter(tags.iter().map(|(name, value)| (*name, value.as_str())));
        let comment = if number % 11 == 0 { "{Well played.}" } else { "" };
        pgn(&tags, &format!("{} {comment}", moves.join(" ")))
    });
    games.collect()
}

/// Returns a folder with the sources, and with a corpus that has taken them one import at a time.
fn three_imports() -> Scratch {
    let scratch = Scratch::new();
    let lines = scratch.moves(&[&chess_sample(), "--sample=150"]);
    scratch.write("a.pgn", club_games(&lines, 0..100, "Ashby, T"));
    scratch.write("b.sgf", scratch.ok(&["games", &go_sample(), "--sample=12", "--format=sgf"]));
    let later = club_games(&lines, 60..150, "Ashby, Tom") + &club_games(&lines, 0..30, "Elm");
    scratch.write("c.pgn", later.replace("[Event ", "[Site \"Leeds\"]\n[Event "));
    scratch.write("aliases.csv", "name,same_as\nElm,\"Ashby, T\"\nZed,Oak\n");
    SOURCES.iter().for_each(|source| _ = scratch.ok(&["import", source, "-o", "corpus"]));
    scratch
}

/// Returns all that a command prints, warns of and puts in its tables.
fn answer(scratch: &Scratch, question: &[&str], inputs: &[&str]) -> Vec<String> {
    let output: &[_] = if question[0] == "games" { &[] } else { &["-o", "out", "--force"] };
    let ran = scratch.run(&[question, inputs, output].concat());
    assert_eq!(ran.status, 0, "{question:?}: {}", ran.stderr);
    let files = if output.is_empty() { BTreeMap::new() } else { scratch.snapshot("out") };
    let tables = files.into_iter().filter(|(name, _)| name.ends_with(".csv"));
    let tables = tables.map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    [ran.stdout, ran.stderr].into_iter().chain(tables).collect()
}

fn answers(scratch: &Scratch, inputs: &[&str]) -> Vec<Vec<String>> {
    QUESTIONS.iter().map(|question| answer(scratch, question, inputs)).collect()
}

/// Returns the answers of the Parquet parts. Parts named one by one are read without the index.
fn answers_of_parts(scratch: &Scratch) -> Vec<Vec<String>> {
    let names = scratch.list("corpus").into_iter().filter(|name| name.ends_with(".parquet"));
    let parts = Vec::from_iter(names.map(|name| format!("corpus/{name}")));
    answers(scratch, &Vec::from_iter(parts.iter().map(String::as_str)))
}

/// Returns the path of the index's file whose name starts in this way, if there is one.
fn index_file(scratch: &Scratch, start: &str) -> Option<String> {
    let name = scratch.list(INDEX).into_iter().find(|name| name.starts_with(start))?;
    Some(format!("{INDEX}/{name}"))
}

/// Changes a byte as a failing disk does, which leaves the time of the last change as it was.
fn rot(scratch: &Scratch, name: &str) {
    let modified = scratch.path(name).metadata().unwrap().modified().unwrap();
    let mut bytes = std::fs::read(scratch.path(name)).unwrap();
    bytes[100] ^= 1;
    scratch.write(name, bytes);
    File::options().write(true).open(scratch.path(name)).unwrap().set_modified(modified).unwrap();
}

fn damage(files: &mut BTreeMap<String, Vec<u8>>, rng: &mut impl Rng) -> String {
    let mut any_file = || files.keys().filter(|name| *name != "_lock").choose(rng).unwrap().clone();
    let (name, other) = (any_file(), any_file());
    let mut bytes = files.remove(&name).unwrap();
    let at = rng.random_range(0..bytes.len());
    let kinds = ["flip", "flips", "flips", "zero", "shift", "cut", "extend", "remove", "swap"];
    let what = *kinds.choose(rng).unwrap();
    match what {
        "flip" => bytes[at] ^= 1 << rng.random_range(0..8),
        "flips" => bytes[..at].iter_mut().step_by(3001).for_each(|byte| *byte ^= 4),
        "zero" => bytes.iter_mut().skip(at).take(9000).for_each(|byte| *byte = 0),
        "shift" => bytes[..at].rotate_left(4096.min(at)),
        "cut" => bytes.truncate(at),
        "extend" => bytes.insert(at, 0),
        "swap" => bytes = files.get(&other).cloned().unwrap_or_default(),
        _ => return format!("remove {name}"),
    }
    files.insert(name.clone(), bytes);
    format!("{what} {name} at {at}")
}

#[test]
fn files_a_corpus_and_a_corpus_with_a_damaged_index_give_equal_answers() {
    let scratch = three_imports();
    // One import has all records alike, as the files do. Later imports win among copies.
    scratch.ok(&[&["import", "-o", "at-once"], &SOURCES[..]].concat());
    let of_files = answers(&scratch, &SOURCES);
    let of_corpus = answers(&scratch, &["at-once"]);
    for ((files, corpus), question) in of_files.iter().zip(&of_corpus).zip(QUESTIONS) {
        // `info` counts the files.
        let first = usize::from(question[0] == "info");
        assert_eq!(files[first..], corpus[first..], "{question:?}");
    }

    let (expected, sound) = (answers_of_parts(&scratch), scratch.snapshot(INDEX));
    assert!(expected[0][0].contains("duplicates") && expected[0][0].contains("Found in"));
    assert_eq!(answers(&scratch, &["corpus"]), expected);
    assert!(scratch.snapshot(INDEX) == sound, "a sound index is left alone");

    let mut repairs = 0;
    for seed in 0..60 {
        let (rng, mut damaged) = (&mut generator(seed, 0), sound.clone());
        let what = [damage(&mut damaged, rng), damage(&mut damaged, rng)];
        for number in rand::seq::index::sample(rng, QUESTIONS.len(), 3) {
            scratch.restore(INDEX, &damaged);
            let question = QUESTIONS[number];
            let answer = answer(&scratch, question, &["corpus"]);
            assert_eq!(answer, expected[number], "{question:?} after {what:?}");
            repairs += usize::from(scratch.snapshot(INDEX) != damaged);
        }
    }
    assert!((120..180).contains(&repairs), "{repairs}: only damage that is read is repaired");
}

#[test]
fn an_extended_index_has_the_blocks_of_one_that_is_built_at_once() {
    let scratch = three_imports();
    let extended = scratch.snapshot(INDEX);
    std::fs::remove_dir_all(scratch.path(INDEX)).unwrap();
    scratch.ok(&["info", "corpus"]);
    assert!(!scratch.path(INDEX).exists(), "a command that streams makes no index");
    scratch.ok(&["search", "corpus", "--for=position=e4"]);

    let rebuilt = scratch.snapshot(INDEX);
    assert!(rebuilt.keys().eq(extended.keys()));
    for (name, bytes) in &rebuilt {
        // The footer of the corpus's file has a hash map, whose order is left to chance.
        let blocks =
            if name.starts_with("_corpus") { bytes.len() / 4096 * 4096 } else { bytes.len() };
        assert!(bytes[..blocks] == extended[name][..blocks], "{name}");
    }
}

#[test]
fn an_import_indexes_only_its_own_parts_and_a_reader_catches_up() {
    let scratch = three_imports();
    let modified = || {
        scratch.path(&index_file(&scratch, "part-0000001").unwrap()).metadata().unwrap().modified()
    };
    let before = modified().unwrap();
    scratch.write("d.pgn", numbered_games(0..3)).ok(&["import", "d.pgn", "-o", "corpus"]);
    assert!(index_file(&scratch, "part-0000004").is_some());

    scratch.write("e.pgn", numbered_games(3..5)).ok(&[
        "import",
        "e.pgn",
        "--no-index",
        "-o",
        "corpus",
    ]);
    assert_eq!(index_file(&scratch, "part-0000005"), None);
    assert_eq!(answers(&scratch, &["corpus"]), answers_of_parts(&scratch));
    assert!(index_file(&scratch, "part-0000005").is_some());
    assert_eq!(modified().unwrap(), before);
    assert_eq!(scratch.list(INDEX).len(), 7, "a file for each part, one for all, and the lock");

    scratch.ok(&["import", "d.pgn", "--no-index", "-o", "bare"]);
    assert!(!scratch.path("bare/_index").exists());
}

#[test]
fn notes_that_a_later_import_adds_reach_the_index() {
    let scratch = three_imports();
    scratch.write("a.pgn", scratch.read("a.pgn").replace("Well played.", "Better was g4."));
    assert_eq!(
        scratch.summary(&["import", "a.pgn", "--no-index", "-o", "corpus"])["annotated"],
        10
    );
    assert!(scratch.ok(&["games", "corpus"]).contains("Better was g4."));
    assert_eq!(answers(&scratch, &["corpus"]), answers_of_parts(&scratch));
}

#[test]
fn a_corpus_whose_index_cannot_be_written_is_read_from_its_parts() {
    let scratch = three_imports();
    let expected = answers(&scratch, &["corpus"]);
    // A file in the folder's place stops even a user whom permissions do not.
    std::fs::remove_dir_all(scratch.path(INDEX)).unwrap();
    scratch.write(INDEX, "");
    assert_eq!(answers(&scratch, &["corpus"]), expected);
    scratch.warns(&["import", "a.pgn", "-o", "corpus"], "its index could not be written");
}

#[test]
fn a_changed_part_is_an_error_although_the_index_has_its_games() {
    let scratch = three_imports();
    let part = "corpus/part-0000002.parquet";
    let mut bytes = std::fs::read(scratch.path(part)).unwrap();
    scratch.write(part, &bytes).ok(&["search", "corpus", "--for=position=e4"]);
    bytes[100] ^= 1;
    scratch.write(part, &bytes).fails(&["search", "corpus", "--for=position=e4"], 1, "has changed");
}

#[test]
fn a_rotten_part_is_found_by_a_check_or_when_its_index_needs_it() {
    let scratch = three_imports();
    let search = ["search", "corpus", "--for=material=KRP*vKRP*"];
    let expected = scratch.ok(&search);
    rot(&scratch, "corpus/part-0000001.parquet");
    let damaged = "part-0000001.parquet is damaged";
    scratch.fails(&["info", "corpus"], 1, damaged);
    scratch.fails(&[&search[..], &["--strict"]].concat(), 1, damaged);
    assert_eq!(scratch.ok(&search), expected);

    rot(&scratch, &index_file(&scratch, "part-0000001").unwrap());
    let ran = scratch.run(&search);
    assert_eq!((ran.status, ran.stderr.lines().count()), (1, 1), "{}", ran.stderr);
    assert!(ran.stderr.contains(damaged), "{}", ran.stderr);
}

#[test]
fn other_files_in_a_corpus_are_counted_with_or_without_the_index() {
    let scratch = three_imports();
    scratch
        .write("corpus/notes.txt", "Our games.")
        .write("corpus/names.csv", "name,same_as\nA,B\n");
    let info = || [scratch.run(&["info", "corpus", "--json"])].map(|it| (it.stdout, it.stderr));
    let indexed = info();
    std::fs::remove_dir_all(scratch.path(INDEX)).unwrap();
    assert_eq!(indexed, info());
    assert!(indexed[0].0.contains("\"other_files\": 2"));
}

#[test]
fn copying_another_corpus_over_an_open_one_changes_none_of_its_answers() {
    let scratch = three_imports();
    let database = Database::open(&Input::new([scratch.path("corpus")])).unwrap();
    let games = || database.select(["date=2003"]).unwrap().len();
    let before = games();
    scratch.ok(&["import", &chess_sample(), "-o", "other"]);
    for (name, bytes) in scratch.snapshot("other") {
        scratch.write(&format!("corpus/{name}"), bytes);
    }
    assert!(before > 0 && games() == before);
}

#[test]
fn a_command_that_streams_does_not_wait_for_another_s_index() {
    let scratch = three_imports();
    let games = scratch.ok(&["games", "corpus"]);
    std::fs::remove_file(scratch.path(&index_file(&scratch, "part-0000002").unwrap())).unwrap();
    let lock = File::open(scratch.path(INDEX).join("_lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(scratch.ok(&["games", "corpus"]), games);
}

#[test]
#[cfg(unix)]
fn a_full_disk_while_indexing_leaves_a_sound_corpus() {
    let scratch = Scratch::new();
    // The limit on the size of a file lets the part through, and stops its index.
    let script = "trap '' XFSZ; ulimit -f 1000; exec \"$0\" \"$@\"";
    let limited = |arguments: &[&str]| {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_moveweave")]).args(arguments);
        let output = command.current_dir(scratch.path("")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let [_, warning] = limited(&["import", &chess_sample(), "-o", "corpus"]);
    assert!(warning.contains("the corpus is complete, but its index"), "{warning}");
    assert_eq!(scratch.list(INDEX), ["_lock"]);

    let [found, _] = limited(&["search", "corpus", "--for=position=e4"]);
    assert_eq!(found, scratch.ok(&["search", &chess_sample(), "--for=position=e4"]));
    assert_eq!(found, scratch.ok(&["search", "corpus", "--for=position=e4"]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_at_any_step_of_indexing_changes_no_answer() {
    let scratch = three_imports();
    if !scratch.can_trace() {
        return eprintln!("skipped: strace is missing, or may not trace");
    }
    let (expected, files) = (answer(&scratch, QUESTIONS[0], &["corpus"]), scratch.list(INDEX));
    let indexing = ["import", "a.pgn", "--threads=1", "-o", "corpus"];
    for (call, steps) in [("write", 8), ("rename", 4)] {
        let is_killed = |&number: &usize| {
            std::fs::remove_dir_all(scratch.path(INDEX)).unwrap();
            let is_killed = scratch.is_killed_at(call, number, &indexing);
            assert_eq!(answer(&scratch, QUESTIONS[0], &["corpus"]), expected, "{call} {number}");
            assert_eq!(scratch.list(INDEX), files, "{call} {number}");
            is_killed
        };
        assert_eq!((1..).take_while(is_killed).count(), steps, "{call}");
    }
}

#[test]
fn readers_see_whole_imports_while_others_run() {
    const WEEKS: usize = 12;
    let scratch = Scratch::new();
    scratch.write("0.pgn", numbered_games(0..500)).ok(&["import", "0.pgn", "-o", "corpus"]);
    let early = Database::open(&Input::new([scratch.path("corpus")])).unwrap();

    let mut seen = Vec::new();
    for week in 1..WEEKS {
        // Every other import also gives the first part a note, and so replaces it and its index.
        let note = pgn(&[("Round", "0")], &format!("1. e4 {{Week {}.}} e5", week / 2));
        scratch.write("week.pgn", numbered_games(500 * week..500 * (week + 1)) + &note);
        let mut import = scratch.command(&["import", "week.pgn", "-o", "corpus"]);
        let mut import = import.stdout(Stdio::null()).spawn().unwrap();
        while {
            let found = scratch.summary(&["search", "corpus", "--for=position=e4 e5"]);
            seen.extend(found["games"].as_u64());
            import.try_wait().unwrap().is_none()
        } {}
        assert!(import.wait().unwrap().success());
    }
    assert!(seen.is_sorted() && seen.iter().all(|games| games % 500 == 0), "{seen:?}");
    assert_eq!(scratch.summary(&["info", "corpus"])["input"]["games"], 500 * WEEKS);
    assert_eq!(early.search(["position=e4"], &Progress::default()).unwrap().games(), 500);
}

#[test]
fn building_an_index_reports_progress_and_can_be_cancelled() {
    let scratch = Scratch::new();
    scratch.ok(&["import", &chess_sample(), "--no-index", "-o", "corpus"]);
    let mut input = Input::new([scratch.path("corpus")]);
    input.progress.cancel();
    assert_eq!(Database::open(&input).unwrap_err().kind(), moveweave::ErrorKind::Cancelled);

    let (sender, steps) = std::sync::mpsc::channel();
    input.progress =
        Progress::new(move |stage, done, total| _ = sender.send((stage.to_string(), done, total)));
    let games = Database::open(&input).unwrap().len() as u64;
    assert!(steps.try_iter().any(|step| step == ("indexing".into(), games, Some(games))));
}

/// An index is trusted as long as its version is the program's, so its bytes must not drift.
#[test]
#[cfg(target_endian = "little")]
fn the_same_part_gives_the_same_index_until_the_version_is_raised() {
    let scratch = Scratch::new();
    scratch.copy_fixture("corpus-v3", "corpus");
    Database::open(&Input::new([scratch.path("corpus")])).unwrap();
    let bytes =
        std::fs::read(scratch.path(&index_file(&scratch, "part-0000001").unwrap())).unwrap();
    // The last eight bytes depend on the release.
    let hash = xxhash_rust::xxh3::xxh3_64(&bytes[..bytes.len() - 8]);
    assert_eq!(
        hash, 17_833_785_646_597_093_463,
        "raise INDEX_VERSION, and then put the new hash here"
    );
}

#[test]
fn the_corpus_of_the_last_release_gets_an_index() {
    let scratch = Scratch::new();
    scratch.copy_fixture("corpus-v2", "corpus");
    let streamed: Vec<Value> = scratch.games(&["corpus"]);
    Database::open(&Input::new([scratch.path("corpus")])).unwrap();
    assert!(index_file(&scratch, "_corpus").is_some());
    assert_eq!(scratch.games(&["corpus"]), streamed);
}
