//! Divides records into sets of copies.
//!
//! The rule is not transitive: a record without a round is a copy of those of rounds 1 and 2, which
//! are two games. So a record joins a set only if no member is known to be another game.

use std::collections::BTreeMap;

use super::rule::{DuplicateCandidate, OccasionKey};

/// A record is compared with the latest set of its own occasion, this many other sets, and this
/// many members of each. Engines can play one opening a million times: too many pairs to compare.
const MAX_COMPARED: usize = 256;

/// The indices of the candidates that are copies of one game.
type CopySet = Vec<usize>;

/// Returns for each candidate, in input order, the index of the record that is kept for its game.
pub fn kept_indices(candidates: &[DuplicateCandidate]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..candidates.len());
    // The longest records come first, so that a cut-short record finds the game that it begins.
    order.sort_by(|&one, &other| {
        let [one, other] = [&candidates[one], &candidates[other]];
        (other.moves.len().cmp(&one.moves.len()))
            .then_with(|| one.moves.cmp(&other.moves))
            .then_with(|| one.occasion().cmp(&other.occasion()))
    });

    let mut sets = DuplicateSets::of(candidates);
    for same_moves in
        order.chunk_by(|&one, &other| candidates[one].has_moves_of(&candidates[other]))
    {
        let mut of_these_moves = DuplicateSets::of(candidates);
        for &record in same_moves {
            of_these_moves.join(vec![record], |set, _| {
                members(set, candidates).all(|member| member.is_copy_of(&candidates[record]))
            });
        }
        for set in of_these_moves.all {
            sets.join(set, |longer, set| is_one_game(longer, set, candidates));
        }
    }

    let mut kept_indices = vec![0; candidates.len()];
    for set in sets.all {
        let best = set.iter().min_by_key(|&&record| (candidates[record].preference(), record));
        set.iter().for_each(|&record| kept_indices[record] = *best.unwrap_or(&record));
    }
    kept_indices
}

struct DuplicateSets<'a> {
    candidates: &'a [DuplicateCandidate],
    all: Vec<CopySet>,
    /// The latest set for each occasion. The map stays empty if every set is compared anyway.
    latest_of_occasion: BTreeMap<OccasionKey, usize>,
}

impl<'a> DuplicateSets<'a> {
    fn of(candidates: &'a [DuplicateCandidate]) -> Self {
        Self { candidates, all: Vec::new(), latest_of_occasion: BTreeMap::new() }
    }

    /// Adds `new` to the first set that fits it, or else as a set of its own.
    fn join(&mut self, new: CopySet, fits: impl Fn(&CopySet, &CopySet) -> bool) {
        let occasion = self.candidates[new[0]].occasion();
        let likeliest = self.latest_of_occasion.get(&occasion).copied();
        let latest = self.all.len().saturating_sub(MAX_COMPARED)..self.all.len();
        let found = likeliest.into_iter().chain(latest).find(|&set| fits(&self.all[set], &new));
        if self.candidates.len() > MAX_COMPARED {
            self.latest_of_occasion.insert(occasion, found.unwrap_or(self.all.len()));
        }
        match found {
            Some(set) => self.all[set].extend(new),
            None => self.all.push(new),
        }
    }
}

fn is_one_game(longer: &CopySet, shorter: &CopySet, candidates: &[DuplicateCandidate]) -> bool {
    let pairs = || {
        members(longer, candidates)
            .flat_map(|one| members(shorter, candidates).map(move |other| (one, other)))
    };
    // Copies with the same moves may differ in their dates, and any of those dates may be right.
    let fits_every_day = || {
        let compared = &longer[..longer.len().min(MAX_COMPARED)];
        let mut versions =
            compared.chunk_by(|&one, &other| candidates[one].has_moves_of(&candidates[other]));
        versions.all(|version| {
            members(version, candidates)
                .any(|one| members(shorter, candidates).any(|other| one.may_share_its_day(other)))
        })
    };
    // Records of the same moves that lie in two sets have been found to be two games already.
    pairs().any(|(one, other)| one.is_copy_of(other))
        && !pairs().any(|(one, other)| one.is_other_occasion(other) || one.has_moves_of(other))
        && fits_every_day()
}

fn members<'a>(
    set: &'a [usize],
    candidates: &'a [DuplicateCandidate],
) -> impl Iterator<Item = &'a DuplicateCandidate> {
    set.iter().take(MAX_COMPARED).map(|&record| &candidates[record])
}
