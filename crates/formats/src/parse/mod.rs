//! Detects the format of a text, and parses its records into validated games.

mod format;
mod game_start;
mod gib;
mod go_record;
mod joined;
mod mixed;
mod ngf;
mod overlong;
mod pgn;
mod scan;
mod setup;
mod sgf;
pub mod table;
mod types;
mod ugf;

use std::ops::Range;

use moveweave_rules::go::HandicapConvention;
use moveweave_rules::{Color, Game, GameKind, Move, line_words};

pub use self::format::RecordFormat;
use self::go_record::UnvalidatedGoGame;
use self::joined::MixedFormatDetector;
pub(crate) use self::overlong::OverlongRecordScanner;
pub(crate) use self::scan::LOOKAHEAD;
pub use self::scan::line_break;
pub use self::sgf::marked_area;
use self::table::{MovesColumnChoice, json};
use self::types::RecordReceiver;
pub use self::types::{
    AnnotationCounts, GameOrigin, ParseSettings, ParsedGame, PgnOrSgfText, RecordNotation,
    RecordSpan,
};
use crate::{ParseFailure, export};

impl RecordFormat {
    /// Parses every record of `text`, which must not include the preamble. `is_cut_off` says that
    /// the file is truncated at the end of `text`.
    pub fn parse(&self, text: &[u8], is_cut_off: bool) -> Vec<ParsedGame> {
        let mut games = Vec::new();
        let settings = ParseSettings { keeps_tags: true, ..ParseSettings::default() };
        let receive = &mut |parsed, _| games.push(parsed);
        self.read(text, is_cut_off, settings, &MovesColumnChoice::default(), receive);
        games
    }

    /// Passes each record to `receive`, and a failure for any text of another format among them.
    pub fn read(
        &self,
        text: &[u8],
        is_cut_off: bool,
        settings: ParseSettings,
        choice: &MovesColumnChoice,
        receive: RecordReceiver<'_>,
    ) {
        let mut detector = MixedFormatDetector { format: self, text, choice, receive, last_end: 0 };
        let forward = &mut |parsed, span| detector.forward(parsed, span);
        match self {
            Self::Csv(layout) => layout.read(text, is_cut_off, settings, forward),
            Self::Json(choice) => json::read(text, choice, settings, forward),
            Self::Sgf => mixed::parse_sgf(text, is_cut_off, settings)
                .into_iter()
                .for_each(|(parsed, span)| forward(parsed, span)),
            Self::SgfLines => sgf::lines::parse(text, is_cut_off, settings, forward),
            Self::Pgn => mixed::parse_pgn(text, 0, is_cut_off, settings)
                .for_each(|(parsed, span)| forward(parsed, span)),
            Self::Gib => gib::parse(text, settings, forward),
            Self::Ugf => ugf::parse(text, is_cut_off, settings, forward),
            Self::Ngf => ngf::parse(text, is_cut_off, settings, forward),
        }
        detector.finish();
    }
}

impl RecordSpan {
    /// Returns the record's byte range in `text`, including the comments that follow a PGN result.
    pub fn span_with_comments(&self, text: &[u8]) -> Range<usize> {
        match self.notation {
            RecordNotation::Pgn => {
                self.span.start..pgn::end_of_trailing_comments(text, self.span.end)
            }
            RecordNotation::Sgf | RecordNotation::Other => self.span.clone(),
        }
    }
}

impl PgnOrSgfText {
    /// Returns the standard form of the source text `record`, from which `game` was parsed.
    pub fn of_record(
        record: &[u8],
        notation: RecordNotation,
        game: &Game,
        settings: ParseSettings,
    ) -> Self {
        match notation {
            RecordNotation::Pgn => pgn::source_text(record, game, settings),
            RecordNotation::Sgf => sgf::source_text(record, game, settings),
            RecordNotation::Other => Self::exported(game),
        }
    }

    pub fn exported(game: &Game) -> Self {
        let text = if game.kind == GameKind::Chess { export::pgn(game) } else { export::sgf(game) };
        Self { text, ..Self::default() }
    }
}

/// Builds a game from the standard start. A move is `Q16` or `pass` in Go, and SAN or UCI in chess.
pub fn game_from_moves(kind: GameKind, moves: &[impl AsRef<str>]) -> ParsedGame {
    let GameKind::Go { size } = kind else { return pgn::game_from_moves(moves) };
    let mut record = UnvalidatedGoGame {
        size: size.into(),
        ..UnvalidatedGoGame::new(0, HandicapConvention::Japanese)
    };
    record.add_moves(moves.iter().map(AsRef::as_ref), Color::Black)?;
    record.check()
}

/// Parses and validates a line of moves such as `1.e4 c5` or `Q16 D4`.
pub fn parse_line(kind: GameKind, line: &str) -> Result<Vec<Move>, ParseFailure> {
    game_from_moves(kind, &line_words(line).collect::<Vec<_>>()).map(|game| game.moves)
}
