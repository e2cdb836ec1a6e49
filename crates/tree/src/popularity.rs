//! How many vertices have each popularity: among all games, and in random halves of them.

use moveweave_numerics::Histogram;
use moveweave_numerics::random::mix;
use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The first sample is every game, and the others are halves.
pub const SAMPLES: usize = 13;

/// Says whether a game, by its number, is in a sample.
pub fn sample(sample: usize, seed: u64) -> impl Fn(u64) -> bool + Sync {
    let salt = (sample as u64).checked_sub(1).map(|half| mix(mix(seed) ^ half));
    move |game| salt.is_none_or(|salt| mix(salt ^ game) & 1 == 0)
}

/// For each sample, a histogram for each depth from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Popularity(pub(crate) Vec<Vec<Histogram>>);

impl Default for Popularity {
    fn default() -> Self {
        Self(vec![Vec::new(); SAMPLES])
    }
}

impl Popularity {
    /// `levels` gives the histogram of each depth for the games that it is told to keep.
    pub fn count(
        levels: impl Fn(&(dyn Fn(u64) -> bool + Sync)) -> Vec<Histogram> + Sync,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let of_sample = |number| progress.check().map(|()| levels(&sample(number, seed)));
        (0..SAMPLES).into_par_iter().map(of_sample).collect::<Result<_, _>>().map(Self)
    }

    /// Counts a vertex, given its games in each sample.
    pub fn add_vertex(&mut self, depth: usize, games: &[u64; SAMPLES]) {
        for (levels, &games) in self.0.iter_mut().zip(games) {
            levels[depth - 1].add(games, u64::from(games > 0));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (levels, more) in self.0.iter_mut().zip(&other.0) {
            levels.resize(levels.len().max(more.len()), Histogram::default());
            levels.iter_mut().zip(more).for_each(|(level, more)| level.merge(more));
        }
    }
}
