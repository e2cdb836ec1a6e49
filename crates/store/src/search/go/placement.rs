//! A shape in each of its orientations, and where each can lie on a board.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use moveweave_rules::go::{self, Area, Cell, Symmetry};
use moveweave_rules::{Color, GameMoves};

use super::stones::Stones;
use super::{Shape, ShapePoint};
use crate::search::{Continuation, Hit, Next, Orientation};

/// A shape in one orientation and one choice of colours, on a board of one size.
#[derive(Debug)]
pub(super) struct Variant {
    pub shape: Shape,
    orientation: Orientation,
    /// Where its first column and its first row may lie.
    pub lefts: RangeInclusive<u8>,
    pub tops: RangeInclusive<u8>,
    /// Those with most stones first, as they fail soonest.
    rows: Vec<RowTest>,
    /// For each cell, what a move there by each [`Color`] is called.
    continuations: Vec<[Continuation; 2]>,
}

/// A variant at one offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Placement {
    pub variant: u8,
    pub left: u8,
    pub top: u8,
}

/// What some marks in a row ask of the cells of [`Stones`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CellTest {
    mask: u64,
    bits: u64,
}

#[derive(Debug)]
struct RowTest {
    row: u8,
    cells: CellTest,
}

impl CellTest {
    pub fn of(marks: impl IntoIterator<Item = ShapePoint>) -> Self {
        let mut test = Self::default();
        for (column, mark) in marks.into_iter().enumerate() {
            let (mask, bits) = match mark {
                ShapePoint::Stone(color) => (3, Cell::from(color) as u64),
                ShapePoint::StoneOrEmpty(color) => (Cell::from(!color) as u64, 0),
                ShapePoint::Empty | ShapePoint::MoveBy(_) => (3, 0),
                ShapePoint::Any => (0, 0),
            };
            test.mask |= mask << (2 * column);
            test.bits |= bits << (2 * column);
        }
        test
    }

    #[inline(always)]
    pub fn accepts(self, cells: u64) -> bool {
        cells & self.mask == self.bits
    }
}

impl Variant {
    /// The distinct ones. A symmetric shape has fewer than 16, and one that does not fit has none.
    pub fn all(shape: &Shape, size: u8) -> Vec<Self> {
        let Some(named_area) = shape.place_on(size) else { return Vec::new() };

        let mut images = Vec::<(Shape, Vec<Orientation>)>::new();
        for swaps_colors in [false, true] {
            for symmetry in Symmetry::ALL {
                let orientation = Orientation { symmetry, swaps_colors };
                let image = shape.turned(orientation);
                match images.iter_mut().find(|(known, _)| *known == image) {
                    Some((_, orientations)) => orientations.push(orientation),
                    None => images.push((image, vec![orientation])),
                }
            }
        }

        let variants = images.into_iter();
        variants.map(|(image, ways)| Self::new(image, &ways, named_area, size)).collect()
    }

    /// `orientations` all turn the shape as written into `shape`.
    fn new(shape: Shape, orientations: &[Orientation], named_area: Area, size: u8) -> Self {
        let mut rows = Vec::new();
        for row in 0..shape.height {
            let cells = CellTest::of((0..shape.width).map(|column| shape.mark(column, row)));
            rows.push(RowTest { row, cells });
        }
        rows.sort_by_key(|test| Reverse(test.cells.bits.count_ones()));

        let continuations = shape.cells().map(|cell| {
            [Color::Black, Color::White]
                .map(|color| name_of_move(&shape, cell, color, orientations, named_area))
        });
        let edges = shape.edges;
        Self {
            orientation: orientations[0],
            lefts: offsets(size - shape.width, edges.left, edges.right),
            tops: offsets(size - shape.height, edges.top, edges.bottom),
            rows,
            continuations: continuations.collect(),
            shape,
        }
    }

    /// Each rectangle of the board in which it can lie.
    pub fn areas(&self) -> impl Iterator<Item = Area> {
        let Shape { width, height, .. } = self.shape;
        let row = move |top| self.lefts.clone().map(move |left| Area { left, top, width, height });
        self.tops.clone().flat_map(row)
    }

    /// Whether it can lie there, and the stones are as it asks.
    #[inline]
    pub fn holds(&self, stones: &Stones, left: u8, top: u8) -> bool {
        self.lefts.contains(&left)
            && self.tops.contains(&top)
            && self
                .rows
                .iter()
                .all(|test| test.cells.accepts(stones.row_from(left, top + test.row)))
    }

    /// The hit at `ply`, with the next move inside the rectangle.
    pub fn hit(&self, play: GameMoves<'_>, ply: usize, left: u8, top: u8) -> Hit {
        let Shape { width, height, .. } = self.shape;
        let next = (ply..play.moves.len()).find_map(|index| {
            let (x, y) = go::coordinates(play.moves[index])?;
            let column = x.wrapping_sub(left);
            let row = y.wrapping_sub(top);
            ((column < width) & (row < height)).then(|| {
                let cell = usize::from(row) * usize::from(width) + usize::from(column);
                Next::new(index, self.continuations[cell][play.mover(index) as usize])
            })
        });
        Hit::new(ply, self.orientation, next)
    }
}

/// The offsets along one axis that has `spare` more lines than the shape.
fn offsets(spare: u8, touches_start: bool, touches_end: bool) -> RangeInclusive<u8> {
    let first = if touches_end { spare } else { 0 };
    let last = if touches_start { 0 } else { spare };
    first..=last
}

/// Moves that the shape's symmetry makes equal take one name: that of `X` before that of `O`, and
/// then, as in a folded game, the furthest right and the highest.
fn name_of_move(
    image: &Shape,
    (column, row): (u8, u8),
    color: Color,
    orientations: &[Orientation],
    named_area: Area,
) -> Continuation {
    let names = orientations.iter().map(|orientation| {
        let (x, y) = orientation.symmetry.inverse().within(column, row, image.width, image.height);
        (orientation.color(color), Reverse(x), y)
    });
    let (side, Reverse(x), y) = names.min().expect("some orientation gave the image");
    Continuation::stone(side, go::point(named_area.left + x, named_area.top + y))
}
