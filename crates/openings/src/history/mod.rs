//! Games in the order in which they were played: who brought what, and how each year looked.
//!
//! Only a few numbers for each line are in memory at once. The moves stay in a [`PartitionedLines`].

mod archive;
mod innovations;
pub(crate) mod novelties;
mod others;
mod survey;
mod timeline;
mod years;

use std::borrow::Cow;

use moveweave_numerics::tree::Tree;
use moveweave_numerics::tree::growth::{FirstNewVertex, Growth, GrowthMeasures};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::scores::ScoredGames;

use self::archive::{Archive, KeptShare};
use self::novelties::Novelties;
use self::survey::Survey;
use self::timeline::TimelineBuilder;
use crate::workers::{ThreadWorkers, WorkerError};
use crate::{GameTime, Lines, Order, PartitionedLines, ShardWriter};

pub(crate) use innovations::most_followed_first;
pub use innovations::{Innovation, Innovations};
pub use others::OtherGames;
pub use years::YearDiversity;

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
pub struct GrowthHistory {
    pub order: Order,
    /// The lines that the order could not place.
    pub undated: usize,
    /// The lines that have only a year or a month, and fell at random within it.
    pub placed_at_random: usize,
    /// Whether any line has a date, if only a year.
    pub has_dates: bool,
    /// The first few, for a drawing.
    pub first_lines: Vec<u32>,
    pub growth: Growth,
    /// The lines that are not selected, and count when novelties are judged.
    pub other_lines: usize,
    /// The most followed novelties that have at least `fewest_predecessors`. This leaves out the
    /// first games of a database, in which everything is new.
    pub influential: Vec<Innovation>,
    pub fewest_predecessors: u32,
    /// Novelties were sought within so many plies.
    pub depth: usize,
    pub innovations: Innovations,
    pub years: Vec<YearDiversity>,
    /// The plies of the openings on which each year's diversity is measured.
    pub diversity_depth: usize,
    /// The number of games to which each year is sampled down for that.
    pub diversity_sample: usize,
}

impl Lines {
    /// Fits the laws of growth alone, without errors. `tree` is that of these lines.
    pub fn growth(
        &self,
        tree: &Tree,
        scored: &ScoredGames,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<Growth, Cancelled> {
        let mut timeline = TimelineBuilder::new(plan, self.games.len());
        for line in self.numbers() {
            timeline
                .push_selected(GameTime::new(&self.facts(line), scored[self.game(line)].lot), 0);
        }
        let timeline = timeline.finish();
        let tree = timeline.placed_of(Cow::Borrowed(tree));
        Ok(GrowthMeasures::of_tree(&tree, &timeline.placed, plan.depth, &mut |_, _| (), progress)?
            .fitted())
    }

    pub fn history(
        &self,
        tree: &Tree,
        scored: &ScoredGames,
        others: Option<&OtherGames>,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<GrowthHistory, WorkerError> {
        let workers = ThreadWorkers::new(progress);
        let partition = PartitionedLines {
            scoring: scored.scoring.clone(),
            ..PartitionedLines::new(
                &workers,
                ShardWriter::of_lines(self)?,
                self.kind(),
                self.plan(),
            )
        };
        let survey =
            partition.survey(&KeptShare::all(&partition.shares)?, others, plan, progress)?;
        GrowthHistory::of(&partition, Cow::Borrowed(tree), survey, others, plan, progress)
    }
}

impl PartitionedLines<'_> {
    /// Returns the history with only the lines that it names. The shares must have their credits.
    pub fn history(
        &self,
        others: Option<&OtherGames>,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<(Lines, GrowthHistory), WorkerError> {
        let shares = KeptShare::all(&self.shares)?;
        let survey = self.survey(&shares, others, plan, progress)?;
        let tree = Cow::Owned(self.tree()?);
        let mut history = GrowthHistory::of(self, tree, survey, others, plan, progress)?;

        let archive = Archive { kind: self.kind, plan: self.plan, shares };
        let mut lines = history.excerpt(&archive)?;
        lines.left_out = self.left_out();
        history.innovations.archive = Some(archive);
        Ok((lines, history))
    }
}

impl GrowthHistory {
    fn of(
        partition: &PartitionedLines<'_>,
        tree: Cow<'_, Tree>,
        survey: Survey,
        others: Option<&OtherGames>,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<Self, WorkerError> {
        progress.step("growing the tree", 0, None)?;
        let Survey { timeline, clusters, halves, diversities, diversity_sample } = survey;
        let tree = timeline.placed_of(tree);
        let mut known_plies = vec![None; timeline.selected];
        let note = &mut |line: u32, branching: FirstNewVertex| {
            known_plies[line as usize] = Some(branching.depth as u16);
        };
        let growth = GrowthMeasures::of_tree(&tree, &timeline.placed, plan.depth, note, progress)?
            .fitted()
            .with_errors(&tree, &timeline.placed, &halves, progress)?;
        drop((tree, halves));

        // With the colours swapped, the same sequence is another position.
        if partition.shares.iter().any(|share| share.has_swaps) {
            timeline.placed.iter().for_each(|&line| known_plies[line as usize] = Some(0));
        }
        let other_shares = others.map_or(&[][..], |others| &others.shares);
        let novelties =
            Novelties::find(partition, other_shares, &timeline, known_plies, plan.depth)?;
        let innovations = Innovations::of(novelties, &timeline)?;

        let other_lines = timeline.others();
        let fewest_predecessors =
            ((timeline.placed.len() + other_lines) / 1000).clamp(5, 30) as u32;
        let influential = innovations.followed().iter();
        let influential = influential.filter(|new| new.novelty.predecessors >= fewest_predecessors);
        Ok(Self {
            order: plan.order,
            undated: timeline.selected - timeline.placed.len(),
            placed_at_random: timeline.placed_at_random,
            has_dates: timeline.has_dates(),
            first_lines: timeline.placed.iter().copied().take(FIRST_LINES).collect(),
            growth,
            other_lines,
            influential: influential.take(INFLUENTIAL).copied().collect(),
            fewest_predecessors,
            depth: plan.depth,
            years: years::years(&timeline, &innovations.all, &clusters, &diversities),
            innovations,
            diversity_depth: plan.diversity_depth,
            diversity_sample,
        })
    }

    /// Fetches the first lines and the influential ones, and gives them their numbers there.
    fn excerpt(&mut self, archive: &Archive) -> Result<Lines, WorkerError> {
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
        fetched.map_err(|error| WorkerError::Workers(error.to_string()))?;
        Ok(excerpt.expect("so few lines are one run"))
    }
}
