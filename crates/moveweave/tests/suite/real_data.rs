//! Real databases against an independent implementation's results.
//!
//! These need the folder that `MOVEWEAVE_DATA` names, with `reference.json` beside it, so they run
//! only with `--ignored`.

use std::collections::{BTreeMap, BTreeSet};

use moveweave_numerics::random::generator;
use moveweave_test_support::naive_go::{random_game, sgf};
use rand::prelude::*;
use serde_json::Value;

use crate::analyses::shuffled;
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
    // The reference drops repeats by a simpler rule.
    let repeats = input["repeats"].as_f64().unwrap() / expected["repeats"].as_f64().unwrap();
    assert_near(repeats, 1.0, 0.005);
    let expected = &expected["growth --where date=1998..2007 (repeats dropped)"];
    let summary = scratch.summary(&[
        "growth",
        &masters,
        "--where",
        "date=1998..2007",
        "--order",
        "date",
        "-o",
        "growth",
    ]);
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

#[test]
#[ignore = "needs real games"]
fn kgs_spectra() {
    let (scratch, expected) = (Scratch::new(), reference("go/kgs"));
    for pattern in ["square", "atari", "diamond"] {
        scratch.ok(&[
            "network",
            &data("go/kgs"),
            "--keep-repeats",
            "--pattern",
            pattern,
            "-o",
            "net",
        ]);
        for (key, options) in
            [("dual_eigenvalues", &["-k", "12", "--dual"][..]), ("eigenvalues", &["-k", "200"])]
        {
            scratch.ok(&[&["spectrum", "net", "-o", "out"], options].concat());
            let rows = scratch.table("out/eigenvalues");
            assert!(rows.iter().all(|row| number(row, "residual") < 1e-8));
            for (row, text) in
                rows.iter().zip(expected["networks"][pattern][key].as_array().unwrap())
            {
                let text = text.as_str().unwrap().trim_end_matches('i');
                let (re, im) = text.split_at(text.rfind(['+', '-']).unwrap());
                [("re", re), ("im", im)].iter().for_each(|(name, part)| {
                    assert_near(number(row, name), part.parse().unwrap(), 1e-7)
                });
            }
        }
    }
    assert_near(number(&scratch.table("out/eigenvalues")[199], "modulus"), 0.322_289_12, 1e-7);
}

#[test]
#[ignore = "needs real games"]
fn kgs_has_communities_of_ko_and_of_the_edge() {
    let scratch = Scratch::new();
    scratch.ok(&["communities", &data("go/kgs"), "-o", "out"]);
    let overall = scratch.table("out/overall_tactics");
    let lift = |row: &Row, tactic: &str| {
        number(row, tactic)
            / number(overall.iter().find(|all| all["tactic"] == tactic).unwrap(), "share")
    };
    let large: Vec<_> = scratch
        .table("out/communities")
        .into_iter()
        .filter(|row| number(row, "size") >= 5.0)
        .collect();
    assert!(large.iter().any(|row| lift(row, "ko") >= 5.0 && row["label"].contains("ko fights")));
    assert!(
        large.iter().any(|row| number(row, "edge") > 0.8 && row["label"].contains("on the edge"))
    );
}

#[test]
#[ignore = "needs real games"]
fn fakes_hidden_among_kgs_games() {
    let (scratch, kgs, mut rng) = (Scratch::new(), data("go/kgs"), generator(0, 0));
    scratch.write(
        "real",
        scratch.ok(&[
            "games",
            &kgs,
            "--where",
            "date=..2017",
            "--sample",
            "10000",
            "--format",
            "sgf",
        ]),
    );
    let others = scratch.games(&[
        &kgs,
        "--where",
        "date=2018..",
        "--where",
        "handicap=0",
        "--where",
        "moves=60..",
        "--sample",
        "20",
    ]);
    scratch.write(
        "random",
        others
            .iter()
            .map(|game| {
                sgf(19, &random_game(19, game["moves"].as_array().unwrap().len(), &mut rng), true)
            })
            .collect::<String>(),
    );
    scratch
        .write("shuffled", others.iter().map(|game| shuffled(game, &mut rng)).collect::<String>());
    for (fakes, top) in [("random", 40), ("shuffled", 100)] {
        scratch.ok(&["anomalies", "real", fakes, "--strict", "-o", "out"]);
        let places: Vec<_> = (1..)
            .zip(scratch.table("out/anomalies"))
            .filter(|(_, row)| row["file"] == fakes)
            .map(|(place, _)| place)
            .collect();
        println!("{fakes} games rank {places:?}");
        assert!(places[18] <= top);
    }
}

