//! Reading ladders a step at a time. It follows no capture, and lets the prey go wherever it could
//! make one: a feature must be quick, and may be wrong in a rare case.

use moveweave_rules::go::{Board, Cell};
use moveweave_rules::{Color, Move};

use super::memory::Memory;
use super::rings::{Mark, Marks};

/// No ladder on the largest board is longer, and a reading that branches stops here too.
const MOST_STEPS: u32 = 64;

pub struct Ladder<'a> {
    pub board: &'a Board,
    pub memory: &'a Memory,
}

impl Ladder<'_> {
    /// Whether a chain with two liberties is lost after an atari at one of them.
    #[inline(never)]
    pub fn is_caught_by(&self, prey: Move, atari: Move) -> bool {
        let chains = &self.memory.chains;
        if chains.weakest_foe(self.board, prey).liberties() == 1 {
            return false;
        }
        let [first, second, ..] = chains.of(self.board, prey).few_liberties;
        let side = if self.board.cell(prey) == Cell::Black { Color::Black } else { Color::White };
        let mut chase = Chase::new(self, side, [self.board.chain(prey).0; 4]);
        chase.is_lost_after(atari, if first == atari { second } else { first }, MOST_STEPS)
    }

    /// Whether a stone that would have two liberties is lost at once.
    #[inline(never)]
    pub fn catches_stone(&self, side: Color, point: Move) -> bool {
        let chains = &self.memory.chains;
        let mut joined = [0; 4];
        let mut exits = Exits::default();
        for (i, near) in Board::neighbours(point).into_iter().enumerate() {
            let chain = chains.of(self.board, near);
            if self.board.cell(near) == Cell::Empty {
                exits.add(near);
            } else if self.board.cell(near) == side.into() {
                if chain.liberties > 3 || chains.weakest_foe(self.board, near).liberties() == 1 {
                    return false;
                }
                joined[i] = self.board.chain(near).0;
                let liberties = &chain.few_liberties[..chain.liberties.into()];
                liberties.iter().filter(|&&exit| exit != point).for_each(|&exit| exits.add(exit));
            } else if chain.liberties == 2 {
                return false;
            }
        }

        let mut chase = Chase::new(self, side, joined);
        chase.marks[point] = Mark::OWN;
        exits.count == 2 && chase.is_lost_with(exits, MOST_STEPS)
    }
}

/// The prey's liberties, of which three are enough.
#[derive(Default, Clone, Copy)]
struct Exits {
    points: [Move; 3],
    count: usize,
}

impl Exits {
    fn add(&mut self, point: Move) {
        if self.count < 3 && !self.points[..self.count].contains(&point) {
            self.points[self.count] = point;
            self.count += 1;
        }
    }
}

struct Chase<'a> {
    board: &'a Board,
    memory: &'a Memory,
    /// As the prey sees them, with the stones of the chase.
    marks: Marks,
    /// The chains that the prey began as.
    prey: [usize; 4],
}

impl<'a> Chase<'a> {
    fn new(ladder: &Ladder<'a>, side: Color, prey: [usize; 4]) -> Self {
        let Ladder { board, memory } = *ladder;
        Self { board, memory, marks: memory.marks[side as usize], prey }
    }

    /// The hunter is to move, and may take either of two liberties.
    fn is_lost_with(&mut self, exits: Exits, steps: u32) -> bool {
        let [first, second, _] = exits.points;
        // Where both lead on, each has half the steps, so that no reading explodes.
        let forks = self.room(first) < 3 && self.room(second) < 3;
        let steps = if forks { steps / 2 } else { steps - 1 };
        steps > 0
            && (self.is_lost_after(first, second, steps)
                || self.is_lost_after(second, first, steps))
    }

    /// The hunter plays `atari`, and the prey runs to `exit`.
    fn is_lost_after(&mut self, atari: Move, exit: Move, steps: u32) -> bool {
        self.marks[atari] = Mark::OTHER;
        let can_be_taken = self.is_short_of_liberties(atari);
        self.marks[exit] = Mark::OWN;
        let is_lost = !can_be_taken
            && self.exits_from(exit).is_some_and(|exits| match exits.count {
                0 | 1 => true,
                2 => self.is_lost_with(exits, steps),
                _ => false,
            });
        self.marks[atari] = Mark::EMPTY;
        self.marks[exit] = Mark::EMPTY;
        is_lost
    }

    /// The prey's liberties after it has run to `head`, or `None` if it has got away.
    fn exits_from(&self, head: Move) -> Option<Exits> {
        let mut exits = Exits::default();
        let mut threatens = false;
        for near in Board::neighbours(head) {
            let id = self.board.chain(near).0;
            let chain = self.memory.chains.of(self.board, near);
            match self.marks[near].without_liberties() {
                Mark::EMPTY => exits.add(near),
                Mark::OWN if id != 0 && !self.prey.contains(&id) => {
                    let liberties = chain.few_liberties.get(..chain.liberties.into())?;
                    let free = liberties.iter().filter(|&&exit| self.marks[exit] == Mark::EMPTY);
                    if chain.liberties > 3 {
                        return None;
                    }
                    free.for_each(|&exit| exits.add(exit));
                }
                Mark::OTHER if chain.liberties == 1 => return None,
                Mark::OTHER if id == 0 => threatens |= self.is_short_of_liberties(near),
                Mark::OTHER => threatens |= chain.liberties == 2,
                _ => {}
            }
        }
        (!threatens || exits.count < 2).then_some(exits)
    }

    /// Whether a stone that the hunter played stands alone, with at most one liberty.
    fn is_short_of_liberties(&self, stone: Move) -> bool {
        let marks = Board::neighbours(stone).map(|near| self.marks[near].without_liberties());
        self.room(stone) <= 1 && !marks.contains(&Mark::OTHER)
    }

    fn room(&self, point: Move) -> usize {
        let neighbours = Board::neighbours(point);
        neighbours.iter().filter(|&&near| self.marks[near] == Mark::EMPTY).count()
    }
}
