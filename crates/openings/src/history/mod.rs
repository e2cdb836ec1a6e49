//! Games in the order in which they were played: who brought what, and how each year looked.
//!
//! Only a few numbers for each line are in memory at once. The moves stay in a [`Partition`].

mod archive;
mod innovations;
pub(crate) mod novelties;
mod timeline;
mod years;

use std::borrow::Cow;

pub(crate) use innovations::most_followed_first;
pub use innovations::{Innovation, Innovations};
use moveweave_progress::{Cancelled, Progress};
use moveweave_tree::Tree;
use moveweave_tree::growth::{Growth, Measures, Novelty};
pub use timeline::Order;
pub use years::Year;

use self::archive::{Archive, KeptShare};
use self::novelties::Novelties;
use self::timeline::{Dating, Timeline, TimelineBuilder};
use self::years::YearlySums;
use crate::partition::Credit;
use crate::workers::{Failure, Parcel, Spill, Threads};
use crate::{LinePlan, Lines, Partition, ShareWriter};

/// So many of the earliest lines are kept for a drawing, and so many novelties for a gallery.
const FIRST_LINES: usize = 40;
const INFLUENTIAL: usize = 10;

/// How a tree is grown, one game after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HistoryPlan {
    pub order: Order,
    pub depth: usize,
    pub diversity_depth: usize,
    pub seed: u64,
}

/// How a tree grew, as its games were added in some order. It goes with some [`Lines`].
pub struct History {
    pub order: Order,
    /// The lines that the order could not place.
    pub undated: usize,
    /// Whether any line has a date, if only a year.
    pub has_dates: bool,
    /// The first few, for a drawing.
    pub first_lines: Vec<u32>,
    pub growth: Growth,
    /// The most followed novelties in positions that many games had reached before. This leaves
    /// out the first games of a database, in which everything is new.
    pub influential: Vec<Innovation>,
    pub innovations: Innovations,
    pub years: Vec<Year>,
    /// The plies of the openings on which each year's diversity is measured.
    pub diversity_depth: usize,
    /// The number of games to which each year is sampled down for that.
    pub diversity_sample: usize,
}

