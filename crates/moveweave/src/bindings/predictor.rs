//! Support for Python's `Predictor`.

use moveweave_report::features::predict::section::forecast::board;
use moveweave_rules::GameMoves;

use super::{CommandResult, Request};
use crate::{Error, Move, Position, PredictOptions, Predictor};

/// Runs the command `predict`, and writes its result folder if the request names one.
pub fn predict(predictor: &Predictor, request: &Request) -> Result<CommandResult, Error> {
    let to = request.output_options()?;
    let call = crate::run::predict::call(predictor.clone(), request.options()?);
    Ok(CommandResult::new(call.deliver(request.input()?, &to)?, to.tables))
}

/// The legal moves of a position, the likeliest first, and a drawing of them.
pub struct LegalMoveProbabilities {
    /// Each move with its probability.
    pub chances: Vec<(Move, f32)>,
    /// An SVG drawing of the board with the likeliest moves marked.
    pub svg: String,
}

impl LegalMoveProbabilities {
    /// Predicts the move that follows `moves`, such as `Q16 D4` or `1.e4 c5`.
    pub fn after(predictor: &Predictor, moves: &str) -> Result<Self, Error> {
        let line = predictor.parse_line(moves)?;
        Ok(Self::of(predictor, GameMoves::from_start(predictor.kind(), &line)))
    }

    /// Predicts the next move in a position of a game.
    pub fn at(predictor: &Predictor, position: &Position) -> Result<Self, Error> {
        Ok(Self::of(predictor, predictor.play_until(position)?))
    }

    fn of(predictor: &Predictor, play: GameMoves<'_>) -> Self {
        let chances = predictor.model.forecast(play);
        let drawn = &chances[..chances.len().min(PredictOptions::default().top)];
        let svg = board(play, drawn, None).svg().into_string();
        let chances = chances.iter().map(|each| (Move::new(play.kind, each.mv), each.probability));
        Self { chances: chances.collect(), svg }
    }
}
