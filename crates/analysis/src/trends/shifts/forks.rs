//! The common stations of two spans' lines, and what was chosen at each.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_openings::{LineKind, LinePlan, Lines};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::PASS;
use moveweave_rules::{Color, GameKind, Move};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use super::{BeforeAfter, DateSpan};
use crate::contrast::{MOST_PLIES, least_line_count};
use crate::trends::paths::{Key, START, Sameness, common_keys};

/// One thread's task, after which it hears of a cancellation.
const GAMES_A_TASK: usize = 2048;

/// Some games of one span as lines.
struct Batch {
    is_after: bool,
    lines: Lines,
    paths: Vec<Vec<Key>>,
}

/// A line's move at a common station.
#[derive(Debug, Clone, Copy)]
pub struct Choice {
    from: Key,
    pub to: Key,
    batch: u32,
    line: u32,
    /// The moves before it.
    depth: u8,
    pub is_after: bool,
    pub game: GameId,
    pub mover: Color,
}

pub struct Forks {
    pub kind: LineKind,
    pub lines: BeforeAfter<u64>,
    /// A rarer move is not tested.
    least: usize,
    batches: Vec<Batch>,
    /// By station, and then by where they lead.
    choices: Vec<Choice>,
}

impl Forks {
    pub fn new(
        selection: &Selection,
        spans: &BeforeAfter<DateSpan>,
        plan: LinePlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let before = spans.before.games.par_chunks(GAMES_A_TASK).map(|games| (games, false));
        let after = spans.after.games.par_chunks(GAMES_A_TASK).map(|games| (games, true));
        let batches = before.chain(after).map(|(games, is_after)| {
            progress.check()?;
            Ok(Batch::new(selection, games, is_after, plan))
        });
        let batches = batches.collect::<Result<Vec<_>, Cancelled>>()?;

        let mut lines = BeforeAfter::default();
        for batch in &batches {
            *lines.side_mut(batch.is_after) += batch.paths.len() as u64;
        }
        let least = least_line_count(lines.before + lines.after) as usize;
        let mut common = common_keys(batches.iter().flat_map(|batch| &batch.paths), least);
        common.insert(START);

        let numbered = batches.par_iter().enumerate();
        let choices = numbered.flat_map_iter(|(number, batch)| {
            batch.choices(number as u32, |station| common.contains(&station))
        });
        let mut choices: Vec<_> = choices.collect();
        choices.par_sort_unstable_by_key(|choice| (choice.from, choice.to));

        let kind = LineKind { game: selection.kind(), corner: plan.corner };
        Ok(Self { kind, lines, least, batches, choices })
    }

    /// All the choices at each station.
    pub fn stations(&self) -> impl ParallelIterator<Item = &[Choice]> {
        self.choices.par_chunk_by(|a, b| a.from == b.from)
    }

    /// Those of a station's choices that are one move, for each move that is worth a test.
    pub fn common_moves<'a>(&'a self, station: &'a [Choice]) -> impl Iterator<Item = &'a [Choice]> {
        // In a corner, a pass only says that the other side came back first.
        let is_move =
            |choice| self.kind.game == GameKind::Chess || self.line(choice).last() != Some(&PASS);
        let moves = station.chunk_by(|a, b| a.to == b.to);
        moves.filter(move |choices| choices.len() >= self.least && is_move(&choices[0]))
    }

    /// The order of moves by which most of these choices came about.
    pub fn commonest_line(&self, choices: &[Choice]) -> Vec<Move> {
        let mut counts = HashMap::<&[Move], usize>::default();
        choices.iter().for_each(|choice| *counts.entry(self.line(choice)).or_default() += 1);
        let commonest = counts.into_iter().min_by_key(|&(moves, count)| (Reverse(count), moves));
        commonest.map(|(moves, _)| moves.to_vec()).unwrap_or_default()
    }

    fn line(&self, choice: &Choice) -> &[Move] {
        &self.batches[choice.batch as usize].lines.moves(choice.line)[..=choice.depth.into()]
    }
}

impl Batch {
    fn new(selection: &Selection, games: &[GameId], is_after: bool, plan: LinePlan) -> Self {
        let lines = Lines::to_depth(selection.subset(games.to_vec()), plan, MOST_PLIES);
        let paths = Sameness::of(plan).paths(&lines, MOST_PLIES);
        Self { is_after, paths, lines }
    }

    /// A line that comes back to a station has only its first choice there.
    fn choices(&self, number: u32, is_common: impl Fn(Key) -> bool) -> Vec<Choice> {
        let mut choices = Vec::<Choice>::new();
        for (line, path) in (0..).zip(&self.paths) {
            let of_line = choices.len();
            let stations = [START].into_iter().chain(path.iter().copied());
            for (depth, (from, &to)) in (0..).zip(stations.zip(path)) {
                let is_new = || choices[of_line..].iter().all(|earlier| earlier.from != from);
                if is_common(from) && is_new() && !self.lines.is_setup_stone(line, depth.into()) {
                    choices.push(Choice {
                        from,
                        to,
                        batch: number,
                        line,
                        depth,
                        is_after: self.is_after,
                        game: self.lines.game(line),
                        mover: self.lines.mover(line, depth.into()),
                    });
                }
            }
        }
        choices
    }
}
