//! Reads the dates, players and openings of a history's lines in one pass.

use std::collections::BTreeMap;

use moveweave_numerics::tree::RandomGameHalves;
use moveweave_numerics::{IntervalEstimate, ObservationClusterId};
use moveweave_progress::Progress;

use super::chronology::{GameChronology, GameChronologyBuilder};
use super::line_store::LocalOpeningLineShard;
use super::{ReferenceAndInputLines, TreeGrowthOptions, others, years};
use crate::message::WorkerError;
use crate::novelty::UNDATED_RANK;
use crate::{LineId, OpeningLineKind, OpeningLineShard, PeriodOpenings, ShardedOpeningLines};

/// The data that a history needs about each selected line, apart from its moves.
pub(super) struct TreeGrowthInputs {
    pub chronology: GameChronology,
    pub clusters: Vec<[ObservationClusterId; 2]>,
    pub halves: RandomGameHalves,
    pub diversities: BTreeMap<u16, IntervalEstimate>,
    pub diversity_sample: usize,
}

impl ShardedOpeningLines<'_> {
    /// Returns the shards that have every game which counts, whether it is selected or not.
    pub(super) fn all_input<'a>(
        &'a self,
        others: Option<&'a ReferenceAndInputLines>,
    ) -> &'a [OpeningLineShard] {
        others.map_or(&self.shards, |others| &others.shards)
    }

    /// Adds the games that were set up to the order of time, each after the line before it.
    fn place_set_up_games(
        &self,
        others: Option<&ReferenceAndInputLines>,
        chronology: &mut GameChronologyBuilder,
    ) -> Result<(), WorkerError> {
        let mut first_line = 0;
        for shard in self.all_input(others) {
            let set_up = shard.set_up.as_deref().map_or(&[][..], std::slice::from_ref);
            for local in LocalOpeningLineShard::all(set_up)? {
                local.visit(|games| {
                    for game in games {
                        let is_known =
                            others.is_some_and(|it| it.is_undated_in_reference(&game.citation));
                        chronology.push_set_up(
                            game.time(),
                            (first_line + game.number) as u32,
                            is_known,
                        );
                    }
                })?;
            }
            first_line += shard.count;
        }
        Ok(())
    }

    /// Reads the inputs from all lines. `selected` must be the local copies of `self.shards`.
    pub(super) fn growth_inputs(
        &self,
        selected: &[LocalOpeningLineShard],
        others: Option<&ReferenceAndInputLines>,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<TreeGrowthInputs, WorkerError> {
        let other_shards = LocalOpeningLineShard::all(others.map_or(&[], |others| &others.shards))?;
        let other_lines: usize = other_shards.iter().map(|shard| shard.count).sum();
        let lines = self.lines() as usize;
        if lines + other_lines >= UNDATED_RANK as usize {
            return Err(WorkerError::TooManyGames);
        }
        let counterparts = others.map(|_| others::counterparts(selected, &other_shards));
        let counterparts = counterparts.transpose()?.unwrap_or_default();

        let kind = OpeningLineKind { game: self.kind, corner: self.plan.corner };
        let mut chronology = GameChronologyBuilder::new(options, lines + other_lines);
        let mut clusters = Vec::with_capacity(lines);
        let mut members = Vec::with_capacity(lines);
        let mut openings = BTreeMap::<u16, PeriodOpenings>::new();
        let mut index_in_input = 0;
        for shard in selected {
            progress.step("ordering the games", shard.first_line as u64, Some(self.lines()))?;
            shard.visit(|lines| {
                let games = lines.chunk_by(|a, b| kind.corner.is_some() && a.is_of_same_game(b));
                for of_game in games {
                    let time = of_game[0].time();
                    let scored = self.scoring.score(&of_game[0].pairing);
                    for _ in of_game {
                        let counterpart = counterparts.get(clusters.len()).copied().flatten();
                        let own = others.is_none().then_some(clusters.len() as LineId);
                        let place = counterpart.or(own).map_or(0, |line| line + 1);
                        index_in_input = index_in_input.max(place);
                        chronology.push_selected(time, index_in_input);
                        clusters.push(scored.clusters);
                        members.push(self.scoring.halves(&scored, options.seed) as u16);
                    }
                    if let Some(date) = time.date.filter(|_| time.is_placed_by(options.order)) {
                        let keys = of_game.iter().map(|line| {
                            kind.opening_key(line.moves, options.diversity_depth, self.plan.fold)
                        });
                        openings.entry(date.year()).or_default().add(keys, scored.clusters);
                    }
                }
            })?;
        }
        let (diversities, diversity_sample) = years::diversities(openings);

        let mut is_selected = vec![false; other_lines];
        counterparts.into_iter().flatten().for_each(|line| is_selected[line as usize] = true);
        for shard in &other_shards {
            progress.check()?;
            shard.visit(|lines| {
                for (line, number) in lines.iter().zip(shard.first_line as LineId..) {
                    if is_selected[number as usize] {
                        chronology.push_ignored();
                    } else {
                        let is_known =
                            others.is_some_and(|it| it.is_undated_in_reference(&line.citation));
                        chronology.push_other(line.time(), number + 1, is_known);
                    }
                }
            })?;
        }
        self.place_set_up_games(others, &mut chronology)?;
        let halves = RandomGameHalves { members, give_errors: self.scoring.has_enough_players() };
        let chronology = chronology.finish();
        Ok(TreeGrowthInputs { chronology, clusters, halves, diversities, diversity_sample })
    }
}
