//! `network`, `rank` and `merge`.

use std::collections::BTreeMap;

use moveweave_test_support::naive_go::{Board, collection, random_games};

use crate::support::*;

type Counts = (BTreeMap<String, u64>, BTreeMap<(String, String), u64>);

fn counted(scratch: &Scratch, arguments: &[&str]) -> Counts {
    scratch.ok(&[&["network", "--keep-repeats", "--strict", "-o", "net"], arguments].concat());
    read_counts(scratch, "net")
}

fn read_counts(scratch: &Scratch, folder: &str) -> Counts {
    let nodes = scratch.table(&format!("{folder}/nodes"));
    assert!(column::<String>(&nodes, "pattern").is_sorted(), "ids follow the order of the texts");
    let patterns: BTreeMap<_, _> =
        nodes.iter().map(|row| (row["node"].clone(), row["pattern"].clone())).collect();
    let link = |row: &Row| {
        (
            (patterns[&row["source"]].clone(), patterns[&row["target"]].clone()),
            number(row, "count") as u64,
        )
    };
    let counts = nodes
        .iter()
        .map(|row| (row["pattern"].clone(), number(row, "count") as u64))
        .filter(|node| node.1 > 0);
    (counts.collect(), scratch.table(&format!("{folder}/links")).iter().map(link).collect())
}

#[test]
fn catalogues_have_the_papers_sizes() {
    let scratch = Scratch::new();
    for (pattern, classes) in [("square", 1107), ("atari", 2051), ("diamond", 193_995)] {
        assert_eq!(
            scratch.summary(&["network", &go_sample(), "--pattern", pattern])["nodes"],
            classes
        );
    }
    // Kings 420, queens 1456, rooks 896, bishops 560 and knights 336, with and without a capture;
    // two castlings; 48 steps and 70 captures of pawns, and 22 ways to each of four promotions.
    assert_eq!(
        scratch.summary(&["network", &chess_sample()])["nodes"],
        2 * 3668 + 2 + 48 + 70 + 4 * 22
    );
}

#[test]
fn threads_change_no_count() {
    let scratch = Scratch::new();
    let text = scratch.ok(&["games", &go_sample(), "--format", "sgf"]);
    scratch
        .write("in", text.repeat(12) + &collection(19, &random_games(19, 5, 5)) + &text.repeat(12));
    for options in [
        &["--keep-repeats"][..],
        &["--moves-by", "winner", "--shuffle"],
        &["--keep-repeats", "--sample", "500"],
    ] {
        let on = |threads| {
            (
                scratch.summary(
                    &[&["network", "in", "-o", "net", "--threads", threads], options].concat(),
                )["input"]
                    .clone(),
                scratch.read("net/links.csv"),
            )
        };
        assert!(on("1") == on("2") && on("1") == on("7"), "{options:?}");
    }
}

#[test]
fn shuffling_keeps_the_degrees_and_not_the_links() {
    let scratch = Scratch::new();
    scratch.ok(&["network", &go_sample(), "-o", "real"]);
    scratch.ok(&["network", &go_sample(), "-o", "null", "--shuffle"]);
    for name in ["count", "in_links", "out_links"] {
        assert_eq!(
            column::<u64>(&scratch.table("real/nodes"), name),
            column::<u64>(&scratch.table("null/nodes"), name)
        );
    }
    assert!(scratch.table("null/links").len() > scratch.table("real/links").len());
}

#[test]
fn a_shuffled_phase_does_not_depend_on_how_the_games_were_read() {
    let (scratch, go) = (Scratch::new(), go_sample());
    scratch.ok(&["import", &go, "-o", "corpus"]);
    for phase in ["first:50", "middle:50"] {
        let shuffled =
            |input: &[&str]| counted(&scratch, &[input, &["--shuffle", "--phase", phase]].concat());
        let streamed = shuffled(&[&go]);
        assert!(streamed == shuffled(&["corpus"]) && streamed == shuffled(&[&go, "--per-move"]));
    }
}

