//! Fetches lines back from the shards of a history: the few lines that a report shows, or all lines
//! for the table of novelties.

use std::io;

use moveweave_formats::GameRecord;
use moveweave_rules::chess::{Chess960Start, ChessStart};
use moveweave_rules::{Game, GameKind, Move};
use moveweave_store::Selection;
use moveweave_store::scores::GamePairingAndWinner;
use rayon::prelude::*;

use crate::batch::PackedOpeningLines;
use crate::message::{MessageHandle, WorkerError, WorkerMessage, append, take, transposed};
use crate::partition::GameCitation;
use crate::spill::WorkerMessageStore;
use crate::{GameDateTime, LineId, Lines, OpeningLinePlan, OpeningLineShard};

/// The number of lines that are fetched in one batch, unless that makes too many batches.
const LINES_A_BATCH: usize = 100_000;
const MOST_BATCHES: usize = 512;

/// The shards of a history, from which any of its lines can be fetched again.
pub(super) struct OpeningLineStore {
    pub kind: GameKind,
    pub plan: OpeningLinePlan,
    pub shards: Vec<LocalOpeningLineShard>,
}

/// The lines and citations of a shard, stored on this machine.
pub(super) struct LocalOpeningLineShard {
    pub first_line: usize,
    pub count: usize,
    pub lines: MessageHandle,
    pub citations: MessageHandle,
}

pub(super) struct OpeningLineWithGameInfo<'a> {
    pub moves: &'a [Move],
    /// For a game that was set up, the number of lines before it in its shard.
    pub number: u64,
    pub pairing: GamePairingAndWinner,
    pub citation: GameCitation<'a>,
}

/// A line that is being fetched: its index among the wanted lines, its citation, whether its
/// colours are swapped, and its moves.
type FetchedLine<'a> = (u32, GameCitation<'a>, bool, Vec<Move>);

impl OpeningLineStore {
    /// Calls `receive` with the `wanted` lines, which must be distinct, in their order and in
    /// batches. Each batch numbers its lines from 0. The shards are read only once.
    pub fn fetch(
        &self,
        wanted: &mut dyn ExactSizeIterator<Item = LineId>,
        receive: &mut dyn FnMut(Lines) -> io::Result<()>,
    ) -> io::Result<()> {
        let batch_length = LINES_A_BATCH.max(wanted.len().div_ceil(MOST_BATCHES));
        let batches = wanted.len().div_ceil(batch_length).max(1);
        let mut indices = vec![u32::MAX; self.shards.iter().map(|shard| shard.count).sum()];
        wanted.zip(0..).for_each(|(line, index)| indices[line as usize] = index);

        let spill = WorkerMessageStore::default();
        let messages = self.shards.par_iter().map(|shard| {
            let indices = &indices[shard.first_line..][..shard.count];
            let messages = shard.split_into_batches(indices, batch_length, batches)?;
            messages.into_iter().map(|message| spill.put(message)).collect()
        });
        let messages = messages.collect::<Result<_, WorkerError>>().map_err(io::Error::other)?;
        transposed(messages)
            .iter()
            .try_for_each(|batch| receive(self.lines_of(batch).map_err(io::Error::other)?))
    }

    fn lines_of(&self, batch: &[MessageHandle]) -> Result<Lines, WorkerError> {
        let messages = batch.iter().map(|message| message.open()).collect::<Result<Vec<_>, _>>()?;
        let mut entries = Vec::<FetchedLine<'_>>::new();
        for mut message in messages.iter().map(AsRef::<[u8]>::as_ref) {
            while !message.is_empty() {
                entries.push(take(&mut message)?);
            }
        }
        entries.sort_unstable_by_key(|&(index, ..)| index);

        let records = entries.into_iter().map(|(_, citation, is_swapped, moves)| {
            let mut game = game_of_line(self.kind, moves);
            [game.black, game.white] = citation.players.map(|name| name.map(String::from));
            game.facts.date = citation.date();
            if is_swapped {
                game.first_player = !game.first_player;
            }
            let file = citation.file.unwrap_or_default().into();
            GameRecord { file, game_index: citation.game_index, game }
        });
        Ok(Lines::new(Selection::from_records(self.kind, records), self.plan))
    }
}

/// Returns the game that has this line in a tree.
fn game_of_line(kind: GameKind, mut line: Vec<Move>) -> Game {
    let drawn = line.drain(..kind.start_depth()).find_map(Chess960Start::of_move);
    let chess_start = drawn.map(|start| ChessStart::of_chess960(start).into());
    Game { chess_start, first_player: kind.first_player(), ..Game::new(kind, line) }
}

impl OpeningLineWithGameInfo<'_> {
    pub fn is_of_same_game(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.citation.game_index, it.pairing.lot, it.citation.file);
        key(self) == key(other)
    }

    pub fn time(&self) -> GameDateTime {
        GameDateTime {
            date: self.citation.date(),
            time: self.citation.time(),
            lot: self.pairing.lot,
        }
    }
}

impl LocalOpeningLineShard {
    /// Returns local shards. Shards on a cluster are downloaded, so that they outlast its workers.
    pub fn all(shards: &[OpeningLineShard]) -> Result<Vec<Self>, WorkerError> {
        let spill = WorkerMessageStore::default();
        let keep = |handle: &MessageHandle| match handle.is_remote() {
            true => spill.put(handle.open()?.into_owned()),
            false => Ok(handle.clone()),
        };
        let mut next_line = 0;
        let kept = shards.iter().map(|shard| {
            let (first_line, count) = (next_line, shard.count as usize);
            next_line += count;
            let lines = keep(&shard.lines)?;
            Ok(Self { first_line, count, lines, citations: keep(&shard.citations)? })
        });
        kept.collect()
    }

    /// Calls `receive` once with all lines of the shard.
    pub fn visit(
        &self,
        receive: impl FnOnce(&[OpeningLineWithGameInfo<'_>]),
    ) -> Result<(), WorkerError> {
        let batch = PackedOpeningLines::open(std::slice::from_ref(&self.lines))?;
        let citations = self.citations.open()?;
        let lines = batch.iter().zip(GameCitation::all(&citations));
        let lines = lines.map(|((line, moves), citation)| {
            Ok(OpeningLineWithGameInfo {
                moves,
                number: line.number,
                pairing: line.pairing,
                citation: citation?,
            })
        });
        receive(&lines.collect::<Result<Vec<_>, WorkerError>>()?);
        Ok(())
    }

    /// Encodes the wanted lines for each batch. `indices` has `u32::MAX` for an unwanted line.
    fn split_into_batches(
        &self,
        indices: &[u32],
        batch_length: usize,
        batches: usize,
    ) -> Result<Vec<WorkerMessage>, WorkerError> {
        let mut messages = vec![WorkerMessage::new(); batches];
        if indices.iter().all(|&index| index == u32::MAX) {
            return Ok(messages);
        }
        let batch = PackedOpeningLines::open(std::slice::from_ref(&self.lines))?;
        let citations = self.citations.open()?;
        let lines = batch.iter().zip(GameCitation::all(&citations));
        for (&index, ((line, moves), citation)) in indices.iter().zip(lines) {
            if index != u32::MAX {
                let fetched = (index, citation?, line.is_swapped, moves);
                let message = &mut messages[index as usize / batch_length];
                *message = append(&fetched, std::mem::take(message));
            }
        }
        Ok(messages)
    }
}
