use rayon::prelude::*;

/// How many vectors a block product handles at once: a cache line of them.
pub const LANES: usize = 8;

/// One component of [`LANES`] vectors, so that a matrix entry costs one memory access for all.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f64, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum += factor * term;
        }
    }
}

/// Rows a task. Heavy rows come first in the matrices here, so tasks are small.
pub(crate) const ROWS_A_TASK: usize = 256;

/// A square matrix in compressed rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Sparse {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Sparse {
    /// Takes each column's entries as row and value, and how many entries each row has.
    pub fn from_columns<Column: IntoIterator<Item = (u32, f64)>>(
        columns: impl IntoIterator<Item = Column>,
        row_lengths: Vec<usize>,
    ) -> Self {
        let (mut next, mut entries) = (row_lengths, 0);
        for place in &mut next {
            entries += std::mem::replace(place, entries);
        }
        let starts = next.iter().copied().chain([entries]).collect();
        let mut matrix = Self { starts, columns: vec![0; entries], values: vec![0.0; entries] };
        for (column, cells) in (0..).zip(columns) {
            for (row, value) in cells {
                let place = &mut next[row as usize];
                (matrix.columns[*place], matrix.values[*place]) = (column, value);
                *place += 1;
            }
        }
        matrix
    }

    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row]..self.starts[row + 1]]
    }

    #[inline(always)]
    pub fn values(&self, row: usize) -> &[f64] {
        &self.values[self.starts[row]..self.starts[row + 1]]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        self.columns(row)
            .iter()
            .zip(self.values(row))
            .map(|(&column, &value)| (column as usize, value))
    }

    pub fn row_sums(&self) -> Vec<f64> {
        (0..self.size()).map(|row| self.values(row).iter().sum()).collect()
    }

    /// The transpose, whose rows are sorted by column.
    pub fn transposed(&self) -> Self {
        let mut lengths = vec![0; self.size()];
        self.columns.iter().for_each(|&column| lengths[column as usize] += 1);
        let row = |row| self.row(row).map(|(column, value)| (column as u32, value));
        Self::from_columns((0..self.size()).map(row), lengths)
    }

    /// `y = A x`
    pub fn multiply(&self, x: &[f64], y: &mut [f64]) {
        y.par_chunks_mut(ROWS_A_TASK).enumerate().for_each(|(task, y)| {
            for (row, y) in (task * ROWS_A_TASK..).zip(y) {
                let ((columns, last_columns), (values, last_values)) =
                    (self.columns(row).as_chunks::<4>(), self.values(row).as_chunks::<4>());
                // Four sums, so that an addition need not wait for the one before.
                let mut sums = [0.0; 4];
                for (columns, values) in columns.iter().zip(values) {
                    sums = std::array::from_fn(|i| sums[i] + values[i] * x[columns[i] as usize]);
                }
                let rest: f64 = last_columns
                    .iter()
                    .zip(last_values)
                    .map(|(&column, value)| value * x[column as usize])
                    .sum();
                *y = sums.iter().sum::<f64>() + rest;
            }
        });
    }

    /// One row of `A x` for [`LANES`] vectors.
    #[inline(always)]
    pub(crate) fn row_times(&self, row: usize, x: &[Lanes]) -> Lanes {
        const AHEAD: usize = 96;
        let (first, length) = (self.starts[row], self.columns(row).len());
        let coming = &self.columns[(first + AHEAD).min(self.entries() - length)..][..length];
        let mut sum = Lanes::default();
        for ((column, value), &coming) in self.row(row).zip(coming) {
            prefetch(x.as_ptr().wrapping_add(coming as usize));
            sum.add_scaled(value, &x[column]);
        }
        sum
    }
}

/// A block product waits on memory. Asking early made it a quarter faster on the network of KGS.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn prefetch(lanes: *const Lanes) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing and faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(lanes.cast());
    }
}
