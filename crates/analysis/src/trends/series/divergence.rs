//! Measures how far the lines of two periods diverge, beyond what chance gives.

use std::f64::consts::LN_2;
use std::ops::Range;

use foldhash::HashMap;
use moveweave_numerics::random::RandomGenerator;
use moveweave_numerics::{
    ClusteredMean, IntervalEstimate, ObservationClusterId, mean_and_deviation,
};
use rand::RngExt;

use super::sample::PeriodGameSample;
use crate::trends::paths::{PathKey, START, common_keys};

/// A position is common if a sample of the standard size would have it this many times.
const LEAST_IN_A_SAMPLE: usize = 2;

/// A game of one of the two compared periods.
pub struct DivergenceSampleGame<'a> {
    pub paths: &'a [Vec<PathKey>],
    /// Games are shuffled only with those of the same stratum.
    pub stratum: usize,
    clusters: [ObservationClusterId; 2],
}

impl<'a> DivergenceSampleGame<'a> {
    pub fn new(sample: &'a PeriodGameSample, game: &Range<u32>, stratum: usize) -> Self {
        let paths = &sample.paths[game.start as usize..game.end as usize];
        Self { paths, stratum, clusters: sample.scored(game).clusters }
    }
}

/// The divergence of two periods, and its values with their games shuffled.
#[derive(Debug, Clone)]
pub struct PeriodDivergence {
    /// The divergence minus its mean over the shuffles, in bits.
    pub excess: IntervalEstimate,
    /// The excess in standard deviations of the shuffles.
    pub z: f64,
    /// The observed divergence, standardised together with the shuffles. Against the shuffles
    /// alone, each of which widens its own scale, it would stand out too often.
    true_score: f64,
    pub shuffled_scores: Vec<f64>,
}

impl PeriodDivergence {
    /// Compares two periods, whose games must be in random order. The larger period is cut to the
    /// size of the smaller.
    ///
    /// Each line counts as its last common position. Otherwise rare lines would seem new in any two
    /// samples, and the excess would grow with the number of games.
    pub fn between(
        earlier: &[DivergenceSampleGame<'_>],
        later: &[DivergenceSampleGame<'_>],
        sample_size: usize,
        shuffles: usize,
        rng: &mut RandomGenerator,
    ) -> Self {
        let size = earlier.len().min(later.len());
        let entries: Vec<_> = earlier[..size].iter().chain(&later[..size]).collect();
        let least = LEAST_IN_A_SAMPLE * entries.len().max(2 * sample_size) / sample_size;

        let mut counter = PeriodDivergenceCounter::new(&entries, least);
        let observed = counter.divergence();
        let of_lines = counter.variance_of_lines();
        let of_players = counter.divergence_by_players();
        let shuffled = counter.shuffled(shuffles, rng);

        // The noise that the shuffles show is twice in the variance of the lines, and once in that
        // of the divergence.
        let (chance, deviation) = mean_and_deviation(&shuffled);
        let noise = deviation * deviation;
        let variance = if of_lines - noise < noise { noise } else { of_lines - noise };
        let IntervalEstimate { value, low, high } =
            IntervalEstimate::with_variance(observed - chance, variance);
        let all = mean_and_deviation(&[&shuffled[..], &[observed]].concat());
        Self {
            excess: IntervalEstimate {
                value,
                low: low - of_players.max(0.0),
                high: high - of_players.min(0.0),
            },
            z: standardised(observed, (chance, deviation)),
            true_score: standardised(observed, all),
            shuffled_scores: shuffled.iter().map(|&value| standardised(value, all)).collect(),
        }
    }

    /// Returns the share of shuffles, counting the observed order as one, that score as high.
    pub fn p_value_among(&self, scores: &[f64]) -> f64 {
        let as_large = scores.iter().filter(|&&score| score >= self.true_score - 1e-9).count();
        (as_large + 1) as f64 / (scores.len() + 1) as f64
    }
}

fn standardised(value: f64, (mean, deviation): (f64, f64)) -> f64 {
    if deviation > 1e-12 { (value - mean) / deviation } else { 0.0 }
}

/// The number of the last common position in each line of a game.
#[derive(Debug, Clone, Copy, Default)]
struct LastCommonPositionIds {
    numbers: [u32; 4],
    lines: u8,
}

impl LastCommonPositionIds {
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.numbers[..self.lines.into()].iter().map(|&number| number as usize)
    }
}

/// Counts the positions of two periods' games, as they were played and when they are shuffled.
struct PeriodDivergenceCounter<'a> {
    /// The games of the earlier period, followed by equally many of the later one.
    entries: &'a [&'a DivergenceSampleGame<'a>],
    games: Vec<LastCommonPositionIds>,
    /// The value of `n log2 n` for every count `n` that can occur.
    terms: Vec<f64>,
    earlier: Vec<u32>,
    both: Vec<u32>,
}

