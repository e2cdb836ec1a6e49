//! How soon a period's lines leave a reference of earlier games.

use foldhash::{HashMap, HashMapExt};
use moveweave_numerics::random::Generator;
use moveweave_numerics::{Estimate, mean_and_deviation};
use moveweave_rules::Kind;
use rand::RngExt;

use super::draw::Draw;
use crate::paths::{Key, Sameness};

/// A line that is still in the reference after so many plies counts as leaving it with the next.
/// Theory goes deeper in chess, where positions also cost less.
const CHESS_PLIES: usize = 40;
const GO_PLIES: usize = 24;
/// A mean does not depend on the size of its sample, so it may take more than the common one.
const LEAST_LINES: usize = 1000;

/// A bit for each half of some random splits of the reference's games: first one half of each
/// split, and then the others. They say how much depends on which games were drawn.
type Halves = u32;
const SPLITS: usize = Halves::BITS as usize / 2;

/// The positions of a sample of one period's games.
pub struct Positions {
    /// By game, and then by line.
    games: Vec<Vec<Vec<Key>>>,
    plies: usize,
    /// Those that it gives to a reference, with the halves that have each.
    known: HashMap<Key, Halves>,
}

impl Positions {
    pub fn new(draw: &Draw, sample_size: usize, rng: &mut Generator) -> Self {
        let plies = if draw.lines.kind() == Kind::Chess { CHESS_PLIES } else { GO_PLIES };
        let size = sample_size.max(LEAST_LINES * draw.games.len() / draw.paths.len());
        let games = draw.games.iter().take(size);
        let games: Vec<_> =
            games.map(|game| draw.longer_paths(game, Sameness::Position, plies)).collect();

        let sample = &games[..sample_size];
        let mut known = HashMap::with_capacity(sample.iter().flatten().map(Vec::len).sum());
        for game in sample {
            let first_halves: u16 = rng.random();
            let halves = Halves::from(first_halves) | Halves::from(!first_halves) << SPLITS;
            for &key in game.iter().flatten() {
                *known.entry(key).or_default() |= halves;
            }
        }
        Self { games, plies, known }
    }
}

/// The samples of some earlier periods.
pub struct Reference<'a>(pub Vec<&'a Positions>);

impl Reference<'_> {
    /// The mean first ply out of it. `None` if hardly a game leaves it.
    pub fn novelty_depth(&self, period: &Positions) -> Option<Estimate> {
        let mut by_half = [0; 2 * SPLITS];
        let mut by_game = Vec::new();
        for game in &period.games {
            let plies =
                game.iter().filter_map(|line| self.first_ply_out(line, period.plies, &mut by_half));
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

    /// `None` for a line that ends in the reference before `plies`. For any other it adds the first
    /// ply out of each half to `by_half`.
    fn first_ply_out(
        &self,
        line: &[Key],
        plies: usize,
        by_half: &mut [usize; 2 * SPLITS],
    ) -> Option<usize> {
        let halves = line.iter().map(|key| self.halves_with(key));
        let known: Vec<_> = halves.take_while(|&halves| halves != 0).collect();
        if known.len() == line.len() && line.len() < plies {
            return None;
        }

        let mut inside = Halves::MAX;
        for (ply, halves) in (1..).zip(known.iter().chain([&0])) {
            let mut leaving = inside & !halves;
            inside ^= leaving;
            while leaving != 0 {
                by_half[leaving.trailing_zeros() as usize] += ply;
                leaving &= leaving - 1;
            }
        }
        Some(known.len() + 1)
    }

    fn halves_with(&self, key: &Key) -> Halves {
        self.0.iter().filter_map(|period| period.known.get(key)).fold(0, |all, halves| all | halves)
    }
}
