//! Counts the vertices of each popularity, which is the number of games that pass through a vertex.

use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Histogram;
use crate::tree::{HALVES, RandomGameHalves};

/// The number of samples. The first sample is all games, and the others are the random halves.
pub const SAMPLES: usize = 1 + HALVES;

/// Histograms of the number of games per vertex, for each sample and for each depth from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PopularityHistograms(pub(crate) Vec<Vec<Histogram>>);

impl Default for PopularityHistograms {
    fn default() -> Self {
        Self(vec![Vec::new(); SAMPLES])
    }
}

impl PopularityHistograms {
    /// Counts every sample. `levels` returns each depth's histogram for the games a filter keeps.
    pub fn count(
        levels: impl Fn(&(dyn Fn(u32) -> bool + Sync)) -> Vec<Histogram> + Sync,
        halves: &RandomGameHalves,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let of_sample = |sample: usize| {
            progress.check()?;
            Ok(levels(&|game| sample == 0 || halves.has(sample - 1, game)))
        };
        (0..SAMPLES).into_par_iter().map(of_sample).collect::<Result<_, _>>().map(Self)
    }

    /// Counts a vertex, given its number of games in each sample.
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
