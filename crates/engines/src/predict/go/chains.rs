//! The true liberties of chains, which the rules' board does not count.

use moveweave_rules::go::{Board, Cell, GRID, PASS, STRIDE};
use moveweave_rules::{Color, Move};

use super::geometry::{Points, at};
use crate::predict::features::{Class, class};

/// The number of cases of [`Chains::tactics`].
pub const TACTICS: u32 = 1 << 11;

#[derive(Clone, Copy)]
pub struct Chain {
    /// A [`liberty_bit`] for each liberty.
    pub liberty_bits: u64,
    /// Its liberties, if it has at most three.
    pub few_liberties: [Move; 4],
    pub liberties: u16,
    /// The number of the move that last changed it or its liberties.
    pub changed: u16,
    pub strength: Strength,
}

/// Points share a bit only if they are eight lines apart, so the bits of a few liberties count
/// them.
#[inline(always)]
pub fn liberty_bit(point: Move) -> u64 {
    1 << (at(point) % 8 + 8 * (at(point) / STRIDE % 8))
}

/// A chain's liberties up to five, and then its size. The weaker one is the less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u8);

impl Strength {
    const SIZES: u8 = 5;
    /// Stronger than any chain.
    pub const NO_CHAIN: Self = Self(5 * Self::SIZES);

    fn new(liberties: u16, stones: u16) -> Self {
        Self(Self::SIZES * (liberties.clamp(1, 5) as u8 - 1) + size_class(stones))
    }

    #[inline(always)]
    pub fn liberties(self) -> u8 {
        self.0 / Self::SIZES + 1
    }

    #[inline(always)]
    pub fn class(self) -> Class {
        class(self.0, u32::from(Self::NO_CHAIN.0) + 1)
    }

    /// In four bits, with three sizes.
    #[inline(always)]
    fn rough(self) -> u16 {
        const ROUGH: [u8; 256] = table!(|strength| {
            let sizes = Strength::SIZES as usize;
            if strength < 5 * sizes {
                3 * (strength / sizes) as u8 + [0, 1, 1, 2, 2][strength % sizes]
            } else {
                15
            }
        });
        ROUGH[usize::from(self.0)].into()
    }
}

/// One stone, two, three, up to seven, or more.
#[inline(always)]
pub fn size_class(stones: u16) -> u8 {
    u8::from(stones > 1) + u8::from(stones > 2) + u8::from(stones > 3) + u8::from(stones > 7)
}

/// By the board's numbers. Number 0, which a point without a stone has, is no chain.
#[derive(Clone, Copy)]
pub struct Chains([Chain; GRID]);

impl Chains {
    pub fn new(long_ago: u16) -> Self {
        let none = Chain {
            liberty_bits: 0,
            few_liberties: [PASS; 4],
            liberties: 0,
            changed: long_ago,
            strength: Strength::NO_CHAIN,
        };
        Self([none; GRID])
    }

    #[inline(always)]
    pub fn of(&self, board: &Board, stone: Move) -> &Chain {
        &self.0[board.chain(stone).0]
    }

    /// Counts a chain's liberties anew, after the move with this number.
    #[inline(always)]
    pub fn recount(&mut self, board: &Board, stone: Move, number: u16) -> &Chain {
        let (id, stones) = board.chain(stone);
        let chain = &mut self.0[id];
        let mut seen = Points::default();
        let mut liberties = 0;
        chain.liberty_bits = 0;
        for stone in board.stones_of_chain(stone) {
            for near in Board::neighbours(stone) {
                let is_new = seen.insert_if(near, board.cell(near) == Cell::Empty);
                chain.few_liberties[liberties.min(3)] = near;
                chain.liberty_bits |= if is_new { liberty_bit(near) } else { 0 };
                liberties += usize::from(is_new);
            }
        }
        chain.liberties = liberties as u16;
        chain.changed = number;
        chain.strength = Strength::new(chain.liberties, stones);
        chain
    }

    /// For each side, by [`Color`]: how weak the two sides' weakest chains next to an empty point
    /// are, and roughly how many liberties a stone there would have. With none it is suicide.
    #[inline(always)]
    pub fn tactics(&self, board: &Board, point: Move) -> [(u16, bool); 2] {
        let mut weakest = [Strength::NO_CHAIN; 4];
        let mut room = [0; 4];
        let mut ataris = [0; 4];
        let mut ids = [0; 4];
        for (i, near) in Board::neighbours(point).into_iter().enumerate() {
            let cell = board.cell(near) as usize;
            let id = board.chain(near).0;
            let is_new = u16::from(!ids[..i].contains(&id));
            ids[i] = id;

            let Chain { strength, liberties, .. } = self.0[id];
            weakest[cell] = weakest[cell].min(strength);
            room[cell] += if id == 0 { 1 } else { is_new * liberties.saturating_sub(1) };
            ataris[cell] += is_new * u16::from(liberties == 1);
        }

        [Color::Black, Color::White].map(|side| {
            let [own, other] = [side, !side].map(|side| Cell::from(side) as usize);
            let room = room[Cell::Empty as usize] + room[own] + ataris[other];
            ((weakest[other].rough() << 4 | weakest[own].rough()) << 3 | room.min(7), room > 0)
        })
    }

    /// The weakest of the other side's chains that touch this one.
    pub fn weakest_foe(&self, board: &Board, stone: Move) -> Strength {
        let own = board.cell(stone);
        let mut weakest = Strength::NO_CHAIN;
        for near in board.stones_of_chain(stone).flat_map(Board::neighbours) {
            let strength = self.of(board, near).strength;
            weakest = weakest.min(if board.cell(near) == own { weakest } else { strength });
        }
        weakest
    }
}
