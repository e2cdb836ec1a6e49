//! The text, tables and page of the `predict` command.

pub mod section;
mod summary;

pub use summary::PredictSummary;

use std::sync::Arc;

use moveweave_engines::predict::{GamePredictions, MovePrediction, Prediction};
use moveweave_formats::table::{Table, TableColumns};
use moveweave_store::GameId;

use self::section::forecast::NextMoveForecast;
use self::section::review::{self, departures_text_table, games_text_table, games_with_moves};
use crate::columns::game_columns;
use crate::features::moves::prediction_table;
use crate::{Presentation, ReportPage};

/// Presents a forecast, a review, or both. At most `top` games or departures are printed.
pub fn present(
    forecast: Option<&NextMoveForecast>,
    review: Option<&Arc<GamePredictions>>,
    top: usize,
    provenance: Vec<(&'static str, String)>,
) -> (PredictSummary, Presentation, ReportPage) {
    let mut out = Presentation::default();
    let mut page = ReportPage {
        title: "Expected and unexpected moves".into(),
        sections: Vec::new(),
        provenance,
    };

    if let Some(forecast) = forecast {
        out.say(format!("{}:\n\n{}", forecast.title(), forecast.board_text()));
        out.say(format!("\n{}", forecast.finding().text));
        out.say_table("The most likely moves", &forecast.lettered_text_table());
        out.table(Table::ready("moves", move_columns(forecast)));
        page.sections.push(forecast.section());
    }
    match review {
        Some(review) => {
            out.append(present_review(review, top));
            page.sections.push(review::section(review));
        }
        None => page.title = forecast.map(NextMoveForecast::title).unwrap_or_default(),
    }
    (PredictSummary::of(forecast, review.map(Arc::as_ref)), out, page)
}

fn present_review(review: &Arc<GamePredictions>, top: usize) -> Presentation {
    let mut out = Presentation::default();
    out.say_findings(review::findings(review));
    match games_with_moves(review).take(2).collect::<Vec<_>>()[..] {
        [game] => out.say_table("The first departures", &departures_text_table(review, game, top)),
        _ => out.say_table("The first games", &games_text_table(review, top)),
    }

    out.table(prediction_table(review.clone()));
    let reviewed = review.clone();
    out.table(Table::lazy("games", move || accuracy_columns(&reviewed)));
    out
}

fn move_columns(forecast: &NextMoveForecast) -> TableColumns {
    let position = &forecast.position;
    TableColumns::of(&forecast.chances)
        .field("move", |chance| position.kind().move_text(chance.mv))
        .field("probability", |chance| f64::from(chance.probability))
        .field("move_text", |chance| position.notation(chance.mv))
        .done()
}

fn accuracy_columns(review: &GamePredictions) -> TableColumns {
    let games = review.selection.ids();
    let accuracy = |game: GameId| Prediction::of(&review.moves[game]);
    let own = TableColumns::of(games)
        .field("moves", |&game| review.moves[game].len() as u64)
        .field("top1", |&game| accuracy(game).map(|accuracy| accuracy.top1))
        .field("top5", |&game| accuracy(game).map(|accuracy| accuracy.top5))
        .field("log_likelihood", |&game| accuracy(game).map(|accuracy| accuracy.log_likelihood))
        .field("departures", |&game| review.departures(game).count() as u64)
        .field("first_departure", |&game| review.departures(game).next().map(MovePrediction::ply))
        .field("in_training", |&game| review.is_in_training(game));
    game_columns(&review.selection, games).beside(own.done())
}
