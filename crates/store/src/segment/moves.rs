//! The columns of a segment that a replay needs: boards, setup stones and moves.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use moveweave_rules::chess::ChessStart;
use moveweave_rules::{Color, GameKind, GameMoves, Move};

use super::RowSet;
use crate::columns::{Column, columns};

columns! {
    pub(crate) struct StoredMoveColumns {
        games: Column<GameReplayLayout>,
        /// Each game's black setup stones, white setup stones and moves, one game after another.
        moves: Column<Move>,
        chess_starts: Column<ChessStart>,
        /// The [`GameKind::code`] of each kind that occurs, and if there are several, its games.
        kinds: Vec<u64>,
        rows_of_kinds: Column<RowSet>,
    }
}

/// A game's board, and where its setup stones and moves are in [`StoredMoveColumns::moves`].
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct GameReplayLayout {
    start: u32,
    black_stones: u16,
    white_stones: u16,
    length: u16,
    /// The index in [`StoredMoveColumns::chess_starts`], or [`USUAL_START`].
    chess_start: u16,
    /// The [`GameKind::code`].
    kind: u8,
    white_starts: u8,
}

const USUAL_START: u16 = u16::MAX;

impl StoredMoveColumns {
    #[inline]
    pub fn kind(&self, row: usize) -> GameKind {
        let code = match self.kinds[..] {
            [only] => only as u8,
            _ => self.games.get(row).kind,
        };
        GameKind::from_code(code)
    }

    /// Returns each kind of game that occurs, with its games.
    pub fn kinds(&self) -> impl Iterator<Item = (GameKind, RowSet)> {
        self.kinds.iter().enumerate().map(|(index, &code)| {
            let is_alone = self.kinds.len() == 1;
            let rows = if is_alone {
                RowSet::first(self.games.len())
            } else {
                self.rows_of_kinds.get(index)
            };
            (GameKind::from_code(code as u8), rows)
        })
    }

    #[inline]
    pub fn plies(&self, row: usize) -> usize {
        self.games.get(row).length.into()
    }

    #[inline(always)]
    pub fn play(&self, row: usize) -> GameMoves<'_> {
        let game = self.games.get(row);
        self.until(game, game.length.into())
    }

    /// Returns a game without its moves. Unless it has setup stones, no move is read.
    #[inline(always)]
    pub fn start(&self, row: usize) -> GameMoves<'_> {
        self.until(self.games.get(row), 0)
    }

    #[inline(always)]
    fn until(&self, game: GameReplayLayout, plies: usize) -> GameMoves<'_> {
        let start = game.start as usize;
        let [black, white] = [game.black_stones, game.white_stones].map(usize::from);
        let moves = match black + white + plies {
            0 => &[],
            length => self.moves.slice(start..start + length),
        };
        let (setup_black, moves) = moves.split_at(black);
        let (setup_white, moves) = moves.split_at(white);
        let chess_start = Some(game.chess_start).filter(|&at| at != USUAL_START).map(usize::from);
        GameMoves {
            kind: GameKind::from_code(game.kind),
            first_player: if game.white_starts == 1 { Color::White } else { Color::Black },
            setup_black,
            setup_white,
            chess_start: chess_start.map(|at| &self.chess_starts.slice(at..at + 1)[0]),
            moves,
        }
    }
}

#[derive(Default)]
pub(super) struct StoredMoveColumnsBuilder {
    games: Vec<GameReplayLayout>,
    moves: Vec<Move>,
    chess_starts: Vec<ChessStart>,
}

impl StoredMoveColumnsBuilder {
    pub fn push(&mut self, play: GameMoves<'_>) {
        self.games.push(GameReplayLayout {
            start: self.moves.len() as u32,
            black_stones: play.setup_black.len() as u16,
            white_stones: play.setup_white.len() as u16,
            length: u16::try_from(play.moves.len()).expect("readers refuse longer games"),
            chess_start: play.chess_start.map_or(USUAL_START, |_| self.chess_starts.len() as u16),
            kind: play.kind.code(),
            white_starts: u8::from(play.first_player == Color::White),
        });
        self.chess_starts.extend(play.chess_start);
        for part in [play.setup_black, play.setup_white, play.moves] {
            self.moves.extend_from_slice(part);
        }
    }

    pub fn finish(self) -> StoredMoveColumns {
        let mut kinds = BTreeMap::new();
        for (row, game) in self.games.iter().enumerate() {
            kinds.entry(u64::from(game.kind)).or_insert(RowSet::NONE).insert(row);
        }
        StoredMoveColumns {
            games: self.games.into(),
            moves: self.moves.into(),
            chess_starts: self.chess_starts.into(),
            rows_of_kinds: kinds.values().copied().filter(|_| kinds.len() > 1).collect(),
            kinds: kinds.into_keys().collect(),
        }
    }
}
