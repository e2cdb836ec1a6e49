//! Tests the position that a chess game starts from.

use moveweave_rules::chess::{Chess960Start, ChessStart};
use moveweave_rules::{GameMoves, PositionKey};

use super::range::{ValueRange, numbers};

#[derive(Debug, Clone, PartialEq)]
pub enum StartCondition {
    /// Some of the numbered starts of Chess960, among which ordinary chess has 518.
    Numbers(ValueRange<u32>),
    /// A position that was set up, with or without the rights that only Chess960 knows.
    Position([PositionKey; 2]),
}

impl StartCondition {
    /// Parses a number, a range of numbers, a back rank such as `BBQNNRKR`, or a FEN.
    pub fn parse(text: &str) -> Result<Self, String> {
        let only = |start: Chess960Start| {
            let number = Some(start.number().into());
            Self::Numbers(ValueRange { low: number, high: number })
        };
        if text.contains('/') {
            let [(ordinary, _), (chess960, _)] =
                [ChessStart::parse(text, false)?, ChessStart::parse(text, true)?];
            return Ok(chess960
                .as_chess960()
                .map_or(Self::Position([&ordinary, &chess960].map(PositionKey::of_start)), only));
        }

        let is_known = |range: &ValueRange<u32>| range.low.max(range.high) < Some(960);
        let numbered = numbers(text).ok().filter(is_known).map(Self::Numbers);
        numbered.or_else(|| Chess960Start::parse(text).map(only)).ok_or_else(|| {
            let forms = "a number from 0 to 959, a back rank such as BBQNNRKR, or a FEN";
            format!("'{text}' is not a start position; write {forms}")
        })
    }

    pub fn passes(&self, play: GameMoves<'_>) -> bool {
        match self {
            Self::Numbers(range) => {
                start_number(play).is_some_and(|number| range.contains(&number))
            }
            Self::Position(keys) => {
                play.chess_start.is_some_and(|start| keys.contains(&PositionKey::of_start(start)))
            }
        }
    }
}

/// Returns the number of a chess game's start, unless the position was set up.
pub fn start_number(play: GameMoves<'_>) -> Option<u32> {
    let usual = play.kind.is_chess().then_some(Chess960Start::USUAL);
    Some(play.chess_start.map_or(usual, ChessStart::as_chess960)?.number().into())
}