impl Lines {
    /// The laws of growth alone, which count sequences. `tree` is that of these lines.
    pub fn growth(
        &self,
        tree: &Tree,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<Growth, Cancelled> {
        let timeline = self.timeline(plan);
        let tree = timeline.placed_of(Cow::Borrowed(tree));
        Ok(Measures::of_tree(&tree, &timeline.placed, plan.depth, &mut |_, _| (), progress)?
            .fitted())
    }

    pub fn history(
        &self,
        tree: &Tree,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<History, Failure> {
        let workers = Threads::new(progress);
        let shares = ShareWriter::of_lines(self)?;
        let partition = Partition::new(&workers, shares, self.kind(), self.is_folded());
        History::of(&partition, Cow::Borrowed(tree), self.timeline(plan), plan, progress)
    }

    fn timeline(&self, plan: &HistoryPlan) -> Timeline {
        let mut builder = TimelineBuilder::new(plan, self.games.len());
        for line in self.numbers() {
            let facts = self.facts(line);
            // The corners of one game fall on one day.
            let lot = self.corner(line).map_or(line, |_| self.game(line));
            builder.push(Dating { date: facts.date, time: facts.time, lot });
        }
        builder.finish()
    }
}

impl Partition<'_> {
    /// With only those of the lines that it names. The shares must have their credits.
    pub fn history(
        &self,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<(Lines, History), Failure> {
        if self.lines() >= u32::MAX.into() {
            return Err(Failure::TooManyGames);
        }
        let archive = self.archive()?;
        let mut timeline = TimelineBuilder::new(plan, self.lines() as usize);
        for share in &archive.shares {
            progress.step("ordering the games", share.first_line as u64, Some(self.lines()))?;
            for (credit, lot) in Credit::all(&share.credits.open()?).zip(share.first_line as u32..)
            {
                let credit = credit?;
                timeline.push(Dating { date: credit.date(), time: credit.time(), lot });
            }
        }
        let timeline = timeline.finish();

        let mut history = History::of(self, Cow::Owned(self.tree()?), timeline, plan, progress)?;
        let mut lines = history.excerpt(&archive)?;
        lines.left_out = self.left_out();
        history.innovations.archive = Some(archive);
        Ok((lines, history))
    }

    /// It outlasts the workers.
    fn archive(&self) -> Result<Archive, Failure> {
        let spill = Spill::default();
        let keep = |parcel: &Parcel| match parcel.is_remote() {
            true => spill.put(parcel.open()?.into_owned()),
            false => Ok(parcel.clone()),
        };
        let shares = self.numbered_shares().map(|(first_line, share)| {
            Ok(KeptShare {
                first_line: first_line as usize,
                count: share.count as usize,
                lines: keep(&share.lines)?,
                credits: keep(&share.credits)?,
            })
        });
        let shares = shares.collect::<Result<_, Failure>>()?;
        Ok(Archive { kind: self.kind, plan: LinePlan::whole_games(self.fold), shares })
    }
}

impl History {
    fn of(
        partition: &Partition<'_>,
        tree: Cow<'_, Tree>,
        timeline: Timeline,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        progress.step("growing the tree", 0, None)?;
        let tree = timeline.placed_of(tree);
        let mut by_year = YearlySums::new(&tree, &timeline, plan.diversity_depth);
        let diversity_sample = by_year.common_sample_size();
        by_year.measure_diversity(diversity_sample, plan.seed);

        let mut known_plies = vec![None; timeline.lines()];
        let note = &mut |line: u32, branching: Novelty| {
            known_plies[line as usize] = Some(branching.depth as u16);
        };
        let measures = Measures::of_tree(&tree, &timeline.placed, plan.depth, note, progress)?;
        drop(tree);
        let growth = measures.fitted();

        // With the colours swapped, the same sequence is another position.
        if partition.shares.iter().any(|share| share.has_swaps) {
            timeline.placed.iter().for_each(|&line| known_plies[line as usize] = Some(0));
        }
        let novelties = Novelties::find(partition, &timeline, move |line| known_plies[line])?;
        let innovations = Innovations::of(novelties, &timeline)?;

        let fewest_predecessors = (growth.measures.games / 1000).clamp(5, 30) as u32;
        let is_in_known_position =
            |new: &&Innovation| new.novelty.predecessors >= fewest_predecessors;
        Ok(Self {
            order: plan.order,
            undated: timeline.lines() - timeline.placed.len(),
            has_dates: timeline.has_dates(),
            first_lines: timeline.placed.iter().copied().take(FIRST_LINES).collect(),
            growth,
            influential: innovations
                .followed()
                .iter()
                .filter(is_in_known_position)
                .take(INFLUENTIAL)
                .copied()
                .collect(),
            years: by_year.finish(&timeline, &innovations.all),
            innovations,
            diversity_depth: plan.diversity_depth,
            diversity_sample,
        })
    }

    /// Fetches the first lines and the influential ones, and gives them their numbers there.
    fn excerpt(&mut self, archive: &Archive) -> Result<Lines, Failure> {
        let mut named = Vec::new();
        for line in
            self.first_lines.iter_mut().chain(self.influential.iter_mut().map(|new| &mut new.line))
        {
            if !named.contains(line) {
                named.push(*line);
            }
            *line = named.iter().take_while(|&known| known != line).count() as u32;
        }

        let mut excerpt = None;
        let fetched = archive.fetch(&mut named.into_iter(), &mut |lines| {
            excerpt = Some(lines);
            Ok(())
        });
        fetched.map_err(|error| Failure::Workers(error.to_string()))?;
        Ok(excerpt.expect("so few lines are one run"))
    }
}
