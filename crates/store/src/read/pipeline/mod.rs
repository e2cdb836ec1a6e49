//! Runs the jobs of some sources through four stages, on a fixed number of threads:
//!
//! | Stage | Order |
//! |---|---|
//! | Produce a source's jobs | Several sources at once |
//! | Parse a job | Any |
//! | Admit what was parsed | Input order, one at a time |
//! | Run the tasks that admitting gave | Any |
//!
//! So results never depend on the threads. Every thread does every kind of work, and a later source
//! is read only when the earlier ones leave a thread idle.
//!
//! Each stage has a function that is never inlined, by which a profile tells them apart.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use moveweave_formats::ReadError;
use moveweave_progress::Cancelled;

/// For each thread: how much of the later sources may wait for its turn. Their unpackers'
/// dictionaries hold as much again at most, since they fill only with what has been unpacked.
const BYTES_AHEAD: usize = 24 << 20;
/// For each thread: how many parsed jobs may wait for theirs.
const JOBS_AHEAD: usize = 8;
/// For each other thread: the jobs that a producer lets wait before it parses one itself.
const JOBS_IN_STOCK: usize = 3;

/// Takes a job, and about how many bytes it holds.
pub type Submit<'a, J> = &'a mut dyn FnMut(J, usize) -> Result<(), ReadError>;
pub type Task<'a> = Box<dyn FnOnce(Worker) -> Result<(), ReadError> + Send + 'a>;
/// Takes the number of a source.
type Produce<'a, J> = &'a (dyn Fn(usize, Submit<'_, J>) -> Result<(), ReadError> + Sync);
type Admit<'a, 't, P> = &'a mut (dyn FnMut(P) -> Result<Vec<Task<'t>>, ReadError> + Send);

/// The thread that runs a task.
#[derive(Debug, Clone, Copy, Default)]
pub struct Worker {
    pub number: usize,
    /// Whether the others wait for its jobs, and so would run dry if it took long.
    pub is_feeding: bool,
}

pub struct Stages<'a, 't, J, P> {
    /// For each source, whether it may be opened before its turn. A pipe could block for ever.
    pub can_start_early: &'a [bool],
    pub produce: Produce<'a, J>,
    pub parse: &'a (dyn Fn(J) -> P + Sync),
    pub admit: Admit<'a, 't, P>,
}

/// Stops at the first error in input order.
pub fn run<J: Send, P: Send>(
    threads: usize,
    stages: Stages<'_, '_, J, P>,
) -> Result<(), ReadError> {
    let Stages { can_start_early, produce, parse, admit } = stages;
    let state = State {
        started: 0,
        turn: Place::default(),
        bytes: 0,
        jobs: BTreeMap::new(),
        waiting: BTreeMap::new(),
        admit: Some(admit),
        tasks: VecDeque::new(),
        failure: None,
    };
    let pipeline = Pipeline {
        threads,
        can_start_early,
        produce,
        parse,
        state: state.into(),
        changed: Condvar::new(),
    };
    std::thread::scope(|scope| {
        let pipeline = &pipeline;
        for number in 1..threads {
            scope.spawn(move || pipeline.work(number));
        }
        pipeline.work(0);
    });
    pipeline.lock().failure.take().map_or(Ok(()), Err)
}

/// They sort in input order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    source: usize,
    job: usize,
}

impl Place {
    fn start_of(source: usize) -> Self {
        Self { source, job: 0 }
    }
}

enum Waiting<P> {
    Parsed { parsed: P, bytes: usize },
    EndOfSource(Result<(), ReadError>),
}

struct State<'a, 't, J, P> {
    /// The sources that have been opened.
    started: usize,
    /// What is to be admitted next.
    turn: Place,
    /// Of all jobs that have been submitted and not admitted.
    bytes: usize,
    jobs: BTreeMap<Place, (J, usize)>,
    waiting: BTreeMap<Place, Waiting<P>>,
    /// `None` while a thread is admitting.
    admit: Option<Admit<'a, 't, P>>,
    tasks: VecDeque<Task<'t>>,
    failure: Option<ReadError>,
}

type Guard<'g, 'a, 't, J, P> = MutexGuard<'g, State<'a, 't, J, P>>;

struct Pipeline<'a, 't, J, P> {
    threads: usize,
    can_start_early: &'a [bool],
    produce: Produce<'a, J>,
    parse: &'a (dyn Fn(J) -> P + Sync),
    state: Mutex<State<'a, 't, J, P>>,
    changed: Condvar,
}

