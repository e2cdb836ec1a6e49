//! Each year's novelties, and the diversity of its openings.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_numerics::entropy;
use moveweave_numerics::random::{generator, mix};
use moveweave_tree::Tree;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Innovation;
use super::timeline::Timeline;

/// Years with fewer games have no diversity; the others are all sampled down to one size.
const FEWEST_GAMES_A_YEAR: usize = 100;
const DIVERSITY_SAMPLES: usize = 20;

/// How the games of one year opened.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Year {
    pub year: u16,
    pub games: usize,
    /// The mean ply of its games' novelties.
    pub novelty_ply: Option<f64>,
    /// The effective number of openings: exp of their entropy.
    pub diversity: Option<f64>,
}

/// The dated games of a history.
pub(super) struct YearlySums(BTreeMap<u16, YearSums>);

#[derive(Default)]
struct YearSums {
    games: usize,
    /// A number for the opening of each game that is long enough to have one, until the diversity
    /// has been measured.
    openings: Vec<u32>,
    diversity: Option<f64>,
    novelties: u64,
    novelty_plies: u64,
}

impl YearlySums {
    /// `tree` has the placed lines. A game's opening is its first `opening_depth` plies.
    pub fn new(tree: &Tree, timeline: &Timeline, opening_depth: usize) -> Self {
        const NO_OPENING: u32 = u32::MAX;
        let mut openings = vec![NO_OPENING; timeline.lines()];
        tree.vertices_at(opening_depth).for_each(|(line, vertex)| openings[line as usize] = vertex);

        let mut years = BTreeMap::<u16, YearSums>::new();
        for &line in &timeline.placed {
            let Some(year) = timeline.year(line) else { continue };
            let sums = years.entry(year).or_default();
            sums.games += 1;
            sums.openings
                .extend(Some(openings[line as usize]).filter(|&number| number != NO_OPENING));
        }
        Self(years)
    }

    /// Entropy grows with the sample, so years are compared on samples of one size: that of the
    /// smallest year with enough games.
    pub fn common_sample_size(&self) -> usize {
        let sizes = self.0.values().map(|year| year.openings.len());
        sizes.filter(|&size| size >= FEWEST_GAMES_A_YEAR).min().unwrap_or(FEWEST_GAMES_A_YEAR)
    }

    pub fn measure_diversity(&mut self, sample_size: usize, seed: u64) {
        self.0.par_iter_mut().for_each(|(&year, sums)| {
            let openings = std::mem::take(&mut sums.openings);
            sums.diversity = diversity(openings, sample_size, mix(seed) ^ u64::from(year));
        });
    }

    pub fn finish(mut self, timeline: &Timeline, innovations: &[Innovation]) -> Vec<Year> {
        for Innovation { line, novelty } in innovations {
            if let Some(sums) = timeline.year(*line).and_then(|year| self.0.get_mut(&year)) {
                sums.novelties += 1;
                sums.novelty_plies += u64::from(novelty.depth + 1);
            }
        }
        let years = self.0.into_iter().map(|(year, sums)| Year {
            year,
            games: sums.games,
            novelty_ply: (sums.novelties > 0)
                .then(|| sums.novelty_plies as f64 / sums.novelties as f64),
            diversity: sums.diversity,
        });
        years.collect()
    }
}

/// The effective number of openings, as the mean over several samples of the games.
fn diversity(mut openings: Vec<u32>, sample_size: usize, seed: u64) -> Option<f64> {
    if openings.len() < sample_size {
        return None;
    }

    // The year's own openings are numbered from 0, so that a sample is counted in an array.
    let mut numbers = HashMap::default();
    for opening in &mut openings {
        let next = numbers.len() as u32;
        *opening = *numbers.entry(*opening).or_insert(next);
    }

    let mut rng = generator(seed, 0);
    let mut games_by_opening = vec![0u32; numbers.len()];
    let mut sum = 0.0;
    for _ in 0..DIVERSITY_SAMPLES {
        let (drawn, _) = openings.partial_shuffle(&mut rng, sample_size);
        games_by_opening.fill(0);
        for &opening in drawn.iter() {
            games_by_opening[opening as usize] += 1;
        }
        sum += entropy(&games_by_opening).exp();
    }
    Some(sum / DIVERSITY_SAMPLES as f64)
}
