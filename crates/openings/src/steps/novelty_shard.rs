//! The novelty search's steps on a shard, which keeps the state of the search for each line.

use moveweave_numerics::random::mix;
use moveweave_rules::{Game, GameKind, GameMoves, Move, PositionKeyIter};
use serde::{Deserialize, Serialize};

use super::novelty_bucket::{BloomFilters, DatedPositionVisit, bucket_of, read_answers};
use crate::batch::PackedOpeningLines;
use crate::message::{MessageHandle, WorkerError, WorkerMessage, encode};
use crate::{DatedNovelty, GameTimeBounds, PositionVisitCounts, find_novelty};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct GameNoveltySearchState {
    /// The line's rank in time, or `None` for an ignored line.
    pub rank: Option<u32>,
    pub minutes: GameTimeBounds,
    pub status: NoveltySearchStatus,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum NoveltySearchStatus {
    /// The line's positions up to this ply are known to have been reached before.
    Open(u16),
    /// The positions at ply `known` and the next `plies` are being queried. `left` plies remain.
    Asked {
        known: u16,
        plies: u16,
        left: u16,
    },
    Found(DatedNovelty),
    Closed,
}

/// The state that a shard keeps between sending its queries and reading their answers.
#[derive(Serialize, Deserialize)]
pub struct PendingNoveltyQueries {
    states: Vec<GameNoveltySearchState>,
    /// The bucket that each query was sent to.
    routes: Vec<u32>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct NoveltyReplayOptions {
    pub(crate) kind: GameKind,
    pub(crate) fold: bool,
    /// The number of plies within which novelties are sought.
    pub(crate) depth: u16,
}

impl NoveltyReplayOptions {
    #[inline]
    fn line(self, moves: &[Move], is_swapped: bool) -> GameMoves<'_> {
        let usual = GameMoves::from_start(self.kind, moves);
        let first_player = if is_swapped { !usual.first_player } else { usual.first_player };
        GameMoves { first_player, ..usual }
    }

    /// Returns the hashes of a game's positions, starting with the position before the first move.
    #[inline]
    fn positions(self, play: GameMoves<'_>) -> impl Iterator<Item = u64> {
        // A folded key is the least of eight, so it needs mixing to be uniform.
        PositionKeyIter::new(play, self.fold).map(|position| mix(position.key.0))
    }
}

/// Returns each bucket's queries for the next `window` plies of the open lines, and then the
/// shard's [`PendingNoveltyQueries`].
pub fn ask(
    mut states: Vec<GameNoveltySearchState>,
    lines: &PackedOpeningLines,
    replay: NoveltyReplayOptions,
    window: u16,
    buckets: usize,
) -> Vec<WorkerMessage> {
    let mut messages = vec![WorkerMessage::new(); buckets];
    let mut routes = Vec::new();
    for (state, (line, moves)) in states.iter_mut().zip(lines.iter()) {
        let (Some(rank), NoveltySearchStatus::Open(known)) = (state.rank, state.status) else {
            continue;
        };
        let first_minute = state.minutes.first;
        let unknown = (moves.len() as u16).min(replay.depth) - known;
        let plies = unknown.min(window);
        state.status = NoveltySearchStatus::Asked { known, plies, left: unknown - plies };

        let play = replay.line(&moves[..usize::from(known + plies)], line.is_swapped);
        for position in replay.positions(play).skip(known.into()) {
            let bucket = bucket_of(position, buckets);
            DatedPositionVisit { position, rank, first_minute }.write(&mut messages[bucket]);
            routes.push(bucket as u32);
        }
    }
    messages.push(encode(&PendingNoveltyQueries { states, routes }));
    messages
}

/// Replays every line, and returns one message for each bucket, which is a range of position
/// hashes. A message lists each line's first visit to the positions that the bucket's Bloom filter
/// lets through. The novelty search spends nearly all its time here.
pub fn replay_lines(
    states: &[GameNoveltySearchState],
    lines: &PackedOpeningLines,
    replay: NoveltyReplayOptions,
    filters: &[&[u8]],
) -> Vec<WorkerMessage> {
    let buckets = filters.len();
    let filters = BloomFilters::new(filters);
    let mut messages = vec![WorkerMessage::new(); buckets];
    let mut positions = Vec::new();
    let mut sent = Vec::new();
    for (state, (line, moves)) in states.iter().zip(lines.iter()) {
        let Some(rank) = state.rank else { continue };
        positions.clear();
        let set_up = line.set_up_game(moves);
        let play = set_up.as_ref().map_or(replay.line(moves, line.is_swapped), Game::play);
        for position in replay.positions(play) {
            filters.prefetch(position);
            positions.push(position);
        }

        sent.clear();
        // `marks` has a bit set for each sent position, which mostly saves searching `sent`.
        let mut marks = 0u128;
        for &position in positions.iter().filter(|&&position| filters.may_have(position)) {
            let mark = 1 << (position >> 20 & 127);
            if marks & mark == 0 || !sent.contains(&position) {
                marks |= mark;
                sent.push(position);
                let visit =
                    DatedPositionVisit { position, rank, first_minute: state.minutes.first };
                visit.write(&mut messages[bucket_of(position, buckets)]);
            }
        }
    }
    messages
}

/// Applies the answers, and returns the new states and the number of plies left to search.
pub fn settle(
    pending: PendingNoveltyQueries,
    answers: &[MessageHandle],
) -> Result<Vec<WorkerMessage>, WorkerError> {
    let PendingNoveltyQueries { mut states, routes } = pending;
    let opened = answers.iter().map(|handle| handle.open()).collect::<Result<Vec<_>, _>>()?;
    let mut by_bucket: Vec<_> = opened.iter().map(|message| read_answers(message)).collect();
    let mut answers = routes
        .into_iter()
        .map(|bucket| by_bucket[bucket as usize].next().unwrap_or(PositionVisitCounts::NONE));

    let mut plies_left = 0;
    let mut own = Vec::new();
    for state in &mut states {
        let NoveltySearchStatus::Asked { known, plies, left } = state.status else { continue };
        own.extend(answers.by_ref().take(usize::from(plies) + 1));

        state.status = match find_novelty(known.into(), own.drain(..), state.minutes) {
            Some(novelty) => NoveltySearchStatus::Found(novelty),
            None if left == 0 => NoveltySearchStatus::Closed,
            None => {
                plies_left += u64::from(left);
                NoveltySearchStatus::Open(known + plies)
            }
        };
    }
    Ok(vec![encode(&states), encode(&plies_left)])
}
