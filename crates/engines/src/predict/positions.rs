//! The positions that a model learns from.

use moveweave_numerics::random::mix;
use moveweave_rules::{Move, Position};
use moveweave_store::{GameId, Selection};

use crate::predict::FeatureState;

/// The positions of some games, thinned at random to about a given number.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub selection: &'a Selection,
    pub games: &'a [GameId],
    /// How many there are before thinning. A pass is none.
    pub available: u64,
    most: u64,
    pub seed: u64,
}

impl<'a> Positions<'a> {
    pub fn new(selection: &'a Selection, games: &'a [GameId], most: u64, seed: u64) -> Self {
        Self { selection, games, available: count_moves(selection, games), most, seed }
    }

    /// About how many are kept.
    pub fn expected(&self) -> u64 {
        self.available.min(self.most)
    }

    /// Shows `visit` each of a game's that is kept, with its move.
    pub fn walk(&self, game: GameId, mut visit: impl FnMut(&Position, Move)) {
        Position::replay(self.selection.play(game), |position, mv| {
            if self.is_kept(game, position.ply(), mv) {
                visit(position, mv);
            }
        });
    }

    /// The same with what a model remembers.
    pub fn scenes(&self, game: GameId, mut visit: impl FnMut(&FeatureState, Move)) {
        let play = self.selection.play(game);
        let mut scene = FeatureState::before(play);
        for (index, &mv) in play.moves.iter().enumerate() {
            if self.is_kept(game, index, mv) {
                visit(&scene, mv);
            }
            scene.play(mv);
        }
    }

    /// By a hash, so that every pass over the games, on any thread, keeps the same positions.
    fn is_kept(&self, game: GameId, index: usize, mv: Move) -> bool {
        // The index, unlike the id, is the same whether the games were selected in a file or a store.
        let number = self.selection.index_of(game).unwrap_or(0) as u64;
        let hash = mix(mix(self.seed) ^ number << 16 ^ index as u64);
        let share = self.most as f64 / self.available as f64;
        !self.selection.kind().is_pass(mv) && hash as f64 / u64::MAX as f64 <= share
    }
}

/// Passes left out.
pub fn count_moves(selection: &Selection, games: &[GameId]) -> u64 {
    let moves = games.iter().flat_map(|&game| selection.play(game).moves);
    moves.filter(|&&mv| !selection.kind().is_pass(mv)).count() as u64
}
