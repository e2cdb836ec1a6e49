//! What `priors` prints and tabulates.

mod summary;

pub use summary::PriorsSummary;

use std::sync::Arc;

use moveweave_engines::predict::{Prediction, Priors, TestSetOrigin};
use moveweave_formats::table::{Columns, Table};

use crate::columns::node_columns;
use crate::words::{count, number};
use crate::{Presentation, TextTable};

pub fn present(priors: &Arc<Priors>) -> Presentation {
    let mut out = Presentation::default();

    let positions = count(priors.training_positions, "position");
    let trained = format!("{positions} drawn from {}", count(priors.training_games, "game"));
    let tested = moves_of_games(priors.test_positions, priors.test_games);
    let origin = match priors.test_origin {
        TestSetOrigin::SecondInput => "",
        TestSetOrigin::Latest => ", the latest tenth",
        TestSetOrigin::Random => ", a random tenth, as the dates do not tell the latest",
    };
    out.say(format!("Trained on {trained}, and tested on {tested}{origin}."));
    out.say_grid("Prediction", &models(priors));
    out.say(format!(
        "\nThe network's links and communities change top-1 accuracy by {} points.",
        gain_in_points(priors)
    ));

    if priors.overlap_dropped > 0 {
        let games = count(priors.overlap_dropped, "training game");
        out.warn(format!("dropped {games} that the test games have too"));
    }

    let priors = priors.clone();
    out.table(Table::lazy("priors", move || strength_columns(&priors)));
    out
}

fn moves_of_games(moves: u64, games: usize) -> String {
    format!("{} moves of {}", number(moves), count(games, "game"))
}

fn models(priors: &Priors) -> TextTable {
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

/// `+1.20 ± 0.15`
fn gain_in_points(priors: &Priors) -> String {
    let gain = 100.0 * priors.top1_gain();
    match priors.top1_gain_error {
        Some(error) => format!("{gain:+.2} ± {:.2}", 100.0 * error),
        None => format!("{gain:+.2}"),
    }
}

fn strength_columns(priors: &Priors) -> Columns {
    let strengths = &priors.strengths;
    node_columns(priors.pattern, &strengths.available_nodes())
        .field("available", |&node| strengths.available[node as usize])
        .field("played", |&node| strengths.played[node as usize])
        .field("strength", |&node| strengths.strength[node as usize])
        .done()
}
