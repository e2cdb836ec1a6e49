//! The tree of sequences of any tokens, and how it grew. Sequences have no positions, so a novelty
//! is the first token that leaves the tree of the earlier sequences.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use moveweave_numerics::tree::growth::{TreeExitPoint, TreeGrowthLaws, TreeGrowthMeasures};
use moveweave_numerics::tree::{PrefixTree, RandomGameHalves};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameKind;
use moveweave_store::scores::ScoredGames;

use super::chronology::GameChronologyBuilder;
use super::{OpeningNovelty, TreeGrowthOptions, YearDiversity, years};
use crate::{GameDateTime, Lines, Order, PeriodOpenings};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedTokenPrefix {
    pub depth: usize,
    pub text: String,
    pub sequences: usize,
}

#[derive(Debug, Clone)]
pub struct SequenceGrowthHistory {
    pub order: Order,
    /// The number of sequences that lack the date that the order needs.
    pub undated: usize,
    /// The number of sequences that have only a year or a month, and got a random day within it.
    pub placed_at_random: usize,
    pub growth: TreeGrowthLaws,
    /// The novelties, most followed first.
    pub innovations: Vec<OpeningNovelty>,
    pub years: Vec<YearDiversity>,
}

impl Lines {
    /// Returns the `top` most shared prefixes of each length from 1 to `depth`.
    pub fn shared_prefixes(
        &self,
        tree: &PrefixTree,
        depth: usize,
        top: usize,
    ) -> Vec<SharedTokenPrefix> {
        let mut shared = Vec::new();
        tree.for_each_shared(depth, |vertex, _| {
            if vertex.depth > 0 {
                shared.push(vertex);
            }
        });
        shared.sort_by_key(|vertex| (vertex.depth, Reverse(vertex.games())));

        shared
            .chunk_by(|a, b| a.depth == b.depth)
            .flat_map(|level| level.iter().take(top))
            .map(|vertex| SharedTokenPrefix {
                depth: vertex.depth,
                text: self.prefix(tree.games_of(vertex)[0], vertex.depth).text,
                sequences: vertex.games(),
            })
            .collect()
    }

    /// Returns random halves of the players, or of the sequences if they name no player.
    pub fn sequence_halves(&self, scored: &ScoredGames, seed: u64) -> RandomGameHalves {
        if self.selection.iter().all(|sequence| sequence.player_ids() == [None; 2]) {
            return RandomGameHalves::of_independent(self.games.len(), seed);
        }
        let members =
            self.games.iter().map(|&game| scored.scoring.halves(&scored[game], seed) as u16);
        RandomGameHalves {
            members: members.collect(),
            give_errors: scored.scoring.has_enough_players(),
        }
    }

    pub fn sequence_history(
        &self,
        scored: &ScoredGames,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<SequenceGrowthHistory, Cancelled> {
        let mut chronology = GameChronologyBuilder::new(options, self.games.len());
        let clusters = Vec::from_iter(self.games.iter().map(|&game| scored[game].clusters));
        let mut openings = BTreeMap::<u16, PeriodOpenings>::new();
        for (line, &clusters) in self.numbers().zip(&clusters) {
            let time = GameDateTime::new(&self.facts(line), scored[self.game(line)].lot);
            chronology.push_selected(time, 0);
            if let Some(date) = time.date.filter(|_| time.is_placed_by(options.order)) {
                let key = self.opening_key(line, options.diversity_depth);
                openings.entry(date.year()).or_default().add([key].into_iter(), clusters);
            }
        }
        let chronology = chronology.finish();

        let (tree, placed) = (chronology.placed_of(Cow::Owned(self.tree())), &chronology.placed);
        let mut innovations = Vec::new();
        let note = &mut |line, novelty: TreeExitPoint| {
            if (novelty.depth as usize) < options.depth {
                innovations.push(OpeningNovelty { line, novelty, is_certain: true });
            }
        };
        let growth = TreeGrowthMeasures::of_tree(&tree, placed, options.depth, note, progress)?;
        let halves = self.sequence_halves(scored, options.seed);
        let growth = growth.fitted().with_errors(&tree, placed, halves, progress)?;
        innovations
            .sort_unstable_by_key(|it| (Reverse(it.novelty.followers), chronology.rank(it.line)));

        let (diversities, _) = years::diversities(openings);
        Ok(SequenceGrowthHistory {
            order: options.order,
            undated: chronology.selected - placed.len(),
            placed_at_random: chronology.placed_at_random,
            growth,
            years: years::years(
                GameKind::Sequence,
                &chronology,
                &innovations,
                &clusters,
                &diversities,
            ),
            innovations,
        })
    }
}
