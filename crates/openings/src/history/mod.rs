//! Grows a tree in the order of play, to find each game's novelty and each year's diversity.
//!
//! Only a few numbers per line are in memory at once. The moves stay in a [`ShardedOpeningLines`].

mod chronology;
mod earlier_games;
mod inputs;
mod line_store;
mod novelties;
mod novelty_search;
mod others;
mod sequences;
mod years;

use std::borrow::Cow;

use moveweave_numerics::tree::PrefixTree;
use moveweave_numerics::tree::growth::{TreeExitPoint, TreeGrowthLaws, TreeGrowthMeasures};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::scores::ScoredGames;

use self::chronology::GameChronologyBuilder;
use self::inputs::TreeGrowthInputs;
use self::line_store::{LocalOpeningLineShard, OpeningLineStore};
use crate::workers::{ThreadWorkers, WorkerError};
use crate::{GameDateTime, LineId, Lines, OpeningShardWriter, Order, ShardedOpeningLines};

pub use chronology::TreeGrowthOptions;
pub use earlier_games::{EarlierGames, EarlierGamesQuery};
pub use novelties::{Novelties, OpeningNovelty};
pub use others::ReferenceAndInputLines;
pub use sequences::{SequenceGrowthHistory, SharedTokenPrefix};
pub use years::YearDiversity;

/// The number of the earliest lines that are kept for a drawing.
const FIRST_LINES: usize = 40;
/// The number of influential novelties that are kept for a gallery.
const INFLUENTIAL: usize = 10;

/// The growth of a tree as its games were added in some order. The ids of lines in a history refer
/// to the [`Lines`] that it was made from or returned with.
pub struct TreeGrowthHistory {
    pub order: Order,
    /// The number of lines that lack the date that the order needs.
    pub undated: usize,
    /// The number of lines that have only a year or a month, and got a random day within it.
    pub placed_at_random: usize,
    /// Whether any line has a date, even one that is only a year.
    pub has_dates: bool,
    /// The earliest few lines, for a drawing.
    pub first_lines: Vec<LineId>,
    pub growth: TreeGrowthLaws,
    /// The number of lines that are not selected, but count when novelties are judged.
    pub other_lines: usize,
    /// The most followed novelties that have at least `fewest_predecessors`. The limit leaves out
    /// the first games of a database, in which everything is new.
    pub influential: Vec<OpeningNovelty>,
    pub fewest_predecessors: u32,
    /// The number of plies within which novelties were sought.
    pub depth: usize,
    pub innovations: Novelties,
    pub years: Vec<YearDiversity>,
    /// The length in plies of the openings on which each year's diversity is measured.
    pub diversity_depth: usize,
    /// The number of games that are sampled from each year to measure its diversity.
    pub diversity_sample: usize,
}

