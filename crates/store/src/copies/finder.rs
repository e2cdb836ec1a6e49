//! Finds copies by sorting signatures, and compares whole records only where those do not decide.

use std::sync::Mutex;

use foldhash::HashMap;
use rayon::prelude::*;

use super::rule::{DuplicateCandidate, DuplicateKind};
use super::sets::kept_indices;
use super::signature::DuplicateSignature;
use crate::lock::lock;

/// Each bucket is sorted alone. With many more buckets, adding a signature would miss the cache.
const BUCKETS: usize = 32;
/// A bucket grows by blocks of this many signatures, so that growing never doubles its memory.
const BLOCK: usize = 2048;

/// A record that is dropped because another copy of its game is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DroppedDuplicate {
    pub number: u32,
    /// The number of the record that is kept.
    pub kept: u32,
    pub kind: DuplicateKind,
}

/// Two copies of a game that name its players differently.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DuplicateNameMismatch {
    /// The players of the dropped record, Black first.
    pub names: [Option<String>; 2],
    pub kept_names: [Option<String>; 2],
    pub may_share_their_day: bool,
    /// The number of dropped records that are identical to this one.
    pub records: u64,
}

#[derive(Debug, Clone, Default)]
pub struct FoundDuplicates {
    /// The dropped records, in input order.
    pub dropped: Vec<DroppedDuplicate>,
    pub renamed: Vec<DuplicateNameMismatch>,
}

/// Collects the signatures of some records, and then finds their copies.
#[derive(Default)]
pub struct DuplicateFinder {
    buckets: [Vec<Vec<DuplicateSignature>>; BUCKETS],
}

type FetchCandidate<'a, E> = &'a (dyn Fn(u64) -> Result<DuplicateCandidate, E> + Sync);

impl DuplicateFinder {
    #[inline]
    pub fn add(&mut self, signature: DuplicateSignature) {
        let bucket = &mut self.buckets[signature.opening as usize % BUCKETS];
        match bucket.last_mut().filter(|block| block.len() < BLOCK) {
            Some(block) => block.push(signature),
            None => bucket.push_mut(Vec::with_capacity(BLOCK)).push(signature),
        }
    }

    /// Finds the copies. `fetch` returns the record at a signature's location.
    pub(crate) fn finish<E: Send>(
        self,
        fetch: FetchCandidate<'_, E>,
    ) -> Result<FoundDuplicates, E> {
        // The operating system commits memory only for the part of this list that is filled.
        let records = self.buckets.iter().flatten().map(Vec::len).sum();
        let all = Mutex::new(FoundDuplicates {
            dropped: Vec::with_capacity(records),
            renamed: Vec::new(),
        });
        self.buckets.into_par_iter().try_for_each(|blocks| {
            let mut signatures = blocks.concat();
            drop(blocks);
            signatures.sort_unstable();
            let mut copies = FoundDuplicates::default();
            for alike in signatures.chunk_by(|one, other| one.opening == other.opening) {
                if alike.len() > 1 {
                    find_among(alike, fetch, &mut copies)?;
                }
            }
            let mut all = lock(&all);
            all.dropped.extend(copies.dropped);
            all.renamed.extend(copies.renamed);
            Ok(())
        })?;

        let mut all = std::mem::take(&mut *lock(&all));
        all.renamed.sort_unstable();
        all.dropped.par_sort_unstable_by_key(|copy| copy.number);
        Ok(all)
    }
}

/// Adds the copies among `alike`, which must be sorted and have the same opening hash.
pub(super) fn find_among<E>(
    alike: &[DuplicateSignature],
    fetch: FetchCandidate<'_, E>,
    copies: &mut FoundDuplicates,
) -> Result<(), E> {
    let identical = || alike.chunk_by(|a, b| (a.moves, a.headers) == (b.moves, b.headers));
    let distinct: Vec<_> = identical().map(|records| records[0]).collect();
    let mut open = with_partners(&distinct);
    open.sort_unstable_by_key(|signature| signature.number);
    let candidates: Vec<_> =
        open.iter().map(|signature| fetch(signature.location)).collect::<Result<_, _>>()?;
    let kept_indices = kept_indices(&candidates);

    for records in identical() {
        let mut kept = records[0].number;
        let mut kind = DuplicateKind::Same;
        if let Ok(index) = open.binary_search_by_key(&kept, |signature| signature.number) {
            let [candidate, keeper] = [index, kept_indices[index]].map(|index| &candidates[index]);
            kept = open[kept_indices[index]].number;
            kind = candidate.kind_of_copy(keeper);
            if candidate.names != keeper.names {
                copies.renamed.push(DuplicateNameMismatch {
                    names: candidate.names.clone(),
                    kept_names: keeper.names.clone(),
                    may_share_their_day: candidate.may_share_its_day(keeper),
                    records: records.len() as u64,
                });
            }
        }
        let dropped = records.iter().filter(|record| record.number != kept);
        copies.dropped.extend(dropped.map(|record| DroppedDuplicate {
            number: record.number,
            kept,
            kind,
        }));
    }
    Ok(())
}

/// Returns the signatures that share their `moves` or `pairing` hash with another in the list.
pub(super) fn with_partners(sorted: &[DuplicateSignature]) -> Vec<DuplicateSignature> {
    if sorted.len() < 2 {
        return Vec::new();
    }
    let mut pairings = HashMap::<u32, u32>::default();
    for signature in sorted.iter().filter(|signature| signature.pairing != 0) {
        *pairings.entry(signature.pairing).or_default() += 1;
    }
    let shares_pairing =
        |one: &DuplicateSignature| pairings.get(&one.pairing).is_some_and(|&all| all > 1);
    let same_moves = sorted.chunk_by(|one, other| one.moves == other.moves);
    let partnered = same_moves.filter(|records| records.len() > 1 || shares_pairing(&records[0]));
    partnered.flatten().copied().collect()
}
