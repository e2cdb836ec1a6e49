//! Writes a database without its duplicates.
//!
//! The input is read once, as it may be a pipe. Each record's text goes to a temporary file, and
//! only a small `CleaningRecordLog` stays in memory. The reader's list of copies is then applied
//! to that log.

mod conflicts;
mod record_log;
mod spool;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use moveweave_formats::parse::{AnnotationCounts, PgnOrSgfText, RecordNotation};
use moveweave_formats::{ReadError, SkipReason};
use moveweave_progress::Progress;
use moveweave_rules::{Date, Winner};

use self::record_log::{CleaningGameEntry, CleaningRecordLog, ExcludedRecord};
use crate::copies::{DroppedDuplicate, DuplicateKind, FoundDuplicates};
use crate::selector::GameSelector;
use crate::{DedupAndSampling, GameSource, ReadCounts, SampleSettings};

pub use self::conflicts::ConflictingHeaders;
pub use self::record_log::RecordLocation;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordDropReason {
    Copy,
    CutShort,
    NearCopy,
    /// The conditions or the sample left the game out.
    NotSelected,
    Unreadable(SkipReason),
}

impl RecordDropReason {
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
    pub reason: RecordDropReason,
    /// The game that is written in place of this record.
    pub kept: Option<&'a RecordLocation>,
    /// The counts of the notes of a duplicate, which go to the game that is kept.
    pub notes: Option<AnnotationCounts>,
}

/// A group of records that have the same moves, and headers that cannot all be right.
#[derive(Debug, Clone)]
pub struct SameMovesConflict<'a> {
    pub disagreement: ConflictingHeaders,
    /// The records that disagree, in input order.
    pub records: Vec<ConflictingRecord<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct ConflictingRecord<'a> {
    pub place: &'a RecordLocation,
    pub players: [Option<&'a str>; 2],
    pub date: Option<Date>,
    pub winner: Option<Winner>,
    pub is_kept: bool,
}

/// One of the output files that cleaning a database writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CleanedFile {
    Games(RecordNotation),
    /// The records that could not be read, byte for byte.
    Unreadable(RecordNotation),
    /// The text that stood between the records, byte for byte.
    LooseText,
}

impl CleanedFile {
    pub fn file_name(self) -> String {
        match self {
            Self::Games(notation) => format!("games.{}", notation.extension()),
            Self::Unreadable(notation) => format!("unreadable.{}", notation.extension()),
            Self::LooseText => "between_games.txt".into(),
        }
    }
}

/// The records of an input, with the decision on which of them a clean database keeps.
pub struct CleaningDecisions {
    log: CleaningRecordLog,
    copies: Arc<FoundDuplicates>,
    conflicts: Vec<(ConflictingHeaders, Vec<usize>)>,
    /// Whether each game of the log is written.
    is_kept: Vec<bool>,
    merged_games: u64,
}

impl CleaningDecisions {
    /// Reads a source, whose selection rules say whether copies are kept and what sample is drawn.
    pub fn read(source: &GameSource, spool_folder: &Path) -> Result<(Self, ReadCounts), ReadError> {
        let DedupAndSampling { keep_repeats, sample, .. } = source.choice();
        let mut log = CleaningRecordLog::new(spool_folder).map_err(ReadError::Output)?;
        let mut counts = source.visit_records(&mut log)?;
        log.spool.flush().map_err(ReadError::Output)?;

        let copies = counts.copies();
        let conflicts = conflicts::find(&log.entries, &copies.dropped);

        let mut is_kept = vec![true; log.entries.len()];
        copies.dropped.iter().for_each(|copy| is_kept[copy.number as usize] = keep_repeats);
        let mut decisions = Self { log, copies, conflicts, is_kept, merged_games: 0 };
        if let Some(sample) = sample {
            decisions.keep_only(sample);
        }
        decisions.merge_notes(source.progress())?;
        counts.selected = decisions.kept().count() as u64;
        Ok((decisions, counts))
    }

    fn keep_only(&mut self, sample: SampleSettings) {
        let choice = DedupAndSampling { sample: Some(sample), ..DedupAndSampling::default() };
        let mut selector = GameSelector::new(choice);
        let mut counts = ReadCounts::default();
        for (game, entry) in self.log.entries.iter().enumerate() {
            if std::mem::take(&mut self.is_kept[game]) {
                selector.offer(game, entry.kind, false, &mut counts);
            }
        }
        selector.finish(&mut counts).into_iter().for_each(|game| self.is_kept[game] = true);
    }

    fn kept(&self) -> impl Iterator<Item = &CleaningGameEntry> {
        let entries = self.log.entries.iter().zip(&self.is_kept);
        entries.filter_map(|(entry, is_kept)| is_kept.then_some(entry))
    }

    /// Returns the kept games that have bytes which are invalid in their charset.
    pub fn garbled(&self) -> impl Iterator<Item = &RecordLocation> {
        self.kept().filter(|entry| entry.is_garbled).map(|entry| &entry.place)
    }

