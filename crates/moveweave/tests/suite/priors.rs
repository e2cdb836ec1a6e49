//! Learning a predictor, and its file.

use std::collections::BTreeMap;

use moveweave::{ErrorKind, Predictor};
use moveweave_numerics::random::generator;
use moveweave_test_support::naive_go::{Board, random_game, sgf};
use moveweave_test_support::population::Population;
use rand::prelude::*;

use crate::real_data::data;
use crate::support::*;

#[test]
fn priors_count_every_legal_point_and_never_train_on_the_test() {
    let (scratch, mut rng) = (Scratch::new(), generator(1, 0));
    let games: Vec<_> = (0..12).map(|_| random_game(5, 40, &mut rng)).collect();
    scratch
        .write("train", games.iter().map(|game| sgf(5, game, true)).collect::<String>())
        .write("test", sgf(5, &games[0], true));
    let summary =
        scratch.summary(&["priors", "train", "--test", "test", "--pattern", "atari", "-o", "out"]);
    assert_eq!([&summary["training_games"], &summary["overlap_dropped"]], [11, 1]);
    let mut expected = BTreeMap::<String, [f64; 2]>::new();
    for game in &games[1..] {
        game.iter().enumerate().fold(Board::new(5), |board, (index, &played)| {
            for point in (0..25).map(|point| (point % 5, point / 5)).filter(|&point| {
                played.is_some() && board.after(index % 2 == 0, Some(point)).is_ok()
            }) {
                let counts =
                    expected.entry(board.pattern("atari", index % 2 == 0, point)).or_default();
                *counts = [counts[0] + 1.0, counts[1] + f64::from(Some(point) == played)];
            }
            board.after(index % 2 == 0, played).unwrap()
        });
    }
    assert_eq!(
        scratch
            .table("out/priors")
            .iter()
            .map(|row| (
                row["pattern"].clone(),
                ["available", "played"].map(|name| number(row, name))
            ))
            .collect::<BTreeMap<_, _>>(),
        expected
    );
}

#[test]
fn a_saved_model_has_the_accuracy_that_its_summary_claims() {
    let scratch = Scratch::new();
    for (sample, format) in [(go_sample(), "sgf"), (chess_sample(), "pgn")] {
        scratch
            .write("test", scratch.ok(&["games", &sample, "--sample", "10", "--format", format]));
        let claimed = scratch.summary(&[
            "priors",
            &sample,
            "--test",
            "test",
            "--positions",
            "9000",
            "-o",
            "model",
        ]);
        let found = scratch.summary(&["predict", "model", "test", "-o", "out"]);
        assert_eq!(found["moves"], claimed["test_positions"]);
        for figure in ["top1", "top5", "log_likelihood"] {
            assert_near(found[figure].as_f64().unwrap(), claimed[figure].as_f64().unwrap(), 1e-12);
        }

        let plies = scratch.table("out/plies");
        let mean = |of: fn(&Row) -> f64| plies.iter().map(of).sum::<f64>() / plies.len() as f64;
        let likelihood = mean(|row| number(row, "probability").ln());
        assert_near(likelihood, claimed["log_likelihood"].as_f64().unwrap(), 1e-9);
        // A tie has rank 1, but only its share of the credit.
        assert_near(
            mean(|row| f64::from(row["rank"] == "1")),
            claimed["top1"].as_f64().unwrap(),
            0.01,
        );
        assert!(claimed["top1"].as_f64() > claimed["strengths_alone"]["top1"].as_f64());
    }
}

/// If this fails, a feature has changed, and saved models would silently predict worse.
#[test]
fn models_of_format_1_still_give_their_probabilities() {
    let scratch = Scratch::new();
    let models =
        [("model-v1/go", "game.sgf"), ("model-v1/chess", "game.pgn"), ("model-v2", "learnt.pgn")];
    for (model, file) in models {
        let folder = fixture(model);
        scratch.ok(&["predict", &folder, &format!("{folder}/{file}"), "-o", "out"]);
        let expected = std::fs::read_to_string(format!("{folder}/probabilities.txt")).unwrap();
        let found: Vec<f64> = column(&scratch.table("out/plies"), "probability");
        assert_eq!(found.len(), expected.lines().count());
        for (found, expected) in found.into_iter().zip(expected.lines()) {
            assert_near(found / expected.parse::<f64>().unwrap(), 1.0, 1e-4);
        }
    }
}

