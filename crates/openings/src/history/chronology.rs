//! Sorts lines by the time at which their games were played.

use std::borrow::Cow;

use moveweave_numerics::tree::PrefixTree;
use rayon::prelude::*;

use crate::novelty::UNDATED_RANK;
use crate::{GameDateTime, GameSortKey, GameTimeBounds, LineId, Lines, Order};

/// The rank of an unselected line that is ignored, because a selected line has the same game.
const IGNORED_RANK: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TreeGrowthOptions {
    pub order: Order,
    pub depth: usize,
    pub diversity_depth: usize,
    pub seed: u64,
}

impl Lines {
    /// Returns the order that places the most games: by their dates, if any has one.
    pub fn usual_order(&self) -> Order {
        let has_dates = self.numbers().any(|line| self.facts(line).date.is_some());
        if has_dates { Order::Year } else { Order::Input }
    }
}

/// The key by which lines are sorted in time. The fields are compared in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpeningLineTimeKey {
    precedence: GameSortKey,
    /// The place of the line in the whole input, from 1.
    index_in_input: u32,
    line: LineId,
}

/// A builder that takes the selected lines in the order of their ids, and then the other lines.
pub(super) struct GameChronologyBuilder {
    order: Order,
    seed: u64,
    keys: Vec<OpeningLineTimeKey>,
    ranks: Vec<u32>,
    minutes: Vec<GameTimeBounds>,
    /// Whether the tree includes each selected line.
    is_placed: Vec<bool>,
    placed_at_random: usize,
    set_up: usize,
}

/// The rank in time of each line, selected or not, and the minutes in which it can be dated.
pub(super) struct GameChronology {
    /// The selected lines that the tree includes, earliest first.
    pub placed: Vec<LineId>,
    /// The number of selected lines, which come before the others.
    pub selected: usize,
    /// The number of placed lines that have only a year or a month.
    pub placed_at_random: usize,
    /// The number of games that were set up, which come after all lines.
    set_up: usize,
    ranks: Vec<u32>,
    minutes: Vec<GameTimeBounds>,
}

impl GameChronologyBuilder {
    pub fn new(options: &TreeGrowthOptions, lines: usize) -> Self {
        Self {
            order: options.order,
            seed: options.seed,
            keys: Vec::with_capacity(lines),
            ranks: Vec::with_capacity(lines),
            minutes: Vec::with_capacity(lines),
            is_placed: Vec::new(),
            placed_at_random: 0,
            set_up: 0,
        }
    }

    /// Adds a selected line. `index_in_input` must not fall from one selected line to the next.
    pub fn push_selected(&mut self, time: GameDateTime, index_in_input: u32) {
        let is_partial = time.date.is_some() && !time.is_placed_by(Order::Date);
        self.placed_at_random += usize::from(is_partial && self.order == Order::Year);
        self.is_placed.push(time.is_placed_by(self.order));
        self.push(time, time.precedence(self.order, self.seed), index_in_input);
    }

    /// Adds an unselected line. An undated line of a reference is earlier than all other lines.
    pub fn push_other(&mut self, time: GameDateTime, index_in_input: u32, is_of_reference: bool) {
        let fallback = is_of_reference.then_some(GameSortKey::FIRST);
        self.push(time, time.precedence(self.order, self.seed).or(fallback), index_in_input);
    }

    /// Adds a game that was set up. Such games come after all lines.
    pub fn push_set_up(&mut self, time: GameDateTime, lines_before: u32, is_of_reference: bool) {
        self.set_up += 1;
        self.push_other(time, lines_before, is_of_reference);
    }

    pub fn push_ignored(&mut self) {
        self.ranks.push(IGNORED_RANK);
        self.minutes.push(GameTimeBounds::ANY);
    }

    fn push(&mut self, time: GameDateTime, precedence: Option<GameSortKey>, index_in_input: u32) {
        let line = self.ranks.len() as LineId;
        if let Some(precedence) = precedence {
            self.keys.push(OpeningLineTimeKey { precedence, index_in_input, line });
        }
        self.ranks.push(UNDATED_RANK);
        self.minutes.push(time.minutes());
    }

    pub fn finish(mut self) -> GameChronology {
        self.keys.par_sort_unstable();
        let mut placed = Vec::with_capacity(self.is_placed.len());
        for (rank, OpeningLineTimeKey { line, .. }) in (0..).zip(std::mem::take(&mut self.keys)) {
            self.ranks[line as usize] = rank;
            placed.extend((self.is_placed.get(line as usize) == Some(&true)).then_some(line));
        }
        let Self { ranks, minutes, placed_at_random, set_up, .. } = self;
        GameChronology {
            placed,
            selected: self.is_placed.len(),
            placed_at_random,
            set_up,
            ranks,
            minutes,
        }
    }
}

impl GameChronology {
    /// Returns a line's rank among all lines, [`UNDATED_RANK`], or `None` for an ignored line.
    pub fn rank(&self, line: LineId) -> Option<u32> {
        Some(self.ranks[line as usize]).filter(|&rank| rank != IGNORED_RANK)
    }

    pub fn minutes(&self, line: LineId) -> GameTimeBounds {
        self.minutes[line as usize]
    }

    pub fn has_dates(&self) -> bool {
        self.minutes[..self.selected].iter().any(|minutes| minutes.year().is_some())
    }

    /// Counts the unselected lines that have a rank in time.
    pub fn others(&self) -> usize {
        self.ranks[self.selected..self.ranks.len() - self.set_up]
            .iter()
            .filter(|&&rank| rank < UNDATED_RANK)
            .count()
    }

    /// Returns the tree of the placed lines, given the tree of all selected lines.
    pub fn placed_of<'a>(&self, tree: Cow<'a, PrefixTree>) -> Cow<'a, PrefixTree> {
        if self.placed.len() == self.selected {
            return tree;
        }
        let mut is_placed = vec![false; self.selected];
        self.placed.iter().for_each(|&line| is_placed[line as usize] = true);
        Cow::Owned(tree.subset(|line| is_placed[line as usize]))
    }
}
