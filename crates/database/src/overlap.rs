//! The games that two inputs have in common.

use std::collections::HashSet;
use std::sync::Arc;

use moveweave_records::copies::Copies;
use moveweave_rules::{GameStore, Play};
use rayon::prelude::*;

use crate::Games;

impl Games {
    /// Returns these games without the copies of any of `own`, and how many those were.
    pub fn without_copies_of(self: &Arc<Self>, own: &GameStore) -> (Arc<Self>, usize) {
        let store = self.store();
        let beginning = |play: Play<'_>| play.folded_moves(Play::PLIES_OF_COPIES);
        let beginnings = HashSet::<_>::from_iter(own.iter().map(|game| beginning(game.play())));
        let candidates = store.all().into_par_iter();
        let candidates: Vec<_> =
            candidates.filter(|&game| beginnings.contains(&beginning(store.play(game)))).collect();

        let both = own.followed_by(&store.part(&candidates));
        let copies = copies_of_earlier_games(&both, own.len(), |_| true).into_iter();
        let copies = HashSet::<_>::from_iter(copies.map(|place| candidates[place as usize]));
        if copies.is_empty() {
            return (self.clone(), 0);
        }
        let mut others = store.all();
        others.retain(|game| !copies.contains(game));
        (self.subset(&others), copies.len())
    }
}

/// Returns the games after the first `earlier` that are copies of one of those, numbered from the
/// first after them. The store must fill its shelf, and only games that `count` are looked at.
pub(crate) fn copies_of_earlier_games(
    store: &GameStore,
    earlier: usize,
    count: impl Fn(u32) -> bool,
) -> Vec<u32> {
    let possible = Copies::possible_on(store.shelf()).into_iter();
    let copies = Copies::among(store.shelf(), possible.filter(|game| count(game.number)));

    // The record of a set that counts may be a later one, and then it is a copy too.
    let is_earlier = |game: u32| (game as usize) < earlier;
    let pairs = copies.dropped.iter().map(|copy| [copy.kept, copy.number]);
    let shared = pairs.clone().filter(|pair| pair.iter().any(|&game| is_earlier(game)));
    let shared = HashSet::<_>::from_iter(shared.map(|[kept, _]| kept));
    let members = pairs.filter(|[kept, _]| shared.contains(kept)).flatten();
    members.filter_map(|game| game.checked_sub(earlier as u32)).collect()
}
