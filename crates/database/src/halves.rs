//! Random halves of the players. An estimate from such a half scatters about as much as the
//! whole's estimate would between such databases.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_network::compare::FEWEST_PLAYERS;
use moveweave_numerics::random::generator;
use moveweave_rules::{GameStore, Owners, Shelf};
use moveweave_search::Index;
use rand::prelude::*;

use crate::{AnalysisError, Games};

/// Keeps these draws apart from others of the same seed.
const TASK: u64 = u64::MAX - 7;

/// The rows of some games, by the player that each belongs to.
pub(crate) struct Holdings {
    /// The largest first. A game without names is one of its own.
    holdings: Vec<Vec<u32>>,
    players: usize,
}

impl Holdings {
    pub fn new(shelf: &Shelf, rows: &[u32]) -> Self {
        let games = rows.iter().map(|&row| shelf.game(row));
        let owners = Owners::new(games.clone(), games);

        let mut by_owner = BTreeMap::<_, Vec<u32>>::new();
        let mut unowned = Vec::new();
        for &row in rows {
            match owners.of(shelf.game(row)) {
                Some(owner) => by_owner.entry(owner).or_default().push(row),
                None => unowned.push(vec![row]),
            }
        }
        let players = by_owner.len();
        let mut holdings: Vec<_> = by_owner.into_values().chain(unowned).collect();
        holdings.sort_by_key(|rows| Reverse(rows.len()));
        Self { holdings, players }
    }

    /// One of each two players who are about as busy, so that all halves have about as many games.
    pub fn half(&self, seed: u64) -> Vec<u32> {
        let mut rng = generator(seed, TASK);
        let chosen = self.holdings.chunks(2).filter_map(|pair| pair.get(rng.random_range(0..2)));
        let mut rows: Vec<_> = chosen.flatten().copied().collect();
        rows.sort_unstable();
        rows
    }
}

/// The games of one half after another. Their seeds count from `seed`.
pub fn halves_of_players(
    store: &GameStore,
    seed: u64,
) -> Result<impl Iterator<Item = Arc<Games>>, AnalysisError> {
    let shelf = store.shelf();
    let rows: Vec<_> = store.all().into_iter().map(|game| store.row(game)).collect();
    let holdings = Holdings::new(shelf, &rows);
    if holdings.players < FEWEST_PLAYERS {
        return Err(AnalysisError::TooFewPlayers(holdings.players));
    }

    let index = Arc::new(Index::new(shelf.clone()));
    Ok((0..).map(move |half| {
        let rows = holdings.half(seed.wrapping_add(half));
        Games::new(GameStore::new(shelf.clone(), store.kind(), rows), index.clone())
    }))
}
