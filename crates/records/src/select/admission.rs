//! The part of selection that needs input order: numbering, repeats and the sample.

use std::sync::Arc;

use super::{Chooser, Finding};
use crate::formats::Origin;
use crate::{Damage, Fault, InputFile, ReadError, Reader, Record, Refusal, Scribe, Skip, Tally};

pub struct Admission<'a> {
    reader: &'a Reader,
    scribe: Option<&'a mut dyn Scribe>,
    tally: Tally,
    chooser: Chooser<Record>,
    file: Arc<str>,
    next_game_index: u64,
    lines_read: u64,
    earlier_readings: Vec<Arc<Tally>>,
}

impl<'a> Admission<'a> {
    pub fn new(reader: &'a Reader, scribe: Option<&'a mut dyn Scribe>) -> Self {
        Self {
            reader,
            scribe,
            tally: Tally::default(),
            chooser: Chooser::new(reader.choice, &reader.earlier_keys),
            file: "".into(),
            next_game_index: 0,
            lines_read: 0,
            earlier_readings: Vec::new(),
        }
    }

    /// The games to use now. Those of a sample come from [`Self::finish`].
    pub fn admit(&mut self, findings: Vec<Finding>) -> Result<Vec<Record>, ReadError> {
        let keys = findings.iter().filter_map(|finding| match finding {
            Finding::Match { key, .. } => Some(*key),
            _ => None,
        });
        let mut are_repeats = self.chooser.are_repeats(keys).into_iter();
        let mut records = Vec::with_capacity(findings.len());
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
                Finding::Match { mut record, is_numbered, key, text } => {
                    if !is_numbered {
                        record.game_index = self.next_game_index;
                    }
                    self.count_game(record.game.moves.len(), record.game.doubt.take());
                    if let Some(input) = self.tally.inputs.last_mut() {
                        input.add(key);
                    }
                    if let Some((scribe, text)) = self.scribe.as_mut().zip(text) {
                        scribe.game(&record, key, &text).map_err(ReadError::Output)?;
                    }
                    let kind = record.game.kind;
                    let is_repeat = are_repeats.next() == Some(true);
                    records.extend(self.chooser.offer(record, kind, is_repeat, &mut self.tally));
                }
                Finding::Mismatch { moves, doubt, origin } => {
                    self.note_mismatch(origin);
                    self.count_game(moves, doubt);
                }
                Finding::Mismatches { games, moves } => {
                    self.tally.games += games;
                    self.tally.moves += moves;
                }
                Finding::RefusedText(notation, text) => {
                    if let Some(scribe) = &mut self.scribe {
                        scribe.skipped_text(notation, &text).map_err(ReadError::Output)?;
                    }
                }
                Finding::LooseText(text) => {
                    if let Some(scribe) = &mut self.scribe {
                        scribe.loose_text(&text).map_err(ReadError::Output)?;
                    }
                }
                Finding::Refused { refusal, line } => self.skip(refusal, line)?,
                Finding::Lines(lines) => self.lines_read += lines,
                Finding::OtherFile(name) => {
                    self.tally.other_files += 1;
                    self.tally.first_other_file.get_or_insert(name);
                }
                Finding::Damage(damage) => self.note_damage(damage)?,
                Finding::EarlierReading(reading) => self.note_earlier_reading(reading)?,
            }
        }
        Ok(records)
    }

    /// The sample, if one was asked for, in input order.
    pub fn finish(mut self) -> (Vec<Record>, Tally) {
        if self.reader.lists_keys {
            self.tally.keys = self.chooser.keys();
        }
        let sample = self.chooser.finish(&mut self.tally);
        (sample, self.tally)
    }

    fn note_mismatch(&mut self, origin: Option<Origin>) {
        match (&mut self.scribe, origin) {
            (Some(scribe), Some(origin)) => scribe.mismatch(&origin.file, origin.game_index),
            (Some(scribe), None) => scribe.mismatch(&self.file, self.next_game_index),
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
        Refusal { reason, move_number, detail, .. }: Refusal,
        line: u64,
    ) -> Result<(), ReadError> {
        let line = self.lines_read + line + 1;
        let skip = Skip {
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
        if let Some(scribe) = &mut self.scribe {
            scribe.skip(&self.file, self.next_game_index, reason).map_err(ReadError::Output)?;
        }
        self.next_game_index += 1;
        *self.tally.skipped.entry(reason).or_default() += 1;
        self.tally.skips.push(&skip).map_err(skip_log_failed)?;
        self.tally.first_skip.get_or_insert(skip);
        Ok(())
    }

    /// Its games are counted as they pass. Several selections may come from one reading.
    fn note_earlier_reading(&mut self, reading: Arc<Tally>) -> Result<(), ReadError> {
        if !self.earlier_readings.iter().any(|known| Arc::ptr_eq(known, &reading)) {
            self.tally.add_files_and_faults(&reading).map_err(skip_log_failed)?;
            self.earlier_readings.push(reading);
        }
        Ok(())
    }

    fn note_damage(&mut self, damage: Damage) -> Result<(), ReadError> {
        if damage.fault == Fault::BrokenCorpus {
            return Err(ReadError::DamagedCorpus(damage));
        }
        if self.reader.strict {
            return Err(ReadError::Damaged(damage));
        }
        // Several row groups of one corpus part may each be damaged.
        if self.tally.damage.last().is_none_or(|last| last.file != damage.file) {
            self.tally.damaged_files += 1;
            if self.tally.damage.len() < Tally::DAMAGE_KEPT {
                self.tally.damage.push(damage);
            }
        }
        Ok(())
    }
}

fn skip_log_failed(error: std::io::Error) -> ReadError {
    ReadError::at(&std::env::temp_dir())(error)
}
