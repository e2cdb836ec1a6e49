//! The model's second stage, which scores each candidate move from its classes and its shapes.

use super::{QuantizedWeightRow, ShapeWeightLookup, ShapeWeightLookups, ShapeWeightTable};
use crate::predict::features::{LEVELS, MoveFeatureLayout, MoveFeatures};

pub struct MoveRanker {
    pub layout: MoveFeatureLayout,
    /// The rows of the layout's features, followed by one row for each depth of each shape.
    pub rows: Vec<QuantizedWeightRow>,
    pub shapes: ShapeWeightTable,
}

impl MoveRanker {
    pub fn rows_for(layout: &MoveFeatureLayout) -> usize {
        layout.rows + layout.shapes * (LEVELS + 1)
    }

    /// Returns the score of the move at `index`, whose shapes must have been looked up.
    #[inline(always)]
    pub fn score(&self, moves: &MoveFeatures, lookups: &ShapeWeightLookups, index: usize) -> f32 {
        let candidate = CandidateMoveFeatures::new(&self.layout, moves, lookups, index);
        let mut sum = QuantizedWeightRow::default();
        candidate.for_each_row(
            #[inline(always)]
            |row| sum.add(&self.rows[row]),
        );
        sum.score() + candidate.shape_weight()
    }

    /// Prefetches the table slots for the shapes of the last move that was described.
    #[inline(always)]
    pub fn prefetch(&self, moves: &MoveFeatures) {
        self.shapes.prefetch(&moves.shapes[moves.shapes.len() - self.layout.shapes..]);
    }
}

pub struct CandidateMoveFeatures<'a> {
    layout: &'a MoveFeatureLayout,
    rows: &'a [u32],
    lookups: &'a [ShapeWeightLookup],
}

impl<'a> CandidateMoveFeatures<'a> {
    #[inline(always)]
    pub fn new(
        layout: &'a MoveFeatureLayout,
        moves: &'a MoveFeatures,
        lookups: &'a ShapeWeightLookups,
        index: usize,
    ) -> Self {
        let classes = layout.own_rows.len();
        Self {
            layout,
            rows: &moves.rows[index * classes..][..classes],
            lookups: &lookups.each[index * layout.shapes..][..layout.shapes],
        }
    }

    /// Visits the candidate's rows. A shape's depth has a row too: nobody played an unknown shape.
    #[inline(always)]
    pub fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        for &row in self.rows {
            visit(row as usize);
        }
        for (shape, found) in self.lookups.iter().enumerate() {
            visit(self.layout.rows + shape * (LEVELS + 1) + found.depth as usize);
        }
    }

    #[inline(always)]
    pub fn shape_weight(&self) -> f32 {
        self.lookups.iter().map(|found| found.weight).sum()
    }
}
