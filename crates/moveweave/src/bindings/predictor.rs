//! What Python's `Predictor` needs.

use moveweave_report::features::predict::section::forecast::board;
use moveweave_rules::GameMoves;

use super::{CommandResult, Request};
use crate::{Error, Move, Position, PredictOptions, Predictor};

pub fn predict(predictor: &Predictor, request: &Request) -> Result<CommandResult, Error> {
    let delivery = request.delivery()?;
    let call = crate::run::predict::call(predictor.clone(), request.options()?);
    Ok(CommandResult::new(call.deliver(request.input()?, &delivery)?, delivery.tables))
}

/// The legal moves of a position, the likeliest first, and a drawing of them.
pub struct Forecast {
    pub chances: Vec<(Move, f32)>,
    pub svg: String,
}

impl Forecast {
    pub fn after(predictor: &Predictor, moves: &str) -> Result<Self, Error> {
        Ok(Self::of(
            predictor,
            GameMoves::from_start(predictor.kind(), &predictor.parse_line(moves)?),
        ))
    }

    pub fn at(predictor: &Predictor, position: &Position) -> Result<Self, Error> {
        Ok(Self::of(predictor, predictor.play_until(position)?))
    }

    fn of(predictor: &Predictor, play: GameMoves<'_>) -> Self {
        let chances = predictor.model.forecast(play);
        let drawn = &chances[..chances.len().min(PredictOptions::default().top)];
        Self {
            svg: board(play, drawn, None).svg().into_string(),
            chances: chances
                .iter()
                .map(|each| (Move::new(play.kind, each.mv), each.probability))
                .collect(),
        }
    }
}
