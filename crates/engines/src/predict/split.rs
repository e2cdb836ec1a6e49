//! Which games are trained on, and which are predicted.

use std::collections::HashSet;

use moveweave_numerics::random::generator;
use moveweave_store::{GameId, Selection};
use rand::seq::SliceRandom;

/// Where the test games come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestSetOrigin {
    SecondInput,
    /// The test games are the latest tenth of the input.
    Latest,
    /// The test games are a random tenth, since the dates do not tell which are the latest.
    Random,
}

pub struct Split<'a> {
    pub origin: TestSetOrigin,
    /// In random order.
    pub training: Vec<GameId>,
    pub test: Vec<GameId>,
    pub test_store: &'a Selection,
    /// Training games that were dropped for having a test game's moves.
    pub overlap_dropped: usize,
}

impl<'a> Split<'a> {
    /// Without a `test_store`, the latest tenth of `selection` is held out.
    pub fn new(selection: &'a Selection, test_store: Option<&'a Selection>, seed: u64) -> Self {
        let mut training = selection.ids().to_vec();
        training.shuffle(&mut generator(seed, 0));

        let (origin, test) = match test_store {
            Some(test_store) => (TestSetOrigin::SecondInput, test_store.ids().to_vec()),
            None => hold_out(selection, &mut training),
        };
        let test_store = test_store.unwrap_or(selection);

        let folded = |selection: &Selection, game| selection.play(game).folded_moves(usize::MAX);
        let unseen: HashSet<_> = test.iter().map(|&game| folded(test_store, game)).collect();
        let before = training.len();
        training.retain(|&game| !unseen.contains(&folded(selection, game)));
        let overlap_dropped = before - training.len();

        Self { origin, training, test, test_store, overlap_dropped }
    }
}

/// Takes the latest tenth out of some games, which stay in their random order.
fn hold_out(selection: &Selection, games: &mut Vec<GameId>) -> (TestSetOrigin, Vec<GameId>) {
    let first_held_out = games.len() - games.len().div_ceil(10);
    let moment = |game: &GameId| {
        let facts = selection.game(*game).facts();
        facts.date.map(|_| facts.moment())
    };
    let mut by_date = games.clone();
    by_date.sort_by_key(moment);
    let (earlier, latest) = by_date.split_at(first_held_out);

    let first = latest.first().and_then(moment);
    if !earlier.iter().any(|game| moment(game).is_some() && moment(game) < first) {
        return (TestSetOrigin::Random, games.split_off(first_held_out));
    }
    let is_held_out = HashSet::<_>::from_iter(latest);
    games.retain(|game| !is_held_out.contains(game));
    (TestSetOrigin::Latest, latest.to_vec())
}
