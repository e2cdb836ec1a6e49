//! Training of the screen, the model's first stage, as a softmax over all legal moves.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use moveweave_store::GameId;
use rayon::prelude::*;

use super::small_gradients::SmallGradientAccumulator;
use crate::predict::features::{
    FeatureExtractorTask, MoveFeatureExtractor, MoveFeatureLayout, SCREEN_FEATURES, rows,
};
use crate::predict::model::FirstStagePredictor;
use crate::predict::positions::TrainingPositions;

/// The most positions that the screen learns from. It has few weights, so more would gain little.
const MOST_POSITIONS: u64 = 1_000_000;
const LEARNING_RATE: f32 = 0.15;
/// The initial sum of a weight's squared gradients, so a case seen once moves it only a little.
const INITIAL_SQUARES: f32 = 0.25;
const LEAST_GRADIENT: f32 = 0.01;

/// Trains the screen on at most the first half of `games`, as the rankers must learn how far to
/// trust the screen in games that it has not seen.
pub fn train(
    positions: &TrainingPositions<'_>,
    games: &[GameId],
    layout: &MoveFeatureLayout,
    progress: &Progress,
) -> Result<FirstStagePredictor, Cancelled> {
    let enough = MOST_POSITIONS * games.len() as u64 / positions.expected();
    let games = &games[..games.len().div_ceil(2).min(enough as usize + 1)];
    let mut trainer = FirstStageTrainer {
        screen: FirstStagePredictor::new(Vec::new()),
        squared_gradients: vec![INITIAL_SQUARES; layout.rows],
        small_gradients: SmallGradientAccumulator::new(LEAST_GRADIENT),
        odds: Vec::new(),
    };

    let mut examples = Vec::new();
    let mut done = 0;
    for round in positions.rounds(games) {
        progress.step("training the screen", done, Some(games.len() as u64))?;
        let (_, next) = rayon::join(
            || examples.iter().flatten().for_each(|example| trainer.learn(example)),
            || round.par_iter().with_max_len(1).map(|&game| examples_of(positions, game)).collect(),
        );
        examples = next;
        done += round.len() as u64;
    }
    Ok(trainer.screen)
}

/// A training example for the screen: a position's legal moves, and which one was played.
struct FirstStageExample {
    moves: Vec<[u32; SCREEN_FEATURES]>,
    played: Option<usize>,
}

fn examples_of(positions: &TrainingPositions<'_>, game: GameId) -> Vec<FirstStageExample> {
    let mut examples = Vec::new();
    positions.visit_states(game, |state, played| {
        examples.push(state.run(FirstStageExampleTask { played }))
    });
    examples
}

struct FirstStageExampleTask {
    played: Move,
}

impl FeatureExtractorTask for FirstStageExampleTask {
    type Output = FirstStageExample;

    fn run(self, extractor: &impl MoveFeatureExtractor) -> FirstStageExample {
        let mut example = FirstStageExample { moves: Vec::with_capacity(361), played: None };
        extractor.screen_features(|mv, classes| {
            if mv == self.played {
                example.played = Some(example.moves.len());
            }
            example.moves.push(rows(classes));
        });
        example
    }
}

struct FirstStageTrainer {
    screen: FirstStagePredictor,
    squared_gradients: Vec<f32>,
    small_gradients: SmallGradientAccumulator,
    odds: Vec<f32>,
}

impl FirstStageTrainer {
    fn learn(&mut self, example: &FirstStageExample) {
        let Self { screen, squared_gradients, small_gradients, odds } = self;
        let (least, most) = FirstStagePredictor::FACTORS.into_inner();
        odds.clear();
        odds.extend(example.moves.iter().map(|&rows| screen.odds(rows)));
        let scale = odds.iter().sum::<f32>().recip();

        for (place, (rows, odds)) in example.moves.iter().zip(&*odds).enumerate() {
            let gradient = f32::from(Some(place) == example.played) - odds * scale;
            let Some(gradient) = small_gradients.apply(gradient) else { continue };
            for &row in rows {
                let squares = &mut squared_gradients[row as usize];
                *squares += gradient * gradient;
                let step = LEARNING_RATE * gradient / squares.sqrt();
                // A step is small, so three terms of the series are enough for e to its power.
                let factor = &mut screen.factors[row as usize];
                let changed = *factor * (1.0 + step + 0.5 * step * step);
                *factor = changed.clamp(least, most);
            }
        }
    }
}
