//! How many vertices have each popularity: among all games, and in random halves of them.

use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Histogram;
use crate::tree::{HALVES, Halves};

/// The first sample is every game, and the others are the halves.
pub const SAMPLES: usize = 1 + HALVES;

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
        levels: impl Fn(&(dyn Fn(u32) -> bool + Sync)) -> Vec<Histogram> + Sync,
        halves: &Halves,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let of_sample = |sample: usize| {
            progress.check()?;
            Ok(levels(&|game| sample == 0 || halves.has(sample - 1, game)))
        };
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
