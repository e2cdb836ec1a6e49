//! Training: one pass of AdaGrad for the screen, and then one for the two rankers.
//!
//! A ranker scores each game before it learns from it, so no weight or shape can give away the move
//! that is to be predicted. Each trainer works in order on one thread while the others describe the
//! next games, so the model is the same on any number of threads.

mod examples;
mod ranker;
mod screen;
mod shapes;
mod small_gradients;

use moveweave_numerics::random::{generator, mix};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Date;
use moveweave_store::GameId;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use self::examples::GameTrainingExamples;
use self::ranker::MoveRankerTrainer;
use crate::predict::model::{PredictorFeatureLayouts, PredictorModel};
use crate::predict::positions::TrainingPositions;

/// Trains a model. `communities` holds each node's community number, which is below 64.
pub fn train(
    positions: &TrainingPositions<'_>,
    communities: Vec<u8>,
    progress: &Progress,
) -> Result<PredictorModel, Cancelled> {
    let kind = positions.selection.kind();
    let layouts = PredictorFeatureLayouts::of(kind);
    let mut games = positions.games.to_vec();
    games.shuffle(&mut generator(positions.seed, 0));

    let screen = screen::train(positions, &games, &layouts.screen, progress)?;
    put_roughly_in_order(&mut games, positions);
    let mut patterns = MoveRankerTrainer::new(layouts.patterns, positions);
    let mut network = MoveRankerTrainer::new(layouts.network, positions);

    // Learning lags one round behind describing, so that the two can run side by side.
    let mut examples: Vec<_> = Vec::new();
    let mut done = 0;
    for round in positions.rounds(&games) {
        progress.step("training", done, Some(games.len() as u64))?;
        let learn_patterns = || patterns.learn(&examples, |game| &game.patterns);
        let learn_network = || network.learn(&examples, |game| &game.network);
        let describe =
            |&game: &GameId| GameTrainingExamples::of(positions, game, &screen, &communities);
        let describe_next = || round.par_iter().with_max_len(1).map(describe).collect();
        examples = rayon::join(learn_network, || rayon::join(learn_patterns, describe_next).1).1;
        done += round.len() as u64;
    }
    let [patterns, network] = [patterns, network].map(MoveRankerTrainer::finish);
    Ok(PredictorModel { kind, screen, patterns, network, communities, training_games: None })
}

/// Sorts games roughly by date: styles drift, so the latest are learnt last. Each game is shifted
/// by up to a fifth of the list, so that no event or player has a stretch to itself.
fn put_roughly_in_order(games: &mut [GameId], positions: &TrainingPositions<'_>) {
    games.sort_by_key(|&game| positions.selection.game(game).facts().date.map(Date::first_day));
    let most = games.len().div_ceil(5) as u64;
    let mut places: Vec<_> = (0..)
        .zip(&*games)
        .map(|(place, &game)| (place + mix(positions.seed ^ place) % most, game))
        .collect();
    places.sort_unstable();
    for (game, (_, moved)) in games.iter_mut().zip(places) {
        *game = moved;
    }
}
