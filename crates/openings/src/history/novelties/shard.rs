//! The steps of a shard, which has every question about some positions and every arrival at them.

use foldhash::HashMap;
use moveweave_numerics::prefetch;

use crate::PositionVisits;
use crate::history::timeline::UNDATED;
use crate::workers::{Message, MessageHandle, WorkerError};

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
    /// The first minute in which its game can have been played.
    pub first_minute: u32,
}

impl Arrival {
    #[inline]
    pub fn write(self, message: &mut Message) {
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

/// Reads a message of answers: the visitors of each position that was asked about.
pub fn read_answers(message: &[u8]) -> impl Iterator<Item = PositionVisits> {
    message.as_chunks().0.as_chunks().0.iter().map(|words: &[[u8; 4]; 3]| {
        let [earlier, later, first_minute] = words.map(u32::from_le_bytes);
        PositionVisits { earlier, later, first_minute }
    })
}

fn write_answers(answers: impl Iterator<Item = PositionVisits>) -> Message {
    let words = answers.map(|it| [it.earlier, it.later, it.first_minute].map(u32::to_le_bytes));
    Vec::from_iter(words).into_flattened().into_flattened()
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

pub fn filter(questions: &[MessageHandle]) -> Result<Message, WorkerError> {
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
pub fn answer(
    questions: &[MessageHandle],
    arrivals: &[MessageHandle],
) -> Result<Vec<Message>, WorkerError> {
    let mut asked = vec![Vec::new(); GROUPS];
    let mut numbers = 0..;
    let mut counts = Vec::new();
    for of_share in questions {
        let of_share = of_share.open()?;
        counts.push(Arrival::all(&of_share).len());
        for (visit, number) in Arrival::all(&of_share).zip(&mut numbers) {
            asked[place_in_shard(visit.position, GROUPS)].push(Question { visit, number });
        }
    }

    let mut groups: Vec<_> = asked.into_iter().map(Group::new).collect();
    for of_share in arrivals {
        for arrival in Arrival::all(&of_share.open()?) {
            groups[place_in_shard(arrival.position, GROUPS)].add(arrival);
        }
    }

    let mut answers = vec![PositionVisits::NONE; counts.iter().sum()];
    groups.into_iter().for_each(|group| group.answer(&mut answers));
    let mut answers = answers.into_iter();
    let message = |count| write_answers(answers.by_ref().take(count));
    Ok(counts.into_iter().map(message).collect())
}

#[derive(Clone, Copy)]
struct Question {
    visit: Arrival,
    /// Among all of the shard.
    number: u32,
}

/// The questions about some positions, and the arrivals there so far.
struct Group {
    positions: HashMap<u64, Asked>,
    /// Of the questions, sorted by position and then by rank.
    ranks: Vec<u32>,
    /// The number and the first minute of each question.
    askers: Vec<(u32, u32)>,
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
    /// The dated arrivals.
    arrivals: u32,
    /// The two least first minutes of all arrivals, one of which may be the asker's own.
    first_minutes: [u32; 2],
}

impl Group {
    fn new(mut questions: Vec<Question>) -> Self {
        questions.sort_unstable_by_key(|it| {
            u128::from(it.visit.position) << 32 | u128::from(it.visit.rank)
        });
        let mut positions = HashMap::default();
        positions.reserve(questions.len());
        let mut end = 0;
        for about_one in questions.chunk_by(|a, b| a.visit.position == b.visit.position) {
            let Arrival { position, rank: last_rank, .. } = about_one[about_one.len() - 1].visit;
            let first = end;
            end += about_one.len() as u32;
            let first_minutes = [u32::MAX; 2];
            positions.insert(position, Asked { first, end, last_rank, arrivals: 0, first_minutes });
        }
        let (ranks, askers) =
            questions.iter().map(|it| (it.visit.rank, (it.number, it.visit.first_minute))).unzip();
        Self { positions, ranks, askers, gaps: vec![0; questions.len()], uncounted: Vec::new() }
    }

    #[inline]
    fn add(&mut self, arrival: Arrival) {
        self.uncounted.push(arrival);
        if self.uncounted.len() == ARRIVALS_AT_A_TIME {
            self.count();
        }
    }

    fn count(&mut self) {
        for Arrival { position, rank, first_minute } in self.uncounted.drain(..) {
            let Some(asked) = self.positions.get_mut(&position) else { continue };
            asked.arrivals += u32::from(rank != UNDATED);
            let [least, next] = asked.first_minutes;
            asked.first_minutes = [least.min(first_minute), next.min(least.max(first_minute))];
            if rank < asked.last_rank {
                let first = asked.first as usize;
                let askers = &self.ranks[first..asked.end as usize];
                self.gaps[first + askers.partition_point(|&asker| asker <= rank)] += 1;
            }
        }
    }

    /// Writes each answer at its question's number.
    fn answer(mut self, answers: &mut [PositionVisits]) {
        self.count();
        for Asked { first, end, arrivals, first_minutes: [least, next], .. } in
            self.positions.into_values()
        {
            let mut earlier = 0;
            for question in first as usize..end as usize {
                earlier += self.gaps[question];
                let (number, own_minute) = self.askers[question];
                let first_minute = if own_minute == least { next } else { least };
                answers[number as usize] =
                    PositionVisits { earlier, later: arrivals - earlier - 1, first_minute };
            }
        }
    }
}

#[test]
fn answers_count_the_arrivals_before_and_after_each_question() {
    use moveweave_numerics::random::mix;

    // One position has more arrivals than are counted at a time.
    let lines = 0..3 * ARRIVALS_AT_A_TIME as u32;
    let visits = |rank| {
        let first_minute = (mix(u64::from(rank)) % 9000) as u32;
        [0, 1 + u64::from(rank) % 500].map(|at| Arrival { position: mix(at), rank, first_minute })
    };
    let arrivals = Vec::from_iter(lines.rev().flat_map(visits));
    let questions = Vec::from_iter(arrivals.iter().copied().step_by(97));
    let in_shares = |all: &[Arrival]| {
        Vec::from_iter(all.chunks(all.len().div_ceil(3)).map(|of_share| -> MessageHandle {
            let mut message = Message::new();
            of_share.iter().for_each(|arrival| arrival.write(&mut message));
            std::sync::Arc::new(message)
        }))
    };

    let answers = answer(&in_shares(&questions), &in_shares(&arrivals)).unwrap().concat();
    let naive = questions.iter().map(|own| {
        let others =
            arrivals.iter().filter(|it| it.position == own.position && it.rank != own.rank);
        PositionVisits {
            earlier: others.clone().filter(|other| other.rank < own.rank).count() as u32,
            later: others.clone().filter(|other| other.rank > own.rank).count() as u32,
            first_minute: others.map(|other| other.first_minute).min().unwrap(),
        }
    });
    assert_eq!(Vec::from_iter(read_answers(&answers)), Vec::from_iter(naive));
}
