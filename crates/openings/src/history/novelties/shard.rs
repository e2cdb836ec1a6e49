//! The steps of a shard, which has every question about some positions and every arrival at them.

use foldhash::HashMap;
use moveweave_numerics::prefetch;

use crate::workers::{Failure, Message, Parcel};

/// Enough that a filter lets through about one in forty of the positions that it lacks.
const FILTER_BITS_A_QUESTION: usize = 10;

/// A line's first visit to a position. A question is the visit of the line that asks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

/// A position's top bits choose its shard, the next a word of that one's filter, and the lowest
/// three bits of that word.
#[inline]
pub fn shard_of(position: u64, shards: usize) -> usize {
    ((position >> 48) as usize * shards) >> 16
}

#[inline]
fn word_of(position: u64, words: usize) -> usize {
    ((u64::from((position >> 16) as u32) * words as u64) >> 32) as usize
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
        &words[word_of(position, words.len())]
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

pub fn filter(questions: &[Parcel]) -> Result<Message, Failure> {
    let mut positions = Vec::new();
    for of_share in questions {
        positions.extend(Arrival::all(&of_share.open()?).map(|question| question.position));
    }
    let mut words = vec![0u64; positions.len() * FILTER_BITS_A_QUESTION / 64 + 1];
    let length = words.len();
    positions
        .into_iter()
        .for_each(|position| words[word_of(position, length)] |= bits_of(position));
    Ok(words.into_iter().flat_map(u64::to_le_bytes).collect())
}

/// For each share, the answers to its questions in their order.
pub fn answer(questions: &[Parcel], arrivals: &[Parcel]) -> Result<Vec<Message>, Failure> {
    let mut asked = Vec::<(Arrival, u32)>::new();
    let mut counts = Vec::new();
    for of_share in questions {
        let before = asked.len();
        asked.extend(Arrival::all(&of_share.open()?).zip(before as u32..));
        counts.push(asked.len() - before);
    }
    asked.sort_unstable();

    let mut tally = ArrivalCounts::new(&asked);
    for of_share in arrivals {
        Arrival::all(&of_share.open()?).for_each(|arrival| tally.count(arrival));
    }

    let mut answers = tally.answers(&asked).into_iter();
    let message = |count| answers.by_ref().take(count).flat_map(Answer::bytes).collect();
    Ok(counts.into_iter().map(message).collect())
}

/// The arrivals so far, for some sorted questions.
struct ArrivalCounts {
    positions: HashMap<u64, Asked>,
    /// For each question: its rank, and the arrivals before it that no earlier question has.
    gaps: Vec<(u32, u32)>,
}

/// The questions about one position.
struct Asked {
    first: u32,
    end: u32,
    /// Which spares most arrivals a look at the questions.
    last_rank: u32,
    arrivals: u32,
}

impl ArrivalCounts {
    fn new(asked: &[(Arrival, u32)]) -> Self {
        let mut positions = HashMap::default();
        positions.reserve(asked.len());
        let mut end = 0;
        for about_one in asked.chunk_by(|a, b| a.0.position == b.0.position) {
            let Arrival { position, rank: last_rank } = about_one[about_one.len() - 1].0;
            let first = end;
            end += about_one.len() as u32;
            positions.insert(position, Asked { first, end, last_rank, arrivals: 0 });
        }
        Self { positions, gaps: asked.iter().map(|(question, _)| (question.rank, 0)).collect() }
    }

    #[inline]
    fn count(&mut self, Arrival { position, rank }: Arrival) {
        let Some(asked) = self.positions.get_mut(&position) else { return };
        asked.arrivals += 1;
        if rank < asked.last_rank {
            let gaps = &mut self.gaps[asked.first as usize..asked.end as usize];
            gaps[gaps.partition_point(|&(asker, _)| asker <= rank)].1 += 1;
        }
    }

    /// In the order in which the questions came.
    fn answers(self, asked: &[(Arrival, u32)]) -> Vec<Answer> {
        let mut answers = vec![Answer::default(); asked.len()];
        for Asked { first, end, arrivals, .. } in self.positions.into_values() {
            let mut earlier = 0;
            for question in first as usize..end as usize {
                earlier += self.gaps[question].1;
                answers[asked[question].1 as usize] =
                    Answer { earlier, later: arrivals - earlier - 1 };
            }
        }
        answers
    }
}
