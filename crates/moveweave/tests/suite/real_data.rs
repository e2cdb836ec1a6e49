//! Real databases against an independent implementation's results.
//!
//! These need the folder that `MOVEWEAVE_DATA` names, with `reference.json` beside it, so they run
//! only with `--ignored`.

use serde_json::Value;

use crate::support::*;

pub fn data(path: &str) -> String {
    format!(
        "{}/{path}",
        std::env::var("MOVEWEAVE_DATA").expect("MOVEWEAVE_DATA names the folder of real games")
    )
}

pub fn reference(database: &str) -> Value {
    serde_json::from_str::<Value>(&std::fs::read_to_string(data("../reference.json")).unwrap())
        .unwrap()[database]
        .take()
}

fn assert_top(rows: &[Row], name: &str, expected: &Value) {
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by(|a, b| number(b, name).total_cmp(&number(a, name)));
    for (row, (pattern, value)) in rows.iter().zip(expected.as_object().unwrap()) {
        assert_eq!(&row["pattern"], pattern, "{name}");
        assert_near(number(row, name), value.as_f64().unwrap(), 1e-8);
    }
}

fn assert_tree(scratch: &Scratch, arguments: &[&str], expected: &Value) -> Value {
    let summary = scratch.summary(&[&["tree", "--keep-repeats", "-o", "tree"], arguments].concat());
    assert_eq!(summary["games"], expected["games"]);
    assert_eq!(
        Value::from(column::<u64>(&scratch.table("tree/depths"), "vertices")),
        expected["vertices_by_depth_from_1"]
    );
    summary
}

#[test]
#[ignore = "needs real games"]
fn kgs_networks_and_rankings() {
    let (scratch, kgs, expected) = (Scratch::new(), data("go/kgs"), reference("go/kgs"));
    for pattern in ["square", "atari", "diamond"] {
        let network = &expected["networks"][pattern];
        let summary = scratch.summary(&[
            "network",
            &kgs,
            "--keep-repeats",
            "--strict",
            "--pattern",
            pattern,
            "-o",
            "net",
        ]);
        ["games", "moves"].iter().for_each(|key| assert_eq!(summary["input"][key], expected[key]));
        ["nodes", "nodes_seen", "links", "distinct_links"]
            .iter()
            .for_each(|key| assert_eq!(summary[key], network[key], "{pattern} {key}"));
        scratch.ok(&["rank", "net", "-o", "rank"]);
        let ranks = scratch.table("rank/ranks");
        assert_eq!(
            column::<u64>(&ranks, "count").iter().sum::<u64>(),
            expected["moves"].as_u64().unwrap() - expected["passes"].as_u64().unwrap()
        );
        ["count", "pagerank", "cheirank", "hub", "authority"]
            .iter()
            .for_each(|name| assert_top(&ranks, name, &network[format!("top_{name}")]));
        scratch.ok(&["rank", "net", "--alpha", "0.85", "-o", "rank"]);
        assert_top(&scratch.table("rank/ranks"), "pagerank", &network["top_pagerank_alpha_0.85"]);
    }
    for (option, value) in
        [("phase", "first:50"), ("phase", "middle:50"), ("phase", "last:50"), ("distance", "2")]
    {
        let summary = scratch.summary(&[
            "network",
            &kgs,
            "--keep-repeats",
            "--pattern",
            "square",
            &format!("--{option}"),
            value,
        ]);
        assert_eq!(
            summary["links"],
            expected["networks"][format!("links_{option}_{}", value.replace(':', "_"))]
        );
    }
}

#[test]
#[ignore = "needs real games"]
fn kgs_months_with_traps() {
    let scratch = Scratch::new();
    for (month, matrix, ranking) in
        [("KGS-2016_01-19-756-", "G", "pagerank"), ("KGS-2016_10-19-925-", "G*", "cheirank")]
    {
        let archive = data(&format!("go/kgs/{month}.tar.gz"));
        let summary = scratch.summary(&["rank", &archive, "-o", "rank"]);
        assert_eq!(summary["traps"][0]["matrix"], matrix);
        assert!(
            scratch
                .table("rank/ranks")
                .iter()
                .all(|row| number(row, "pagerank").max(number(row, "cheirank")) < 0.25)
        );
        scratch.ok(&["rank", &archive, "--keep-traps", "-o", "rank"]);
        let traps =
            summary["traps"].as_array().unwrap().iter().filter(|trap| trap["matrix"] == matrix);
        let trapped: Vec<_> = traps
            .flat_map(|trap| trap["nodes"].as_array().unwrap())
            .map(Value::to_string)
            .collect();
        let ranks = scratch.table("rank/ranks");
        assert_near(
            ranks
                .iter()
                .filter(|row| trapped.contains(&row["node"]))
                .map(|row| number(row, ranking))
                .sum(),
            1.0,
            1e-7,
        );
    }
}

#[test]
#[ignore = "needs real games"]
fn kgs_trees_from_a_corpus_smaller_than_the_archives() {
    let (scratch, kgs, expected) = (Scratch::new(), data("go/kgs"), reference("go/kgs"));
    scratch.ok(&["import", &kgs, "-o", "corpus"]);
    let bytes = |folder| {
        std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    assert!(bytes(scratch.path("corpus")) < bytes(kgs.clone().into()));
    assert_eq!(
        assert_tree(&scratch, &["corpus"], &expected["tree_folded"])["games_without_moves"],
        expected["games_without_moves"]
    );
    assert_tree(&scratch, &[&kgs, "--symmetry", "keep"], &expected["tree_unfolded"]);
}

#[test]
#[ignore = "needs real games"]
fn masters_tree_and_growth() {
    let (scratch, masters, expected) =
        (Scratch::new(), data("chess/masters.pgn.zst"), reference("chess/masters.pgn.zst"));
    let input = &assert_tree(&scratch, &[&masters], &expected["tree"])["input"];
    ["games", "moves"].iter().for_each(|key| assert_eq!(input[key], expected[key]));
    assert_eq!(input["skipped"]["illegal-san"], expected["skipped"]);
    assert_near(input["repeats"].as_f64().unwrap(), expected["repeats"].as_f64().unwrap(), 5.0);
    let expected = &expected["growth --where date=1998..2007 (repeats dropped)"];
    let summary =
        scratch.summary(&["growth", &masters, "--where", "date=1998..2007", "-o", "growth"]);
    ["nu", "prefactor", "b"].iter().for_each(|key| {
        assert_near(summary[key].as_f64().unwrap(), expected[key].as_f64().unwrap(), 0.002)
    });
    for row in scratch.table("growth/heaps_fits").iter().take(10) {
        assert_near(
            number(row, "heaps_exponent"),
            expected["heaps_exponents"][&row["depth"]].as_f64().unwrap(),
            0.002,
        );
    }
    assert_near(
        scratch.summary(&["tree", &masters, "--where", "date=1998..2007"])["pooled_exponent"]
            .as_f64()
            .unwrap(),
        2.05,
        0.15,
    );
}
