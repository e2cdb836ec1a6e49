//! Which games are trained on, and which are predicted.

use std::collections::HashSet;

use moveweave_numerics::random::generator;
use moveweave_rules::go::Symmetry;
use moveweave_rules::{GameStore, Move};
use rand::seq::SliceRandom;

pub struct Split<'a> {
    /// In random order.
    pub training: Vec<u32>,
    pub test: Vec<u32>,
    pub test_store: &'a GameStore,
    /// Training games that were dropped for having a test game's moves.
    pub overlap_dropped: usize,
}

impl<'a> Split<'a> {
    /// Without a `test_store`, a tenth of `store` is held out.
    pub fn new(store: &'a GameStore, test_store: Option<&'a GameStore>, seed: u64) -> Self {
        let mut training = store.all();
        training.shuffle(&mut generator(seed, 0));

        let test = match test_store {
            Some(test_store) => test_store.all(),
            None => training.split_off(training.len() - training.len().div_ceil(10)),
        };
        let test_store = test_store.unwrap_or(store);

        let unseen: HashSet<_> = test.iter().map(|&game| folded(test_store, game)).collect();
        let before = training.len();
        training.retain(|&game| !unseen.contains(&folded(store, game)));
        let overlap_dropped = before - training.len();

        Self { training, test, test_store, overlap_dropped }
    }
}

/// A game's moves, the same in any orientation.
fn folded(store: &GameStore, game: u32) -> Vec<Move> {
    let moves = store.play(game).moves;
    let Some(size) = store.kind().size() else { return moves.to_vec() };
    let symmetry = Symmetry::fold(moves, size);
    moves.iter().map(|&mv| symmetry.apply(mv, size)).collect()
}
