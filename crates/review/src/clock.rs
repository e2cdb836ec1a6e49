//! How a player uses the clock: results on time, time by move, and mistakes by time left.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use moveweave_formats::notes::time_spent;
use moveweave_numerics::Proportion;
use moveweave_openings::GameIdAndColor;
use moveweave_rules::notes::JudgedMove;
use moveweave_rules::notes::MoveMeasure::Clock;
use moveweave_rules::{Color, GameSpeed, Termination};
use moveweave_store::{GameView, Selection, StoredGame};

use crate::judged_games::moves_of;
use crate::{JudgedGames, MoveLoss};

/// The least share of the starting time in each band of time left, from the most time down.
pub const TIME_LEFT_BANDS: [f64; 4] = [0.5, 0.25, 0.1, 0.0];

/// The winning chances, in percent, at which a position is undecided.
const UNDECIDED: RangeInclusive<f64> = 15.0..=85.0;

/// Returns whether a move's position left much to lose. Late in a game time is short and most
/// positions are decided, so counting those would make haste look harmless. A Go move can lose
/// points in any position.
fn is_undecided(judged: &JudgedMove) -> bool {
    let chance = judged.best_value.winning_chance(judged.side);
    judged.loss_in_points().is_some() || chance.is_some_and(|it| UNDECIDED.contains(&it))
}

#[derive(Debug, Clone, Default)]
pub struct ClockUse {
    pub by_speed: BTreeMap<Option<GameSpeed>, ResultsOnTime>,
    /// The clocks at each of the player's moves, from the first.
    pub own: Vec<ClockAtMove>,
    /// The clocks at each of the opponents' moves in the player's games, from the first.
    pub opponents: Vec<ClockAtMove>,
    /// The costly moves among those judged in undecided positions, for each of the
    /// [`TIME_LEFT_BANDS`].
    pub costly_moves: [Proportion; TIME_LEFT_BANDS.len()],
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ResultsOnTime {
    pub games: u64,
    /// The losses on time, of all losses.
    pub losses: Proportion,
    /// The wins on time, of all wins.
    pub wins: Proportion,
}

/// The sums over some games for one side's move with a certain number. Times are shares of the
/// side's starting time, so that games of any speed can be added.
#[derive(Debug, Clone, Copy, Default)]
pub struct ClockAtMove {
    pub games: u64,
    left: f64,
    /// The number of games in which the time of the move is known.
    timed: u64,
    spent: f64,
    seconds: f64,
}

impl ClockAtMove {
    /// Returns the mean share of the starting time that is left after the move.
    pub fn time_left(&self) -> f64 {
        self.left / self.games as f64
    }

    /// Returns the mean share of the starting time that the move takes.
    pub fn time_spent(&self) -> Option<f64> {
        (self.timed > 0).then(|| self.spent / self.timed as f64)
    }

    pub fn seconds_spent(&self) -> Option<f64> {
        (self.timed > 0).then(|| self.seconds / self.timed as f64)
    }
}

impl ClockUse {
    pub(crate) fn of(
        selection: &Selection,
        sides: &[GameIdAndColor],
        judged: &JudgedGames,
    ) -> Self {
        let mut clock = Self::default();
        for &side in sides {
            let game = selection.game(side.game);
            clock.add_result(game, side.color);
            // With days for a move, the clock starts anew every time.
            if game.facts().speed != Some(GameSpeed::Correspondence) {
                clock.add_clocks(selection, side, judged);
            }
        }
        clock
    }

    /// Returns the results on time at all speeds together.
    pub fn total(&self) -> ResultsOnTime {
        let all = self.by_speed.values();
        ResultsOnTime {
            games: all.clone().map(|it| it.games).sum(),
            losses: all.clone().map(|it| it.losses).sum(),
            wins: all.map(|it| it.wins).sum(),
        }
    }

    fn add_result(&mut self, game: StoredGame<'_>, side: Color) {
        let results = self.by_speed.entry(game.facts().speed).or_default();
        results.games += 1;
        let Some(winner) = game.facts().winner.and_then(|winner| winner.color()) else { return };
        let decided = if winner == side { &mut results.wins } else { &mut results.losses };
        *decided += Proportion::one(game.termination() == Some(Termination::Time));
    }

    fn add_clocks(&mut self, selection: &Selection, own: GameIdAndColor, judged: &JudgedGames) {
        let game = selection.game(own.game);
        let Some(notes) = game.notes().filter(|it| !it.measurements.steps(Clock).is_empty()) else {
            return;
        };
        let tag = |name: &str| Some(game.tags().find(|(own, _)| own.eq_ignore_ascii_case(name))?.1);
        let spent = time_spent(game.play(), &notes, &tag);

        for (color, sums) in [(own.color, &mut self.own), (!own.color, &mut self.opponents)] {
            let moves = moves_of(selection, GameIdAndColor { color, ..own });
            let first = moves.clone().next().and_then(|mv| notes.measurements.get(Clock, mv.index));
            let Some(start) = first.filter(|&seconds| seconds > 0.0) else { continue };

            let mut left_before = Some(1.0);
            for (number, mv) in moves.enumerate() {
                if let Some((left, judged)) = left_before
                    .zip(judged.get(mv))
                    .filter(|(_, it)| color == own.color && is_undecided(it))
                {
                    let band = TIME_LEFT_BANDS.iter().filter(|&&least| left < least).count();
                    self.costly_moves[band] += Proportion::one(MoveLoss::of(judged).is_costly());
                }
                left_before = notes.measurements.get(Clock, mv.index).map(|left| left / start);
                let Some(left) = left_before else { continue };

                sums.resize(sums.len().max(number + 1), ClockAtMove::default());
                let sum = &mut sums[number];
                sum.games += 1;
                sum.left += left;
                if let Some(&Some(seconds)) = spent.get(mv.index) {
                    sum.timed += 1;
                    sum.spent += seconds / start;
                    sum.seconds += seconds;
                }
            }
        }
    }
}
