//! The form in which Go and chess moves are described to a model: classes and shapes.

use moveweave_rules::Move;

/// The number of features that the screen, the model's first stage, sees of every legal move.
pub const SCREEN_FEATURES: usize = 6;
/// The number of nested sizes (levels) at which a shape is hashed.
pub const LEVELS: usize = 5;

/// The hashes of a move's context at growing sizes. Each level includes all of the level before.
pub type ShapeHashes = [u64; LEVELS];

/// The value of a categorical feature of a move: one case out of a fixed number of cases.
#[derive(Clone, Copy)]
pub struct FeatureCategory {
    case: u32,
    cases: u32,
    /// Whether the next feature uses the same rows of weights as this one.
    shares_rows: bool,
}

#[inline(always)]
pub fn class(case: impl Into<u32>, cases: u32) -> FeatureCategory {
    let case = case.into();
    debug_assert!(case < cases);
    FeatureCategory { case, cases, shares_rows: false }
}

/// Returns a feature for a count. The last case stands for all higher counts too.
#[inline(always)]
pub fn up_to(count: impl Into<u32>, cases: u32) -> FeatureCategory {
    class(count.into().min(cases - 1), cases)
}

#[inline(always)]
pub fn flag(is_set: bool) -> FeatureCategory {
    class(is_set, 2)
}

impl FeatureCategory {
    /// Combines two features into one that has a case for each pair of their cases.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let case = self.case * other.cases + other.case;
        Self { case, cases: self.cases * other.cases, shares_rows: false }
    }

    /// Combines two features of the same sort into one that has a case for each unordered pair.
    #[inline(always)]
    pub fn or_mirrored(self, other: Self) -> Self {
        let high = self.case.max(other.case);
        let case = high * (high + 1) / 2 + self.case.min(other.case);
        Self { case, cases: self.cases * (self.cases + 1) / 2, shares_rows: false }
    }

    /// Makes this feature share rows with the next, for unordered ones such as a point's sides.
    #[inline(always)]
    pub fn like_next(self) -> Self {
        Self { shares_rows: true, ..self }
    }

    #[inline(always)]
    pub fn case(self) -> u32 {
        self.case
    }

    #[inline(always)]
    fn own_rows(self) -> u32 {
        if self.shares_rows { 0 } else { self.cases }
    }
}

/// Returns each feature's row in a table that lists the cases of all the features in turn.
#[inline(always)]
pub fn rows<const N: usize>(classes: [FeatureCategory; N]) -> [u32; N] {
    rows_from(&mut 0, classes)
}

#[inline(always)]
fn rows_from<const N: usize>(start: &mut u32, classes: [FeatureCategory; N]) -> [u32; N] {
    let mut rows = [0; N];
    for (row, class) in rows.iter_mut().zip(classes) {
        *row = *start + class.case;
        *start += class.own_rows();
    }
    rows
}

/// A Go or chess position as the side to move sees it, which yields the features of its moves.
pub trait MoveFeatureExtractor {
    /// Visits each legal move except the pass, with the few features that the screen sees.
    fn screen_features(&self, visit: impl FnMut(Move, [FeatureCategory; SCREEN_FEATURES]));

    /// Describes a legal move by all the features that do not need the network.
    fn ranker_features(&self, mv: Move, screened: FirstStageChance, out: &mut impl MoveFeatureSink);

    /// Describes a legal move's links from earlier moves. `communities` has each node's community.
    fn network_features(&self, mv: Move, communities: &[u8], out: &mut impl MoveFeatureSink);
}

/// A computation on a position's features, which is compiled separately for Go and for chess.
pub trait FeatureExtractorTask {
    type Output;

    fn run(self, extractor: &impl MoveFeatureExtractor) -> Self::Output;
}

/// A receiver of the features of a move, which may come in several parts.
pub trait MoveFeatureSink {
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [FeatureCategory; CLASSES],
        shapes: [ShapeHashes; SHAPES],
    );
}

/// The feature rows and shapes of several moves, stored one move after another.
#[derive(Default, Clone)]
pub struct MoveFeatures {
    pub rows: Vec<u32>,
    pub shapes: Vec<ShapeHashes>,
    /// The table row at which the current move's next feature starts.
    next_row: u32,
}

impl MoveFeatures {
    pub fn with_capacity(moves: usize, layout: &MoveFeatureLayout) -> Self {
        Self {
            rows: Vec::with_capacity(moves * layout.own_rows.len()),
            shapes: Vec::with_capacity(moves * layout.shapes),
            next_row: 0,
        }
    }

    #[inline(always)]
    pub fn next_move(&mut self) -> &mut Self {
        self.next_row = 0;
        self
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.shapes.clear();
    }
}

impl MoveFeatureSink for MoveFeatures {
    #[inline(always)]
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [FeatureCategory; CLASSES],
        shapes: [ShapeHashes; SHAPES],
    ) {
        self.rows.extend_from_slice(&rows_from(&mut self.next_row, classes));
        self.shapes.extend_from_slice(&shapes);
    }
}

/// A pair of sinks passes every feature to both.
impl<A: MoveFeatureSink, B: MoveFeatureSink> MoveFeatureSink for (&mut A, &mut B) {
    #[inline(always)]
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [FeatureCategory; CLASSES],
        shapes: [ShapeHashes; SHAPES],
    ) {
        self.0.describe(classes, shapes);
        self.1.describe(classes, shapes);
    }
}

/// The numbers of rows and shapes that describe a move. The layout is measured by describing any
/// one move, so that each feature is written down in only one place.
#[derive(Default, Clone)]
pub struct MoveFeatureLayout {
    /// The number of table rows that each feature adds. The field `rows` is their sum.
    pub own_rows: Vec<u32>,
    pub rows: usize,
    pub shapes: usize,
}

impl MoveFeatureSink for MoveFeatureLayout {
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [FeatureCategory; CLASSES],
        _: [ShapeHashes; SHAPES],
    ) {
        self.own_rows.extend(classes.map(FeatureCategory::own_rows));
        self.rows = self.own_rows.iter().sum::<u32>() as usize;
        self.shapes += SHAPES;
    }
}

/// The result of the screen, the model's first stage, for one move.
#[derive(Clone, Copy)]
pub struct FirstStageChance {
    pub probability: f32,
    /// The probability of the position's likeliest move.
    pub best: f32,
}

impl FirstStageChance {
    #[inline(always)]
    pub fn own_class(self) -> FeatureCategory {
        up_to(half_octaves_below_one(self.probability), 16)
    }

    #[inline(always)]
    pub fn best_class(self) -> FeatureCategory {
        up_to(half_octaves_below_one(self.best), 10)
    }
}

/// Returns about -2 log2(probability), read from the float's exponent and first mantissa bit.
#[inline(always)]
fn half_octaves_below_one(probability: f32) -> u32 {
    (1f32.to_bits() >> 22).saturating_sub(probability.to_bits() >> 22)
}

/// Returns a shape whose hash at each level adds one of `parts` to the hash of the level before.
#[inline(always)]
pub fn nested(seed: u64, parts: [u64; LEVELS]) -> ShapeHashes {
    let mut hash = seed;
    let mut shape = parts;
    for level in &mut shape {
        hash = (hash.rotate_left(29) ^ *level).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        *level = hash;
    }
    shape
}

/// Returns a count's logarithmic bin: 0, 1, 2, then 3 for 3 and 4, 4 for 5 to 8, and so on.
#[inline(always)]
pub const fn log_bin(count: u32) -> u32 {
    if count == 0 { 0 } else { 33 - (count - 1).leading_zeros() }
}
