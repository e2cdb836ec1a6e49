//! Finds the move after which a shape that is tied to an edge can no longer hold anywhere.
//!
//! Such a shape has few places on the board. A stone that is never captured closes for good each
//! place that needs its point empty, and in most games all are closed long before the end.

use std::collections::BTreeMap;

use moveweave_rules::go::{self, BoardRectangle, GRID};
use moveweave_rules::{Color, Move};

use super::GoShapeCell;
use super::placement::OrientedGoShape;
use super::stones::{CapturedStone, PackedGoBoard};

/// The places on the board where a shape can lie, one bit each, and those that each point closes.
#[derive(Debug)]
pub(super) struct GoShapeSearchCutoff {
    all: u64,
    closed_by_point: [u64; GRID],
}

impl GoShapeSearchCutoff {
    /// Returns `None` if the shape has more than 64 places, or a place that no stone closes.
    pub fn of(variants: &[OrientedGoShape]) -> Option<Self> {
        let mut variants_by_area = BTreeMap::<BoardRectangle, Vec<&OrientedGoShape>>::new();
        for variant in variants {
            variant
                .areas()
                .for_each(|area| variants_by_area.entry(area).or_default().push(variant));
            if variants_by_area.len() > u64::BITS as usize {
                return None;
            }
        }

        let mut cutoff = Self { all: 0, closed_by_point: [0; GRID] };
        for (bit, (area, variants)) in variants_by_area.into_iter().enumerate() {
            cutoff.all |= 1 << bit;
            for (x, y) in area.points() {
                let mark =
                    |variant: &&OrientedGoShape| variant.shape.mark(x - area.left, y - area.top);
                let closes = variants.iter().map(mark).all(|mark| mark == GoShapeCell::Empty);
                cutoff.closed_by_point[usize::from(go::point(x, y).0)] |= u64::from(closes) << bit;
            }
        }
        let closable = cutoff.closed_by_point.iter().fold(0, |all, closed| all | closed);
        (closable == cutoff.all).then_some(cutoff)
    }

    /// Returns the moves that are played before the last place is closed.
    #[inline]
    pub fn open_moves<'a>(&self, moves: &'a [Move], captures: &[CapturedStone]) -> &'a [Move] {
        let mut emptied = PackedGoBoard::NONE;
        captures.iter().for_each(|capture| emptied.put(capture.point, Color::Black));

        let mut open = self.all;
        for (index, &mv) in moves.iter().enumerate() {
            let closed = self.closed_by_point[usize::from(mv.0) % GRID];
            open &= !std::hint::select_unpredictable(emptied.has(mv), 0, closed);
            if open == 0 {
                return &moves[..index];
            }
        }
        moves
    }
}
