//! What the chains beside a point say about playing there.

use moveweave_rules::go::{self, Board, Cell, GRID};
use moveweave_rules::{Color, Move};

/// The true number of liberties of each chain.
pub struct Chains {
    liberties: [u8; GRID],
}

impl Chains {
    pub fn count(board: &Board) -> Self {
        let mut liberties = [0u8; GRID];
        for point in go::points(board.size()).filter(|&point| board.cell(point) == Cell::Empty) {
            let chains = Board::neighbours(point).map(|near| board.chain(near).0);
            for (i, &chain) in chains.iter().enumerate() {
                // A point is one liberty of a chain, on however many sides it touches it.
                let is_new = !chains[..i].contains(&chain);
                liberties[chain] = liberties[chain].saturating_add(u8::from(is_new));
            }
        }
        Self { liberties }
    }

    /// In eleven bits: the fewest liberties of each side's chains next to a point, how large the
    /// weakest ones are, and roughly how many liberties a stone there would have.
    ///
    /// It runs for every legal point, so it indexes by side where a branch would be mispredicted.
    #[inline]
    pub fn tactics(&self, board: &Board, mover: Color, point: Move) -> u32 {
        let mut weakest = [Strength::NO_CHAIN; 2];
        let mut room = 0;

        let chains = Board::neighbours(point).map(|near| (board.cell(near), board.chain(near)));
        for (i, &(cell, (chain, stones))) in chains.iter().enumerate() {
            room += u32::from(cell == Cell::Empty);
            if chain != 0 && !chains[..i].contains(&chains[i]) {
                let is_own = cell == mover.into();
                let liberties = u32::from(self.liberties[chain]);
                let strength = Strength {
                    liberties: liberties.min(5),
                    size: u32::from(stones > 1) + u32::from(stones > 3),
                };
                let side = usize::from(is_own);
                weakest[side] = weakest[side].min(strength);
                room += if is_own { liberties - 1 } else { u32::from(liberties == 1) };
            }
        }

        let [theirs, ours] = weakest.map(Strength::code);
        (theirs << 4 | ours) << 3 | room.min(7)
    }
}

/// A chain in rough classes. The weaker one is the less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Strength {
    /// From 1 to 5.
    liberties: u32,
    /// 0 for one stone, 1 for up to three, and 2 for more.
    size: u32,
}

impl Strength {
    /// Stronger than any chain.
    const NO_CHAIN: Self = Self { liberties: 7, size: 0 };

    /// In four bits.
    fn code(self) -> u32 {
        let is_absent = self.liberties == Self::NO_CHAIN.liberties;
        if is_absent { 0 } else { 3 * self.liberties - 2 + self.size }
    }
}
