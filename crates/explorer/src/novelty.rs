//! The novelty of one game, by the index of positions.

use moveweave_openings::{
    DatedNovelty, Dating, Minutes, Order, Precedence, Visitors, find_novelty,
};
use moveweave_records::copies::are_copies;
use moveweave_rules::ShelvedGame;
use moveweave_scores::Pairing;

use crate::Explorer;
use crate::atlas::Atlas;
use crate::query::Refusal;

/// Returns the novelty that `growth` would find with the same input and reference. An undated game,
/// which `growth` leaves out, comes after all others.
pub fn novelty(explorer: &Explorer, game: u32) -> Result<Option<DatedNovelty>, Refusal> {
    let workshop = &explorer.workshop;
    let own = explorer.store.view(game);
    let precedence = |game: ShelvedGame<'_>, if_undated| {
        dating(game).precedence(Order::Year, explorer.seed).unwrap_or(if_undated)
    };
    let own_precedence = precedence(own, Precedence::LAST);

    let input = explorer.whole_input()?;
    let is_itself = |other: &ShelvedGame<'_>| {
        other.game_index() == own.game_index() && other.file_name() == own.file_name()
    };
    let own_place = input.plays.store().iter().position(|other| is_itself(&other)).unwrap_or(0);
    let reference = explorer.reference.as_ref().map(|reference| &reference.games);
    let mut sources = vec![(input, input.index(workshop)?, false)];
    if let Some(reference) = reference {
        sources.push((reference, reference.index(workshop)?, true));
    }

    // One earlier game settles a position, so the others are not counted.
    let visitors = |key: u64| {
        let mut first_minute = u32::MAX;
        for &(Atlas { plays, .. }, index, is_reference) in &sources {
            for place in index.arrivals(key).map(|arrival| arrival.place.play) {
                let other = plays.store().view(place);
                if is_itself(&other) || are_copies(&other, &own) {
                    continue;
                }
                let is_earlier = match is_reference {
                    true => precedence(other, Precedence::FIRST) <= own_precedence,
                    false => {
                        (precedence(other, Precedence::LAST), place as usize)
                            < (own_precedence, own_place)
                    }
                };
                if is_earlier {
                    return Visitors { earlier: 1, ..Visitors::NONE };
                }
                first_minute = first_minute.min(minutes(other).first);
            }
        }
        Visitors { first_minute, ..Visitors::NONE }
    };
    let positions = explorer.own.games.plays.replay(game).take(explorer.novelty_depth + 1);
    Ok(find_novelty(0, positions.map(|station| visitors(station.key)), minutes(own)))
}

fn dating(game: ShelvedGame<'_>) -> Dating {
    Dating::new(game.facts(), Pairing::of_shelved(game).lot)
}

fn minutes(game: ShelvedGame<'_>) -> Minutes {
    dating(game).minutes()
}
