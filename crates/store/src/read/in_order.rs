//! Work on selected games that any thread may do, and whose results are wanted in input order.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

type Receive<'a, T> = &'a mut (dyn FnMut(T) -> io::Result<()> + Send);

/// Gives numbered values to a receiver in order, on whichever thread finds it free.
pub(crate) struct InOrder<'a, T> {
    queue: Mutex<Queue<'a, T>>,
    changed: Condvar,
    /// With more values waiting, a thread makes no more until some have been received.
    most_waiting: usize,
}

struct Queue<'a, T> {
    next: usize,
    waiting: BTreeMap<usize, T>,
    /// `None` while a thread is giving it values, and for good after it has failed.
    receive: Option<Receive<'a, T>>,
    is_broken: bool,
}

impl<'a, T> InOrder<'a, T> {
    pub fn new(receive: Receive<'a, T>, most_waiting: usize) -> Self {
        let queue =
            Queue { next: 0, waiting: BTreeMap::new(), receive: Some(receive), is_broken: false };
        Self { queue: queue.into(), changed: Condvar::new(), most_waiting }
    }

    /// The values must be begun in the order of their numbers, since a later one may wait.
    pub fn make(&self, number: usize, make: impl FnOnce() -> T) -> io::Result<()> {
        let alarm = BreakOnDrop(self);
        let queue = self.hand_in(number, make())?;
        std::mem::forget(alarm);
        let is_crowded =
            |queue: &mut Queue<'a, T>| queue.waiting.len() > self.most_waiting && !queue.is_broken;
        drop(self.changed.wait_while(queue, is_crowded));
        Ok(())
    }

    #[inline(never)]
    fn hand_in(&self, number: usize, value: T) -> io::Result<MutexGuard<'_, Queue<'a, T>>> {
        let mut queue = lock(&self.queue);
        queue.waiting.insert(number, value);
        let Some(receive) = queue.receive.take() else { return Ok(queue) };
        while let Some(value) = queue.take_next() {
            drop(queue);
            self.changed.notify_all();
            receive(value)?;
            queue = lock(&self.queue);
        }
        queue.receive = Some(receive);
        Ok(queue)
    }
}

impl<T> Queue<'_, T> {
    fn take_next(&mut self) -> Option<T> {
        self.waiting.remove(&self.next).inspect(|_| self.next += 1)
    }
}

/// After an error or a panic, nobody must wait for a value that will not come.
struct BreakOnDrop<'o, 'a, T>(&'o InOrder<'a, T>);

impl<T> Drop for BreakOnDrop<'_, '_, T> {
    fn drop(&mut self) {
        lock(&self.0.queue).is_broken = true;
        self.0.changed.notify_all();
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    const MOST_WAITING: usize = 3;

    /// One thread makes the values from 1 on, and value 0 comes only when they are crowded.
    /// Returns how many had been made by then.
    fn with_late_first_value(receive: Receive<'_, usize>) -> (usize, io::Result<()>) {
        let in_order = InOrder::new(receive, MOST_WAITING);
        let made = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let make = |number| in_order.make(number, || made.fetch_add(1, SeqCst) + 1);
            scope.spawn(move || (1..1000).try_for_each(make));
            while lock(&in_order.queue).waiting.len() <= MOST_WAITING {
                std::thread::yield_now();
            }
            (made.load(SeqCst), in_order.make(0, || 0))
        })
    }

    #[test]
    fn a_late_value_holds_back_the_makers_of_later_ones() {
        let mut received = Vec::new();
        let (made_early, outcome) = with_late_first_value(&mut |value| {
            received.push(value);
            Ok(())
        });
        outcome.unwrap();
        assert_eq!(made_early, MOST_WAITING + 1);
        assert_eq!(received, Vec::from_iter(0..1000));
    }

    #[test]
    fn a_failed_receiver_gets_nothing_more_and_leaves_nobody_waiting() {
        let mut calls = 0;
        let (_, outcome) = with_late_first_value(&mut |_| {
            calls += 1;
            Err(io::Error::other("the disk is full"))
        });
        assert!(outcome.is_err());
        assert_eq!(calls, 1);
    }
}
