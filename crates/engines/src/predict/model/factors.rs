//! Low-rank interactions between the categorical features of a move.
//!
//! Each case of each feature has a row, and a move's rows are added up. The move's score is the dot
//! product of the two halves of that sum, so any two cases interact through short vectors.

pub const WIDTH: usize = 32;
const HALF: usize = WIDTH / 2;
/// Every number of a quantized row is a multiple of this unit.
const UNIT: f32 = 1.0 / 1024.0;

/// The weights of one case of a feature during training, or a sum of such rows.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct FeatureWeightRow(pub [f32; WIDTH]);

impl FeatureWeightRow {
    /// The sum of no rows. The 1 in its second half makes each row's first number a linear weight.
    pub const START: Self = {
        let mut row = [0.0; WIDTH];
        row[HALF] = 1.0;
        Self(row)
    };

    #[inline(always)]
    pub fn add_scaled(&mut self, scale: f32, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own += scale * other;
        }
    }

    /// Returns the score of a sum of rows. The order of additions is fixed, and suits SIMD.
    #[inline(always)]
    pub fn score(&self) -> f32 {
        let (first, second) = self.0.split_at(HALF);
        let mut sums = [0.0; 4];
        for (first, second) in first.as_chunks::<4>().0.iter().zip(second.as_chunks::<4>().0) {
            for (i, sum) in sums.iter_mut().enumerate() {
                *sum += first[i] * second[i];
            }
        }
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// Returns the derivative of the score with respect to each number of the row.
    #[inline(always)]
    pub fn slopes(&self) -> Self {
        let mut slopes = Self::default();
        slopes.0[..HALF].copy_from_slice(&self.0[HALF..]);
        slopes.0[HALF..].copy_from_slice(&self.0[..HALF]);
        slopes
    }
}

/// A row of weights as it is saved. It fills one cache line, and sums do not depend on their order.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct QuantizedWeightRow(pub [i16; WIDTH]);

impl QuantizedWeightRow {
    pub fn nearest(row: &FeatureWeightRow) -> Self {
        Self(row.0.map(|number| (number / UNIT).round() as i16))
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.wrapping_add(other);
        }
    }

    /// Returns the same score as [`FeatureWeightRow::score`], computed in integers.
    #[inline(always)]
    pub fn score(&self) -> f32 {
        let (first, second) = self.0.split_at(HALF);
        // This term is the product with the 1 of `FeatureWeightRow::START`.
        let mut units = i32::from(first[0]) * UNIT.recip() as i32;
        for (&first, &second) in first.iter().zip(second) {
            units = units.wrapping_add(i32::from(first) * i32::from(second));
        }
        units as f32 * (UNIT * UNIT)
    }
}
