//! What a model expects in a position, and how expected each move of some games was.

use std::sync::Arc;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameStore, Move, Play};
use rayon::prelude::*;

use crate::{Chance, Knowledge, Model, Prediction, Scene, Scratch};

/// A move leaves the usual path if its tail is less than this. So in either game, about this share
/// of moves does where people play as the model expects.
pub const DEPARTURE_TAIL: f32 = 0.05;

impl Model {
    /// Every legal move but the pass after a game's last move, the likeliest first.
    pub fn forecast(&self, play: Play<'_>) -> Vec<Chance> {
        let scene = Scene::after(play);
        let mut chances = self.predict(&scene, Knowledge::Network, &mut self.scratch()).to_vec();
        chances.sort_by(Chance::likeliest_first);
        chances
    }
}

/// A move of a game beside what a model expected there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ReviewedMove {
    /// The moves before it.
    pub index: u32,
    pub played: Chance,
    pub likeliest: Chance,
    /// The chance of a move that is no likelier than this one.
    pub tail: f32,
    /// The legal moves that were likelier, and those as likely, itself included.
    pub likelier: u16,
    pub as_likely: u16,
}

impl ReviewedMove {
    /// `None` if `mv` is not among the moves, as a pass is not.
    pub(crate) fn among(chances: &[Chance], index: usize, mv: Move) -> Option<Self> {
        let played = *chances.iter().find(|chance| chance.mv == mv)?;
        let index = index as u32;
        let mut reviewed =
            Self { index, played, likeliest: played, tail: 0.0, likelier: 0, as_likely: 0 };
        for chance in chances {
            let is_likelier = chance.probability > played.probability;
            reviewed.tail += if is_likelier { 0.0 } else { chance.probability };
            reviewed.likelier += u16::from(is_likelier);
            reviewed.as_likely += u16::from(chance.probability == played.probability);
        }
        if reviewed.likelier > 0 {
            reviewed.likeliest = *chances.iter().min_by(|a, b| a.likeliest_first(b))?;
        }
        Some(reviewed)
    }

    /// From 1.
    pub fn ply(&self) -> u32 {
        self.index + 1
    }

    /// From 1. Equally likely moves share the best of their places.
    pub fn rank(&self) -> u32 {
        u32::from(self.likelier) + 1
    }

    pub fn is_departure(&self) -> bool {
        self.tail < DEPARTURE_TAIL
    }
}

/// The moves of some games, but for the passes.
pub struct Review {
    pub model: Arc<Model>,
    pub store: Arc<GameStore>,
    /// The moves of each game.
    pub moves: Vec<Vec<ReviewedMove>>,
    /// Whether the model learnt from each game, if it remembers.
    pub in_training: Option<Vec<bool>>,
}

impl Review {
    /// The games are of the model's kind. `sides` says whose moves count in one, by colour.
    pub fn of(
        model: Arc<Model>,
        store: Arc<GameStore>,
        sides: impl Fn(u32) -> [bool; 2] + Sync,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        /// Progress is reported after this many games.
        const BATCH: usize = 256;

        let mut moves = Vec::with_capacity(store.len());
        for games in store.all().chunks(BATCH) {
            progress.step("predicting", moves.len() as u64, Some(store.len() as u64))?;
            moves.par_extend(games.par_iter().map_init(
                || model.scratch(),
                |scratch, &game| review_game(store.play(game), sides(game), &model, scratch),
            ));
        }
        let in_training = store.iter().map(|game| model.was_trained_on(game.play())).collect();
        Ok(Self { model, store, moves, in_training })
    }

    /// Each with its game.
    pub fn all_moves(&self) -> impl Iterator<Item = (u32, &ReviewedMove)> {
        let games = (0..).zip(&self.moves);
        games.flat_map(|(game, moves)| moves.iter().map(move |reviewed| (game, reviewed)))
    }

    pub fn accuracy(&self) -> Option<Prediction> {
        Prediction::of(self.moves.iter().flatten())
    }

    pub fn is_in_training(&self, game: u32) -> Option<bool> {
        Some(self.in_training.as_ref()?[game as usize])
    }

    /// Returns the number of games that the model learnt from, if it remembers them.
    pub fn games_in_training(&self) -> Option<usize> {
        Some(self.in_training.as_ref()?.iter().filter(|&&is_known| is_known).count())
    }

    /// Returns the moves of the games that the model learnt from, or of those that it did not.
    pub fn moves_by_training(&self, in_training: bool) -> impl Iterator<Item = &ReviewedMove> {
        let moves = self.all_moves();
        moves
            .filter(move |&(game, _)| self.is_in_training(game) == Some(in_training))
            .map(|it| it.1)
    }

    pub fn departures(&self, game: u32) -> impl Iterator<Item = &ReviewedMove> {
        self.moves[game as usize].iter().filter(|reviewed| reviewed.is_departure())
    }

    /// A game up to one of its moves, and without it.
    pub fn play_before(&self, game: u32, reviewed: &ReviewedMove) -> Play<'_> {
        let play = self.store.play(game);
        Play { moves: &play.moves[..reviewed.index as usize], ..play }
    }
}

fn review_game(
    play: Play<'_>,
    sides: [bool; 2],
    model: &Model,
    scratch: &mut Scratch,
) -> Vec<ReviewedMove> {
    let mut moves = Vec::new();
    let mut scene = Scene::before(play);
    for (index, &mv) in play.moves.iter().enumerate() {
        if sides[play.mover(index) as usize] {
            let chances = model.predict(&scene, Knowledge::Network, scratch);
            moves.extend(ReviewedMove::among(chances, index, mv));
        }
        scene.play(mv);
    }
    moves.shrink_to_fit();
    moves
}
