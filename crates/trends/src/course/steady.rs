//! Whether a change is one of play, or only of who is in the database.

use moveweave_numerics::Estimate;
use moveweave_numerics::random::Generator;
use moveweave_rules::{Color, Owners, ShelvedGame};

use super::FEWEST_GAMES;
use super::change::{Divergence, Entry};
use super::draw::Draw;
use crate::make_up::Attendance;

const LEVEL: f64 = 0.05;
/// Enough for that level.
const SHUFFLES: usize = 59;
/// Play always drifts, so the steady players must show this much of the whole change.
const LEAST_PART: f64 = 0.5;

/// The change in the games between players who are in both periods. Each one's games are shuffled
/// only with their own, so it does not count that one of them became busier.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Steady {
    /// In each period.
    pub games: usize,
    pub change: Estimate,
    pub p_value: f64,
}

impl Steady {
    /// `None` with too few such games.
    pub(super) fn between(
        draws: [&Draw; 2],
        sample_size: usize,
        rng: &mut Generator,
    ) -> Option<Self> {
        let stores = draws.map(|draw| &draw.lines.store);
        let present = stores.map(|store| Attendance::of(store, &store.all()));
        let all_games = || stores.iter().flat_map(|store| store.iter());
        let owners = Owners::new(all_games(), all_games());

        let [earlier, later] = draws.map(|draw| {
            let entries = draw.games.iter().filter_map(|lines| {
                let game = draw.lines.store.view(draw.lines.game(lines.start));
                let stratum = stratum(game, &present, &owners)?;
                Some(Entry { paths: draw.paths_of(lines), stratum })
            });
            entries.collect::<Vec<_>>()
        });

        let games = earlier.len().min(later.len());
        (games >= FEWEST_GAMES).then(|| {
            let divergence = Divergence::between(&earlier, &later, sample_size, SHUFFLES, rng);
            let p_value = divergence.p_value_among(&divergence.shuffled_z);
            Self { games, change: divergence.excess, p_value }
        })
    }

    /// Whether they share a change of this size. `None` if their games leave that open.
    pub fn confirms(&self, change: f64) -> Option<bool> {
        if self.p_value <= LEVEL && self.change.value >= LEAST_PART * change {
            Some(true)
        } else {
            (self.change.high < LEAST_PART * change).then_some(false)
        }
    }
}

/// One for each owner with each colour. `None` unless both players are in both periods.
fn stratum(game: ShelvedGame<'_>, present: &[Attendance; 2], owners: &Owners) -> Option<usize> {
    let is_steady = |player| present.iter().all(|period| period.has(player));
    if !game.player_ids().into_iter().all(|player| player.is_some_and(is_steady)) {
        return None;
    }
    let (owner, side) = owners.with_side(game)?;
    Some(2 * owner + usize::from(side == Color::White))
}
