//! A value for each point of a Go board, padded so that nearby points need no bounds checks.

use std::ops::{Index, IndexMut};

use moveweave_rules::Move;
use moveweave_rules::go::{GRID, STRIDE};

use super::geometry::at;

/// A [`GridAroundPoint`] can read this many lines from its centre. The left and right margins of
/// the grid adjoin, and together they are wider than this.
const REACH: usize = 5;
const PAD: usize = REACH * STRIDE + REACH;

#[derive(Clone, Copy)]
pub struct PaddedGrid<T>([T; PAD + GRID + PAD]);

impl<T: Copy> PaddedGrid<T> {
    pub fn filled(value: T) -> Self {
        Self([value; _])
    }

    #[inline(always)]
    pub fn around(&self, point: Move) -> GridAroundPoint<'_, T> {
        GridAroundPoint(&self.0[at(point)..][..=2 * PAD])
    }

    /// Returns `length` values along a row, starting at the offset (`dx`, `dy`) from `point`.
    #[inline(always)]
    pub fn run(&mut self, point: Move, dx: i16, dy: i16, length: usize) -> &mut [T] {
        &mut self.0[at(point) + place(dx, dy)..][..length]
    }
}

impl<T> Index<Move> for PaddedGrid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, point: Move) -> &T {
        &self.0[PAD + at(point)]
    }
}

impl<T> IndexMut<Move> for PaddedGrid<T> {
    #[inline(always)]
    fn index_mut(&mut self, point: Move) -> &mut T {
        &mut self.0[PAD + at(point)]
    }
}

#[derive(Clone, Copy)]
pub struct GridAroundPoint<'a, T>(&'a [T]);

impl<T: Copy> GridAroundPoint<'_, T> {
    #[inline(always)]
    pub fn at(self, dx: i16, dy: i16) -> T {
        self.0[place(dx, dy)]
    }
}

#[inline(always)]
fn place(dx: i16, dy: i16) -> usize {
    (PAD as i16 + dy * STRIDE as i16 + dx) as usize
}