impl<'a> PeriodDivergenceCounter<'a> {
    /// Counts each line at the last of its positions that occurs at least `least` times.
    fn new(entries: &'a [&'a DivergenceSampleGame<'a>], least: usize) -> Self {
        let common = common_keys(entries.iter().flat_map(|entry| entry.paths), least);

        let mut numbers = HashMap::default();
        let mut games = vec![LastCommonPositionIds::default(); entries.len()];
        for (game, entry) in games.iter_mut().zip(entries) {
            for (number, path) in game.numbers.iter_mut().zip(entry.paths) {
                let key = path.iter().rfind(|key| common.contains(key)).unwrap_or(&START);
                let next = numbers.len() as u32;
                *number = *numbers.entry(key).or_insert(next);
                game.lines += 1;
            }
        }

        let lines: usize = games.iter().map(|game| usize::from(game.lines)).sum();
        let terms = (0..=lines).map(|n| n as f64 * (n.max(1) as f64).log2()).collect();
        let mut earlier = vec![0; numbers.len()];
        count(&games[..games.len() / 2], &mut earlier);
        let mut both = earlier.clone();
        count(&games[games.len() / 2..], &mut both);
        Self { entries, games, terms, earlier, both }
    }

    /// Returns the variance of the divergence, or NaN if one player has most of the games.
    fn variance_of_lines(&self) -> f64 {
        let Self { games, entries, .. } = self;
        let later = Vec::from_iter(self.both.iter().zip(&self.earlier).map(|(all, it)| all - it));
        let size = games.len() / 2;
        let mut mean = ClusteredMean::default();
        for (counts, range) in [(&self.earlier, 0..size), (&later, size..games.len())] {
            let bits = |(&own, &both)| (f64::from(own) / f64::from(both)).max(1e-30).log2();
            let bits = Vec::from_iter(counts.iter().zip(&self.both).map(bits));
            let sum: f64 = counts.iter().zip(&bits).map(|(&own, bits)| f64::from(own) * bits).sum();
            let usual = sum / f64::from(counts.iter().sum::<u32>());
            for (game, entry) in games[range.clone()].iter().zip(&entries[range]) {
                let excess = game.iter().map(|position| bits[position] - usual).sum();
                mean.add_sum(excess, game.lines.into(), entry.clusters);
            }
        }
        mean.estimate(0.0).map_or(f64::NAN, |mean| mean.variance())
    }

    /// Returns what the players' habits add to the divergence, beyond what shuffled games
    /// show. Other players in each period raise it, and the same players lower it.
    fn divergence_by_players(&self) -> f64 {
        let lines = f64::from(self.both.iter().sum::<u32>());
        // The statistic is Pearson's chi-square of some lines, each with the sign of its period.
        let statistic = |signed: &mut [(ObservationClusterId, usize, i32)]| {
            signed.sort_unstable();
            let sum = |some: &[(ObservationClusterId, usize, i32)]| {
                f64::from(some.iter().map(|it| it.2).sum::<i32>())
            };
            let of_clusters = signed.chunk_by(|a, b| a.0 == b.0).map(|of_cluster| {
                let positions = of_cluster.chunk_by(|a, b| a.1 == b.1);
                let squares =
                    positions.map(|at| sum(at).powi(2) * lines / f64::from(self.both[at[0].1]));
                squares.sum::<f64>() - sum(of_cluster).powi(2)
            });
            of_clusters.sum::<f64>()
        };

        let mut signed = Vec::new();
        let mut within_games = 0.0;
        for (index, (game, entry)) in self.games.iter().zip(self.entries).enumerate() {
            let sign = if 2 * index < self.games.len() { 1 } else { -1 };
            let start = signed.len();
            let clusters = &entry.clusters[usize::from(entry.clusters[0] == entry.clusters[1])..];
            for &cluster in clusters {
                signed.extend(game.iter().map(|position| (cluster, position, sign)));
            }
            within_games += statistic(&mut signed[start..]);
        }
        (statistic(&mut signed) - within_games) / (2.0 * LN_2 * lines * lines)
    }

    /// Returns the divergence after each of some shuffles of the games within their strata.
    fn shuffled(&mut self, shuffles: usize, rng: &mut RandomGenerator) -> Vec<f64> {
        let Self { games, entries, .. } = self;
        let mut order: Vec<_> = (0..games.len()).collect();
        order.sort_by_key(|&game| entries[game].stratum);
        let mut strata = Vec::<(Range<usize>, usize)>::new();
        for members in order.chunk_by(|&a, &b| entries[a].stratum == entries[b].stratum) {
            let start = strata.last().map_or(0, |(range, _)| range.end);
            let earlier = members.partition_point(|&game| game < games.len() / 2);
            strata.push((start..start + members.len(), earlier));
        }

        let mut games: Vec<_> = order.iter().map(|&game| games[game]).collect();
        let divergences = (0..shuffles).map(|_| {
            self.earlier.fill(0);
            for (range, earlier) in &strata {
                for index in range.start..range.start + earlier {
                    let other = rng.random_range(index as u32..range.end as u32);
                    games.swap(index, other as usize);
                }
                count(&games[range.start..range.start + earlier], &mut self.earlier);
            }
            self.divergence()
        });
        divergences.collect()
    }

    /// Returns the Jensen-Shannon divergence in bits, with each period weighted by its lines.
    fn divergence(&self) -> f64 {
        let split = |earlier: u32, both: u32| {
            let term = |count: u32| self.terms[count as usize];
            term(both) - term(earlier) - term(both - earlier)
        };
        let lines = self.both.iter().sum();
        let within: f64 = self.earlier.iter().zip(&self.both).map(|(&a, &b)| split(a, b)).sum();
        (split(self.earlier.iter().sum(), lines) - within) / f64::from(lines)
    }
}

fn count(games: &[LastCommonPositionIds], counts: &mut [u32]) {
    games.iter().flat_map(LastCommonPositionIds::iter).for_each(|position| counts[position] += 1);
}
