//! Each year's novelties, and the diversity of its openings.

use std::collections::{BTreeMap, HashMap};

use moveweave_numerics::entropy;
use moveweave_numerics::random::{generator, mix};
use moveweave_rules::Move;
use moveweave_tree::growth::Novelty;
use rand::seq::SliceRandom;

use crate::Lines;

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
pub(super) struct GamesByYear<'a> {
    lines: &'a Lines,
    years: BTreeMap<u16, Vec<DatedGame>>,
    /// The plies that count as a game's opening.
    opening_depth: usize,
}

struct DatedGame {
    line: u32,
    novelty_ply: Option<u32>,
}

impl<'a> GamesByYear<'a> {
    /// `novelties` has one for each of `ordered`.
    pub fn new(
        lines: &'a Lines,
        ordered: &[u32],
        novelties: &[Option<Novelty>],
        opening_depth: usize,
    ) -> Self {
        let mut years = BTreeMap::<u16, Vec<DatedGame>>::new();
        for (&line, novelty) in ordered.iter().zip(novelties) {
            if let Some(date) = lines.facts(line).date {
                let novelty_ply = novelty.map(|novelty| novelty.depth + 1);
                years.entry(date.year()).or_default().push(DatedGame { line, novelty_ply });
            }
        }
        Self { lines, years, opening_depth }
    }

    /// Entropy grows with the sample, so years are compared on samples of one size: that of the
    /// smallest year with enough games.
    pub fn common_sample_size(&self) -> usize {
        self.years
            .values()
            .map(|games| self.openings(games).len())
            .filter(|&size| size >= FEWEST_GAMES_A_YEAR)
            .min()
            .unwrap_or(FEWEST_GAMES_A_YEAR)
    }

    pub fn measure(&self, sample_size: usize, seed: u64) -> Vec<Year> {
        let years = self.years.iter().map(|(&year, games)| Year {
            year,
            games: games.len(),
            novelty_ply: mean_novelty_ply(games),
            diversity: diversity(self.openings(games), sample_size, mix(seed) ^ u64::from(year)),
        });
        years.collect()
    }

    /// The opening of each game that is long enough to have one.
    fn openings(&self, games: &[DatedGame]) -> Vec<&'a [Move]> {
        let moves = games.iter().map(|game| self.lines.moves(game.line));
        moves.filter_map(|moves| moves.get(..self.opening_depth)).collect()
    }
}

fn mean_novelty_ply(games: &[DatedGame]) -> Option<f64> {
    let plies: Vec<f64> = games.iter().filter_map(|game| game.novelty_ply).map(f64::from).collect();
    if plies.is_empty() {
        return None;
    }
    Some(plies.iter().sum::<f64>() / plies.len() as f64)
}

/// The effective number of openings, as the mean over several samples of the games.
fn diversity(openings: Vec<&[Move]>, sample_size: usize, seed: u64) -> Option<f64> {
    if openings.len() < sample_size {
        return None;
    }

    // The moves lie all over memory, so they are read once and the samples take their numbers.
    let mut numbers = HashMap::new();
    let mut numbered = Vec::with_capacity(openings.len());
    for opening in openings {
        let next = numbers.len();
        numbered.push(*numbers.entry(opening).or_insert(next));
    }

    let mut rng = generator(seed, 0);
    let mut games_by_opening = vec![0u32; numbers.len()];
    let mut sum = 0.0;
    for _ in 0..DIVERSITY_SAMPLES {
        let (drawn, _) = numbered.partial_shuffle(&mut rng, sample_size);
        games_by_opening.fill(0);
        for &opening in drawn.iter() {
            games_by_opening[opening] += 1;
        }
        sum += entropy(&games_by_opening).exp();
    }
    Some(sum / DIVERSITY_SAMPLES as f64)
}
