//! Simulates the growth of a game tree by nested preferential attachment.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::{Cancelled, Progress};
use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::traversal::{TreeExitPoint, traverse};
use super::{GrowthLawStandardErrors, HeapsExponentFit, TreeGrowthLaws, TreeGrowthMeasures};
use crate::random::{RandomGenerator, generator};

/// The rule by which a simulated game that opens no new branch chooses among a vertex's children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChildChoiceRule {
    Linear,
    Nonlinear,
    Uniform,
    /// Each child has a fixed random share, which decides both choices and new branches.
    Fragmentation,
}

/// A model in which a game opens a new branch with probability `n^-nu` after n earlier games.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TreeGrowthModel {
    pub choice: ChildChoiceRule,
    pub nu: f64,
    /// The probability that a game ignores the rule and chooses a child uniformly.
    pub noise: f64,
    pub burn_in: u32,
    pub games: u32,
    pub depth: usize,
    pub seed: u64,
}

impl TreeGrowthModel {
    /// Simulates `trees` trees, and returns their fitted growth laws with standard errors.
    pub fn growth(&self, trees: u32, progress: &Progress) -> Result<TreeGrowthLaws, Cancelled> {
        let by_tree = Vec::from_iter((0..trees).map(|_| OnceLock::new()));
        let note = |tree: u32, measures: &TreeGrowthMeasures| {
            by_tree[tree as usize].get_or_init(|| measures.heaps_fits());
        };
        let growth = self.grow_all(trees, note, progress)?.fitted();
        let by_tree = Vec::from_iter(by_tree.into_iter().filter_map(OnceLock::into_inner));
        let errors = GrowthLawStandardErrors::of_model(&growth, &by_tree);
        Ok(TreeGrowthLaws { errors, ..growth })
    }

    /// Grows trees in parallel, calls `note` with the measures of each, and returns their sum.
    fn grow_all(
        &self,
        trees: u32,
        note: impl Fn(u32, &TreeGrowthMeasures) + Sync,
        progress: &Progress,
    ) -> Result<TreeGrowthMeasures, Cancelled> {
        let odds = self.new_branch_odds();
        let trees_done = AtomicU64::new(0);

        let grown = (0..trees).into_par_iter().map(|tree| {
            let measures = self.grow(tree, &odds, |_, _, _| (), progress)?;
            note(tree, &measures);
            let done = trees_done.fetch_add(1, Ordering::Relaxed) + 1;
            progress.step("simulating", done, Some(trees.into()))?;
            Ok(measures)
        });
        grown
            .try_reduce_with(|a, b| Ok(a.merged(b)))
            .unwrap_or_else(|| Ok(TreeGrowthMeasures::new(self.depth, 0)))
    }

    /// Returns the measured games of the first tree, concatenated, with `depth` tokens each. At
    /// each vertex, the tokens number the moves in the order in which these games first play them.
    pub fn sequences(&self, progress: &Progress) -> Result<Vec<u32>, Cancelled> {
        let mut tokens = vec![0; self.games as usize * self.depth];
        let record = |depth, arrivals: &[u32], choices: &[u32]| {
            let mut numbers = HashMap::new();
            for (game, &choice) in arrivals.iter().zip(choices) {
                let Some(game) = game.checked_sub(self.burn_in) else { continue };
                let next = numbers.len() as u32;
                tokens[game as usize * self.depth + depth] = *numbers.entry(choice).or_insert(next);
            }
        };
        self.grow(0, &self.new_branch_odds(), record, progress)?;
        Ok(tokens)
    }

    /// Returns the nu at which `trees` simulated trees have this B, if a nu from 0.2 to 2 does.
    pub fn calibrate(
        &self,
        b: f64,
        trees: u32,
        progress: &Progress,
    ) -> Result<Option<f64>, Cancelled> {
        let mut bracket = 0.2..2.0;
        let mut nu = b.clamp(0.3, 1.5);
        let mut best_nu = nu;
        let mut least_miss = f64::INFINITY;

        for _ in 0..12 {
            let measures = Self { nu, ..*self }.grow_all(trees, |_, _| (), progress)?;
            // B is missing if the tree branches so much that no three depths are past crossover.
            let miss = HeapsExponentFit::fit(&measures.heaps_fits()).map_or(-1.0, |fit| fit.b - b);
            if miss.abs() < least_miss {
                least_miss = miss.abs();
                best_nu = nu;
            }

            if miss < 0.0 {
                bracket.start = nu;
            } else {
                bracket.end = nu;
            }
            if miss.abs() < 1e-3 || bracket.end - bracket.start < 2e-3 {
                break;
            }
            // B rises about a third as fast as nu. If that guess leaves the bracket, bisect.
            let guess = nu - 2.5 * miss;
            let is_inside = bracket.start < guess && guess < bracket.end;
            nu = if is_inside { guess } else { (bracket.start + bracket.end) / 2.0 };
        }
        Ok((least_miss < 0.01).then_some(best_nu))
    }

    /// Returns, for each n, the probability of a new branch after n earlier games, scaled to 2^32.
    fn new_branch_odds(&self) -> Vec<u32> {
        let odds = |seen: u32| (f64::from(seen.max(1)).powf(-self.nu) * f64::from(u32::MAX)) as u32;
        (0..self.burn_in + self.games).into_par_iter().map(odds).collect()
    }

