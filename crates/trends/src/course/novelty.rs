//! How soon a period's lines leave a reference of earlier games.

use foldhash::{HashMap, HashMapExt};
use moveweave_numerics::random::Generator;
use moveweave_numerics::{Estimate, mean_and_deviation};
use rand::RngExt;

use super::draw::Draw;
use crate::paths::{Key, Sameness};

/// A line that is still in the reference after these is left out, as is one that ends in it.
const PLIES: usize = 40;
/// A mean does not depend on the size of its sample, so it may take more than the common one.
const LEAST_LINES: usize = 1000;

/// A bit for each half of some random splits of the reference's games: first one half of each
/// split, and then the others. They say how much depends on which games were drawn.
type Halves = u32;
const SPLITS: usize = Halves::BITS as usize / 2;

/// The positions of each line of a game.
pub struct GamePositions(Vec<Vec<Key>>);

impl GamePositions {
    pub fn of_sample(draw: &Draw, sample_size: usize) -> Vec<Self> {
        let size = sample_size.max(LEAST_LINES * draw.games.len() / draw.paths.len());
        let sample = draw.games.iter().take(size);
        sample.map(|game| Self(draw.longer_paths(game, Sameness::Position, PLIES))).collect()
    }
}

/// Each position of some games, with the halves of them that have it.
pub struct Reference(HashMap<Key, Halves>);

impl Reference {
    pub fn new<'a>(
        games: impl Iterator<Item = &'a GamePositions> + Clone,
        rng: &mut Generator,
    ) -> Self {
        let plies = games.clone().flat_map(|game| &game.0).map(Vec::len).sum();
        let mut positions = HashMap::with_capacity(plies);
        for game in games {
            let first_halves: u16 = rng.random();
            let halves = Halves::from(first_halves) | Halves::from(!first_halves) << SPLITS;
            for &key in game.0.iter().flatten() {
                *positions.entry(key).or_default() |= halves;
            }
        }
        Self(positions)
    }

    /// The mean first ply out of it. `None` if hardly a game leaves it.
    pub fn novelty_depth(&self, games: &[GamePositions]) -> Option<Estimate> {
        let mut by_half = [0; 2 * SPLITS];
        let mut by_game = Vec::new();
        for game in games {
            let plies = game.0.iter().filter_map(|line| self.first_ply_out(line, &mut by_half));
            let plies: Vec<_> = plies.map(|ply| ply as f64).collect();
            if !plies.is_empty() {
                by_game.push((plies.iter().sum::<f64>(), plies.len() as f64));
            }
        }
        if by_game.len() < 2 {
            return None;
        }

        let lines: f64 = by_game.iter().map(|&(_, lines)| lines).sum();
        let mean = by_game.iter().map(|&(plies, _)| plies).sum::<f64>() / lines;

        // The corners of one game are not independent, so the games are the units.
        let excesses: Vec<_> = by_game.iter().map(|(plies, lines)| plies - mean * lines).collect();
        let of_games = by_game.len() as f64 * (mean_and_deviation(&excesses).1 / lines).powi(2);

        let (halves, other_halves) = by_half.split_at(SPLITS);
        let gaps = halves.iter().zip(other_halves).map(|(a, b)| a.abs_diff(*b) as f64 / lines);
        let of_reference = gaps.map(|gap| gap * gap / 4.0).sum::<f64>() / SPLITS as f64;
        Some(Estimate::with_variance(mean, of_games + of_reference))
    }

    /// Adds the line's first ply out of each half to `by_half`.
    fn first_ply_out(&self, line: &[Key], by_half: &mut [usize; 2 * SPLITS]) -> Option<usize> {
        let known = line.iter().position(|key| !self.0.contains_key(key))?;

        let mut inside = Halves::MAX;
        for (ply, key) in (1..).zip(&line[..=known]) {
            let mut leaving = inside & !self.0.get(key).unwrap_or(&0);
            inside ^= leaving;
            while leaving != 0 {
                by_half[leaving.trailing_zeros() as usize] += ply;
                leaving &= leaving - 1;
            }
        }
        Some(known + 1)
    }
}
