//! Keeping what has been derived.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The values last asked for, `MOST` of them at most.
///
/// No lock is held while a value is made, since a Rayon thread may take up another caller's work
/// while it waits for its own. So two callers at once may both make it, and one call's
/// cancellation never reaches another.
#[derive(Debug)]
pub struct Memo<K, V, const MOST: usize> {
    /// The most recently used is last.
    entries: Mutex<Vec<(K, Arc<V>)>>,
}

/// One value that is made on first use.
pub type Once<V> = Memo<(), V, 1>;

impl<K, V, const MOST: usize> Default for Memo<K, V, MOST> {
    fn default() -> Self {
        Self { entries: Mutex::default() }
    }
}

impl<K: PartialEq + Clone, V, const MOST: usize> Memo<K, V, MOST> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.find(|known| known == key)
    }

    pub fn find(&self, is_wanted: impl Fn(&K) -> bool) -> Option<Arc<V>> {
        let mut entries = self.entries();
        let place = entries.iter().position(|(known, _)| is_wanted(known))?;
        entries[place..].rotate_left(1);
        entries.last().map(|(_, value)| value.clone())
    }

    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let Ok(value) = self.get_or_try(key, || Ok::<_, Infallible>(make()));
        value
    }

    /// A failure is not kept.
    pub fn get_or_try<E>(&self, key: &K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        // Making the value may need the memory of the one that it displaces.
        Self::make_room(&mut self.entries());
        let value = Arc::new(make()?);

        let mut entries = self.entries();
        entries.retain(|(known, _)| known != key);
        Self::make_room(&mut entries);
        entries.push((key.clone(), value.clone()));
        Ok(value)
    }

    fn make_room(entries: &mut Vec<(K, Arc<V>)>) {
        if entries.len() == MOST {
            entries.remove(0);
        }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(K, Arc<V>)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_longest_unused_makes_room() {
        let memo = Memo::<char, (), 2>::default();
        let mut made = String::new();
        for key in "abacab".chars() {
            memo.get_or_make(&key, || made.push(key));
        }
        assert_eq!(made, "abcb");
    }

    #[test]
    fn a_failure_is_tried_again() {
        let memo = Once::<u8>::default();
        assert_eq!(memo.get_or_try(&(), || Err("cancelled")), Err("cancelled"));
        assert_eq!(*memo.get_or_make(&(), || 7), 7);
    }
}
