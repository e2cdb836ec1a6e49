//! Defines the settings that every parser takes, and the results that it gives.

use std::ops::Range;
use std::sync::Arc;

use moveweave_rules::notes::{GameTree, Note, has_prose};
use moveweave_rules::{Game, GameKind};

use crate::header::DayMonthYearOrders;
use crate::{Charset, ParseFailure};

/// The result of parsing one record: a validated game, or the reason why it was refused.
pub type ParsedGame = Result<Game, ParseFailure>;
pub type SpannedGame = (ParsedGame, RecordSpan);

/// A callback that receives each record of a text in order.
pub type RecordReceiver<'a> = &'a mut dyn FnMut(ParsedGame, RecordSpan);
/// A callback that receives the game parsed from one row of a table.
pub type RowReceiver<'a> = &'a mut dyn FnMut(ParsedGame, Option<GameOrigin>);

#[derive(Debug, Clone, Copy, Default)]
pub struct ParseSettings {
    /// Whether games keep their headers as written. A game's fields are filled in either way.
    pub keeps_tags: bool,
    /// Whether games keep their comments, variations, clocks and evaluations.
    pub keeps_notes: bool,
    /// The charset of the text, or `None` if it has to be guessed.
    pub charset: Option<Charset>,
    /// The orders of day, month and year that a table's date column allows.
    pub date_orders: DayMonthYearOrders,
}

impl ParseSettings {
    /// Returns the settings for a record inside a table, whose text is already UTF-8.
    pub(super) fn embedded(self) -> Self {
        Self { keeps_tags: true, charset: Some(Charset::UTF8), ..self }
    }
}

/// The file and index at which a game was first read, as recorded in a corpus or a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameOrigin {
    pub file: Arc<str>,
    pub game_index: u64,
}

pub struct RecordSpan {
    pub span: Range<usize>,
    pub notation: RecordNotation,
    pub origin: Option<GameOrigin>,
}

impl RecordSpan {
    pub(super) fn of(span: Range<usize>, notation: RecordNotation) -> Self {
        Self { span, notation, origin: None }
    }

    pub(super) fn row(span: Range<usize>, origin: Option<GameOrigin>) -> Self {
        Self { span, notation: RecordNotation::Other, origin }
    }

    /// Returns the span that covers `lines`, each of which is given with its offset.
    pub(super) fn of_lines(lines: &[(usize, &[u8])]) -> Self {
        let ends = lines.first().zip(lines.last());
        let span = ends.map_or(0..0, |((start, _), (offset, last))| *start..offset + last.len());
        Self::of(span, RecordNotation::Other)
    }
}

/// The notation that a record's source text is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordNotation {
    Pgn,
    Sgf,
    Other,
}

impl RecordNotation {
    /// Returns the notation in which games of this kind are exported.
    pub fn of_kind(kind: GameKind) -> Self {
        if kind.is_chess() { Self::Pgn } else { Self::Sgf }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Sgf => "sgf",
            Self::Other => "txt",
        }
    }
}

/// The numbers of variations in a record, and of its comments that are more than clocks or the
/// like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct AnnotationCounts {
    pub comments: u32,
    pub variations: u32,
}

impl AnnotationCounts {
    pub fn of(tree: &GameTree) -> Self {
        let notes = tree.lines.iter().flat_map(|line| {
            line.introduction.iter().chain(line.nodes.iter().flat_map(|node| &node.notes))
        });
        let comments = notes.filter_map(Note::as_comment).filter(|text| has_prose(text)).count();
        Self { comments: comments as u32, variations: tree.lines.len() as u32 - 1 }
    }
}

/// One game as standard PGN or SGF, with LF line ends, to which the next game can be appended.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PgnOrSgfText {
    pub text: String,
    pub notes: AnnotationCounts,
}
