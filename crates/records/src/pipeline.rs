//! Runs jobs through three stages on a fixed number of threads: parse (any order), admit (input
//! order, one at a time), fold (any order). Results therefore never depend on the thread count.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use moveweave_progress::Cancelled;

use crate::ReadError;

pub struct Stages<Parse, Admit, Start, Fold> {
    pub parse: Parse,
    pub admit: Admit,
    /// Makes a thread's accumulator.
    pub start: Start,
    pub fold: Fold,
}

struct Queue<J> {
    /// The jobs with their numbers, and whether more will come.
    state: Mutex<(VecDeque<(u64, J)>, bool)>,
    changed: Condvar,
}

impl<J> Queue<J> {
    fn wait_for_job(&self) -> Option<(u64, J)> {
        let idle = |(jobs, is_open): &mut (VecDeque<_>, bool)| jobs.is_empty() && *is_open;
        self.changed
            .wait_while(lock(&self.state), idle)
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .pop_front()
    }
}

/// Lets the workers go home even if the producer panics.
struct CloseOnDrop<'a, J>(&'a Queue<J>);

impl<J> Drop for CloseOnDrop<'_, J> {
    fn drop(&mut self) {
        lock(&self.0.state).1 = false;
        self.0.changed.notify_all();
    }
}

/// Parsed jobs wait here until all earlier ones have been admitted.
struct Gate<P, Admit> {
    waiting: BTreeMap<u64, P>,
    next: u64,
    admit: Admit,
    failure: Option<ReadError>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `produce` runs on the calling thread, which also works whenever the others fall behind.
pub fn run<J: Send, P: Send, Admitted, A: Send>(
    threads: usize,
    produce: impl FnOnce(&mut dyn FnMut(J) -> Result<(), ReadError>) -> Result<(), ReadError>,
    stages: Stages<
        impl Fn(J) -> P + Sync,
        impl FnMut(P) -> Result<Admitted, ReadError> + Send,
        impl Fn() -> A + Sync,
        impl Fn(&mut A, Admitted) + Sync,
    >,
) -> Result<Vec<A>, ReadError> {
    let Stages { parse, admit, start, fold } = stages;
    let queue = Queue { state: Mutex::new((VecDeque::new(), true)), changed: Condvar::new() };
    let gate = Mutex::new(Gate { waiting: BTreeMap::new(), next: 0, admit, failure: None });
    let failed = AtomicBool::new(false);
    let work = |accumulator: &mut A, (number, job): (u64, J)| {
        let parsed = parse(job);
        let mut admitted = Vec::new();
        let mut guard = lock(&gate);
        let gate = &mut *guard;
        gate.waiting.insert(number, parsed);
        while let Some(parsed) = gate.waiting.remove(&gate.next).filter(|_| gate.failure.is_none())
        {
            gate.next += 1;
            match (gate.admit)(parsed) {
                Ok(batch) => admitted.push(batch),
                Err(error) => gate.failure = Some(error),
            }
        }
        failed.store(gate.failure.is_some(), Ordering::Relaxed);
        drop(guard);
        admitted.into_iter().for_each(|batch| fold(accumulator, batch));
    };
    let drain = |mut accumulator: A| {
        while let Some(job) = queue.wait_for_job() {
            work(&mut accumulator, job);
        }
        accumulator
    };
    let (produced, accumulators) =
        std::thread::scope(|scope| {
            let closer = CloseOnDrop(&queue);
            let workers: Vec<_> = (1..threads).map(|_| scope.spawn(|| drain(start()))).collect();
            let (mut own, mut submitted) = (start(), 0);
            let produced = produce(&mut |job| {
                let mut state = lock(&queue.state);
                state.0.push_back((submitted, job));
                submitted += 1;
                let surplus =
                    if state.0.len() > 3 * workers.len() { state.0.pop_front() } else { None };
                drop(state);
                queue.changed.notify_one();
                surplus.into_iter().for_each(|job| work(&mut own, job));
                if failed.load(Ordering::Relaxed) { Err(Cancelled.into()) } else { Ok(()) }
            });
            drop(closer);
            let mut accumulators = vec![drain(own)];
            accumulators.extend(workers.into_iter().map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }));
            (produced, accumulators)
        });
    let failure = lock(&gate).failure.take();
    failure.map_or(produced, Err).map(|()| accumulators)
}
