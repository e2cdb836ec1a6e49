//! The engine processes of this machine: a chess engine for each thread, or one KataGo for all.

use std::sync::atomic::AtomicUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use moveweave_progress::Progress;

use super::command::EngineCommand;
use super::katago::{self, KataGoClient};
use super::queue::{EngineClient, SearchQueue};
use super::uci::UciClient;
use super::{
    EngineError, EngineIdentity, EngineLine, EngineSettings, PositionSearcher, SearchJob,
    SearchResults,
};

/// Results are passed on, and so saved, in batches that are gathered for this long.
const BATCH_TIME: Duration = Duration::from_millis(250);

pub struct EnginePool {
    command: EngineCommand,
    settings: EngineSettings,
    identity: EngineIdentity,
    /// A place for each process. All but the first are started when there is work for them.
    clients: Vec<Option<Box<dyn EngineClient>>>,
}

impl EnginePool {
    /// Starts one process, so that a wrong command fails at once.
    pub fn start(settings: EngineSettings, progress: &Progress) -> Result<Self, EngineError> {
        let mut command = EngineCommand::parse(&settings.command)?;
        match (settings.kind.is_chess(), &settings.model) {
            (false, _) => katago::complete(&mut command, &settings)?,
            (true, None) => {}
            (true, Some(_)) => {
                let problem = "`engine_model` is for KataGo, but these games are chess";
                return Err(EngineError::Usage(problem.into()));
            }
        }
        let first = start_client(&command, &settings, progress)?;
        let identity = command.identity(first.name().into());
        let mut clients = vec![Some(first)];
        clients.resize_with(if settings.kind.is_chess() { settings.threads } else { 1 }, || None);
        Ok(Self { command, settings, identity, clients })
    }
}

fn start_client(
    command: &EngineCommand,
    settings: &EngineSettings,
    progress: &Progress,
) -> Result<Box<dyn EngineClient>, EngineError> {
    Ok(match settings.kind.is_chess() {
        true => Box::new(UciClient::start(command, settings, progress)?),
        false => Box::new(KataGoClient::start(command, settings, progress)?),
    })
}

impl PositionSearcher for EnginePool {
    fn identity(&self) -> &EngineIdentity {
        &self.identity
    }

    fn search(
        &mut self,
        job: SearchJob<'_>,
        receive: &mut dyn FnMut(SearchResults) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        let Self { command, settings, clients, .. } = self;
        let (command, settings) = (&*command, &*settings);
        // The first failure cancels this handle, which stops the other engines.
        let progress = &job.progress.child();
        let taken = &AtomicUsize::new(0);
        let (finished, results) = mpsc::channel();

        let outcomes = thread::scope(|scope| {
            let workers = Vec::from_iter(clients.iter_mut().take(job.positions).map(|place| {
                let queue = SearchQueue {
                    job: SearchJob { progress, ..job },
                    timeout: settings.timeout_for(job.nodes),
                    taken,
                    finished: finished.clone(),
                };
                scope.spawn(move || {
                    let mut work = || {
                        // A client that fails is dropped, and so is never asked again.
                        let start = || start_client(command, settings, progress);
                        let mut client = place.take().map_or_else(start, Ok)?;
                        client.work(&queue).map(|()| *place = Some(client))
                    };
                    work().inspect_err(|_| progress.cancel())
                })
            }));
            drop(finished);
            let received = receive_in_batches(&results, receive).inspect_err(|_| progress.cancel());
            let joined = workers.into_iter().map(|it| it.join().expect("no client panics"));
            Vec::from_iter([received].into_iter().chain(joined))
        });

        let errors = outcomes.into_iter().filter_map(Result::err);
        errors.min_by_key(|error| matches!(error, EngineError::Cancelled(_))).map_or(Ok(()), Err)
    }
}

/// Passes on results until every engine has ended its work.
fn receive_in_batches(
    results: &Receiver<(usize, Vec<EngineLine>)>,
    receive: &mut dyn FnMut(SearchResults) -> Result<(), EngineError>,
) -> Result<(), EngineError> {
    let (mut batch, mut since) = (Vec::new(), Instant::now());
    loop {
        match results.recv_timeout(BATCH_TIME) {
            Ok(result) => batch.push(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return receive(batch),
        }
        if since.elapsed() >= BATCH_TIME {
            receive(std::mem::take(&mut batch))?;
            since = Instant::now();
        }
    }
}
