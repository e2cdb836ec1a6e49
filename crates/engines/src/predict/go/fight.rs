//! What a stone of one side at a point would do to the chains there.

use moveweave_rules::go::{Board, Cell};
use moveweave_rules::{Color, Move};

use super::chains::{Strength, liberty_bit, size_class};
use super::ladder::Ladder;
use super::memory::Memory;
use super::rings::Mark;
use crate::predict::features::{Class, class, flag, up_to};

pub struct Fight {
    /// Of the side's own chains that touch the point.
    pub weakest: Strength,
    pub next_weakest: Strength,
    /// Of the other side's chains that touch the weakest, if that has few liberties.
    pub weakest_foe: Strength,
    /// The number of the move that last changed one of them.
    pub changed: u16,
    /// The fewest liberties of the side's stones on the diagonals.
    pub diagonal: Class,
    /// No atari, an atari that can be fled, one that ends in a ladder, or two ataris.
    pub attack: Class,
    /// Of the chain that the stone would be in.
    liberties: u32,
    stones: u16,
    is_laddered: bool,
}

impl Fight {
    #[inline(always)]
    pub fn at(point: Move, side: Color, board: &Board, memory: &Memory) -> Self {
        let own = Cell::from(side);
        let other = Cell::from(!side);
        let mut weakest = Strength::NO_CHAIN;
        let mut next_weakest = Strength::NO_CHAIN;
        let mut youngest = u16::MAX / 2;
        let mut liberty_bits = 0;
        let mut stones = 1;
        let mut captures = false;
        let mut ataris = 0u32;
        let mut prey = point;

        let mut ids = [0; 4];
        for (i, near) in Board::neighbours(point).into_iter().enumerate() {
            let cell = board.cell(near);
            let (id, size) = board.chain(near);
            let chain = memory.chains.of(board, near);
            let is_new = !ids[..i].contains(&id);
            ids[i] = id;

            let joins = (cell == own) & is_new;
            let strength = if joins { chain.strength } else { Strength::NO_CHAIN };
            next_weakest = next_weakest.min(weakest.max(strength));
            weakest = weakest.min(strength);
            let age = memory.moves.wrapping_sub(chain.changed);
            youngest = youngest.min(if joins { age } else { u16::MAX });
            stones += if joins { size } else { 0 };

            let is_taken = (cell == other) & (chain.liberties == 1);
            captures |= is_taken;
            liberty_bits |= if joins { chain.liberty_bits } else { 0 };
            liberty_bits |= if (cell == Cell::Empty) | is_taken { liberty_bit(near) } else { 0 };

            let is_atari = (cell == other) & is_new & (chain.liberties == 2);
            ataris += u32::from(is_atari);
            prey = if is_atari { near } else { prey };
        }
        let liberties = (liberty_bits & !liberty_bit(point)).count_ones();

        let ladder = Ladder { board, memory };
        let attack = match ataris {
            0 => 0u32,
            1 if liberties > 1 && ladder.is_caught_by(prey, point) => 2,
            1 => 1,
            _ => 3,
        };
        Self {
            weakest,
            next_weakest,
            weakest_foe: weakest_foe(point, own, weakest, board, memory),
            changed: memory.moves.wrapping_sub(youngest),
            diagonal: diagonal(point, side, memory),
            attack: class(attack, 4),
            liberties,
            stones,
            is_laddered: liberties == 2 && !captures && ladder.catches_stone(side, point),
        }
    }

    /// The liberties and size of the chain that the stone would be in, and whether a ladder takes
    /// it.
    #[inline(always)]
    pub fn outcome(&self) -> Class {
        let liberties = up_to(self.liberties, 9).and(flag(self.is_laddered));
        liberties.and(class(size_class(self.stones), 5))
    }
}

#[inline(always)]
fn weakest_foe(
    point: Move,
    own: Cell,
    weakest: Strength,
    board: &Board,
    memory: &Memory,
) -> Strength {
    let mut foe = Strength::NO_CHAIN;
    if weakest.liberties() <= 3 {
        for near in Board::neighbours(point) {
            if (board.cell(near) == own) & (memory.chains.of(board, near).strength == weakest) {
                foe = foe.min(memory.chains.weakest_foe(board, near));
            }
        }
    }
    foe
}

#[inline(always)]
fn diagonal(point: Move, side: Color, memory: &Memory) -> Class {
    let mut fewest = 5;
    for (dx, dy) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
        let mark = memory.marks[side as usize].around(point).at(dx, dy);
        let is_own = mark.without_liberties() == Mark::OWN;
        fewest = fewest.min(if is_own { mark.liberties() } else { 5 });
    }
    class(fewest - 1, 5)
}
