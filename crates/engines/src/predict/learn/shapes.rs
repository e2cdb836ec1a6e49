//! Learning which shapes to keep, and their weights.

use crate::predict::features::Shape;
use crate::predict::model::ShapeTable;

const LEARNING_RATE: f32 = 0.1;
/// Added to a weight's squared gradients, so that a shape seen once moves it only a little.
const CAUTION: f32 = 0.5;

pub struct ShapeLearner {
    pub table: ShapeTable,
    /// The squared gradients of each slot.
    evidence: Vec<f32>,
}

impl ShapeLearner {
    pub fn new(slots: usize) -> Self {
        let table = ShapeTable::with_slots(slots);
        Self { evidence: vec![0.0; table.slots.len()], table }
    }

    /// `depth` levels of the shape were known when it was scored.
    #[inline(always)]
    pub fn learn(&mut self, shape: &Shape, depth: usize, gradient: f32) {
        for &key in &shape[..depth] {
            if let Some(slot) = self.table.place_of(key) {
                self.update(slot, gradient);
            }
        }
        // A shape grows by a level each time that it is played, so rare ones take little room.
        if gradient > 0.0
            && let Some(&key) = shape.get(depth)
        {
            let slot = self.table.place_of(key).unwrap_or_else(|| self.admit(key));
            self.update(slot, gradient);
        }
    }

    #[inline(always)]
    fn update(&mut self, slot: usize, gradient: f32) {
        let evidence = &mut self.evidence[slot];
        *evidence += gradient * gradient;
        self.table.add_weight(slot, LEARNING_RATE * gradient / (CAUTION + *evidence).sqrt());
    }

    /// In place of the shape with the least evidence.
    fn admit(&mut self, key: u64) -> usize {
        let evidence = &mut self.evidence;
        let places = self.table.places(key);
        let first = places.start;
        let weakest = places.min_by(|&a, &b| evidence[a].total_cmp(&evidence[b])).unwrap_or(first);
        evidence[weakest] = 0.0;
        self.table.put(key, weakest);
        weakest
    }
}