    /// Returns the records that are not written, in input order.
    pub fn dropped(&self) -> impl Iterator<Item = DroppedRecord<'_>> {
        let entries = &self.log.entries;
        let mut games = (0..entries.len()).filter(|&game| !self.is_kept[game]).peekable();
        let mut excluded = self.log.excluded.iter().peekable();
        std::iter::from_fn(move || {
            let next_game = games.peek().map_or(u64::MAX, |&game| entries[game].number);
            match excluded.next_if(|record| record.number < next_game) {
                Some(record) => Some(dropped_excluded(record)),
                None => games.next().map(|game| self.dropped_game(game)),
            }
        })
    }

    fn dropped_game(&self, game: usize) -> DroppedRecord<'_> {
        let entry = &self.log.entries[game];
        let copy = self.copy_of_kept_game(game);
        let kept = copy.map(|copy| &self.log.entries[copy.kept as usize]);
        let reason = match copy.map(|copy| copy.kind) {
            Some(DuplicateKind::Same) => RecordDropReason::Copy,
            Some(DuplicateKind::CutShort) => RecordDropReason::CutShort,
            Some(DuplicateKind::Near) => RecordDropReason::NearCopy,
            None => RecordDropReason::NotSelected,
        };
        DroppedRecord {
            place: &entry.place,
            reason,
            kept: kept.map(|kept| &kept.place),
            notes: kept.map(|_| entry.notes),
        }
    }

    /// Returns how this game is a copy, if the game that is kept in its place is written.
    fn copy_of_kept_game(&self, game: usize) -> Option<DroppedDuplicate> {
        let dropped = &self.copies.dropped;
        let copy = dropped[dropped.binary_search_by_key(&game, |it| it.number as usize).ok()?];
        self.is_kept[copy.kept as usize].then_some(copy)
    }

    /// Adds the notes of the dropped copies to the texts of the games that are kept in their place.
    fn merge_notes(&mut self, progress: &Progress) -> Result<(), ReadError> {
        let is_merged = |copy: &&DroppedDuplicate| {
            let (number, kept) = (copy.number as usize, copy.kept as usize);
            self.log.entries[number].has_notes && !self.is_kept[number] && self.is_kept[kept]
        };
        let mut copies = Vec::from_iter(self.copies.dropped.iter().filter(is_merged).copied());
        copies.sort_by_key(|copy| copy.kept);

        for set in copies.chunk_by(|one, other| one.kept == other.kept) {
            progress.check()?;
            let CleaningRecordLog { entries, spool, .. } = &mut self.log;
            let read = |game: u32| spool.read(entries[game as usize].text.clone());
            let own = read(set[0].kept).map_err(ReadError::Output)?;
            let others = set.iter().map(|copy| read(copy.number)).collect::<io::Result<Vec<_>>>();
            let others = others.map_err(ReadError::Output)?;

            let kept = &mut entries[set[0].kept as usize];
            let merged = PgnOrSgfText::merged(&own, &others, RecordNotation::of_kind(kept.kind));
            let merged = merged.map_err(|failure| {
                let RecordLocation { file, game_index } = &kept.place;
                let game = format!("{file} (game_index {game_index})");
                ReadError::Output(io::Error::other(format!(
                    "the annotations of {game} cannot be merged: {}",
                    failure.detail
                )))
            })?;
            if let Some(text) = merged {
                let start = spool.length;
                spool.push(text.as_bytes()).map_err(ReadError::Output)?;
                kept.text = start..spool.length;
                self.merged_games += 1;
            }
        }
        self.log.spool.flush().map_err(ReadError::Output)
    }

    /// Returns the number of kept games that have gained notes from their copies.
    pub fn merged_games(&self) -> u64 {
        self.merged_games
    }

    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = SameMovesConflict<'_>> {
        self.conflicts.iter().map(|(disagreement, games)| SameMovesConflict {
            disagreement: *disagreement,
            records: games.iter().map(|&game| self.conflicting_record(game)).collect(),
        })
    }

    fn conflicting_record(&self, game: usize) -> ConflictingRecord<'_> {
        let entry = &self.log.entries[game];
        ConflictingRecord {
            place: &entry.place,
            players: entry.players.map(|id| id.map(|id| &**self.log.names.name(id))),
            date: entry.date,
            winner: entry.winner,
            is_kept: self.is_kept[game],
        }
    }

    /// Returns the output files that have at least one record.
    pub fn files(&self) -> BTreeSet<CleanedFile> {
        self.texts().map(|(file, _)| file).collect()
    }

    pub fn write(&self, file: CleanedFile, out: &mut dyn Write) -> io::Result<()> {
        let texts = self.texts().filter(|(other, _)| *other == file);
        self.log.spool.copy(texts.map(|(_, text)| text.clone()), out)
    }

    fn texts(&self) -> impl Iterator<Item = (CleanedFile, &Range<u64>)> {
        let notation = |game: &CleaningGameEntry| RecordNotation::of_kind(game.kind);
        let games = self.kept().map(move |game| (CleanedFile::Games(notation(game)), &game.text));
        let unreadable = self.log.excluded.iter().flat_map(|record| &record.unreadable);
        let unreadable =
            unreadable.map(|each| (CleanedFile::Unreadable(each.notation), &each.text));
        let loose = self.log.loose_texts.iter().map(|text| (CleanedFile::LooseText, text));
        games.chain(unreadable).chain(loose)
    }
}

fn dropped_excluded(record: &ExcludedRecord) -> DroppedRecord<'_> {
    let unreadable =
        record.unreadable.as_ref().map(|each| RecordDropReason::Unreadable(each.reason));
    DroppedRecord {
        place: &record.place,
        reason: unreadable.unwrap_or(RecordDropReason::NotSelected),
        kept: None,
        notes: None,
    }
}
