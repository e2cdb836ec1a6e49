//! Chooses one orientation for all rotations and mirror images of a Go game.

use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{GameKind, GameMoves, Move, PositionKey};

/// A game in its standard orientation. A cut-short copy is turned the same way as the whole game.
pub struct StandardOrientationGame<'a> {
    play: GameMoves<'a>,
    symmetry: BoardSymmetry,
    /// A hash of the kind of game and its start position.
    pub start: u64,
}

impl<'a> StandardOrientationGame<'a> {
    pub fn of(play: GameMoves<'a>) -> Self {
        let board = u64::from(play.kind.code()) << 1 | play.first_player as u64;
        let GameKind::Go { size } = play.kind else {
            let start = board ^ play.chess_start.map_or(0, |start| PositionKey::of_start(start).0);
            return Self { play, symmetry: BoardSymmetry::default(), start };
        };
        // The setup stones choose first, and the moves choose among the symmetries that are left.
        let setups = BoardSymmetry::ALL.map(|symmetry| setup_hash(play, symmetry, size));
        let least = setups.into_iter().fold(u64::MAX, u64::min);
        let suitable =
            BoardSymmetry::ALL.into_iter().filter(|it| setups[it.number() as usize] == least);
        let mut folding = BoardSymmetry::folding_among(suitable, play.moves.iter().copied(), size);
        Self { play, symmetry: folding.next().unwrap_or_default(), start: least ^ board }
    }

    /// Replaces the contents of `moves` with the game's moves in the standard orientation.
    #[inline]
    pub fn copy_moves(&self, moves: &mut Vec<Move>) {
        moves.clear();
        match self.play.kind {
            GameKind::Go { size } if self.symmetry != BoardSymmetry::default() => {
                moves.extend(self.play.moves.iter().map(|&mv| self.symmetry.apply(mv, size)));
            }
            _ => moves.extend_from_slice(self.play.moves),
        }
    }
}

/// Hashes the setup stones. The hash is a sum over the stones, so they need no sorting.
fn setup_hash(play: GameMoves<'_>, symmetry: BoardSymmetry, size: u8) -> u64 {
    let black = play.setup_black.iter().map(|&stone| (stone, 0));
    let white = play.setup_white.iter().map(|&stone| (stone, 1));
    let hashes = black.chain(white).map(|(stone, color)| {
        let [low, high] = symmetry.apply(stone, size).0.to_le_bytes();
        xxhash_rust::xxh3::xxh3_64(&[low, high, color])
    });
    hashes.fold(0, u64::wrapping_add)
}
