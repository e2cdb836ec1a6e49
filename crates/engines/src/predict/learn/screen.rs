//! Learning the screen: a softmax over all legal moves.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use moveweave_store::GameId;
use rayon::prelude::*;

use super::games_a_round;
use super::thinning::Thinning;
use crate::predict::features::{GLANCE, Layout, rows};
use crate::predict::model::Screen;
use crate::predict::positions::Positions;
use crate::predict::scene::{View, WithView};

/// More would gain next to nothing, as the screen has few weights.
const MOST_POSITIONS: u64 = 1_000_000;
const LEARNING_RATE: f32 = 0.15;
/// Added to a weight's squared gradients, so that a case seen once moves it only a little.
const CAUTION: f32 = 0.25;
const LEAST_GRADIENT: f32 = 0.01;

/// From the first of `games`, and at most half of them: the rankers must learn how far to trust it
/// in games that it has not seen.
pub fn train(
    positions: &Positions<'_>,
    games: &[GameId],
    layout: &Layout,
    progress: &Progress,
) -> Result<Screen, Cancelled> {
    let enough = MOST_POSITIONS * games.len() as u64 / positions.expected();
    let games = &games[..games.len().div_ceil(2).min(enough as usize + 1)];
    let mut learner = Learner {
        screen: Screen::new(Vec::new()),
        squared_gradients: vec![CAUTION; layout.rows],
        thinning: Thinning::new(LEAST_GRADIENT),
        odds: Vec::new(),
    };

    let mut lessons = Vec::new();
    let mut done = 0;
    for round in games.chunks(games_a_round(positions)).chain([&[][..]]) {
        progress.step("training the screen", done, Some(games.len() as u64))?;
        let (_, next) = rayon::join(
            || lessons.iter().flatten().for_each(|lesson| learner.learn(lesson)),
            || round.par_iter().with_max_len(1).map(|&game| lessons_of(positions, game)).collect(),
        );
        lessons = next;
        done += round.len() as u64;
    }
    Ok(learner.screen)
}

/// A position's legal moves, and which of them was played.
struct Lesson {
    moves: Vec<[u32; GLANCE]>,
    played: Option<usize>,
}

fn lessons_of(positions: &Positions<'_>, game: GameId) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    positions.scenes(game, |scene, played| lessons.push(scene.view(Glance { played })));
    lessons
}

struct Glance {
    played: Move,
}

impl WithView for Glance {
    type Output = Lesson;

    fn with_view(self, view: &impl View) -> Lesson {
        let mut lesson = Lesson { moves: Vec::with_capacity(361), played: None };
        view.glance(|mv, classes| {
            if mv == self.played {
                lesson.played = Some(lesson.moves.len());
            }
            lesson.moves.push(rows(classes));
        });
        lesson
    }
}

struct Learner {
    screen: Screen,
    squared_gradients: Vec<f32>,
    thinning: Thinning,
    odds: Vec<f32>,
}

impl Learner {
    fn learn(&mut self, lesson: &Lesson) {
        let Self { screen, squared_gradients, thinning, odds } = self;
        odds.clear();
        odds.extend(lesson.moves.iter().map(|&rows| screen.odds(rows)));
        let scale = odds.iter().sum::<f32>().recip();

        for (place, (rows, odds)) in lesson.moves.iter().zip(&*odds).enumerate() {
            let gradient = f32::from(Some(place) == lesson.played) - odds * scale;
            let Some(gradient) = thinning.apply(gradient) else { continue };
            for &row in rows {
                let squares = &mut squared_gradients[row as usize];
                *squares += gradient * gradient;
                let step = LEARNING_RATE * gradient / squares.sqrt();
                // A step is small, so this is e to its power.
                let factor = &mut screen.factors[row as usize];
                let changed = *factor * (1.0 + step + 0.5 * step * step);
                *factor = changed.clamp(*Screen::FACTORS.start(), *Screen::FACTORS.end());
            }
        }
    }
}
