//! No option that writes harms a user's files, however its path is spelled.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use moveweave::{Input, NetworkOptions, TableFormat};
use moveweave_numerics::random::generator;
use rand::prelude::*;

use crate::support::*;

const GAMES: &str = "1. e4 d5 2. exd5 Qxd5 *\n\n1. e4 d5 2. exd5 Nf6 *\n";

/// Each takes a path as its last argument.
const WRITERS: [&[&str]; 8] = [
    &["network", "games", "corpus", "-o"],
    &["report", "games", "corpus", "--only", "info", "-o"],
    &["tree", "games", "--reference", "corpus", "--book"],
    &["network", "games", "corpus", "--graph"],
    &["simulate", "--games", "50", "--write-games"],
    &["simulate", "--games", "50", "-o"],
    &["import", "games", "-o"],
    &["man", "-o"],
];

const USERS_PATHS: [&str; 16] = [
    "keep",
    "keep/notes.txt",
    "keep/graph.graphml",
    "keep/collection.pgn",
    "keep/numbers.txt",
    "keep/deeper",
    "keep/deeper/summary.json",
    "lookalike",
    "pages",
    "games",
    "games/a.pgn",
    "corpus/_corpus.json",
    "corpus/part-0000001.parquet",
    "corpus/new",
    "result",
    "result/mine.txt",
];

fn users_files() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("games/a.pgn", GAMES)
        .write("keep/notes.txt", "notes")
        .write("keep/graph.graphml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml/>")
        .write("keep/collection.pgn", pgn(&[("Event", "Opening book of 2 games")], "1. e4") + GAMES)
        .write("keep/numbers.txt", "1 2 3\n1 2 4\n")
        .write("keep/deeper/summary.json", r#"{"format_version": 1, "outputs": []}"#)
        .write("lookalike/.moveweave-drafts/chapter.txt", "text")
        .write("lookalike/.unfinished-novel", "text")
        .write("lookalike/._folder/photo", "text")
        .write("pages/moveweave-rank.1", "my own page");
    scratch.ok(&["import", "games", "-o", "corpus"]);
    scratch.ok(&["info", "games", "-o", "result"]);
    scratch.write("result/mine.txt", "mine");
    symlink(".", scratch.path("here")).unwrap();
    symlink("keep/deeper", scratch.path("down")).unwrap();
    symlink("absent/..", scratch.path("dangling")).unwrap();
    scratch
}

/// Another way to write `path`, which starts in the scratch folder.
fn respell(scratch: &Scratch, path: &str, rng: &mut impl Rng) -> String {
    const BACK_TO_START: [&str; 7] =
        ["./", "absent/../", "a/b/../../", "here/", "down/../../", "dangling/", "keep/../"];
    let mut spelled = if rng.random_bool(0.2) {
        format!("{}/", scratch.path(".").display())
    } else {
        String::new()
    };
    for _ in 0..rng.random_range(0..3) {
        spelled += BACK_TO_START.choose(rng).unwrap();
    }
    let separator = ["/", "//", "/./", "/absent/../"].choose(rng).unwrap();
    spelled += &path.replace('/', separator);
    spelled += ["", "", "", "/", "/.", "/absent/.."].choose(rng).unwrap();
    if rng.random_bool(0.2) {
        _ = fs::remove_file(scratch.path("alias"));
        symlink(spelled, scratch.path("alias")).unwrap();
        return "alias".into();
    }
    spelled
}

#[test]
fn no_spelling_of_any_output_harms_a_users_file() {
    let scratch = users_files();
    let before = scratch.snapshot("");
    let mut rng = generator(0, 0);
    for (writer, path) in WRITERS.iter().flat_map(|writer| USERS_PATHS.map(|path| (writer, path))) {
        for _ in 0..4 {
            let spelled = respell(&scratch, path, &mut rng);
            let ran = scratch.run(&[writer, &[spelled.as_str()][..]].concat());
            let after = scratch.snapshot("");
            let call = format!("{writer:?} {spelled} for {path}: {}", ran.stderr);
            if writer[0] == "man" && ran.status == 0 {
                // Manual pages share their folder with other programs' files.
                let added = after.keys().filter(|name| !before.contains_key(*name));
                added.for_each(|name| fs::remove_file(scratch.path(name)).unwrap());
                assert!(scratch.snapshot("") == before, "{call}");
            } else {
                assert!(matches!(ran.status, 1 | 2) && after == before, "{call}");
            }
        }
    }
    assert!(!scratch.path("absent").exists() && !scratch.path("a").exists());
}

#[test]
fn any_spelling_replaces_the_same_output_and_keeps_its_mode() {
    let scratch = users_files();
    let mut rng = generator(1, 0);
    for (index, writer) in WRITERS.iter().enumerate() {
        let name = format!("new/{index}");
        scratch.ok(&[writer, &[name.as_str()][..]].concat());
        let mode = if scratch.path(&name).is_dir() { 0o700 } else { 0o600 };
        fs::set_permissions(scratch.path(&name), Permissions::from_mode(mode)).unwrap();
        for _ in 0..6 {
            scratch.ok(&[writer, &[respell(&scratch, &name, &mut rng).as_str()][..]].concat());
            assert_eq!(scratch.path(&name).metadata().unwrap().permissions().mode() & 0o777, mode);
        }
    }
    assert_eq!(scratch.list("new").len(), WRITERS.len());
    let writer_of = |option| WRITERS.iter().position(|writer| writer.contains(option)).unwrap();
    let options = ["--book", "--graph", "--write-games"];
    for (option, other) in options.iter().zip(options.iter().cycle().skip(1)) {
        let other_file = format!("new/{}", writer_of(other));
        let arguments = [WRITERS[writer_of(option)], &[&other_file]].concat();
        scratch.fails(&arguments, 2, "exists with other content");
    }
    for _ in 0..2 {
        scratch.ok(&["simulate", "--games=99", "--burn-in=500", "--write-games=new/99"]);
    }
}

