//! The part of selection that needs input order: numbering, repeats and the sample.

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_rules::Kind;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Finding;
use super::repeats::SeenGames;
use crate::{Damage, Fault, InputFile, ReadError, Reader, Record, Refusal, Skip, Tally};

pub struct Admission<'a> {
    reader: &'a Reader,
    tally: Tally,
    seen: SeenGames,
    file: Arc<str>,
    next_game_index: u64,
    lines_read: u64,
    /// The games with the smallest random tickets so far, by ticket and then place in the input.
    samples: BTreeMap<Option<Kind>, BTreeMap<(u64, u64), Record>>,
}

impl<'a> Admission<'a> {
    pub fn new(reader: &'a Reader) -> Self {
        let mut seen = SeenGames::default();
        reader.earlier_keys.iter().for_each(|&key| _ = seen.insert(key));
        Self {
            reader,
            tally: Tally::default(),
            seen,
            file: "".into(),
            next_game_index: 0,
            lines_read: 0,
            samples: BTreeMap::new(),
        }
    }

    /// The games to use now. Those of a sample come from [`Self::finish`].
    pub fn admit(&mut self, findings: Vec<Finding>) -> Result<Vec<Record>, ReadError> {
        let mut records = Vec::with_capacity(findings.len());
        for finding in findings {
            match finding {
                Finding::Input(path) => {
                    self.tally.inputs.push(InputFile { path, games: 0, digest: 0 })
                }
                Finding::File(file) => {
                    (self.file, self.next_game_index, self.lines_read) = (file, 0, 0);
                    self.tally.files += 1;
                }
                Finding::Match { mut record, is_numbered, key } => {
                    if !is_numbered {
                        record.game_index = self.next_game_index;
                    }
                    self.count_game(record.game.moves.len(), record.game.doubt.take());
                    self.tally.matching += 1;
                    if let Some(input) = self.tally.inputs.last_mut() {
                        input.games += 1;
                        input.digest = input.digest.wrapping_add(key.bits());
                    }
                    let is_repeat = !self.seen.insert(key);
                    self.tally.repeats += u64::from(is_repeat);
                    if !is_repeat || self.reader.keep_repeats {
                        self.select(record, &mut records);
                    }
                }
                Finding::Mismatch { moves, doubt } => self.count_game(moves, doubt),
                Finding::Refused { refusal, line } => self.skip(refusal, line)?,
                Finding::Lines(lines) => self.lines_read += lines,
                Finding::OtherFile(name) => {
                    self.tally.other_files += 1;
                    self.tally.first_other_file.get_or_insert(name);
                }
                Finding::Damage(damage) => self.note_damage(damage)?,
            }
        }
        Ok(records)
    }

    /// The sample, if one was asked for, in input order.
    pub fn finish(mut self) -> (Vec<Record>, Tally) {
        let kind = self.tally.commonest_kind().filter(|_| self.reader.one_kind);
        let available =
            kind.map_or(self.tally.kinds.values().sum(), |kind| self.tally.kinds[&kind]);
        self.tally.selected = available.min(self.reader.sample.unwrap_or(u64::MAX));
        if self.reader.lists_keys {
            self.tally.keys = self.seen.keys().collect();
        }
        let mut sample: Vec<_> =
            self.samples.remove(&kind).unwrap_or_default().into_iter().collect();
        sample.sort_unstable_by_key(|&((_, place), _)| place);
        (sample.into_iter().map(|(_, record)| record).collect(), self.tally)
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

    fn select(&mut self, record: Record, records: &mut Vec<Record>) {
        let kind = record.game.kind;
        let of_its_kind = self.tally.kinds.entry(kind).or_default();
        *of_its_kind += 1;
        let Some(size) = self.reader.sample else { return records.push(record) };
        // The ticket ignores games that were not selected, so a corpus gives the sample of its sources.
        let drawn = [*of_its_kind, kind.size().map_or(0, u64::from)].map(u64::to_le_bytes);
        let ticket = xxh3_64_with_seed(drawn.as_flattened(), self.reader.seed);
        let sample = self.samples.entry(self.reader.one_kind.then_some(kind)).or_default();
        sample.insert((ticket, self.tally.matching), record);
        if sample.len() as u64 > size {
            sample.pop_last();
        }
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
        self.next_game_index += 1;
        *self.tally.skipped.entry(reason).or_default() += 1;
        self.tally
            .skips
            .push(&skip)
            .map_err(|error| ReadError::at(&std::env::temp_dir())(error))?;
        self.tally.first_skip.get_or_insert(skip);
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