impl Lines {
    /// Fits only the laws of growth, without errors. `tree` must be the tree of these lines.
    pub fn growth(
        &self,
        tree: &PrefixTree,
        scored: &ScoredGames,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<TreeGrowthLaws, Cancelled> {
        let mut chronology = GameChronologyBuilder::new(options, self.games.len());
        for line in self.numbers() {
            let time = GameDateTime::new(&self.facts(line), scored[self.game(line)].lot);
            chronology.push_selected(time, 0);
        }
        let chronology = chronology.finish();
        let tree = chronology.placed_of(Cow::Borrowed(tree));
        TreeGrowthMeasures::of_tree_below(
            self.kind().start_depth(),
            &tree,
            &chronology.placed,
            options.depth,
            &mut |_, _| (),
            progress,
        )
        .map(|measures| measures.fitted())
    }

    pub fn history(
        &self,
        tree: &PrefixTree,
        scored: &ScoredGames,
        others: Option<&ReferenceAndInputLines>,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<TreeGrowthHistory, WorkerError> {
        let workers = ThreadWorkers::new(progress);
        let shards = OpeningShardWriter::of_lines(self)?;
        let mut sharded = ShardedOpeningLines::new(&workers, shards, self.kind(), self.plan());
        sharded.scoring = scored.scoring.clone();
        sharded.require_room_for_novelties(others, options.depth)?;
        let shards = LocalOpeningLineShard::all(&sharded.shards)?;
        let inputs = sharded.growth_inputs(&shards, others, options, progress)?;
        TreeGrowthHistory::of(&sharded, Cow::Borrowed(tree), inputs, others, options, progress)
    }
}

impl ShardedOpeningLines<'_> {
    /// Returns the history, and only the lines that it shows. The shards must have citations.
    pub fn history(
        &self,
        others: Option<&ReferenceAndInputLines>,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<(Lines, TreeGrowthHistory), WorkerError> {
        self.require_room_for_novelties(others, options.depth)?;
        let shards = LocalOpeningLineShard::all(&self.shards)?;
        let inputs = self.growth_inputs(&shards, others, options, progress)?;
        let tree = Cow::Owned(self.tree()?);
        let mut history = TreeGrowthHistory::of(self, tree, inputs, others, options, progress)?;

        let store = OpeningLineStore { kind: self.kind, plan: self.plan, shards };
        let mut lines = history.excerpt(&store)?;
        lines.left_out = self.left_out();
        history.innovations.store = Some(store);
        Ok((lines, history))
    }

    /// Fails before any work is done if the search for novelties would run out of room.
    fn require_room_for_novelties(
        &self,
        others: Option<&ReferenceAndInputLines>,
        depth: usize,
    ) -> Result<(), WorkerError> {
        let needed = novelty_search::room_needed(self.all_input(others), self.lines(), depth);
        self.workers.require_room(needed)
    }
}

impl TreeGrowthHistory {
    fn of(
        sharded: &ShardedOpeningLines<'_>,
        tree: Cow<'_, PrefixTree>,
        inputs: TreeGrowthInputs,
        others: Option<&ReferenceAndInputLines>,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<Self, WorkerError> {
        progress.step("growing the tree", 0, None)?;
        let TreeGrowthInputs { chronology, clusters, halves, diversities, diversity_sample } =
            inputs;
        let tree = chronology.placed_of(tree);
        let mut known_plies = vec![None; chronology.selected];
        // Nobody chose a start of Chess960, so its first game has its first move as the novelty.
        let start_depth = sharded.kind.start_depth();
        let note = &mut |line: LineId, exit: TreeExitPoint| {
            known_plies[line as usize] = Some(exit.depth.max(start_depth as u32) as u16);
        };
        let growth = TreeGrowthMeasures::of_tree_below(
            start_depth,
            &tree,
            &chronology.placed,
            options.depth,
            note,
            progress,
        )?
        .fitted()
        .with_errors(&tree, &chronology.placed, halves, progress)?;
        drop(tree);

        // With the colours swapped, the same sequence is another position.
        if sharded.shards.iter().any(|shard| shard.has_swaps) {
            chronology.placed.iter().for_each(|&line| known_plies[line as usize] = Some(0));
        }
        let all = novelty_search::find(
            sharded,
            others,
            &chronology,
            known_plies,
            options.depth.saturating_add(start_depth),
            novelty_search::RoundSizes::USUAL,
        )?;
        let innovations = Novelties { all, store: None };

        let other_lines = chronology.others();
        let fewest_predecessors =
            ((chronology.placed.len() + other_lines) / 1000).clamp(5, 30) as u32;
        let influential = innovations.followed().iter();
        let influential = influential.filter(|new| new.novelty.predecessors >= fewest_predecessors);
        Ok(Self {
            order: options.order,
            undated: chronology.selected - chronology.placed.len(),
            placed_at_random: chronology.placed_at_random,
            has_dates: chronology.has_dates(),
            first_lines: chronology.placed.iter().copied().take(FIRST_LINES).collect(),
            growth,
            other_lines,
            influential: influential.take(INFLUENTIAL).copied().collect(),
            fewest_predecessors,
            depth: options.depth,
            years: years::years(
                sharded.kind,
                &chronology,
                &innovations.all,
                &clusters,
                &diversities,
            ),
            innovations,
            diversity_depth: options.diversity_depth,
            diversity_sample,
        })
    }

    /// Fetches the first lines and the influential lines, and renumbers the history to match.
    fn excerpt(&mut self, store: &OpeningLineStore) -> Result<Lines, WorkerError> {
        let mut named = Vec::new();
        let influential = self.influential.iter_mut().map(|new| &mut new.line);
        for line in self.first_lines.iter_mut().chain(influential) {
            if !named.contains(line) {
                named.push(*line);
            }
            *line = named.iter().take_while(|&known| known != line).count() as LineId;
        }

        let mut excerpt = None;
        let fetched = store.fetch(&mut named.into_iter(), &mut |lines| {
            excerpt = Some(lines);
            Ok(())
        });
        fetched.map_err(|error| WorkerError::Workers(error.to_string()))?;
        Ok(excerpt.expect("so few lines are one run"))
    }
}
