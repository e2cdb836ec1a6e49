//! A fast ladder reader. It plays out no captures, and assumes that the chased chain (the prey)
//! escapes whenever it could capture. A feature must be quick, and may be wrong in rare cases.

use moveweave_rules::go::{Board, GoPointState};
use moveweave_rules::{Color, Move};

use super::cache::GoFeatureCache;
use super::rings::{ContentGrid, PointContent};

/// The most steps in a reading. No ladder on the largest board is longer.
const MOST_STEPS: u32 = 64;

pub struct LadderReader<'a> {
    pub board: &'a Board,
    pub cache: &'a GoFeatureCache,
}

impl LadderReader<'_> {
    /// Returns whether a chain with two liberties dies in a ladder after an atari at one of them.
    #[inline(never)]
    pub fn is_caught_by(&self, prey: Move, atari: Move) -> bool {
        let chains = &self.cache.chains;
        if chains.weakest_enemy(self.board, prey).liberties() == 1 {
            return false;
        }
        let [first, second, ..] = chains.of(self.board, prey).few_liberties;
        let side =
            if self.board.cell(prey) == GoPointState::Black { Color::Black } else { Color::White };
        let mut chase = LadderChase::new(self, side, [self.board.chain(prey).0; 4]);
        chase.is_lost_after(atari, if first == atari { second } else { first }, MOST_STEPS)
    }

    /// Returns whether a new stone that would have two liberties can be captured in a ladder.
    #[inline(never)]
    pub fn catches_stone(&self, side: Color, point: Move) -> bool {
        let chains = &self.cache.chains;
        let mut joined = [0; 4];
        let mut exits = LadderEscapePoints::default();
        for (i, near) in Board::neighbours(point).into_iter().enumerate() {
            let chain = chains.of(self.board, near);
            if self.board.cell(near) == GoPointState::Empty {
                exits.add(near);
            } else if self.board.cell(near) == side.into() {
                if chain.liberties > 3 || chains.weakest_enemy(self.board, near).liberties() == 1 {
                    return false;
                }
                joined[i] = self.board.chain(near).0;
                let liberties = &chain.few_liberties[..chain.liberties.into()];
                liberties.iter().filter(|&&exit| exit != point).for_each(|&exit| exits.add(exit));
            } else if chain.liberties == 2 {
                return false;
            }
        }

        let mut chase = LadderChase::new(self, side, joined);
        chase.contents[point] = PointContent::OWN;
        exits.count == 2 && chase.is_lost_with(exits, MOST_STEPS)
    }
}

/// The liberties of a chain that is chased in a ladder. Only the first three are kept.
#[derive(Default, Clone, Copy)]
struct LadderEscapePoints {
    points: [Move; 3],
    count: usize,
}

impl LadderEscapePoints {
    fn add(&mut self, point: Move) {
        if self.count < 3 && !self.points[..self.count].contains(&point) {
            self.points[self.count] = point;
            self.count += 1;
        }
    }
}

struct LadderChase<'a> {
    board: &'a Board,
    cache: &'a GoFeatureCache,
    /// The board as the chased side sees it, including the stones played in the ladder.
    contents: ContentGrid,
    /// The ids of the chains that made up the chased chain when the ladder began.
    prey: [usize; 4],
}

impl<'a> LadderChase<'a> {
    fn new(ladder: &LadderReader<'a>, side: Color, prey: [usize; 4]) -> Self {
        let LadderReader { board, cache } = *ladder;
        Self { board, cache, contents: cache.contents[side as usize], prey }
    }

    /// Returns whether the chased chain is lost when the attacker may fill either of two liberties.
    fn is_lost_with(&mut self, exits: LadderEscapePoints, steps: u32) -> bool {
        let [first, second, _] = exits.points;
        // If both ataris keep the ladder going, each gets half the steps, which bounds the work.
        let forks = self.room(first) < 3 && self.room(second) < 3;
        let steps = if forks { steps / 2 } else { steps - 1 };
        steps > 0
            && (self.is_lost_after(first, second, steps)
                || self.is_lost_after(second, first, steps))
    }

    /// Returns whether the chased chain is lost after `atari` is played and it runs to `exit`.
    fn is_lost_after(&mut self, atari: Move, exit: Move, steps: u32) -> bool {
        self.contents[atari] = PointContent::OTHER;
        let can_be_taken = self.is_short_of_liberties(atari);
        self.contents[exit] = PointContent::OWN;
        let is_lost = !can_be_taken
            && self.exits_from(exit).is_some_and(|exits| match exits.count {
                0 | 1 => true,
                2 => self.is_lost_with(exits, steps),
                _ => false,
            });
        self.contents[atari] = PointContent::EMPTY;
        self.contents[exit] = PointContent::EMPTY;
        is_lost
    }

    /// Returns the chased chain's liberties after it runs to `head`, or `None` if it has escaped.
    fn exits_from(&self, head: Move) -> Option<LadderEscapePoints> {
        let mut exits = LadderEscapePoints::default();
        let mut threatens = false;
        for near in Board::neighbours(head) {
            let id = self.board.chain(near).0;
            let chain = self.cache.chains.of(self.board, near);
            match self.contents[near].without_liberties() {
                PointContent::EMPTY => exits.add(near),
                PointContent::OWN if id != 0 && !self.prey.contains(&id) => {
                    if chain.liberties > 3 {
                        return None;
                    }
                    let liberties = &chain.few_liberties[..chain.liberties.into()];
                    let is_free = |exit: &&Move| self.contents[**exit] == PointContent::EMPTY;
                    liberties.iter().filter(is_free).for_each(|&exit| exits.add(exit));
                }
                PointContent::OTHER if chain.liberties == 1 => return None,
                PointContent::OTHER if id == 0 => threatens |= self.is_short_of_liberties(near),
                PointContent::OTHER => threatens |= chain.liberties == 2,
                _ => {}
            }
        }
        (!threatens || exits.count < 2).then_some(exits)
    }

    /// Returns whether a stone that the attacker played stands alone with at most one liberty.
    fn is_short_of_liberties(&self, stone: Move) -> bool {
        let contents = Board::neighbours(stone).map(|near| self.contents[near].without_liberties());
        self.room(stone) <= 1 && !contents.contains(&PointContent::OTHER)
    }

    fn room(&self, point: Move) -> usize {
        let neighbours = Board::neighbours(point);
        neighbours.iter().filter(|&&near| self.contents[near] == PointContent::EMPTY).count()
    }
}
