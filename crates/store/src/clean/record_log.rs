//! Keeps a few facts about each record in memory, while its text goes to a temporary file.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use moveweave_formats::parse::{AnnotationCounts, PgnOrSgfText, RecordNotation};
use moveweave_formats::{GameRecord, SkipReason};
use moveweave_rules::{Date, GameKind, Winner};

use super::spool::RecordTextTempFile;
use crate::copies::SHORT_GAME_PLIES;
use crate::digest::game_digest;
use crate::player_names::{PlayerNameInterner, PlayersByColor};
use crate::read::RecordVisitor;

/// The blank line that follows each text that is kept byte for byte.
const GAP: &[u8] = b"\n\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecordLocation {
    pub file: Arc<str>,
    pub game_index: u64,
}

/// What cleaning remembers of a valid game that meets the conditions.
pub struct CleaningGameEntry {
    pub place: RecordLocation,
    /// The game's index among all records, including the excluded ones.
    pub number: u64,
    /// The byte range of the game's text in the spool.
    pub text: Range<u64>,
    pub kind: GameKind,
    /// A hash of the moves, for a chess game that is not short.
    pub long_chess_moves: Option<u64>,
    pub players: PlayersByColor,
    pub date: Option<Date>,
    pub winner: Option<Winner>,
    pub notes: AnnotationCounts,
    pub has_notes: bool,
    /// Whether the game's text has bytes that are invalid in its charset.
    pub is_garbled: bool,
}

/// A record that is unreadable or fails a condition.
pub struct ExcludedRecord {
    pub place: RecordLocation,
    pub number: u64,
    /// The record's fault and text, or `None` for a valid game that fails a condition.
    pub unreadable: Option<UnreadableRecordText>,
}

pub struct UnreadableRecordText {
    pub reason: SkipReason,
    pub notation: RecordNotation,
    pub text: Range<u64>,
}

pub struct CleaningRecordLog {
    pub entries: Vec<CleaningGameEntry>,
    pub excluded: Vec<ExcludedRecord>,
    /// The byte ranges in the spool of the texts that stood between the records.
    pub loose_texts: Vec<Range<u64>>,
    pub names: PlayerNameInterner,
    pub spool: RecordTextTempFile,
    /// The notation and the spool offset of the record that is about to be skipped.
    skipped_text: Option<(RecordNotation, u64)>,
}

impl CleaningRecordLog {
    pub fn new(spool_folder: &Path) -> io::Result<Self> {
        Ok(Self {
            entries: Vec::new(),
            excluded: Vec::new(),
            loose_texts: Vec::new(),
            names: PlayerNameInterner::default(),
            spool: RecordTextTempFile::new(spool_folder)?,
            skipped_text: None,
        })
    }

    fn next_number(&self) -> u64 {
        (self.entries.len() + self.excluded.len()) as u64
    }

    fn add_excluded(
        &mut self,
        file: &Arc<str>,
        game_index: u64,
        unreadable: Option<UnreadableRecordText>,
    ) {
        let place = RecordLocation { file: file.clone(), game_index };
        self.excluded.push(ExcludedRecord { place, number: self.next_number(), unreadable });
    }
}

impl RecordVisitor for CleaningRecordLog {
    fn game(&mut self, record: &GameRecord, text: &PgnOrSgfText) -> io::Result<()> {
        let GameRecord { file, game_index, game } = record;
        let start = self.spool.length;
        self.spool.push(text.text.as_bytes())?;
        let players = self.names.ids_of(game.players());
        let is_long_chess = game.kind.is_chess() && game.moves.len() >= SHORT_GAME_PLIES;
        self.entries.push(CleaningGameEntry {
            place: RecordLocation { file: file.clone(), game_index: *game_index },
            number: self.next_number(),
            text: start..self.spool.length,
            kind: game.kind,
            long_chess_moves: is_long_chess.then(|| game_digest(record)),
            players,
            date: game.facts.date,
            winner: game.facts.winner,
            notes: text.notes,
            has_notes: game.identity.annotation.has_notes(),
            is_garbled: text.text.contains(char::REPLACEMENT_CHARACTER),
        });
        Ok(())
    }

    fn mismatch(&mut self, file: &Arc<str>, game_index: u64) {
        self.add_excluded(file, game_index, None);
    }

    fn loose_text(&mut self, text: &[u8]) -> io::Result<()> {
        let start = self.spool.length;
        self.spool.push(text)?;
        self.spool.push(GAP)?;
        self.loose_texts.push(start..self.spool.length);
        Ok(())
    }

    fn skipped_text(&mut self, notation: RecordNotation, text: &[u8]) -> io::Result<()> {
        self.skipped_text.get_or_insert((notation, self.spool.length));
        self.spool.push(text)
    }

    fn skip(&mut self, file: &Arc<str>, game_index: u64, reason: SkipReason) -> io::Result<()> {
        let start_of_text = self.skipped_text.take();
        let (notation, start) = start_of_text.unwrap_or((RecordNotation::Other, self.spool.length));
        self.spool.push(GAP)?;
        let text = start..self.spool.length;
        self.add_excluded(file, game_index, Some(UnreadableRecordText { reason, notation, text }));
        Ok(())
    }
}
