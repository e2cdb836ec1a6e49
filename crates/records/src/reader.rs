//! Reading inputs from end to end: every command's way in.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::Progress;
use moveweave_rules::names::Aliases;
use moveweave_rules::{Game, KeepTags, Shelf, ShelvedGame, Shelver};

use crate::pipeline::{self, Stages};
use crate::select::{Admission, Examiner, Finding, Wanted};
use crate::sources::{Files, Piece, Pieces, visit_bytes};
use crate::{Charset, Choice, Condition, ReadError, RepeatKey, Scribe, Tally};

#[derive(Debug, Clone)]
pub enum Source {
    /// A file, a folder, or `-` for standard input.
    Path(PathBuf),
    /// The contents of a file, and a name for it.
    Bytes { name: Arc<str>, bytes: Arc<[u8]> },
    /// Some games that were read earlier.
    Shelved { shelf: Arc<Shelf>, files: Vec<ShelvedFile>, reading: Arc<Tally> },
}

/// Rows of a shelf that came from one file on disk.
#[derive(Debug, Clone)]
pub struct ShelvedFile {
    /// Empty if it is not known.
    pub path: PathBuf,
    pub rows: Vec<u32>,
}

/// A selected game and where it came from.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub file: Arc<str>,
    pub game_index: u64,
    pub game: Game,
}

impl Record {
    pub fn of_shelved(game: ShelvedGame<'_>) -> Self {
        Self { file: game.file_name().clone(), game_index: game.game_index(), game: game.to_game() }
    }
}

/// What to read, and which games to keep. It uses as many threads as the current Rayon pool has.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    pub sources: Vec<Source>,
    pub conditions: Vec<Condition>,
    /// Without them, games that were read earlier keep those that they had.
    pub aliases: Option<Arc<Aliases>>,
    /// A player for [`Tally::sought_players`], beside those of the conditions.
    pub sought_player: Option<String>,
    pub choice: Choice,
    pub strict: bool,
    /// The charset of all text files, in place of a guess for each record.
    pub charset: Option<Charset>,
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
        self.run(KeepTags::No, None, |_| Ok(()), start, fold)
    }

    /// Gives the selected games to `receive` in input order.
    pub fn for_each(
        &self,
        mut receive: impl FnMut(&Record) -> io::Result<()> + Send,
    ) -> Result<Tally, ReadError> {
        let in_order = |records: &[Record]| records.iter().try_for_each(&mut receive);
        let (_, tally) = self.run(KeepTags::Yes, None, in_order, || (), |(), _| ())?;
        Ok(tally)
    }

    /// Tells `scribe` of every record, with its text. The choice plays no part in that.
    pub fn dictate(&self, scribe: &mut dyn Scribe) -> Result<Tally, ReadError> {
        let (_, tally) = self.run(KeepTags::Yes, Some(scribe), |_| Ok(()), || (), |(), _| ())?;
        Ok(tally)
    }

    /// Keeps the selected games in memory, in input order.
    pub fn shelve(&self, keep_tags: KeepTags) -> Result<(Arc<Shelf>, Tally), ReadError> {
        let mut shelver = Shelver::new(keep_tags);
        let shelve = |records: &[Record]| {
            for Record { file, game_index, game } in records {
                shelver.push(file, *game_index, game);
            }
            Ok(())
        };
        let (_, tally) = self.run(keep_tags, None, shelve, || (), |(), _| ())?;
        Ok((shelver.finish(), tally))
    }

    fn run<'a, A: Send>(
        &'a self,
        keep_tags: KeepTags,
        scribe: Option<&'a mut dyn Scribe>,
        mut in_order: impl FnMut(&[Record]) -> io::Result<()> + Send,
        start: impl Fn() -> A + Sync,
        fold: impl Fn(&mut A, &[Record]) + Sync,
    ) -> Result<(Vec<A>, Tally), ReadError> {
        let wanted = if scribe.is_some() { Wanted::Text } else { Wanted::Game(keep_tags) };
        let examiner = Examiner::new(self, wanted);
        let mut admission = Admission::new(self, scribe);
        let stages = Stages {
            parse: |job: Vec<Piece>| examiner.examine(job),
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
        let (sample, mut tally) = admission.finish();
        tally.sought_players = examiner.sought_players();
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
            Source::Bytes { .. } | Source::Shelved { .. } => None,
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
            match source {
                Source::Path(_) => {
                    let files = found.next().expect("each path was looked up");
                    files.visit(&mut pieces, &bytes_read)?;
                }
                Source::Bytes { name, bytes } => {
                    pieces.push(Piece::Input(PathBuf::new()))?;
                    visit_bytes(name, bytes.clone(), &mut pieces)?;
                }
                Source::Shelved { shelf, files, reading } => {
                    pieces.push(Piece::EarlierReading(reading.clone()))?;
                    for file in files {
                        file.visit(shelf, &mut pieces)?;
                    }
                }
            }
        }
        pieces.flush()
    }
}

impl ShelvedFile {
    fn visit(&self, shelf: &Arc<Shelf>, pieces: &mut Pieces<'_>) -> Result<(), ReadError> {
        pieces.push(Piece::Input(self.path.clone()))?;
        for rows in self.rows.chunks(1000) {
            pieces.push(Piece::Shelved { shelf: shelf.clone(), rows: rows.to_vec() })?;
        }
        Ok(())
    }
}
