//! The summary, text and table of the `priors` command, which trains and tests a move predictor.

use std::sync::Arc;

use moveweave_engines::predict::{MODEL_FORMAT, Prediction, TestSetOrigin, TrainedPredictor};
use moveweave_formats::table::{Table, TableColumns};
use serde::Serialize;

use crate::columns::node_columns;
use crate::words::{count, number};
use crate::{Presentation, TextTable};

/// The accuracy with which a trained model predicted the moves of unseen games.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PriorsSummary {
    /// The accuracy of the model with every feature.
    #[serde(flatten)]
    pub with_network: Prediction,
    /// The accuracy of the model without the network's links and communities.
    pub without_network: Prediction,
    /// The accuracy from the strengths of the patterns alone.
    pub strengths_alone: Prediction,
    /// The standard error of the network's gain in `top1`, which allows for the players.
    pub top1_gain_error: Option<f64>,
    /// The number of games that the model was trained on.
    pub training_games: usize,
    /// The number of positions drawn from the training games.
    pub training_positions: u64,
    /// The number of games that the model was tested on.
    pub test_games: usize,
    /// The number of moves predicted in the test games.
    pub test_positions: u64,
    /// The number of training games dropped because they have the same moves as a test game.
    pub overlap_dropped: usize,
    /// The version of the format of `model.bin`.
    pub model_format: u32,
}

impl PriorsSummary {
    fn of(priors: &TrainedPredictor) -> Self {
        Self {
            with_network: priors.with_network,
            without_network: priors.without_network,
            strengths_alone: priors.strengths_alone,
            top1_gain_error: priors.top1_gain_error,
            training_games: priors.training_games,
            training_positions: priors.training_positions,
            test_games: priors.test_games,
            test_positions: priors.test_positions,
            overlap_dropped: priors.overlap_dropped,
            model_format: MODEL_FORMAT,
        }
    }
}

pub fn present(priors: &Arc<TrainedPredictor>) -> (PriorsSummary, Presentation) {
    let mut out = Presentation::default();

    let positions = count(priors.training_positions, "position");
    let trained = format!("{positions} drawn from {}", count(priors.training_games, "game"));
    let tested =
        format!("{} moves of {}", number(priors.test_positions), count(priors.test_games, "game"));
    let origin = match priors.test_origin {
        TestSetOrigin::SecondInput => "",
        TestSetOrigin::Latest => ", the latest tenth",
        TestSetOrigin::Random => ", a random tenth, as the dates do not show which are the latest",
    };
    out.say(format!("Trained on {trained}, and tested on {tested}{origin}."));
    out.say_table("Prediction", &models(priors));
    out.say(format!(
        "\nThe network's links and communities change top-1 accuracy by {} percentage points.",
        gain_in_points(priors)
    ));

    if priors.overlap_dropped > 0 {
        let games = count(priors.overlap_dropped, "training game");
        out.warn(format!("dropped {games} that are also among the test games"));
    }

    let summary = PriorsSummary::of(priors);
    let priors = priors.clone();
    out.table(Table::lazy("priors", move || strength_columns(&priors)));
    (summary, out)
}

fn models(priors: &TrainedPredictor) -> TextTable {
    let rows = [
        model_row("pattern strengths alone", priors.strengths_alone),
        model_row("with larger shapes and tactics", priors.without_network),
        model_row("and with the network", priors.with_network),
    ];
    TextTable::new(&["model", "top 1", "top 5", "log likelihood"], rows)
}

fn model_row(name: &str, prediction: Prediction) -> [String; 4] {
    [
        name.into(),
        format!("{:.1}%", 100.0 * prediction.top1),
        format!("{:.1}%", 100.0 * prediction.top5),
        format!("{:.3}", prediction.log_likelihood),
    ]
}

/// Formats the network's gain in top-1 accuracy in percentage points, as in `+1.20 ± 0.15`.
fn gain_in_points(priors: &TrainedPredictor) -> String {
    let gain = 100.0 * priors.top1_gain();
    match priors.top1_gain_error {
        Some(error) => format!("{gain:+.2} ± {:.2}", 100.0 * error),
        None => format!("{gain:+.2}"),
    }
}

fn strength_columns(priors: &TrainedPredictor) -> TableColumns {
    let strengths = &priors.strengths;
    node_columns(&priors.pattern.into(), &strengths.available_nodes())
        .field("available", |&node| strengths.available[node as usize])
        .field("played", |&node| strengths.played[node as usize])
        .field("strength", |&node| strengths.strength[node as usize])
        .done()
}
