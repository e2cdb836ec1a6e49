//! A value for each point, with room around the grid so that nearby ones are read without tests.

use std::ops::{Index, IndexMut};

use moveweave_rules::Move;
use moveweave_rules::go::{GRID, STRIDE};

use super::geometry::at;

/// The furthest line from a point that a window shows. The side margins of the grid meet, and are
/// wider than this together.
const REACH: usize = 5;
const PAD: usize = REACH * STRIDE + REACH;

#[derive(Clone, Copy)]
pub struct Field<T>([T; PAD + GRID + PAD]);

impl<T: Copy> Field<T> {
    pub fn filled(value: T) -> Self {
        Self([value; _])
    }

    #[inline(always)]
    pub fn around(&self, point: Move) -> Window<'_, T> {
        Window(&self.0[at(point)..][..=2 * PAD])
    }

    /// `length` values in a row, from these steps away from a point.
    #[inline(always)]
    pub fn run(&mut self, point: Move, dx: i16, dy: i16, length: usize) -> &mut [T] {
        &mut self.0[at(point) + place(dx, dy)..][..length]
    }
}

impl<T> Index<Move> for Field<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, point: Move) -> &T {
        &self.0[PAD + at(point)]
    }
}

impl<T> IndexMut<Move> for Field<T> {
    #[inline(always)]
    fn index_mut(&mut self, point: Move) -> &mut T {
        &mut self.0[PAD + at(point)]
    }
}

/// The values around one point.
#[derive(Clone, Copy)]
pub struct Window<'a, T>(&'a [T]);

impl<T: Copy> Window<'_, T> {
    #[inline(always)]
    pub fn at(self, dx: i16, dy: i16) -> T {
        self.0[place(dx, dy)]
    }
}

#[inline(always)]
fn place(dx: i16, dy: i16) -> usize {
    (PAD as i16 + dy * STRIDE as i16 + dx) as usize
}
