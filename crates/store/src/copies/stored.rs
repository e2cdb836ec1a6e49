//! The copies among all games of a store, from which those of any selection follow quickly.
//!
//! Copies share the `opening` hash of their signatures, and each group with one such hash is judged
//! alone. So only a group that gains, loses or changes a game has to be judged again.

use std::convert::Infallible;

use bytemuck::{Pod, Zeroable};
use foldhash::HashSet;
use rayon::prelude::*;

use super::finder::{FoundDuplicates, find_among, with_partners};
use super::{DuplicateCandidate, DuplicateSignature, DuplicateSignatureHasher};
use crate::columns::{Column, columns};
use crate::id_set::GameIdSet;
use crate::segment::RowSet;
use crate::{GameId, GameStore, StoredGame};

/// The hashes are divided into this many ranges, so that only a few ranges are in memory at once.
const RANGES: u64 = 64;

/// A [`DuplicateSignature`] as a column holds it. The fields sort in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(crate) struct StoredSignature {
    opening: u32,
    moves: u64,
    headers: u32,
    /// The game's row in a segment's column, and otherwise its [`GameId`].
    game: u32,
    pairing: u32,
}

impl StoredSignature {
    fn of(signature: DuplicateSignature, game: u32) -> Self {
        let DuplicateSignature { opening, moves, headers, pairing, .. } = signature;
        Self { opening, moves, headers, game, pairing }
    }

    fn unpacked(self) -> DuplicateSignature {
        let Self { opening, moves, headers, game, pairing } = self;
        DuplicateSignature { opening, moves, headers, number: game, pairing, location: game.into() }
    }

    /// Returns the hashes of which a possible copy shares at least one.
    #[inline]
    fn partner_hashes(&self) -> impl Iterator<Item = u64> + use<> {
        let pairing = u64::from(self.opening) << 32 | u64::from(self.pairing);
        [self.moves].into_iter().chain((self.pairing != 0).then_some(pairing))
    }

    fn id(self) -> GameId {
        GameId(self.game)
    }
}

columns! {
    pub(crate) struct StoredCopies {
        /// The signatures of the games that may have a copy, sorted.
        possible: Column<StoredSignature>,
        /// For each segment, the games that are dropped when all games are selected.
        dropped: Column<RowSet>,
    }
}

impl GameStore {
    /// Returns the sorted signatures of a segment's games, with the names that it was built with.
    pub(crate) fn signatures(&self, number: usize) -> &[StoredSignature] {
        let segment = &self.segments[number];
        let make = || {
            let games = (0..segment.len()).map(|row| self.game(GameId::new(number, row)));
            sorted_signatures(games, |id| id.row() as u32).into()
        };
        segment.signatures.get_or_init(make).all()
    }
}

fn sorted_signatures<'a>(
    games: impl Iterator<Item = StoredGame<'a>>,
    number_of: impl Fn(GameId) -> u32,
) -> Vec<StoredSignature> {
    let mut hasher = DuplicateSignatureHasher::default();
    let signatures = games.filter_map(|game| {
        Some(StoredSignature::of(hasher.signature_of(&game)?, number_of(game.id())))
    });
    let mut signatures = Vec::from_iter(signatures);
    signatures.sort_unstable();
    signatures
}

impl StoredCopies {
    pub fn of(store: &GameStore) -> Self {
        let segments = (0..store.segments.len()).into_par_iter();
        let columns: Vec<_> = segments.map(|number| store.signatures(number)).collect();
        let ranges = (0..RANGES).into_par_iter().map(|range| {
            let mut signatures = Vec::new();
            for (number, column) in columns.iter().enumerate() {
                let before = |range| {
                    column.partition_point(|it| (u64::from(it.opening) * RANGES) >> 32 < range)
                };
                signatures.extend(with_ids(number, &column[before(range)..before(range + 1)]));
            }
            signatures.sort_unstable();
            judge(store, &signatures)
        });
        let (possible, dropped): (Vec<_>, Vec<_>) = ranges.unzip();
        let mut rows = vec![RowSet::NONE; store.segments.len()];
        dropped.iter().flatten().for_each(|id| rows[id.segment()].insert(id.row()));
        Self { possible: possible.concat().into(), dropped: rows.into() }
    }

