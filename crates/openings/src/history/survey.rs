//! One pass over the lines of a history, for their dates, players and openings.

use std::collections::BTreeMap;

use moveweave_numerics::tree::Halves;
use moveweave_numerics::{ClusterId, Estimate};
use moveweave_progress::Progress;

use super::archive::KeptShare;
use super::timeline::{self, Timeline, TimelineBuilder};
use super::{HistoryPlan, OtherGames, others, years};
use crate::workers::WorkerError;
use crate::{LineKind, PartitionedLines, PeriodOpenings};

/// What a history needs of each selected line besides its moves.
pub(super) struct Survey {
    pub timeline: Timeline,
    pub clusters: Vec<[ClusterId; 2]>,
    pub halves: Halves,
    pub diversities: BTreeMap<u16, Estimate>,
    pub diversity_sample: usize,
}

impl PartitionedLines<'_> {
    /// `selected` are this partition's shares.
    pub(super) fn survey(
        &self,
        selected: &[KeptShare],
        others: Option<&OtherGames>,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<Survey, WorkerError> {
        let other_shares = KeptShare::all(others.map_or(&[], |others| &others.shares))?;
        let other_lines: usize = other_shares.iter().map(|share| share.count).sum();
        let lines = self.lines() as usize;
        if lines + other_lines >= timeline::UNDATED as usize {
            return Err(WorkerError::TooManyGames);
        }
        let counterparts = others.map(|_| others::counterparts(selected, &other_shares));
        let counterparts = counterparts.transpose()?.unwrap_or_default();

        let kind = LineKind { game: self.kind, corner: self.plan.corner };
        let mut timeline = TimelineBuilder::new(plan, lines + other_lines);
        let mut clusters = Vec::with_capacity(lines);
        let mut members = Vec::with_capacity(lines);
        let mut openings = BTreeMap::<u16, PeriodOpenings>::new();
        let mut place_in_input = 0;
        for share in selected {
            progress.step("ordering the games", share.first_line as u64, Some(self.lines()))?;
            share.visit(|lines| {
                let games = lines.chunk_by(|a, b| kind.corner.is_some() && a.is_of_same_game(b));
                for of_game in games {
                    let dating = of_game[0].dating();
                    let scored = self.scoring.score(&of_game[0].pairing);
                    for _ in of_game {
                        let counterpart = counterparts.get(clusters.len()).copied().flatten();
                        place_in_input = place_in_input.max(counterpart.unwrap_or(0));
                        timeline.push_selected(dating, place_in_input);
                        clusters.push(scored.clusters);
                        members.push(self.scoring.halves(&scored, plan.seed) as u16);
                    }
                    if let Some(date) = dating.date.filter(|_| dating.is_placed_by(plan.order)) {
                        let keys = of_game.iter().map(|line| {
                            kind.opening_key(line.moves, plan.diversity_depth, self.plan.fold)
                        });
                        openings.entry(date.year()).or_default().add(keys, scored.clusters);
                    }
                }
            })?;
        }
        let (diversities, diversity_sample) = years::diversities(openings);

        let mut is_selected = vec![false; other_lines];
        counterparts.into_iter().flatten().for_each(|line| is_selected[line as usize] = true);
        for share in &other_shares {
            progress.check()?;
            share.visit(|lines| {
                for (line, number) in lines.iter().zip(share.first_line as u32..) {
                    if is_selected[number as usize] {
                        timeline.push_ignored();
                    } else {
                        let is_known =
                            others.is_some_and(|it| it.is_undated_in_reference(&line.credit));
                        timeline.push_other(line.dating(), number, is_known);
                    }
                }
            })?;
        }
        let halves = Halves { members, give_errors: self.scoring.has_enough_players() };
        Ok(Survey { timeline: timeline.finish(), clusters, halves, diversities, diversity_sample })
    }
}
