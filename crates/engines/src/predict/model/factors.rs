//! Low-rank interactions between classes.
//!
//! Each case of each class has a row, and a move's rows are added up. Its score is the sum's first
//! half times its second half, so any two cases interact through a product of short vectors.

pub const WIDTH: usize = 32;
const HALF: usize = WIDTH / 2;
/// A saved number is a multiple of this.
const UNIT: f32 = 1.0 / 1024.0;

/// A row as it is learnt, or a sum of rows.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub [f32; WIDTH]);

impl Row {
    /// The sum of no rows. Its 1 makes the first number of each row a weight of its own.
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

    /// Of a sum. The order of the additions is fixed, and suits vectors.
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

    /// How the score changes with each number.
    #[inline(always)]
    pub fn slopes(&self) -> Self {
        let mut slopes = Self::default();
        slopes.0[..HALF].copy_from_slice(&self.0[HALF..]);
        slopes.0[HALF..].copy_from_slice(&self.0[..HALF]);
        slopes
    }
}

/// A row as it is saved. It fills one line of the cache, and its sums do not depend on their order.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct SavedRow(pub [i16; WIDTH]);

impl SavedRow {
    pub fn nearest(row: &Row) -> Self {
        Self(row.0.map(|number| (number / UNIT).round() as i16))
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.wrapping_add(other);
        }
    }

    /// [`Row::score`] of a sum, in whole numbers.
    #[inline(always)]
    pub fn score(&self) -> f32 {
        let (first, second) = self.0.split_at(HALF);
        // This term is the product with the 1 of `Row::START`.
        let mut units = i32::from(first[0]) * UNIT.recip() as i32;
        for (&first, &second) in first.iter().zip(second) {
            units = units.wrapping_add(i32::from(first) * i32::from(second));
        }
        units as f32 * (UNIT * UNIT)
    }
}
