//! A few numbers for each record, noted while its text goes to the spool.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use moveweave_formats::parse::{GameText, Notation, NoteCounts};
use moveweave_formats::{Record, SkipReason};
use moveweave_rules::{AnnotationLevel, Date, GameKind, Winner};

use super::RecordLocation;
use super::spool::SpoolWriter;
use crate::copies::SHORT_GAME_PLIES;
use crate::name_pool::{Names, Pairing};
use crate::{RecordVisitor, game_digest};

/// Follows each text that is kept byte for byte.
const GAP: &[u8] = b"\n\n";

/// A valid game that meets the conditions.
pub struct Entry {
    pub place: RecordLocation,
    /// Among all records.
    pub number: u64,
    /// In the spool.
    pub text: Range<u64>,
    pub kind: GameKind,
    /// A hash of the moves, for a chess game that is not short.
    pub long_chess_moves: Option<u64>,
    pub players: Pairing,
    pub date: Option<Date>,
    pub winner: Option<Winner>,
    pub notes: NoteCounts,
    pub has_notes: bool,
    pub has_own_text: bool,
    /// Whether some of its bytes were no characters.
    pub is_garbled: bool,
}

/// Any other record.
pub struct Outsider {
    pub place: RecordLocation,
    pub number: u64,
    /// `None` for a valid game that fails a condition.
    pub unreadable: Option<Unreadable>,
}

pub struct Unreadable {
    pub reason: SkipReason,
    pub notation: Notation,
    pub text: Range<u64>,
}

#[derive(Default)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    pub outsiders: Vec<Outsider>,
    /// In the spool, what stood between the records.
    pub loose_texts: Vec<Range<u64>>,
    pub names: Names,
}

impl Ledger {
    fn next_number(&self) -> u64 {
        (self.entries.len() + self.outsiders.len()) as u64
    }
}

pub struct LedgerWriter {
    pub ledger: Ledger,
    pub spool: SpoolWriter,
    /// Where the text of the record that will be skipped starts.
    skipped_text: Option<(Notation, u64)>,
}

impl LedgerWriter {
    pub fn new(spool_folder: &Path) -> io::Result<Self> {
        let spool = SpoolWriter::new(spool_folder)?;
        Ok(Self { ledger: Ledger::default(), spool, skipped_text: None })
    }

    fn add_outsider(&mut self, file: &Arc<str>, game_index: u64, unreadable: Option<Unreadable>) {
        let place = RecordLocation { file: file.clone(), game_index };
        let number = self.ledger.next_number();
        self.ledger.outsiders.push(Outsider { place, number, unreadable });
    }
}

impl RecordVisitor for LedgerWriter {
    fn game(&mut self, record: &Record, text: &GameText) -> io::Result<()> {
        let Record { file, game_index, game } = record;
        let start = self.spool.length;
        self.spool.push(text.text.as_bytes())?;
        let end = self.spool.length;
        let players = self.ledger.names.pairing(game.players());
        let is_long_chess = game.kind == GameKind::Chess && game.moves.len() >= SHORT_GAME_PLIES;
        self.ledger.entries.push(Entry {
            place: RecordLocation { file: file.clone(), game_index: *game_index },
            number: self.ledger.next_number(),
            text: start..end,
            kind: game.kind,
            long_chess_moves: is_long_chess.then(|| game_digest(record)),
            players,
            date: game.facts.date,
            winner: game.facts.winner,
            notes: text.notes,
            has_notes: game.identity.annotation != AnnotationLevel::None
                || text.notes != NoteCounts::default(),
            has_own_text: text.is_own,
            is_garbled: text.text.contains(char::REPLACEMENT_CHARACTER),
        });
        Ok(())
    }

    fn mismatch(&mut self, file: &Arc<str>, game_index: u64) {
        self.add_outsider(file, game_index, None);
    }

    fn loose_text(&mut self, text: &[u8]) -> io::Result<()> {
        let start = self.spool.length;
        self.spool.push(text)?;
        self.spool.push(GAP)?;
        self.ledger.loose_texts.push(start..self.spool.length);
        Ok(())
    }

    fn skipped_text(&mut self, notation: Notation, text: &[u8]) -> io::Result<()> {
        self.skipped_text.get_or_insert((notation, self.spool.length));
        self.spool.push(text)
    }

    fn skip(&mut self, file: &Arc<str>, game_index: u64, reason: SkipReason) -> io::Result<()> {
        let start_of_text = self.skipped_text.take();
        let (notation, start) = start_of_text.unwrap_or((Notation::Other, self.spool.length));
        self.spool.push(GAP)?;
        let text = start..self.spool.length;
        self.add_outsider(file, game_index, Some(Unreadable { reason, notation, text }));
        Ok(())
    }
}
