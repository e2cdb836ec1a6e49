//! Training: one pass of AdaGrad over the screen, and then one over the rankers.
//!
//! A ranker scores each game before it learns from it, so no weight or shape can give away the move
//! that is to be predicted. Each learner works in order on one thread while the others describe the
//! next games, so the model is the same on any number of threads.

mod lessons;
mod ranker;
mod screen;
mod shapes;
mod thinning;

use moveweave_numerics::random::{generator, mix};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Date;
use moveweave_store::GameId;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use self::lessons::GameLessons;
use self::ranker::Learner;
use crate::predict::PredictorModel;
use crate::predict::model::{Layouts, Screen};
use crate::predict::positions::Positions;

/// Games are handed on in rounds of about this many positions.
const POSITIONS_A_ROUND: u64 = 4000;

/// `communities` has a number below 64 for each node.
pub fn train(
    positions: &Positions<'_>,
    communities: Vec<u8>,
    progress: &Progress,
) -> Result<PredictorModel, Cancelled> {
    let kind = positions.selection.kind();
    let layouts = Layouts::of(kind);
    let mut games = positions.games.to_vec();
    games.shuffle(&mut generator(positions.seed, 0));

    let screen = screen::train(positions, &games, &layouts.screen, progress)?;
    put_roughly_in_order(&mut games, positions);
    let mut patterns = Learner::new(layouts.patterns, positions);
    let mut network = Learner::new(layouts.network, positions);

    // The learning lags by a round, and a last round without games finishes it.
    let mut lessons: Vec<GameLessons> = Vec::new();
    let mut done = 0;
    for round in games.chunks(games_a_round(positions)).chain([&[][..]]) {
        progress.step("training", done, Some(games.len() as u64))?;
        let learn_patterns = || patterns.learn(&lessons, |game| &game.patterns);
        let learn_network = || network.learn(&lessons, |game| &game.network);
        let describe_next = || describe(positions, round, &screen, &communities);
        lessons = rayon::join(learn_network, || rayon::join(learn_patterns, describe_next).1).1;
        done += round.len() as u64;
    }
    let [patterns, network] = [patterns, network].map(|ranker| ranker.finish());
    Ok(PredictorModel { kind, screen, patterns, network, communities, training_games: None })
}

/// Play drifts, so the latest games are learnt last. Each moves by up to a fifth of all, so that
/// no one event or player has a stretch to itself.
fn put_roughly_in_order(games: &mut [GameId], positions: &Positions<'_>) {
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

fn games_a_round(positions: &Positions<'_>) -> usize {
    (POSITIONS_A_ROUND * positions.games.len() as u64).div_ceil(positions.expected()) as usize
}

fn describe(
    positions: &Positions<'_>,
    games: &[GameId],
    screen: &Screen,
    communities: &[u8],
) -> Vec<GameLessons> {
    let games = games.par_iter().with_max_len(1);
    games.map(|&game| GameLessons::of(positions, game, screen, communities)).collect()
}
