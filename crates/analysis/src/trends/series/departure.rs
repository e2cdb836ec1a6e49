//! Measures how soon the lines of a period leave the positions of earlier games (the reference).

use foldhash::{HashMap, HashMapExt};
use moveweave_numerics::{ClusteredMean, IntervalEstimate, ObservationClusterId};
use moveweave_openings::plies_in_reference;
use moveweave_store::scores::ScoreModelAndPlayerRanks;

use super::sample::PeriodGameSample;
use crate::trends::paths::PathKey;

/// A line that is still in the reference after this many plies counts as leaving with the next.
/// Theory goes deeper in chess, where positions also cost less.
const CHESS_PLIES: usize = 40;
const GO_PLIES: usize = 24;
/// The least number of lines to average. A mean does not depend on the size of its sample, so it
/// may use more games than the standard sample has.
const LEAST_LINES: usize = 1000;

/// One bit for each half of some random splits of the reference's players: the first halves, and
/// then the second halves. Comparing halves shows how much depends on whose games were drawn.
type HalfMask = u32;
const SPLITS: usize = HalfMask::BITS as usize / 2;

/// The positions of a sample of one period's games.
pub struct PositionsReachedInPeriod {
    /// The lines of each game, and the clusters of its players.
    games: Vec<(Vec<Vec<PathKey>>, [ObservationClusterId; 2])>,
    plies: usize,
    /// The positions that this period adds to a reference, with the halves that have each.
    known: HashMap<PathKey, HalfMask>,
}

impl PositionsReachedInPeriod {
    pub fn new(
        sample: &PeriodGameSample,
        scoring: &ScoreModelAndPlayerRanks,
        sample_size: usize,
        seed: u64,
    ) -> Self {
        let plies = if sample.lines.kind().is_chess() { CHESS_PLIES } else { GO_PLIES };
        let size = sample_size.max(LEAST_LINES * sample.games.len() / sample.paths.len().max(1));
        let games = sample.games.iter().take(size);
        let games: Vec<_> = games
            .map(|game| (sample.positions_of(game, plies), sample.scored(game).clusters))
            .collect();

        let mut known = HashMap::with_capacity(sample_size * plies);
        for (drawn, (game, _)) in sample.games.iter().zip(&games).take(sample_size) {
            let first_halves = scoring.halves(sample.scored(drawn), seed) as u16;
            let halves = HalfMask::from(first_halves) | HalfMask::from(!first_halves) << SPLITS;
            for &key in game.iter().flatten() {
                *known.entry(key).or_default() |= halves;
            }
        }
        Self { games, plies, known }
    }
}

/// The samples of the earlier periods that make up a reference.
pub struct EarlierPeriodPositions<'a>(pub Vec<&'a PositionsReachedInPeriod>);

impl EarlierPeriodPositions<'_> {
    /// Returns the mean first ply outside the reference, or `None` if under two lines leave it.
    pub fn departure_depth(&self, period: &PositionsReachedInPeriod) -> Option<IntervalEstimate> {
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
        Some(IntervalEstimate::with_variance(mean.value, mean.variance() + of_reference))
    }

    /// Returns the first ply of a line outside the reference, and adds that of each half to
    /// `by_half`. Returns `None` if the line ends inside the reference before `plies`.
    fn first_ply_out(
        &self,
        line: &[PathKey],
        plies: usize,
        by_half: &mut [usize; 2 * SPLITS],
    ) -> Option<usize> {
        let mut known = Vec::new();
        let halves = line.iter().map(|key| self.halves_with(key)).inspect(|&it| known.push(it));
        // Every game of the reference has the start position.
        let games = [1].into_iter().chain(halves.map(|halves| u32::from(halves != 0)));
        let known_plies = plies_in_reference(games).or((line.len() >= plies).then_some(plies))?;
        known.truncate(known_plies);

        let mut inside = HalfMask::MAX;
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

    fn halves_with(&self, key: &PathKey) -> HalfMask {
        self.0.iter().filter_map(|period| period.known.get(key)).fold(0, |all, halves| all | halves)
    }
}
