//! The positions that a model learns from.

use moveweave_numerics::random::mix;
use moveweave_rules::{Move, Position};
use moveweave_store::{GameId, Selection};

use crate::predict::FeatureState;

/// Games are passed to the trainers in rounds of about this many positions.
const POSITIONS_A_ROUND: u64 = 4000;

/// The positions of some games, sampled at random down to about a given number.
#[derive(Clone, Copy)]
pub struct TrainingPositions<'a> {
    pub selection: &'a Selection,
    pub games: &'a [GameId],
    /// The number of positions before sampling, not counting those where a player passed.
    pub available: u64,
    most: u64,
    pub seed: u64,
}

impl<'a> TrainingPositions<'a> {
    pub fn new(selection: &'a Selection, games: &'a [GameId], most: u64, seed: u64) -> Self {
        Self { selection, games, available: count_moves(selection, games), most, seed }
    }

    /// Returns about how many positions the sample has.
    pub fn expected(&self) -> u64 {
        self.available.min(self.most)
    }

    /// Splits games into rounds, and adds an empty round in which the last one can be learnt.
    pub fn rounds<'g>(&self, games: &'g [GameId]) -> impl Iterator<Item = &'g [GameId]> + use<'g> {
        let length = (POSITIONS_A_ROUND * self.games.len() as u64).div_ceil(self.expected());
        games.chunks(length as usize).chain([&[][..]])
    }

    /// Visits each sampled position of a game, with the move that was played there.
    pub fn visit_positions(&self, game: GameId, mut visit: impl FnMut(&Position, Move)) {
        Position::replay(self.selection.play(game), |position, mv| {
            if self.is_kept(game, position.ply(), mv) {
                visit(position, mv);
            }
        });
    }

    /// Visits the feature state of each sampled position of a game, with the move played there.
    pub fn visit_states(&self, game: GameId, mut visit: impl FnMut(&FeatureState, Move)) {
        let play = self.selection.play(game);
        let mut state = FeatureState::before(play);
        for (index, &mv) in play.moves.iter().enumerate() {
            if self.is_kept(game, index, mv) {
                visit(&state, mv);
            }
            state.play(mv);
        }
    }

    /// Samples by a hash, so that every pass, on any thread, keeps the same positions.
    fn is_kept(&self, game: GameId, index: usize, mv: Move) -> bool {
        // Unlike the id, the index is the same whether the games came from a file or a store.
        let number = self.selection.index_of(game).unwrap_or(0) as u64;
        let hash = mix(mix(self.seed) ^ number << 16 ^ index as u64);
        let share = self.most as f64 / self.available as f64;
        !self.selection.kind().is_pass(mv) && hash as f64 / u64::MAX as f64 <= share
    }
}

/// Counts the moves of some games, without the passes.
pub fn count_moves(selection: &Selection, games: &[GameId]) -> u64 {
    let moves = games.iter().flat_map(|&game| selection.play(game).moves);
    moves.filter(|&&mv| !selection.kind().is_pass(mv)).count() as u64
}
