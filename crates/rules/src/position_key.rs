//! Hash keys that identify positions, and a replay that yields the key of each position of a game.

use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use crate::go::{self, BoardSymmetry, GoPointState, PASS};
use crate::{AnyBoard, Color, GameKind, GameMoves, Move, Position, chess};

/// A hash that is equal for positions with the same pieces or stones, side to move and rights,
/// whatever moves led to them. Keys are the same in every run and on every machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PositionKey(pub u64);

impl PositionKey {
    /// Returns the key of a chess game's start, which ignores the move counters.
    pub fn of_start(start: &chess::ChessStart) -> Self {
        Self::of_chess(&start.board(false))
    }

    /// Returns the key of the stones on a Go board, ignoring symmetry and the side to move.
    pub fn of_stones(board: &go::Board) -> Self {
        let stones =
            go::points(board.size()).filter(|&point| board.cell(point) != GoPointState::Empty);
        Self(stones.fold(0, |key, point| key ^ stone_key(point, board.cell(point))))
    }

    /// Returns the number by which users know the position. It differs between Go boards of
    /// different sizes, and has 63 bits, so that it is the same as a signed and an unsigned
    /// integer.
    ///
    /// Users store these numbers, so the hashes in this file must never change.
    #[inline]
    pub fn public(self, kind: GameKind) -> u64 {
        (self.0 ^ kind.size().map_or(0, |size| split_mix(u64::from(size) << 32))) >> 1
    }

    #[inline]
    pub fn of_chess(board: &chess::Board) -> Self {
        Self(xxh3_64(board.identifying_bits().map(u64::to_le_bytes).as_flattened()))
    }
}

fn stone_key(point: Move, cell: GoPointState) -> u64 {
    split_mix(u64::from(point.0) << 2 | cell as u64)
}

/// Hashes a number with the finaliser of SplitMix64.
#[inline]
fn split_mix(number: u64) -> u64 {
    let z = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// A position's key, with the symmetries that map its board to the canonical orientation.
#[derive(Debug, Clone, Copy)]
pub struct CanonicalPosition {
    pub key: PositionKey,
    /// The key without the side to move in Go. In chess this equals `key`.
    pub board_key: PositionKey,
    /// The symmetries that map this board to the orientation that all its mirror images share.
    pub to_common: SymmetrySet,
}

/// A non-empty set of symmetries. A symmetric Go position has several, and chess only the identity.
#[derive(Debug, Clone, Copy)]
pub struct SymmetrySet(u8);

/// An iterator over the canonical positions of a game, starting before its first move.
pub struct PositionKeyIter<'a> {
    position: Position,
    stones: HashedGoStoneList,
    /// Whether Go positions that are mirror images of each other get the same key.
    fold: bool,
    /// The moves still to be played, or `None` once the last position has been returned.
    moves_left: Option<&'a [Move]>,
}

/// Returns the key of the position after each move, playing from the usual start.
pub fn position_keys(kind: GameKind, moves: &[Move], fold: bool) -> Vec<PositionKey> {
    let positions = PositionKeyIter::new(GameMoves::from_start(kind, moves), fold);
    positions.skip(1).map(|canonical| canonical.key).collect()
}

impl CanonicalPosition {
    /// Returns the canonical position after a game's last move.
    pub fn after(play: GameMoves<'_>, fold: bool) -> Self {
        PositionKeyIter::from_ply(play, fold, play.moves.len()).canonical()
    }
}

impl SymmetrySet {
    const IDENTITY: Self = Self(1);

    pub fn iter(self) -> impl Iterator<Item = BoardSymmetry> + Clone {
        BoardSymmetry::ALL.into_iter().filter(move |symmetry| self.0 >> symmetry.number() & 1 == 1)
    }

    pub fn first(self) -> BoardSymmetry {
        BoardSymmetry::ALL[self.0.trailing_zeros() as usize]
    }

    /// Maps a move to the canonical orientation. Moves that are equal by symmetry map to one move.
    pub fn common_move(self, kind: GameKind, mv: Move) -> Move {
        let Some(size) = kind.size() else { return mv };
        BoardSymmetry::naming(self.iter(), Some(mv), size).unwrap_or_default().apply(mv, size)
    }

    /// Maps a move from the canonical orientation back to this position's own.
    pub fn own_move(self, kind: GameKind, common: Move) -> Move {
        kind.size().map_or(common, |size| self.first().inverse().apply(common, size))
    }
}

impl<'a> PositionKeyIter<'a> {
    pub fn new(play: GameMoves<'a>, fold: bool) -> Self {
        let position = Position::before(play);
        let mut stones = HashedGoStoneList::default();
        if let AnyBoard::Go(board) = position.board() {
            play.setup_black.iter().chain(play.setup_white).for_each(|&at| stones.add(board, at));
        }
        Self { position, stones, fold, moves_left: Some(play.moves) }
    }

