//! Bradley-Terry strengths of patterns, fitted by Hunter's minorise-maximise algorithm.

use moveweave_network::{Node, Pattern, PatternCatalogue};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{AnyBoard, Move, Position};
use moveweave_store::GameId;
use rayon::prelude::*;

use crate::predict::MoveProbability;
use crate::predict::positions::TrainingPositions;

/// The fit stops when the log strengths of the moves played change by less than this on average.
const SETTLED: f64 = 0.01;
const PASSES: u64 = 30;
/// The games are summed in this many parts on any number of threads, so rounding is the same.
const PARTS: usize = 16;

/// The Bradley-Terry strength of each pattern, with its counts, indexed by node of the catalogue.
#[derive(Debug, Clone)]
pub struct PatternStrengths {
    /// The number of legal moves that had each pattern, over all positions.
    pub available: Vec<u64>,
    pub played: Vec<u64>,
    /// Each pattern's strength. A move's probability is its share of all legal moves' strengths.
    pub strength: Vec<f64>,
}

impl PatternStrengths {
    /// Returns the nodes of the patterns that at least one legal move had.
    pub fn available_nodes(&self) -> Vec<Node> {
        let nodes = 0..self.available.len() as Node;
        nodes.filter(|&node| self.available[node as usize] > 0).collect()
    }

    /// Fills `chances` for the legal moves of a position, by the strengths alone.
    pub(crate) fn predict(
        &self,
        position: &Position,
        legal: &mut LegalMovePatterns,
        chances: &mut Vec<MoveProbability>,
    ) {
        legal.fill(position);
        let strengths = legal.nodes.iter().map(|&node| self.strength[node as usize] as f32);
        let total: f32 = strengths.clone().sum();
        chances.clear();
        for (&mv, strength) in legal.moves.iter().zip(strengths) {
            chances.push(MoveProbability { mv, probability: strength / total });
        }
    }

    pub(crate) fn fit(
        pattern: Pattern,
        positions: &TrainingPositions<'_>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let nodes = pattern.catalogue().size();
        let mut fit =
            Self { available: vec![0; nodes], played: vec![0; nodes], strength: vec![1.0; nodes] };

        for pass in 0..PASSES {
            progress.step("fitting strengths", pass, None)?;
            let sums = fit.sum_all_games(pattern, positions, progress)?;
            let strength = next_strengths(&fit.strength, &sums);
            let change = mean_change(&fit.strength, &strength, &sums);

            fit = Self {
                available: sums.iter().map(|sum| sum.available).collect(),
                played: sums.iter().map(|sum| sum.played).collect(),
                strength,
            };
            if change.is_nan() || change < SETTLED {
                break;
            }
        }
        Ok(fit)
    }

    fn sum_all_games(
        &self,
        pattern: Pattern,
        positions: &TrainingPositions<'_>,
        progress: &Progress,
    ) -> Result<Vec<PatternStrengthFitSums>, Cancelled> {
        let parts = positions.games.par_chunks(positions.games.len().div_ceil(PARTS).max(1));
        let parts = parts.map(|games| self.sum_games(pattern, positions, games, progress));
        let parts: Vec<_> = parts.collect::<Result<_, _>>()?;

        let mut sums = vec![PatternStrengthFitSums::default(); self.strength.len()];
        for part in parts {
            for (sum, more) in sums.iter_mut().zip(part) {
                sum.available += more.available;
                sum.played += more.played;
                sum.exposure += more.exposure;
            }
        }
        Ok(sums)
    }

    fn sum_games(
        &self,
        pattern: Pattern,
        positions: &TrainingPositions<'_>,
        games: &[GameId],
        progress: &Progress,
    ) -> Result<Vec<PatternStrengthFitSums>, Cancelled> {
        let mut sums = vec![PatternStrengthFitSums::default(); self.strength.len()];
        let mut legal = LegalMovePatterns::new(pattern);

        for &game in games {
            progress.check()?;
            // This closure visits every legal move in every pass, so it must stay cheap.
            positions.visit_positions(game, |position, played| {
                legal.fill(position);
                let total: f64 = legal.nodes.iter().map(|&node| self.strength[node as usize]).sum();
                let exposure = total.recip();
                for &node in &legal.nodes {
                    sums[node as usize].available += 1;
                    sums[node as usize].exposure += exposure;
                }
                sums[legal.catalogue.node_of(position, played) as usize].played += 1;
            });
        }
        Ok(sums)
    }
}

/// The legal moves of a position except the pass, with the pattern node of each.
pub(crate) struct LegalMovePatterns {
    catalogue: &'static PatternCatalogue,
    moves: Vec<Move>,
    nodes: Vec<Node>,
}

impl LegalMovePatterns {
    pub fn new(pattern: Pattern) -> Self {
        Self { catalogue: pattern.catalogue(), moves: Vec::new(), nodes: Vec::new() }
    }

    fn fill(&mut self, position: &Position) {
        match position.board() {
            AnyBoard::Go(board) => board.legal_points(position.to_move(), &mut self.moves),
            AnyBoard::Chess(board) => {
                self.moves.clear();
                self.moves.extend(board.legal_moves());
            }
        }
        self.nodes.clear();
        self.nodes.extend(self.moves.iter().map(|&mv| self.catalogue.node_of(position, mv)));
    }
}

#[derive(Clone, Copy, Default)]
struct PatternStrengthFitSums {
    available: u64,
    played: u64,
    /// The expected number of times that the pattern is played, per unit of its strength.
    exposure: f64,
}

/// Returns the strengths after one step, scaled so that the mean legal move has strength 1.
fn next_strengths(strengths: &[f64], sums: &[PatternStrengthFitSums]) -> Vec<f64> {
    let mut next = Vec::with_capacity(sums.len());
    for (old, sum) in strengths.iter().zip(sums) {
        // The prior is one win and one loss against a pattern of strength 1.
        next.push((sum.played as f64 + 1.0) / (sum.exposure + 2.0 / (old + 1.0)));
    }

    let scale = weighted_mean(&next, sums.iter().map(|sum| sum.available));
    for (strength, sum) in next.iter_mut().zip(sums) {
        *strength = if sum.available > 0 { *strength / scale } else { 1.0 };
    }
    next
}

/// Returns the mean absolute change in the log strength of the moves that were played.
fn mean_change(old: &[f64], new: &[f64], sums: &[PatternStrengthFitSums]) -> f64 {
    let changes: Vec<_> = old.iter().zip(new).map(|(old, new)| (new / old).ln().abs()).collect();
    weighted_mean(&changes, sums.iter().map(|sum| sum.played))
}

fn weighted_mean(values: &[f64], weights: impl Iterator<Item = u64> + Clone) -> f64 {
    let terms = values.iter().zip(weights.clone()).map(|(value, weight)| value * weight as f64);
    terms.sum::<f64>() / weights.sum::<u64>() as f64
}
