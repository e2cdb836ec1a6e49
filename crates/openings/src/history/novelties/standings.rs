//! The steps of a share, which knows how far the search for each of its lines' novelties has come.

use moveweave_numerics::random::mix;
use moveweave_rules::{GameMoves, KeyedReplay, Move};
use serde::{Deserialize, Serialize};

use super::Replayer;
use super::shard::{Arrival, Filters, read_answers, shard_of};
use crate::partition::Batch;
use crate::workers::{Message, MessageHandle, WorkerError, encode};
use crate::{DatedNovelty, MinuteRange, PositionVisits, find_novelty};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Standing {
    /// The line's place in time. An ignored line has none.
    pub rank: Option<u32>,
    pub minutes: MinuteRange,
    pub inquiry: Inquiry,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Inquiry {
    /// The positions up to this ply have been reached before.
    Open(u16),
    /// About the position at `known` and so many after it, which leaves some more.
    Asked {
        known: u16,
        plies: u16,
        left: u16,
    },
    Found(DatedNovelty),
    Closed,
}

/// What a share needs to make sense of its answers.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    standings: Vec<Standing>,
    /// The shard of each question.
    routes: Vec<u32>,
}

impl Replayer {
    /// From the one before the first move.
    #[inline]
    fn positions(self, moves: &[Move], is_swapped: bool) -> impl Iterator<Item = u64> {
        let usual = GameMoves::from_start(self.kind, moves);
        let first_player = if is_swapped { !usual.first_player } else { usual.first_player };
        // A folded key, the least of eight, is not even by itself.
        KeyedReplay::new(GameMoves { first_player, ..usual }, self.fold)
            .map(|position| mix(position.key.0))
    }
}

pub fn ask(
    mut standings: Vec<Standing>,
    lines: &Batch,
    replayer: Replayer,
    reach: u16,
    shards: usize,
) -> Vec<Message> {
    let mut messages = vec![Message::new(); shards];
    let mut routes = Vec::new();
    for (standing, (line, moves)) in standings.iter_mut().zip(lines.iter()) {
        let Standing { rank: Some(rank), minutes, inquiry: Inquiry::Open(known) } = *standing
        else {
            continue;
        };
        let unknown = (moves.len() as u16).min(replayer.depth) - known;
        let plies = unknown.min(reach);
        standing.inquiry = Inquiry::Asked { known, plies, left: unknown - plies };

        let positions = replayer.positions(&moves[..usize::from(known + plies)], line.is_swapped);
        for position in positions.skip(known.into()) {
            let shard = shard_of(position, shards);
            Arrival { position, rank, first_minute: minutes.first }.write(&mut messages[shard]);
            routes.push(shard as u32);
        }
    }
    messages.push(encode(&Receipt { standings, routes }));
    messages
}

/// Nearly all the time of a history goes here.
pub fn sight(
    standings: &[Standing],
    lines: &Batch,
    replayer: Replayer,
    filters: &[&[u8]],
) -> Vec<Message> {
    let shards = filters.len();
    let filters = Filters::new(filters);
    let mut messages = vec![Message::new(); shards];
    let mut positions = Vec::new();
    let mut sent = Vec::new();
    for (standing, (line, moves)) in standings.iter().zip(lines.iter()) {
        let Some(rank) = standing.rank else { continue };
        positions.clear();
        for position in replayer.positions(moves, line.is_swapped) {
            filters.prefetch(position);
            positions.push(position);
        }

        sent.clear();
        // A bit for each position that was sent, which mostly saves looking through them.
        let mut marks = 0u128;
        for &position in positions.iter().filter(|&&position| filters.may_have(position)) {
            let mark = 1 << (position >> 20 & 127);
            if marks & mark == 0 || !sent.contains(&position) {
                marks |= mark;
                sent.push(position);
                let arrival = Arrival { position, rank, first_minute: standing.minutes.first };
                arrival.write(&mut messages[shard_of(position, shards)]);
            }
        }
    }
    messages
}

pub fn settle(receipt: Receipt, answers: &[MessageHandle]) -> Result<Vec<Message>, WorkerError> {
    let Receipt { mut standings, routes } = receipt;
    let opened = answers.iter().map(|parcel| parcel.open()).collect::<Result<Vec<_>, _>>()?;
    let mut by_shard: Vec<_> = opened.iter().map(|message| read_answers(message)).collect();
    let mut answers = routes
        .into_iter()
        .map(|shard| by_shard[shard as usize].next().unwrap_or(PositionVisits::NONE));

    let mut plies_left = 0;
    let mut own = Vec::new();
    for standing in &mut standings {
        let Inquiry::Asked { known, plies, left } = standing.inquiry else { continue };
        own.extend(answers.by_ref().take(usize::from(plies) + 1));

        standing.inquiry = match find_novelty(known.into(), own.drain(..), standing.minutes) {
            Some(novelty) => Inquiry::Found(novelty),
            None if left == 0 => Inquiry::Closed,
            None => {
                plies_left += u64::from(left);
                Inquiry::Open(known + plies)
            }
        };
    }
    Ok(vec![encode(&standings), encode(&plies_left)])
}
