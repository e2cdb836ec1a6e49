//! Words and cards for the lines of a tree, which are either openings or corner lines (joseki).

use moveweave_openings::{LinePrefix, OpeningLineKind};
use moveweave_rules::{Color, GameKind, GameMoves, Move, line_text};

use crate::BoardCard;
use crate::diagram::{BoardDiagram, PartialGoBoard, joseki_notes};
use crate::words::{capitalised, count, opening_name};

/// Returns the name of a kind of line in tables: `opening` or `corner`.
pub fn kind_name(kind: OpeningLineKind) -> &'static str {
    if kind.corner.is_some() { "corner" } else { "opening" }
}

/// Returns the name of a kind of line in prose: `openings` or `corner lines`.
pub fn plural(kind: OpeningLineKind) -> &'static str {
    if kind.corner.is_some() { "corner lines" } else { "openings" }
}

/// Formats a number of lines, as in `12 games` or `12 corner lines`.
pub fn count_of(kind: OpeningLineKind, lines: impl TryInto<u64>) -> String {
    count(lines, unit(kind))
}

/// Returns the unit that a tree of this kind counts: `game` or `corner line`.
pub fn unit(kind: OpeningLineKind) -> &'static str {
    if kind.corner.is_some() { "corner line" } else { "game" }
}

/// Explains how a tree of Chess960 counts depth. Other kinds of game get an empty text.
pub fn depth_remark(kind: OpeningLineKind) -> &'static str {
    match kind.game {
        GameKind::Chess960 => {
            "The tree begins with the start position. Depths and plots count it as a ply, so depth \
             2 is White's first move. "
        }
        _ => "",
    }
}

/// Returns a unit as a capitalised plural, such as `Games` for `game`.
pub fn heading(unit: &str) -> String {
    capitalised(unit) + "s"
}

/// The unit that a tree of plain sequences counts.
pub const SEQUENCE: &str = "sequence";

/// Returns a side's colour, or `first` or `second` in a corner, where colours do not matter.
pub fn side_name(kind: OpeningLineKind, side: Color) -> &'static str {
    match (kind.corner, side) {
        (None, _) => side.name(),
        (Some(_), Color::Black) => "first",
        (Some(_), Color::White) => "second",
    }
}

pub fn side_title(kind: OpeningLineKind, side: Color) -> String {
    capitalised(side_name(kind, side))
}

/// Returns a phrase for a side, such as `as white` or `when first in the corner`.
pub fn side_phrase(kind: OpeningLineKind, side: Color) -> &'static str {
    match (kind.corner, side) {
        (None, Color::Black) => "as Black",
        (None, Color::White) => "as White",
        (Some(_), Color::Black) => "when first in the corner",
        (Some(_), Color::White) => "when second in the corner",
    }
}

/// Returns both sides, starting with the one that moves first.
pub fn sides(kind: OpeningLineKind) -> [Color; 2] {
    [kind.game.first_player(), !kind.game.first_player()]
}

/// Returns the [`card`] of a line, which for a sequence shows its tokens.
pub fn card_of_prefix(line: &LinePrefix, remark: String) -> BoardCard {
    match line.kind.game {
        GameKind::Sequence => BoardCard::new(BoardDiagram::of_label(&line.text), [remark]),
        _ => card(line.kind, &line.moves, [line.text.clone(), remark]),
    }
}

/// Returns a card of the board after a line, with `label` and the opening name or joseki notes.
pub fn card(
    kind: OpeningLineKind,
    moves: &[Move],
    label: impl IntoIterator<Item = String>,
) -> BoardCard {
    let (diagram, last_line) = match kind.corner {
        Some(corner) => (
            PartialGoBoard::joseki(corner, moves).diagram(line_text(kind.game, moves)),
            joseki_notes(moves),
        ),
        None => (
            BoardDiagram::of_play(GameMoves::from_start(kind.game, moves)),
            opening_name(kind.game, moves),
        ),
    };
    BoardCard::new(diagram, label.into_iter().chain(last_line))
}
