//! Nested preferential growth.

use std::collections::HashMap;

use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_numerics::random::{Generator, generator};
use moveweave_progress::{Cancelled, Progress};
use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::walk::{Novelty, Walk};
use super::{Measures, Saturation};

/// How a game that opens no branch chooses among a vertex's children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Linear,
    Nonlinear,
    Uniform,
    /// Fixed shares decide both the choice and the opening of branches.
    Fragmentation,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Model {
    pub choice: Choice,
    pub nu: f64,
    /// The chance of choosing uniformly instead.
    pub noise: f64,
    pub burn_in: u32,
    pub games: u32,
    pub depth: usize,
    pub seed: u64,
}

impl Model {
    /// Grows an ensemble, a tree to a thread.
    pub fn ensemble(&self, trees: u32, progress: &Progress) -> Result<Measures, Cancelled> {
        let (odds, done) = (self.odds(), AtomicU64::new(0));
        let grown = (0..trees).into_par_iter().map(|tree| {
            let measures = self.grow(tree, &odds, |_, _, _| (), progress)?;
            progress.step(
                "simulating",
                done.fetch_add(1, Ordering::Relaxed) + 1,
                Some(trees.into()),
            )?;
            Ok(measures)
        });
        grown
            .try_reduce_with(|a, b| Ok(a.merged(b)))
            .unwrap_or_else(|| Ok(Measures::new(self.depth, 0)))
    }

    /// The measured games of the ensemble's first tree: `depth` tokens each, one game after another.
    /// At each vertex they number the moves in the order in which these games first play them.
    pub fn sequences(&self, progress: &Progress) -> Result<Vec<u32>, Cancelled> {
        let mut tokens = vec![0; self.games as usize * self.depth];
        let record = |depth, arrivals: &[u32], choices: &[u32]| {
            let mut numbers = HashMap::new();
            for (game, &choice) in arrivals
                .iter()
                .zip(choices)
                .filter_map(|(game, choice)| Some((game.checked_sub(self.burn_in)?, choice)))
            {
                let next = numbers.len() as u32;
                tokens[game as usize * self.depth + depth] = *numbers.entry(choice).or_insert(next);
            }
        };
        self.grow(0, &self.odds(), record, progress)?;
        Ok(tokens)
    }

    /// The nu at which an ensemble has this B, or `None` if no nu from 0.2 to 2 gives it.
    pub fn calibrate(
        &self,
        b: f64,
        trees: u32,
        progress: &Progress,
    ) -> Result<Option<f64>, Cancelled> {
        let (mut low, mut high, mut nu) = (0.2, 2.0, b.clamp(0.3, 1.5));
        let mut best = (f64::INFINITY, nu);
        for _ in 0..12 {
            let fitted =
                Saturation::fit(&Self { nu, ..*self }.ensemble(trees, progress)?.heaps_fits());
            // Without a B, the tree is so bushy that no three depths have settled.
            let miss = fitted.map_or(-1.0, |fit| fit.b - b);
            best = if miss.abs() < best.0 { (miss.abs(), nu) } else { best };
            *(if miss < 0.0 { &mut low } else { &mut high }) = nu;
            if miss.abs() < 1e-3 || high - low < 2e-3 {
                break;
            }
            // B rises about a third as fast as nu. Where that guess leaves the bracket, halve it.
            nu = Some(nu - 2.5 * miss)
                .filter(|guess| low < *guess && *guess < high)
                .unwrap_or((low + high) / 2.0);
        }
        Ok((best.0 < 0.01).then_some(best.1))
    }

    /// The chance of opening a branch at a vertex seen n times, out of 2^32.
    fn odds(&self) -> Vec<u32> {
        let chance = |seen: u32| f64::from(seen.max(1)).powf(-self.nu);
        (0..self.burn_in + self.games)
            .into_par_iter()
            .map(|seen| (chance(seen) * f64::from(u32::MAX)) as u32)
            .collect()
    }

