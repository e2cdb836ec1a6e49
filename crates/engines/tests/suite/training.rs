//! Checks that training learns what is in the games, and nothing else.

use moveweave_engines::predict::{PredictorTrainingSettings, TrainedPredictor};
use moveweave_network::Pattern;
use moveweave_numerics::random::generator;
use moveweave_progress::Progress;
use moveweave_rules::{GameKind, Position, chess, line_text};
use moveweave_store::Selection;
use moveweave_test_support::naive_go::{random_game, sgf};
use moveweave_test_support::reading::{load_path, load_text};
use moveweave_test_support::{go_sample, on_threads, pgn};
use rand::prelude::*;

/// The command `priors` trains on at most this many positions by default.
const POSITIONS: u64 = 4_000_000;

fn trained(games: &Selection, pattern: Pattern, positions: u64) -> TrainedPredictor {
    let plan = PredictorTrainingSettings { pattern, positions, seed: 0 };
    TrainedPredictor::fit(games, None, &plan, &Progress::default()).unwrap()
}

#[test]
fn real_moves_are_predicted_and_random_ones_are_not() {
    let mut rng = generator(2, 0);
    let top1 = |games| trained(&games, Pattern::Diamond, POSITIONS).with_network.top1;
    assert!(top1(load_path(&go_sample())) > 0.2);
    // A feature that gave the move away would predict random moves too.
    let random: String = (0..200).map(|_| sgf(9, &random_game(9, 40, &mut rng), true)).collect();
    assert!(top1(load_text(&random)) < 0.04);
}

/// Returns random chess games. With this chance a move starts on the file where the last one did,
/// which only a link can tell.
fn games_with_echoes(chance: f64) -> String {
    let mut rng = generator(3, 0);
    let mut game = |round: usize| {
        let mut position = Position::start(GameKind::Chess);
        let mut moves = Vec::new();
        for _ in 0..10 {
            let mut legal = position.legal_moves();
            let file = moves.last().map(|&last| chess::origin(last).file());
            let echoes = |mv: &_| Some(chess::origin(*mv).file()) == file;
            if rng.random_bool(chance) && legal.iter().any(echoes) {
                legal.retain(echoes);
            }
            let Some(&mv) = legal.choose(&mut rng) else { break };
            position.play(mv);
            moves.push(mv);
        }
        pgn(&[("White", &round.to_string())], &line_text(GameKind::Chess, &moves))
    };
    (0..4000).map(&mut game).collect()
}

#[test]
fn the_network_gains_where_links_were_planted_and_nowhere_else() {
    let gain_in_errors = |chance| {
        let priors = trained(&load_text(&games_with_echoes(chance)), Pattern::Move, POSITIONS);
        priors.top1_gain() / priors.top1_gain_error.unwrap()
    };
    let planted = gain_in_errors(0.5);
    let none = gain_in_errors(0.0);
    assert!(planted > 3.0 && none.abs() < 2.5, "{planted} and {none}");
}

#[test]
fn the_model_is_the_same_on_any_number_of_threads() {
    let model_file = || {
        let mut bytes = Vec::new();
        let priors = trained(&load_path(&go_sample()), Pattern::Diamond, 12_000);
        priors.model.write(&mut bytes).unwrap();
        bytes
    };
    assert!(on_threads(1, model_file) == on_threads(3, model_file));
}