#[test]
fn the_table_of_moves_rebuilds_the_links_and_knows_captures() {
    let (scratch, games) = (Scratch::new(), random_games(7, 20, 6));
    scratch.write("in", collection(7, &games)).ok(&[
        "network",
        "in",
        "--per-move",
        "--keep-repeats",
        "-o",
        "net",
    ]);
    let (moves, mut links) = (scratch.table("net/moves"), BTreeMap::new());
    for (place, row) in moves.iter().enumerate().filter(|(_, row)| !row["linked_move"].is_empty()) {
        let target =
            &moves[place + (number(row, "linked_move") - number(row, "move_number")) as usize];
        *links.entry([&row["node"], &target["node"]]).or_insert(0.0) += 1.0;
    }
    let table = scratch.table("net/links");
    assert_eq!(
        links,
        table.iter().map(|row| ([&row["source"], &row["target"]], number(row, "count"))).collect()
    );
    let (mut captures, mut kos) = (Vec::new(), Vec::new());
    for game in &games {
        game.iter().enumerate().fold(Board::new(7), |board, (index, &point)| {
            let next = board.after(index % 2 == 0, point).unwrap();
            captures.push(point.is_some() && next.stones() <= board.stones());
            kos.push(point.is_some_and(|(x, y)| {
                [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                    .iter()
                    .any(|&near| next.after(index % 2 == 1, Some(near)).err() == Some("ko"))
            }));
            next
        });
    }
    assert_eq!((column::<bool>(&moves, "capture"), column::<bool>(&moves, "ko")), (captures, kos));
}

#[test]
fn chess_moves_are_seen_from_the_mover_s_side() {
    let scratch = Scratch::new();
    let (nodes, links) = counted(scratch.write("in", "1. e4 e5 2. Nf3 Nf6 3. Nxe5 a6 *"), &["in"]);
    assert_eq!(
        nodes,
        [("Nf3xe5", 1), ("Ng1-f3", 2), ("Pa2-a3", 1), ("Pe2-e4", 2)]
            .map(|(text, count)| (text.into(), count))
            .into()
    );
    let expected = [("Pe2-e4", "Pe2-e4", 1), ("Pe2-e4", "Ng1-f3", 1), ("Ng1-f3", "Nf3xe5", 2)];
    assert_eq!(links, expected.map(|(from, to, count)| ((from.into(), to.into()), count)).into());
}

#[test]
fn a_trap_is_set_aside_unless_it_is_asked_for() {
    let scratch = Scratch::new();
    // The rook pawns' single steps link only to each other, and no other game has them.
    scratch.write("in", "1. e4 e5 2. d4 d5 3. Nf3 *\n1. d4 d5 2. e4 e5 3. Nc3 *\n1. a3 a6 *\n");
    let options = ["rank", "in", "--distance", "7", "-o", "out"];
    let share = |more: &[&str]| {
        let summary = scratch.summary(&[&options, more].concat());
        assert_eq!(summary["traps"][0]["patterns"], serde_json::json!(["Pa2-a3"]));
        number(
            scratch.table("out/ranks").iter().find(|row| row["pattern"] == "Pa2-a3").unwrap(),
            "pagerank",
        )
    };
    assert!(share(&[]) < 0.001);
    assert_near(share(&["--keep-traps"]), 1.0, 1e-9);
}

#[test]
fn parts_merge_into_the_whole_and_misfits_are_refused() {
    let (scratch, games) = (Scratch::new(), random_games(9, 30, 9));
    scratch
        .write("a", collection(9, &games[..10]))
        .write("b", collection(9, &games[10..]))
        .write("copy", scratch.read("a"));
    for (file, options) in [("a", &["--tables", "parquet"][..]), ("b", &[]), ("copy", &[])] {
        scratch
            .ok(&[&["network", file, "--keep-repeats", "-o", &format!("net-{file}")], options]
                .concat());
    }
    assert!(
        scratch
            .run(&["merge", "net-a", "net-b", "-o", "sum"])
            .stderr
            .contains("duplicates across the parts are not detected")
    );
    assert_eq!(read_counts(&scratch, "sum"), counted(&scratch, &["a", "b"]));
    scratch.fails(&["merge", "sum", "net-copy"], 1, "both counted the same file");
    scratch.ok(&["network", "b", "--distance", "2", "-o", "near"]);
    scratch.fails(&["merge", "net-a", "near"], 1, "distance is 4 in net-a and 2 in near");
    scratch.fails(&["rank", "near", "--distance", "3"], 2, "was counted with distance 2");
    scratch.write("near/links.csv", "source,target,count\n1,2,3\n").fails(
        &["rank", "near"],
        1,
        "changed or cut off",
    );
}

#[test]
fn network_folders_of_the_first_format_version_still_open() {
    let scratch = Scratch::new();
    for (folder, source) in [
        ("network-v1/csv", "cases/go/ko-recapture.sgf"),
        ("network-v1/parquet", "cases/chess/long-algebraic-and-uci.pgn"),
    ] {
        scratch.ok(&["merge", &fixture(folder), "-o", "opened"]);
        scratch.ok(&["network", &fixture(source), "--keep-repeats", "-o", "fresh"]);
        assert_eq!(read_counts(&scratch, "opened"), read_counts(&scratch, "fresh"));
        let [stored, fresh] = ["opened", "fresh"].map(|folder| {
            let sources = scratch.read(&format!("{folder}/sources.json"));
            serde_json::from_str::<serde_json::Value>(&sources).unwrap()[0]["digest"].clone()
        });
        assert!(stored.is_string() && stored == fresh, "{stored} {fresh}");
    }
}

#[test]
fn a_network_folder_is_not_taken_for_one_that_was_counted_otherwise() {
    let (scratch, chess) = (Scratch::new(), chess_sample());
    scratch.ok(&["network", &chess, &chess, "--shuffle", "--seed", "2", "-o", "net"]);
    scratch.ok(&["rank", "net", "--shuffle", "--seed", "2"]);
    scratch.fails(&["rank", "net", "--shuffle", "--seed", "5"], 2, "shuffled with seed 2, not 5");
    scratch.fails(&["rank", "net", "--keep-repeats"], 2, "without its duplicates");
    let mut summary: serde_json::Value =
        serde_json::from_str(&scratch.read("net/summary.json")).unwrap();
    summary["definition"]["later_option"] = false.into();
    scratch.write("net/summary.json", summary.to_string()).ok(&["rank", "net"]);
    summary["definition"]["later_option"] = true.into();
    scratch.write("net/summary.json", summary.to_string());
    scratch.fails(&["merge", "net"], 1, "'later_option', which this moveweave does not know");
}
