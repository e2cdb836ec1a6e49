//! Random halves of the players. An estimate from such a half scatters about as much as the
//! whole's estimate would between such databases.

use std::collections::HashSet;
use std::sync::Arc;

use moveweave_network::compare::FEWEST_PLAYERS;
use moveweave_rules::{GameStore, Owners};
use moveweave_search::Index;

use crate::{AnalysisError, Games};

/// Returns the games of one half after another. Their seeds count from `seed`.
pub fn halves_of_players(
    store: &GameStore,
    seed: u64,
) -> Result<impl Iterator<Item = Arc<Games>> + use<>, AnalysisError> {
    let owners = Owners::new(store.iter(), store.iter());
    let players = HashSet::<_>::from_iter(store.iter().filter_map(|game| owners.of(game))).len();
    if players < FEWEST_PLAYERS {
        return Err(AnalysisError::TooFewPlayers(players));
    }

    let games = Games::new(store.clone(), Arc::new(Index::new(store.shelf().clone())));
    let scored = games.scored();
    Ok((0..).map(move |half| {
        let mut own = games.store().all();
        own.retain(|&game| scored[game].is_in_half(seed.wrapping_add(half)));
        games.subset(&own)
    }))
}
