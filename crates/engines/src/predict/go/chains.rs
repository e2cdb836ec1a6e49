//! The exact liberties of Go chains, which the board of the rules crate does not count.

use moveweave_rules::go::{Board, GRID, GoPointState, PASS, STRIDE};
use moveweave_rules::{Color, Move};

use super::geometry::{PointBitSet, at};
use crate::predict::features::{FeatureCategory, class};

/// An upper bound on the codes that [`ChainTable::tactics`] can return.
pub const TACTICS: u32 = 1 << 11;

#[derive(Clone, Copy)]
pub struct ChainInfo {
    /// The union of the [`liberty_bit`] of each liberty.
    pub liberty_bits: u64,
    /// The chain's liberties, which are complete only if it has at most three.
    pub few_liberties: [Move; 4],
    pub liberties: u16,
    /// The number of the move that last changed the chain or its liberties.
    pub changed: u16,
    pub strength: ChainLibertiesAndSize,
}

/// Returns a point's bit in a set of liberties. Points share a bit only if they are a multiple of
/// eight lines apart, so counting the bits of a few nearby liberties is exact.
#[inline(always)]
pub fn liberty_bit(point: Move) -> u64 {
    1 << (at(point) % 8 + 8 * (at(point) / STRIDE % 8))
}

/// A chain's liberties, capped at five, and then its size class. A weaker chain compares as less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChainLibertiesAndSize(u8);

impl ChainLibertiesAndSize {
    const SIZES: u8 = 5;
    /// The value for a missing chain, which compares as stronger than any chain.
    pub const NO_CHAIN: Self = Self(5 * Self::SIZES);

    fn new(liberties: u16, stones: u16) -> Self {
        Self(Self::SIZES * (liberties.clamp(1, 5) as u8 - 1) + size_class(stones))
    }

    #[inline(always)]
    pub fn liberties(self) -> u8 {
        self.0 / Self::SIZES + 1
    }

    #[inline(always)]
    pub fn class(self) -> FeatureCategory {
        class(self.0, u32::from(Self::NO_CHAIN.0) + 1)
    }

    /// Returns the liberties and size in four bits, with three size classes in place of five.
    #[inline(always)]
    fn rough(self) -> u16 {
        const ROUGH: [u8; 256] = table!(|strength| {
            let sizes = ChainLibertiesAndSize::SIZES as usize;
            if strength < 5 * sizes {
                3 * (strength / sizes) as u8 + [0, 1, 1, 2, 2][strength % sizes]
            } else {
                15
            }
        });
        ROUGH[usize::from(self.0)].into()
    }
}

/// Returns the size class of a chain: one stone, two, three, up to seven, or more.
#[inline(always)]
pub fn size_class(stones: u16) -> u8 {
    u8::from(stones > 1) + u8::from(stones > 2) + u8::from(stones > 3) + u8::from(stones > 7)
}

/// The chains of a board, indexed by the board's chain ids. Id 0 belongs to points without a stone.
#[derive(Clone, Copy)]
pub struct ChainTable([ChainInfo; GRID]);

impl ChainTable {
    pub fn new(long_ago: u16) -> Self {
        let none = ChainInfo {
            liberty_bits: 0,
            few_liberties: [PASS; 4],
            liberties: 0,
            changed: long_ago,
            strength: ChainLibertiesAndSize::NO_CHAIN,
        };
        Self([none; GRID])
    }

    #[inline(always)]
    pub fn of(&self, board: &Board, stone: Move) -> &ChainInfo {
        &self.0[board.chain(stone).0]
    }

    /// Recounts the liberties of a stone's chain, and records that move `number` changed it.
    #[inline(always)]
    pub fn recount(&mut self, board: &Board, stone: Move, number: u16) -> &ChainInfo {
        let (id, stones) = board.chain(stone);
        let chain = &mut self.0[id];
        let mut seen = PointBitSet::default();
        let mut liberties = 0;
        chain.liberty_bits = 0;
        for stone in board.stones_of_chain(stone) {
            for near in Board::neighbours(stone) {
                let is_new = seen.insert_if(near, board.cell(near) == GoPointState::Empty);
                chain.few_liberties[liberties.min(3)] = near;
                chain.liberty_bits |= if is_new { liberty_bit(near) } else { 0 };
                liberties += usize::from(is_new);
            }
        }
        chain.liberties = liberties as u16;
        chain.changed = number;
        chain.strength = ChainLibertiesAndSize::new(chain.liberties, stones);
        chain
    }

    /// Returns, for each side, a code for an empty point and whether a stone there avoids suicide.
    /// The code packs both sides' weakest adjacent chains and about how many liberties it gets.
    #[inline(always)]
    pub fn tactics(&self, board: &Board, point: Move) -> [(u16, bool); 2] {
        let mut weakest = [ChainLibertiesAndSize::NO_CHAIN; 4];
        let mut room = [0; 4];
        let mut ataris = [0; 4];
        let mut ids = [0; 4];
        for (i, near) in Board::neighbours(point).into_iter().enumerate() {
            let cell = board.cell(near) as usize;
            let id = board.chain(near).0;
            let is_new = u16::from(!ids[..i].contains(&id));
            ids[i] = id;

            let ChainInfo { strength, liberties, .. } = self.0[id];
            weakest[cell] = weakest[cell].min(strength);
            room[cell] += if id == 0 { 1 } else { is_new * liberties.saturating_sub(1) };
            ataris[cell] += is_new * u16::from(liberties == 1);
        }

        [Color::Black, Color::White].map(|side| {
            let [own, other] = [side, !side].map(|side| GoPointState::from(side) as usize);
            let room = room[GoPointState::Empty as usize] + room[own] + ataris[other];
            ((weakest[other].rough() << 4 | weakest[own].rough()) << 3 | room.min(7), room > 0)
        })
    }

    /// Returns the strength of the weakest enemy chain that touches the chain of `stone`.
    pub fn weakest_enemy(&self, board: &Board, stone: Move) -> ChainLibertiesAndSize {
        let own = board.cell(stone);
        let mut weakest = ChainLibertiesAndSize::NO_CHAIN;
        for near in board.stones_of_chain(stone).flat_map(Board::neighbours) {
            let strength = self.of(board, near).strength;
            weakest = weakest.min(if board.cell(near) == own { weakest } else { strength });
        }
        weakest
    }
}
