//! A softmax over the legal points, trained by AdaGrad.
//!
//! A link is a feature with a weight of its own, learnt one position at a time. No count of links
//! is a feature, so none can contain the very move that is to be predicted.

use moveweave_numerics::random::generator;
use moveweave_progress::{Cancelled, Progress};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::accuracy::GameAccuracy;
use super::features::{self, ALL, Describer, PLAIN};
use super::{Positions, Strengths};
use crate::Pattern;

const GAMES_AHEAD: usize = 16;
const LEARNING_RATE: f32 = 0.18;
/// Added to a weight's squared gradients, so that a link seen once moves it only a little.
const CAUTION: f32 = 0.25;
/// Points less likely than this are not updated, which spares most of the memory traffic.
const NEGLIGIBLE: f32 = 0.001;

/// A model that uses the first `N` features.
struct Softmax<const N: usize> {
    /// Each weight, with the sum of its squared gradients.
    weights: Vec<[f32; 2]>,
}

impl<const N: usize> Softmax<N> {
    fn odds(&self, points: &[[u32; ALL]], odds: &mut Vec<f32>) {
        odds.clear();
        odds.extend(points.iter().map(|places| {
            places[..N].iter().map(|&place| self.weights[place as usize][0]).sum::<f32>()
        }));
        let best = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|score| *score = (*score - best).exp());
    }

    fn new() -> Self {
        Self { weights: vec![[0.0, CAUTION]; features::weights(N)] }
    }

    fn learn(&mut self, lessons: &[Lesson]) {
        let mut odds = Vec::new();
        for (points, played) in lessons {
            self.odds(points, &mut odds);
            let total: f32 = odds.iter().sum();
            for (point, (places, odds)) in points.iter().zip(&odds).enumerate() {
                let gradient = f32::from(point == *played) - odds / total;
                if gradient.abs() <= NEGLIGIBLE {
                    continue;
                }
                for &place in &places[..N] {
                    let [weight, squares] = &mut self.weights[place as usize];
                    *squares += gradient * gradient;
                    *weight += LEARNING_RATE * gradient / squares.sqrt();
                }
            }
        }
    }
}

/// A position's legal points, and which of them was played.
type Lesson = (Vec<[u32; ALL]>, usize);

/// Calls `visit` with each position described, the place of its move among the points, and a way
/// to find any point's node.
fn for_each_position(
    positions: &Positions<'_>,
    game: u32,
    communities: &[u8],
    mut visit: impl FnMut(&Describer<'_>, usize, &dyn Fn(Pattern, usize) -> usize),
) {
    let mut describer = Describer::new(communities);
    positions.walk(game, |board, play, index, is_chosen| {
        if is_chosen {
            describer.describe(board, play, index);
            let node = |pattern: Pattern, point: usize| {
                let catalogue = pattern.catalogue().go();
                catalogue.node_in(catalogue.slot_on(
                    board,
                    play.mover(index),
                    describer.points[point],
                )) as usize
            };
            describer
                .points
                .binary_search(&play.moves[index])
                .into_iter()
                .for_each(|played| visit(&describer, played, &node));
        }
        describer.note(board, play, index);
    });
}

/// The same model with and without the network's features.
pub struct Predictors {
    with_network: Softmax<ALL>,
    without: Softmax<PLAIN>,
    communities: Vec<u8>,
}

impl Predictors {
    /// `communities` has a number below 64 for each diamond node.
    pub fn train(
        positions: &Positions<'_>,
        communities: Vec<u8>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut order = positions.games.to_vec();
        order.shuffle(&mut generator(positions.seed, 0));
        let describe = |&game: &u32| {
            let mut lessons = Vec::new();
            for_each_position(positions, game, &communities, |describer, played, _| {
                lessons.push((describer.features.clone(), played))
            });
            lessons
        };
        let (mut with_network, mut without, mut lessons) =
            (Softmax::new(), Softmax::new(), Vec::new());
        // Each model learns in order on one thread, while the others describe the next games.
        for (done, games) in order.chunks(GAMES_AHEAD).chain([&[][..]]).enumerate() {
            progress.step("training", (done * GAMES_AHEAD) as u64, Some(order.len() as u64))?;
            let learn = || rayon::join(|| with_network.learn(&lessons), || without.learn(&lessons));
            lessons = rayon::join(learn, || games.par_iter().flat_map_iter(describe).collect()).1;
        }
        Ok(Self { with_network, without, communities })
    }

    /// For each game, the accuracy with the network, without it, and by the strengths alone.
    pub fn test(
        &self,
        positions: &Positions<'_>,
        pattern: Pattern,
        strengths: &Strengths,
        progress: &Progress,
    ) -> Result<Vec<GameAccuracy>, Cancelled> {
        progress.step("testing", 0, None)?;
        let test = |&game: &u32| {
            let (mut sums, mut odds) = (GameAccuracy::default(), Vec::new());
            for_each_position(positions, game, &self.communities, |describer, played, node| {
                self.with_network.odds(&describer.features, &mut odds);
                sums.with_network.add(&odds, played);
                self.without.odds(&describer.features, &mut odds);
                sums.without_network.add(&odds, played);
                odds.iter_mut().enumerate().for_each(|(point, odds)| {
                    *odds = strengths.strength[node(pattern, point)] as f32
                });
                sums.strengths_alone.add(&odds, played);
            });
            progress.check().map(|()| sums)
        };
        positions.games.par_iter().map(test).collect()
    }
}