#[test]
#[ignore = "needs real games"]
fn compare_is_calibrated_and_has_power() {
    let (scratch, mut rng) = (Scratch::new(), generator(0, 0));
    scratch.ok(&["import", &data("go/kgs"), "--where", "rank=6d", "-o", "6d"]);
    let games = scratch.games(&["6d"]);
    let players: BTreeSet<&str> = games
        .iter()
        .flat_map(|game| [&game["black"], &game["white"]])
        .filter_map(Value::as_str)
        .collect();
    let records = scratch.ok(&["games", "6d", "--format", "sgf"]);
    let records: Vec<_> = records.split_inclusive("])\n").collect();
    assert_eq!(records.len(), games.len());
    let rejects = |sides: Vec<Option<bool>>, key: &str, seed: u32| {
        for (name, side) in [("a", true), ("b", false)] {
            let own: Vec<_> = records
                .iter()
                .zip(&sides)
                .filter(|(_, each)| **each == Some(side))
                .map(|(record, _)| *record)
                .collect();
            scratch.write(
                name,
                own.sample(&mut generator(seed.into(), 1), 400).copied().collect::<String>(),
            );
        }
        scratch.summary(&[
            "compare",
            "a",
            "--vs",
            "b",
            "--permutations",
            "99",
            "--seed",
            &seed.to_string(),
        ])[key]
            .as_f64()
            .unwrap()
            < 0.05
    };
    let by_games = (0..200)
        .filter(|&seed| {
            rejects(games.iter().map(|_| Some(rng.random())).collect(), "p_value", seed)
        })
        .count();
    let by_players = (0..100).filter(|&seed| {
        // A game counts only where both of its players fell on one side.
        let sides: BTreeMap<&str, bool> =
            players.iter().map(|&player| (player, rng.random())).collect();
        let side = |game: &Value, colour| sides.get(game[colour].as_str()?).copied();
        rejects(
            games
                .iter()
                .map(|game| {
                    side(game, "black").filter(|_| side(game, "black") == side(game, "white"))
                })
                .collect(),
            "p_value_players",
            seed,
        )
    });
    let by_players = by_players.count();
    println!(
        "false alarms: {by_games} of 200 splits of games, {by_players} of 100 splits of players"
    );
    assert!((4..=18).contains(&by_games) && by_players <= 15);
    assert!(
        scratch.summary(&["compare", &go_sample(), "--vs", "6d", "--sample", "50"])["p_value"]
            .as_f64()
            .unwrap()
            < 0.01
    );
}

#[test]
#[ignore = "needs real games"]
fn every_database_reads_without_a_malformed_game() {
    let input = Scratch::new().summary(&["info", &data("go"), &data("chess")])["input"].take();
    let skipped = input["skipped"].as_object().unwrap();
    // The README's counts, less eight files of NUL bytes.
    assert_eq!(
        input["games"].as_u64().unwrap() + skipped.values().filter_map(Value::as_u64).sum::<u64>(),
        199_496 - 8 + 566_611
    );
    assert!(
        !skipped.contains_key("malformed")
            && input["damaged_files"] == 8
            && input["other_files"] == 0
    );
}

#[test]
#[ignore = "needs real games"]
fn fox_keeps_its_ranks_and_winners_beside_damaged_names() {
    let summary = Scratch::new().summary(&["info", &data("go/fox-9d.7z"), "--where", "rank=9d"]);
    assert_eq!(summary["input"]["selected"], 16_220);
    assert_eq!(summary["input"]["skipped"], serde_json::json!({}));
}

#[test]
#[ignore = "needs real games"]
fn tygem_s_lines_make_a_report() {
    let tygem = data("go/tygem-2016-12.zip");
    let summary = Scratch::new().summary(&[
        "report",
        &tygem,
        "--strict",
        "--skip",
        "spectrum,communities,phases",
    ]);
    assert_eq!(summary["input"]["games"], 5_204);
}

#[test]
#[ignore = "needs real games"]
fn the_professionals_near_copies_are_found() {
    let summary = Scratch::new().summary(&["clean", &data("go/professional.tar.zst")]);
    let dropped = |reason: &str| summary["dropped_by_reason"][reason].as_f64().unwrap();
    // A naive comparison of all pairs finds 106 with 90% of their moves in common, and in 55 of
    // those neither record begins the other.
    assert_near(dropped("near-copy"), 55.0, 3.0);
    assert_near(dropped("near-copy") + dropped("cut-short"), 106.0, 6.0);
}

#[test]
#[ignore = "needs real games"]
fn the_json_of_ogs_is_read() {
    let (scratch, archive) = (Scratch::new(), data("annotated/ogs-json.tar.gz"));
    let input = &scratch.summary(&["info", &archive])["input"];
    assert_eq!([&input["files"], &input["games"], &input["skipped"]["variant"]], [12, 11, 1]);
    let is_whole =
        |game: &Value| ["black", "white", "date"].iter().all(|key| game[key].is_string());
    assert!(scratch.games(&[&archive]).iter().all(is_whole));
}

#[test]
#[ignore = "needs real games"]
fn conditions_on_the_masters_see_blitz_events_and_other_spellings() {
    let (scratch, masters) = (Scratch::new(), data("chess/masters.pgn.zst"));
    let kept = scratch.games(&[&masters, "--where", "player=Caruana,F", "--where", "speed!=blitz"]);
    let is_blitz = |game: &Value| game["event"].as_str().unwrap().contains("World Blitz");
    assert!((4000..6000).contains(&kept.len()) && !kept.iter().any(is_blitz), "{}", kept.len());
    let other_spelling = "1,037 games of 'Kramnik, Vladimir'";
    scratch.warns(&["tree", &masters, "--player", "Kramnik,V"], other_spelling);
}
