//! Training of a ranker, as a softmax over the candidates and the sum of all other moves.

use moveweave_numerics::random::generator;
use rand::RngExt;

use super::examples::{GameTrainingExamples, RankerTrainingExample};
use super::shapes::ShapeWeightTrainer;
use super::small_gradients::SmallGradientAccumulator;
use crate::predict::features::{MoveFeatureLayout, MoveFeatures};
use crate::predict::model::{
    CandidateMoveFeatures, FeatureWeightRow, MoveRanker, MoveShortlist, QuantizedWeightRow,
    ShapeWeightLookups,
};
use crate::predict::positions::TrainingPositions;

const LEARNING_RATE: f32 = 0.1;
/// Features with at most this many cases start with random rows, so that products have a gradient.
const FEW_CASES: u32 = 64;
const INITIAL_SPREAD: f32 = 0.03;
/// The initial sum of a row's squared gradients, so that a case seen once moves it only a little.
const INITIAL_SQUARES: f32 = 2.0;
/// The final share of the positions over which the learning rate decays, which settles the rows.
const DECAY_SHARE: f32 = 1.0 / 3.0;
const LEAST_GRADIENT: f32 = 0.02;
/// The positions per table slot, for each shape of a move. More slots gained nothing on KGS.
const POSITIONS_A_SLOT: usize = 2;

pub struct MoveRankerTrainer {
    layout: MoveFeatureLayout,
    rows: Vec<FeatureWeightRow>,
    squared_gradients: Vec<f32>,
    small_gradients: SmallGradientAccumulator,
    shapes: ShapeWeightTrainer,
    positions: u64,
    positions_done: u64,
    lookups: ShapeWeightLookups,
    /// The sum of the rows and the odds of each candidate in the current position.
    scored: Vec<(FeatureWeightRow, f32)>,
    /// The index and gradient of each candidate in the current game that has a gradient to apply.
    gradients: Vec<(usize, f32)>,
}

impl MoveRankerTrainer {
    pub fn new(layout: MoveFeatureLayout, positions: &TrainingPositions<'_>) -> Self {
        let mut rng = generator(positions.seed, 1);
        let mut random = |_| rng.random_range(-INITIAL_SPREAD..INITIAL_SPREAD);
        let mut rows = Vec::new();
        for &cases in &layout.own_rows {
            let end = rows.len() + cases as usize;
            if cases <= FEW_CASES {
                rows.resize_with(end, || FeatureWeightRow(std::array::from_fn(&mut random)));
            }
            rows.resize(end, FeatureWeightRow::default());
        }
        rows.resize(MoveRanker::rows_for(&layout), FeatureWeightRow::default());

        let slots = positions.expected() as usize / POSITIONS_A_SLOT * layout.shapes;
        Self {
            layout,
            squared_gradients: vec![INITIAL_SQUARES; rows.len()],
            rows,
            small_gradients: SmallGradientAccumulator::new(LEAST_GRADIENT),
            shapes: ShapeWeightTrainer::new(slots),
            positions: positions.expected(),
            positions_done: 0,
            lookups: ShapeWeightLookups::default(),
            scored: Vec::new(),
            gradients: Vec::new(),
        }
    }

    /// Learns from some games. `part` picks the features that this ranker sees.
    pub fn learn(
        &mut self,
        games: &[GameTrainingExamples],
        part: fn(&GameTrainingExamples) -> &MoveFeatures,
    ) {
        for game in games {
            pulp::Arch::new().dispatch(TrainOnGameTask { trainer: self, game, moves: part(game) });
        }
    }

    pub fn finish(self) -> MoveRanker {
        let rows = self.rows.iter().map(QuantizedWeightRow::nearest).collect();
        MoveRanker { layout: self.layout, rows, shapes: self.shapes.table }
    }

    /// Learns from one game. Shape weights change only after the game. Otherwise a point's shape
    /// would reveal that it was passed over a move ago, which no saved model can know.
    #[inline(always)]
    fn learn_game(&mut self, game: &GameTrainingExamples, moves: &MoveFeatures) {
        let remaining = 1.0 - self.positions_done as f32 / self.positions as f32;
        let rate = LEARNING_RATE * (remaining / DECAY_SHARE).clamp(0.02, 1.0);
        self.positions_done += game.examples.len() as u64;

        self.shapes.table.find(&moves.shapes, &mut self.lookups);
        self.gradients.clear();
        for example in &game.examples {
            self.learn_rows(moves, example, rate, &game.odds);
        }

        let each = self.layout.shapes;
        for &(candidate, gradient) in &self.gradients {
            for place in candidate * each..(candidate + 1) * each {
                let depth = self.lookups.each[place].depth as usize;
                self.shapes.learn(&moves.shapes[place], depth, gradient);
            }
        }
    }

    #[inline(always)]
    fn learn_rows(
        &mut self,
        moves: &MoveFeatures,
        example: &RankerTrainingExample,
        rate: f32,
        screen_odds: &[f32],
    ) {
        let Self {
            layout,
            rows,
            squared_gradients,
            lookups,
            scored,
            gradients,
            small_gradients,
            ..
        } = self;
        let mut total = example.rest;
        scored.clear();
        for index in example.candidates.clone() {
            let candidate = CandidateMoveFeatures::new(layout, moves, lookups, index);
            let mut sum = FeatureWeightRow::START;
            candidate.for_each_row(
                #[inline(always)]
                |row| sum.add_scaled(1.0, &rows[row]),
            );
            let odds =
                screen_odds[index] * MoveShortlist::gain(sum.score() + candidate.shape_weight());
            total += odds;
            scored.push((sum, odds));
        }

        for (index, (sum, odds)) in example.candidates.clone().zip(&*scored) {
            let gradient = f32::from(example.played == Some(index)) - odds / total;
            let Some(gradient) = small_gradients.apply(gradient) else { continue };
            gradients.push((index, gradient));
            let slopes = sum.slopes();
            CandidateMoveFeatures::new(layout, moves, lookups, index).for_each_row(
                #[inline(always)]
                |row| {
                    squared_gradients[row] += gradient * gradient;
                    rows[row].add_scaled(rate * gradient / squared_gradients[row].sqrt(), &slopes);
                },
            );
        }
    }
}

/// A call of [`MoveRankerTrainer::learn_game`], compiled for each set of vector instructions.
struct TrainOnGameTask<'a> {
    trainer: &'a mut MoveRankerTrainer,
    moves: &'a MoveFeatures,
    game: &'a GameTrainingExamples,
}

impl pulp::WithSimd for TrainOnGameTask<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        self.trainer.learn_game(self.game, self.moves);
    }
}