    /// Grows one tree, and calls `record` with each vertex's depth, its games and their choices.
    fn grow(
        &self,
        tree: u32,
        odds: &[u32],
        mut record: impl FnMut(usize, &[u32], &[u32]),
        progress: &Progress,
    ) -> Result<TreeGrowthMeasures, Cancelled> {
        let rng = generator(self.seed, tree.into());
        let mut chooser =
            ChildChooser { model: self, odds, rng, counts: Vec::new(), shares: Vec::new() };
        let split = |depth, _, arrivals: &[u32], choices: &mut [u32]| {
            let children = chooser.split(choices);
            record(depth, arrivals, choices);
            children
        };

        let mut branchings = vec![u32::MAX; self.games as usize];
        let note = |game: u32, exit: TreeExitPoint| {
            let branching = &mut branchings[(game - self.burn_in) as usize];
            *branching = exit.depth.min(*branching);
        };

        let mut measures = TreeGrowthMeasures::new(self.depth, self.games as usize);
        let games = (0..odds.len() as u32).collect();
        traverse(games, self.burn_in, self.depth, split, note, &mut measures, progress)?;
        measures.note_games(&branchings, None);
        Ok(measures)
    }
}

/// The random process that assigns a vertex's games to its children. Its buffers are reused.
struct ChildChooser<'a> {
    model: &'a TreeGrowthModel,
    odds: &'a [u32],
    rng: RandomGenerator,
    counts: Vec<u32>,
    /// The probability that remains after each child's share has been taken off.
    shares: Vec<f64>,
}

/// Maps 32 random bits to an integer below `bound`.
#[inline]
fn below(bound: usize, bits: u32) -> usize {
    ((bound as u64 * u64::from(bits)) >> 32) as usize
}

/// Returns the weight of a child that has `count` of its parent's `seen` games.
#[inline]
fn arcsine_weight(count: u32, seen: usize) -> f64 {
    let ratio = f64::from(count) / seen as f64;
    (1.0 - ratio.powi(2)).sqrt().recip()
}

impl ChildChooser<'_> {
    /// Fills in the child that each game takes, and returns the number of children.
    fn split(&mut self, choices: &mut [u32]) -> usize {
        match self.model.choice {
            // Copying a random earlier game chooses a child in proportion to its popularity.
            ChildChoiceRule::Linear => {
                self.open_or(choices, |_, earlier, _, bits| earlier[below(earlier.len(), bits)])
            }
            ChildChoiceRule::Uniform => {
                self.open_or(choices, |_, _, children, bits| below(children, bits) as u32)
            }
            ChildChoiceRule::Nonlinear => self.split_nonlinearly(choices),
            ChildChoiceRule::Fragmentation => self.split_by_shares(choices),
        }
    }

    fn split_nonlinearly(&mut self, choices: &mut [u32]) -> usize {
        let mut counted = 0;
        let mut largest = 0;
        self.counts.clear();

        self.open_or(choices, |chooser, earlier, children, _| {
            chooser.counts.resize(children, 0);
            for &child in &earlier[counted..] {
                let child = child as usize;
                chooser.counts[child] += 1;
                if chooser.counts[child] > chooser.counts[largest] {
                    largest = child;
                }
            }
            counted = earlier.len();

            chooser.by_arcsine_weights(largest, earlier.len()) as u32
        })
    }

    /// Lets each game open a new branch, or take a random child as noise, or else take the child
    /// that `choose` picks given the earlier choices, the number of children and 32 random bits.
    #[inline]
    fn open_or(
        &mut self,
        choices: &mut [u32],
        mut choose: impl FnMut(&mut Self, &[u32], usize, u32) -> u32,
    ) -> usize {
        let mut children = 0;
        let noise = self.model.noise;
        for seen in 0..choices.len() {
            let bits = self.rng.next_u64();
            choices[seen] = if bits as u32 <= self.odds[seen] {
                children += 1;
                children as u32 - 1
            } else if noise > 0.0 && self.rng.random::<f64>() < noise {
                below(children, (bits >> 32) as u32) as u32
            } else {
                choose(self, &choices[..seen], children, (bits >> 32) as u32)
            };
        }
        children
    }

    /// Draws a child by arcsine weight. Only the largest child can have more than half the games,
    /// so the others have similar weights, and rejection sampling takes constant time.
    fn by_arcsine_weights(&mut self, largest: usize, seen: usize) -> usize {
        let ceiling = 0.75f64.sqrt().recip();
        let others = self.counts.len() - 1;
        let top = arcsine_weight(self.counts[largest], seen);

        loop {
            let offset =
                (self.rng.random::<f64>() * (top + ceiling * others as f64) - top) / ceiling;
            if offset < 0.0 || others == 0 {
                return largest;
            }
            let other = (offset as usize).min(others - 1);
            let child = other + usize::from(other >= largest);
            if offset.fract() * ceiling < arcsine_weight(self.counts[child], seen) {
                return child;
            }
        }
    }

    fn split_by_shares(&mut self, choices: &mut [u32]) -> usize {
        let noise = self.model.noise;
        self.shares.clear();
        // Here `counts` lists the children that some game has taken.
        self.counts.clear();
        for choice in choices {
            // Without noise, no random number is drawn for this test.
            if !self.counts.is_empty() && noise > 0.0 && self.rng.random::<f64>() < noise {
                *choice = self.counts[self.rng.random_range(0..self.counts.len())];
                continue;
            }

            *choice = self.draw_by_share();
            if !self.counts.contains(choice) {
                self.counts.push(*choice);
            }
        }
        self.shares.len()
    }

    /// Draws a child in proportion to its share. New shares are split off as they are needed.
    #[inline]
    fn draw_by_share(&mut self) -> u32 {
        let point = 1.0 - self.rng.random::<f64>();
        while self.shares.last().is_none_or(|&left| left >= point) {
            // The sine of a uniform angle follows the arcsine density of branching ratios.
            let ratio = (self.rng.random::<f64>() * std::f64::consts::FRAC_PI_2).sin();
            self.shares.push(self.shares.last().unwrap_or(&1.0) * (1.0 - ratio));
        }
        self.shares.partition_point(|&left| left >= point) as u32
    }
}
