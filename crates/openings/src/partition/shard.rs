//! Builds and stores shards, each of which has the lines of some consecutive games.

use std::sync::Arc;

use moveweave_rules::GameMoves;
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

pub(super) fn moves_in_next_shard(earlier_moves: usize) -> usize {
    (earlier_moves / SHARDS_A_DOUBLING).clamp(FEWEST_MOVES, MOST_MOVES)
}

#[derive(Debug, Clone, Copy)]
pub struct OpeningShardOptions {
    pub plan: OpeningLinePlan,
    /// Whether to keep each game's citation: its file, players and date.
    pub citations: bool,
}

/// A builder that collects the lines of consecutive games into a shard.
#[derive(Default)]
pub struct OpeningShardBuilder {
    pub(super) lines: PackedOpeningLines,
    pub(super) citations: GameCitationEncoder,
    left_out: ExcludedOpeningCounts,
    /// The counts for scoring, which include the games that are left out.
    pub(super) counts: ScoreModelFitCounts,
    /// The games that were set up, which are no lines but count as earlier games of novelties.
    set_up: Option<Box<Self>>,
}

impl OpeningShardBuilder {
    pub fn add(&mut self, game: &impl GameView, options: OpeningShardOptions) {
        let (pairing, lines_before) = (GamePairingAndWinner::of(game), self.lines.len());
        self.counts.add(&pairing);
        self.add_lines(game.play(), pairing, options.plan);
        if options.citations {
            if options.plan.corner.is_none() && game.play().has_setup() {
                self.add_set_up(game, lines_before);
            }
            self.cite(game, lines_before);
        }
    }

    /// Adds a game's lines, without its citation or its counts for scoring.
    pub(super) fn add_lines(
        &mut self,
        play: GameMoves<'_>,
        pairing: GamePairingAndWinner,
        OpeningLinePlan { fold, corner }: OpeningLinePlan,
    ) {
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
    }

    /// Gives a game's citation to each line after the first `lines_before`.
    pub(super) fn cite(&mut self, game: &impl GameView, lines_before: usize) {
        let (file, players) = (game.file().value(), game.player_names());
        let citation = GameCitation::new(file, game.game_index(), players, &game.facts());
        (lines_before..self.lines.len()).for_each(|_| self.citations.add(citation));
    }

    fn add_set_up(&mut self, game: &impl GameView, lines_before: usize) {
        let Self { lines, citations, .. } = &mut **self.set_up.get_or_insert_default();
        lines.add_set_up(game.play(), GamePairingAndWinner::of(game), lines_before as u64);
        let file = game.file().value();
        citations.add(GameCitation::new(file, game.game_index(), [None; 2], &game.facts()));
    }

    fn move_count(&self) -> usize {
        self.lines.move_count() + self.set_up.as_ref().map_or(0, |set_up| set_up.move_count())
    }

    pub fn append(&mut self, later: &Self) {
        if let Some(theirs) = &later.set_up {
            let own = self.set_up.get_or_insert_default();
            let first = own.lines.len();
            own.append(theirs);
            own.lines.lines[first..].iter_mut().for_each(|it| it.number += self.lines.len() as u64);
        }
        self.lines.append(&later.lines);
        self.citations.append(&later.citations);
        self.left_out.merge(later.left_out);
        self.counts.merge(&later.counts);
    }

    /// Encodes the shard as the three messages that [`OpeningLineShard::open`] reads: its lines,
    /// their citations, and a summary with enough sample lines to split the tree into `parts`.
    pub fn into_messages(self, parts: usize) -> [WorkerMessage; 3] {
        let has_swaps = self.lines.lines.iter().any(|line| line.is_swapped);
        let set_up = self.set_up.map(|set_up| set_up.into_messages(0));
        let sizes = [self.lines.len(), self.lines.move_count()].map(|size| size as u64);
        let counts = (sizes, self.left_out, has_swaps, &self.counts, set_up);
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
    pub(crate) moves: u64,
    pub(super) left_out: ExcludedOpeningCounts,
    pub(crate) has_swaps: bool,
    pub(super) sample: PackedOpeningLines,
    /// The counts for scoring. Only their sum over all shards is meaningful.
    pub(super) counts: ScoreModelFitCounts,
    /// The games among these that were set up, which are kept on this machine.
    pub(crate) set_up: Option<Box<Self>>,
}

impl OpeningLineShard {
    pub fn open([lines, citations, summary]: [MessageHandle; 3]) -> Result<Self, WorkerError> {
        let summary = summary.open()?;
        let mut summary = &*summary;
        let ([count, moves], left_out, has_swaps, counts, set_up) = take(&mut summary)?;
        let open = |messages: [WorkerMessage; 3]| Self::open(messages.map(|it| Arc::new(it) as _));
        let set_up = Option::map(set_up, open).transpose()?.map(Box::new);
        let mut sample = PackedOpeningLines::default();
        sample.append_message(summary)?;
        Ok(Self { lines, citations, count, moves, left_out, has_swaps, sample, counts, set_up })
    }

    pub(super) fn spill_set_up_games(
        &mut self,
        to: &WorkerMessageStore,
    ) -> Result<(), WorkerError> {
        if let Some(set_up) = &mut self.set_up {
            for handle in [&mut set_up.lines, &mut set_up.citations] {
                *handle = to.put(handle.open()?.into_owned())?;
            }
        }
        Ok(())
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
        let set_up =
            lines.selection.iter().filter(|it| !lines.are_corners() && it.start().has_setup());
        for game in set_up {
            writer.builder.add_set_up(&game, lines.games.partition_point(|&id| id < game.id()));
        }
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
        if self.builder.move_count() < moves_in_next_shard(self.earlier_moves) {
            return Ok(());
        }
        // The last shard takes the counts of all shards, so that each player is in memory once.
        let counts = std::mem::take(&mut self.builder.counts);
        self.close()?;
        self.builder.counts = counts;
        Ok(())
    }

    fn close(&mut self) -> Result<(), WorkerError> {
        self.earlier_moves += self.builder.move_count();
        let [lines, citations, summary] = std::mem::take(&mut self.builder).into_messages(1);
        let handles = [self.spill.put(lines)?, self.spill.put(citations)?, Arc::new(summary)];
        let mut shard = OpeningLineShard::open(handles)?;
        shard.spill_set_up_games(&self.spill)?;
        self.shards.push(shard);
        Ok(())
    }
}
