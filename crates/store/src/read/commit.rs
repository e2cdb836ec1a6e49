//! The stage of reading that must run in input order: numbering, copies and the sample.

use std::env;
use std::sync::Arc;

use moveweave_formats::parse::{GameOrigin, is_named_as_table};
use moveweave_formats::{DamageKind, FileDamage, GameRecord, ParseFailure, ReadError, SkippedGame};

use super::parse::{FilterPassingGame, ParseJobOutput, ReadEvent};
use super::pipeline::RecordConsumer;
use super::spool::GameSpoolFile;
use super::visitor::RecordVisitor;
use crate::copies::{DuplicateFinder, add_to_shard};
use crate::encoding::{record_at, set_game_index};
use crate::selector::GameSelector;
use crate::{DuplicateSearch, GameReader, InputFileSummary, ReadCounts};

/// Takes the parsed jobs in input order, numbers and counts their games, and chooses among them.
pub struct ParsedGameCollector<'a> {
    reader: &'a GameReader,
    visitor: Option<&'a mut dyn RecordVisitor>,
    counts: ReadCounts,
    selector: GameSelector<GameRecord>,
    /// The number of games so far that met the conditions.
    matches: u32,
    finder: DuplicateFinder,
    spool: GameSpoolFile,
    file: Arc<str>,
    next_game_index: u64,
    lines_read: u64,
}

impl<'a> ParsedGameCollector<'a> {
    pub fn new(reader: &'a GameReader, visitor: Option<&'a mut dyn RecordVisitor>) -> Self {
        let mut counts = ReadCounts::default();
        if let DuplicateSearch::InShards(shards) = reader.copies {
            counts.shards = vec![Vec::new(); shards];
        }
        Self {
            reader,
            visitor,
            counts,
            selector: GameSelector::new(reader.choice),
            matches: 0,
            finder: DuplicateFinder::default(),
            spool: GameSpoolFile::default(),
            file: "".into(),
            next_game_index: 0,
            lines_read: 0,
        }
    }

    /// Counts a parsed job, and returns the games to use now. The rest wait for [`Self::finish`].
    pub fn commit(&mut self, job: ParseJobOutput) -> Result<Vec<GameRecord>, ReadError> {
        let ParseJobOutput { events, mut records, mut spooled } = job;
        let first_number = self.matches;
        let mut unseen = records.iter_mut();
        for event in events {
            match event {
                ReadEvent::Input(path) => {
                    self.counts.inputs.push(InputFileSummary { path, games: 0, digest: 0 })
                }
                ReadEvent::File(file) => {
                    self.file = file;
                    self.next_game_index = 0;
                    self.lines_read = 0;
                    self.counts.files += 1;
                }
                ReadEvent::Match(found) => self.take_match(found, unseen.next(), &mut spooled)?,
                ReadEvent::JoinedOpponents(names) => self.counts.add_self_game(names),
                ReadEvent::Mismatch { moves, header_warning, origin } => {
                    self.note_mismatch(origin);
                    self.count_game(moves, header_warning);
                }
                ReadEvent::Mismatches { games, moves } => {
                    self.counts.games += games;
                    self.counts.moves += moves;
                }
                ReadEvent::RefusedText(notation, text) => {
                    if let Some(visitor) = &mut self.visitor {
                        visitor.skipped_text(notation, &text).map_err(ReadError::Output)?;
                    }
                }
                ReadEvent::LooseText(text) => {
                    if let Some(visitor) = &mut self.visitor {
                        visitor.loose_text(&text).map_err(ReadError::Output)?;
                    }
                }
                ReadEvent::Refused { refusal, line } => self.skip(refusal, line)?,
                ReadEvent::Lines(lines) => self.lines_read += lines,
                ReadEvent::OtherFile(name) => {
                    self.counts.other_files += 1;
                    if is_named_as_table(&name) {
                        self.counts.other_tables += 1;
                        self.counts.first_other_table.get_or_insert(name);
                    }
                }
                ReadEvent::Damage(damage) => self.note_damage(damage)?,
            }
        }
        if self.reader.copies == DuplicateSearch::Own {
            self.spool.push(&spooled, first_number..self.matches)?;
        }
        let known = match &self.reader.copies {
            DuplicateSearch::Known(copies) => &copies[..],
            _ => &[],
        };
        let is_copy = |index: usize| known.binary_search(&(first_number + index as u32)).is_ok();
        Ok(self.selector.offer_all(records, is_copy, &mut self.counts))
    }

