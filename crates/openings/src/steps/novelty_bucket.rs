//! The novelty search's steps on a bucket, which gets all queries about and visits to the positions
//! in one range of hashes.

use foldhash::HashMap;
use moveweave_numerics::prefetch;

use super::novelty_messages::{
    DatedPositionVisit, LineTime, read_positions, read_visits, write_answers,
};
use crate::PositionVisitCounts;
use crate::message::{MessageHandle, WorkerError, WorkerMessage};
use crate::novelty::UNDATED_RANK;

/// The filter's bits per query, enough to let through only about one in forty other positions.
const FILTER_BITS_A_QUERY: usize = 10;
/// The number of groups into which a bucket's queries are split, so that each fits the cache.
const GROUPS: usize = 128;
const BUFFERED_VISITS: usize = 8192;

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

/// The Bloom filter of a bucket, which is read in place because every shard needs all filters.
pub struct BloomFilter<'a>(&'a [[u8; 8]]);

impl<'a> BloomFilter<'a> {
    pub fn new(message: &'a [u8]) -> Self {
        Self(message.as_chunks().0)
    }

    #[inline]
    fn word(&self, position: u64) -> &[u8; 8] {
        &self.0[index_in_bucket(position, self.0.len())]
    }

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
        positions.extend(read_positions(&of_shard.open()?).map(|(position, _)| position));
    }
    let mut words = vec![0u64; positions.len() * FILTER_BITS_A_QUERY / 64 + 1];
    let length = words.len();
    for position in positions {
        words[index_in_bucket(position, length)] |= bits_of(position);
    }
    Ok(words.into_iter().flat_map(u64::to_le_bytes).collect())
}

/// Returns a message for each shard, with the answers to the shard's queries in their order.
/// Every argument has one message for each shard. A query counts as a visit too.
pub fn answer(
    times: &[&[u8]],
    queries: &[MessageHandle],
    visits: &[MessageHandle],
) -> Result<Vec<WorkerMessage>, WorkerError> {
    let mut asked = vec![Vec::new(); GROUPS];
    let mut total = 0;
    let mut counts = Vec::new();
    for (of_shard, times) in queries.iter().zip(times) {
        let before = total;
        for visit in read_visits(&of_shard.open()?, times) {
            let query = NumberedNoveltyQuery { visit, index: total };
            asked[index_in_bucket(visit.position, GROUPS)].push(query);
            total += 1;
        }
        counts.push((total - before) as usize);
    }

    let mut groups: Vec<_> = asked.into_iter().map(NoveltyQueryCounters::new).collect();
    for (of_shard, times) in visits.iter().zip(times) {
        for visit in read_visits(&of_shard.open()?, times) {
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

impl PositionNoveltyQueries {
    #[inline]
    fn add_to_totals(&mut self, LineTime { rank, first_minute }: LineTime) {
        self.visits += u32::from(rank != UNDATED_RANK);
        let [least, next] = self.first_minutes;
        self.first_minutes = [least.min(first_minute), next.min(least.max(first_minute))];
    }
}

impl NoveltyQueryCounters {
    fn new(mut queries: Vec<NumberedNoveltyQuery>) -> Self {
        queries.sort_unstable_by_key(|it| {
            u128::from(it.visit.position) << 32 | u128::from(it.visit.time.rank)
        });
        let mut positions = HashMap::default();
        positions.reserve(queries.len());
        let mut gaps = Vec::with_capacity(queries.len());
        for about_one in queries.chunk_by(|a, b| a.visit.position == b.visit.position) {
            let DatedPositionVisit { position, time } = about_one[about_one.len() - 1].visit;
            let mut asked = PositionNoveltyQueries {
                first: gaps.len() as u32,
                end: (gaps.len() + about_one.len()) as u32,
                last_rank: time.rank,
                visits: 0,
                first_minutes: [u32::MAX; 2],
            };
            // A line that returns to a position asks again, but has visited only once.
            for of_line in about_one.chunk_by(|a, b| a.visit.time.rank == b.visit.time.rank) {
                gaps.push(u32::from(asked.visits > 0));
                gaps.resize(gaps.len() + of_line.len() - 1, 0);
                asked.add_to_totals(of_line[0].visit.time);
            }
            positions.insert(position, asked);
        }
        let times = queries.iter().map(|query| (query.index, query.visit.time));
        let (ranks, askers) = times.map(|(index, it)| (it.rank, (index, it.first_minute))).unzip();
        Self { positions, ranks, askers, gaps, uncounted: Vec::new() }
    }

    #[inline]
    fn add(&mut self, visit: DatedPositionVisit) {
        self.uncounted.push(visit);
        if self.uncounted.len() == BUFFERED_VISITS {
            self.count();
        }
    }

    fn count(&mut self) {
        for DatedPositionVisit { position, time } in self.uncounted.drain(..) {
            let Some(asked) = self.positions.get_mut(&position) else { continue };
            asked.add_to_totals(time);
            if time.rank < asked.last_rank {
                let first = asked.first as usize;
                let askers = &self.ranks[first..asked.end as usize];
                self.gaps[first + askers.partition_point(|&asker| asker <= time.rank)] += 1;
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
    use std::sync::Arc;

    use moveweave_numerics::random::mix;

    use super::super::novelty_messages::{VisitWriter, read_answers, write_times};
    use super::*;

    #[test]
    fn answers_count_the_visits_before_and_after_each_query() {
        const SHARDS: u32 = 3;
        // One position has more visits than are buffered at a time.
        let lines = BUFFERED_VISITS as u32;
        let time_of = |shard, line| {
            let rank = (lines - 1 - line) * SHARDS + shard;
            LineTime { rank, first_minute: (mix(u64::from(rank)) % 9000) as u32 }
        };

        let (mut all, mut asked) = (Vec::new(), Vec::new());
        let (mut times, mut queries, mut visits) = (Vec::new(), Vec::new(), Vec::new());
        for shard in 0..SHARDS {
            let (mut own_queries, mut own_visits) = <(VisitWriter, VisitWriter)>::default();
            for line in 0..lines {
                let time = time_of(shard, line);
                for position in [0, 1 + u64::from(time.rank) % 5000].map(mix) {
                    all.push((position, time));
                    // Some lines ask about a position twice.
                    let repeats = [97, 194].iter().filter(|&&step| line % step == 0).count();
                    asked.extend(std::iter::repeat_n((position, time), repeats));
                    (0..repeats).for_each(|_| own_queries.push(position, line));
                    if repeats == 0 {
                        own_visits.push(position, line);
                    }
                }
            }
            times.push(write_times((0..lines).map(|line| time_of(shard, line))));
            queries.push(Arc::new(own_queries.message) as MessageHandle);
            visits.push(Arc::new(own_visits.message) as MessageHandle);
        }

        let times = Vec::from_iter(times.iter().map(Vec::as_slice));
        let answers = answer(&times, &queries, &visits).unwrap().concat();
        let naive = Vec::from_iter(asked.iter().map(|&(position, own)| {
            let others = all.iter().filter(|it| it.0 == position && it.1 != own).map(|it| it.1);
            match others.clone().filter(|other| other.rank < own.rank).count() as u32 {
                0 => PositionVisitCounts {
                    earlier: 0,
                    later: others.clone().count() as u32,
                    first_minute: others.map(|other| other.first_minute).min().unwrap(),
                },
                earlier => PositionVisitCounts { earlier, ..PositionVisitCounts::NONE },
            }
        }));
        assert!(naive.iter().filter(|answer| answer.earlier == 0).count() > 20);
        assert_eq!(Vec::from_iter(read_answers(&answers)), naive);
    }
}
