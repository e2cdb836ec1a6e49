//! The steps of a share, which knows how far the search for each of its lines' novelties has come.

use moveweave_numerics::random::mix;
use moveweave_rules::{Move, Play};
use moveweave_tree::growth::Novelty;
use serde::{Deserialize, Serialize};

use super::Replayer;
use super::shard::{Answer, Arrival, Filters, shard_of};
use crate::Replay;
use crate::partition::Batch;
use crate::workers::{Failure, Message, Parcel, encode};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Standing {
    /// The line's place in time, if it has one.
    pub rank: Option<u32>,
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
    Found(Novelty),
    Closed,
}

/// What a share needs to make sense of its answers.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    standings: Vec<Standing>,
    routes: Vec<Route>,
}

/// Of one question.
#[derive(Serialize, Deserialize)]
struct Route {
    shard: u32,
    /// Whether its own line has been in that position before.
    is_return: bool,
}

impl Replayer {
    /// From the one before the first move.
    #[inline]
    fn positions(self, moves: &[Move], is_swapped: bool) -> impl Iterator<Item = u64> {
        let usual = Play::from_start(self.kind, moves);
        let first_player = if is_swapped { !usual.first_player } else { usual.first_player };
        // A folded key, the least of eight, is not even by itself.
        Replay::new(Play { first_player, ..usual }, self.fold).map(|station| mix(station.key))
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
    let mut positions = Vec::new();
    for (standing, (line, moves)) in standings.iter_mut().zip(lines.iter()) {
        let Standing { rank: Some(rank), inquiry: Inquiry::Open(known) } = *standing else {
            continue;
        };
        let unknown = moves.len() as u16 - known;
        let plies = unknown.min(reach);
        standing.inquiry = Inquiry::Asked { known, plies, left: unknown - plies };

        positions.clear();
        positions.extend(replayer.positions(&moves[..usize::from(known + plies)], line.is_swapped));
        for (ply, &position) in positions.iter().enumerate().skip(known.into()) {
            let shard = shard_of(position, shards);
            Arrival { position, rank }.write(&mut messages[shard]);
            routes.push(Route {
                shard: shard as u32,
                is_return: positions[..ply].contains(&position),
            });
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
                Arrival { position, rank }.write(&mut messages[shard_of(position, shards)]);
            }
        }
    }
    messages
}

pub fn settle(receipt: Receipt, answers: &[Parcel]) -> Result<Vec<Message>, Failure> {
    let Receipt { mut standings, routes } = receipt;
    let opened = answers.iter().map(|parcel| parcel.open()).collect::<Result<Vec<_>, _>>()?;
    let mut by_shard: Vec<_> = opened.iter().map(|message| Answer::all(message)).collect();
    let mut answers = routes.into_iter().map(|Route { shard, is_return }| {
        (by_shard[shard as usize].next().unwrap_or_default(), is_return)
    });

    let mut plies_left = 0;
    let mut own = Vec::new();
    for standing in &mut standings {
        let Inquiry::Asked { known, plies, left } = standing.inquiry else { continue };
        own.clear();
        own.extend(answers.by_ref().take(usize::from(plies) + 1));

        let mut steps = (u32::from(known)..).zip(own.array_windows());
        let novelty = steps.find_map(|(depth, &[(before, _), (after, is_return)])| {
            let novelty = Novelty { depth, predecessors: before.earlier, followers: after.later };
            (after.earlier == 0 && !is_return).then_some(novelty)
        });
        standing.inquiry = match novelty {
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
