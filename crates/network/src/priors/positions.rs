//! The positions that a model learns from or is tested on.

use moveweave_numerics::random::mix;
use moveweave_rules::go::{self, PASS};
use moveweave_rules::{Board, GameStore, Play, Position};

/// The positions of some games, thinned at random to about a given number.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub store: &'a GameStore,
    pub games: &'a [u32],
    /// How many there are before thinning. A pass is none.
    pub available: u64,
    /// The chance that one is kept.
    share: f64,
    pub seed: u64,
}

impl<'a> Positions<'a> {
    pub fn new(store: &'a GameStore, games: &'a [u32], most: u64, seed: u64) -> Self {
        let mut available = 0;
        for &game in games {
            available += store.play(game).moves.iter().filter(|&&mv| mv != PASS).count() as u64;
        }
        Self { store, games, available, share: most as f64 / available as f64, seed }
    }

    pub fn all(store: &'a GameStore, games: &'a [u32]) -> Self {
        Self::new(store, games, u64::MAX, 0)
    }

    /// Calls `visit` before each move of a game, saying whether its position is one of these.
    pub fn walk(&self, game: u32, mut visit: impl FnMut(&go::Board, Play<'_>, usize, bool)) {
        let play = self.store.play(game);
        Position::replay(play, |position, mv| {
            let Board::Go(board) = position.board() else { return };
            let index = position.ply();
            visit(board, play, index, mv != PASS && self.is_kept(game, index));
        });
    }

    /// By a hash, so that every pass over the games, on any thread, keeps the same positions.
    fn is_kept(&self, game: u32, index: usize) -> bool {
        let hash = mix(mix(self.seed) ^ u64::from(game) << 16 ^ index as u64);
        hash as f64 / u64::MAX as f64 <= self.share
    }
}
