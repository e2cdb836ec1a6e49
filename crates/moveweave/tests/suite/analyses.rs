//! `spectrum`, `communities`, `anomalies` and `compare`, on games with a known answer.

use std::collections::BTreeMap;

use moveweave_numerics::random::generator;
use moveweave_test_support::naive_go::{Board, random_game, sgf};
use rand::prelude::*;

use crate::support::*;

#[test]
fn each_method_gives_communities_that_can_personalise_a_ranking() {
    let scratch = Scratch::new();
    for sample in [go_sample(), chess_sample()] {
        scratch.ok(&["rank", &sample, "-o", "rank"]);
        let head = column::<String>(&scratch.table("rank/ranks")[..30], "node");
        for method in ["top", "filtered", "ancestry", "angle", "leiden"] {
            scratch.ok(&["communities", &sample, "--method", method, "-o", "found"]);
            let (first, members) =
                (scratch.table("found/communities").remove(0), scratch.table("found/members"));
            let nodes: Vec<_> = members
                .iter()
                .filter(|row| row["community"] == "1")
                .map(|row| &row["node"])
                .collect();
            assert!(
                nodes.len() == number(&first, "size") as usize
                    && !first["label"].is_empty()
                    && !scratch.table("found/examples").is_empty()
            );
            assert!(
                !["filtered", "ancestry"].contains(&method)
                    || members.iter().all(|row| !head.contains(&row["node"]))
            );
            scratch.ok(&[
                "rank",
                &sample,
                "--personalize",
                "found:1",
                "--alpha",
                "0.2",
                "-o",
                "own",
            ]);
            assert!(
                scratch
                    .table("own/ranks")
                    .iter()
                    .filter(|row| nodes.contains(&&row["node"]))
                    .map(|row| number(row, "pagerank"))
                    .sum::<f64>()
                    >= 0.8
            );
        }
    }
}

#[test]
fn a_one_game_network_has_a_spectrum() {
    let scratch = Scratch::new();
    for sample in [go_sample(), chess_sample()] {
        let summary =
            scratch.summary(&["spectrum", &sample, "--sample", "1", "-k", "400", "-o", "out"]);
        assert!(summary["count"] == 400 && summary["max_residual"].as_f64().unwrap() < 1e-8);
        assert_near(number(&scratch.table("out/eigenvalues")[0], "re"), 1.0, 1e-12);
    }
    scratch.fails(
        &["spectrum", &go_sample(), "-k", "300", "--max-memory", "0.001"],
        1,
        "GB of memory",
    );
}

/// A real game's moves in another legal order, changed only within windows of 30.
pub fn shuffled(game: &serde_json::Value, rng: &mut impl Rng) -> String {
    let point = |text: &str| {
        Some(("ABCDEFGHJKLMNOPQRST".find(&text[..1])? as i32, 19 - text[1..].parse::<i32>().ok()?))
    };
    let moves: Vec<_> =
        game["moves"].as_array().unwrap().iter().map(|mv| point(mv.as_str().unwrap())).collect();
    let (mut board, mut order) = (Board::new(19), Vec::new());
    for window in moves.chunks(30) {
        let mut left: [Vec<_>; 2] =
            [0, 1].map(|side| window.iter().skip(side).step_by(2).copied().collect());
        left.iter_mut().for_each(|moves| moves.shuffle(rng));
        for turn in 0..window.len() {
            // A move that has become illegal for good is dropped for a pass.
            let place =
                left[turn % 2].iter().position(|&mv| board.after(turn % 2 == 0, mv).is_ok());
            order.push(place.and_then(|place| left[turn % 2].remove(place)));
            board = board.after(turn % 2 == 0, order[order.len() - 1]).unwrap();
        }
    }
    sgf(19, &order, true)
}

