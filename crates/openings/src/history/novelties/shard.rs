//! The steps of a shard, which has every question about some positions and every arrival at them.

use foldhash::HashMap;
use moveweave_numerics::prefetch;

use crate::workers::{Failure, Message, Parcel};

/// Enough that a filter lets through about one in forty of the positions that it lacks.
const FILTER_BITS_A_QUESTION: usize = 10;
/// A shard's questions are answered in groups that fit the cache, for many arrivals at a time.
const GROUPS: usize = 128;
const ARRIVALS_AT_A_TIME: usize = 8192;

/// A line's first visit to a position. A question is the visit of the line that asks.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// Its key, evenly mixed.
    pub position: u64,
    /// The line's place in time.
    pub rank: u32,
}

impl Arrival {
    const BYTES: usize = 12;

    #[inline]
    pub fn write(self, message: &mut Message) {
        let bits = u128::from(self.rank) << 64 | u128::from(self.position);
        message.extend_from_slice(&bits.to_le_bytes()[..Self::BYTES]);
    }

    fn all(message: &[u8]) -> impl ExactSizeIterator<Item = Self> {
        message.as_chunks::<{ Self::BYTES }>().0.iter().map(|&[position @ .., a, b, c, d]| Self {
            position: u64::from_le_bytes(position),
            rank: u32::from_le_bytes([a, b, c, d]),
        })
    }
}

/// The other lines that reached a position, before the one that asked and after it.
#[derive(Clone, Copy, Default)]
pub struct Answer {
    pub earlier: u32,
    pub later: u32,
}

impl Answer {
    pub fn all(message: &[u8]) -> impl Iterator<Item = Self> {
        message.as_chunks().0.iter().map(|&bytes| {
            let bits = u64::from_le_bytes(bytes);
            Self { earlier: bits as u32, later: (bits >> 32) as u32 }
        })
    }

    fn bytes(self) -> [u8; 8] {
        (u64::from(self.later) << 32 | u64::from(self.earlier)).to_le_bytes()
    }
}

/// A position's top bits choose its shard, the next its group and a word of the shard's filter, and
/// the lowest three bits of that word.
#[inline]
pub fn shard_of(position: u64, shards: usize) -> usize {
    ((position >> 48) as usize * shards) >> 16
}

#[inline]
fn place_in_shard(position: u64, places: usize) -> usize {
    ((u64::from((position >> 16) as u32) * places as u64) >> 32) as usize
}

#[inline]
fn bits_of(position: u64) -> u64 {
    1 << (position & 63) | 1 << (position >> 6 & 63) | 1 << (position >> 12 & 63)
}

/// The filters of all shards. They are used as they came, since every share needs them whole.
pub struct Filters<'a>(Vec<&'a [[u8; 8]]>);

