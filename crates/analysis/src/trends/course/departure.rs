//! How soon a period's lines leave a reference of earlier games.

use foldhash::{HashMap, HashMapExt};
use moveweave_numerics::{ClusterId, ClusteredMean, Estimate};
use moveweave_openings::plies_in_reference;
use moveweave_rules::GameKind;
use moveweave_store::scores::Scoring;

use super::draw::Draw;
use crate::trends::paths::Key;

/// A line that is still in the reference after so many plies counts as leaving it with the next.
/// Theory goes deeper in chess, where positions also cost less.
const CHESS_PLIES: usize = 40;
const GO_PLIES: usize = 24;
/// A mean does not depend on the size of its sample, so it may take more than the common one.
const LEAST_LINES: usize = 1000;

/// A bit for each half of some random splits of the reference's players: first one half of each
/// split, and then the others. They say how much depends on whose games were drawn.
type Halves = u32;
const SPLITS: usize = Halves::BITS as usize / 2;

/// The positions of a sample of one period's games.
pub struct Positions {
    /// The lines of each game, and the clusters of its players.
    games: Vec<(Vec<Vec<Key>>, [ClusterId; 2])>,
    plies: usize,
    /// Those that it gives to a reference, with the halves that have each.
    known: HashMap<Key, Halves>,
}

impl Positions {
    pub fn new(draw: &Draw, scoring: &Scoring, sample_size: usize, seed: u64) -> Self {
        let plies = if draw.lines.kind() == GameKind::Chess { CHESS_PLIES } else { GO_PLIES };
        let size = sample_size.max(LEAST_LINES * draw.games.len() / draw.paths.len().max(1));
        let games = draw.games.iter().take(size);
        let games: Vec<_> = games
            .map(|game| (draw.positions_of(game, plies), draw.scored(game).clusters))
            .collect();

        let mut known = HashMap::with_capacity(sample_size * plies);
        for (drawn, (game, _)) in draw.games.iter().zip(&games).take(sample_size) {
            let first_halves = scoring.halves(draw.scored(drawn), seed) as u16;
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
    pub fn departure_depth(&self, period: &Positions) -> Option<Estimate> {
        let mut by_half = [0; 2 * SPLITS];
        let mut plies = ClusteredMean::default();
        for (game, clusters) in &period.games {
            let of_lines =
                game.iter().filter_map(|line| self.first_ply_out(line, period.plies, &mut by_half));
            let (sum, lines) = of_lines.fold((0, 0), |(sum, lines), ply| (sum + ply, lines + 1));
            if lines > 0 {
                plies.add_sum(sum as f64, lines, *clusters);
            }
        }
        let lines = plies.count() as f64;
        let mean = plies.estimate(0.0).filter(|_| lines >= 2.0)?;

        let (halves, other_halves) = by_half.split_at(SPLITS);
        let gaps = halves.iter().zip(other_halves).map(|(a, b)| a.abs_diff(*b) as f64 / lines);
        let of_reference = gaps.map(|gap| gap * gap / 4.0).sum::<f64>() / SPLITS as f64;
        Some(Estimate::with_variance(mean.value, mean.variance() + of_reference))
    }

    /// `None` for a line that ends in the reference before `plies`. For any other it adds the first
    /// ply out of each half to `by_half`.
    fn first_ply_out(
        &self,
        line: &[Key],
        plies: usize,
        by_half: &mut [usize; 2 * SPLITS],
    ) -> Option<usize> {
        let mut known = Vec::new();
        let halves = line.iter().map(|key| self.halves_with(key)).inspect(|&it| known.push(it));
        // Every game of the reference has the start.
        let games = [1].into_iter().chain(halves.map(|halves| u32::from(halves != 0)));
        let known_plies = plies_in_reference(games).or((line.len() >= plies).then_some(plies))?;
        known.truncate(known_plies);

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
