//! The likeliest moves of a position, and how expected the moves of some games were.

pub mod forecast;
pub mod review;

use moveweave_predict::Chance;
use moveweave_rules::Kind;

use crate::words::percent;

/// No legal move has the chance 0.
fn chance_text(chance: &Chance) -> String {
    if chance.probability < 1e-4 { "<0.01%".into() } else { percent(chance.probability.into()) }
}

/// The sentence of a caption that explains the marks of the likeliest moves.
fn how_to_read(kind: Kind) -> &'static str {
    match kind {
        Kind::Go { .. } => "A number is a move's chance in percent; a ring marks the last move.",
        Kind::Chess => "A number is a move's chance in percent; the last move is yellow.",
    }
}
