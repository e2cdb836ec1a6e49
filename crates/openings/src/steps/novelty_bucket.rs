//! The novelty search's steps on a bucket, which gets all queries about and visits to the positions
//! in one range of hashes.

use foldhash::HashMap;
use moveweave_numerics::prefetch;

use crate::PositionVisitCounts;
use crate::message::{MessageHandle, WorkerError, WorkerMessage};
use crate::novelty::UNDATED_RANK;

/// The filter's bits per query, enough to let through only about one in forty other positions.
const FILTER_BITS_A_QUERY: usize = 10;
/// The number of groups into which a bucket's queries are split, so that each fits the cache.
const GROUPS: usize = 128;
const BUFFERED_VISITS: usize = 8192;

/// A line's first visit to a position, with the line's time. A query is the asking line's visit.
#[derive(Clone, Copy)]
pub struct DatedPositionVisit {
    /// The position's key, mixed so that its bits are uniform.
    pub position: u64,
    /// The line's rank in time.
    pub rank: u32,
    /// The first minute in which the line's game can have been played.
    pub first_minute: u32,
}

impl DatedPositionVisit {
    #[inline]
    pub fn write(self, message: &mut WorkerMessage) {
        let times = u128::from(self.first_minute) << 32 | u128::from(self.rank);
        message.extend_from_slice(&(times << 64 | u128::from(self.position)).to_le_bytes());
    }

    fn all(message: &[u8]) -> impl ExactSizeIterator<Item = Self> {
        message.as_chunks().0.iter().map(|&bytes| {
            let bits = u128::from_le_bytes(bytes);
            Self {
                position: bits as u64,
                rank: (bits >> 64) as u32,
                first_minute: (bits >> 96) as u32,
            }
        })
    }
}

/// Decodes a message of answers, which has the visits to each queried position.
pub fn read_answers(message: &[u8]) -> impl Iterator<Item = PositionVisitCounts> {
    message.as_chunks().0.as_chunks().0.iter().map(|words: &[[u8; 4]; 3]| {
        let [earlier, later, first_minute] = words.map(u32::from_le_bytes);
        PositionVisitCounts { earlier, later, first_minute }
    })
}

fn write_answers(answers: impl Iterator<Item = PositionVisitCounts>) -> WorkerMessage {
    let words = answers.map(|it| [it.earlier, it.later, it.first_minute].map(u32::to_le_bytes));
    Vec::from_iter(words).into_flattened().into_flattened()
}

/// Returns a position's bucket, which its top 16 bits choose. The next 32 bits choose its group and
/// a word of the bucket's filter, and the lowest 18 bits choose three bits of that word.
#[inline]
pub fn bucket_of(position: u64, buckets: usize) -> usize {
    ((position >> 48) as usize * buckets) >> 16
}

#[inline]
fn index_in_bucket(position: u64, length: usize) -> usize {
    ((u64::from((position >> 16) as u32) * length as u64) >> 32) as usize
}

#[inline]
fn bits_of(position: u64) -> u64 {
    1 << (position & 63) | 1 << (position >> 6 & 63) | 1 << (position >> 12 & 63)
}

/// The Bloom filters of all buckets, which are read in place because every shard needs them all.
pub struct BloomFilters<'a>(Vec<&'a [[u8; 8]]>);

