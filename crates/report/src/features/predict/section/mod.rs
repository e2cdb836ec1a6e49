//! The likeliest moves of a position, and how expected the moves of some games were.

pub mod forecast;
pub mod review;

use moveweave_engines::predict::MoveProbability;
use moveweave_rules::GameKind;

use crate::words::percent;

/// No legal move has the chance 0.
fn chance_text(chance: &MoveProbability) -> String {
    if chance.probability < 1e-4 { "<0.01%".into() } else { percent(chance.probability.into()) }
}

/// The sentence of a caption that explains the marks of the likeliest moves.
fn how_to_read(kind: GameKind) -> &'static str {
    match kind {
        GameKind::Go { .. } => {
            "A number is a move's chance in percent; a ring marks the last move."
        }
        GameKind::Chess => "A number is a move's chance in percent; the last move is yellow.",
    }
}
