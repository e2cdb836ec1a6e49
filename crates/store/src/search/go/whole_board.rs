//! Finds a whole Go position, in any orientation.

use std::ops::ControlFlow;

use moveweave_rules::go::{self, BoardSymmetry, GoPointState, PASS};
use moveweave_rules::{Color, GameKind, GameMoves, Move, Position};

use super::stones::{CapturedStone, PackedGoBoard};
use crate::positions::PositionLookup;
use crate::search::hit::HitReceiver;
use crate::search::{MoveAfterHit, QueryHit, QueryOrientation, QueryOrientedNextMove};

/// A whole Go position to search for: the stones of a board, and whose turn it is.
#[derive(Debug)]
pub struct WholeBoardPattern {
    pub size: u8,
    pub stones: Vec<(Move, Color)>,
    pub to_move: Color,
    /// The stones under each of [`BoardSymmetry::ALL`].
    images: [PackedGoBoard; 8],
    pub(crate) lookup: PositionLookup,
}

impl WholeBoardPattern {
    /// Makes the position after these legal moves from the empty board.
    pub(crate) fn after(size: u8, moves: &[Move]) -> Self {
        let play = GameMoves::from_start(GameKind::Go { size }, moves);
        let position = Position::after(play);
        let (board, to_move) = (position.go_board(), position.to_move());

        let mut stones = Vec::new();
        for &color in Color::ALL {
            let own =
                go::points(size).filter(|&point| board.cell(point) == GoPointState::from(color));
            stones.extend(own.map(|point| (point, color)));
        }
        let images = BoardSymmetry::ALL.map(|symmetry| {
            let mut image = PackedGoBoard::NONE;
            stones.iter().for_each(|&(point, color)| image.put(symmetry.apply(point, size), color));
            image
        });
        Self { size, stones, to_move, images, lookup: PositionLookup::after(play, false) }
    }

    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        mut captures: &[CapturedStone],
        mut receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        let wanted = self.stones.len();
        let mut stones = PackedGoBoard::before(play);
        let mut count = play.setup_black.len() + play.setup_white.len();
        for ply in 0.. {
            if count == wanted
                && play.mover(ply) == self.to_move
                && let Some(hit) = self.hit(&stones, play, ply)
            {
                receive(hit)?;
            }

            // Only captures can bring the number of stones down again.
            let is_too_full = count > wanted + captures.len();
            let Some(&mv) = play.moves.get(ply).filter(|_| !is_too_full) else { break };
            stones.put(mv, play.mover(ply));
            count += usize::from(mv != PASS);
            while let [capture, later @ ..] = captures
                && usize::from(capture.ply) == ply + 1
            {
                stones.remove(capture.point);
                count -= 1;
                captures = later;
            }
        }
        ControlFlow::Continue(())
    }

    fn hit(&self, stones: &PackedGoBoard, play: GameMoves<'_>, ply: usize) -> Option<QueryHit> {
        let images = BoardSymmetry::ALL.into_iter().zip(&self.images);
        let matching = images.filter(|(_, image)| stones.equals_on_board(image, self.size));
        let next_move = play.moves.get(ply).copied();

        let inverses = matching.map(|(symmetry, _)| symmetry.inverse());
        let to_query = BoardSymmetry::naming(inverses, next_move, self.size)?;
        let as_asked = next_move.map(|mv| to_query.apply(mv, self.size));
        let continuation = as_asked.map(|mv| QueryOrientedNextMove::stone(self.to_move, mv));
        let next = continuation.map(|continuation| MoveAfterHit::new(ply, continuation));
        let orientation = QueryOrientation { symmetry: to_query.inverse(), swaps_colors: false };
        Some(QueryHit::new(ply, orientation, next))
    }
}
