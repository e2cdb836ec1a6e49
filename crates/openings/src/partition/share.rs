//! The lines of some consecutive games, as they are gathered and as they are kept.

use std::sync::Arc;

use moveweave_rules::go::Symmetry;
use moveweave_store::GameView;
use moveweave_store::scores::{Pairing, ScoringCounts};

use super::Batch;
use super::credit::{Credit, Credits};
use super::trunk::SAMPLE_A_PART;
use crate::lines::{for_each_corner_line, is_swapped};
use crate::workers::{Message, MessageHandle, Spill, WorkerError, append, take};
use crate::{ExcludedLines, LinePlan, Lines};

/// The first shares are small, so that a few games still keep some threads busy. They then grow,
/// since every share sends a piece to every part.
const FEWEST_MOVES: usize = 1 << 19;
const MOST_MOVES: usize = 1 << 23;
const SHARES_A_DOUBLING: usize = 16;

/// How games become the lines of a share.
#[derive(Debug, Clone, Copy)]
pub struct ShardPlan {
    pub plan: LinePlan,
    /// Whether to keep who played each game, and when.
    pub credits: bool,
}

/// A share in the making.
#[derive(Default)]
pub struct ShardBuilder {
    lines: Batch,
    credits: Credits,
    left_out: ExcludedLines,
    /// The counts include the games that are left out.
    counts: ScoringCounts,
}

impl ShardBuilder {
    pub fn add(&mut self, game: &impl GameView, gathering: ShardPlan) {
        let (play, pairing) = (game.play(), Pairing::of(game));
        self.counts.add(&pairing);
        let lines_before = self.lines.len();
        let LinePlan { fold, corner } = gathering.plan;
        if let Some(corner) = corner {
            let left_out = &mut self.left_out;
            for_each_corner_line(play, corner, fold, usize::MAX, left_out, |origin, line| {
                let pairing = pairing.swapped_if(is_swapped(origin.first_color, play.kind));
                self.lines.add(line.iter().copied(), pairing, false);
            });
        } else if self.left_out.admits(play) {
            let is_swapped = is_swapped(play.first_player, play.kind);
            let pairing = pairing.swapped_if(is_swapped);
            let moves = play.moves.iter().copied();
            match play.kind.size().filter(|_| fold) {
                Some(size) => {
                    let turn = Symmetry::fold(play.moves, size);
                    self.lines.add(moves.map(|mv| turn.apply(mv, size)), pairing, is_swapped);
                }
                None => self.lines.add(moves, pairing, is_swapped),
            }
        }

        if gathering.credits {
            let credit = Credit::new(
                game.file().value(),
                game.game_index(),
                game.player_names(),
                &game.facts(),
            );
            (lines_before..self.lines.len()).for_each(|_| self.credits.add(credit));
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.lines.append(&later.lines);
        self.credits.append(&later.credits);
        self.left_out.merge(later.left_out);
        self.counts.merge(&later.counts);
    }

    /// What [`LineShard::open`] takes. The sample suits a share that is split into so many parts.
    pub fn into_messages(self, parts: usize) -> [Message; 3] {
        let counts = (self.lines.len() as u64, self.left_out, self.lines.has_swaps(), &self.counts);
        let mut summary = append(&counts, Vec::new());
        summary.extend(self.lines.sample(SAMPLE_A_PART * parts).encode());
        [self.lines.encode(), self.credits.into_message(), summary]
    }
}

pub struct LineShard {
    pub(crate) lines: MessageHandle,
    pub(crate) credits: MessageHandle,
    pub(crate) count: u64,
    pub(super) left_out: ExcludedLines,
    pub(crate) has_swaps: bool,
    pub(super) sample: Batch,
    /// Only the sum of these over all shares means anything.
    pub(super) counts: ScoringCounts,
}

impl LineShard {
    pub fn open([lines, credits, summary]: [MessageHandle; 3]) -> Result<Self, WorkerError> {
        let summary = summary.open()?;
        let mut summary = &*summary;
        let (count, left_out, has_swaps, counts) = take(&mut summary)?;
        let mut sample = Batch::default();
        sample.append_message(summary)?;
        Ok(Self { lines, credits, count, left_out, has_swaps, sample, counts })
    }
}

/// Cuts lines into shares that lie on this machine.
#[derive(Default)]
pub struct ShardWriter {
    spill: Spill,
    shares: Vec<LineShard>,
    portion: ShardBuilder,
    earlier_moves: usize,
}

impl ShardWriter {
    pub(crate) fn of_lines(lines: &Lines) -> Result<Vec<LineShard>, WorkerError> {
        let mut writer = Self::default();
        for line in lines.numbers() {
            let game = lines.selection.game(lines.game(line));
            let pairing = Pairing::of(&game).swapped_if(lines.swaps_colors(line));
            let is_swapped = lines.corner(line).is_none() && lines.swaps_colors(line);
            writer.portion.lines.add(lines.moves(line).iter().copied(), pairing, is_swapped);
            let credit = Credit::new(game.file_name(), game.game_index(), [None; 2], &game.facts());
            writer.portion.credits.add(credit);
            writer.close_if_full()?;
        }
        writer.finish()
    }

    pub fn append(&mut self, later: &ShardBuilder) -> Result<(), WorkerError> {
        self.portion.append(later);
        self.close_if_full()
    }

    pub fn finish(mut self) -> Result<Vec<LineShard>, WorkerError> {
        self.close()?;
        Ok(self.shares)
    }

    fn close_if_full(&mut self) -> Result<(), WorkerError> {
        let enough = (self.earlier_moves / SHARES_A_DOUBLING).clamp(FEWEST_MOVES, MOST_MOVES);
        if self.portion.lines.move_count() < enough {
            return Ok(());
        }
        // The last share takes the counts of all, so that each player is in memory once.
        let counts = std::mem::take(&mut self.portion.counts);
        self.close()?;
        self.portion.counts = counts;
        Ok(())
    }

    fn close(&mut self) -> Result<(), WorkerError> {
        self.earlier_moves += self.portion.lines.move_count();
        let [lines, credits, summary] = std::mem::take(&mut self.portion).into_messages(1);
        let parcels = [self.spill.put(lines)?, self.spill.put(credits)?, Arc::new(summary)];
        self.shares.push(LineShard::open(parcels)?);
        Ok(())
    }
}
