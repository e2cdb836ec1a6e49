//! The screen, the model's first stage: cheap odds for all legal moves, and a choice of candidates.

use std::ops::RangeInclusive;

use moveweave_rules::{Move, go};

use crate::predict::features::{FirstStageChance, MoveFeatureExtractor, SCREEN_FEATURES, rows};

/// A move is a candidate if the screen gives it more than one chance in this many.
pub const MOST_CANDIDATES: usize = 100;
/// An upper bound on the number of legal moves in a position of Go or chess.
pub const MOST_MOVES: usize = go::GRID;
/// An upper bound on the screen's rows in Go and chess. A fixed size avoids bounds checks.
const MOST_ROWS: usize = 1 << 18;
/// A ranker changes no move's odds by more than e to this power, so none becomes 0 or infinite.
const MOST_SCORE: f32 = 20.0;
/// The number of partial sums that are kept side by side when odds are added up.
const LANES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct MoveProbability {
    pub mv: Move,
    pub probability: f32,
}

impl MoveProbability {
    /// Orders moves by falling probability, and equally likely ones by their place on the board.
    pub fn likeliest_first(&self, other: &Self) -> std::cmp::Ordering {
        other.probability.total_cmp(&self.probability).then(self.mv.cmp(&other.mv))
    }
}

/// The screen, in which a move's odds are the product of one factor per feature.
pub struct FirstStagePredictor {
    pub factors: Box<[f32; MOST_ROWS]>,
}

impl FirstStagePredictor {
    /// The range of a factor, within which a move's product and any sum of odds is a normal `f32`.
    pub const FACTORS: RangeInclusive<f32> = 1e-4..=1e4;

    /// Makes a screen from the factors of its first rows. All further rows get the factor 1.
    pub fn new(mut factors: Vec<f32>) -> Self {
        factors.resize(MOST_ROWS, 1.0);
        Self { factors: factors.try_into().expect("it was given this length") }
    }

    #[inline(always)]
    pub fn odds(&self, rows: [u32; SCREEN_FEATURES]) -> f32 {
        let mut odds = 1.0;
        for row in rows {
            odds *= self.factors[row as usize % MOST_ROWS];
        }
        odds
    }

    #[inline(always)]
    pub fn fill(&self, extractor: &impl MoveFeatureExtractor, list: &mut MoveShortlist) {
        let MoveShortlistArrays { moves, odds, .. } = &mut *list.all;
        let mut count = 0;
        extractor.screen_features(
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

/// The legal moves of a position with their probabilities, and which of them are candidates.
pub struct MoveShortlist {
    all: Box<MoveShortlistArrays>,
    count: usize,
    candidate_count: usize,
    best: f32,
}

struct MoveShortlistArrays {
    moves: [Move; MOST_MOVES],
    odds: [f32; MOST_MOVES],
    /// The indices of the candidates in `moves` and `odds`.
    candidates: [u16; MOST_MOVES],
}

impl MoveShortlist {
    pub fn new() -> Self {
        let all = MoveShortlistArrays { moves: [Move(0); _], odds: [0.0; _], candidates: [0; _] };
        Self { all: Box::new(all), count: 0, candidate_count: 0, best: 0.0 }
    }

    pub fn fill_evenly(&mut self, extractor: &impl MoveFeatureExtractor) {
        self.count = 0;
        extractor.screen_features(|mv, _| {
            self.all.moves[self.count] = mv;
            self.all.odds[self.count] = 1.0;
            self.count += 1;
        });
        self.normalise();
    }

    #[inline(always)]
    pub fn candidates(&self) -> impl ExactSizeIterator<Item = (Move, FirstStageChance)> {
        self.all.candidates[..self.candidate_count].iter().map(|&place| {
            let place = usize::from(place) % MOST_MOVES;
            let probability = self.all.odds[place];
            (self.all.moves[place], FirstStageChance { probability, best: self.best })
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

    /// Returns the factor by which a score multiplies a move's odds.
    #[inline(always)]
    pub fn gain(score: f32) -> f32 {
        libm::expf(score.clamp(-MOST_SCORE, MOST_SCORE))
    }

    #[inline(always)]
    pub fn chances(&self) -> impl Iterator<Item = MoveProbability> {
        let pairs = self.all.moves.iter().zip(&self.all.odds[..self.count]);
        pairs.map(|(&mv, &probability)| MoveProbability { mv, probability })
    }

    /// Scales the odds to sum to 1. The sum is an `f64`, so the order of moves hardly affects it.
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

    /// Picks candidates by a probability threshold, which needs no sort and treats ties alike.
    #[inline(always)]
    fn choose_candidates(&mut self) {
        let MoveShortlistArrays { odds, candidates, .. } = &mut *self.all;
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
