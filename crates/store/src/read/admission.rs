//! The part of selection that needs input order: numbering, copies and the sample.

use std::sync::Arc;

use moveweave_formats::parse::GameOrigin;
use moveweave_formats::{DamageKind, FileDamage, ParseFailure, ReadError, Record, SkippedGame};

use super::examine::Match;
use crate::copies::{CopyFinder, Shards};
use crate::read::examine::{Examined, Finding};
use crate::read::reader::Take;
use crate::read::spool::{Spool, record_at, set_game_index};
use crate::{CopySearch, GameChooser, InputFile, ReadCounts, Reader, RecordVisitor};

pub struct Admission<'a> {
    reader: &'a Reader,
    visitor: Option<&'a mut dyn RecordVisitor>,
    tally: ReadCounts,
    chooser: GameChooser<Record>,
    /// The games so far that met the conditions.
    matches: u32,
    finder: CopyFinder,
    spool: Spool,
    shards: Shards,
    file: Arc<str>,
    next_game_index: u64,
    lines_read: u64,
}

impl<'a> Admission<'a> {
    pub fn new(reader: &'a Reader, visitor: Option<&'a mut dyn RecordVisitor>) -> Self {
        Self {
            reader,
            visitor,
            tally: ReadCounts::default(),
            chooser: GameChooser::new(reader.choice),
            matches: 0,
            finder: CopyFinder::default(),
            spool: Spool::default(),
            shards: Shards(match reader.copies {
                CopySearch::InShards(shards) => vec![Vec::new(); shards],
                _ => Vec::new(),
            }),
            file: "".into(),
            next_game_index: 0,
            lines_read: 0,
        }
    }

    /// Returns the games to use now. The others come from [`Self::finish`].
    pub fn admit(&mut self, examined: Examined) -> Result<Vec<Record>, ReadError> {
        let Examined { findings, mut records, mut spooled } = examined;
        let first_number = self.matches;
        let mut unseen = records.iter_mut();
        for finding in findings {
            match finding {
                Finding::Input(path) => {
                    self.tally.inputs.push(InputFile { path, games: 0, digest: 0 })
                }
                Finding::File(file) => {
                    self.file = file;
                    self.next_game_index = 0;
                    self.lines_read = 0;
                    self.tally.files += 1;
                }
                Finding::Match(found) => self.take_match(found, unseen.next(), &mut spooled)?,
                Finding::JoinedOpponents(names) => self.tally.add_self_game(names),
                Finding::Mismatch { moves, doubt, origin } => {
                    self.note_mismatch(origin);
                    self.count_game(moves, doubt);
                }
                Finding::Mismatches { games, moves } => {
                    self.tally.games += games;
                    self.tally.moves += moves;
                }
                Finding::RefusedText(notation, text) => {
                    if let Some(visitor) = &mut self.visitor {
                        visitor.skipped_text(notation, &text).map_err(ReadError::Output)?;
                    }
                }
                Finding::LooseText(text) => {
                    if let Some(visitor) = &mut self.visitor {
                        visitor.loose_text(&text).map_err(ReadError::Output)?;
                    }
                }
                Finding::Refused { refusal, line } => self.skip(refusal, line)?,
                Finding::Lines(lines) => self.lines_read += lines,
                Finding::OtherFile(name) => {
                    self.tally.other_files += 1;
                    if is_named_as_table(&name) {
                        self.tally.other_tables += 1;
                        self.tally.first_other_table.get_or_insert(name);
                    }
                }
                Finding::Damage(damage) => self.note_damage(damage)?,
            }
        }
        if self.reader.copies == CopySearch::Own {
            self.spool.push(&spooled, first_number..self.matches)?;
        }
        let known =
            if let CopySearch::Known(copies) = &self.reader.copies { &copies[..] } else { &[] };
        let is_copy = |place: usize| known.binary_search(&(first_number + place as u32)).is_ok();
        Ok(self.chooser.offer_all(records, is_copy, &mut self.tally))
    }

