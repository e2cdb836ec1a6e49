//! A position, together with the history and cached features that a model needs.

use moveweave_rules::{AnyBoard, GameMoves, Move, Position};

use crate::predict::features::ViewTask;
use crate::predict::{chess, go};

/// A game in progress as a model sees it. Neither a move nor [`Clone::clone_from`] allocates.
pub struct FeatureState {
    position: Position,
    cache: FeatureCache,
}

#[derive(Clone)]
enum FeatureCache {
    Go(Box<go::GoFeatureCache>),
    Chess(chess::ChessMoveHistory),
}

impl FeatureState {
    /// Returns the state before a game's first move, with its setup stones.
    pub fn before(play: GameMoves<'_>) -> Self {
        let position = Position::before(play);
        let cache = match position.board() {
            AnyBoard::Go(board) => FeatureCache::Go(go::GoFeatureCache::new(board)),
            AnyBoard::Chess(_) => FeatureCache::Chess(chess::ChessMoveHistory::default()),
        };
        Self { position, cache }
    }

    /// Returns the state after a game's last move.
    pub fn after(play: GameMoves<'_>) -> Self {
        let mut state = Self::before(play);
        play.moves.iter().for_each(|&mv| state.play(mv));
        state
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        match &mut self.cache {
            FeatureCache::Go(cache) => cache.play(&mut self.position, mv),
            FeatureCache::Chess(cache) => cache.play(&mut self.position, mv),
        }
    }

    #[inline(always)]
    pub(crate) fn view<W: ViewTask>(&self, work: W) -> W::Output {
        let position = &self.position;
        match &self.cache {
            FeatureCache::Go(cache) => work.with_view(&go::GoView::new(position, cache)),
            FeatureCache::Chess(cache) => work.with_view(&chess::ChessView::new(position, cache)),
        }
    }
}

impl Clone for FeatureState {
    fn clone(&self) -> Self {
        Self { position: self.position.clone(), cache: self.cache.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        match (&mut self.cache, &source.cache) {
            (FeatureCache::Go(own), FeatureCache::Go(other)) => **own = **other,
            (own, other) => *own = other.clone(),
        }
    }
}
