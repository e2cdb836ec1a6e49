//! A game as its record has it, comments and variations included.

use std::ops::Range;

use moveweave_rules::{Game, GameKind};

use super::{Format, ParseSettings, RecordSpan, pgn, sgf};
use crate::export;

/// What a record is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notation {
    Pgn,
    Sgf,
    Other,
}

impl Notation {
    /// What games of this kind are written back in.
    pub fn of_kind(kind: GameKind) -> Self {
        if kind == GameKind::Chess { Self::Pgn } else { Self::Sgf }
    }

    pub fn of_format(format: &Format) -> Self {
        match format {
            Format::Pgn => Self::Pgn,
            Format::Sgf => Self::Sgf,
            _ => Self::Other,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Sgf => "sgf",
            Self::Other => "txt",
        }
    }
}

/// What a record has beyond its moves. The greater is the better annotated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NoteCounts {
    pub comments: u32,
    pub variations: u32,
    /// Comments that hold only clocks, evaluations and the like.
    pub commands: u32,
}

/// One game as PGN or SGF that strict readers take, with line feeds and ready for the next to
/// follow.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GameText {
    pub text: String,
    pub notes: NoteCounts,
    /// Whether it is the record's own text, and not made from the moves and headers.
    pub is_own: bool,
}

impl RecordSpan {
    /// The span of `text` with the comments that trail a game.
    pub fn whole_span(&self, text: &[u8]) -> Range<usize> {
        match self.notation {
            Notation::Pgn => self.span.start..pgn::end_of_afterword(text, self.span.end),
            Notation::Sgf | Notation::Other => self.span.clone(),
        }
    }
}

impl GameText {
    /// `game` was read from `record`.
    pub fn of_record(
        record: &[u8],
        notation: Notation,
        game: &Game,
        settings: ParseSettings,
    ) -> Self {
        match notation {
            Notation::Pgn => pgn::own_text(record, game, settings),
            Notation::Sgf => sgf::own_text(record, game, settings),
            Notation::Other => Self::exported(game),
        }
    }

    pub fn exported(game: &Game) -> Self {
        let text = if game.kind == GameKind::Chess { export::pgn(game) } else { export::sgf(game) };
        Self { text, ..Self::default() }
    }
}

pub(super) fn with_line_feeds(text: &str) -> String {
    let mut lines = text.split('\r');
    let mut joined = String::with_capacity(text.len() + 2);
    joined.extend(lines.next());
    for line in lines {
        joined.push('\n');
        joined.push_str(line.strip_prefix('\n').unwrap_or(line));
    }
    joined
}
