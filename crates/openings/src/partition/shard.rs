//! Builds and stores shards, each of which has the lines of some consecutive games.

use std::sync::Arc;

use moveweave_rules::go::BoardSymmetry;
use moveweave_store::GameView;
use moveweave_store::scores::{GamePairingAndWinner, ScoreModelFitCounts};

use super::citation::{GameCitation, GameCitationEncoder};
use crate::batch::PackedOpeningLines;
use crate::lines::{for_each_corner_line, is_swapped};
use crate::message::{MessageHandle, WorkerError, WorkerMessage, encode, take};
use crate::spill::WorkerMessageStore;
use crate::steps::partitioner::SAMPLE_A_PART;
use crate::{ExcludedOpeningCounts, Lines, OpeningLinePlan};

/// The moves in each of the first shards, which are small so that few games keep threads busy.
/// Later shards grow, because every shard sends a message to every part.
const FEWEST_MOVES: usize = 1 << 19;
const MOST_MOVES: usize = 1 << 23;
const SHARDS_A_DOUBLING: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct OpeningShardOptions {
    pub plan: OpeningLinePlan,
    /// Whether to keep each game's citation: its file, players and date.
    pub citations: bool,
}

/// A builder that collects the lines of consecutive games into a shard.
#[derive(Default)]
pub struct OpeningShardBuilder {
    lines: PackedOpeningLines,
    citations: GameCitationEncoder,
    left_out: ExcludedOpeningCounts,
    /// The counts for scoring, which include the games that are left out.
    counts: ScoreModelFitCounts,
}

impl OpeningShardBuilder {
    pub fn add(&mut self, game: &impl GameView, options: OpeningShardOptions) {
        let (play, pairing) = (game.play(), GamePairingAndWinner::of(game));
        self.counts.add(&pairing);
        let lines_before = self.lines.len();
        let OpeningLinePlan { fold, corner } = options.plan;
        if let Some(corner) = corner {
            let left_out = &mut self.left_out;
            for_each_corner_line(play, corner, fold, usize::MAX, left_out, |source, line| {
                let pairing = pairing.swapped_if(is_swapped(source.first_color, play.kind));
                self.lines.add(line.iter().copied(), pairing, false);
            });
        } else if self.left_out.admits(play) {
            let is_swapped = is_swapped(play.first_player, play.kind);
            let pairing = pairing.swapped_if(is_swapped);
            match play.kind.size().filter(|_| fold) {
                Some(size) => {
                    let turn = BoardSymmetry::fold(play.moves, size);
                    let moves = play.moves.iter().map(|&mv| turn.apply(mv, size));
                    self.lines.add(moves, pairing, is_swapped);
                }
                None => self.lines.add(play.line(), pairing, is_swapped),
            }
        }

        if options.citations {
            let (file, players) = (game.file().value(), game.player_names());
            let citation = GameCitation::new(file, game.game_index(), players, &game.facts());
            (lines_before..self.lines.len()).for_each(|_| self.citations.add(citation));
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.lines.append(&later.lines);
        self.citations.append(&later.citations);
        self.left_out.merge(later.left_out);
        self.counts.merge(&later.counts);
    }

    /// Encodes the shard as the three messages that [`OpeningLineShard::open`] reads: its lines,
    /// their citations, and a summary with enough sample lines to split the tree into `parts`.
    pub fn into_messages(self, parts: usize) -> [WorkerMessage; 3] {
        let has_swaps = self.lines.lines.iter().any(|line| line.is_swapped);
        let counts = (self.lines.len() as u64, self.left_out, has_swaps, &self.counts);
        let mut summary = encode(&counts);
        summary.extend(self.lines.sample(SAMPLE_A_PART * parts).encode());
        [self.lines.encode(), self.citations.message, summary]
    }
}

/// Handles to the lines of some consecutive games, with a summary and a sample of the lines.
pub struct OpeningLineShard {
    pub(crate) lines: MessageHandle,
    pub(crate) citations: MessageHandle,
    pub(crate) count: u64,
    pub(super) left_out: ExcludedOpeningCounts,
    pub(crate) has_swaps: bool,
    pub(super) sample: PackedOpeningLines,
    /// The counts for scoring. Only their sum over all shards is meaningful.
    pub(super) counts: ScoreModelFitCounts,
}

impl OpeningLineShard {
    pub fn open([lines, citations, summary]: [MessageHandle; 3]) -> Result<Self, WorkerError> {
        let summary = summary.open()?;
        let mut summary = &*summary;
        let (count, left_out, has_swaps, counts) = take(&mut summary)?;
        let mut sample = PackedOpeningLines::default();
        sample.append_message(summary)?;
        Ok(Self { lines, citations, count, left_out, has_swaps, sample, counts })
    }
}

/// A writer that cuts a stream of lines into shards, in memory or in temporary files.
#[derive(Default)]
pub struct OpeningShardWriter {
    spill: WorkerMessageStore,
    shards: Vec<OpeningLineShard>,
    builder: OpeningShardBuilder,
    earlier_moves: usize,
}

impl OpeningShardWriter {
    pub(crate) fn of_lines(lines: &Lines) -> Result<Vec<OpeningLineShard>, WorkerError> {
        let mut writer = Self::default();
        for line in lines.numbers() {
            let game = lines.selection.game(lines.game(line));
            let pairing = GamePairingAndWinner::of(&game).swapped_if(lines.swaps_colors(line));
            let is_swapped = lines.corner(line).is_none() && lines.swaps_colors(line);
            writer.builder.lines.add(lines.moves(line).iter().copied(), pairing, is_swapped);
            let citation =
                GameCitation::new(game.file_name(), game.game_index(), [None; 2], &game.facts());
            writer.builder.citations.add(citation);
            writer.close_if_full()?;
        }
        writer.finish()
    }

    pub fn append(&mut self, later: &OpeningShardBuilder) -> Result<(), WorkerError> {
        self.builder.append(later);
        self.close_if_full()
    }

    pub fn finish(mut self) -> Result<Vec<OpeningLineShard>, WorkerError> {
        self.close()?;
        Ok(self.shards)
    }

    fn close_if_full(&mut self) -> Result<(), WorkerError> {
        let enough = (self.earlier_moves / SHARDS_A_DOUBLING).clamp(FEWEST_MOVES, MOST_MOVES);
        if self.builder.lines.move_count() < enough {
            return Ok(());
        }
        // The last shard takes the counts of all shards, so that each player is in memory once.
        let counts = std::mem::take(&mut self.builder.counts);
        self.close()?;
        self.builder.counts = counts;
        Ok(())
    }

    fn close(&mut self) -> Result<(), WorkerError> {
        self.earlier_moves += self.builder.lines.move_count();
        let [lines, citations, summary] = std::mem::take(&mut self.builder).into_messages(1);
        let handles = [self.spill.put(lines)?, self.spill.put(citations)?, Arc::new(summary)];
        self.shards.push(OpeningLineShard::open(handles)?);
        Ok(())
    }
}
