//! The positions that a model learns from.

use moveweave_numerics::random::mix;
use moveweave_rules::{GameStore, Move, Position};

use crate::Scene;

/// The positions of some games, thinned at random to about a given number.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub store: &'a GameStore,
    pub games: &'a [u32],
    /// How many there are before thinning. A pass is none.
    pub available: u64,
    most: u64,
    pub seed: u64,
}

impl<'a> Positions<'a> {
    pub fn new(store: &'a GameStore, games: &'a [u32], most: u64, seed: u64) -> Self {
        Self { store, games, available: count_moves(store, games), most, seed }
    }

    /// About how many are kept.
    pub fn expected(&self) -> u64 {
        self.available.min(self.most)
    }

    /// Shows `visit` each of a game's that is kept, with its move.
    pub fn walk(&self, game: u32, mut visit: impl FnMut(&Position, Move)) {
        Position::replay(self.store.play(game), |position, mv| {
            if self.is_kept(game, position.ply(), mv) {
                visit(position, mv);
            }
        });
    }

    /// The same with what a model remembers.
    pub fn scenes(&self, game: u32, mut visit: impl FnMut(&Scene, Move)) {
        let play = self.store.play(game);
        let mut scene = Scene::before(play);
        for (index, &mv) in play.moves.iter().enumerate() {
            if self.is_kept(game, index, mv) {
                visit(&scene, mv);
            }
            scene.play(mv);
        }
    }

    /// By a hash, so that every pass over the games, on any thread, keeps the same positions.
    fn is_kept(&self, game: u32, index: usize, mv: Move) -> bool {
        let hash = mix(mix(self.seed) ^ u64::from(game) << 16 ^ index as u64);
        let share = self.most as f64 / self.available as f64;
        !self.store.kind().is_pass(mv) && hash as f64 / u64::MAX as f64 <= share
    }
}

/// Passes left out.
pub fn count_moves(store: &GameStore, games: &[u32]) -> u64 {
    let moves = games.iter().flat_map(|&game| store.play(game).moves);
    moves.filter(|&&mv| !store.kind().is_pass(mv)).count() as u64
}
