//! How far the lines of two periods diverge, beyond what chance gives.

use std::f64::consts::LN_2;
use std::ops::Range;

use foldhash::HashMap;
use moveweave_numerics::random::Generator;
use moveweave_numerics::{ClusterId, ClusteredMean, Estimate, mean_and_deviation};
use rand::RngExt;

use super::draw::Draw;
use crate::trends::paths::{Key, START, common_keys};

/// A line is followed while a sample of the common size would have it so often.
const LEAST_IN_A_SAMPLE: usize = 2;

/// One game of either period.
pub struct Entry<'a> {
    pub paths: &'a [Vec<Key>],
    /// Games are shuffled only with those of the same stratum.
    pub stratum: usize,
    clusters: [ClusterId; 2],
}

impl<'a> Entry<'a> {
    pub fn new(draw: &'a Draw, game: &Range<u32>, stratum: usize) -> Self {
        Self { paths: draw.paths_of(game), stratum, clusters: draw.scored(game).clusters }
    }
}

/// The divergence of two periods, and its values with their games shuffled.
#[derive(Debug, Clone)]
pub struct Divergence {
    /// Less its mean over the shuffles, in bits.
    pub excess: Estimate,
    /// The same in standard deviations of the shuffles.
    pub z: f64,
    /// The true order and the shuffles in standard deviations of them all. Against the shuffles
    /// alone, which each widen their own scale, the true order would stand out too often.
    true_score: f64,
    pub shuffled_scores: Vec<f64>,
}

