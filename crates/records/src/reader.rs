//! Reading inputs from end to end: every command's way in.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_progress::Progress;
use moveweave_rules::names::Aliases;
use moveweave_rules::{Game, KeepTags, Shelf, ShelvedGame, Shelver};

use crate::formats::table::ColumnNames;
use crate::pipeline::{self, Stages, Submit, Task, Worker};
use crate::relay::{InOrder, lock};
use crate::select::{Admission, Examiner, Wanted};
use crate::sources::{Files, Piece, Pieces, Run, SavedPipe, visit_bytes};
use crate::{Charset, Choice, Condition, Fields, ReadError, Relay, Scribe, Tally, require_suited};

#[derive(Debug, Clone)]
pub enum Source {
    /// A file, a folder, or `-` for standard input.
    Path(PathBuf),
    /// The contents of a file, and a name for it.
    Bytes { name: Arc<str>, bytes: Arc<[u8]> },
    /// What a pipe gave.
    Saved(SavedPipe),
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
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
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

/// Where a reading learns which of its games are copies.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum CopySearch {
    /// The reading finds them itself.
    #[default]
    Own,
    /// The caller will find them, so every game counts for now.
    Later,
    /// The input is a share on a cluster, whose games go to so many [`Tally::shards`].
    InShards(usize),
    /// The input is a share on a cluster, and the shards found the copies of these sorted numbers.
    Known(Vec<u32>),
}

/// What to read, and which games to keep. It uses as many threads as the current Rayon pool has.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    pub sources: Vec<Source>,
    pub conditions: Vec<Condition>,
    /// Without them, games that were read earlier keep those that they had.
    pub aliases: Option<Arc<Aliases>>,
    /// A player for [`Tally::remarks`], beside those of the conditions.
    pub sought_player: Option<String>,
    pub choice: Choice,
    pub strict: bool,
    /// The charset of all text files, in place of a guess for each record.
    pub charset: Option<Charset>,
    /// A folder that is being written, and so is no input even if it lies inside one.
    pub output: Option<PathBuf>,
    /// The column of a table that has the moves, in place of the usual ones.
    pub moves_column: Option<Arc<str>>,
    pub copies: CopySearch,
    /// Whether the intact parts of a corpus may be read while another is missing.
    pub salvages: bool,
    pub progress: Progress,
}

/// Takes selected games in input order, and gives what is left to do for any thread.
pub(crate) type Take<'a, 't> = &'a mut (dyn FnMut(Vec<Record>) -> io::Result<Vec<Task<'t>>> + Send);

impl Reader {
    /// Folds the selected games, of every kind and in no set order, into an accumulator a thread.
    /// The games may lack any field that `fields` does not name.
    pub fn fold<A: Default + Send>(
        &self,
        fields: Fields,
        fold: impl Fn(&mut A, &[Record], Worker) + Sync,
    ) -> Result<(Vec<A>, Tally), ReadError> {
        let sums: Vec<Mutex<A>> =
            (0..rayon::current_num_threads()).map(|_| <_>::default()).collect();
        let add = &|records: &[Record], by: Worker| fold(&mut lock(&sums[by.number]), records, by);
        let tally = self.run(Wanted::Game(fields), None, &mut |records| {
            Ok(vec![Box::new(move |worker| {
                add(&records, worker);
                Ok(())
            })])
        })?;
        let sums =
            sums.into_iter().map(|sum| sum.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok((sums.collect(), tally))
    }

    /// Passes the selected games, with at least these fields, through a relay.
    pub fn relay<B: Send, T: Send>(
        &self,
        fields: Fields,
        relay: Relay<'_, B, T>,
    ) -> Result<Tally, ReadError> {
        let Relay { gather, work, receive } = relay;
        let in_order = &InOrder::new(receive, 4 * rayon::current_num_threads());
        let mut numbers = 0..;
        self.run(Wanted::Game(fields), None, &mut |records| {
            let task = |(batch, number)| -> Task<'_> {
                Box::new(move |_| in_order.make(number, || work(batch)).map_err(ReadError::Output))
            };
            Ok(gather(records).into_iter().zip(&mut numbers).map(task).collect())
        })
    }

    /// Gives the selected games to `receive` in input order.
    pub fn for_each(
        &self,
        fields: Fields,
        receive: &mut (dyn FnMut(&Record) -> io::Result<()> + Send),
    ) -> Result<Tally, ReadError> {
        self.run(Wanted::Game(fields), None, &mut |records| {
            records.iter().try_for_each(&mut *receive).map(|()| freeing(records))
        })
    }

    /// Only the account.
    pub fn count(&self) -> Result<Tally, ReadError> {
        self.for_each(Fields::PLAY, &mut |_| Ok(()))
    }

    /// Tells `scribe` of every record, with its text. The choice plays no part in that.
    pub fn dictate(&self, scribe: &mut dyn Scribe) -> Result<Tally, ReadError> {
        self.run(Wanted::Text, Some(scribe), &mut |records| Ok(freeing(records)))
    }

    /// Keeps the selected games in memory, in input order.
    pub fn shelve(&self, keep_tags: KeepTags) -> Result<(Arc<Shelf>, Tally), ReadError> {
        let mut shelver = Shelver::new(keep_tags);
        let tally = self.for_each(Fields::of_shelf(keep_tags), &mut |record| {
            shelver.push(&record.file, record.game_index, &record.game);
            Ok(())
        })?;
        Ok((shelver.finish(), tally))
    }

