//! Work on selected games that any thread may do, and whose results are wanted in input order.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Record;

type Receive<'a, T> = &'a mut (dyn FnMut(T) -> io::Result<()> + Send);

pub struct Relay<'a, B, T> {
    /// Takes the games in input order, and gives the batches that are full.
    pub gather: &'a mut (dyn FnMut(Vec<Record>) -> Vec<B> + Send),
    pub work: &'a (dyn Fn(B) -> T + Sync),
    /// Takes the results in the order of their batches.
    pub receive: Receive<'a, T>,
}

impl<B, T> Relay<'_, B, T> {
    /// All three steps on this thread.
    pub fn pass(&mut self, records: Vec<Record>) -> io::Result<()> {
        (self.gather)(records).into_iter().try_for_each(|batch| (self.receive)((self.work)(batch)))
    }
}

/// Gives numbered values to a receiver in order, on whichever thread finds it free.
pub(crate) struct InOrder<'a, T> {
    /// The next number, and the values that have come.
    waiting: Mutex<(usize, BTreeMap<usize, T>)>,
    receive: Mutex<Receive<'a, T>>,
    /// With more values waiting, a thread waits for the receiver and makes no more.
    most_waiting: usize,
}

impl<'a, T> InOrder<'a, T> {
    pub fn new(receive: Receive<'a, T>, most_waiting: usize) -> Self {
        Self { waiting: Mutex::default(), receive: receive.into(), most_waiting }
    }

    #[inline(never)]
    pub fn hand_in(&self, number: usize, value: T) -> io::Result<()> {
        let mut is_crowded = {
            let (_, values) = &mut *lock(&self.waiting);
            values.insert(number, value);
            values.len() > self.most_waiting
        };
        // A value that comes while the receiver is being let go is found by the next round.
        while is_crowded || self.has_next() {
            let mut receive = match self.receive.try_lock() {
                Ok(receive) => receive,
                Err(_) if is_crowded => lock(&self.receive),
                Err(_) => break,
            };
            while let Some(value) = self.take_next() {
                // The number is spent only now, so nothing follows a failure.
                receive(value)?;
                lock(&self.waiting).0 += 1;
            }
            is_crowded = false;
        }
        Ok(())
    }

    fn has_next(&self) -> bool {
        let (next, values) = &*lock(&self.waiting);
        values.contains_key(next)
    }

    fn take_next(&self) -> Option<T> {
        let (next, values) = &mut *lock(&self.waiting);
        values.remove(next)
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
