//! Finds which placements of a shape one change of the board could complete.
//!
//! A placement can start to hold only where a point changes: a stone lands on one of its stones, or
//! is captured from a point that it wants empty. Such a cell is a trigger. Triggers are sorted into
//! 64 groups by what they ask of the eight points around them, so that four lookups test all at
//! once, and few moves need a full test.

use moveweave_rules::Move;
use moveweave_rules::go::{self, GRID};

use super::GoShapeCell;
use super::placement::{GoShapePlacement, GoShapeRowMask, OrientedGoShape};
use super::stones::PackedGoBoard;

const GROUPS: usize = u64::BITS as usize;

/// The triggers of one kind of change. Each `u64` is a set of groups.
#[derive(Debug)]
pub(super) struct ShapeCompletionTable {
    /// The groups that can lie on each point.
    by_point: [u64; GRID],
    /// The groups that accept each value of each row of [`PackedGoBoard::window`].
    by_window: [[u64; 64]; 3],
    groups: [Vec<ShapeCompletingPoint>; GROUPS],
}

/// A cell of a shape's variant at which a change can complete that variant.
#[derive(Debug, Clone, Copy)]
struct ShapeCompletingPoint {
    variant: u8,
    column: u8,
    row: u8,
}

impl ShapeCompletionTable {
    /// Builds the table for the cells whose marks `is_trigger` accepts.
    pub fn of(variants: &[OrientedGoShape], is_trigger: impl Fn(GoShapeCell) -> bool) -> Self {
        let mut triggers = Self {
            by_point: [0; GRID],
            by_window: [[0; 64]; 3],
            groups: [const { Vec::new() }; GROUPS],
        };
        let mut windows = Vec::new();
        for (number, variant) in (0..).zip(variants) {
            let cells = variant.shape.cells();
            for (column, row) in cells.filter(|&(x, y)| is_trigger(variant.shape.mark(x, y))) {
                let window = window_around(variant, column, row);
                let known = windows.iter().position(|known| *known == window);
                // Windows that share a group let more moves through, which the full test rejects.
                let group = known.unwrap_or(windows.len()) % GROUPS;
                if known.is_none() {
                    windows.push(window);
                    triggers.accept_window(group, window);
                }
                triggers.add(group, variant, ShapeCompletingPoint { variant: number, column, row });
            }
        }
        triggers
    }

    fn accept_window(&mut self, group: usize, window: [GoShapeRowMask; 3]) {
        for (groups_by_cells, test) in self.by_window.iter_mut().zip(window) {
            for (cells, groups) in (0..).zip(groups_by_cells) {
                *groups |= u64::from(test.accepts(cells)) << group;
            }
        }
    }

    fn add(&mut self, group: usize, variant: &OrientedGoShape, trigger: ShapeCompletingPoint) {
        self.groups[group].push(trigger);
        for area in variant.areas() {
            let point = go::point(area.left + trigger.column, area.top + trigger.row);
            self.by_point[usize::from(point.0)] |= 1 << group;
        }
    }

    /// Returns the groups that could lie on a point, whatever the stones.
    #[inline(always)]
    pub fn groups_on(&self, point: Move) -> u64 {
        self.by_point[usize::from(point.0) % GRID]
    }

    /// Returns the groups that the stones around a point allow.
    #[inline(always)]
    pub fn groups_around(&self, stones: &PackedGoBoard, point: Move) -> u64 {
        let [above, level, below] = stones.window(point);
        self.by_window[0][above] & self.by_window[1][level] & self.by_window[2][below]
    }

    /// Adds the placements that hold, and have a trigger of these groups on the point.
    #[inline(never)]
    pub fn add_holding(
        &self,
        mut groups: u64,
        variants: &[OrientedGoShape],
        stones: &PackedGoBoard,
        point: Move,
        holding: &mut Vec<GoShapePlacement>,
    ) {
        let Some((x, y)) = go::coordinates(point) else { return };
        while groups != 0 {
            for &ShapeCompletingPoint { variant, column, row } in
                &self.groups[groups.trailing_zeros() as usize]
            {
                let left = x.wrapping_sub(column);
                let top = y.wrapping_sub(row);
                let placement = GoShapePlacement { variant, left, top };
                // A move and its captures may each touch the same placement.
                if variants[usize::from(variant)].holds(stones, left, top)
                    && !holding.contains(&placement)
                {
                    holding.push(placement);
                }
            }
            groups &= groups - 1;
        }
    }
}

fn window_around(variant: &OrientedGoShape, column: u8, row: u8) -> [GoShapeRowMask; 3] {
    let shape = &variant.shape;
    let around = |middle: u8| [middle.wrapping_sub(1), middle, middle + 1];
    around(row).map(|y| {
        let is_inside = |x| x < shape.width && y < shape.height;
        GoShapeRowMask::of(
            around(column).map(|x| if is_inside(x) { shape.mark(x, y) } else { GoShapeCell::Any }),
        )
    })
}
