//! Random halves of the games. A figure scatters between them about as much as it would between
//! whole databases, so that scatter is its standard error.

use crate::random::mix;
use crate::standard_error;

pub const HALVES: usize = 12;

/// Which of the halves each game is in.
#[derive(Debug, Clone)]
pub struct Halves {
    /// For each game, a bit for each half that has it.
    pub members: Vec<u16>,
    /// Whether games that are alike stay together, without which the scatter is no error.
    pub give_errors: bool,
}

impl Halves {
    /// Draws halves of games that have nothing in common.
    pub fn of_independent(games: usize, seed: u64) -> Self {
        let members = (0..games as u64).map(|game| mix(mix(seed) ^ game) as u16).collect();
        Self { members, give_errors: true }
    }

    #[inline]
    pub fn has(&self, half: usize, game: u32) -> bool {
        self.members[game as usize] >> half & 1 == 1
    }
}

/// Returns the error of a figure, if at least half of the halves gave it.
pub(crate) fn scatter(estimates: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let estimates = Vec::from_iter(estimates.into_iter().flatten());
    (2 * estimates.len() >= HALVES).then(|| standard_error(&estimates))
}