impl Divergence {
    /// The games come in random order, and the larger period is cut to the size of the other.
    ///
    /// Lines too rare for `sample_size` games count as their last commoner station. Otherwise they
    /// would all seem new in any two samples, and the excess would grow with the number of games.
    pub fn between(
        earlier: &[Entry<'_>],
        later: &[Entry<'_>],
        sample_size: usize,
        shuffles: usize,
        rng: &mut Generator,
    ) -> Self {
        let size = earlier.len().min(later.len());
        let entries: Vec<_> = earlier[..size].iter().chain(&later[..size]).collect();
        let least = LEAST_IN_A_SAMPLE * entries.len().max(2 * sample_size) / sample_size;
        let (games, stations) = last_common_stations(&entries, least);

        let mut counter = Counter::new(stations, &games);
        let observed = counter.divergence(&games[..size], &games[size..]);
        let of_lines = counter.variance_of_lines(&games, &entries);
        let of_players = counter.divergence_by_players(&games, &entries);
        let shuffled = counter.shuffled(&games, &entries, shuffles, rng);

        // The noise that the shuffles show is twice in the variance of the lines, and once in that
        // of the divergence.
        let (chance, deviation) = mean_and_deviation(&shuffled);
        let noise = deviation * deviation;
        let variance = if of_lines - noise < noise { noise } else { of_lines - noise };
        let Estimate { value, low, high } = Estimate::with_variance(observed - chance, variance);
        let all = mean_and_deviation(&[&shuffled[..], &[observed]].concat());
        Self {
            excess: Estimate {
                value,
                low: low - of_players.max(0.0),
                high: high - of_players.min(0.0),
            },
            z: standardised(observed, (chance, deviation)),
            true_score: standardised(observed, all),
            shuffled_scores: shuffled.iter().map(|&value| standardised(value, all)).collect(),
        }
    }

    /// The share of shuffles, the true order among them, whose score is as large.
    pub fn p_value_among(&self, scores: &[f64]) -> f64 {
        let as_large = scores.iter().filter(|&&score| score >= self.true_score - 1e-9).count();
        (as_large + 1) as f64 / (scores.len() + 1) as f64
    }
}

fn standardised(value: f64, (mean, deviation): (f64, f64)) -> f64 {
    if deviation > 1e-12 { (value - mean) / deviation } else { 0.0 }
}

/// The station of each of a game's lines, by number.
#[derive(Debug, Clone, Copy, Default)]
struct Stations {
    numbers: [u32; 4],
    lines: u8,
}

impl Stations {
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.numbers[..self.lines.into()].iter().map(|&number| number as usize)
    }
}

/// Also gives how many stations there are.
fn last_common_stations(entries: &[&Entry<'_>], least: usize) -> (Vec<Stations>, usize) {
    let common = common_keys(entries.iter().flat_map(|entry| entry.paths), least);

    let mut numbers = HashMap::default();
    let mut games = vec![Stations::default(); entries.len()];
    for (game, entry) in games.iter_mut().zip(entries) {
        for (number, path) in game.numbers.iter_mut().zip(entry.paths) {
            let key = path.iter().rfind(|key| common.contains(key)).unwrap_or(&START);
            let next = numbers.len() as u32;
            *number = *numbers.entry(key).or_insert(next);
            game.lines += 1;
        }
    }
    (games, numbers.len())
}

/// Works out divergences of one set of games, split in many ways.
struct Counter {
    /// `n log2 n` for every count that can occur.
    terms: Vec<f64>,
    earlier: Vec<u32>,
    both: Vec<u32>,
}

impl Counter {
    fn new(stations: usize, games: &[Stations]) -> Self {
        let lines: usize = games.iter().map(|game| usize::from(game.lines)).sum();
        let terms = (0..=lines).map(|n| n as f64 * (n.max(1) as f64).log2()).collect();
        Self { terms, earlier: vec![0; stations], both: vec![0; stations] }
    }

    fn divergence(&mut self, earlier: &[Stations], later: &[Stations]) -> f64 {
        self.earlier.fill(0);
        count(earlier, &mut self.earlier);
        self.both.copy_from_slice(&self.earlier);
        count(later, &mut self.both);
        self.of_counts()
    }

    /// Returns the variance of the last divergence, which is a mean over the lines. It is NaN if
    /// one player has most of the games. The first half of the games are the earlier period's.
    fn variance_of_lines(&self, games: &[Stations], entries: &[&Entry<'_>]) -> f64 {
        let later = Vec::from_iter(self.both.iter().zip(&self.earlier).map(|(all, it)| all - it));
        let size = games.len() / 2;
        let mut mean = ClusteredMean::default();
        for (counts, range) in [(&self.earlier, 0..size), (&later, size..games.len())] {
            let bits = |(&own, &both)| (f64::from(own) / f64::from(both)).max(1e-30).log2();
            let bits = Vec::from_iter(counts.iter().zip(&self.both).map(bits));
            let sum: f64 = counts.iter().zip(&bits).map(|(&own, bits)| f64::from(own) * bits).sum();
            let usual = sum / f64::from(counts.iter().sum::<u32>());
            for (game, entry) in games[range.clone()].iter().zip(&entries[range]) {
                let excess = game.iter().map(|station| bits[station] - usual).sum();
                mean.add_sum(excess, game.lines.into(), entry.clusters);
            }
        }
        mean.estimate(0.0).map_or(f64::NAN, |mean| mean.variance())
    }

    /// Returns what the players' habits add to the last divergence, beyond what shuffled games
    /// show. Other players in each period raise it, and the same players lower it.
    fn divergence_by_players(&self, games: &[Stations], entries: &[&Entry<'_>]) -> f64 {
        let lines = f64::from(self.both.iter().sum::<u32>());
        // This is Pearson's statistic of some lines, each with the sign of its period.
        let statistic = |signed: &mut [(ClusterId, usize, i32)]| {
            signed.sort_unstable();
            let sum = |some: &[(ClusterId, usize, i32)]| {
                f64::from(some.iter().map(|it| it.2).sum::<i32>())
            };
            let of_clusters = signed.chunk_by(|a, b| a.0 == b.0).map(|of_cluster| {
                let stations = of_cluster.chunk_by(|a, b| a.1 == b.1);
                let squares =
                    stations.map(|at| sum(at).powi(2) * lines / f64::from(self.both[at[0].1]));
                squares.sum::<f64>() - sum(of_cluster).powi(2)
            });
            of_clusters.sum::<f64>()
        };

        let mut signed = Vec::new();
        let mut within_games = 0.0;
        for (place, (game, entry)) in games.iter().zip(entries).enumerate() {
            let sign = if 2 * place < games.len() { 1 } else { -1 };
            let start = signed.len();
            let clusters = &entry.clusters[usize::from(entry.clusters[0] == entry.clusters[1])..];
            for &cluster in clusters {
                signed.extend(game.iter().map(|station| (cluster, station, sign)));
            }
            within_games += statistic(&mut signed[start..]);
        }
        (statistic(&mut signed) - within_games) / (2.0 * LN_2 * lines * lines)
    }

    /// The first half of the games are the earlier period's. Each stratum keeps its part of them.
    fn shuffled(
        &mut self,
        games: &[Stations],
        entries: &[&Entry<'_>],
        shuffles: usize,
        rng: &mut Generator,
    ) -> Vec<f64> {
        let mut order: Vec<_> = (0..games.len()).collect();
        order.sort_by_key(|&game| entries[game].stratum);
        let mut strata = Vec::<(Range<usize>, usize)>::new();
        for members in order.chunk_by(|&a, &b| entries[a].stratum == entries[b].stratum) {
            let start = strata.last().map_or(0, |(range, _)| range.end);
            let earlier = members.partition_point(|&game| game < games.len() / 2);
            strata.push((start..start + members.len(), earlier));
        }

        let mut games: Vec<_> = order.iter().map(|&game| games[game]).collect();
        self.both.fill(0);
        count(&games, &mut self.both);
        let divergences = (0..shuffles).map(|_| {
            self.earlier.fill(0);
            for (range, earlier) in &strata {
                for place in range.start..range.start + earlier {
                    let other = rng.random_range(place as u32..range.end as u32);
                    games.swap(place, other as usize);
                }
                count(&games[range.start..range.start + earlier], &mut self.earlier);
            }
            self.of_counts()
        });
        divergences.collect()
    }

    /// Jensen and Shannon's in bits, each period weighing as its lines do.
    fn of_counts(&self) -> f64 {
        let split = |earlier: u32, both: u32| {
            let term = |count: u32| self.terms[count as usize];
            term(both) - term(earlier) - term(both - earlier)
        };
        let lines = self.both.iter().sum();
        let within: f64 = self.earlier.iter().zip(&self.both).map(|(&a, &b)| split(a, b)).sum();
        (split(self.earlier.iter().sum(), lines) - within) / f64::from(lines)
    }
}

fn count(games: &[Stations], counts: &mut [u32]) {
    games.iter().flat_map(Stations::iter).for_each(|station| counts[station] += 1);
}
