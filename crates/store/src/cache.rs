//! A small cache for values that are expensive to compute.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use crate::lock::lock;

/// A cache of the `CAPACITY` values that were last asked for.
///
/// No lock is held while a value is made, since a Rayon thread may take up another caller's work
/// while it waits for its own. So two callers at once may both make the value, and one call's
/// cancellation never reaches another.
#[derive(Debug)]
pub struct LruCache<K, V, const CAPACITY: usize> {
    /// The cached values, with the most recently used last.
    entries: Mutex<Vec<(K, Arc<V>)>>,
}

/// One value that is made on first use.
pub type LazyValue<V> = LruCache<(), V, 1>;

impl<K, V, const CAPACITY: usize> Default for LruCache<K, V, CAPACITY> {
    fn default() -> Self {
        Self { entries: Mutex::default() }
    }
}

impl<V> From<Arc<V>> for LazyValue<V> {
    fn from(value: Arc<V>) -> Self {
        Self { entries: vec![((), value)].into() }
    }
}

impl<K: PartialEq + Clone, V, const CAPACITY: usize> LruCache<K, V, CAPACITY> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.find(|known| known == key)
    }

    pub fn find(&self, is_wanted: impl Fn(&K) -> bool) -> Option<Arc<V>> {
        let mut entries = lock(&self.entries);
        let index = entries.iter().position(|(known, _)| is_wanted(known))?;
        entries[index..].rotate_left(1);
        entries.last().map(|(_, value)| value.clone())
    }

    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let Ok(value) = self.get_or_try(key, || Ok::<_, Infallible>(make()));
        value
    }

    /// Returns the cached value, or makes and caches it. An error is not cached.
    pub fn get_or_try<E>(&self, key: &K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        // The oldest value is evicted first, since making the new one may need its memory.
        Self::make_room(&mut lock(&self.entries));
        let value = Arc::new(make()?);

        let mut entries = lock(&self.entries);
        entries.retain(|(known, _)| known != key);
        Self::make_room(&mut entries);
        entries.push((key.clone(), value.clone()));
        Ok(value)
    }

    fn make_room(entries: &mut Vec<(K, Arc<V>)>) {
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_longest_unused_makes_room() {
        let cache = LruCache::<char, (), 2>::default();
        let mut made = String::new();
        for key in "abacab".chars() {
            cache.get_or_make(&key, || made.push(key));
        }
        assert_eq!(made, "abcb");
    }

    #[test]
    fn a_failure_is_tried_again() {
        let cache = LazyValue::<u8>::default();
        assert_eq!(cache.get_or_try(&(), || Err("cancelled")), Err("cancelled"));
        assert_eq!(*cache.get_or_make(&(), || 7), 7);
    }
}
