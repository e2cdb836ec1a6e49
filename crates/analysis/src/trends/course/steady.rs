//! Whether a change is one of play, or only of who is in the database.

use foldhash::HashMap;
use moveweave_numerics::Estimate;
use moveweave_numerics::random::Generator;
use moveweave_openings::FEWEST_GAMES;
use moveweave_rules::Color;
use moveweave_store::{GameOwners, StoredGame};

use super::Sampled;
use super::change::{Divergence, Entry};
use crate::trends::make_up::Attendance;

const LEVEL: f64 = 0.05;
/// Enough for that level.
const SHUFFLES: usize = 59;
/// Play always drifts, so the steady players must show this much of the whole change.
const LEAST_PART: f64 = 0.5;

/// The change in the games between players who are in both periods. Each has as many games in one
/// period as in the other, so it does not count that one of them became busier.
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
        periods: [&Sampled<'_>; 2],
        sample_size: usize,
        rng: &mut Generator,
    ) -> Option<Self> {
        let present = periods.map(|period| period.present);
        let all_games = || periods.iter().flat_map(|period| period.draw.lines.selection.iter());
        let owners = GameOwners::new(all_games(), all_games());

        let [earlier, later] = balanced(periods.map(|Sampled { draw, .. }| {
            let entries = draw.games.iter().filter_map(|lines| {
                let game = draw.lines.selection.game(draw.lines.game(lines.start));
                let stratum = stratum(game, present, &owners)?;
                Some(Entry::new(draw, lines, stratum))
            });
            entries.collect()
        }));

        let games = earlier.len();
        (games >= FEWEST_GAMES).then(|| {
            let divergence = Divergence::between(&earlier, &later, sample_size, SHUFFLES, rng);
            let p_value = divergence.p_value_among(&divergence.shuffled_scores);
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
fn stratum(game: StoredGame<'_>, present: [&Attendance; 2], owners: &GameOwners) -> Option<usize> {
    let is_steady = |player| present.iter().all(|period| period.has(player));
    if !game.player_ids().into_iter().all(|player| player.is_some_and(is_steady)) {
        return None;
    }
    let (owner, side) = owners.with_side(game)?;
    Some(2 * owner + usize::from(side == Color::White))
}

/// Keeps equally many games of each stratum in both periods. Games that have no counterpart could
/// not be shuffled, and their change would pass for chance.
fn balanced(mut periods: [Vec<Entry<'_>>; 2]) -> [Vec<Entry<'_>>; 2] {
    let mut counts = HashMap::<usize, [usize; 2]>::default();
    for (side, entries) in periods.iter().enumerate() {
        entries.iter().for_each(|entry| counts.entry(entry.stratum).or_default()[side] += 1);
    }

    for (side, entries) in periods.iter_mut().enumerate() {
        entries.retain(|entry| {
            let count = counts.entry(entry.stratum).or_default();
            let is_surplus = count[side] > count[1 - side];
            count[side] -= usize::from(is_surplus);
            !is_surplus
        });
    }
    periods
}
