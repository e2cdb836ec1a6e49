//! Random halves of the players. An estimate varies between such halves about as much as the
//! estimate from all games would vary between similar databases.

use std::collections::HashSet;
use std::sync::Arc;

use moveweave_network::compare::FEWEST_PLAYERS;
use moveweave_store::scores::ScoredGames;
use moveweave_store::{BusierPlayerOfGame, Selection};

use crate::{Analyses, AnalysisError};

/// Returns an endless series of random halves, whose seeds count up from `seed`.
pub fn halves_of_players(
    selection: &Selection,
    seed: u64,
) -> Result<impl Iterator<Item = Arc<Analyses>> + use<>, AnalysisError> {
    let owners = BusierPlayerOfGame::new(selection.iter(), selection.iter());
    let players =
        HashSet::<_>::from_iter(selection.iter().filter_map(|game| owners.of(game))).len();
    if players < FEWEST_PLAYERS {
        return Err(AnalysisError::TooFewPlayers(players));
    }

    let (selection, scored) = (selection.clone(), ScoredGames::of(selection));
    Ok((0..).map(move |half| {
        let seed = seed.wrapping_add(half);
        Analyses::new(selection.retain(|game| scored[game.id()].is_in_half(seed)))
    }))
}
