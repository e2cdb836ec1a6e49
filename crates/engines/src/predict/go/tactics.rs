//! The tactical features of a Go move: what a stone at a point would do to the chains there.

use moveweave_rules::go::{Board, GoPointState};
use moveweave_rules::{Color, Move};

use super::cache::GoFeatureCache;
use super::chains::{ChainLibertiesAndSize, liberty_bit, size_class};
use super::ladder::LadderReader;
use super::rings::PointContent;
use crate::predict::features::{FeatureCategory, class, flag, up_to};

pub struct StoneTactics {
    /// The strength of the weakest chain of the stone's side that touches the point.
    pub weakest: ChainLibertiesAndSize,
    pub next_weakest: ChainLibertiesAndSize,
    /// The strength of the weakest enemy chain beside `weakest`, if that has up to three liberties.
    pub weakest_enemy: ChainLibertiesAndSize,
    /// The number of the move that last changed one of the side's adjacent chains.
    pub changed: u16,
    /// The fewest liberties among the side's stones on the point's diagonals.
    pub diagonal: FeatureCategory,
    /// The stone's attack: no atari, an escapable atari, a working ladder, or a double atari.
    pub attack: FeatureCategory,
    /// The number of liberties of the chain that the stone would belong to.
    liberties: u32,
    stones: u16,
    is_laddered: bool,
}

impl StoneTactics {
    #[inline(always)]
    pub fn at(point: Move, side: Color, board: &Board, cache: &GoFeatureCache) -> Self {
        let own = GoPointState::from(side);
        let other = GoPointState::from(!side);
        let mut weakest = ChainLibertiesAndSize::NO_CHAIN;
        let mut next_weakest = ChainLibertiesAndSize::NO_CHAIN;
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
            let chain = cache.chains.of(board, near);
            let is_new = !ids[..i].contains(&id);
            ids[i] = id;

            let joins = (cell == own) & is_new;
            let strength = if joins { chain.strength } else { ChainLibertiesAndSize::NO_CHAIN };
            next_weakest = next_weakest.min(weakest.max(strength));
            weakest = weakest.min(strength);
            let age = cache.moves.wrapping_sub(chain.changed);
            youngest = youngest.min(if joins { age } else { u16::MAX });
            stones += if joins { size } else { 0 };

            let is_taken = (cell == other) & (chain.liberties == 1);
            captures |= is_taken;
            liberty_bits |= if joins { chain.liberty_bits } else { 0 };
            liberty_bits |=
                if (cell == GoPointState::Empty) | is_taken { liberty_bit(near) } else { 0 };

            let is_atari = (cell == other) & is_new & (chain.liberties == 2);
            ataris += u32::from(is_atari);
            prey = if is_atari { near } else { prey };
        }
        let liberties = (liberty_bits & !liberty_bit(point)).count_ones();

        let ladder = LadderReader { board, cache };
        let attack = match ataris {
            0 => 0u32,
            1 if liberties > 1 && ladder.is_caught_by(prey, point) => 2,
            1 => 1,
            _ => 3,
        };
        Self {
            weakest,
            next_weakest,
            weakest_enemy: weakest_enemy(point, own, weakest, board, cache),
            changed: cache.moves.wrapping_sub(youngest),
            diagonal: diagonal(point, side, cache),
            attack: class(attack, 4),
            liberties,
            stones,
            is_laddered: liberties == 2 && !captures && ladder.catches_stone(side, point),
        }
    }

    /// Returns a feature for the liberties and size of the stone's chain, and its loss in a ladder.
    #[inline(always)]
    pub fn outcome(&self) -> FeatureCategory {
        let liberties = up_to(self.liberties, 9).and(flag(self.is_laddered));
        liberties.and(class(size_class(self.stones), 5))
    }
}

#[inline(always)]
fn weakest_enemy(
    point: Move,
    own: GoPointState,
    weakest: ChainLibertiesAndSize,
    board: &Board,
    cache: &GoFeatureCache,
) -> ChainLibertiesAndSize {
    let mut enemy = ChainLibertiesAndSize::NO_CHAIN;
    if weakest.liberties() <= 3 {
        for near in Board::neighbours(point) {
            if (board.cell(near) == own) & (cache.chains.of(board, near).strength == weakest) {
                enemy = enemy.min(cache.chains.weakest_enemy(board, near));
            }
        }
    }
    enemy
}

#[inline(always)]
fn diagonal(point: Move, side: Color, cache: &GoFeatureCache) -> FeatureCategory {
    let mut fewest = 5;
    for (dx, dy) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
        let content = cache.contents[side as usize].around(point).at(dx, dy);
        let is_own = content.without_liberties() == PointContent::OWN;
        fewest = fewest.min(if is_own { content.liberties() } else { 5 });
    }
    class(fewest - 1, 5)
}
