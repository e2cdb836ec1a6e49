//! The diversity of a period's openings: how many equally common openings would be as varied.

use foldhash::HashMap;
use moveweave_numerics::random::mix;
use moveweave_numerics::{
    ClusteredMean, IntervalEstimate, ObservationClusterId, expected_entropy_term,
};
use moveweave_rules::{CanonicalPosition, GameMoves, Move};

use crate::OpeningLineKind;

/// The fewest games that a period needs in order to be measured.
pub const FEWEST_GAMES: usize = 30;
/// The largest sample of games that is drawn from a period.
const MOST_SAMPLED: usize = 1000;
/// The largest ratio of a typical period's sample to a measured period's games. Without this limit,
/// one sparse period would shrink the samples of all periods.
const SPARSEST: usize = 4;

/// The fewest games of a period whose diversity is measured, and the size of each period's sample.
/// Diversity grows with the sample, so all periods are measured on samples of one size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DiversitySampleSizes {
    pub fewest_games: usize,
    /// The number of games in each sample, which is 0 if no period has enough games.
    pub sample_size: usize,
}

/// The opening that each line of one period's games has reached after some plies.
#[derive(Debug, Clone, Default)]
pub struct PeriodOpenings {
    /// The number of each line's opening. The lines of one game are consecutive.
    lines: Vec<u32>,
    /// The clusters of each game's players, and the game's number of lines.
    games: Vec<([ObservationClusterId; 2], u8)>,
    numbers: HashMap<u64, u32>,
}

impl DiversitySampleSizes {
    /// Chooses the sampling, given the number of games in each period.
    pub fn of(sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut sizes = Vec::from_iter(sizes.into_iter().filter(|&size| size >= FEWEST_GAMES));
        sizes.sort_unstable();

        // The typical period is the one that the median game is in.
        let half = sizes.iter().sum::<usize>().div_ceil(2);
        let mut games = 0;
        let typical = sizes.iter().copied().find(|size| {
            games += size;
            games >= half
        });
        let fewest_games = (typical.unwrap_or(0).min(MOST_SAMPLED) / SPARSEST).max(FEWEST_GAMES);
        let smallest = sizes.into_iter().find(|&size| size >= fewest_games);
        Self { fewest_games, sample_size: smallest.unwrap_or(0).min(MOST_SAMPLED) }
    }
}

impl OpeningLineKind {
    /// Returns a key that is equal for lines with the same opening after `plies`, or at their end
    /// if they are shorter. Whole games are keyed by position, and corners by their order of moves.
    pub fn opening_key(self, moves: &[Move], plies: usize, fold: bool) -> u64 {
        let moves = &moves[..moves.len().min(plies.saturating_add(self.game.start_depth()))];
        match self.corner {
            Some(_) => moves.iter().fold(0, |key, mv| mix(key ^ u64::from(mv.0))),
            None => CanonicalPosition::after(GameMoves::from_start(self.game, moves), fold).key.0,
        }
    }
}

impl PeriodOpenings {
    /// Adds a game by the [`OpeningLineKind::opening_key`] of each of its lines.
    pub fn add(&mut self, keys: impl Iterator<Item = u64>, clusters: [ObservationClusterId; 2]) {
        let lines_before = self.lines.len();
        for key in keys {
            let next = self.numbers.len() as u32;
            self.lines.push(*self.numbers.entry(key).or_insert(next));
        }
        self.games.push((clusters, (self.lines.len() - lines_before) as u8));
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// Returns the exponential of the mean entropy of samples, or `None` if the games are too few.
    pub fn diversity(&self, sampling: DiversitySampleSizes) -> Option<IntervalEstimate> {
        if self.games() < sampling.fewest_games {
            return None;
        }
        let all = self.lines.len() as u64;
        let drawn = (sampling.sample_size as u64 * all / self.games() as u64).min(all);
        let mut counts = vec![0; self.numbers.len()];
        self.lines.iter().for_each(|&opening| counts[opening as usize] += 1);

        let mut terms = HashMap::default();
        let mut term =
            |count| *terms.entry(count).or_insert_with(|| expected_entropy_term(count, all, drawn));
        let entropy: f64 = counts.iter().map(|&count| term(count)).sum();

        // The entropy has the same error as the mean of each line's contribution to the entropy.
        let added = Vec::from_iter(counts.iter().map(|&it| (term(it) - term(it - 1)) * all as f64));
        let mut mean = ClusteredMean::default();
        let mut lines = self.lines.iter();
        for &(clusters, count) in &self.games {
            let of_game = lines.by_ref().take(count.into()).map(|&it| added[it as usize]);
            mean.add_sum(of_game.sum(), count.into(), clusters);
        }
        let mean = mean.estimate(0.0)?;
        Some(mean.map(|end| (entropy + end - mean.value).exp()))
    }
}