    /// Returns an iterator that starts after `ply` moves, which the game must have.
    #[inline]
    pub fn from_ply(play: GameMoves<'a>, fold: bool, ply: usize) -> Self {
        let mut positions = Self::new(play, fold);
        let (skipped, later) = play.moves.split_at(ply);
        skipped.iter().for_each(|&mv| positions.play(mv));
        positions.moves_left = Some(later);
        positions
    }

    #[inline(always)]
    fn canonical(&self) -> CanonicalPosition {
        if let AnyBoard::Chess(board) = self.position.board() {
            let key = PositionKey::of_chess(board);
            return CanonicalPosition { key, board_key: key, to_common: SymmetrySet::IDENTITY };
        }

        let keys = &self.stones.keys;
        let (board_key, to_common) =
            if self.fold { keys.folded() } else { (keys.0[0], SymmetrySet::IDENTITY) };
        let key = if self.position.to_move() == Color::White { !board_key } else { board_key };
        CanonicalPosition { key: PositionKey(key), board_key: PositionKey(board_key), to_common }
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) {
        let is_placed = places_a_stone(&self.position, mv);
        let stones_taken = self.position.play(mv);
        let AnyBoard::Go(board) = self.position.board() else { return };
        if stones_taken > 0 {
            self.stones.drop_captured(board);
        }
        if is_placed {
            self.stones.add(board, mv);
        }
    }
}

impl Iterator for PositionKeyIter<'_> {
    type Item = CanonicalPosition;

    #[inline(always)]
    fn next(&mut self) -> Option<CanonicalPosition> {
        let moves = self.moves_left.take()?;
        let canonical = self.canonical();
        if let Some((&mv, later)) = moves.split_first() {
            self.play(mv);
            self.moves_left = Some(later);
        }
        Some(canonical)
    }
}

/// Returns whether a move adds a Go stone. A corner's line is replayed without the rest of the
/// board, so a point may still hold a stone that was captured from outside. A move there adds none.
fn places_a_stone(position: &Position, mv: Move) -> bool {
    let AnyBoard::Go(board) = position.board() else { return false };
    mv != PASS && board.cell(mv) == GoPointState::Empty
}

/// The stones on a Go board as a list, which is faster to scan for captures than the board is.
#[derive(Default)]
struct HashedGoStoneList {
    placed: Vec<(Move, GoPointState)>,
    keys: SymmetryHashes,
}

impl HashedGoStoneList {
    fn add(&mut self, board: &go::Board, point: Move) {
        self.placed.push((point, board.cell(point)));
        self.keys.toggle(board.size(), point, board.cell(point));
    }

    fn drop_captured(&mut self, board: &go::Board) {
        for (point, cell) in self.placed.extract_if(.., |(point, cell)| board.cell(*point) != *cell)
        {
            self.keys.toggle(board.size(), point, cell);
        }
    }
}

/// The hash of a set of stones under each of the eight symmetries.
#[derive(Clone, Copy, Default)]
struct SymmetryHashes([u64; 8]);

impl SymmetryHashes {
    #[inline]
    fn toggle(&mut self, size: u8, point: Move, cell: GoPointState) {
        let of_point = &Self::of_each_stone(size)[usize::from(point.0)];
        let of_stone = of_point[usize::from(cell == GoPointState::White)];
        self.0.iter_mut().zip(of_stone.0).for_each(|(key, part)| *key ^= part);
    }

    /// Returns the hashes of a single black stone and a single white stone, indexed by point.
    fn of_each_stone(size: u8) -> &'static [[Self; 2]] {
        static BY_SIZE: [OnceLock<Vec<[SymmetryHashes; 2]>>; go::MAX_SIZE as usize + 1] =
            [const { OnceLock::new() }; _];

        BY_SIZE[usize::from(size)].get_or_init(|| {
            let last = go::point(size - 1, size - 1);
            let mut stones = vec![[Self::default(); 2]; usize::from(last.0) + 1];
            for point in go::points(size) {
                let images = BoardSymmetry::ALL.map(|symmetry| symmetry.apply(point, size));
                stones[usize::from(point.0)] = [GoPointState::Black, GoPointState::White]
                    .map(|cell| Self(images.map(|image| stone_key(image, cell))));
            }
            stones
        })
    }

    /// Returns the smallest of the eight hashes, and the symmetries that give it.
    #[inline(always)]
    fn folded(&self) -> (u64, SymmetrySet) {
        let least = self.0.into_iter().fold(u64::MAX, u64::min);
        let tied = (0..8).fold(0, |set, number| set | u8::from(self.0[number] == least) << number);
        (least, SymmetrySet(tied))
    }
}
