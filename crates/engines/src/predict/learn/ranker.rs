//! Learning a ranker: a softmax over the candidates and the rest.

use moveweave_numerics::random::generator;
use rand::RngExt;

use super::lessons::{GameLessons, Lesson};
use super::shapes::ShapeLearner;
use super::thinning::Thinning;
use crate::predict::features::{Descriptions, Layout};
use crate::predict::model::{Candidate, Findings, Ranker, Row, SavedRow, Shortlist};
use crate::predict::positions::Positions;

const LEARNING_RATE: f32 = 0.1;
/// Classes with at most this many cases start with random rows, so that products have a gradient.
const FEW_CASES: u32 = 64;
const FIRST_SPREAD: f32 = 0.03;
/// Added to a row's squared gradients, so that a case seen once moves it only a little.
const CAUTION: f32 = 2.0;
/// Over this last share of the positions the rate falls to nothing, which settles the rows.
const SETTLING: f32 = 1.0 / 3.0;
const LEAST_GRADIENT: f32 = 0.02;
/// For each shape of a move. A larger table gained nothing on KGS.
const POSITIONS_A_SLOT: usize = 2;

pub struct Learner {
    layout: Layout,
    rows: Vec<Row>,
    squared_gradients: Vec<f32>,
    thinning: Thinning,
    shapes: ShapeLearner,
    positions: u64,
    positions_done: u64,
    findings: Findings,
    /// Of each candidate of the position in hand: the sum of its rows, and its odds.
    scored: Vec<(Row, f32)>,
    /// The candidates of the game in hand whose gradient counts, each with it.
    gradients: Vec<(usize, f32)>,
}

impl Learner {
    pub fn new(layout: Layout, positions: &Positions<'_>) -> Self {
        let mut rng = generator(positions.seed, 1);
        let mut random = |_| rng.random_range(-FIRST_SPREAD..FIRST_SPREAD);
        let mut rows = Vec::new();
        for &cases in &layout.own_rows {
            let end = rows.len() + cases as usize;
            if cases <= FEW_CASES {
                rows.resize_with(end, || Row(std::array::from_fn(&mut random)));
            }
            rows.resize(end, Row::default());
        }
        rows.resize(Ranker::rows_for(&layout), Row::default());

        let slots = positions.expected() as usize / POSITIONS_A_SLOT * layout.shapes;
        Self {
            layout,
            squared_gradients: vec![CAUTION; rows.len()],
            rows,
            thinning: Thinning::new(LEAST_GRADIENT),
            shapes: ShapeLearner::new(slots),
            positions: positions.expected(),
            positions_done: 0,
            findings: Findings::default(),
            scored: Vec::new(),
            gradients: Vec::new(),
        }
    }

    /// `part` picks this ranker's descriptions.
    pub fn learn(&mut self, games: &[GameLessons], part: fn(&GameLessons) -> &Descriptions) {
        for game in games {
            pulp::Arch::new().dispatch(LearnGame { learner: self, game, moves: part(game) });
        }
    }

    pub fn finish(self) -> Ranker {
        let rows = self.rows.iter().map(SavedRow::nearest).collect();
        Ranker { layout: self.layout, rows, shapes: self.shapes.table }
    }

    /// The shapes change only after the game. Otherwise a point's shape would tell that it was
    /// passed over a move ago, which no saved model can know.
    #[inline(always)]
    fn learn_game(&mut self, game: &GameLessons, moves: &Descriptions) {
        let remaining = 1.0 - self.positions_done as f32 / self.positions as f32;
        let rate = LEARNING_RATE * (remaining / SETTLING).clamp(0.02, 1.0);
        self.positions_done += game.lessons.len() as u64;

        self.shapes.table.find(&moves.shapes, &mut self.findings);
        self.gradients.clear();
        for lesson in &game.lessons {
            self.learn_rows(moves, lesson, rate, &game.odds);
        }

        let each = self.layout.shapes;
        for &(candidate, gradient) in &self.gradients {
            for place in candidate * each..(candidate + 1) * each {
                let depth = self.findings.each[place].depth as usize;
                self.shapes.learn(&moves.shapes[place], depth, gradient);
            }
        }
    }

    #[inline(always)]
    fn learn_rows(
        &mut self,
        moves: &Descriptions,
        lesson: &Lesson,
        rate: f32,
        screen_odds: &[f32],
    ) {
        let Self { layout, rows, squared_gradients, findings, scored, gradients, thinning, .. } =
            self;
        let mut total = lesson.rest;
        scored.clear();
        for index in lesson.candidates.clone() {
            let candidate = Candidate::new(layout, moves, findings, index);
            let mut sum = Row::START;
            candidate.for_each_row(
                #[inline(always)]
                |row| sum.add_scaled(1.0, &rows[row]),
            );
            let odds = screen_odds[index] * Shortlist::gain(sum.score() + candidate.shape_weight());
            total += odds;
            scored.push((sum, odds));
        }

        for (index, (sum, odds)) in lesson.candidates.clone().zip(&*scored) {
            let gradient = f32::from(lesson.played == Some(index)) - odds / total;
            let Some(gradient) = thinning.apply(gradient) else { continue };
            gradients.push((index, gradient));
            let slopes = sum.slopes();
            Candidate::new(layout, moves, findings, index).for_each_row(
                #[inline(always)]
                |row| {
                    squared_gradients[row] += gradient * gradient;
                    rows[row].add_scaled(rate * gradient / squared_gradients[row].sqrt(), &slopes);
                },
            );
        }
    }
}

/// Compiled for each set of vector instructions.
struct LearnGame<'a> {
    learner: &'a mut Learner,
    moves: &'a Descriptions,
    game: &'a GameLessons,
}

impl pulp::WithSimd for LearnGame<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        self.learner.learn_game(self.game, self.moves);
    }
}
