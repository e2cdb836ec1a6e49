//! Each corner of each Go game as a line.

use std::sync::Arc;

use moveweave_rules::go::{Corner, Symmetry};
use moveweave_rules::{Color, GameStore};

use super::turned::TurnedMoves;
use super::{LeftOut, LinePlan, Lines};

/// Where in its game a line comes from.
#[derive(Debug, Clone, Copy)]
pub(super) struct CornerOrigin {
    corner: Corner,
    pub first_color: Color,
    /// It turns the game's board into the line's.
    turn: Symmetry,
}

impl Lines {
    pub(super) fn of_corners(
        store: Arc<GameStore>,
        upper_right: Corner,
        fold: bool,
        plies: usize,
    ) -> Self {
        let size = upper_right.board_size();
        let mut left_out = LeftOut { are_corners: true, ..LeftOut::default() };
        let mut turned = TurnedMoves::default();
        let mut games = Vec::new();
        let mut origins = Vec::new();

        let mut line = Vec::new();
        for game in store.all() {
            for corner in Corner::all(size, upper_right.lines()) {
                let Some(moves) = corner.moves(store.play(game)) else {
                    left_out.with_setup += 1;
                    continue;
                };
                let Some(first) = moves.clone().next() else {
                    left_out.without_moves += 1;
                    continue;
                };

                line.clear();
                Corner::line(moves).take(plies).for_each(|played| line.push(played.point));
                let turn = if fold { Symmetry::fold(&line, size) } else { corner.to_upper_right() };
                turned.push(&line, turn, size);
                games.push(game);
                origins.push(CornerOrigin { corner, first_color: first.color, turn });
            }
        }

        let plan = LinePlan { fold, corner: Some(upper_right) };
        Self { store, games, left_out, plan, turned: Some(turned), origins }
    }

    /// The corner of its game that a line was played in. `None` for a whole game.
    pub fn corner(&self, line: u32) -> Option<Corner> {
        self.origins.get(line as usize).map(|origin| origin.corner)
    }

    /// The number in its game of a corner line's move at `index`. A setup stone has 0, and a pass
    /// that of the stone after it.
    pub fn ply_in_game(&self, line: u32, index: usize) -> Option<usize> {
        let moves = self.corner(line)?.moves(self.store.play(self.game(line)))?;
        Corner::line(moves).nth(index).map(|played| played.ply)
    }

    pub(crate) fn turn_of_corner(&self, line: u32) -> Symmetry {
        self.origins[line as usize].turn
    }
}
