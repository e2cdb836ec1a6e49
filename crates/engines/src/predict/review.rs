//! What a model expects in a position, and how expected each move of some games was.

use std::sync::Arc;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameMoves, Move};
use moveweave_store::{GameId, PerGame, Selection};
use rayon::prelude::*;

use crate::predict::{
    FeatureState, Knowledge, MoveProbability, Prediction, PredictionBuffers, PredictorModel,
};

/// A move leaves the usual path if its tail is less than this. So in either game, about this share
/// of moves does where people play as the model expects.
pub const DEPARTURE_TAIL: f32 = 0.05;

impl PredictorModel {
    /// Every legal move but the pass after a game's last move, the likeliest first.
    pub fn forecast(&self, play: GameMoves<'_>) -> Vec<MoveProbability> {
        let scene = FeatureState::after(play);
        let mut chances = self.predict(&scene, Knowledge::Network, &mut self.scratch()).to_vec();
        chances.sort_by(MoveProbability::likeliest_first);
        chances
    }
}

/// A move of a game beside what a model expected there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PredictedMove {
    /// The moves before it.
    pub index: u32,
    pub played: MoveProbability,
    pub likeliest: MoveProbability,
    /// The chance of a move that is no likelier than this one.
    pub tail: f32,
    /// The legal moves that were likelier, and those as likely, itself included.
    pub likelier: u16,
    pub as_likely: u16,
}

impl PredictedMove {
    /// `None` if `mv` is not among the moves, as a pass is not.
    pub(crate) fn among(chances: &[MoveProbability], index: usize, mv: Move) -> Option<Self> {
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
pub struct PredictedGames {
    pub model: Arc<PredictorModel>,
    pub selection: Selection,
    /// The moves of each game.
    pub moves: PerGame<Vec<PredictedMove>>,
    /// Whether the model learnt from each game, if it remembers.
    pub in_training: Option<PerGame<bool>>,
}

impl PredictedGames {
    /// The games are of the model's kind. `sides` says whose moves count in one, by colour.
    pub fn of(
        model: Arc<PredictorModel>,
        selection: Selection,
        sides: impl Fn(GameId) -> [bool; 2] + Sync,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        /// Progress is reported after this many games.
        const BATCH: usize = 256;

        let mut moves = Vec::with_capacity(selection.len());
        for games in selection.ids().chunks(BATCH) {
            progress.step("predicting", moves.len() as u64, Some(selection.len() as u64))?;
            moves.par_extend(games.par_iter().map_init(
                || model.scratch(),
                |scratch, &game| review_game(selection.play(game), sides(game), &model, scratch),
            ));
        }
        let in_training = selection.iter().map(|game| model.was_trained_on(game.play()));
        let in_training = in_training.collect::<Option<_>>().map(|all| selection.per_game(all));
        let moves = selection.per_game(moves);
        Ok(Self { model, selection, moves, in_training })
    }

    /// Each with its game.
    pub fn all_moves(&self) -> impl Iterator<Item = (GameId, &PredictedMove)> {
        self.moves
            .iter()
            .flat_map(|(game, moves)| moves.iter().map(move |reviewed| (game, reviewed)))
    }

    pub fn accuracy(&self) -> Option<Prediction> {
        Prediction::of(self.moves.iter().flat_map(|(_, moves)| moves))
    }

    pub fn is_in_training(&self, game: GameId) -> Option<bool> {
        Some(self.in_training.as_ref()?[game])
    }

    /// Returns the number of games that the model learnt from, if it remembers them.
    pub fn games_in_training(&self) -> Option<usize> {
        Some(self.in_training.as_ref()?.iter().filter(|&(_, &is_known)| is_known).count())
    }

    /// Returns the moves of the games that the model learnt from, or of those that it did not.
    pub fn moves_by_training(&self, in_training: bool) -> impl Iterator<Item = &PredictedMove> {
        let moves = self.all_moves();
        moves
            .filter(move |&(game, _)| self.is_in_training(game) == Some(in_training))
            .map(|it| it.1)
    }

    pub fn departures(&self, game: GameId) -> impl Iterator<Item = &PredictedMove> {
        self.moves[game].iter().filter(|reviewed| reviewed.is_departure())
    }

    /// A game up to one of its moves, and without it.
    pub fn play_before(&self, game: GameId, reviewed: &PredictedMove) -> GameMoves<'_> {
        let play = self.selection.play(game);
        GameMoves { moves: &play.moves[..reviewed.index as usize], ..play }
    }
}

fn review_game(
    play: GameMoves<'_>,
    sides: [bool; 2],
    model: &PredictorModel,
    scratch: &mut PredictionBuffers,
) -> Vec<PredictedMove> {
    let mut moves = Vec::new();
    let mut scene = FeatureState::before(play);
    for (index, &mv) in play.moves.iter().enumerate() {
        if sides[play.mover(index) as usize] {
            let chances = model.predict(&scene, Knowledge::Network, scratch);
            moves.extend(PredictedMove::among(chances, index, mv));
        }
        scene.play(mv);
    }
    moves.shrink_to_fit();
    moves
}
