//! Runs a reader from its sources to its last selected game.

use std::io;
use std::sync::{Mutex, PoisonError};

use moveweave_formats::sources::FileList;
use moveweave_formats::{GameRecord, NeededFields, OrderedParallelMap, ReadError};

use super::commit::ParsedGameCollector;
use super::in_order::InOrderQueue;
use super::parse::ParseJobRunner;
use super::pipeline::{self, PipelineTask, ReadPipelineStages, RecordConsumer, WorkerThread};
use super::reader::{ByteProgress, DuplicateSearch, FileSource, GameReader, InputPartToUnpack};
use super::visitor::RecordVisitor;
use crate::ReadCounts;
use crate::condition::require_suited;
use crate::lock::lock;

impl GameReader {
    /// Folds the selected games, of every kind and in no set order, into one accumulator for each
    /// thread. The games may lack any field that `fields` does not name.
    pub fn fold_on_each_thread<A: Default + Send>(
        &self,
        fields: NeededFields,
        fold: impl Fn(&mut A, &[GameRecord], WorkerThread) + Sync,
    ) -> Result<(Vec<A>, ReadCounts), ReadError> {
        let sums: Vec<Mutex<A>> =
            (0..rayon::current_num_threads()).map(|_| <_>::default()).collect();
        let (fold, by_thread) = (&fold, &sums);
        let counts = self.run(fields, None, &mut |records| {
            Ok(vec![Box::new(move |worker: WorkerThread| {
                fold(&mut lock(&by_thread[worker.number]), &records, worker);
                Ok(())
            })])
        })?;
        let sums =
            sums.into_iter().map(|sum| sum.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok((sums.collect(), counts))
    }

    /// Maps the selected games, with at least these fields, on all threads, and keeps their order.
    pub(crate) fn map_in_order<B: Send, T: Send>(
        &self,
        fields: NeededFields,
        map: OrderedParallelMap<'_, B, T>,
    ) -> Result<ReadCounts, ReadError> {
        let OrderedParallelMap { gather, work, receive } = map;
        let in_order = &InOrderQueue::new(receive, 4 * rayon::current_num_threads());
        let mut numbers = 0..;
        self.run(fields, None, &mut |records| {
            let task = |(batch, number)| -> PipelineTask<'_> {
                Box::new(move |_| in_order.make(number, || work(batch)).map_err(ReadError::Output))
            };
            Ok(gather(records).into_iter().zip(&mut numbers).map(task).collect())
        })
    }

    /// Gives the selected games to `receive` in input order.
    pub fn for_each(
        &self,
        fields: NeededFields,
        receive: &mut (dyn FnMut(&GameRecord) -> io::Result<()> + Send),
    ) -> Result<ReadCounts, ReadError> {
        self.run(fields, None, &mut |records| {
            records.iter().try_for_each(&mut *receive).map(|()| drop_task(records))
        })
    }

    /// Gives `visitor` every record with its text, whatever the reader's `choice` would drop.
    pub(crate) fn visit_records(
        &self,
        visitor: &mut dyn RecordVisitor,
    ) -> Result<ReadCounts, ReadError> {
        self.run(NeededFields::ALL, Some(visitor), &mut |records| Ok(drop_task(records)))
    }

    fn run<'a>(
        &'a self,
        fields: NeededFields,
        visitor: Option<&'a mut dyn RecordVisitor>,
        take: RecordConsumer<'_, '_>,
    ) -> Result<ReadCounts, ReadError> {
        // Every path is looked up first, so that a typing error does not surface after an hour.
        let paths = self.sources.iter().filter_map(|source| match source {
            FileSource::Path(path) => Some(path.as_path()),
            FileSource::Bytes { .. } | FileSource::Saved(_) => None,
        });
        let found =
            FileList::find(&paths.collect::<Vec<_>>(), self.output.as_deref(), self.salvages)?;
        let parts = self.parts(&found);
        let bytes_done =
            ByteProgress { done: Mutex::new(0), total: found.iter().map(|all| all.bytes).sum() };

        let runner = ParseJobRunner::new(self, fields, visitor.is_some());
        let mut collector = ParsedGameCollector::new(self, visitor);
        let stages = ReadPipelineStages {
            can_start_early: &Vec::from_iter(parts.iter().map(InputPartToUnpack::can_start_early)),
            produce: &|number, submit| self.produce(&parts[number], &bytes_done, submit),
            parse: &|job| runner.parse(job),
            commit: &mut |job| take(collector.commit(job)?).map_err(ReadError::Output),
        };
        pipeline::run(rayon::current_num_threads(), stages)?;

        let remarks = runner.remarks();
        // One cluster worker's part may lack a kind of game that the whole input has.
        if matches!(self.copies, DuplicateSearch::Own | DuplicateSearch::Later) {
            let kinds = Vec::from_iter(remarks.kinds.iter().copied());
            require_suited(&self.conditions, &kinds).map_err(ReadError::Unsuited)?;
        }
        let (sample, mut counts) = collector.finish(take)?;
        counts.remarks = remarks;
        let mut sample = sample.into_iter();
        while sample.len() > 0 {
            self.progress.check()?;
            let tasks = take(sample.by_ref().take(1000).collect()).map_err(ReadError::Output)?;
            tasks.into_iter().try_for_each(|task| task(WorkerThread::default()))?;
        }
        Ok(counts)
    }
}

/// Returns a task that frees the records, which is worth moving off the in-order stage.
fn drop_task(records: Vec<GameRecord>) -> Vec<PipelineTask<'static>> {
    vec![Box::new(move |_| {
        drop(records);
        Ok(())
    })]
}
