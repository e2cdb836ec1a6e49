//! No command destroys what a user has written into a result, unless it is given `--force`.

use std::collections::BTreeMap;
use std::fs;

use moveweave_numerics::random::generator;
use rand::prelude::*;

use crate::support::*;

const GAMES: &str = "1. e4 d5 2. exd5 Qxd5 1-0\n\n1. e4 d5 {a note} 2. exd5 Nf6 0-1\n";

/// Each writes the folder `out`, or files in it.
const COMMANDS: [&[&str]; 12] = [
    &["info", "games.pgn", "-o", "out"],
    &["players", "games.pgn", "-o", "out"],
    &["clean", "games.pgn", "-o", "out"],
    &["network", "games.pgn", "--tables", "parquet", "-o", "out"],
    &["network", "games.pgn", "--graph", "out/graph.graphml"],
    &["search", "games.pgn", "--for", "position=e4", "-o", "out"],
    &["report", "games.pgn", "--only", "info,tree", "-o", "out"],
    &["tree", "games.pgn", "--book", "out/book.pgn", "-o", "out"],
    &["tree", "games.pgn", "--book", "out/book.pgn", "--depth", "1"],
    &["simulate", "--games", "50", "--write-games", "out/games.pgn"],
    &["import", "games.pgn", "-o", "out"],
    &["man", "-o", "out"],
];

fn with_games() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("games.pgn", GAMES);
    scratch
}

/// Edits, adds or removes a file in `out`, and notes what the user has written.
fn meddle(scratch: &Scratch, written: &mut BTreeMap<String, Vec<u8>>, rng: &mut impl Rng) {
    let (name, mut bytes) = scratch.snapshot("out").into_iter().choose(rng).unwrap_or_default();
    let name = match rng.random_range(0..5) {
        0 if !name.is_empty() => {
            written.remove(&name);
            return fs::remove_file(scratch.path(&format!("out/{name}"))).unwrap();
        }
        1 if !bytes.is_empty() => {
            *bytes.choose_mut(rng).unwrap() ^= 1;
            name
        }
        2 if !bytes.is_empty() => {
            bytes.extend(b"my remark");
            name
        }
        _ => {
            bytes = format!("mine {}", rng.random::<u32>()).into();
            let names =
                ["notes.txt", "games.pgn", "book.pgn", "figures/my.svg", "tree/x", ".hidden"];
            names.choose(rng).unwrap().to_string()
        }
    };
    scratch.write(&format!("out/{name}"), &bytes);
    written.insert(name, bytes);
}

#[test]
fn no_rerun_of_any_command_loses_a_byte_of_the_users() {
    let mut rng = generator(29, 1);
    let mut refusals = 0;
    for first in COMMANDS.iter().filter(|command| command[0] != "import").cycle().take(66) {
        let scratch = with_games();
        scratch.ok(first);
        let mut written = BTreeMap::new();
        for _ in 0..3 {
            meddle(&scratch, &mut written, &mut rng);
            let next = if rng.random() { first } else { COMMANDS.choose(&mut rng).unwrap() };
            let ran = scratch.run(next);
            refusals += usize::from(ran.stderr.contains("--force"));
            let after = scratch.snapshot("out");
            for (name, bytes) in &written {
                assert!(after.get(name) == Some(bytes), "{first:?}, then {next:?}, lost {name}");
            }
        }
    }
    assert!(refusals > 100, "{refusals}");
}

#[test]
fn only_the_same_command_replaces_a_folder_and_force_lets_any() {
    let folders = || COMMANDS[..8].iter().filter(|command| command.contains(&"-o"));
    for first in folders() {
        for next in folders().chain([&COMMANDS[10]]) {
            let scratch = with_games();
            scratch.ok(first);
            if first == next {
                scratch.ok(next);
                continue;
            }
            let before = scratch.snapshot("out");
            scratch.fails(next, 1, "--force");
            assert!(scratch.snapshot("out") == before);

            scratch.ok(&[next, &["--force"][..]].concat());
            let forced = scratch.list("out");
            scratch.ok(next);
            fs::remove_dir_all(scratch.path("out")).unwrap();
            scratch.ok(next);
            assert_eq!(forced, scratch.list("out"), "{first:?} {next:?}");
        }
    }
}

