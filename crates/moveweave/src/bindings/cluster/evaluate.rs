//! `evaluate` on a cluster. The client reads the games and keeps the cache, and the workers run
//! the engines on batches of positions.

use std::sync::Arc;

use moveweave_engines::external::{
    EngineError, EngineIdentity, EnginePool, EngineQuery, EngineSettings, PositionSearcher,
    SearchJob, SearchResults,
};
use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};

use super::{ClusterMessage, Request, decode, encode};
use crate::bindings::CommandResult;
use crate::error::require;
use crate::run::evaluate::evaluate_with;
use crate::{EngineOptions, Error, EvaluateOptions, Progress};

/// The most positions in a batch. A batch takes long enough to be worth starting an engine for,
/// and little is lost with a worker.
const LARGEST_BATCH: usize = 200;
/// The fewest batches for each thread of the cluster, so that all threads end at about one time.
const BATCHES_A_THREAD: usize = 8;

/// The workers of a cluster, each of which runs [`search`] on the batches that it is given.
pub trait EngineWorkers: Send + Sync {
    fn threads(&self) -> Result<usize, String>;

    fn submit(&self, batch: ClusterMessage) -> Result<(), String>;

    /// Returns the answer to some batch, or `None` if there is none after a moment's wait.
    fn try_to_receive(&self) -> Result<Option<ClusterMessage>, String>;
}

#[derive(Serialize, Deserialize)]
struct PositionBatch {
    kind: GameKind,
    nodes: u64,
    /// The index in the whole job of the first query.
    first: usize,
    queries: Vec<EngineQuery>,
}

#[derive(Serialize, Deserialize)]
struct BatchAnswer {
    engine: EngineIdentity,
    results: SearchResults,
    /// The reason why the engine did not finish the batch.
    failure: Option<String>,
}

/// Runs the command on the client.
pub fn run(request: &Request, workers: Arc<dyn EngineWorkers>) -> Result<CommandResult, Error> {
    let options: EvaluateOptions = request.options()?;
    require(options.engine.engine.is_some(), "a cluster needs `engine`")?;
    request.check_output("evaluate")?;
    let start = |settings: EngineSettings, progress: &Progress| {
        let searcher = ClusterSearcher::start(workers.clone(), settings.kind, progress)?;
        Ok(Box::new(searcher) as Box<dyn PositionSearcher>)
    };
    request.deliver(evaluate_with(&request.input()?, &options, &start)?)
}

/// Searches one batch on a worker.
pub fn search(request: &Request, batch: &[u8]) -> Result<ClusterMessage, Error> {
    let PositionBatch { kind, nodes, first, queries } = decode(batch)?;
    let (options, progress) = (request.options::<EngineOptions>()?, &request.progress);
    request.input()?.run(|| {
        let settings = options.settings(kind).ok_or_else(|| Error::usage("`engine` is missing"))?;
        let mut engines = EnginePool::start(settings, progress)?;
        let job = SearchJob {
            positions: queries.len(),
            query: &|at| queries[at].clone(),
            nodes,
            progress,
        };
        let mut results = Vec::new();
        let outcome = engines.search(job, &mut |found| {
            results.extend(found.into_iter().map(|(at, lines)| (first + at, lines)));
            Ok(())
        });
        let failure = outcome.err().map(|error| error.to_string());
        encode(&BatchAnswer { engine: engines.identity().clone(), results, failure })
    })
}

struct ClusterSearcher {
    workers: Arc<dyn EngineWorkers>,
    kind: GameKind,
    identity: EngineIdentity,
}

impl ClusterSearcher {
    /// Learns the engine's identity from a worker, as the client need not have the engine.
    fn start(
        workers: Arc<dyn EngineWorkers>,
        kind: GameKind,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        submit(&*workers, &PositionBatch { kind, nodes: 1, first: 0, queries: Vec::new() })?;
        let identity = receive(&*workers, progress)?.engine;
        Ok(Self { workers, kind, identity })
    }

    /// Keeps every thread supplied with batches, and gives each batch's results to `gather`. After
    /// an engine's failure it waits for the batches that are out, so that their work is kept.
    fn run_batches(
        &self,
        job: SearchJob<'_>,
        gather: &mut dyn FnMut(SearchResults, bool) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        let threads = self.workers.threads().map_err(EngineError::Failed)?.max(1);
        let size = job.positions.div_ceil(BATCHES_A_THREAD * threads).clamp(1, LARGEST_BATCH);
        let mut starts = (0..job.positions).step_by(size);
        let (mut sent, mut answered, mut failure) = (0, 0, None);
        loop {
            while failure.is_none()
                && sent - answered < 2 * threads
                && let Some(first) = starts.next()
            {
                let queries = (first..job.positions.min(first + size)).map(job.query).collect();
                submit(
                    &*self.workers,
                    &PositionBatch { kind: self.kind, nodes: job.nodes, first, queries },
                )?;
                sent += 1;
            }
            if answered == sent {
                return failure.map(EngineError::Failed).map_or(Ok(()), Err);
            }
            let answer = receive(&*self.workers, job.progress)?;
            answered += 1;
            if answer.engine.name != self.identity.name {
                let (own, other) = (&self.identity.name, answer.engine.name);
                failure = Some(format!("the workers have different engines: {own} and {other}"));
                continue;
            }
            failure = failure.or(answer.failure);
            gather(answer.results, answered >= threads)?;
        }
    }
}

impl PositionSearcher for ClusterSearcher {
    fn identity(&self) -> &EngineIdentity {
        &self.identity
    }

    fn search(
        &mut self,
        job: SearchJob<'_>,
        receive: &mut dyn FnMut(SearchResults) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        // The time is forecast from the first results, so they wait until every thread has some.
        let mut held = Vec::new();
        let outcome = self.run_batches(job, &mut |results, have_all_answered| {
            held.extend(results);
            if have_all_answered { receive(std::mem::take(&mut held)) } else { Ok(()) }
        });
        receive(held).and(outcome)
    }
}

fn submit(workers: &dyn EngineWorkers, batch: &PositionBatch) -> Result<(), EngineError> {
    let message = encode(batch).map_err(|error| error.to_string());
    message.and_then(|message| workers.submit(message)).map_err(EngineError::Failed)
}

fn receive(workers: &dyn EngineWorkers, progress: &Progress) -> Result<BatchAnswer, EngineError> {
    loop {
        progress.check()?;
        if let Some(message) = workers.try_to_receive().map_err(EngineError::Failed)? {
            return decode(&message).map_err(|error| EngineError::Failed(error.to_string()));
        }
    }
}
