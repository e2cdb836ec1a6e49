//! Reading inputs from end to end: every command's way in.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::Progress;
use moveweave_rules::{Game, GameStore, Kind};

use crate::pipeline::{self, Stages};
use crate::select::{Admission, Finding, examine};
use crate::sources::{Files, Piece, Pieces};
use crate::{Charset, Condition, ReadError, RepeatKey, Tally};

#[derive(Debug, Clone)]
pub enum Source {
    /// A file, a folder, or `-` for standard input.
    Path(PathBuf),
    /// Games that are in memory, under a name that stands in for their file.
    Games(Arc<str>, Arc<[Game]>),
}

/// A selected game and where it came from.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub file: Arc<str>,
    pub game_index: u64,
    pub game: Game,
}

/// What to read, and which games to keep. It uses as many threads as the current Rayon pool has.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    pub sources: Vec<Source>,
    pub conditions: Vec<Condition>,
    pub keep_repeats: bool,
    pub sample: Option<u64>,
    pub seed: u64,
    pub strict: bool,
    /// The charset of all text files, in place of a guess for each record.
    pub charset: Option<Charset>,
    /// Whether only the commonest kind of game is wanted, so that a sample is drawn from it alone.
    pub one_kind: bool,
    /// A folder that is being written, and so is no input even if it lies inside one.
    pub output: Option<PathBuf>,
    /// Games that an earlier share of the input had, and that are repeats here.
    pub earlier_keys: Vec<RepeatKey>,
    /// Whether to fill [`Tally::keys`].
    pub lists_keys: bool,
    pub progress: Progress,
}

impl Reader {
    /// Folds the selected games, of every kind and in no set order, into an accumulator a thread.
    /// They may lack their `tags`, which take a tenth of the time to copy.
    pub fn fold<A: Send>(
        &self,
        start: impl Fn() -> A + Sync,
        fold: impl Fn(&mut A, &[Record]) + Sync,
    ) -> Result<(Vec<A>, Tally), ReadError> {
        self.run(false, |_| Ok(()), start, fold)
    }

    /// Gives the selected games to `receive` in input order.
    pub fn for_each(
        &self,
        mut receive: impl FnMut(&Record) -> io::Result<()> + Send,
    ) -> Result<Tally, ReadError> {
        Ok(self
            .run(true, |records| records.iter().try_for_each(&mut receive), || (), |(), _| ())?
            .1)
    }

    /// The selected games of the commonest kind, if there are any.
    pub fn store(&self) -> Result<(Option<GameStore>, Tally), ReadError> {
        let (mut stores, tally) = self.stores()?;
        Ok((tally.commonest_kind().and_then(|kind| stores.remove(&kind)), tally))
    }

    /// The selected games of each kind.
    pub fn stores(&self) -> Result<(BTreeMap<Kind, GameStore>, Tally), ReadError> {
        let mut stores = BTreeMap::new();
        let keep = |records: &[Record]| {
            for Record { file, game_index, game } in records {
                let store = stores.entry(game.kind).or_insert_with(|| GameStore::new(game.kind));
                store.push(file, *game_index, game);
            }
            Ok(())
        };
        let (_, tally) = self.run(false, keep, || (), |(), _| ())?;
        Ok((stores, tally))
    }

    fn run<A: Send>(
        &self,
        keeps_tags: bool,
        mut in_order: impl FnMut(&[Record]) -> io::Result<()> + Send,
        start: impl Fn() -> A + Sync,
        fold: impl Fn(&mut A, &[Record]) + Sync,
    ) -> Result<(Vec<A>, Tally), ReadError> {
        let mut admission = Admission::new(self);
        let keeps_tags = keeps_tags || self.conditions.iter().any(Condition::reads_tags);
        let stages = Stages {
            parse: |job: Vec<Piece>| {
                let mut findings = Vec::new();
                job.into_iter()
                    .for_each(|piece| examine(piece, &self.conditions, keeps_tags, &mut findings));
                findings
            },
            admit: |findings: Vec<Finding>| {
                let records = admission.admit(findings)?;
                in_order(&records).map_err(ReadError::Output)?;
                Ok(records)
            },
            start,
            fold: |accumulator: &mut A, records: Vec<Record>| fold(accumulator, &records),
        };
        let mut accumulators =
            pipeline::run(rayon::current_num_threads(), |submit| self.produce(submit), stages)?;
        let (sample, tally) = admission.finish();
        for records in sample.chunks(1000) {
            self.progress.check()?;
            in_order(records).map_err(ReadError::Output)?;
            fold(&mut accumulators[0], records);
        }
        Ok((accumulators, tally))
    }

    fn produce(
        &self,
        submit: &mut dyn FnMut(Vec<Piece>) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        // Every path is looked up first, so that a typing error does not surface after an hour.
        let paths = self.sources.iter().filter_map(|source| match source {
            Source::Path(path) => Some(path.as_path()),
            Source::Games(..) => None,
        });
        let found = Files::find(&paths.collect::<Vec<_>>(), self.output.as_deref())?;
        let total_bytes = found.iter().map(|files| files.bytes).sum();
        let bytes_read = AtomicU64::new(0);
        let mut submit = |job| {
            self.progress.step("reading", bytes_read.load(Ordering::Relaxed), total_bytes)?;
            submit(job)
        };
        let mut pieces = Pieces::new(&mut submit, self.charset);
        let mut found = found.into_iter();
        for source in &self.sources {
            if let Source::Games(file, games) = source {
                pieces.push(Piece::File(file.clone()))?;
                games.chunks(1000).try_for_each(|games| {
                    pieces.push(Piece::Games { file: file.clone(), games: games.to_vec() })
                })?;
            } else if let Some(files) = found.next() {
                files.visit(&mut pieces, &bytes_read)?;
            }
        }
        pieces.flush()
    }
}
