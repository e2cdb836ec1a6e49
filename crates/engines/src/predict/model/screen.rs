//! The first stage: cheap odds for every legal move, and the choice of candidates.

use std::ops::RangeInclusive;

use moveweave_rules::{Move, go};

use super::MoveProbability;
use crate::predict::features::{GLANCE, Standing, rows};
use crate::predict::scene::View;

/// A move is a candidate if the screen gives it more than one chance in this many.
pub const MOST_CANDIDATES: usize = 100;
/// No position of either game has more legal moves.
pub const MOST_MOVES: usize = go::GRID;
/// Room for the rows of either game. A known size spares the bounds tests.
const MOST_ROWS: usize = 1 << 18;
/// A ranker changes no move's odds by more than e to this power, so none becomes 0 or infinite.
const MOST_SCORE: f32 = 20.0;
/// Sums are taken over this many odds side by side.
const LANES: usize = 8;

/// A move's odds are the product of the factors of its classes.
pub struct Screen {
    pub factors: Box<[f32; MOST_ROWS]>,
}

impl Screen {
    /// The product of [`GLANCE`] factors in this range, and any sum of such, is an ordinary `f32`.
    pub const FACTORS: RangeInclusive<f32> = 1e-4..=1e4;

    /// Further rows have the factor 1.
    pub fn new(mut factors: Vec<f32>) -> Self {
        factors.resize(MOST_ROWS, 1.0);
        Self { factors: factors.try_into().expect("it was given this length") }
    }

    #[inline(always)]
    pub fn odds(&self, rows: [u32; GLANCE]) -> f32 {
        let mut odds = 1.0;
        for row in rows {
            odds *= self.factors[row as usize % MOST_ROWS];
        }
        odds
    }

    #[inline(always)]
    pub fn fill(&self, view: &impl View, list: &mut Shortlist) {
        let Moves { moves, odds, .. } = &mut *list.all;
        let mut count = 0;
        view.glance(
            #[inline(always)]
            |mv, classes| {
                moves[count % MOST_MOVES] = mv;
                odds[count % MOST_MOVES] = self.odds(rows(classes));
                count += 1;
            },
        );
        list.count = count;
        list.normalise();
        list.choose_candidates();
    }
}

/// The legal moves of a position with their chances, and which of them are candidates.
pub struct Shortlist {
    all: Box<Moves>,
    count: usize,
    candidate_count: usize,
    best: f32,
}

struct Moves {
    moves: [Move; MOST_MOVES],
    odds: [f32; MOST_MOVES],
    /// Places in the other two.
    candidates: [u16; MOST_MOVES],
}

impl Shortlist {
    pub fn new() -> Self {
        let all = Moves { moves: [Move(0); _], odds: [0.0; _], candidates: [0; _] };
        Self { all: Box::new(all), count: 0, candidate_count: 0, best: 0.0 }
    }

    pub fn fill_evenly(&mut self, view: &impl View) {
        self.count = 0;
        view.glance(|mv, _| {
            self.all.moves[self.count] = mv;
            self.all.odds[self.count] = 1.0;
            self.count += 1;
        });
        self.normalise();
    }

    #[inline(always)]
    pub fn candidates(&self) -> impl ExactSizeIterator<Item = (Move, Standing)> {
        self.all.candidates[..self.candidate_count].iter().map(|&place| {
            let place = usize::from(place) % MOST_MOVES;
            (self.all.moves[place], Standing { probability: self.all.odds[place], best: self.best })
        })
    }

    /// Multiplies each candidate's odds by e to its score.
    #[inline(always)]
    pub fn rescore(&mut self, score_of: impl Fn(usize) -> f32) {
        for (index, &place) in self.all.candidates[..self.candidate_count].iter().enumerate() {
            self.all.odds[usize::from(place) % MOST_MOVES] *= Self::gain(score_of(index));
        }
        self.normalise();
    }

    /// What a score multiplies the odds by.
    #[inline(always)]
    pub fn gain(score: f32) -> f32 {
        libm::expf(score.clamp(-MOST_SCORE, MOST_SCORE))
    }

    #[inline(always)]
    pub fn chances(&self) -> impl Iterator<Item = MoveProbability> {
        let odds = &self.all.odds[..self.count];
        self.all
            .moves
            .iter()
            .zip(odds)
            .map(|(&mv, &probability)| MoveProbability { mv, probability })
    }

    /// The sum has more digits than the odds, so their order hardly shows in it.
    #[inline(always)]
    fn normalise(&mut self) {
        let odds = &mut self.all.odds[..self.count.next_multiple_of(LANES)];
        odds[self.count..].fill(0.0);
        let mut sums = [0.0; LANES];
        for some in odds.as_chunks::<LANES>().0 {
            for (sum, &odds) in sums.iter_mut().zip(some) {
                *sum += f64::from(odds);
            }
        }
        let scale = sums.iter().sum::<f64>().recip() as f32;
        odds.iter_mut().for_each(|odds| *odds *= scale);
    }

    /// A bound on the chance, and not on the number, needs no sorting and treats ties alike.
    #[inline(always)]
    fn choose_candidates(&mut self) {
        let Moves { odds, candidates, .. } = &mut *self.all;
        let mut chosen = 0;
        for (place, &chance) in odds[..self.count].iter().enumerate() {
            candidates[chosen % MOST_MOVES] = place as u16;
            chosen += usize::from(chance > 1.0 / MOST_CANDIDATES as f32);
        }
        self.candidate_count = chosen;
        let chances = candidates[..chosen].iter().map(|&place| odds[usize::from(place)]);
        self.best = chances.fold(0.0, f32::max);
    }
}
