//! Detects the format of a text, and parses its records into validated games.

mod annotated;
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
pub(crate) mod sequences;
mod setup;
mod sgf;
pub mod table;
mod types;
mod ugf;
mod ugf_review;

use std::ops::Range;

use moveweave_rules::chess::{Chess960Start, ChessStart};
use moveweave_rules::go::HandicapConvention;
use moveweave_rules::{Color, Game, GameKind, Move, line_words};

use self::go_record::UnvalidatedGoGame;
use self::joined::MixedFormatDetector;
use self::table::{MovesColumnChoice, json};
use self::types::RecordReceiver;
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason, export};

pub(crate) use self::annotated::{add_to_tag, tree_without_root_notes};
pub use self::annotated::{game_tree, merge_notes, notes_of_moves, remove_notes};
pub use self::format::RecordFormat;
pub(crate) use self::overlong::OverlongRecordScanner;
pub use self::pgn::is_unplayable_line;
pub(crate) use self::scan::LOOKAHEAD;
pub use self::scan::line_break;
pub use self::sequences::is_named_as_table;
pub use self::sgf::marked_area;
pub use self::types::{
    AnnotationCounts, GameOrigin, ParseSettings, ParsedGame, PgnOrSgfText, RecordNotation,
    RecordSpan,
};

impl RecordFormat {
    /// Parses every record of `text`, which must not include the preamble. `is_cut_off` says that
    /// the file is truncated at the end of `text`.
    pub fn parse(&self, text: &[u8], is_cut_off: bool) -> Vec<ParsedGame> {
        let mut games = Vec::new();
        let settings =
            ParseSettings { keeps_tags: true, keeps_notes: true, ..ParseSettings::default() };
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
        // Any text can be tokens, so no other format is sought among sequences.
        let is_watched = choice.sequences.is_none();
        let forward = &mut |parsed, span| match is_watched {
            true => detector.forward(parsed, span),
            false => (detector.receive)(parsed, span),
        };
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
            Self::TokenLines => sequences::parse(text, is_cut_off, settings, forward),
        }
        if is_watched {
            detector.finish();
        }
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
        let mut notes = AnnotationCounts::default();
        let has_movetext = game.notes.as_ref().is_some_and(|notes| notes.movetext.is_some());
        if let Some(Ok(tree)) = has_movetext.then(|| game_tree(game)) {
            notes = AnnotationCounts::of(&tree);
        }
        Self { text: export::record(game), notes }
    }

    /// Returns `kept` with the notes of its `copies` added, or `None` if it has them all. Each text
    /// is one game in standard form.
    pub fn merged(
        kept: &[u8],
        copies: &[Vec<u8>],
        notation: RecordNotation,
    ) -> Result<Option<String>, ParseFailure> {
        let settings = ParseSettings { keeps_notes: true, ..ParseSettings::default() }.embedded();
        let parse = |text| match notation {
            RecordNotation::Sgf => sgf::read_game(text, 0, settings).0,
            _ => pgn::PgnReader::new(text, false, settings).read_game(),
        };

        let mut game = parse(kept)?;
        let mut has_changed = false;
        for copy in copies.iter().filter(|&copy| copy != kept) {
            has_changed |= merge_notes(&mut game, &parse(copy)?)?;
        }
        let write = if game.kind.is_chess() { pgn::rewritten } else { export::sgf };
        Ok(has_changed.then(|| write(&game)))
    }
}

/// Builds a game from the standard start. A move is `Q16` or `pass` in Go, and SAN or UCI in chess.
/// In Chess960 the first word is the back rank of the start position.
pub fn game_from_moves(kind: GameKind, moves: &[impl AsRef<str>]) -> ParsedGame {
    let size = match kind {
        GameKind::Go { size } => size,
        GameKind::Sequence => return Ok(Game::of_tokens(moves)),
        GameKind::Chess => return pgn::game_from_moves(Game::new(kind, Vec::new()), moves),
        GameKind::Chess960 => {
            let first = moves.first().map_or("", AsRef::as_ref);
            let start = Chess960Start::parse(first).ok_or_else(|| {
                let detail = format!(
                    "{} is not a Chess960 start position, such as BBQNNRKR",
                    quoted(first.as_bytes())
                );
                ParseFailure::new(SkipReason::NonStandardFen, 0, detail)
            })?;
            let chess_start = Some(ChessStart::of_chess960(start).into());
            let game =
                Game { chess_start, first_player: Color::White, ..Game::new(kind, Vec::new()) };
            return pgn::game_from_moves(game, &moves[1..]);
        }
    };
    let mut record = UnvalidatedGoGame {
        size: size.into(),
        ..UnvalidatedGoGame::new(0, HandicapConvention::Japanese)
    };
    record.add_moves(moves.iter().map(AsRef::as_ref), Color::Black)?;
    record.check()
}

/// Parses and validates a line of moves such as `1.e4 c5`, `Q16 D4` or `BBQNNRKR 1.c4`. The result
/// suits [`GameMoves::from_start`](moveweave_rules::GameMoves::from_start).
pub fn parse_line(kind: GameKind, line: &str) -> Result<Vec<Move>, ParseFailure> {
    let words = Vec::from_iter(line_words(line));
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let game = game_from_moves(kind, &words)?;
    Ok(game
        .play()
        .chess960_start()
        .map(Chess960Start::as_move)
        .into_iter()
        .chain(game.moves)
        .collect())
}
