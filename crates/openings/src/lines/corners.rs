//! Each corner of each Go game as a line.

use moveweave_rules::go::{Corner, Symmetry};
use moveweave_rules::{Color, GameMoves, Move};
use moveweave_store::Selection;

use super::turned::TurnedMoves;
use super::{ExcludedLines, LinePlan, Lines};
use crate::LinePly;

/// Where in its game a line comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CornerOrigin {
    corner: Corner,
    pub first_color: Color,
    /// It turns the game's board into the line's.
    turn: Symmetry,
}

/// Gives `receive` the first `plies` of each corner line of a game, turned to the upper right.
pub(crate) fn for_each_corner_line(
    play: GameMoves<'_>,
    upper_right: Corner,
    fold: bool,
    plies: usize,
    left_out: &mut ExcludedLines,
    mut receive: impl FnMut(CornerOrigin, &[Move]),
) {
    let size = upper_right.board_size();
    let mut line = Vec::new();
    for corner in upper_right.all() {
        let Some(moves) = corner.moves(play) else {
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
        line.iter_mut().for_each(|mv| *mv = turn.apply(*mv, size));
        receive(CornerOrigin { corner, first_color: first.color, turn }, &line);
    }
}

impl Lines {
    pub(super) fn of_corners(
        selection: Selection,
        upper_right: Corner,
        fold: bool,
        plies: usize,
    ) -> Self {
        let mut left_out = ExcludedLines { are_corners: true, ..ExcludedLines::default() };
        let mut turned = TurnedMoves::default();
        let mut games = Vec::new();
        let mut origins = Vec::new();

        for game in selection.ids().iter().copied() {
            let play = selection.play(game);
            for_each_corner_line(play, upper_right, fold, plies, &mut left_out, |origin, line| {
                turned.push(line.iter().copied());
                games.push(game);
                origins.push(origin);
            });
        }

        let plan = LinePlan { fold, corner: Some(upper_right) };
        Self {
            selection,
            games,
            left_out,
            plan,
            turned: Some(turned),
            origins,
            is_every_game: false,
        }
    }

    /// The corner of its game that a line was played in. `None` for a whole game.
    pub fn corner(&self, line: u32) -> Option<Corner> {
        self.origins.get(line as usize).map(|origin| origin.corner)
    }

    /// The number in its game of a corner line's move at `index`. A setup stone has 0, and a pass
    /// that of the stone after it.
    pub fn ply_in_game(&self, line: u32, index: usize) -> Option<usize> {
        let moves = self.corner(line)?.moves(self.selection.play(self.game(line)))?;
        Corner::line(moves).nth(index).map(|played| played.ply)
    }

    /// Whether a line's move at `index` is a setup stone, which opens its corner's line though no
    /// player chose it.
    pub fn is_setup_stone(&self, line: u32, index: usize) -> bool {
        index == 0 && self.ply_in_game(line, 0) == Some(0)
    }

    /// Returns how many moves of a line's game have been played by a ply of the line.
    pub fn game_ply_at(&self, at: LinePly) -> usize {
        match usize::from(at.ply).checked_sub(1).filter(|_| self.are_corners()) {
            Some(last) => self.ply_in_game(at.line, last).unwrap_or(0),
            None => at.ply.into(),
        }
    }

    /// Returns the symmetry that turns a game's board into that of its line, as it was played.
    pub fn turn_from_game(&self, line: u32) -> Symmetry {
        self.origins.get(line as usize).map_or_else(Symmetry::default, |origin| origin.turn)
    }
}
