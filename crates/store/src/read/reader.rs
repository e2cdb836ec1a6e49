//! Reading inputs from end to end: every command's way in.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_formats::parse::table::ColumnNames;
use moveweave_formats::sources::{
    FileList, FileRun, InputChunk, InputChunker, SavedPipe, visit_bytes,
};
use moveweave_formats::{Charset, NeededFields, OrderedParallelMap, ReadError, Record};
use moveweave_progress::Progress;
use moveweave_rules::names::Aliases;

use crate::condition::{Condition, require_suited};
use crate::read::admission::Admission;
use crate::read::examine::{Examiner, Wanted};
use crate::read::in_order::{InOrder, lock};
use crate::read::pipeline::{self, Stages, Submit, Task, Worker};
use crate::{ReadCounts, RecordVisitor, SelectionPlan};

#[derive(Debug, Clone)]
pub enum FileSource {
    /// A file, a folder, or `-` for standard input.
    Path(PathBuf),
    /// The contents of a file, and a name for it.
    Bytes { name: Arc<str>, bytes: Arc<[u8]> },
    /// What a pipe gave.
    Saved(SavedPipe),
}

/// Where a reading learns which of its games are copies.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum CopySearch {
    /// The reading finds them itself.
    #[default]
    Own,
    /// The caller will find them, so every game counts for now.
    Later,
    /// The input is a share on a cluster, whose games go to so many [`ReadCounts::shards`].
    InShards(usize),
    /// The input is a share on a cluster, and the shards found the copies of these sorted numbers.
    Known(Vec<u32>),
}

/// What to read, and which games to keep. It uses as many threads as the current Rayon pool has.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    pub sources: Vec<FileSource>,
    pub conditions: Vec<Condition>,
    pub aliases: Option<Arc<Aliases>>,
    /// A player for [`ReadCounts::remarks`], beside those of the conditions.
    pub sought_player: Option<String>,
    pub choice: SelectionPlan,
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
    pub fn fold_on_each_thread<A: Default + Send>(
        &self,
        fields: NeededFields,
        fold: impl Fn(&mut A, &[Record], Worker) + Sync,
    ) -> Result<(Vec<A>, ReadCounts), ReadError> {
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
        fields: NeededFields,
        relay: OrderedParallelMap<'_, B, T>,
    ) -> Result<ReadCounts, ReadError> {
        let OrderedParallelMap { gather, work, receive } = relay;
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
        fields: NeededFields,
        receive: &mut (dyn FnMut(&Record) -> io::Result<()> + Send),
    ) -> Result<ReadCounts, ReadError> {
        self.run(Wanted::Game(fields), None, &mut |records| {
            records.iter().try_for_each(&mut *receive).map(|()| freeing(records))
        })
    }

    /// Tells `visitor` of every record, with its text. The choice plays no part in that.
    pub(crate) fn visit_records(
        &self,
        visitor: &mut dyn RecordVisitor,
    ) -> Result<ReadCounts, ReadError> {
        self.run(Wanted::Text, Some(visitor), &mut |records| Ok(freeing(records)))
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
        visitor: Option<&'a mut dyn RecordVisitor>,
        take: Take<'_, '_>,
    ) -> Result<ReadCounts, ReadError> {
        // Every path is looked up first, so that a typing error does not surface after an hour.
        let paths = self.sources.iter().filter_map(|source| match source {
            FileSource::Path(path) => Some(path.as_path()),
            FileSource::Bytes { .. } | FileSource::Saved(_) => None,
        });
        let found =
            FileList::find(&paths.collect::<Vec<_>>(), self.output.as_deref(), self.salvages)?;
        let stretches = self.stretches(&found);
        let meter = Meter { done: Mutex::new(0), total: found.iter().map(|all| all.bytes).sum() };

        let examiner = Examiner::new(self, wanted);
        let mut admission = Admission::new(self, visitor);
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
    fn stretches<'a>(&'a self, found: &'a [FileList]) -> Vec<Stretch<'a>> {
        let mut found = found.iter();
        let mut stretches = Vec::new();
        for source in &self.sources {
            match source {
                FileSource::Path(_) => {
                    stretches.extend(
                        found.next().into_iter().flat_map(FileList::runs).map(Stretch::Files),
                    );
                }
                FileSource::Bytes { name, bytes } => stretches.push(Stretch::Bytes { name, bytes }),
                FileSource::Saved(pipe) => stretches.push(Stretch::Saved(pipe)),
            }
        }
        stretches
    }

    #[inline(never)]
    fn produce(
        &self,
        stretch: &Stretch<'_>,
        meter: &Meter,
        submit: Submit<'_, Vec<InputChunk>>,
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

        let mut pieces = InputChunker::new(&mut submit, self.charset, self.column_names());
        match *stretch {
            Stretch::Files(run) => run.visit(&mut pieces, &bytes_read)?,
            Stretch::Bytes { name, bytes } => {
                pieces.push(InputChunk::Input(PathBuf::new()))?;
                visit_bytes(name, bytes.clone(), &mut pieces)?;
            }
            Stretch::Saved(pipe) => {
                pieces.push(InputChunk::Input(pipe.path().into()))?;
                pipe.visit(&mut pieces)?;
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
    Files(FileRun<'a>),
    Bytes { name: &'a str, bytes: &'a Arc<[u8]> },
    Saved(&'a SavedPipe),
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
