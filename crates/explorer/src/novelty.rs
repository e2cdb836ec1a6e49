//! A game's first move to a position that nobody had reached.

use moveweave_records::copies::are_copies;

use crate::Explorer;
use crate::query::Refusal;

/// Its number, from 1. Earlier games count, and so does all of the reference but the game itself.
pub fn novelty(explorer: &Explorer, game: u32) -> Result<Option<usize>, Refusal> {
    let Explorer { own, reference, workshop, .. } = explorer;
    let plays = &own.games.plays;
    let index = own.games.index(workshop)?;
    let reference = match reference {
        Some(reference) => Some((reference.games.plays.store(), reference.games.index(workshop)?)),
        None => None,
    };

    let precedence = plays.precedence(game);
    let itself = explorer.store.view(game);
    let is_known = |key: u64| {
        let in_reference = reference.is_some_and(|(store, index)| {
            index.arrivals(key).any(|other| !are_copies(&store.view(other.place.play), &itself))
        });
        in_reference || index.arrivals(key).any(|at| plays.precedence(at.place.play) < precedence)
    };
    Ok(plays.replay(game).skip(1).position(|station| !is_known(station.key)).map(|index| index + 1))
}
