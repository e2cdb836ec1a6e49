//! Someone's own games: how their openings fare, and where they leave a reference's.

mod departures;
mod record;
mod repertoire;
mod sequences;

use std::cmp::Reverse;
use std::collections::BTreeSet;

pub use departures::{Alternative, Departure, Exit, FEWEST_FOR_ADVICE};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, GameStore, TextPattern};
use moveweave_scores::ScoredGames;
pub use record::{Record, Seat, Standing};
pub use repertoire::{Choice, FEWEST_JUDGED, Repertoire};
pub use sequences::PlayerLine;

use crate::{Place, Plays};

/// What some games show about a player, against a reference, or both.
#[derive(Debug, Clone)]
pub struct Review {
    pub plays: Plays,
    /// If a player was named.
    pub record: Option<Record>,
    pub repertoire: Option<Repertoire>,
    /// If a reference was given: one for each of the player's plays, or else for every one.
    pub departures: Option<Vec<Departure>>,
    pub exits: Vec<Exit>,
}

impl Review {
    /// Each set of plays comes with the games of its store. The reference is folded if the plays
    /// are, and has no copy of a game that is reviewed.
    pub fn of(
        (plays, scored): (Plays, &ScoredGames),
        player: Option<&TextPattern>,
        reference: Option<(&Plays, &ScoredGames)>,
        depth: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let record = player.map(|player| Record::of(plays.store(), scored, player));
        let repertoire = record.as_ref().map(|record| Repertoire::of(&plays, record, depth));

        let departures = reference.map(|reference| {
            // No game can leave a reference that has none.
            let reviewed = plays.numbers().filter(|&play| {
                !reference.0.store().is_empty() && is_reviewed(&plays, play, record.as_ref())
            });
            departures::departures(&plays, &Vec::from_iter(reviewed), reference, depth, progress)
        });
        let departures = departures.transpose()?;
        let exits = Exit::all(&plays, departures.as_deref().unwrap_or_default(), record.as_ref());
        Ok(Self { plays, record, repertoire, departures, exits })
    }
}

fn is_reviewed(plays: &Plays, play: u32, record: Option<&Record>) -> bool {
    let is_own =
        |record: &Record| Color::ALL.iter().any(|&side| record.has(seat(plays, play, side)));
    !plays.play(play).moves.is_empty() && record.is_none_or(is_own)
}

fn seat(plays: &Plays, play: u32, side: Color) -> Seat {
    Seat { game: plays.game(play), color: plays.color_in_game(play, side) }
}

/// The first of the places that the most came to by the same moves.
fn commonest_order(plays: &Plays, places: &[Place]) -> Place {
    let mut ways: Vec<_> = places.iter().map(|&place| (plays.until(place).moves, place)).collect();
    ways.sort_unstable();
    let commonest = ways.chunk_by(|a, b| a.0 == b.0).min_by_key(|same| Reverse(same.len()));
    commonest.expect("a position that is judged has games")[0].1
}

/// The names that the pattern fits.
pub fn players_matching<'a>(store: &'a GameStore, pattern: &TextPattern) -> BTreeSet<&'a str> {
    player_names(store).filter(|name| pattern.matches(name)).collect()
}

fn player_names(store: &GameStore) -> impl Iterator<Item = &str> {
    store.all().into_iter().flat_map(|game| store.players(game)).flatten()
}