    /// Returns the copies of a store that differs from this value's in the `changed` games alone.
    /// Those are new, or have other players' names.
    pub fn updated(&self, store: &GameStore, changed: &GameIdSet) -> Self {
        let fresh = changed.sorted().par_chunks(4096).flat_map_iter(|ids| {
            sorted_signatures(ids.iter().map(|&id| store.game(id)), |id| id.0)
        });
        let mut members: Vec<_> = fresh.collect();
        members.par_sort_unstable();
        let stored = |number| with_ids(number, store.signatures(number));
        let is_unchanged = |it: &StoredSignature| !changed.contains(it.id());

        // A game that shares neither of its hashes with another game changes nothing in its group.
        let hashes: HashSet<u64> =
            members.iter().flat_map(StoredSignature::partner_hashes).collect();
        let segments = (0..self.dropped.len()).into_par_iter();
        let partners = segments.clone().flat_map_iter(|number| {
            stored(number).filter(|it| it.partner_hashes().any(|hash| hashes.contains(&hash)))
        });
        let mut groups: HashSet<u32> = partners.filter(is_unchanged).map(|it| it.opening).collect();
        let among_fresh =
            members.chunk_by(is_same_group).filter(|it| !with_partners(&unpacked(it)).is_empty());
        groups.extend(among_fresh.map(|group| group[0].opening));
        let outdated = self.possible.all().iter().filter(|it| changed.contains(it.id()));
        groups.extend(outdated.map(|it| it.opening));

        members.retain(|it| groups.contains(&{ it.opening }));
        members.par_extend(segments.flat_map_iter(|number| {
            stored(number).filter(|it| groups.contains(&{ it.opening })).filter(is_unchanged)
        }));
        members.par_sort_unstable();
        let (mut possible, dropped) = judge(store, &members);

        let mut rows = self.dropped.all().to_vec();
        rows.resize(store.segments.len(), RowSet::NONE);
        for &known in self.possible.all() {
            match groups.contains(&{ known.opening }) {
                true => rows[known.id().segment()].remove(known.id().row()),
                false => possible.push(known),
            }
        }
        dropped.iter().for_each(|id| rows[id.segment()].insert(id.row()));
        // The list consists of two sorted runs, which the stable sort merges in one pass.
        possible.sort();
        Self { possible: possible.into(), dropped: rows.into() }
    }

    /// Returns the selected games that are no copies of other selected games.
    pub fn without_copies(&self, store: &GameStore, selected: &GameIdSet) -> GameIdSet {
        let mut dropped = self.dropped.all().to_vec();
        if selected.len() < store.len() {
            let mut members = Vec::new();
            for group in self.possible.all().chunk_by(is_same_group) {
                let selected = group.iter().filter(|it| selected.contains(it.id()));
                if selected.clone().count() < group.len() {
                    group.iter().for_each(|it| dropped[it.id().segment()].remove(it.id().row()));
                    members.extend(selected);
                }
            }
            judge(store, &members).1.iter().for_each(|id| dropped[id.segment()].insert(id.row()));
        }
        GameIdSet::of_rows(selected.segments().map(|(number, &(mut rows))| {
            rows.subtract(&dropped[number]);
            (number, rows)
        }))
    }

    /// Returns the copies among the selected games, which are numbered by their index there.
    pub fn among(&self, store: &GameStore, selected: &GameIdSet) -> FoundDuplicates {
        let members = self.possible.all().iter().copied().filter(|it| selected.contains(it.id()));
        let mut copies = find_copies(store, &Vec::from_iter(members));
        let index = |id| selected.index_of(GameId(id)).expect("the game is selected") as u32;
        for copy in &mut copies.dropped {
            (copy.number, copy.kept) = (index(copy.number), index(copy.kept));
        }
        copies.dropped.par_sort_unstable_by_key(|copy| copy.number);
        copies.renamed.sort_unstable();
        copies
    }
}

/// Replaces the rows in the signatures of a segment by ids.
fn with_ids(
    segment: usize,
    signatures: &[StoredSignature],
) -> impl Iterator<Item = StoredSignature> {
    let with_id = move |it: &StoredSignature| StoredSignature {
        game: GameId::new(segment, it.game as usize).0,
        ..*it
    };
    signatures.iter().map(with_id)
}

fn is_same_group(one: &StoredSignature, other: &StoredSignature) -> bool {
    one.opening == other.opening
}

/// Returns the signatures that may have a copy among these sorted ones, and the games to drop.
fn judge(store: &GameStore, sorted: &[StoredSignature]) -> (Vec<StoredSignature>, Vec<GameId>) {
    let groups = sorted.par_chunk_by(is_same_group).filter(|group| group.len() > 1);
    let possible = groups.flat_map_iter(|group| with_partners(&unpacked(group)));
    let possible: Vec<_> = possible.map(|it| StoredSignature::of(it, it.number)).collect();
    let dropped = find_copies(store, &possible).dropped;
    (possible, dropped.iter().map(|copy| GameId(copy.number)).collect())
}

/// Finds the copies among sorted signatures. They are in no order, and are numbered by their ids.
fn find_copies(store: &GameStore, sorted: &[StoredSignature]) -> FoundDuplicates {
    let fetch = |id| Ok::<_, Infallible>(DuplicateCandidate::of(&store.game(GameId(id as u32))));
    let groups = sorted.par_chunk_by(is_same_group).filter(|group| group.len() > 1);
    let parts = groups.fold(FoundDuplicates::default, |mut copies, group| {
        let Ok(()) = find_among(&unpacked(group), &fetch, &mut copies);
        copies
    });
    parts.reduce(FoundDuplicates::default, |mut all, more| {
        all.dropped.extend(more.dropped);
        all.renamed.extend(more.renamed);
        all
    })
}

fn unpacked(group: &[StoredSignature]) -> Vec<DuplicateSignature> {
    group.iter().map(|signature| signature.unpacked()).collect()
}
