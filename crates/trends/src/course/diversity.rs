//! The effective number of lines, on samples of one size.

use foldhash::HashMap;
use moveweave_numerics::random::Generator;
use moveweave_numerics::{Estimate, entropy};
use rand::seq::SliceRandom;

use super::draw::Draw;
use crate::paths::Sameness;

const SAMPLES: usize = 40;

/// Exp of the entropy of where the lines stand after `plies`, or where they end before that.
pub fn diversity(draw: &Draw, plies: usize, sample_size: usize, rng: &mut Generator) -> Estimate {
    let mut numbers = HashMap::default();
    let mut games = Vec::with_capacity(draw.games.len());
    for game in &draw.games {
        let paths = match plies > draw.plies {
            true => &draw.longer_paths(game, Sameness::of(draw.lines.plan()), plies),
            false => draw.paths_of(game),
        };
        let stations = paths.iter().map(|path| {
            let key = path.iter().take(plies).next_back().copied();
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        });
        games.push(stations.collect::<Vec<_>>());
    }

    let mut counts = vec![0; numbers.len()];
    let mut entropy_of = |games: &[Vec<usize>]| {
        counts.fill(0);
        games.iter().flatten().for_each(|&station| counts[station] += 1);
        entropy(&counts)
    };

    let mut mean = 0.0;
    let mut variance_of_one = 0.0;
    for _ in 0..SAMPLES {
        let (sample, _) = games.partial_shuffle(rng, sample_size);
        let (half, other_half) = sample.split_at(sample_size / 2);
        mean += entropy_of(sample).exp() / SAMPLES as f64;
        // Two halves differ by twice the error of their whole.
        variance_of_one += (entropy_of(half) - entropy_of(other_half)).powi(2) / 4.0;
    }
    variance_of_one /= SAMPLES as f64;

    // The samples overlap, so their mean is no surer than all the games allow.
    let drawn = sample_size as f64 / games.len() as f64;
    let variance = variance_of_one * (drawn + (1.0 - drawn) / SAMPLES as f64);
    Estimate::with_variance(0.0, variance).map(|offset| mean * offset.exp())
}
