//! Someone's own games: how their openings fare, and where they leave a reference's.

mod departures;
mod record;
mod repertoire;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, TextPattern};
use moveweave_store::scores::ScoredGames;
use moveweave_store::{Selection, StoredGame};

use crate::{LinePly, Lines};

pub use departures::{Departure, DeparturePosition, FEWEST_FOR_ADVICE, MoveResults};
pub use record::{PlayedSide, PlayerResults, ScoreSummary};
pub use repertoire::{FEWEST_JUDGED, Repertoire, RepertoireLine};

/// What some games show about a player, against a reference, or both.
#[derive(Debug, Clone)]
pub struct OpeningReview {
    pub plays: Arc<Lines>,
    /// If a player was named.
    pub record: Option<PlayerResults>,
    pub repertoire: Option<Repertoire>,
    /// If a reference was given: one for each of the player's plays, or else for every one.
    pub departures: Option<Vec<Departure>>,
    pub exits: Vec<DeparturePosition>,
}

impl OpeningReview {
    /// Each set of plays comes with the games of its store. The reference is folded if the plays
    /// are, and has no copy of a game that is reviewed.
    pub fn of(
        (plays, scored): (Arc<Lines>, &ScoredGames),
        player: Option<&TextPattern>,
        reference: Option<(&Lines, &ScoredGames)>,
        depth: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let record = player.map(|player| PlayerResults::of(&plays.selection, scored, player));
        let repertoire = record.as_ref().map(|record| Repertoire::of(&plays, record, depth));

        let departures = reference.map(|reference| {
            // No game can leave a reference that has none.
            let reviewed = plays.numbers().filter(|&play| {
                !reference.0.selection.is_empty() && is_reviewed(&plays, play, record.as_ref())
            });
            departures::departures(&plays, &Vec::from_iter(reviewed), reference, depth, progress)
        });
        let departures = departures.transpose()?;
        let exits = DeparturePosition::all(
            &plays,
            departures.as_deref().unwrap_or_default(),
            record.as_ref(),
        );
        Ok(Self { plays, record, repertoire, departures, exits })
    }
}

fn is_reviewed(plays: &Lines, play: u32, record: Option<&PlayerResults>) -> bool {
    let is_own =
        |record: &PlayerResults| Color::ALL.iter().any(|&side| record.has(seat(plays, play, side)));
    !plays.as_played(play).moves.is_empty() && record.is_none_or(is_own)
}

fn seat(plays: &Lines, play: u32, side: Color) -> PlayedSide {
    PlayedSide { game: plays.game(play), color: plays.color_in_game(play, side) }
}

/// The first of the places that the most came to by the same moves.
fn commonest_order(plays: &Lines, places: &[LinePly]) -> LinePly {
    let mut ways: Vec<_> = places.iter().map(|&place| (plays.until(place).moves, place)).collect();
    ways.sort_unstable();
    let commonest = ways.chunk_by(|a, b| a.0 == b.0).min_by_key(|same| Reverse(same.len()));
    commonest.expect("a position that is judged has games")[0].1
}

/// The names that the pattern fits.
pub fn players_matching<'a>(selection: &'a Selection, pattern: &TextPattern) -> BTreeSet<&'a str> {
    player_names(selection).filter(|name| pattern.matches(name)).collect()
}

fn player_names(selection: &Selection) -> impl Iterator<Item = &str> {
    selection.iter().flat_map(StoredGame::players).flatten()
}
