//! A database without its copies.
//!
//! The input is read once, as it may be a pipe. Each record's text goes to a temporary file, and
//! only a `ledger` stays in memory, with which the reader's list of copies is applied.

mod conflicts;
mod ledger;
mod spool;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use moveweave_formats::parse::{Notation, NoteCounts};
use moveweave_formats::{ReadError, SkipReason};
use moveweave_rules::{Date, Winner};

use self::ledger::{Entry, Ledger, LedgerWriter, Outsider};
use self::spool::Spool;
use crate::copies::{Copies, CopyKind, DroppedCopy};
use crate::{GameChooser, GameSource, ReadCounts, Sample, SelectionPlan};

pub use self::conflicts::Disagreement;

/// Where a record stands in the input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecordLocation {
    pub file: Arc<str>,
    pub game_index: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DropReason {
    Copy,
    CutShort,
    NearCopy,
    /// By the conditions or the sample.
    NotSelected,
    Unreadable(SkipReason),
}

impl DropReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Copy => "copy",
            Self::CutShort => "cut-short",
            Self::NearCopy => "near-copy",
            Self::NotSelected => "not-selected",
            Self::Unreadable(reason) => reason.name(),
        }
    }
}

/// A record that is not among the games written.
#[derive(Debug, Clone, Copy)]
pub struct DroppedRecord<'a> {
    pub place: &'a RecordLocation,
    pub reason: DropReason,
    /// The game that is written in its stead.
    pub kept: Option<&'a RecordLocation>,
    /// Those of a copy, which go with it.
    pub notes: Option<NoteCounts>,
}

/// Records of the same moves that cannot all be right.
#[derive(Debug, Clone)]
pub struct Conflict<'a> {
    pub disagreement: Disagreement,
    /// In input order.
    pub witnesses: Vec<Witness<'a>>,
}

/// What one record of a conflict says.
#[derive(Debug, Clone, Copy)]
pub struct Witness<'a> {
    pub place: &'a RecordLocation,
    pub players: [Option<&'a str>; 2],
    pub date: Option<Date>,
    pub winner: Option<Winner>,
    pub is_kept: bool,
}

/// One of the files of records that a cleaning gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CleanedFile {
    Games(Notation),
    /// The dropped copies that have notes.
    DroppedWithNotes(Notation),
    /// Byte for byte.
    Unreadable(Notation),
    /// What stood between the records, byte for byte.
    LooseText,
}

impl CleanedFile {
    pub fn file_name(self) -> String {
        match self {
            Self::Games(notation) => format!("games.{}", notation.extension()),
            Self::DroppedWithNotes(notation) => format!("dropped_notes.{}", notation.extension()),
            Self::Unreadable(notation) => format!("unreadable.{}", notation.extension()),
            Self::LooseText => "between_games.txt".into(),
        }
    }
}

pub struct CleanedGames {
    ledger: Ledger,
    spool: Spool,
    copies: Arc<Copies>,
    conflicts: Vec<(Disagreement, Vec<usize>)>,
    /// For each entry of the ledger.
    is_kept: Vec<bool>,
}

impl CleanedGames {
    /// The reader's choice says whether copies are kept, and what sample is drawn of the rest.
    pub fn read(source: &GameSource, spool_folder: &Path) -> Result<(Self, ReadCounts), ReadError> {
        let SelectionPlan { keep_repeats, sample, .. } = source.choice();
        let mut writer = LedgerWriter::new(spool_folder).map_err(ReadError::Output)?;
        let mut tally = source.visit_records(&mut writer)?;

        let LedgerWriter { ledger, spool, .. } = writer;
        let spool = spool.finish().map_err(ReadError::Output)?;
        let copies = tally.copies.clone();
        let conflicts = conflicts::find(&ledger.entries, &copies.dropped);

        let mut is_kept = vec![true; ledger.entries.len()];
        copies.dropped.iter().for_each(|copy| is_kept[copy.number as usize] = keep_repeats);
        let mut cleaning = Self { ledger, spool, copies, conflicts, is_kept };
        if let Some(sample) = sample {
            cleaning.keep_only(sample);
        }
        tally.selected = cleaning.kept().count() as u64;
        Ok((cleaning, tally))
    }

    fn keep_only(&mut self, sample: Sample) {
        let choice = SelectionPlan { sample: Some(sample), ..SelectionPlan::default() };
        let mut chooser = GameChooser::new(choice);
        let mut tally = ReadCounts::default();
        for (game, entry) in self.ledger.entries.iter().enumerate() {
            if std::mem::take(&mut self.is_kept[game]) {
                chooser.offer(game, entry.kind, false, &mut tally);
            }
        }
        chooser.finish(&mut tally).into_iter().for_each(|game| self.is_kept[game] = true);
    }

    fn kept(&self) -> impl Iterator<Item = &Entry> {
        let entries = self.ledger.entries.iter().zip(&self.is_kept);
        entries.filter_map(|(entry, is_kept)| is_kept.then_some(entry))
    }

