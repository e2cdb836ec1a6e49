//! Errors, result folders, and text that must stay text.

use std::io::Read;
use std::process::Stdio;

use crate::support::*;

#[test]
fn unusable_input_gets_a_clear_error_and_leaves_nothing() {
    let scratch = Scratch::new();
    scratch
        .write("empty.sgf", "")
        .write("notes.pgn", "Dear diary (today; as ever) nothing [much] happened.");
    for command in ["report", "info", "import", "network", "rank", "tree", "growth"] {
        for (file, cause) in [
            ("missing.sgf", "missing.sgf: no such file"),
            ("empty.sgf", "empty.sgf: the file is empty"),
            ("notes.pgn", "notes.pgn: it holds no game record"),
        ] {
            scratch.fails(&[command, file, "-o", "out"], 1, cause);
        }
    }
    assert_eq!(scratch.list(""), ["empty.sgf", "notes.pgn"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let (scratch, go) = (Scratch::new(), go_sample());
    scratch.fails(&["network", &go, "--pattern", "move"], 2, "does not suit 19x19 Go");
    scratch.fails(&["network", &go, "--phase", "early"], 2, "first:N");
    scratch.fails(
        &["rank", &go, "--alpha", "1", "--personalize", "7"],
        2,
        "no effect at --alpha 1",
    );
    scratch.fails(&["rank", &go, "--personalize", "XX"], 2, "is not a node");
    scratch.fails(&["info", &go, "--threads", "0"], 2, "--threads");
    scratch.fails(&["simulate", "--noise", "2"], 2, "--noise");
    scratch.write("game", "1. e4 d5 2. exd5 *");
    scratch.fails(&["communities", "game", "--start", "Ka1xa2"], 2, "has no links");
}

#[test]
fn an_option_that_would_have_no_effect_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("in", "1. e4 e5 2. Nf3 Nc6 *").ok(&["network", "in", "-o", "counted"]);
    for (command, ignored) in [
        ("network in", "--min-links 3"),
        ("network in", "--per-move"),
        ("spectrum in", "--vectors"),
        ("info in", "--tables parquet"),
        ("rank counted", "--charset gbk"),
        ("rank counted", "--moves-column san"),
        ("communities in", "--resolution 2"),
        ("communities in --method leiden", "--alpha 0.5"),
        ("communities in --eigenvector 2", "--count 5"),
        ("compare in --a-phase first:1 --b-phase last:1", "--phase first:2"),
        ("tree in", "--min-games 1"),
        ("tree in --sequences", "--symmetry keep"),
        ("tree in", "--date-column played"),
        ("rank in --sequences", "--distance 2"),
        ("rank in --links", "--phase first:2"),
        ("growth in --sequences", "--order date"),
        ("growth in --sequences", "--diversity-depth 2"),
        ("simulate --games 100 --model fragmentation", "--nu 0.5"),
        ("report in --only tree", "--pattern move"),
        ("report in --only tree", "--order input"),
        ("report in --only network", "--depth 4"),
        ("report in --only network", "--alpha 0.5"),
        ("report in --only tree", "--player Ash"),
    ] {
        let words: Vec<_> = command.split(' ').chain(ignored.split(' ')).collect();
        let flag = ignored.split(' ').next().unwrap();
        scratch.fails(&words, 2, &format!("{flag} has no effect"));
        assert_ne!(scratch.run(&Vec::from_iter(command.split(' '))).status, 2, "{command}");
    }
    scratch.fails(&["predict", &fixture("model-v1/go"), "--sample", "3"], 2, "has no effect");
    scratch.fails(&["gtp", "counted"], 1, "a folder that `moveweave priors` wrote");
}

#[test]
fn the_library_names_options_without_flags_and_refuses_a_second_input_it_cannot_use() {
    let games = moveweave::Input::chess_games(&[["e4", "e5"]]).unwrap();
    let error = moveweave::tree(&games, &moveweave::TreeOptions::default().depth(0)).unwrap_err();
    assert_eq!(error.to_string(), "`depth` must be at least 1");

    let both = games.clone().beside(&moveweave::Database::open(&games).unwrap());
    assert!(moveweave::tree(&both, &Default::default()).is_ok());
    let error = moveweave::rank(&both, &Default::default()).unwrap_err();
    assert_eq!(error.kind(), moveweave::ErrorKind::Usage);
}

#[test]
#[cfg(target_os = "linux")]
fn a_simulation_that_cannot_fit_is_refused_at_once() {
    let terabytes = ["simulate", "--games=1000000000", "--depth=10000", "--write-games=games"];
    Scratch::new().fails(&terabytes, 1, "GB of memory");
}

#[test]
fn only_an_earlier_result_is_replaced() {
    let (scratch, go) = (Scratch::new(), go_sample());
    scratch.ok(&["report", &go, "--only", "network,tree", "-o", "out"]);
    scratch.write("out/figures/mine.svg", "keep").fails(
        &["report", &go, "-o", "out"],
        1,
        "figures/mine.svg",
    );
    assert_eq!(scratch.read("out/figures/mine.svg"), "keep");
    std::fs::remove_file(scratch.path("out/figures/mine.svg")).unwrap();
    let printed = scratch.ok(&["tree", &go, "-o", "out", "--json", "--tables=parquet", "--force"]);
    assert_eq!(printed, scratch.read("out/summary.json"));
    assert!(
        scratch
            .list("out")
            .iter()
            .all(|name| name.ends_with(".parquet") || name.ends_with(".json"))
    );
    scratch.ok(&["network", &go, "-o", "out", "--force"]);
    scratch.fails(&["rank", "out", "-o", "out"], 1, "holds the input");
    scratch.write("file", "keep").fails(&["info", &go, "-o", "file"], 1, "is a file");
    assert_eq!(scratch.list(""), ["file", "out"]);
}

#[test]
fn the_working_folder_can_take_a_result() {
    let scratch = Scratch::new();
    scratch.ok(&["network", &go_sample(), "-o", "."]);
    scratch.ok(&["info", &go_sample(), "-o", ".", "--force"]);
    assert_eq!(scratch.list(""), [".checksums.json", "summary.json"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    for format in ["jsonl", "csv", "pgn"] {
        let mut child = scratch
            .command(&["games", &chess_sample(), "--format", format])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new();
    let text = scratch.ok(&["games", &chess_sample(), "--sample", "300", "--format", "pgn"]);
    let named = text
        .replace("[White \"", "[White \"<script>alert(1)</script>\u{1b}\u{9b}")
        .replace("[Black \"", "[Black \"=1+1");
    let printed = scratch.write("in", named).ok(&[
        "report",
        "in",
        "--player",
        "<script>*",
        "--only",
        "info,player,growth",
        "-o",
        "out",
    ]);
    assert!(scratch.read("out/index.html").contains("&lt;script&gt;alert(1)"));
    let figures = scratch
        .list("out/figures")
        .into_iter()
        .filter(|name| name.ends_with(".svg"))
        .map(|name| scratch.read(&format!("out/figures/{name}")));
    assert!(
        figures
            .chain([scratch.read("out/index.html")])
            .all(|markup| !markup.contains("<script") && !markup.contains('\u{1b}'))
    );
    assert!(scratch.table("out/growth/novelties")[0]["black"].starts_with("'=1+1"));
    let csv = scratch.ok(&["games", "in", "--format", "csv"]);
    assert!(csv.contains(",'=1+1"));
    for shown in [
        printed,
        csv,
        scratch.ok(&["games", "in"]),
        scratch.ok(&["games", "in", "--format", "pgn"]),
        scratch.ok(&["growth", "in", "--order", "input"]),
    ] {
        assert!(!shown.contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
fn a_report_of_one_game_says_what_it_cannot_show() {
    let scratch = Scratch::new();
    for file in [
        "go/handicap-ab-in-second-node.sgf",
        "go/ogs-nested-variation-per-move.sgf",
        "chess/figurine-notation.pgn",
    ] {
        let ran = scratch.run(&["report", &fixture(&format!("cases/{file}"))]);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        let page = scratch.read("report/index.html");
        assert!(
            page.contains("Too few games") && page.contains("Not shown") && !page.contains("NaN")
        );
    }
}

#[test]
fn every_command_has_an_example_a_manual_page_and_completions() {
    let scratch = Scratch::new();
    let help = scratch.ok(&["--help"]);
    let listed = help.split("Commands:\n").nth(1).unwrap().lines();
    let commands: Vec<_> = listed
        .map_while(|line| line.strip_prefix("  "))
        .filter_map(|line| line.split(' ').next().filter(|word| !["", "help"].contains(word)))
        .collect();
    assert!(commands.contains(&"report") && commands.contains(&"man"));
    scratch.ok(&["man", "-o", "pages"]);
    let scripts = ["bash", "zsh", "fish"].map(|shell| scratch.ok(&["completions", shell]));
    for command in commands {
        let example = format!("moveweave {command}");
        assert!(scratch.ok(&[command, "--help"]).contains(&format!("Example:\n  {example}")));
        assert!(scratch.read(&format!("pages/moveweave-{command}.1")).contains(&example));
        assert!(scripts.iter().all(|script| script.contains(command)));
    }
    assert!(
        scripts.iter().all(|script| script.contains("keep-traps") && script.contains("diamond"))
    );
    assert_eq!(scratch.ok(&["man"]), scratch.read("pages/moveweave.1"));
}

#[test]
fn games_that_give_few_links_or_none_end_no_command_in_a_panic() {
    let scratch = Scratch::new();
    for games in
        ["(;GM[1])", "(;B[pd];W[dp])(;B[];W[])", "(;SZ[1];B[])", "(;B[pd];W[pe])", "1. e4 *\n"]
    {
        scratch.write("in", games);
        scratch.ok(&["report", "in"]);
        assert!(!scratch.read("report/index.html").contains("NaN"), "{games}");
        for command in
            ["network", "rank", "spectrum", "communities", "anomalies", "priors", "tree", "growth"]
        {
            let ran = scratch.run(&[command, "in", "-o", "out"]);
            assert!(
                ran.status == 0 || ran.stderr.starts_with("error: "),
                "{command} {games}: {}",
                ran.stderr
            );
        }
    }
}
