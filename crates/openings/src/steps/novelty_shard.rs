//! The novelty search's steps on a shard, which keeps the state of the search for each line.

use std::ops::RangeInclusive;

use moveweave_numerics::prefetch;
use moveweave_numerics::random::mix;
use moveweave_rules::{Game, GameKind, GameMoves, Move, PositionKeyIter};
use serde::{Deserialize, Serialize};

use super::novelty_bucket::{BloomFilter, bucket_of};
use super::novelty_messages::{VisitWriter, read_answers};
use crate::batch::PackedOpeningLines;
use crate::message::{MessageHandle, WorkerError, WorkerMessage, encode};
use crate::{DatedNovelty, GameTimeBounds, PositionVisitCounts, find_novelty};

/// The number of positions by which prefetching runs ahead.
const AHEAD: usize = 24;
/// The limit on the positions that wait for their filters. Tests reach a far lower one.
const MOST_BUFFERED_POSITIONS: usize = if cfg!(test) { 1000 } else { 9 << 20 };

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
    /// The most plies of an open line that this round searches.
    pub(crate) window: u16,
}

impl NoveltyReplayOptions {
    /// Returns the plies of the positions that a line of this length asks about, if it is open.
    #[inline]
    fn queried(self, state: &GameNoveltySearchState, plies: usize) -> Option<RangeInclusive<u16>> {
        let (Some(_), NoveltySearchStatus::Open(known)) = (state.rank, state.status) else {
            return None;
        };
        Some(known..=(plies as u16).min(self.depth).min(known.saturating_add(self.window)))
    }

    #[inline]
    fn line(self, moves: &[Move], is_swapped: bool) -> GameMoves<'_> {
        let usual = GameMoves::from_start(self.kind, moves);
        let first_player = if is_swapped { !usual.first_player } else { usual.first_player };
        GameMoves { first_player, ..usual }
    }

    /// Returns the hashes of a game's positions, starting with the position after `first` moves.
    #[inline]
    fn positions(self, play: GameMoves<'_>, first: usize) -> impl Iterator<Item = u64> {
        // A folded key is the least of eight, so it needs mixing to be uniform.
        PositionKeyIter::from_ply(play, self.fold, first).map(|position| mix(position.key.0))
    }
}

/// Returns each bucket's queries for the next plies of the open lines, and then the shard's
/// [`PendingNoveltyQueries`].
pub fn ask(
    mut states: Vec<GameNoveltySearchState>,
    lines: &PackedOpeningLines,
    replay: NoveltyReplayOptions,
    buckets: usize,
) -> Vec<WorkerMessage> {
    let mut queries = vec![VisitWriter::default(); buckets];
    let mut routes = Vec::new();
    for (index, (state, (line, moves))) in (0..).zip(states.iter_mut().zip(lines.iter())) {
        let Some(queried) = replay.queried(state, moves.len()) else { continue };
        let (known, last) = queried.into_inner();
        let left = (moves.len() as u16).min(replay.depth) - last;
        state.status = NoveltySearchStatus::Asked { known, plies: last - known, left };

        let play = replay.line(&moves[..last.into()], line.is_swapped);
        for position in replay.positions(play, known.into()) {
            let bucket = bucket_of(position, buckets);
            queries[bucket].push(position, index);
            routes.push(bucket as u32);
        }
    }
    let pending = encode(&PendingNoveltyQueries { states, routes });
    queries.into_iter().map(|writer| writer.message).chain([pending]).collect()
}

/// Replays every line, and returns one message for each bucket, which is a range of position
/// hashes. A message lists each line's first visit to the positions that the bucket's Bloom filter
/// lets through, except for those that the line asks about. `states` must be those before [`ask`].
/// The novelty search spends most of its time here.
pub fn replay_lines(
    states: &[GameNoveltySearchState],
    lines: &PackedOpeningLines,
    replay: NoveltyReplayOptions,
    filters: &[&[u8]],
) -> Vec<WorkerMessage> {
    let buckets = filters.len();
    // The positions are sorted into buckets first, so that one small filter is read at a time.
    let usual = (lines.move_count() + lines.len()).min(MOST_BUFFERED_POSITIONS) / buckets;
    let mut by_bucket = Vec::from_iter((0..buckets).map(|_| Vec::with_capacity(usual + usual / 8)));
    let mut visits = vec![VisitWriter::default(); buckets];
    let mut write_visits = |by_bucket: &mut [Vec<ReachedPosition>]| {
        for ((reached, filter), visits) in by_bucket.iter_mut().zip(filters).zip(&mut visits) {
            write_first_visits(reached, BloomFilter::new(filter), visits);
            reached.clear();
        }
    };

    let mut buffered = 0;
    for (index, (state, (line, moves))) in (0..).zip(states.iter().zip(lines.iter())) {
        if state.rank.is_none() {
            continue;
        }
        let queried = replay.queried(state, moves.len());
        let queried = queried.map_or(0..0, |it| (*it.start()).into()..usize::from(*it.end()) + 1);
        let set_up = line.set_up_game(moves);
        let play = set_up.as_ref().map_or(replay.line(moves, line.is_swapped), Game::play);
        for (ply, position) in replay.positions(play, 0).enumerate() {
            let reached = ReachedPosition::new(position, index, queried.contains(&ply));
            let own = &mut by_bucket[bucket_of(position, buckets)];
            own.push(reached);
            // A write that misses the cache would hold up the replay's own writes to the board.
            prefetch(own.as_ptr_range().end.wrapping_add(AHEAD));
        }
        buffered += moves.len() + 1;
        if buffered >= MOST_BUFFERED_POSITIONS {
            write_visits(&mut by_bucket);
            buffered = 0;
        }
    }
    write_visits(&mut by_bucket);
    visits.into_iter().map(|writer| writer.message).collect()
}

/// A position that a line reaches, and whether the line asks about it there.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct ReachedPosition {
    position: u64,
    /// Twice the line's index in its shard, plus 1 for a query.
    line_and_flag: u32,
}

impl ReachedPosition {
    #[inline]
    fn new(position: u64, line: u32, is_query: bool) -> Self {
        Self { position, line_and_flag: line << 1 | u32::from(is_query) }
    }

    #[inline]
    fn line(self) -> u32 {
        self.line_and_flag >> 1
    }

    #[inline]
    fn is_query(self) -> bool {
        self.line_and_flag & 1 == 1
    }
}

/// Encodes each line's first visit to each position that passes the filter and is not its query.
fn write_first_visits(
    reached: &mut [ReachedPosition],
    filter: BloomFilter<'_>,
    visits: &mut VisitWriter,
) {
    // Whether a position passes cannot be predicted, so each is written, and kept only if it does.
    let mut count = 0;
    for index in 0..reached.len() {
        reached.get(index + AHEAD).inspect(|coming| filter.prefetch(coming.position));
        let it = reached[index];
        reached[count] = it;
        count += usize::from(filter.may_have(it.position));
    }

    for of_line in reached[..count].chunk_by_mut(|a, b| a.line() == b.line()) {
        of_line.sort_unstable_by_key(|it| it.position);
        for to_one in of_line.chunk_by(|a, b| a.position == b.position) {
            if !to_one.iter().any(|it| it.is_query()) {
                visits.push(to_one[0].position, to_one[0].line());
            }
        }
    }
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
