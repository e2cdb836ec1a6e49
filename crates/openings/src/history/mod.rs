//! Games in the order in which they were played: who brought what, and how each year looked.

mod novelties;
mod order;
mod years;

use std::cmp::Reverse;
use std::sync::Arc;

use moveweave_progress::{Cancelled, Progress};
use moveweave_tree::growth::{Growth, Measures, Novelty};
pub use order::Order;
pub use years::Year;

use self::novelties::Open;
use self::years::GamesByYear;
use crate::{Lines, Plays};

/// So many of the earliest lines are kept for a drawing.
const FIRST_LINES: usize = 40;

/// A game's first move to a position that no earlier game has. Plain sequences have no positions,
/// and there it is the first move out of the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Innovation {
    pub line: u32,
    pub novelty: Novelty,
}

/// How a tree grew, as its games were added in some order.
#[derive(Debug, Clone)]
pub struct History {
    pub order: Order,
    /// The lines that the order could not place.
    pub undated: usize,
    /// The first few, for a drawing.
    pub first_lines: Vec<u32>,
    pub growth: Growth,
    /// Most followed first.
    pub innovations: Vec<Innovation>,
    pub years: Vec<Year>,
    /// The plies of the openings on which each year's diversity is measured.
    pub diversity_depth: usize,
    /// The number of games to which each year is sampled down for that.
    pub diversity_sample: usize,
}

impl Lines {
    /// The laws of growth alone, which count sequences.
    pub fn growth(
        &self,
        order: Order,
        depth: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Growth, Cancelled> {
        let ordered = self.in_order(order, seed);
        Ok(Measures::of_games(&self.moves_of(&ordered), depth, progress)?.0.fitted())
    }

    pub fn history(
        self: &Arc<Self>,
        order: Order,
        depth: usize,
        diversity_depth: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<History, Cancelled> {
        progress.step("growing the tree", 0, None)?;
        let ordered = self.in_order(order, seed);
        let (measures, branchings) = Measures::of_games(&self.moves_of(&ordered), depth, progress)?;
        let novelties = self.novelties(order, &ordered, branchings, progress)?;

        let by_year = GamesByYear::new(self, &ordered, &novelties, diversity_depth);
        let diversity_sample = by_year.common_sample_size();

        Ok(History {
            order,
            undated: self.games.len() - ordered.len(),
            first_lines: ordered.iter().copied().take(FIRST_LINES).collect(),
            innovations: most_followed_first(ordered.iter().copied(), novelties),
            growth: measures.fitted(),
            years: by_year.measure(diversity_sample, seed),
            diversity_depth,
            diversity_sample,
        })
    }

    /// One for each of `ordered`, as `branchings` has where each left the tree of sequences.
    fn novelties(
        self: &Arc<Self>,
        order: Order,
        ordered: &[u32],
        branchings: Vec<Option<Novelty>>,
        progress: &Progress,
    ) -> Result<Vec<Option<Novelty>>, Cancelled> {
        let plays = Plays::Lines(self.clone());
        // With the colours swapped, the same sequence is another position.
        let has_swaps =
            plays.corners().is_none() && ordered.iter().any(|&at| self.swaps_colors(at));
        let open = ordered.iter().zip(branchings).filter_map(|(&play, branching)| {
            let known_plies = if has_swaps { 0 } else { branching?.depth as usize };
            Some(Open { play, known_plies })
        });

        // A game of which only the year is known has no place in the tree, but it precedes some.
        let mut rivals = ordered.to_vec();
        if order == Order::Date {
            rivals = self.numbers().filter(|&line| self.facts(line).date.is_some()).collect();
            rivals.sort_by_cached_key(|&line| plays.precedence(line));
        }

        let by_line = novelties::find(&plays, &rivals, open.collect(), progress)?;
        Ok(ordered.iter().map(|&line| by_line[line as usize]).collect())
    }
}

impl History {
    /// The most followed novelties in positions that many games had reached before. This leaves
    /// out the first games of a database, in which everything is new.
    pub fn influential(&self) -> impl Iterator<Item = &Innovation> {
        let fewest_predecessors = (self.growth.measures.games / 1000).clamp(5, 30) as u32;
        self.followed().filter(move |followed| followed.novelty.predecessors >= fewest_predecessors)
    }

    /// The share of the novelties that a later game repeated.
    pub fn followed_share(&self) -> f64 {
        self.followed().count() as f64 / self.innovations.len() as f64
    }

    fn followed(&self) -> impl Iterator<Item = &Innovation> {
        self.innovations.iter().filter(|innovation| innovation.novelty.followers > 0)
    }
}

/// Takes each line's novelty, if it has one.
pub(crate) fn most_followed_first(
    lines: impl Iterator<Item = u32>,
    novelties: Vec<Option<Novelty>>,
) -> Vec<Innovation> {
    let mut innovations: Vec<_> = lines
        .zip(novelties)
        .filter_map(|(line, novelty)| Some(Innovation { line, novelty: novelty? }))
        .collect();
    innovations.sort_by_key(|innovation| Reverse(innovation.novelty.followers));
    innovations
}
