//! The second stage: a score for each candidate, from its classes and its shapes.

use super::{Finding, Findings, SavedRow, ShapeTable};
use crate::predict::features::{Descriptions, LEVELS, Layout};

pub struct Ranker {
    pub layout: Layout,
    /// For each shape a row for each depth, after the rows of the layout's classes.
    pub rows: Vec<SavedRow>,
    pub shapes: ShapeTable,
}

impl Ranker {
    pub fn rows_for(layout: &Layout) -> usize {
        layout.rows + layout.shapes * (LEVELS + 1)
    }

    /// Of one of the moves described, whose shapes have been found.
    #[inline(always)]
    pub fn score(&self, moves: &Descriptions, findings: &Findings, index: usize) -> f32 {
        let candidate = Candidate::new(&self.layout, moves, findings, index);
        let mut sum = SavedRow::default();
        candidate.for_each_row(
            #[inline(always)]
            |row| sum.add(&self.rows[row]),
        );
        sum.score() + candidate.shape_weight()
    }

    /// Asks early for the shapes of the last move described.
    #[inline(always)]
    pub fn prefetch(&self, moves: &Descriptions) {
        self.shapes.prefetch(&moves.shapes[moves.shapes.len() - self.layout.shapes..]);
    }
}

/// One of the moves described, with what is known of its shapes.
pub struct Candidate<'a> {
    layout: &'a Layout,
    rows: &'a [u32],
    findings: &'a [Finding],
}

impl<'a> Candidate<'a> {
    #[inline(always)]
    pub fn new(
        layout: &'a Layout,
        moves: &'a Descriptions,
        findings: &'a Findings,
        index: usize,
    ) -> Self {
        let classes = layout.own_rows.len();
        Self {
            layout,
            rows: &moves.rows[index * classes..][..classes],
            findings: &findings.each[index * layout.shapes..][..layout.shapes],
        }
    }

    /// How much of a shape is known is a class too: an unknown shape is one that nobody played.
    #[inline(always)]
    pub fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        for &row in self.rows {
            visit(row as usize);
        }
        for (shape, finding) in self.findings.iter().enumerate() {
            visit(self.layout.rows + shape * (LEVELS + 1) + finding.depth as usize);
        }
    }

    #[inline(always)]
    pub fn shape_weight(&self) -> f32 {
        self.findings.iter().map(|finding| finding.weight).sum()
    }
}
