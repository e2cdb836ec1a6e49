//! A few numbers for each record, noted while its text goes to the spool.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use moveweave_records::{GameText, Notation, Notes, Record, RepeatKey, Scribe, SkipReason};
use moveweave_rules::go::Symmetry;
use moveweave_rules::{Game, Kind, Move, Play, Time, Winner};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::Place;
use super::spool::SpoolWriter;
use crate::names::{Names, Occasion};

/// Under this many plies, the start of a longer game is too often another game.
pub const LEAST_CUT_SHORT_PLIES: usize = 20;
/// Follows each text that is kept byte for byte.
const GAP: &[u8] = b"\n\n";

/// A valid game that meets the conditions.
pub struct Entry {
    pub place: Place,
    /// Among all records.
    pub number: u64,
    /// In the spool, where the moves follow it, turned as [`upright`] does.
    pub text: Range<u64>,
    pub kind: Kind,
    pub key: RepeatKey,
    /// Equal where the setup, the first plies and the stems of both names are.
    pub beginning: u64,
    pub plies: u16,
    pub occasion: Occasion,
    pub time: Option<Time>,
    /// A hash.
    pub round: Option<u32>,
    pub winner: Option<Winner>,
    pub notes: Notes,
    pub has_own_text: bool,
    /// Whether some of its bytes were no characters.
    pub is_garbled: bool,
}

impl Entry {
    pub fn moves_span(&self) -> Range<u64> {
        self.text.end..self.text.end + 2 * u64::from(self.plies)
    }
}

/// Any other record.
pub struct Outsider {
    pub place: Place,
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
        let place = Place { file: file.clone(), game_index };
        let number = self.ledger.next_number();
        self.ledger.outsiders.push(Outsider { place, number, unreadable });
    }
}

impl Scribe for LedgerWriter {
    fn game(&mut self, record: &Record, key: RepeatKey, text: &GameText) -> io::Result<()> {
        let Record { file, game_index, game } = record;
        let start = self.spool.length;
        self.spool.push(text.text.as_bytes())?;
        let end = self.spool.length;
        let [setup, moves] = upright(game.play());
        self.spool.push(&moves)?;

        let players = self.ledger.names.pairing(game.players());
        let first_moves = &moves[..moves.len().min(2 * LEAST_CUT_SHORT_PLIES)];
        let [black, white] = self.ledger.names.stems(players).map(str::as_bytes);
        self.ledger.entries.push(Entry {
            place: Place { file: file.clone(), game_index: *game_index },
            number: self.ledger.next_number(),
            text: start..end,
            kind: game.kind,
            key,
            beginning: hash_of_parts([&setup, first_moves, black, white]),
            plies: game.moves.len() as u16,
            occasion: Occasion { players, date: game.facts.date },
            time: game.facts.time,
            round: round(game).map(|round| xxh3_64(round.as_bytes()) as u32),
            winner: game.facts.winner,
            notes: text.notes,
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

fn round(game: &Game) -> Option<&str> {
    let written = game.tags.get("Round").or(game.tags.get("RO"))?.trim();
    Some(written).filter(|round| round.contains(char::is_alphanumeric))
}

fn hash_of_parts(parts: [&[u8]; 4]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest()
}

/// A game's start and its moves as bytes. In Go they are turned so that the setup is least, and
/// then the moves, which turns the start of a game as it does the whole.
fn upright(play: Play<'_>) -> [Vec<u8>; 2] {
    let mut start = vec![play.kind.size().unwrap_or(0), play.first_player as u8];
    let Kind::Go { size } = play.kind else { return [start, bytes(play.moves.iter().copied())] };

    let image = |symmetry: Symmetry| play.moves.iter().map(move |&mv| symmetry.apply(mv, size));
    let turns = Symmetry::ALL.map(|symmetry| (symmetry.setup_image(play, size), symmetry));
    let least = turns.iter().min_by(|a, b| a.0.cmp(&b.0).then_with(|| image(a.1).cmp(image(b.1))));
    let ([black, white], symmetry) = least.unwrap_or(&turns[0]);

    start.extend((black.len() as u16).to_le_bytes());
    start.extend(bytes(black.iter().chain(white).copied()));
    [start, bytes(image(*symmetry))]
}

fn bytes(moves: impl Iterator<Item = Move>) -> Vec<u8> {
    moves.flat_map(|mv| mv.0.to_le_bytes()).collect()
}
