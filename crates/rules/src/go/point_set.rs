use super::{GRID, PASS};
use crate::Move;

/// An unordered set of Go points, with constant-time insertion and removal.
#[derive(Clone, Copy)]
pub struct GoPointSet {
    list: [Move; GRID],
    count: usize,
    /// The index in `list` of each point that is in the set.
    indices: [u16; GRID],
}

impl Default for GoPointSet {
    fn default() -> Self {
        Self { list: [PASS; GRID], count: 0, indices: [0; GRID] }
    }
}

impl GoPointSet {
    #[inline]
    pub fn as_slice(&self) -> &[Move] {
        &self.list[..self.count]
    }

    /// Appends a point, which must not be in the set yet.
    #[inline]
    pub fn add(&mut self, point: Move) {
        self.list[self.count] = point;
        self.indices[usize::from(point.0)] = self.count as u16;
        self.count += 1;
    }

    /// Removes a point, which must be in the set.
    #[inline]
    pub fn remove(&mut self, point: Move) {
        self.count -= 1;
        let index = self.indices[usize::from(point.0)];
        let last = self.list[self.count];
        self.list[usize::from(index)] = last;
        self.indices[usize::from(last.0)] = index;
    }
}
