//! A softmax over the legal points, trained by AdaGrad.
//!
//! A link is a feature with a weight of its own, learnt one position at a time. No count of links
//! is a feature, so none can contain the very move that is to be predicted.

use moveweave_numerics::random::generator;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Color;
use moveweave_rules::go::Board;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::accuracy::GameAccuracy;
use super::features::{self, ALL, Describer, Places, WITHOUT_NETWORK};
use super::{Positions, Strengths};
use crate::Pattern;

/// This many games are described while the models learn from those before them.
const GAMES_AHEAD: usize = 16;
const LEARNING_RATE: f32 = 0.18;
/// Added to a weight's squared gradients, so that a link seen once moves it only a little.
const CAUTION: f32 = 0.25;
/// Points less likely than this are not updated, which spares most of the memory traffic.
const NEGLIGIBLE: f32 = 0.001;

/// The same model with and without the network's features.
pub struct Predictors {
    with_network: Softmax<ALL>,
    without_network: Softmax<WITHOUT_NETWORK>,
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

        let mut with_network = Softmax::new();
        let mut without_network = Softmax::new();
        let mut lessons = Vec::new();

        // Each model learns in order on one thread, while the others describe the next games. So
        // the learning lags by a round, and a last round without games finishes it.
        let no_games: &[u32] = &[];
        for (round, games) in order.chunks(GAMES_AHEAD).chain([no_games]).enumerate() {
            progress.step("training", (round * GAMES_AHEAD) as u64, Some(order.len() as u64))?;
            let (_, next_lessons) = rayon::join(
                || rayon::join(|| with_network.learn(&lessons), || without_network.learn(&lessons)),
                || lessons_of(positions, games, &communities),
            );
            lessons = next_lessons;
        }
        Ok(Self { with_network, without_network, communities })
    }

    /// `strengths` are those of `pattern`.
    pub fn test(
        &self,
        positions: &Positions<'_>,
        pattern: Pattern,
        strengths: &Strengths,
        progress: &Progress,
    ) -> Result<Vec<GameAccuracy>, Cancelled> {
        progress.step("testing", 0, None)?;
        let games = positions.games.par_iter().map(|&game| {
            let accuracy = self.test_game(positions, game, pattern, strengths);
            progress.check()?;
            Ok(accuracy)
        });
        games.collect()
    }

    fn test_game(
        &self,
        positions: &Positions<'_>,
        game: u32,
        pattern: Pattern,
        strengths: &Strengths,
    ) -> GameAccuracy {
        let catalogue = pattern.catalogue().go();
        let mut accuracy = GameAccuracy::default();
        let mut odds = Vec::new();

        for_each_choice(positions, game, &self.communities, |choice| {
            let Choice { board, mover, describer, played } = choice;
            self.with_network.odds(&describer.features, &mut odds);
            accuracy.with_network.add(&odds, played);

            self.without_network.odds(&describer.features, &mut odds);
            accuracy.without_network.add(&odds, played);

            for (odds, &point) in odds.iter_mut().zip(&describer.points) {
                let node = catalogue.node_in(catalogue.slot_on(board, mover, point));
                *odds = strengths.strength[node as usize] as f32;
            }
            accuracy.strengths_alone.add(&odds, played);
        });
        accuracy
    }
}

/// A described position, and what was played there.
struct Choice<'a> {
    board: &'a Board,
    mover: Color,
    describer: &'a Describer<'a>,
    /// The place of the move among the describer's points.
    played: usize,
}

fn for_each_choice(
    positions: &Positions<'_>,
    game: u32,
    communities: &[u8],
    mut visit: impl FnMut(Choice<'_>),
) {
    let mut describer = Describer::new(communities);
    positions.walk(game, |board, play, index, is_chosen| {
        if is_chosen {
            describer.describe(board, play, index);
            if let Ok(played) = describer.points.binary_search(&play.moves[index]) {
                visit(Choice { board, mover: play.mover(index), describer: &describer, played });
            }
        }
        describer.note(board, play, index);
    });
}

/// A position's legal points, and which of them was played.
struct Lesson {
    points: Vec<Places>,
    played: usize,
}

fn lessons_of(positions: &Positions<'_>, games: &[u32], communities: &[u8]) -> Vec<Lesson> {
    let lessons = games.par_iter().flat_map_iter(|&game| {
        let mut lessons = Vec::new();
        for_each_choice(positions, game, communities, |Choice { describer, played, .. }| {
            lessons.push(Lesson { points: describer.features.clone(), played });
        });
        lessons
    });
    lessons.collect()
}

/// The two lie side by side, so that an update misses the cache only once.
#[derive(Clone, Copy)]
struct Weight {
    value: f32,
    squared_gradients: f32,
}

/// A model that uses the first `N` features. Its loops take most of the time, and stay tight.
struct Softmax<const N: usize> {
    weights: Vec<Weight>,
}

impl<const N: usize> Softmax<N> {
    fn new() -> Self {
        let untrained = Weight { value: 0.0, squared_gradients: CAUTION };
        Self { weights: vec![untrained; features::weights(N)] }
    }

    /// Fills `odds` with each point's, relative to the best point.
    fn odds(&self, points: &[Places], odds: &mut Vec<f32>) {
        odds.clear();
        odds.extend(points.iter().map(|places| {
            places[..N].iter().map(|&place| self.weights[place as usize].value).sum::<f32>()
        }));
        let best = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|score| *score = (*score - best).exp());
    }

    fn learn(&mut self, lessons: &[Lesson]) {
        let mut odds = Vec::new();
        for Lesson { points, played } in lessons {
            self.odds(points, &mut odds);
            let total: f32 = odds.iter().sum();
            for (point, (places, odds)) in points.iter().zip(&odds).enumerate() {
                let gradient = f32::from(point == *played) - odds / total;
                if gradient.abs() <= NEGLIGIBLE {
                    continue;
                }
                for &place in &places[..N] {
                    let weight = &mut self.weights[place as usize];
                    weight.squared_gradients += gradient * gradient;
                    weight.value += LEARNING_RATE * gradient / weight.squared_gradients.sqrt();
                }
            }
        }
    }
}
