//! Tests whether a change is one of play, or only of which players are in the database.

use foldhash::HashMap;
use moveweave_numerics::IntervalEstimate;
use moveweave_numerics::random::RandomGenerator;
use moveweave_openings::FEWEST_GAMES;
use moveweave_rules::Color;
use moveweave_store::BusierPlayerOfGame;

use super::divergence::{DivergenceSampleGame, PeriodDivergence};
use super::sample::PeriodGameSample;
use crate::trends::composition::GamesPerPlayer;

const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// The number of shuffles, which is enough for a test at [`SIGNIFICANCE_LEVEL`].
const SHUFFLES: usize = 59;
/// The fraction of the whole change that the steady players must show, as play always drifts.
const LEAST_PART: f64 = 0.5;

/// The change in the games between steady players, who are those present in both periods. Each has
/// equally many games in both, so a player who became busier causes no change.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SamePlayersOpeningChange {
    /// The number of games that are compared from each period.
    pub games: usize,
    pub change: IntervalEstimate,
    pub p_value: f64,
}

impl SamePlayersOpeningChange {
    /// Measures the change, or returns `None` if the steady players have too few games.
    pub(super) fn between(
        samples: [&PeriodGameSample; 2],
        players: [&GamesPerPlayer; 2],
        sample_size: usize,
        rng: &mut RandomGenerator,
    ) -> Option<Self> {
        let all_games = || samples.iter().flat_map(|sample| sample.lines.selection.iter());
        let owners = BusierPlayerOfGame::new(all_games(), all_games());
        let is_steady = |player| players.iter().all(|period| period.has(player));

        let [earlier, later] = balanced(samples.map(|sample| {
            let entries = sample.games.iter().filter_map(|lines| {
                let game = sample.lines.selection.game(sample.lines.game(lines.start));
                if !game.player_ids().into_iter().all(|player| player.is_some_and(is_steady)) {
                    return None;
                }
                // Each owner has one stratum for each colour.
                let (owner, side) = owners.with_side(game)?;
                let stratum = 2 * owner + usize::from(side == Color::White);
                Some(DivergenceSampleGame::new(sample, lines, stratum))
            });
            entries.collect()
        }));

        let games = earlier.len();
        (games >= FEWEST_GAMES).then(|| {
            let divergence =
                PeriodDivergence::between(&earlier, &later, sample_size, SHUFFLES, rng);
            let p_value = divergence.p_value_among(&divergence.shuffled_scores);
            Self { games, change: divergence.excess, p_value }
        })
    }

    /// Returns whether the steady players share a change of this size, or `None` if unclear.
    pub fn confirms(&self, change: f64) -> Option<bool> {
        if self.p_value <= SIGNIFICANCE_LEVEL && self.change.value >= LEAST_PART * change {
            Some(true)
        } else {
            (self.change.high < LEAST_PART * change).then_some(false)
        }
    }
}

/// Keeps equally many games of each stratum in both periods. Games that have no counterpart could
/// not be shuffled, and their change would pass for chance.
fn balanced(mut periods: [Vec<DivergenceSampleGame<'_>>; 2]) -> [Vec<DivergenceSampleGame<'_>>; 2] {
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
