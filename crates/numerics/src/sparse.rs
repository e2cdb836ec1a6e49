use std::ops::Range;

use rayon::prelude::*;

use crate::prefetch;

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

/// The rows here differ in length ten thousand times, so tasks are cut by their entries.
const ENTRIES_A_TASK: usize = 1 << 15;
/// What a row costs beyond its entries, in entries.
const ROW_COST: usize = 16;

/// How many entries a row has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RowLength {
    pub entries: u32,
    /// Those that are not 1.
    pub weighted: u32,
}

impl RowLength {
    #[inline]
    pub fn count(&mut self, is_weighted: bool) {
        self.entries += 1;
        self.weighted += u32::from(is_weighted);
    }
}

/// Where a row starts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Start {
    column: usize,
    value: usize,
}

/// A square matrix in compressed rows.
///
/// Four links in five occur once. So a row has its entries of 1 first, and stores no values for
/// them.
#[derive(Debug, Clone, PartialEq)]
pub struct SparseMatrix {
    starts: Vec<Start>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// Runs of rows that take about equal work.
    tasks: Vec<Range<usize>>,
}

impl SparseMatrix {
    /// Takes each column's entries as row and value, and how many entries each row has.
    pub fn from_columns<Column: IntoIterator<Item = (u32, f64)>>(
        columns: impl IntoIterator<Item = Column>,
        rows: &[RowLength],
    ) -> Self {
        let mut starts = vec![Start::default()];
        let mut end = Start::default();
        // For each row: the places of its next 1, of its next other entry, and of that one's value.
        let mut next = Vec::with_capacity(rows.len());
        for row in rows {
            next.push([end.column, end.column + (row.entries - row.weighted) as usize, end.value]);
            end.column += row.entries as usize;
            end.value += row.weighted as usize;
            starts.push(end);
        }
        let mut all = vec![0; end.column];
        let mut values = vec![0.0; end.value];
        for (column, cells) in (0..).zip(columns) {
            for (row, value) in cells {
                let [one, other, its_value] = &mut next[row as usize];
                if value == 1.0 {
                    all[*one] = column;
                    *one += 1;
                } else {
                    (all[*other], values[*its_value]) = (column, value);
                    *other += 1;
                    *its_value += 1;
                }
            }
        }
        Self { tasks: even_tasks(rows), starts, columns: all, values }
    }

    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    /// In no set order.
    #[inline(always)]
    pub fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row].column..self.starts[row + 1].column]
    }

    /// The columns of a row's ones, those of its other entries, and their values.
    #[inline(always)]
    fn parts(&self, row: usize) -> (&[u32], &[u32], &[f64]) {
        let columns = self.columns(row);
        let values = &self.values[self.starts[row].value..self.starts[row + 1].value];
        let (ones, others) = columns.split_at(columns.len() - values.len());
        (ones, others, values)
    }

    /// In no set order.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let (ones, others, values) = self.parts(row);
        let others = others.iter().zip(values).map(|(&column, &value)| (column as usize, value));
        ones.iter().map(|&column| (column as usize, 1.0)).chain(others)
    }

    pub fn row_sum(&self, row: usize) -> f64 {
        let (ones, _, values) = self.parts(row);
        ones.len() as f64 + values.iter().sum::<f64>()
    }

    pub fn row_sums(&self) -> Vec<f64> {
        (0..self.size()).map(|row| self.row_sum(row)).collect()
    }

    pub fn transposed(&self) -> Self {
        let mut lengths = vec![RowLength::default(); self.size()];
        for row in 0..self.size() {
            self.row(row).for_each(|(column, value)| lengths[column].count(value != 1.0));
        }
        let row = |row| self.row(row).map(|(column, value)| (column as u32, value));
        Self::from_columns((0..self.size()).map(row), &lengths)
    }

    /// Shares out `y`, which has an item for each row, as tasks with their first rows.
    pub(crate) fn tasks<'y, T: Send>(
        &self,
        mut y: &'y mut [T],
    ) -> impl IndexedParallelIterator<Item = (usize, &'y mut [T])> + use<'y, T> {
        let task = |rows: &Range<usize>| Some((rows.start, y.split_off_mut(..rows.len())?));
        self.tasks.iter().map_while(task).collect::<Vec<_>>().into_par_iter().with_max_len(1)
    }

    /// `y = A x`
    pub fn multiply(&self, x: &[f64], y: &mut [f64]) {
        self.tasks(y).for_each(|(first, y)| {
            for (row, y) in (first..).zip(y) {
                let (ones, others, values) = self.parts(row);
                let (fours, rest) = ones.as_chunks::<4>();
                // Four sums, so that an addition need not wait for the one before.
                let mut sums = [0.0; 4];
                for columns in fours {
                    sums = std::array::from_fn(|i| sums[i] + x[columns[i] as usize]);
                }
                rest.iter().for_each(|&column| sums[0] += x[column as usize]);
                for (&column, value) in others.iter().zip(values) {
                    sums[1] += value * x[column as usize];
                }
                *y = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            }
        });
    }

    /// One row of `A x` for [`LANES`] vectors.
    #[inline(always)]
    pub(crate) fn row_times(&self, row: usize, x: &[Lanes]) -> Lanes {
        const AHEAD: usize = 96;
        let (ones, others, values) = self.parts(row);
        let first = self.starts[row].column;
        let length = ones.len() + others.len();
        let coming = &self.columns[(first + AHEAD).min(self.entries() - length)..][..length];
        let (coming_with_ones, coming_with_others) = coming.split_at(ones.len());
        let mut sum = Lanes::default();
        for (&column, &coming) in ones.iter().zip(coming_with_ones) {
            prefetch(x.as_ptr().wrapping_add(coming as usize));
            sum.add_scaled(1.0, &x[column as usize]);
        }
        for ((&column, &value), &coming) in others.iter().zip(values).zip(coming_with_others) {
            prefetch(x.as_ptr().wrapping_add(coming as usize));
            sum.add_scaled(value, &x[column as usize]);
        }
        sum
    }
}

fn even_tasks(rows: &[RowLength]) -> Vec<Range<usize>> {
    let mut tasks = Vec::new();
    let mut first = 0;
    let mut work = 0;
    for (end, row) in (1..).zip(rows) {
        work += row.entries as usize + ROW_COST;
        if work >= ENTRIES_A_TASK || end == rows.len() {
            tasks.push(first..end);
            (first, work) = (end, 0);
        }
    }
    tasks
}