#[test]
fn the_refusal_comes_before_the_work_and_names_the_change() {
    let scratch = with_games();
    scratch.ok(&["clean", "games.pgn", "-o", "out"]);
    scratch.write("out/games.pgn", "{mine}");
    // Reading this input would wait for ever.
    make_pipe(&scratch.path("pipe"));
    scratch.fails(&["clean", "pipe", "-o", "out"], 1, "games.pgn, which has been changed");
    fs::remove_file(scratch.path("out/games.pgn")).unwrap();
    scratch.fails(&["clean", "pipe", "-o", "out"], 1, "games.pgn was removed");

    scratch.copy_fixture("network-v1/csv", "old");
    scratch.fails(&["network", "pipe", "-o", "old"], 1, "without checksums");
    scratch.ok(&["info", "games.pgn", "-o", "old", "--force"]);
    assert_eq!(scratch.list("old"), [".checksums.json", "summary.json"]);
}

#[test]
fn force_replaces_a_result_and_leaves_other_files_and_inputs() {
    let scratch = with_games();
    scratch.ok(&["report", "games.pgn", "--only", "info,tree", "-o", "out"]);
    scratch.write("out/index.html", "edited").write("out/tree/notes.txt", "mine");
    for _ in 0..2 {
        scratch.ok(&["clean", "games.pgn", "-o", "out", "--force"]);
        assert_eq!(scratch.list("out/tree"), ["notes.txt"]);
        assert!(!scratch.path("out/index.html").exists() && !scratch.path("out/figures").exists());
    }

    scratch.ok(&["import", "games.pgn", "-o", "corpus"]);
    let before = scratch.snapshot("");
    scratch.fails(&["clean", "out", "-o", "out", "--force"], 1, "holds the input");
    scratch.fails(&["info", "*.pgn", "-o", ".", "--force"], 1, "holds the input");
    scratch.fails(&["info", "games.pgn", "-o", "corpus", "--force"], 1, "is a corpus");
    scratch.fails(&["tree", "g*.pgn", "--book", "games.pgn", "--force"], 2, "is an input");
    assert!(scratch.snapshot("") == before);
}

#[test]
fn a_single_file_is_written_again_only_with_the_same_content() {
    let scratch = with_games();
    let book = ["tree", "games.pgn", "--book", "book.pgn"];
    scratch.ok(&book);
    scratch.ok(&book);
    let plain = scratch.read("book.pgn");
    let annotated = plain.replacen("e4", "e4 {learn this}", 1);
    scratch.write("book.pgn", &annotated).fails(
        &[&book[..], &["-o", "out"]].concat(),
        2,
        "--force",
    );
    assert!(scratch.read("book.pgn") == annotated && !scratch.path("out").exists());
    scratch.ok(&[&book[..], &["--force"]].concat());
    assert_eq!(scratch.read("book.pgn"), plain);

    // An unchanged book within the result is a part of it.
    for depth in ["1", "2"] {
        scratch.ok(&["tree", "games.pgn", "--depth", depth, "--book", "out/b.pgn", "-o", "out"]);
    }
}

#[test]
fn games_that_are_added_to_a_clean_folder_are_read_and_its_other_files_are_not() {
    let scratch = Scratch::new();
    let game = |note| pgn(&[("White", "Ash"), ("Black", "Birch")], &format!("1. e4 {note} e5"));
    scratch.write("in/a.pgn", game("{one}") + &game("{two}") + "1. e4 e4 *\n");
    scratch.ok(&["clean", "in", "-o", "in/clean"]);
    assert!(scratch.read("in/clean/games.pgn").contains("1. e4 {one} {two} 1... e5"));
    scratch.write("in/clean/more/b.pgn", "1. d4 d5 *");
    assert_eq!(scratch.moves(&["in/clean", "--strict"]), ["e2e4 e7e5", "d2d4 d7d5"]);
    assert_eq!(scratch.moves(&["in"]), ["e2e4 e7e5", "e2e4 e7e5", "d2d4 d7d5"]);
}
