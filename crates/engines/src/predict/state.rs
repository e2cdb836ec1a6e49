//! A position, together with the history and cached features that a model needs.

use moveweave_rules::{AnyBoard, GameMoves, Move, Position};

use crate::predict::chess::{ChessFeatureExtractor, ChessMoveHistory};
use crate::predict::features::FeatureExtractorTask;
use crate::predict::go::{GoFeatureCache, GoFeatureExtractor};

/// A game in progress as a model sees it. Neither a move nor [`Clone::clone_from`] allocates.
pub struct FeatureState {
    position: Position,
    cache: MoveFeatureCache,
}

#[derive(Clone)]
enum MoveFeatureCache {
    Go(Box<GoFeatureCache>),
    Chess(ChessMoveHistory),
}

impl FeatureState {
    /// Returns the state before a game's first move, with its setup stones.
    pub fn before(play: GameMoves<'_>) -> Self {
        let position = Position::before(play);
        let cache = match position.board() {
            AnyBoard::Go(board) => MoveFeatureCache::Go(GoFeatureCache::new(board)),
            AnyBoard::Chess(_) => MoveFeatureCache::Chess(ChessMoveHistory::before(play)),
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
            MoveFeatureCache::Go(cache) => cache.play(&mut self.position, mv),
            MoveFeatureCache::Chess(cache) => cache.play(&mut self.position, mv),
        }
    }

    #[inline(always)]
    pub(crate) fn run<W: FeatureExtractorTask>(&self, task: W) -> W::Output {
        let position = &self.position;
        match &self.cache {
            MoveFeatureCache::Go(cache) => task.run(&GoFeatureExtractor::new(position, cache)),
            MoveFeatureCache::Chess(cache) => {
                task.run(&ChessFeatureExtractor::new(position, cache))
            }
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
            (MoveFeatureCache::Go(own), MoveFeatureCache::Go(other)) => **own = **other,
            (own, other) => *own = other.clone(),
        }
    }
}