impl<'a> Filters<'a> {
    pub fn new(messages: &[&'a [u8]]) -> Self {
        Self(messages.iter().map(|message| message.as_chunks().0).collect())
    }

    #[inline]
    fn word(&self, position: u64) -> &[u8; 8] {
        let words = self.0[shard_of(position, self.0.len())];
        &words[place_in_shard(position, words.len())]
    }

    /// During a replay this hides the wait for memory, which looking up many at once does not.
    #[inline]
    pub fn prefetch(&self, position: u64) {
        prefetch(self.word(position));
    }

    #[inline]
    pub fn may_have(&self, position: u64) -> bool {
        bits_of(position) & !u64::from_le_bytes(*self.word(position)) == 0
    }
}

pub fn filter(questions: &[Parcel]) -> Result<Message, Failure> {
    let mut positions = Vec::new();
    for of_share in questions {
        positions.extend(Arrival::all(&of_share.open()?).map(|question| question.position));
    }
    let mut words = vec![0u64; positions.len() * FILTER_BITS_A_QUESTION / 64 + 1];
    let length = words.len();
    positions
        .into_iter()
        .for_each(|position| words[place_in_shard(position, length)] |= bits_of(position));
    Ok(words.into_iter().flat_map(u64::to_le_bytes).collect())
}

/// For each share, the answers to its questions in their order.
pub fn answer(questions: &[Parcel], arrivals: &[Parcel]) -> Result<Vec<Message>, Failure> {
    let mut asked = vec![Vec::new(); GROUPS];
    let mut numbers = 0..;
    let mut counts = Vec::new();
    for of_share in questions {
        let of_share = of_share.open()?;
        counts.push(Arrival::all(&of_share).len());
        for (Arrival { position, rank }, number) in Arrival::all(&of_share).zip(&mut numbers) {
            asked[place_in_shard(position, GROUPS)].push(Question { position, rank, number });
        }
    }

    let mut groups: Vec<_> = asked.into_iter().map(Group::new).collect();
    for of_share in arrivals {
        for arrival in Arrival::all(&of_share.open()?) {
            groups[place_in_shard(arrival.position, GROUPS)].add(arrival);
        }
    }

    let mut answers = vec![Answer::default(); counts.iter().sum()];
    groups.into_iter().for_each(|group| group.answer(&mut answers));
    let mut answers = answers.into_iter();
    let message = |count| answers.by_ref().take(count).flat_map(Answer::bytes).collect();
    Ok(counts.into_iter().map(message).collect())
}

#[derive(Clone, Copy)]
struct Question {
    position: u64,
    rank: u32,
    /// Among all of the shard.
    number: u32,
}

/// The questions about some positions, and the arrivals there so far.
struct Group {
    positions: HashMap<u64, Asked>,
    /// Of the questions, sorted by position and then by rank.
    ranks: Vec<u32>,
    numbers: Vec<u32>,
    /// For each question, the arrivals before it that no earlier question has.
    gaps: Vec<u32>,
    uncounted: Vec<Arrival>,
}

/// The questions about one position.
struct Asked {
    first: u32,
    end: u32,
    /// Which spares most arrivals a look at the questions.
    last_rank: u32,
    arrivals: u32,
}

impl Group {
    fn new(mut questions: Vec<Question>) -> Self {
        questions.sort_unstable_by_key(|it| u128::from(it.position) << 32 | u128::from(it.rank));
        let mut positions = HashMap::default();
        positions.reserve(questions.len());
        let mut end = 0;
        for about_one in questions.chunk_by(|a, b| a.position == b.position) {
            let Question { position, rank: last_rank, .. } = about_one[about_one.len() - 1];
            let first = end;
            end += about_one.len() as u32;
            positions.insert(position, Asked { first, end, last_rank, arrivals: 0 });
        }
        let (ranks, numbers) = questions.iter().map(|it| (it.rank, it.number)).unzip();
        Self { positions, ranks, numbers, gaps: vec![0; questions.len()], uncounted: Vec::new() }
    }

    #[inline]
    fn add(&mut self, arrival: Arrival) {
        self.uncounted.push(arrival);
        if self.uncounted.len() == ARRIVALS_AT_A_TIME {
            self.count();
        }
    }

    fn count(&mut self) {
        for Arrival { position, rank } in self.uncounted.drain(..) {
            let Some(asked) = self.positions.get_mut(&position) else { continue };
            asked.arrivals += 1;
            if rank < asked.last_rank {
                let first = asked.first as usize;
                let askers = &self.ranks[first..asked.end as usize];
                self.gaps[first + askers.partition_point(|&asker| asker <= rank)] += 1;
            }
        }
    }

    /// Writes each answer at its question's number.
    fn answer(mut self, answers: &mut [Answer]) {
        self.count();
        for Asked { first, end, arrivals, .. } in self.positions.into_values() {
            let mut earlier = 0;
            for question in first as usize..end as usize {
                earlier += self.gaps[question];
                answers[self.numbers[question] as usize] =
                    Answer { earlier, later: arrivals - earlier - 1 };
            }
        }
    }
}

#[test]
fn answers_count_the_arrivals_before_and_after_each_question() {
    use moveweave_numerics::random::mix;

    // One position has more arrivals than are counted at a time.
    let lines = 0..3 * ARRIVALS_AT_A_TIME as u32;
    let visits =
        |rank| [0, 1 + u64::from(rank) % 500].map(|at| Arrival { position: mix(at), rank });
    let arrivals = Vec::from_iter(lines.rev().flat_map(visits));
    let questions = Vec::from_iter(arrivals.iter().copied().step_by(97));
    let in_shares = |all: &[Arrival]| {
        Vec::from_iter(all.chunks(all.len().div_ceil(3)).map(|of_share| -> Parcel {
            let mut message = Message::new();
            of_share.iter().for_each(|arrival| arrival.write(&mut message));
            std::sync::Arc::new(message)
        }))
    };

    let answers = answer(&in_shares(&questions), &in_shares(&arrivals)).unwrap().concat();
    let answers = Vec::from_iter(Answer::all(&answers).map(|it| [it.earlier, it.later]));
    let naive = questions.iter().map(|question| {
        let there = arrivals.iter().filter(|other| other.position == question.position);
        [u32::lt, u32::gt].map(|lies| {
            there.clone().filter(|other| lies(&other.rank, &question.rank)).count() as u32
        })
    });
    assert_eq!(answers, Vec::from_iter(naive));
}
