//! Bradley-Terry strengths of patterns, by Hunter's minorise-maximise steps.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use rayon::prelude::*;

use super::Positions;
use crate::{Node, Pattern};

/// Passes stop when the strengths of the moves played change by less than this, on average.
const SETTLED: f64 = 0.01;
const PASSES: u64 = 30;
/// The games are summed in this many parts however many threads there are, so rounding is the same.
const PARTS: usize = 16;

/// For every node of the catalogue.
#[derive(Debug, Clone)]
pub struct Strengths {
    /// The legal points that had this pattern, over all positions.
    pub available: Vec<u64>,
    pub played: Vec<u64>,
    /// A point is chosen with its strength over the sum of all the legal points' strengths.
    pub strength: Vec<f64>,
}

impl Strengths {
    /// The nodes that some legal point had.
    pub fn available_nodes(&self) -> Vec<Node> {
        let nodes = 0..self.available.len() as Node;
        nodes.filter(|&node| self.available[node as usize] > 0).collect()
    }

    pub(super) fn fit(
        pattern: Pattern,
        positions: &Positions<'_>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let nodes = pattern.catalogue().size();
        let mut fit =
            Self { available: vec![0; nodes], played: vec![0; nodes], strength: vec![1.0; nodes] };
        for pass in 0..PASSES {
            progress.step("fitting strengths", pass, None)?;
            let parts = positions
                .games
                .par_chunks(positions.games.len().div_ceil(PARTS).max(1))
                .map(|games| fit.expectations(pattern, positions, games, progress));
            let mut sums = vec![Sums::default(); nodes];
            for part in parts.collect::<Result<Vec<_>, _>>()? {
                sums.iter_mut().zip(part).for_each(|(sum, more)| {
                    *sum = Sums {
                        available: sum.available + more.available,
                        played: sum.played + more.played,
                        exposure: sum.exposure + more.exposure,
                    }
                });
            }
            // The prior is one win and one loss against a pattern of strength 1.
            let mut next: Vec<f64> = sums
                .iter()
                .zip(&fit.strength)
                .map(|(sum, old)| (sum.played as f64 + 1.0) / (sum.exposure + 2.0 / (old + 1.0)))
                .collect();
            let mean = |values: &[f64], weight: fn(&Sums) -> u64| {
                values.iter().zip(&sums).map(|(value, sum)| value * weight(sum) as f64).sum::<f64>()
                    / sums.iter().map(weight).sum::<u64>() as f64
            };
            let scale = mean(&next, |sum| sum.available);
            next.iter_mut().zip(&sums).for_each(|(strength, sum)| {
                *strength = if sum.available > 0 { *strength / scale } else { 1.0 }
            });
            let change = mean(
                &next
                    .iter()
                    .zip(&fit.strength)
                    .map(|(new, old)| (new / old).ln().abs())
                    .collect::<Vec<_>>(),
                |sum| sum.played,
            );
            fit = Self {
                available: sums.iter().map(|sum| sum.available).collect(),
                played: sums.iter().map(|sum| sum.played).collect(),
                strength: next,
            };
            if change.is_nan() || change < SETTLED {
                break;
            }
        }
        Ok(fit)
    }

    fn expectations(
        &self,
        pattern: Pattern,
        positions: &Positions<'_>,
        games: &[u32],
        progress: &Progress,
    ) -> Result<Vec<Sums>, Cancelled> {
        let (catalogue, mut sums) =
            (pattern.catalogue().go(), vec![Sums::default(); self.strength.len()]);
        let (mut points, mut nodes) = (Vec::<Move>::new(), Vec::<Node>::new());
        for &game in games {
            progress.check()?;
            positions.walk(game, |board, play, index, is_chosen| {
                if !is_chosen {
                    return;
                }
                let node =
                    |point| catalogue.node_in(catalogue.slot_on(board, play.mover(index), point));
                board.legal_points(play.mover(index), &mut points);
                nodes.clear();
                nodes.extend(points.iter().map(|&point| node(point)));
                let exposure =
                    nodes.iter().map(|&node| self.strength[node as usize]).sum::<f64>().recip();
                for &node in &nodes {
                    sums[node as usize].available += 1;
                    sums[node as usize].exposure += exposure;
                }
                sums[node(play.moves[index]) as usize].played += 1;
            });
        }
        Ok(sums)
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    available: u64,
    played: u64,
    /// The times that it would have been played, for each unit of strength.
    exposure: f64,
}