#[test]
fn fakes_come_first_and_a_trap_leads_to_its_game() {
    let (scratch, mut rng) = (Scratch::new(), generator(0, 0));
    scratch.write(
        "fakes",
        sgf(19, &random_game(19, 200, &mut rng), true)
            + &shuffled(&scratch.games(&[&go_sample()])[0], &mut rng),
    );
    scratch.ok(&["anomalies", &go_sample(), "fakes", "-o", "out"]);
    assert_eq!(column::<String>(&scratch.table("out/anomalies")[..2], "file"), ["fakes"; 2]);
    scratch
        .write("in", "1. e4 e5 2. d4 d5 3. Nf3 *\n1. a3 a6 *\n1. d4 d5 2. e4 e5 3. Nc3 *\n")
        .ok(&["anomalies", "in", "--distance", "7", "-k", "0", "-o", "out"]);
    let traced: BTreeMap<_, _> = scratch
        .table("out/traced")
        .into_iter()
        .map(|row| (row["cause"].clone(), row["game_index"].clone()))
        .collect();
    assert_eq!(traced["trap of G"], "1");
}

#[test]
fn compare_finds_real_differences_only() {
    let (scratch, go) = (Scratch::new(), go_sample());
    let same = scratch.summary(&["compare", &go, "--a", "tag.RO=1..50"]);
    assert!(
        same["games_per_group"] == 50
            && same["p_value"].as_f64().unwrap() > 0.05
            && same["p_value_players"].is_null()
            && same["r_null_from"] == "b"
    );
    let phases = ["compare", &go, "--a-phase", "first:50", "--b-phase", "last:50", "-o", "out"];
    assert!(scratch.ok(&phases).contains("These games of first:50 and last:50 differ"));
    assert!(
        scratch.ok(&[&phases[..6], &["--permutations", "5"]].concat()).contains("too few to tell")
    );
    let distinctive = scratch.table("out/distinctive");
    assert_eq!(
        distinctive.iter().find(|row| row["pattern"] == "./.../..*../.../.").unwrap()["more_in"],
        "a"
    );
    let on = |threads| {
        scratch.summary(&[
            "compare",
            &go,
            "--a-moves-by",
            "winner",
            "--b-moves-by",
            "loser",
            "--threads",
            threads,
        ])["p_value"]
            .clone()
    };
    assert_eq!(on("1"), on("3"));
    scratch.fails(&["compare", &go], 2, "define the two groups");
    scratch.fails(&["compare", &go, "--a", "rank=9p"], 1, "group A (rank=9p) has no game");
}

#[test]
fn the_rest_is_other_games_and_no_game_is_compared_with_itself() {
    let (scratch, chess) = (Scratch::new(), chess_sample());
    let export = |opening: &str| {
        scratch.ok(&["games", &chess, "--sample", "200", "--where", opening, "--format", "pgn"])
    };
    let open_games = export("opening=e4").replace("[White \"", "[White \"Ash ");
    scratch.write("e4.pgn", &open_games).write("all.pgn", open_games + &export("opening!=e4"));
    let compared = |groups: &[&str]| {
        let summary = scratch.summary(&[&["compare", "--permutations", "19"], groups].concat());
        (summary["divergence"].as_f64().unwrap(), summary["games_per_group"].clone())
    };
    let expected = compared(&["all.pgn", "--a", "opening=e4", "--b", "opening!=e4"]);
    assert!(expected.0 > 0.0);
    assert_eq!(compared(&["all.pgn", "--a", "opening=e4", "--a-phase", "first:9999"]), expected);
    assert_eq!(compared(&["e4.pgn", "--vs", "all.pgn"]), expected);
    assert_eq!(
        compared(&["all.pgn", "--a-moves-by", "player=Ash*"]),
        compared(&["all.pgn", "--a", "opening=e4", "--b", "opening!=e4", "--a-moves-by", "white"])
    );
    scratch.fails(&["compare", "e4.pgn", "--vs", "e4.pgn"], 1, "that the other lacks");
}
