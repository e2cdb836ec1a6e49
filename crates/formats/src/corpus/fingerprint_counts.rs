//! A multiset of fingerprints that is quick to fill, as an import may ask for only a few of them.

use std::ops::Range;

use super::fingerprint::Fingerprint;

/// The mean size of a bucket. Smaller buckets are quicker to search, and slower to fill.
const BUCKET_SIZE: usize = 64;

/// Fingerprints in buckets by their first bytes. A bucket is sorted when it is first searched.
#[derive(Default)]
pub struct FingerprintCounts {
    buckets: Vec<Bucket>,
}

struct Bucket {
    fingerprints: Vec<u128>,
    is_sorted: bool,
}

impl FingerprintCounts {
    pub fn of(lists: Vec<Vec<Fingerprint>>) -> Self {
        let buckets = lists.iter().map(Vec::len).sum::<usize>().div_ceil(BUCKET_SIZE);
        let mut sizes = vec![0_u32; buckets];
        lists.iter().flatten().for_each(|each| sizes[bucket_of(each, buckets)] += 1);

        let mut filled =
            Vec::from_iter(sizes.iter().map(|&size| Vec::with_capacity(size as usize)));
        for each in lists.into_iter().flatten() {
            filled[bucket_of(&each, buckets)].push(u128::from_ne_bytes(each));
        }
        let unsorted = |fingerprints| Bucket { fingerprints, is_sorted: false };
        Self { buckets: filled.into_iter().map(unsorted).collect() }
    }

    /// Returns whether the multiset was made without any fingerprint.
    pub fn was_always_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    pub fn contains(&mut self, fingerprint: &Fingerprint) -> bool {
        self.find(fingerprint).is_some()
    }

    /// Removes one copy of a fingerprint, if there is one, and returns how many are left.
    pub fn remove_one(&mut self, fingerprint: &Fingerprint) -> Option<u32> {
        let (bucket, copies) = self.find(fingerprint)?;
        bucket.remove(copies.end - 1);
        Some(copies.len() as u32 - 1)
    }

    /// Returns the bucket that has a fingerprint, and the places of its copies there.
    fn find(&mut self, fingerprint: &Fingerprint) -> Option<(&mut Vec<u128>, Range<usize>)> {
        let number = bucket_of(fingerprint, self.buckets.len());
        let Bucket { fingerprints, is_sorted } = self.buckets.get_mut(number)?;
        if !std::mem::replace(is_sorted, true) {
            fingerprints.sort_unstable();
        }
        let wanted = u128::from_ne_bytes(*fingerprint);
        let copies = fingerprints.partition_point(|&each| each < wanted)
            ..fingerprints.partition_point(|&each| each <= wanted);
        (!copies.is_empty()).then_some((fingerprints, copies))
    }
}

#[inline]
fn bucket_of(fingerprint: &Fingerprint, buckets: usize) -> usize {
    (((u128::from_be_bytes(*fingerprint) >> 64) * buckets as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use xxhash_rust::xxh3::xxh3_128;

    use super::*;

    #[test]
    fn counts_down_as_a_hash_map_does() {
        let fingerprint = |number: u32| xxh3_128(&number.to_le_bytes()).to_be_bytes();
        // Squares modulo 3000 leave out most numbers, and repeat the others up to 80 times.
        let all = Vec::from_iter((0..3000).map(|number| fingerprint(number * number % 3000)));
        let mut naive = HashMap::<_, u32>::new();
        all.iter().for_each(|&each| *naive.entry(each).or_default() += 1);
        let mut counts = FingerprintCounts::of(all.chunks(700).map(Vec::from).collect());

        for asked in (0..81 * 3000).map(|number| fingerprint(number % 3000)) {
            let left = naive.entry(asked).or_default();
            assert_eq!(counts.contains(&asked), *left > 0);
            assert_eq!(counts.remove_one(&asked), left.checked_sub(1));
            *left = left.saturating_sub(1);
        }
        assert!(naive.values().all(|&left| left == 0));
        assert_eq!(FingerprintCounts::of(Vec::new()).remove_one(&fingerprint(0)), None);
    }
}
