//! A position with what a model needs to remember of the way to it.

use moveweave_rules::{Board, GameKind, GameMoves, Move, Position};

use crate::predict::features::{Class, Describe, GLANCE, Standing};
use crate::predict::{chess, go};

/// A game in progress. Neither playing a move nor [`Clone::clone_from`] allocates.
pub struct FeatureState {
    position: Position,
    memory: Memory,
}

#[derive(Clone)]
enum Memory {
    Go(Box<go::Memory>),
    Chess(chess::Memory),
}

/// One game's way of looking at the moves of a position.
pub(crate) trait View {
    /// Shows each legal move but the pass, with the few classes that the screen sees.
    fn glance(&self, visit: impl FnMut(Move, [Class; GLANCE]));

    /// All that is known of a legal move without the network.
    fn study(&self, mv: Move, standing: Standing, out: &mut impl Describe);

    /// A legal move's links from earlier ones. `communities` has each node's, below 64.
    fn links(&self, mv: Move, communities: &[u8], out: &mut impl Describe);
}

/// Work that is compiled for the view of each game.
pub(crate) trait WithView {
    type Output;

    fn with_view(self, view: &impl View) -> Self::Output;
}

impl FeatureState {
    pub fn start(kind: GameKind) -> Self {
        Self::before(GameMoves::from_start(kind, &[]))
    }

    /// Before a game's first move, with its setup stones.
    pub fn before(play: GameMoves<'_>) -> Self {
        let position = Position::before(play);
        let memory = match position.board() {
            Board::Go(board) => Memory::Go(go::Memory::new(board)),
            Board::Chess(_) => Memory::Chess(chess::Memory::default()),
        };
        Self { position, memory }
    }

    /// After a game's last move.
    pub fn after(play: GameMoves<'_>) -> Self {
        let mut scene = Self::before(play);
        play.moves.iter().for_each(|&mv| scene.play(mv));
        scene
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        match &mut self.memory {
            Memory::Go(memory) => memory.play(&mut self.position, mv),
            Memory::Chess(memory) => memory.play(&mut self.position, mv),
        }
    }

    #[inline(always)]
    pub(crate) fn view<W: WithView>(&self, work: W) -> W::Output {
        let position = &self.position;
        match &self.memory {
            Memory::Go(memory) => work.with_view(&go::GoView::new(position, memory)),
            Memory::Chess(memory) => work.with_view(&chess::ChessView::new(position, memory)),
        }
    }
}

impl Clone for FeatureState {
    fn clone(&self) -> Self {
        Self { position: self.position.clone(), memory: self.memory.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        match (&mut self.memory, &source.memory) {
            (Memory::Go(own), Memory::Go(other)) => **own = **other,
            (own, other) => *own = other.clone(),
        }
    }
}
