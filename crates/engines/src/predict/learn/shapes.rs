//! Training of the shape table: which shapes to keep, and their weights.

use crate::predict::features::ShapeHashes;
use crate::predict::model::ShapeWeightTable;

const LEARNING_RATE: f32 = 0.1;
/// The term added to a weight's squared gradients, so a shape seen once moves it only a little.
const INITIAL_SQUARES: f32 = 0.5;

pub struct ShapeWeightTrainer {
    pub table: ShapeWeightTable,
    /// The sum of the squared gradients of each slot in the table.
    evidence: Vec<f32>,
}

impl ShapeWeightTrainer {
    pub fn new(slots: usize) -> Self {
        let table = ShapeWeightTable::with_slots(slots);
        Self { evidence: vec![0.0; table.slots.len()], table }
    }

    /// Applies a gradient to a shape, of which `depth` levels were known when it was scored.
    #[inline(always)]
    pub fn learn(&mut self, shape: &ShapeHashes, depth: usize, gradient: f32) {
        for &key in &shape[..depth] {
            if let Some(slot) = self.table.place_of(key) {
                self.update(slot, gradient);
            }
        }
        // A shape gains one level each time that it is played, so rare shapes take little room.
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
        self.table
            .add_weight(slot, LEARNING_RATE * gradient / (INITIAL_SQUARES + *evidence).sqrt());
    }

    /// Stores a key in the slot of its bucket that has the least evidence, and returns that slot.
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
