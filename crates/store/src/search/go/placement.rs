//! Lists the orientations of a shape, and where each can lie on a board.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use moveweave_rules::go::{self, BoardRectangle, BoardSymmetry, GoPointState};
use moveweave_rules::{Color, GameMoves};

use super::stones::PackedGoBoard;
use super::{GoShape, GoShapeCell};
use crate::search::{MoveAfterHit, QueryHit, QueryOrientation, QueryOrientedNextMove};

/// A shape in one orientation and one choice of colours, on a board of one size.
#[derive(Debug)]
pub(super) struct OrientedGoShape {
    pub shape: GoShape,
    orientation: QueryOrientation,
    /// The columns in which the variant's left side may lie. `tops` has the rows for its top.
    pub lefts: RangeInclusive<u8>,
    pub tops: RangeInclusive<u8>,
    /// Each row's index and mask. The rows with most stones come first, as they fail soonest.
    rows: Vec<(u8, GoShapeRowMask)>,
    /// For each cell, the continuation that a move there by each [`Color`] is reported as.
    continuations: Vec<[QueryOrientedNextMove; 2]>,
}

/// A variant of a shape at one position on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct GoShapePlacement {
    pub variant: u8,
    pub left: u8,
    pub top: u8,
}

/// A bit mask that tests one row of a shape against a row of a [`PackedGoBoard`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct GoShapeRowMask {
    mask: u64,
    bits: u64,
}

impl GoShapeRowMask {
    pub fn of(marks: impl IntoIterator<Item = GoShapeCell>) -> Self {
        let mut test = Self::default();
        for (column, mark) in marks.into_iter().enumerate() {
            let (mask, bits) = match mark {
                GoShapeCell::Stone(color) => (3, GoPointState::from(color) as u64),
                GoShapeCell::StoneOrEmpty(color) => (GoPointState::from(!color) as u64, 0),
                GoShapeCell::Empty | GoShapeCell::MoveBy(_) => (3, 0),
                GoShapeCell::Any => (0, 0),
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

impl OrientedGoShape {
    /// Returns a shape's distinct variants: under 16 if it is symmetric, none if it does not fit.
    pub fn all(shape: &GoShape, size: u8) -> Vec<Self> {
        let Some(named_area) = shape.place_on(size) else { return Vec::new() };

        let mut images = Vec::<(GoShape, Vec<QueryOrientation>)>::new();
        for swaps_colors in [false, true] {
            for symmetry in BoardSymmetry::ALL {
                let orientation = QueryOrientation { symmetry, swaps_colors };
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

    /// Makes a variant. Each of `orientations` must turn the shape as written into `shape`.
    fn new(
        shape: GoShape,
        orientations: &[QueryOrientation],
        named_area: BoardRectangle,
        size: u8,
    ) -> Self {
        let mut rows = Vec::new();
        for row in 0..shape.height {
            let mask = GoShapeRowMask::of((0..shape.width).map(|column| shape.mark(column, row)));
            rows.push((row, mask));
        }
        rows.sort_by_key(|(_, mask)| Reverse(mask.bits.count_ones()));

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

    /// Returns each rectangle of the board in which the variant can lie.
    pub fn areas(&self) -> impl Iterator<Item = BoardRectangle> {
        let GoShape { width, height, .. } = self.shape;
        let row = move |top| {
            self.lefts.clone().map(move |left| BoardRectangle { left, top, width, height })
        };
        self.tops.clone().flat_map(row)
    }

    /// Returns whether the variant can lie at this offset, and matches the stones there.
    #[inline]
    pub fn holds(&self, stones: &PackedGoBoard, left: u8, top: u8) -> bool {
        self.lefts.contains(&left)
            && self.tops.contains(&top)
            && self.rows.iter().all(|&(row, mask)| mask.accepts(stones.row_from(left, top + row)))
    }

    /// Returns the hit at `ply`, with the next move that is played inside the rectangle.
    pub fn hit(&self, play: GameMoves<'_>, ply: usize, left: u8, top: u8) -> QueryHit {
        let GoShape { width, height, .. } = self.shape;
        let next = (ply..play.moves.len()).find_map(|index| {
            let (x, y) = go::coordinates(play.moves[index])?;
            let column = x.wrapping_sub(left);
            let row = y.wrapping_sub(top);
            ((column < width) & (row < height)).then(|| {
                let cell = usize::from(row) * usize::from(width) + usize::from(column);
                MoveAfterHit::new(index, self.continuations[cell][play.mover(index) as usize])
            })
        });
        QueryHit::new(ply, self.orientation, next)
    }
}

/// Returns the possible offsets along an axis on which the board has `spare` extra lines.
fn offsets(spare: u8, touches_start: bool, touches_end: bool) -> RangeInclusive<u8> {
    let first = if touches_end { spare } else { 0 };
    let last = if touches_start { 0 } else { spare };
    first..=last
}

/// Names a move in a shape. Moves that the shape's symmetry makes equal take one name: `X` before
/// `O`, and then, as in a folded game, the point furthest right and then highest.
fn name_of_move(
    image: &GoShape,
    (column, row): (u8, u8),
    color: Color,
    orientations: &[QueryOrientation],
    named_area: BoardRectangle,
) -> QueryOrientedNextMove {
    let names = orientations.iter().map(|orientation| {
        let (x, y) = orientation.symmetry.inverse().within(column, row, image.width, image.height);
        (orientation.color(color), Reverse(x), y)
    });
    let (side, Reverse(x), y) = names.min().expect("some orientation gave the image");
    QueryOrientedNextMove::stone(side, go::point(named_area.left + x, named_area.top + y))
}