    /// The kept games whose records were no PGN or SGF, and are written from moves and headers.
    pub fn converted(&self) -> usize {
        self.kept().filter(|entry| !entry.has_own_text).count()
    }

    /// The kept games with bytes that were no characters of their charset.
    pub fn garbled(&self) -> impl Iterator<Item = &RecordLocation> {
        self.kept().filter(|entry| entry.is_garbled).map(|entry| &entry.place)
    }

    /// In input order.
    pub fn dropped(&self) -> impl Iterator<Item = DroppedRecord<'_>> {
        let entries = &self.ledger.entries;
        let mut games = (0..entries.len()).filter(|&game| !self.is_kept[game]).peekable();
        let mut outsiders = self.ledger.outsiders.iter().peekable();
        std::iter::from_fn(move || {
            let next_game = games.peek().map_or(u64::MAX, |&game| entries[game].number);
            match outsiders.next_if(|outsider| outsider.number < next_game) {
                Some(outsider) => Some(dropped_outsider(outsider)),
                None => games.next().map(|game| self.dropped_game(game)),
            }
        })
    }

    fn dropped_game(&self, game: usize) -> DroppedRecord<'_> {
        let entry = &self.ledger.entries[game];
        let copy = self.copy_of_kept_game(game);
        let kept = copy.map(|copy| &self.ledger.entries[copy.kept as usize]);
        let reason = match copy.map(|copy| copy.kind) {
            Some(CopyKind::Same) => DropReason::Copy,
            Some(CopyKind::CutShort) => DropReason::CutShort,
            Some(CopyKind::Near) => DropReason::NearCopy,
            None => DropReason::NotSelected,
        };
        DroppedRecord {
            place: &entry.place,
            reason,
            kept: kept.map(|kept| &kept.place),
            notes: kept.map(|_| entry.notes),
        }
    }

    /// Returns how this game is a copy, if the game that counts in its place is written.
    fn copy_of_kept_game(&self, game: usize) -> Option<DroppedCopy> {
        let dropped = &self.copies.dropped;
        let copy = dropped[dropped.binary_search_by_key(&game, |it| it.number as usize).ok()?];
        self.is_kept[copy.kept as usize].then_some(copy)
    }

    fn dropped_with_notes(&self) -> impl Iterator<Item = &Entry> {
        let copies = self.copies.dropped.iter().map(|copy| copy.number as usize);
        let dropped =
            copies.filter(|&game| !self.is_kept[game] && self.copy_of_kept_game(game).is_some());
        dropped.map(|game| &self.ledger.entries[game]).filter(|entry| entry.has_notes)
    }

    /// Counts the dropped copies that have notes, whose text is written beside the games.
    pub fn annotated_drops(&self) -> usize {
        self.dropped_with_notes().count()
    }

    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = Conflict<'_>> {
        self.conflicts.iter().map(|(disagreement, games)| Conflict {
            disagreement: *disagreement,
            witnesses: games.iter().map(|&game| self.witness(game)).collect(),
        })
    }

    fn witness(&self, game: usize) -> Witness<'_> {
        let entry = &self.ledger.entries[game];
        Witness {
            place: &entry.place,
            players: entry.players.map(|id| id.map(|id| &**self.ledger.names.name(id))),
            date: entry.date,
            winner: entry.winner,
            is_kept: self.is_kept[game],
        }
    }

    /// Those that have a record.
    pub fn listings(&self) -> BTreeSet<CleanedFile> {
        self.texts().map(|(listing, _)| listing).collect()
    }

    pub fn write(&self, listing: CleanedFile, out: &mut dyn Write) -> io::Result<()> {
        let texts = self.texts().filter(|(other, _)| *other == listing);
        self.spool.copy(texts.map(|(_, text)| text), out)
    }

    fn texts(&self) -> impl Iterator<Item = (CleanedFile, Range<u64>)> {
        let games = self
            .kept()
            .map(|entry| (CleanedFile::Games(Notation::of_kind(entry.kind)), entry.text.clone()));
        let annotated = self.dropped_with_notes().map(|entry| {
            (CleanedFile::DroppedWithNotes(Notation::of_kind(entry.kind)), entry.text.clone())
        });
        let unreadable = self.ledger.outsiders.iter().flat_map(|outsider| &outsider.unreadable);
        let unreadable =
            unreadable.map(|each| (CleanedFile::Unreadable(each.notation), each.text.clone()));
        let loose =
            self.ledger.loose_texts.iter().map(|text| (CleanedFile::LooseText, text.clone()));
        games.chain(annotated).chain(unreadable).chain(loose)
    }
}

fn dropped_outsider(outsider: &Outsider) -> DroppedRecord<'_> {
    let unreadable = outsider.unreadable.as_ref().map(|each| DropReason::Unreadable(each.reason));
    DroppedRecord {
        place: &outsider.place,
        reason: unreadable.unwrap_or(DropReason::NotSelected),
        kept: None,
        notes: None,
    }
}