    fn grow(
        &self,
        tree: u32,
        odds: &[u32],
        mut record: impl FnMut(usize, &[u32], &[u32]),
        progress: &Progress,
    ) -> Result<Measures, Cancelled> {
        let mut chooser = Chooser {
            model: self,
            odds,
            rng: generator(self.seed, tree.into()),
            counts: Vec::new(),
            shares: Vec::new(),
        };
        let split = |depth, arrivals: &[u32], choices: &mut [u32]| {
            let children = chooser.split(choices);
            record(depth, arrivals, choices);
            children
        };
        let mut branchings = vec![u32::MAX; self.games as usize];
        let note = |game: u32, novelty: Novelty| {
            let branching = &mut branchings[(game - self.burn_in) as usize];
            *branching = novelty.depth.min(*branching);
        };
        let mut measures = Measures::new(self.depth, self.games as usize);
        Walk { games: odds.len(), first_measured: self.burn_in, deepest: self.depth }.run(
            split,
            note,
            &mut measures,
            progress,
        )?;
        measures.note_games(&branchings, None);
        Ok(measures)
    }
}

struct Chooser<'a> {
    model: &'a Model,
    odds: &'a [u32],
    rng: Generator,
    counts: Vec<u32>,
    /// What is left of the whole after each child's share.
    shares: Vec<f64>,
}

/// A whole number below `bound`, from 32 random bits.
#[inline]
fn below(bound: usize, bits: u32) -> usize {
    ((bound as u64 * u64::from(bits)) >> 32) as usize
}

impl Chooser<'_> {
    fn split(&mut self, choices: &mut [u32]) -> usize {
        match self.model.choice {
            // To copy a random earlier game is to choose in proportion to popularity.
            Choice::Linear => {
                self.open_or(choices, |_, earlier, _, bits| earlier[below(earlier.len(), bits)])
            }
            Choice::Uniform => {
                self.open_or(choices, |_, _, children, bits| below(children, bits) as u32)
            }
            Choice::Nonlinear => {
                let (mut counted, mut largest) = (0, 0);
                self.counts.clear();
                self.open_or(choices, |chooser, earlier, children, _| {
                    chooser.counts.resize(children, 0);
                    for &child in &earlier[std::mem::replace(&mut counted, earlier.len())..] {
                        chooser.counts[child as usize] += 1;
                        largest = if chooser.counts[child as usize] > chooser.counts[largest] {
                            child as usize
                        } else {
                            largest
                        };
                    }
                    chooser.by_arcsine_weights(largest, earlier.len()) as u32
                })
            }
            Choice::Fragmentation => self.by_shares(choices),
        }
    }

    #[inline]
    fn open_or(
        &mut self,
        choices: &mut [u32],
        mut choose: impl FnMut(&mut Self, &[u32], usize, u32) -> u32,
    ) -> usize {
        let (mut children, noise) = (0, self.model.noise);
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

    /// Only the largest child can have more than half the games, so all others weigh nearly the
    /// same, and rejection picks among them in constant time.
    fn by_arcsine_weights(&mut self, largest: usize, seen: usize) -> usize {
        let weight = |count: u32| (1.0 - (f64::from(count) / seen as f64).powi(2)).sqrt().recip();
        let (ceiling, others) = (0.75f64.sqrt().recip(), self.counts.len() - 1);
        let top = weight(self.counts[largest]);
        loop {
            let place =
                (self.rng.random::<f64>() * (top + ceiling * others as f64) - top) / ceiling;
            if place < 0.0 || others == 0 {
                return largest;
            }
            let other = (place as usize).min(others - 1);
            let child = other + usize::from(other >= largest);
            if place.fract() * ceiling < weight(self.counts[child]) {
                return child;
            }
        }
    }

    fn by_shares(&mut self, choices: &mut [u32]) -> usize {
        self.shares.clear();
        // Here `counts` lists the children that some game has taken.
        self.counts.clear();
        for choice in choices {
            if !self.counts.is_empty()
                && self.model.noise > 0.0
                && self.rng.random::<f64>() < self.model.noise
            {
                *choice = self.counts[self.rng.random_range(0..self.counts.len())];
                continue;
            }
            let point = 1.0 - self.rng.random::<f64>();
            while self.shares.last().is_none_or(|&left| left >= point) {
                // The sine of a uniform angle has the density q(r).
                let ratio = (self.rng.random::<f64>() * std::f64::consts::FRAC_PI_2).sin();
                self.shares.push(self.shares.last().unwrap_or(&1.0) * (1.0 - ratio));
            }
            *choice = self.shares.partition_point(|&left| left >= point) as u32;
            if !self.counts.contains(choice) {
                self.counts.push(*choice);
            }
        }
        self.shares.len()
    }
}
