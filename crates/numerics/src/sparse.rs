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
const ROWS_A_TASK: usize = 256;

/// A square matrix in compressed rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Sparse {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Sparse {
    /// Takes each row's entries as column and value.
    pub fn from_rows<Row: IntoIterator<Item = (u32, f64)>>(
        rows: impl IntoIterator<Item = Row>,
        entries: usize,
    ) -> Self {
        let mut matrix = Self {
            starts: vec![0],
            columns: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        };
        for row in rows {
            for (column, value) in row {
                matrix.columns.push(column);
                matrix.values.push(value);
            }
            matrix.starts.push(matrix.columns.len());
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
        let mut starts = vec![0; self.starts.len()];
        for &column in &self.columns {
            starts[column as usize + 1] += 1;
        }
        for row in 0..self.size() {
            starts[row + 1] += starts[row];
        }
        let mut next = starts.clone();
        let (mut columns, mut values) = (vec![0; self.entries()], vec![0.0; self.entries()]);
        for row in 0..self.size() {
            for (column, value) in self.row(row) {
                (columns[next[column]], values[next[column]]) = (row as u32, value);
                next[column] += 1;
            }
        }
        Self { starts, columns, values }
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

    /// `y = A x` for [`LANES`] vectors.
    pub fn multiply_block(&self, x: &[Lanes], y: &mut [Lanes]) {
        let arch = pulp::Arch::new();
        y.par_chunks_mut(ROWS_A_TASK).enumerate().for_each(|(task, y)| {
            arch.dispatch(BlockRows { matrix: self, first: task * ROWS_A_TASK, x, y })
        });
    }
}

/// Some rows of a block product, compiled for each set of vector instructions.
struct BlockRows<'a> {
    matrix: &'a Sparse,
    first: usize,
    x: &'a [Lanes],
    y: &'a mut [Lanes],
}

impl pulp::WithSimd for BlockRows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        for (row, y) in (self.first..).zip(self.y) {
            let mut sum = Lanes::default();
            for (column, value) in self.matrix.row(row) {
                sum.add_scaled(value, &self.x[column]);
            }
            *y = sum;
        }
    }
}
