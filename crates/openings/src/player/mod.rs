//! Reviews a player's games: how their openings score, and where they leave a reference.

mod departures;
mod reference;
mod repertoire;
mod results;

use std::collections::BTreeSet;
use std::sync::Arc;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, WildcardPattern};
use moveweave_store::scores::ScoredGames;
use moveweave_store::{Selection, StoredGame};

use crate::{LineId, Lines};

pub use departures::{DepartureFromReference, FEWEST_FOR_ADVICE, SharedDeparturePosition};
pub use reference::{MoveAndResults, ReferencePositionStats};
pub use repertoire::{FEWEST_JUDGED, Repertoire, RepertoireLine};
pub use results::{GameIdAndColor, PlayerResults, PlayerScoreSummary};

/// A review of some games' openings: a player's repertoire, departures from a reference, or both.
#[derive(Debug, Clone)]
pub struct OpeningReview {
    pub played_lines: Arc<Lines>,
    /// The player's results, if a player was named.
    pub record: Option<PlayerResults>,
    pub repertoire: Option<Repertoire>,
    /// The departure of each of the player's lines, or of every line, if a reference was given.
    pub departures: Option<Vec<DepartureFromReference>>,
    pub departure_positions: Vec<SharedDeparturePosition>,
}

impl OpeningReview {
    /// Reviews some lines. The lines and the reference each come with their scored games. The
    /// reference must be folded if the lines are, and have no duplicate of a reviewed game.
    pub fn of(
        (lines, scored): (Arc<Lines>, &ScoredGames),
        player: Option<&WildcardPattern>,
        reference: Option<(&Lines, &ScoredGames)>,
        depth: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let record = player.map(|player| PlayerResults::of(&lines.selection, scored, player));
        let repertoire = record.as_ref().map(|record| Repertoire::of(&lines, record, depth));

        let is_reviewed = |&line: &LineId| {
            let is_own = |own: &PlayerResults| {
                Color::ALL.iter().any(|&side| own.has(lines.played_side(line, side)))
            };
            !lines.as_played(line).moves.is_empty() && record.as_ref().is_none_or(is_own)
        };
        let departures = reference.map(|reference| {
            // No game can leave an empty reference.
            let reviewed = lines.numbers().filter(|_| !reference.0.selection.is_empty());
            let reviewed = Vec::from_iter(reviewed.filter(is_reviewed));
            departures::departures(&lines, &reviewed, reference, depth, progress)
        });
        let departures = departures.transpose()?;
        let found = departures.as_deref().unwrap_or_default();
        let departure_positions = SharedDeparturePosition::all(&lines, found, record.as_ref());
        Ok(Self { played_lines: lines, record, repertoire, departures, departure_positions })
    }
}

/// Returns the players' names that match the pattern.
pub fn players_matching<'a>(
    selection: &'a Selection,
    pattern: &WildcardPattern,
) -> BTreeSet<&'a str> {
    let names = selection.iter().flat_map(StoredGame::players).flatten();
    names.filter(|name| pattern.matches(name)).collect()
}