    /// Finds the copies, and gives `take` the games that were held back for that.
    /// Returns the sample, if one was asked for, in input order.
    pub fn finish(
        self,
        take: RecordConsumer<'_, '_>,
    ) -> Result<(Vec<GameRecord>, ReadCounts), ReadError> {
        let Self { reader, mut counts, mut selector, finder, spool, .. } = self;
        if reader.copies == DuplicateSearch::Own {
            reader.progress.step("finding duplicates", 0, None)?;
            counts.copies = spool.find_copies(finder)?.into();
            counts.repeats = counts.copies.dropped.len() as u64;
        }
        if reader.holds_games_back() {
            counts.matching = counts.repeats;
            spool.replay(&counts.copies.clone(), &reader.progress, &mut |records| {
                take(selector.offer_all(records, |_| false, &mut counts))
            })?;
        }
        Ok((selector.finish(&mut counts), counts))
    }

    #[inline]
    fn take_match(
        &mut self,
        found: FilterPassingGame,
        record: Option<&mut GameRecord>,
        spooled: &mut [u8],
    ) -> Result<(), ReadError> {
        let number = self.matches;
        self.matches = number.checked_add(1).ok_or_else(too_many_games)?;
        let game_index = (!found.is_numbered).then_some(self.next_game_index);
        self.count_game(found.moves, found.header_warning);
        if let Some(input) = self.counts.inputs.last_mut() {
            input.add(found.digest);
        }

        if let Some((start, game_index)) = found.spooled_at.zip(game_index) {
            set_game_index(&mut spooled[start..], game_index);
        }
        if let Some((signature, start)) = found.signature.zip(found.spooled_at) {
            let location = self.spool.end() + start as u64;
            let signature = signature.with_location(number, location);
            match self.reader.copies {
                DuplicateSearch::InShards(_) => {
                    add_to_shard(&mut self.counts.shards, signature, record_at(spooled, start))
                }
                _ => self.finder.add(signature),
            }
        }

        let Some(record) = record else { return Ok(()) };
        record.game_index = game_index.unwrap_or(record.game_index);
        if let Some((visitor, text)) = self.visitor.as_mut().zip(found.text) {
            visitor.game(record, &text).map_err(ReadError::Output)?;
        }
        Ok(())
    }

    fn note_mismatch(&mut self, origin: Option<GameOrigin>) {
        match (&mut self.visitor, origin) {
            (Some(visitor), Some(origin)) => visitor.mismatch(&origin.file, origin.game_index),
            (Some(visitor), None) => visitor.mismatch(&self.file, self.next_game_index),
            (None, _) => {}
        }
    }

    fn count_game(&mut self, moves: usize, header_warning: Option<String>) {
        if let Some(header_warning) = header_warning {
            self.counts.header_warnings += 1;
            let located =
                || format!("{} (game_index {}): {header_warning}", self.file, self.next_game_index);
            self.counts.first_header_warning.get_or_insert_with(located);
        }
        self.next_game_index += 1;
        self.counts.games += 1;
        self.counts.moves += moves as u64;
    }

    fn skip(&mut self, refusal: ParseFailure, line: u64) -> Result<(), ReadError> {
        let ParseFailure { reason, move_number, detail, .. } = refusal;
        let skip = SkippedGame {
            file: self.file.to_string(),
            game_index: self.next_game_index,
            line: self.lines_read + line + 1,
            move_number,
            reason,
            detail,
        };
        if self.reader.strict {
            return Err(ReadError::Skipped(skip));
        }
        if let Some(visitor) = &mut self.visitor {
            visitor.skip(&self.file, self.next_game_index, reason).map_err(ReadError::Output)?;
        }
        self.next_game_index += 1;
        *self.counts.skipped.entry(reason).or_default() += 1;
        self.counts.skips.push(&skip).map_err(|error| ReadError::at(&env::temp_dir())(error))?;
        self.counts.first_skip.get_or_insert(skip);
        Ok(())
    }

    fn note_damage(&mut self, damage: FileDamage) -> Result<(), ReadError> {
        if damage.fault == DamageKind::BrokenCorpus {
            return Err(ReadError::DamagedCorpus(damage));
        }
        if self.reader.strict {
            return Err(ReadError::Damaged(damage));
        }
        // Several row groups of one corpus part may each be damaged.
        if self.counts.damage.last().is_none_or(|last| last.file != damage.file) {
            self.counts.damaged_files += 1;
            if self.counts.damage.len() < ReadCounts::DAMAGE_KEPT {
                self.counts.damage.push(damage);
            }
        }
        Ok(())
    }
}

fn too_many_games() -> ReadError {
    let problem = format!("one run can read at most {} games; split the input", u32::MAX);
    ReadError::Output(std::io::Error::other(problem))
}