#[test]
fn a_damaged_model_is_refused_or_unharmed() {
    let scratch = Scratch::new();
    let whole = std::fs::read(fixture("model-v1/chess/model.bin")).unwrap();
    let chances = |bytes: &[u8]| {
        let predictor = Predictor::open(scratch.write("model.bin", bytes).path("model.bin"))?;
        Ok::<_, moveweave::Error>(predictor.after("e4 c5")?.chances().collect::<Vec<_>>())
    };
    let expected = chances(&whole).unwrap();

    let mut rng = generator(4, 0);
    let anywhere = (0..60).map(|_| rng.random_range(0..whole.len()));
    for place in (0..32).chain(whole.len() - 6..whole.len()).chain(anywhere) {
        let mut flipped = whole.clone();
        flipped[place] ^= 1 << (place % 8);
        match chances(&flipped) {
            // A few bits of a compressed stream mean nothing.
            Ok(found) => assert_eq!(found, expected, "byte {place}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Input, "{error}"),
        }
        let cut = chances(&whole[..place]).unwrap_err().to_string();
        assert!(cut.contains("damaged (cut short)"), "{place} bytes: {cut}");
    }
    assert!(chances(&[&whole[..], b"more"].concat()).is_err());
}

#[test]
fn what_is_no_usable_model_says_why() {
    let scratch = Scratch::new();
    let mut newer = std::fs::read(fixture("model-v1/go/model.bin")).unwrap();
    newer[16] = 3;
    scratch.write("newer/model.bin", newer).write("games.sgf", "(;SZ[19];B[pd];W[dd];B[pp])");
    let old = serde_json::json!({
        "format_version": 1, "command": "priors", "options": {}, "input": {}, "outputs": [],
    });
    scratch.write("old/summary.json", old.to_string());
    scratch.copy_fixture("network-v1/csv", "network");

    for command in ["predict", "gtp"] {
        scratch.fails(
            &[command, "newer"],
            1,
            "model format 3, and this version reads only up to 2",
        );
        scratch.fails(&[command, "games.sgf"], 1, "it is not a moveweave model");
        scratch.fails(&[command, "old"], 1, "earlier versions did not save");
        scratch.fails(&[command, "network"], 1, "network has no model.bin");
        scratch.fails(&[command, "nowhere"], 1, "the model nowhere does not exist");
    }
    scratch.fails(&["gtp", &fixture("model-v1/chess")], 1, "this model is for chess");
}

#[test]
#[ignore = "needs real games"]
fn half_of_peoples_moves_on_the_small_board_are_foreseen() {
    let games = data("go/9x9-human.tar.xz");
    let summary = Scratch::new().summary(&["priors", &games, "--positions", "200000"]);
    assert!(summary["top1"].as_f64().unwrap() > 0.48, "{summary}");
}

#[test]
fn a_model_says_which_games_it_was_trained_on() {
    let scratch = Scratch::new();
    let (learnt, unseen) = (fixture("model-v2/learnt.pgn"), fixture("model-v1/chess/game.pgn"));
    let said = scratch.ok(&["predict", &fixture("model-v2"), &learnt, &unseen, "-o", "out"]);
    assert!(said.contains("trained on positions from 1 of the 2 games"), "{said}");
    assert_eq!(column::<bool>(&scratch.table("out/games"), "in_training"), [true, false]);
    let both = scratch.summary(&["predict", &fixture("model-v2"), &learnt, &unseen]);
    assert_eq!(
        both["unseen"]["top1"],
        scratch.summary(&["predict", &fixture("model-v2"), &unseen])["top1"]
    );

    let said = scratch.ok(&["predict", &fixture("model-v1/chess"), &learnt]);
    assert!(said.contains("does not record which games it was trained on"), "{said}");
}

#[test]
fn the_latest_tenth_is_held_out() {
    let scratch = Scratch::new();
    let games = Population::new(20, 200, 0).pgn;
    let said = scratch.write("in.pgn", games).ok(&["priors", "in.pgn", "-o", "model"]);
    assert!(said.contains("of 20 games, the latest tenth"), "{said}");

    scratch.ok(&["predict", "model", "in.pgn", "-o", "out"]);
    let mut games = scratch.table("out/games");
    games.sort_by_key(|row| (row["date"].clone(), row["in_training"] == "false"));
    let in_training = column::<bool>(&games, "in_training");
    assert_eq!(in_training, [vec![true; 180], vec![false; 20]].concat());
}
