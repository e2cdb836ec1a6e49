//! Finds which placements of a shape one change of the board could complete.
//!
//! A placement can start to hold only where a point changes: a stone lands on one of its stones, or
//! is captured from a point that it wants empty. Such a cell is a trigger. Triggers are sorted into
//! 64 groups by what they ask of the eight points around them, so that four lookups test all at
//! once, and few moves need a full test.

use moveweave_rules::Move;
use moveweave_rules::go::{self, GRID};

use super::ShapePoint;
use super::placement::{CellTest, ShapePlacement, ShapeVariant};
use super::stones::PackedBoard;

const GROUPS: usize = u64::BITS as usize;

/// The triggers of one kind of change. Each `u64` is a set of groups.
#[derive(Debug)]
pub(super) struct TriggerTable {
    /// The groups that can lie on each point.
    by_point: [u64; GRID],
    /// The groups that accept each value of each row of [`PackedBoard::window`].
    by_window: [[u64; 64]; 3],
    groups: [Vec<TriggerCell>; GROUPS],
}

/// A cell of a shape's variant at which a change can complete that variant.
#[derive(Debug, Clone, Copy)]
struct TriggerCell {
    variant: u8,
    column: u8,
    row: u8,
}

impl TriggerTable {
    /// Builds the table for the cells whose marks `is_trigger` accepts.
    pub fn of(variants: &[ShapeVariant], is_trigger: impl Fn(ShapePoint) -> bool) -> Self {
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
                triggers.add(group, variant, TriggerCell { variant: number, column, row });
            }
        }
        triggers
    }

    fn accept_window(&mut self, group: usize, window: [CellTest; 3]) {
        for (groups_by_cells, test) in self.by_window.iter_mut().zip(window) {
            for (cells, groups) in (0..).zip(groups_by_cells) {
                *groups |= u64::from(test.accepts(cells)) << group;
            }
        }
    }

    fn add(&mut self, group: usize, variant: &ShapeVariant, trigger: TriggerCell) {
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
    pub fn groups_around(&self, stones: &PackedBoard, point: Move) -> u64 {
        let [above, level, below] = stones.window(point);
        self.by_window[0][above] & self.by_window[1][level] & self.by_window[2][below]
    }

    /// Adds the placements that hold, and have a trigger of these groups on the point.
    #[inline(never)]
    pub fn add_holding(
        &self,
        mut groups: u64,
        variants: &[ShapeVariant],
        stones: &PackedBoard,
        point: Move,
        holding: &mut Vec<ShapePlacement>,
    ) {
        let Some((x, y)) = go::coordinates(point) else { return };
        while groups != 0 {
            for &TriggerCell { variant, column, row } in
                &self.groups[groups.trailing_zeros() as usize]
            {
                let left = x.wrapping_sub(column);
                let top = y.wrapping_sub(row);
                let placement = ShapePlacement { variant, left, top };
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

fn window_around(variant: &ShapeVariant, column: u8, row: u8) -> [CellTest; 3] {
    let shape = &variant.shape;
    let around = |middle: u8| [middle.wrapping_sub(1), middle, middle + 1];
    around(row).map(|y| {
        let is_inside = |x| x < shape.width && y < shape.height;
        CellTest::of(
            around(column).map(|x| if is_inside(x) { shape.mark(x, y) } else { ShapePoint::Any }),
        )
    })
}
