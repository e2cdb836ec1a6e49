//! The lines of some consecutive games, as they are gathered and as they are kept.

use std::sync::Arc;

use moveweave_rules::Game;
use moveweave_rules::go::Symmetry;
use moveweave_scores::{Pairing, ScoringCounts};

use super::Batch;
use super::credit::{Credit, Credits};
use super::trunk::SAMPLE_A_PART;
use crate::lines::{for_each_corner_line, is_swapped};
use crate::workers::{Failure, Message, Parcel, Spill, append, take};
use crate::{LeftOut, LinePlan, Lines};

/// The first shares are small, so that a few games still keep some threads busy. They then grow,
/// since every share sends a piece to every part.
const FEWEST_MOVES: usize = 1 << 19;
const MOST_MOVES: usize = 1 << 23;
const SHARES_A_DOUBLING: usize = 16;

/// How games become the lines of a share.
#[derive(Debug, Clone, Copy)]
pub struct Gathering {
    pub plan: LinePlan,
    /// Whether to keep who played each game, and when.
    pub credits: bool,
}

/// A share in the making.
#[derive(Default)]
pub struct Portion {
    lines: Batch,
    credits: Credits,
    left_out: LeftOut,
    /// The counts include the games that are left out.
    counts: ScoringCounts,
}

impl Portion {
    pub fn add(&mut self, file: &str, game_index: u64, game: &Game, gathering: Gathering) {
        let pairing = Pairing::of_game(game, game_index);
        self.counts.add(&pairing);
        let lines_before = self.lines.len();
        let LinePlan { fold, corner } = gathering.plan;
        if let Some(corner) = corner {
            let left_out = &mut self.left_out;
            for_each_corner_line(
                game.play(),
                corner,
                fold,
                usize::MAX,
                left_out,
                |origin, line| {
                    let pairing = pairing.swapped_if(is_swapped(origin.first_color, game.kind));
                    self.lines.add(line.iter().copied(), pairing, false);
                },
            );
        } else if self.left_out.admits(game.play()) {
            let is_swapped = is_swapped(game.first_player, game.kind);
            let pairing = pairing.swapped_if(is_swapped);
            let moves = game.moves.iter().copied();
            match game.kind.size().filter(|_| fold) {
                Some(size) => {
                    let turn = Symmetry::fold(&game.moves, size);
                    self.lines.add(moves.map(|mv| turn.apply(mv, size)), pairing, is_swapped);
                }
                None => self.lines.add(moves, pairing, is_swapped),
            }
        }

        if gathering.credits {
            let credit = Credit::new(file, game_index, game.players(), &game.facts);
            (lines_before..self.lines.len()).for_each(|_| self.credits.add(credit));
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.lines.append(&later.lines);
        self.credits.append(&later.credits);
        self.left_out.merge(later.left_out);
        self.counts.merge(&later.counts);
    }

    /// What [`Share::open`] takes. The sample suits a share that is split into so many parts.
    pub fn into_messages(self, parts: usize) -> [Message; 3] {
        let counts = (self.lines.len() as u64, self.left_out, self.lines.has_swaps(), &self.counts);
        let mut summary = append(&counts, Vec::new());
        summary.extend(self.lines.sample(SAMPLE_A_PART * parts).encode());
        [self.lines.encode(), self.credits.into_message(), summary]
    }
}

pub struct Share {
    pub(crate) lines: Parcel,
    pub(crate) credits: Parcel,
    pub(crate) count: u64,
    pub(super) left_out: LeftOut,
    pub(crate) has_swaps: bool,
    pub(super) sample: Batch,
    /// Only the sum of these over all shares means anything.
    pub(super) counts: ScoringCounts,
}

impl Share {
    pub fn open([lines, credits, summary]: [Parcel; 3]) -> Result<Self, Failure> {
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
pub struct ShareWriter {
    spill: Spill,
    shares: Vec<Share>,
    portion: Portion,
    earlier_moves: usize,
}

impl ShareWriter {
    pub(crate) fn of_lines(lines: &Lines) -> Result<Vec<Share>, Failure> {
        let mut writer = Self::default();
        for line in lines.numbers() {
            let game = lines.store.view(lines.game(line));
            let pairing = Pairing::of_shelved(game).swapped_if(lines.swaps_colors(line));
            let is_swapped = lines.corner(line).is_none() && lines.swaps_colors(line);
            writer.portion.lines.add(lines.moves(line).iter().copied(), pairing, is_swapped);
            let credit = Credit::new(game.file_name(), game.game_index(), [None; 2], game.facts());
            writer.portion.credits.add(credit);
            writer.close_if_full()?;
        }
        writer.finish()
    }

    pub fn append(&mut self, later: &Portion) -> Result<(), Failure> {
        self.portion.append(later);
        self.close_if_full()
    }

    pub fn finish(mut self) -> Result<Vec<Share>, Failure> {
        self.close()?;
        Ok(self.shares)
    }

    fn close_if_full(&mut self) -> Result<(), Failure> {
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

    fn close(&mut self) -> Result<(), Failure> {
        self.earlier_moves += self.portion.lines.move_count();
        let [lines, credits, summary] = std::mem::take(&mut self.portion).into_messages(1);
        let parcels = [self.spill.put(lines)?, self.spill.put(credits)?, Arc::new(summary)];
        self.shares.push(Share::open(parcels)?);
        Ok(())
    }
}
