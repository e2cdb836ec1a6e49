//! The surroundings of every Go move of a selection, which give any pattern without a replay.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::{GoPointNeighbourhood, PASS};
use moveweave_rules::{GameMoves, Position};
use rayon::prelude::*;

use crate::{Selection, ValuesByGame};

/// The number of low bits that a neighbourhood takes.
const NEIGHBOURHOOD_BITS: u32 = 24;

/// The stones around a move before it is played, and which of the adjacent ones are in atari.
#[derive(Debug, Clone, Copy, Default)]
pub struct MoveSurroundings(u32);

impl MoveSurroundings {
    /// Returns the neighbourhood, with the colours as if Black were to move.
    #[inline]
    pub fn neighbourhood(self) -> GoPointNeighbourhood {
        GoPointNeighbourhood(self.0 % (1 << NEIGHBOURHOOD_BITS))
    }

    /// Returns a bit for each adjacent point, in reading order, that is set for a stone in atari.
    #[inline]
    pub fn ataris(self) -> u8 {
        (self.0 >> NEIGHBOURHOOD_BITS) as u8
    }

    fn of_each_move(play: GameMoves<'_>) -> Box<[Self]> {
        let mut all = vec![Self::default(); play.moves.len()];
        Position::replay(play, |position, mv| {
            if mv != PASS {
                let board = position.go_board();
                let around = board.neighbourhood(mv).seen_by(position.to_move());
                let ataris = u32::from(board.neighbours_in_atari(mv));
                all[position.ply()] = Self(around.0 | ataris << NEIGHBOURHOOD_BITS);
            }
        });
        all.into()
    }
}

pub(crate) type SurroundingsByGame = ValuesByGame<Box<[MoveSurroundings]>>;

/// Replays the games of a selection, which must all be games of Go.
pub(crate) fn replay(
    games: &Selection,
    progress: &Progress,
) -> Result<SurroundingsByGame, Cancelled> {
    progress.step("replaying the games", 0, None)?;
    let of_games = games
        .ids()
        .par_iter()
        .map(|&game| progress.check().map(|()| MoveSurroundings::of_each_move(games.play(game))));
    Ok(games.per_game(of_games.collect::<Result<_, _>>()?))
}