impl<'a> BloomFilters<'a> {
    pub fn new(messages: &[&'a [u8]]) -> Self {
        Self(messages.iter().map(|message| message.as_chunks().0).collect())
    }

    #[inline]
    fn word(&self, position: u64) -> &[u8; 8] {
        let words = self.0[bucket_of(position, self.0.len())];
        &words[index_in_bucket(position, words.len())]
    }

    /// Prefetches a filter word. Doing so during a replay hides the wait better than batching does.
    #[inline]
    pub fn prefetch(&self, position: u64) {
        prefetch(self.word(position));
    }

    #[inline]
    pub fn may_have(&self, position: u64) -> bool {
        bits_of(position) & !u64::from_le_bytes(*self.word(position)) == 0
    }
}

pub fn filter(queries: &[MessageHandle]) -> Result<WorkerMessage, WorkerError> {
    let mut positions = Vec::new();
    for of_shard in queries {
        positions.extend(DatedPositionVisit::all(&of_shard.open()?).map(|query| query.position));
    }
    let mut words = vec![0u64; positions.len() * FILTER_BITS_A_QUERY / 64 + 1];
    let length = words.len();
    for position in positions {
        words[index_in_bucket(position, length)] |= bits_of(position);
    }
    Ok(words.into_iter().flat_map(u64::to_le_bytes).collect())
}

/// Returns a message for each shard, with the answers to the shard's queries in their order.
pub fn answer(
    queries: &[MessageHandle],
    visits: &[MessageHandle],
) -> Result<Vec<WorkerMessage>, WorkerError> {
    let mut asked = vec![Vec::new(); GROUPS];
    let mut indices = 0..;
    let mut counts = Vec::new();
    for of_shard in queries {
        let of_shard = of_shard.open()?;
        counts.push(DatedPositionVisit::all(&of_shard).len());
        for (visit, index) in DatedPositionVisit::all(&of_shard).zip(&mut indices) {
            asked[index_in_bucket(visit.position, GROUPS)]
                .push(NumberedNoveltyQuery { visit, index });
        }
    }

    let mut groups: Vec<_> = asked.into_iter().map(NoveltyQueryCounters::new).collect();
    for of_shard in visits {
        for visit in DatedPositionVisit::all(&of_shard.open()?) {
            groups[index_in_bucket(visit.position, GROUPS)].add(visit);
        }
    }

    let mut answers = vec![PositionVisitCounts::NONE; counts.iter().sum()];
    groups.into_iter().for_each(|group| group.answer(&mut answers));
    let mut answers = answers.into_iter();
    let message = |count| write_answers(answers.by_ref().take(count));
    Ok(counts.into_iter().map(message).collect())
}

#[derive(Clone, Copy)]
struct NumberedNoveltyQuery {
    visit: DatedPositionVisit,
    /// The query's index among all queries of the bucket.
    index: u32,
}

/// The queries about some positions, and the counts of the visits to those positions so far.
struct NoveltyQueryCounters {
    positions: HashMap<u64, PositionNoveltyQueries>,
    /// The rank in time of each query. The queries are sorted by position and then by rank.
    ranks: Vec<u32>,
    /// The index and the first minute of each query.
    askers: Vec<(u32, u32)>,
    /// The number of visits that are earlier than each query, but not than the query before it.
    gaps: Vec<u32>,
    uncounted: Vec<DatedPositionVisit>,
}

/// The range of a group's queries about one position, and totals of the position's visits.
struct PositionNoveltyQueries {
    first: u32,
    end: u32,
    /// The rank of the latest query. Most visits are later, and need no search of the queries.
    last_rank: u32,
    /// The number of visits by dated lines.
    visits: u32,
    /// The two smallest first minutes of all visits, one of which may be the asking line's own.
    first_minutes: [u32; 2],
}

impl NoveltyQueryCounters {
    fn new(mut queries: Vec<NumberedNoveltyQuery>) -> Self {
        queries.sort_unstable_by_key(|it| {
            u128::from(it.visit.position) << 32 | u128::from(it.visit.rank)
        });
        let mut positions = HashMap::default();
        positions.reserve(queries.len());
        let mut end = 0;
        for about_one in queries.chunk_by(|a, b| a.visit.position == b.visit.position) {
            let DatedPositionVisit { position, rank: last_rank, .. } =
                about_one[about_one.len() - 1].visit;
            let first = end;
            end += about_one.len() as u32;
            let first_minutes = [u32::MAX; 2];
            let asked = PositionNoveltyQueries { first, end, last_rank, visits: 0, first_minutes };
            positions.insert(position, asked);
        }
        let (ranks, askers) =
            queries.iter().map(|it| (it.visit.rank, (it.index, it.visit.first_minute))).unzip();
        Self { positions, ranks, askers, gaps: vec![0; queries.len()], uncounted: Vec::new() }
    }

    #[inline]
    fn add(&mut self, visit: DatedPositionVisit) {
        self.uncounted.push(visit);
        if self.uncounted.len() == BUFFERED_VISITS {
            self.count();
        }
    }

    fn count(&mut self) {
        for DatedPositionVisit { position, rank, first_minute } in self.uncounted.drain(..) {
            let Some(asked) = self.positions.get_mut(&position) else { continue };
            asked.visits += u32::from(rank != UNDATED_RANK);
            let [least, next] = asked.first_minutes;
            asked.first_minutes = [least.min(first_minute), next.min(least.max(first_minute))];
            if rank < asked.last_rank {
                let first = asked.first as usize;
                let askers = &self.ranks[first..asked.end as usize];
                self.gaps[first + askers.partition_point(|&asker| asker <= rank)] += 1;
            }
        }
    }

    /// Writes each answer at the index of its query.
    fn answer(mut self, answers: &mut [PositionVisitCounts]) {
        self.count();
        for asked in self.positions.into_values() {
            let PositionNoveltyQueries { first, end, visits, .. } = asked;
            let [least, next] = asked.first_minutes;
            let mut earlier = 0;
            for query in first as usize..end as usize {
                earlier += self.gaps[query];
                let (index, own_minute) = self.askers[query];
                let first_minute = if own_minute == least { next } else { least };
                answers[index as usize] =
                    PositionVisitCounts { earlier, later: visits - earlier - 1, first_minute };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_count_the_visits_before_and_after_each_query() {
        use moveweave_numerics::random::mix;

        // One position has more visits than are buffered at a time.
        let lines = 0..3 * BUFFERED_VISITS as u32;
        let visits_of = |rank| {
            let first_minute = (mix(u64::from(rank)) % 9000) as u32;
            [0, 1 + u64::from(rank) % 500].map(|at| DatedPositionVisit {
                position: mix(at),
                rank,
                first_minute,
            })
        };
        let visits = Vec::from_iter(lines.rev().flat_map(visits_of));
        let queries = Vec::from_iter(visits.iter().copied().step_by(97));
        let in_shards = |all: &[DatedPositionVisit]| {
            Vec::from_iter(all.chunks(all.len().div_ceil(3)).map(|of_shard| -> MessageHandle {
                let mut message = WorkerMessage::new();
                of_shard.iter().for_each(|visit| visit.write(&mut message));
                std::sync::Arc::new(message)
            }))
        };

        let answers = answer(&in_shards(&queries), &in_shards(&visits)).unwrap().concat();
        let naive = queries.iter().map(|own| {
            let others =
                visits.iter().filter(|it| it.position == own.position && it.rank != own.rank);
            PositionVisitCounts {
                earlier: others.clone().filter(|other| other.rank < own.rank).count() as u32,
                later: others.clone().filter(|other| other.rank > own.rank).count() as u32,
                first_minute: others.map(|other| other.first_minute).min().unwrap(),
            }
        });
        assert_eq!(Vec::from_iter(read_answers(&answers)), Vec::from_iter(naive));
    }
}
