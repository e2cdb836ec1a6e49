//! The split of games into a training set and a test set.

use std::collections::HashSet;

use moveweave_numerics::random::generator;
use moveweave_store::{GameId, Selection};
use rand::seq::SliceRandom;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestSetOrigin {
    SecondInput,
    /// The test games are the latest tenth of the input.
    Latest,
    /// The test games are a random tenth, since the dates do not tell which are the latest.
    Random,
}

pub struct TrainTestSplit<'a> {
    pub origin: TestSetOrigin,
    /// The training games, in random order.
    pub training: Vec<GameId>,
    pub test: Vec<GameId>,
    pub test_selection: &'a Selection,
    /// The number of training games that were dropped for having the same moves as a test game.
    pub overlap_dropped: usize,
}

impl<'a> TrainTestSplit<'a> {
    /// Splits games. Without a `test_selection`, the latest tenth of `selection` is held out.
    pub fn new(selection: &'a Selection, test_selection: Option<&'a Selection>, seed: u64) -> Self {
        let mut training = selection.ids().to_vec();
        training.shuffle(&mut generator(seed, 0));

        let (origin, test) = match test_selection {
            Some(test_selection) => (TestSetOrigin::SecondInput, test_selection.ids().to_vec()),
            None => hold_out(selection, &mut training),
        };
        let test_selection = test_selection.unwrap_or(selection);

        let folded = |selection: &Selection, game| selection.play(game).folded_moves(usize::MAX);
        let unseen: HashSet<_> = test.iter().map(|&game| folded(test_selection, game)).collect();
        let before = training.len();
        training.retain(|&game| !unseen.contains(&folded(selection, game)));
        let overlap_dropped = before - training.len();

        Self { origin, training, test, test_selection, overlap_dropped }
    }
}

/// Removes the latest tenth from `games` and returns it. The other games keep their random order.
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
