//! The model's second stage, which scores each candidate move from its classes and its shapes.

use super::{QuantizedRow, ShapeMatch, ShapeMatches, ShapeTable};
use crate::predict::features::{FeatureLayout, LEVELS, MoveFeatures};

pub struct MoveRanker {
    pub layout: FeatureLayout,
    /// The rows of the layout's features, followed by one row for each depth of each shape.
    pub rows: Vec<QuantizedRow>,
    pub shapes: ShapeTable,
}

impl MoveRanker {
    pub fn rows_for(layout: &FeatureLayout) -> usize {
        layout.rows + layout.shapes * (LEVELS + 1)
    }

    /// Returns the score of the move at `index`, whose shapes must have been looked up.
    #[inline(always)]
    pub fn score(&self, moves: &MoveFeatures, matches: &ShapeMatches, index: usize) -> f32 {
        let candidate = CandidateFeatures::new(&self.layout, moves, matches, index);
        let mut sum = QuantizedRow::default();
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

/// The feature rows of one candidate move, with the matches of its shapes.
pub struct CandidateFeatures<'a> {
    layout: &'a FeatureLayout,
    rows: &'a [u32],
    matches: &'a [ShapeMatch],
}

impl<'a> CandidateFeatures<'a> {
    #[inline(always)]
    pub fn new(
        layout: &'a FeatureLayout,
        moves: &'a MoveFeatures,
        matches: &'a ShapeMatches,
        index: usize,
    ) -> Self {
        let classes = layout.own_rows.len();
        Self {
            layout,
            rows: &moves.rows[index * classes..][..classes],
            matches: &matches.each[index * layout.shapes..][..layout.shapes],
        }
    }

    /// Visits the candidate's rows. A shape's depth has a row too: nobody played an unknown shape.
    #[inline(always)]
    pub fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        for &row in self.rows {
            visit(row as usize);
        }
        for (shape, found) in self.matches.iter().enumerate() {
            visit(self.layout.rows + shape * (LEVELS + 1) + found.depth as usize);
        }
    }

    #[inline(always)]
    pub fn shape_weight(&self) -> f32 {
        self.matches.iter().map(|found| found.weight).sum()
    }
}
