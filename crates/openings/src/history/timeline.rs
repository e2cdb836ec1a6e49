//! The order of lines in time.

use std::borrow::Cow;

use moveweave_numerics::tree::Tree;
use rayon::prelude::*;

use super::HistoryPlan;
use crate::{GameTime, Lines, MinuteRange, Order, OrderKey};

/// The rank of an undated line, which is neither earlier nor later than any other.
pub(super) const UNDATED: u32 = u32::MAX - 1;
/// The rank of a line that another one stands for.
const IGNORED: u32 = u32::MAX;

impl Lines {
    /// Returns the order that places the most games: by their dates, if any has one.
    pub fn usual_order(&self) -> Order {
        let has_dates = self.numbers().any(|line| self.facts(line).date.is_some());
        if has_dates { Order::Year } else { Order::Input }
    }
}

/// A line's place in time. Lines sort by these fields, from the first to the last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    precedence: OrderKey,
    place_in_input: u32,
    line: u32,
}

/// Takes the selected lines by their numbers, and then any others.
pub(super) struct TimelineBuilder {
    order: Order,
    seed: u64,
    turns: Vec<Turn>,
    ranks: Vec<u32>,
    minutes: Vec<MinuteRange>,
    /// Whether the tree takes each selected line.
    is_placed: Vec<bool>,
    placed_at_random: usize,
}

pub(super) struct Timeline {
    /// The selected lines that the tree takes, earliest first.
    pub placed: Vec<u32>,
    /// The number of selected lines, which come before the others.
    pub selected: usize,
    /// How many of the placed lines have only a year or a month.
    pub placed_at_random: usize,
    ranks: Vec<u32>,
    minutes: Vec<MinuteRange>,
}

impl TimelineBuilder {
    pub fn new(plan: &HistoryPlan, lines: usize) -> Self {
        Self {
            order: plan.order,
            seed: plan.seed,
            turns: Vec::with_capacity(lines),
            ranks: Vec::with_capacity(lines),
            minutes: Vec::with_capacity(lines),
            is_placed: Vec::new(),
            placed_at_random: 0,
        }
    }

    /// `place_in_input` must not fall from one selected line to the next.
    pub fn push_selected(&mut self, dating: GameTime, place_in_input: u32) {
        let is_partial = dating.date.is_some() && !dating.is_placed_by(Order::Date);
        self.placed_at_random += usize::from(is_partial && self.order == Order::Year);
        self.is_placed.push(dating.is_placed_by(self.order));
        self.push(dating, dating.precedence(self.order, self.seed), place_in_input);
    }

    /// An undated line of a reference is earlier than all.
    pub fn push_other(&mut self, dating: GameTime, place_in_input: u32, is_of_reference: bool) {
        let precedence = dating.precedence(self.order, self.seed);
        self.push(
            dating,
            precedence.or(is_of_reference.then_some(OrderKey::FIRST)),
            place_in_input,
        );
    }

    pub fn push_ignored(&mut self) {
        self.ranks.push(IGNORED);
        self.minutes.push(MinuteRange::ANY);
    }

    fn push(&mut self, dating: GameTime, precedence: Option<OrderKey>, place_in_input: u32) {
        let line = self.ranks.len() as u32;
        self.turns.extend(precedence.map(|precedence| Turn { precedence, place_in_input, line }));
        self.ranks.push(UNDATED);
        self.minutes.push(dating.minutes());
    }

    pub fn finish(mut self) -> Timeline {
        self.turns.par_sort_unstable();
        let mut placed = Vec::with_capacity(self.is_placed.len());
        for (rank, Turn { line, .. }) in (0..).zip(std::mem::take(&mut self.turns)) {
            self.ranks[line as usize] = rank;
            placed.extend((self.is_placed.get(line as usize) == Some(&true)).then_some(line));
        }
        let Self { ranks, minutes, placed_at_random, .. } = self;
        Timeline { placed, selected: self.is_placed.len(), placed_at_random, ranks, minutes }
    }
}

impl Timeline {
    /// Returns a line's place among all, or [`UNDATED`]. An ignored line has none.
    pub fn rank(&self, line: u32) -> Option<u32> {
        Some(self.ranks[line as usize]).filter(|&rank| rank != IGNORED)
    }

    pub fn minutes(&self, line: u32) -> MinuteRange {
        self.minutes[line as usize]
    }

    pub fn has_dates(&self) -> bool {
        self.minutes[..self.selected].iter().any(|minutes| minutes.year().is_some())
    }

    /// Returns how many lines that are not selected have a place in time.
    pub fn others(&self) -> usize {
        self.ranks[self.selected..].iter().filter(|&&rank| rank < UNDATED).count()
    }

    /// Returns the tree of the placed lines, out of that of all selected ones.
    pub fn placed_of<'a>(&self, tree: Cow<'a, Tree>) -> Cow<'a, Tree> {
        if self.placed.len() == self.selected {
            return tree;
        }
        let mut is_placed = vec![false; self.selected];
        self.placed.iter().for_each(|&line| is_placed[line as usize] = true);
        Cow::Owned(tree.subset(|line| is_placed[line as usize]))
    }
}
