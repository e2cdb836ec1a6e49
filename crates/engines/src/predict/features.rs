//! The terms in which both games describe a move to a model.

/// The number of classes that the screen sees of every legal move.
pub const GLANCE: usize = 6;
/// The number of sizes in which a shape is seen.
pub const LEVELS: usize = 5;

/// The hashes of one view of a move, each taking in all of the one before and more.
pub type Shape = [u64; LEVELS];

/// Which of a few cases a move is in, in one respect.
#[derive(Clone, Copy)]
pub struct Class {
    case: u32,
    cases: u32,
    /// Whether the next class has the same rows.
    shares_rows: bool,
}

#[inline(always)]
pub fn class(case: impl Into<u32>, cases: u32) -> Class {
    let case = case.into();
    debug_assert!(case < cases);
    Class { case, cases, shares_rows: false }
}

/// The last case stands for all higher counts too.
#[inline(always)]
pub fn up_to(count: impl Into<u32>, cases: u32) -> Class {
    class(count.into().min(cases - 1), cases)
}

#[inline(always)]
pub fn flag(is_set: bool) -> Class {
    class(is_set, 2)
}

impl Class {
    /// A case for each pair of cases.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let case = self.case * other.cases + other.case;
        Self { case, cases: self.cases * other.cases, shares_rows: false }
    }

    /// A case for each pair of cases of two classes alike, in either order.
    #[inline(always)]
    pub fn or_mirrored(self, other: Self) -> Self {
        let high = self.case.max(other.case);
        let case = high * (high + 1) / 2 + self.case.min(other.case);
        Self { case, cases: self.cases * (self.cases + 1) / 2, shares_rows: false }
    }

    /// For one of several alike that have no order, such as the four sides of a point.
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

/// Each class's row in a table that has the cases of all of them, one class after another.
#[inline(always)]
pub fn rows<const N: usize>(classes: [Class; N]) -> [u32; N] {
    rows_from(&mut 0, classes)
}

#[inline(always)]
fn rows_from<const N: usize>(start: &mut u32, classes: [Class; N]) -> [u32; N] {
    let mut rows = [0; N];
    for (row, class) in rows.iter_mut().zip(classes) {
        *row = *start + class.case;
        *start += class.own_rows();
    }
    rows
}

/// Receives the description of a move, in one part or several.
pub trait Describe {
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [Class; CLASSES],
        shapes: [Shape; SHAPES],
    );
}

/// The descriptions of some moves, one after another.
#[derive(Default, Clone)]
pub struct Descriptions {
    pub rows: Vec<u32>,
    pub shapes: Vec<Shape>,
    /// Where the rows of the next part start.
    next_row: u32,
}

impl Descriptions {
    pub fn with_room(moves: usize, layout: &Layout) -> Self {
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

impl Describe for Descriptions {
    #[inline(always)]
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [Class; CLASSES],
        shapes: [Shape; SHAPES],
    ) {
        self.rows.extend_from_slice(&rows_from(&mut self.next_row, classes));
        self.shapes.extend_from_slice(&shapes);
    }
}

/// Both receive the same.
impl<A: Describe, B: Describe> Describe for (&mut A, &mut B) {
    #[inline(always)]
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [Class; CLASSES],
        shapes: [Shape; SHAPES],
    ) {
        self.0.describe(classes, shapes);
        self.1.describe(classes, shapes);
    }
}

/// The form that all descriptions of one sort have. It is taken from any one of them, so that a
/// feature is written down in one place.
#[derive(Default, Clone)]
pub struct Layout {
    /// How many rows each class adds to those before it, and how many all have together.
    pub own_rows: Vec<u32>,
    pub rows: usize,
    pub shapes: usize,
}

impl Describe for Layout {
    fn describe<const CLASSES: usize, const SHAPES: usize>(
        &mut self,
        classes: [Class; CLASSES],
        _: [Shape; SHAPES],
    ) {
        self.own_rows.extend(classes.map(Class::own_rows));
        self.rows = self.own_rows.iter().sum::<u32>() as usize;
        self.shapes += SHAPES;
    }
}

/// What the screen made of a move.
#[derive(Clone, Copy)]
pub struct Standing {
    pub probability: f32,
    /// That of the position's likeliest move.
    pub best: f32,
}

impl Standing {
    #[inline(always)]
    pub fn own_class(self) -> Class {
        up_to(half_octaves_below_one(self.probability), 16)
    }

    #[inline(always)]
    pub fn best_class(self) -> Class {
        up_to(half_octaves_below_one(self.best), 10)
    }
}

/// Read off the exponent and the first bit after it.
#[inline(always)]
fn half_octaves_below_one(probability: f32) -> u32 {
    (1f32.to_bits() >> 22).saturating_sub(probability.to_bits() >> 22)
}

/// A shape whose levels each add one of these to what the one before has.
#[inline(always)]
pub fn nested(view: u64, parts: [u64; LEVELS]) -> Shape {
    let mut hash = view;
    let mut shape = parts;
    for level in &mut shape {
        hash = (hash.rotate_left(29) ^ *level).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        *level = hash;
    }
    shape
}

/// 0, 1, 2, then 3 for 3 and 4, 4 up to 8, and so on.
#[inline(always)]
pub const fn doublings(count: u32) -> u32 {
    if count == 0 { 0 } else { 33 - (count - 1).leading_zeros() }
}
