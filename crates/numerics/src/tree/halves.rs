//! Random halves of the games, for standard errors. An estimate varies between halves about as much
//! as it would between whole databases, so that spread is its standard error.

use crate::random::mix;
use crate::standard_error;

pub const HALVES: usize = 12;

/// The assignment of games to [`HALVES`] random halves, from which standard errors are estimated.
#[derive(Debug, Clone)]
pub struct RandomGameHalves {
    /// A bit set for each game, with one bit for each half that contains the game.
    pub members: Vec<u16>,
    /// Whether correlated games stay in the same halves. Only then is the spread a standard error.
    pub give_errors: bool,
}

impl RandomGameHalves {
    /// Returns the halves with the games numbered by their places in `games`.
    pub(super) fn in_order(self, games: &[u32]) -> Self {
        let members = games.iter().map(|&game| self.members[game as usize]).collect();
        Self { members, give_errors: self.give_errors }
    }

    /// Draws random halves of games that are independent of each other.
    pub fn of_independent(games: usize, seed: u64) -> Self {
        let members = (0..games as u64).map(|game| mix(mix(seed) ^ game) as u16).collect();
        Self { members, give_errors: true }
    }

    #[inline]
    pub fn has(&self, half: usize, game: u32) -> bool {
        self.members[game as usize] >> half & 1 == 1
    }
}

/// Returns a standard error from the halves' estimates, if at least half of them have one.
pub(crate) fn error_from_halves(estimates: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let estimates = Vec::from_iter(estimates.into_iter().flatten());
    (2 * estimates.len() >= HALVES).then(|| standard_error(&estimates))
}