    /// Finds the copies, and gives `take` the games that were held back for that.
    /// Returns the sample, if one was asked for, in input order.
    pub fn finish(self, take: Take<'_, '_>) -> Result<(Vec<Record>, ReadCounts), ReadError> {
        let Self { reader, mut tally, mut chooser, finder, spool, shards, .. } = self;
        tally.shards = shards.0;
        if reader.copies == CopySearch::Own {
            reader.progress.step("finding copies", 0, None)?;
            tally.copies = spool.find_copies(finder)?.into();
            tally.repeats = tally.copies.dropped.len() as u64;
        }
        if reader.holds_games_back() {
            tally.matching = tally.repeats;
            spool.replay(&tally.copies.clone(), &reader.progress, &mut |records| {
                take(chooser.offer_all(records, |_| false, &mut tally))
            })?;
        }
        Ok((chooser.finish(&mut tally), tally))
    }

    #[inline]
    fn take_match(
        &mut self,
        found: Match,
        record: Option<&mut Record>,
        spooled: &mut [u8],
    ) -> Result<(), ReadError> {
        let number = self.matches;
        self.matches = number.checked_add(1).ok_or_else(too_many_games)?;
        let game_index = (!found.is_numbered).then_some(self.next_game_index);
        self.count_game(found.moves, found.doubt);
        if let Some(input) = self.tally.inputs.last_mut() {
            input.add(found.digest);
        }

        if let Some((start, game_index)) = found.spooled_at.zip(game_index) {
            set_game_index(&mut spooled[start..], game_index);
        }
        if let Some((signature, start)) = found.signature.zip(found.spooled_at) {
            let location = self.spool.end() + start as u64;
            let signature = signature.placed(number, location);
            match self.reader.copies {
                CopySearch::InShards(_) => self.shards.add(signature, record_at(spooled, start)),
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

    fn count_game(&mut self, moves: usize, doubt: Option<String>) {
        if let Some(doubt) = doubt {
            self.tally.doubts += 1;
            let placed = || format!("{} (game_index {}): {doubt}", self.file, self.next_game_index);
            self.tally.first_doubt.get_or_insert_with(placed);
        }
        self.next_game_index += 1;
        self.tally.games += 1;
        self.tally.moves += moves as u64;
    }

    fn skip(
        &mut self,
        ParseFailure { reason, move_number, detail, .. }: ParseFailure,
        line: u64,
    ) -> Result<(), ReadError> {
        let line = self.lines_read + line + 1;
        let skip = SkippedGame {
            file: self.file.to_string(),
            game_index: self.next_game_index,
            line,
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
        *self.tally.skipped.entry(reason).or_default() += 1;
        self.tally.skips.push(&skip).map_err(skip_log_failed)?;
        self.tally.first_skip.get_or_insert(skip);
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
        if self.tally.damage.last().is_none_or(|last| last.file != damage.file) {
            self.tally.damaged_files += 1;
            if self.tally.damage.len() < ReadCounts::DAMAGE_KEPT {
                self.tally.damage.push(damage);
            }
        }
        Ok(())
    }
}

fn skip_log_failed(error: std::io::Error) -> ReadError {
    ReadError::at(&std::env::temp_dir())(error)
}

fn too_many_games() -> ReadError {
    let problem = format!("one run takes at most {} games; divide the input", u32::MAX);
    ReadError::Output(std::io::Error::other(problem))
}

/// Such a file may well hold games, under a column's name that is not known.
fn is_named_as_table(file: &str) -> bool {
    let endings = ["csv", "tsv", "json", "jsonl", "ndjson", "parquet"];
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let is_one = |part: &str| endings.iter().any(|ending| part.eq_ignore_ascii_case(ending));
    !name.starts_with(['.', '_']) && name.split('.').skip(1).any(is_one)
}
