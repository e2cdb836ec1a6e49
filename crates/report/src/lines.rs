//! How the lines of a tree are shown: whole games with their openings' names, corners as joseki.

use moveweave_openings::LineKind;
use moveweave_rules::{Color, GameMoves, Move, line_text};

use crate::Card;
use crate::diagram::{Diagram, GoPart, joseki_notes};
use crate::words::{capitalised, color_title, count, opening_name};

/// As tables write it.
pub fn kind_name(kind: LineKind) -> &'static str {
    if kind.corner.is_some() { "corner" } else { "opening" }
}

/// As prose does.
pub fn plural(kind: LineKind) -> &'static str {
    if kind.corner.is_some() { "corner lines" } else { "openings" }
}

/// `12 games` or `12 corner lines`
pub fn count_of(kind: LineKind, lines: impl TryInto<u64>) -> String {
    count(lines, unit(kind))
}

/// Returns what a tree of this kind counts.
pub fn unit(kind: LineKind) -> &'static str {
    if kind.corner.is_some() { "corner line" } else { "game" }
}

/// Returns `Games` for the unit `game`.
pub fn heading(unit: &str) -> String {
    capitalised(unit) + "s"
}

/// What a tree of plain sequences counts.
pub const SEQUENCE: &str = "sequence";

/// `black`, or in a corner, where colours do not matter, `first`.
pub fn side_name(kind: LineKind, side: Color) -> &'static str {
    match (kind.corner, side) {
        (None, _) => side.name(),
        (Some(_), Color::Black) => "first",
        (Some(_), Color::White) => "second",
    }
}

/// The same with a capital.
pub fn side_title(kind: LineKind, side: Color) -> &'static str {
    match (kind.corner, side) {
        (None, _) => color_title(side),
        (Some(_), Color::Black) => "First",
        (Some(_), Color::White) => "Second",
    }
}

/// `as white`, or in a corner `when first in the corner`.
pub fn side_phrase(kind: LineKind, side: Color) -> &'static str {
    match (kind.corner, side) {
        (None, Color::Black) => "as black",
        (None, Color::White) => "as white",
        (Some(_), Color::Black) => "when first in the corner",
        (Some(_), Color::White) => "when second in the corner",
    }
}

/// The side that opens comes first.
pub fn sides(kind: LineKind) -> [Color; 2] {
    [kind.game.first_player(), !kind.game.first_player()]
}

/// The board after a line, and under it `label` and the opening's name or the joseki's notes.
pub fn card(kind: LineKind, moves: &[Move], label: impl IntoIterator<Item = String>) -> Card {
    let (diagram, last_line) = match kind.corner {
        Some(corner) => (
            GoPart::joseki(corner, moves).diagram(line_text(kind.game, moves)),
            joseki_notes(moves),
        ),
        None => (
            Diagram::of_play(GameMoves::from_start(kind.game, moves)),
            opening_name(kind.game, moves),
        ),
    };
    Card::new(diagram, label.into_iter().chain(last_line))
}