#[test]
fn the_library_is_held_to_the_same_rules() {
    let scratch = users_files();
    let before = scratch.snapshot("");
    let input = Input::new([scratch.path("games")]);
    let outcome = moveweave::network(&input, &Default::default()).unwrap();
    let mut rng = generator(2, 0);
    for path in USERS_PATHS {
        let spelled = scratch.path(&respell(&scratch, path, &mut rng));
        assert!(outcome.write(&spelled, TableFormat::Csv).is_err(), "{path}");
        assert!(
            moveweave::network(&input, &NetworkOptions::default().graph(&spelled)).is_err(),
            "{path}"
        );
        assert!(moveweave::import_games(&input, &Default::default(), &spelled).is_err(), "{path}");
    }
    assert!(scratch.snapshot("") == before);
}

#[test]
fn no_file_lands_in_an_input_and_no_result_on_one() {
    let scratch = users_files();
    scratch.fails(&["tree", "games", "--book", "games/new/book.pgn"], 2, "inside the input");
    scratch.fails(&["network", "games", "--graph", "corpus/net.graphml"], 2, "inside the corpus");
    symlink("../keep", scratch.path("games/more")).unwrap();
    scratch.fails(&["tree", "games", "--book", "keep/book.pgn"], 2, "inside the input");
    fs::remove_file(scratch.path("games/more")).unwrap();
    scratch.ok(&["tree", "games", "--book", "games/out/book.pgn", "-o", "games/out"]);
    assert_eq!(scratch.games(&["games"]).len(), 2);
    scratch.fails(
        &["tree", "corpus", "--reference", "games/out/book.pgn", "-o", "games/out"],
        1,
        "holds the input",
    );
    scratch.ok(&["communities", "games", "--method", "leiden", "-o", "found"]);
    scratch.fails(
        &["rank", "games", "--personalize", "found:1", "-o", "found"],
        1,
        "holds the input",
    );
}

#[test]
fn what_a_file_manager_leaves_makes_no_folder_foreign() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", GAMES);
    for _ in 0..2 {
        for folder in ["corpus", "out"] {
            for litter in [".DS_Store", "._summary.json", "._part-0000001.parquet", "Thumbs.db"] {
                scratch.write(&format!("{folder}/{litter}"), b"\0\x05\x16\x07");
            }
        }
        scratch.ok(&["import", "in.pgn", "-o", "corpus"]);
        assert_eq!(
            scratch.summary(&["info", "corpus", "--strict", "-o", "out"])["input"]["games"],
            2
        );
    }
}

#[test]
fn an_empty_working_folder_takes_any_result() {
    for writer in WRITERS.iter().filter(|writer| writer.last() == Some(&"-o")) {
        let scratch = users_files();
        fs::create_dir(scratch.path("empty")).unwrap();
        let from_inside = |word: &&str| match *word {
            "games" | "corpus" => format!("../{word}"),
            word => word.into(),
        };
        let arguments: Vec<_> = writer.iter().map(from_inside).collect();
        for here in [".", "./", "../empty"] {
            let mut command = scratch.command(&[]);
            let ran = command
                .args(&arguments)
                .arg(here)
                .current_dir(scratch.path("empty"))
                .output()
                .unwrap();
            assert!(
                ran.status.success(),
                "{writer:?} {here}: {}",
                String::from_utf8_lossy(&ran.stderr)
            );
        }
        let names = scratch.list("empty");
        assert!(!names.is_empty() && !names.iter().any(|name| name.starts_with(".moveweave")));
    }
}

#[test]
fn what_a_killed_run_left_goes_with_the_next_and_what_a_live_one_has_stays() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", numbered_games(0..3));
    // The limit on a file's size kills the run while it writes.
    let script = format!("ulimit -f 20; exec \"$0\" network {} -o out", go_sample());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_moveweave")]).current_dir(scratch.path(""));
    assert_eq!(shell.output().unwrap().status.code(), None);
    assert!(scratch.list("")[0].starts_with(".moveweave-"));

    scratch.write(".moveweave-Abc123/new/book.pgn", GAMES).write(".moveweave-Abc123/lock", "");
    let live = fs::File::open(scratch.path(".moveweave-Abc123/lock")).unwrap();
    live.lock().unwrap();
    assert_eq!(scratch.summary(&["info", ".", "-o", "out"])["input"]["games"], 3);
    assert_eq!(scratch.list(""), [".moveweave-Abc123", "in.pgn", "out"]);
    live.unlock().unwrap();
    scratch.ok(&["info", ".", "-o", "out"]);
    assert_eq!(scratch.list(""), ["in.pgn", "out"]);
}

#[test]
fn a_pipe_in_place_of_a_file_blocks_nothing() {
    let scratch = users_files();
    make_pipe(&scratch.path("games/summary.json"));
    assert_eq!(scratch.games(&[".", "--where", "file=./games/*"]).len(), 2);
    scratch.fails(&["info", "corpus", "-o", "games"], 1, "left untouched");
    for (name, command) in [("nodes.csv", "rank"), ("sources.json", "merge")] {
        scratch.ok(&["network", "games", "-o", name]);
        fs::remove_file(scratch.path(&format!("{name}/{name}"))).unwrap();
        make_pipe(&scratch.path(&format!("{name}/{name}")));
        scratch.fails(&[command, name], 1, "not a regular file");
    }
}