impl<'a, 't, J, P> Pipeline<'a, 't, J, P> {
    fn lock(&self) -> Guard<'_, 'a, 't, J, P> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'g>(&self, state: Guard<'g, 'a, 't, J, P>) -> Guard<'g, 'a, 't, J, P> {
        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, number: usize) {
        let _alarm = StopOnPanic(self);
        let mut state = self.lock();
        while state.failure.is_none() {
            state = if self.has_chore(&state) {
                self.do_chore(state, Worker { number, is_feeding: false })
            } else if self.can_start_source(&state) {
                self.read_source(state, number)
            } else if state.turn.source < self.can_start_early.len() {
                self.wait(state)
            } else {
                break;
            };
        }
    }

    fn most_jobs_ahead(&self) -> usize {
        JOBS_AHEAD * self.threads
    }

    fn has_room_ahead(&self, state: &State<'a, 't, J, P>) -> bool {
        state.bytes < BYTES_AHEAD * self.threads
    }

    fn is_due_soon(&self, state: &State<'a, 't, J, P>, place: Place) -> bool {
        place < Place { job: state.turn.job + self.most_jobs_ahead(), ..state.turn }
    }

    fn has_chore(&self, state: &State<'a, 't, J, P>) -> bool {
        let may_parse = |&place: &Place| {
            self.is_due_soon(state, place) || state.waiting.len() < self.most_jobs_ahead()
        };
        !state.tasks.is_empty() || state.jobs.keys().next().is_some_and(may_parse)
    }

    fn can_start_source(&self, state: &State<'a, 't, J, P>) -> bool {
        self.can_start_early.get(state.started).is_some_and(|&can_start_early| {
            let has_room =
                self.has_room_ahead(state) && state.waiting.len() < self.most_jobs_ahead();
            state.started == state.turn.source || can_start_early && has_room
        })
    }

    /// Tasks come first, as they free memory, and find their games still in the cache.
    #[inline(never)]
    fn do_chore<'g>(
        &'g self,
        mut state: Guard<'g, 'a, 't, J, P>,
        worker: Worker,
    ) -> Guard<'g, 'a, 't, J, P> {
        if let Some(task) = state.tasks.pop_front() {
            drop(state);
            let outcome = task(worker);
            state = self.lock();
            self.note_failure(&mut state, outcome.err());
        } else if let Some((place, (job, bytes))) = state.jobs.pop_first() {
            drop(state);
            let parsed = (self.parse)(job);
            state = self.hand_in(place, Waiting::Parsed { parsed, bytes });
        }
        state
    }

    fn read_source<'g>(
        &'g self,
        mut state: Guard<'g, 'a, 't, J, P>,
        number: usize,
    ) -> Guard<'g, 'a, 't, J, P> {
        let mut place = Place::start_of(state.started);
        state.started += 1;
        drop(state);

        let ending = (self.produce)(place.source, &mut |job, bytes| {
            let mut state = self.lock();
            state.jobs.insert(place, (job, bytes));
            state.bytes += bytes;
            place.job += 1;
            self.changed.notify_all();
            self.help_until_needed(state, place, number)
        });
        self.hand_in(place, Waiting::EndOfSource(ending))
    }

    /// Returns when the job of the place `next` should be produced.
    fn help_until_needed<'g>(
        &'g self,
        mut state: Guard<'g, 'a, 't, J, P>,
        next: Place,
        number: usize,
    ) -> Result<(), ReadError> {
        while state.failure.is_none() {
            let has_turn = next.source == state.turn.source;
            let is_needed = if has_turn {
                let stock = state.tasks.len() + state.jobs.range(..next).count();
                stock <= JOBS_IN_STOCK * (self.threads - 1) && self.is_due_soon(&state, next)
            } else {
                let mut earlier_jobs = state.jobs.range(..Place::start_of(next.source));
                state.tasks.is_empty()
                    && earlier_jobs.next().is_none()
                    && self.has_room_ahead(&state)
            };
            state = if is_needed {
                return Ok(());
            } else if self.has_chore(&state) {
                self.do_chore(state, Worker { number, is_feeding: has_turn && self.threads > 1 })
            } else {
                self.wait(state)
            };
        }
        Err(Cancelled.into())
    }

    /// Admits all whose turn has come, unless another thread is doing that.
    #[inline(never)]
    fn hand_in(&self, place: Place, item: Waiting<P>) -> Guard<'_, 'a, 't, J, P> {
        let mut state = self.lock();
        state.waiting.insert(place, item);
        let Some(admit) = state.admit.take() else { return state };

        while state.failure.is_none() {
            let turn = state.turn;
            match state.waiting.remove(&turn) {
                None => break,
                Some(Waiting::EndOfSource(ending)) => {
                    state.turn = Place::start_of(turn.source + 1);
                    self.note_failure(&mut state, ending.err());
                }
                Some(Waiting::Parsed { parsed, bytes }) => {
                    drop(state);
                    let admitted = admit(parsed);
                    state = self.lock();
                    state.turn.job += 1;
                    state.bytes -= bytes;
                    let failure = admitted.map(|tasks| state.tasks.extend(tasks)).err();
                    self.note_failure(&mut state, failure);
                }
            }
            self.changed.notify_all();
        }
        state.admit = Some(admit);
        state
    }

    fn note_failure(&self, state: &mut State<'a, 't, J, P>, failure: Option<ReadError>) {
        if let Some(failure) = failure {
            state.failure.get_or_insert(failure);
            self.changed.notify_all();
        }
    }
}

/// Lets the other threads go home.
struct StopOnPanic<'p, 'a, 't, J, P>(&'p Pipeline<'a, 't, J, P>);

impl<J, P> Drop for StopOnPanic<'_, '_, '_, J, P> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.note_failure(&mut self.0.lock(), Some(Cancelled.into()));
        }
    }
}

#[cfg(test)]
mod tests;
