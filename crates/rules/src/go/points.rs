use super::{GRID, PASS};
use crate::Move;

/// A set of points as a list in no set order, in which adding and removing take one step.
#[derive(Clone, Copy)]
pub struct PointSet {
    list: [Move; GRID],
    count: usize,
    /// Where each point of the set is in the list.
    places: [u16; GRID],
}

impl Default for PointSet {
    fn default() -> Self {
        Self { list: [PASS; GRID], count: 0, places: [0; GRID] }
    }
}

impl PointSet {
    #[inline]
    pub fn as_slice(&self) -> &[Move] {
        &self.list[..self.count]
    }

    /// Puts a point that it lacks at the end.
    #[inline]
    pub fn add(&mut self, point: Move) {
        self.list[self.count] = point;
        self.places[usize::from(point.0)] = self.count as u16;
        self.count += 1;
    }

    /// Takes out a point that it has.
    #[inline]
    pub fn remove(&mut self, point: Move) {
        self.count -= 1;
        let place = self.places[usize::from(point.0)];
        let last = self.list[self.count];
        self.list[usize::from(place)] = last;
        self.places[usize::from(last.0)] = place;
    }
}