    pub(crate) fn column_names(&self) -> ColumnNames {
        ColumnNames { moves: self.moves_column.clone() }
    }

    /// Returns whether the games must wait until the whole input shows which of them count.
    pub(crate) fn holds_games_back(&self) -> bool {
        self.copies == CopySearch::Own && !self.choice.keep_repeats
    }

    fn run<'a>(
        &'a self,
        wanted: Wanted,
        scribe: Option<&'a mut dyn Scribe>,
        take: Take<'_, '_>,
    ) -> Result<Tally, ReadError> {
        // Every path is looked up first, so that a typing error does not surface after an hour.
        let paths = self.sources.iter().filter_map(|source| match source {
            Source::Path(path) => Some(path.as_path()),
            Source::Bytes { .. } | Source::Saved(_) | Source::Shelved { .. } => None,
        });
        let found = Files::find(&paths.collect::<Vec<_>>(), self.output.as_deref(), self.salvages)?;
        let stretches = self.stretches(&found);
        let meter = Meter { done: Mutex::new(0), total: found.iter().map(|all| all.bytes).sum() };

        let examiner = Examiner::new(self, wanted);
        let mut admission = Admission::new(self, scribe);
        let stages = Stages {
            can_start_early: &Vec::from_iter(stretches.iter().map(Stretch::can_start_early)),
            produce: &|number, submit| self.produce(&stretches[number], &meter, submit),
            parse: &|job| examiner.examine(job),
            admit: &mut |findings| take(admission.admit(findings)?).map_err(ReadError::Output),
        };
        pipeline::run(rayon::current_num_threads(), stages)?;

        let remarks = examiner.remarks();
        // A cluster's share may lack a kind of game that the whole input has.
        if matches!(self.copies, CopySearch::Own | CopySearch::Later) {
            let kinds = Vec::from_iter(remarks.kinds.iter().copied());
            require_suited(&self.conditions, &kinds).map_err(ReadError::Unsuited)?;
        }
        let (sample, mut tally) = admission.finish(take)?;
        tally.remarks = remarks;
        let mut sample = sample.into_iter();
        while sample.len() > 0 {
            self.progress.check()?;
            let tasks = take(sample.by_ref().take(1000).collect()).map_err(ReadError::Output)?;
            tasks.into_iter().try_for_each(|task| task(Worker::default()))?;
        }
        Ok(tally)
    }

    /// `found` has the files of each source that is a path.
    fn stretches<'a>(&'a self, found: &'a [Files]) -> Vec<Stretch<'a>> {
        let mut found = found.iter();
        let mut stretches = Vec::new();
        for source in &self.sources {
            match source {
                Source::Path(_) => {
                    stretches
                        .extend(found.next().into_iter().flat_map(Files::runs).map(Stretch::Files));
                }
                Source::Bytes { name, bytes } => stretches.push(Stretch::Bytes { name, bytes }),
                Source::Saved(pipe) => stretches.push(Stretch::Saved(pipe)),
                Source::Shelved { shelf, files, reading } => {
                    stretches.push(Stretch::Shelved { shelf, files, reading });
                }
            }
        }
        stretches
    }

    #[inline(never)]
    fn produce(
        &self,
        stretch: &Stretch<'_>,
        meter: &Meter,
        submit: Submit<'_, Vec<Piece>>,
    ) -> Result<(), ReadError> {
        let bytes_read = AtomicU64::new(0);
        let mut bytes_told = 0;
        let mut submit = |job, bytes| {
            let bytes_read = bytes_read.load(Ordering::Relaxed);
            let mut done = lock(&meter.done);
            *done += bytes_read - std::mem::replace(&mut bytes_told, bytes_read);
            self.progress.step("reading", *done, meter.total)?;
            drop(done);
            submit(job, bytes)
        };

        let mut pieces = Pieces::new(&mut submit, self);
        match *stretch {
            Stretch::Files(run) => run.visit(&mut pieces, &bytes_read)?,
            Stretch::Bytes { name, bytes } => {
                pieces.push(Piece::Input(PathBuf::new()))?;
                visit_bytes(name, bytes.clone(), &mut pieces)?;
            }
            Stretch::Saved(pipe) => {
                pieces.push(Piece::Input(pipe.path().into()))?;
                pipe.visit(&mut pieces)?;
            }
            Stretch::Shelved { shelf, files, reading } => {
                pieces.push(Piece::EarlierReading(reading.clone()))?;
                files.iter().try_for_each(|file| file.visit(shelf, &mut pieces))?;
            }
        }
        pieces.finish()
    }
}

/// Even that is worth leaving to any thread.
fn freeing(records: Vec<Record>) -> Vec<Task<'static>> {
    vec![Box::new(move |_| {
        drop(records);
        Ok(())
    })]
}

/// What one thread unpacks.
enum Stretch<'a> {
    Files(Run<'a>),
    Bytes { name: &'a str, bytes: &'a Arc<[u8]> },
    Saved(&'a SavedPipe),
    Shelved { shelf: &'a Arc<Shelf>, files: &'a [ShelvedFile], reading: &'a Arc<Tally> },
}

impl Stretch<'_> {
    fn can_start_early(&self) -> bool {
        !matches!(self, Self::Files(run) if !run.is_on_disk())
    }
}

/// The bytes that all threads have taken from the disk.
struct Meter {
    done: Mutex<u64>,
    total: Option<u64>,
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
