use std::ops::Range;

use rayon::prelude::*;

use crate::prefetch;

/// The number of vectors that a block product handles at once, chosen to fill a cache line.
pub const LANES: usize = 8;

/// One row of a block of [`LANES`] vectors, so that one memory access serves all the vectors.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct VectorBlockRow(pub [f64; LANES]);

impl VectorBlockRow {
    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f64, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum += factor * term;
        }
    }
}

/// The size of a parallel task, measured in entries because rows differ 10,000-fold in length.
const ENTRIES_PER_TASK: usize = 1 << 15;
/// The fixed cost of a row, expressed as a number of entries.
const ROW_COST: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SparseRowLength {
    pub entries: u32,
    /// The number of entries whose value is not 1.
    weighted: u32,
}

impl SparseRowLength {
    #[inline]
    pub fn count(&mut self, is_weighted: bool) {
        self.entries += 1;
        self.weighted += u32::from(is_weighted);
    }
}

/// The offsets at which a row starts in a sparse matrix's `columns` and `values`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct SparseRowOffsets {
    column: usize,
    value: usize,
}

/// A square matrix in compressed sparse row format.
///
/// Four links in five have weight 1, so each row lists its ones first, without stored values.
#[derive(Debug, Clone, PartialEq)]
pub struct SparseMatrix {
    starts: Vec<SparseRowOffsets>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// Ranges of rows that each take about the same work to multiply.
    tasks: Vec<Range<usize>>,
}

impl SparseMatrix {
    /// Builds a matrix from each column's (row, value) entries and the length of each row.
    pub fn from_columns<Column: IntoIterator<Item = (u32, f64)>>(
        columns: impl IntoIterator<Item = Column>,
        rows: &[SparseRowLength],
    ) -> Self {
        let mut starts = vec![SparseRowOffsets::default()];
        let mut end = SparseRowOffsets::default();
        // `next` holds the offsets of each row's next 1, next other entry, and next stored value.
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

    /// Returns the columns of a row's entries, in no particular order.
    #[inline(always)]
    pub fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row].column..self.starts[row + 1].column]
    }

    /// Returns the columns of a row's ones, the columns of its other entries, and their values.
    #[inline(always)]
    fn parts(&self, row: usize) -> (&[u32], &[u32], &[f64]) {
        let columns = self.columns(row);
        let values = &self.values[self.starts[row].value..self.starts[row + 1].value];
        let (ones, others) = columns.split_at(columns.len() - values.len());
        (ones, others, values)
    }

    /// Returns a row's entries as column and value, in no particular order.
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
        let mut lengths = vec![SparseRowLength::default(); self.size()];
        for row in 0..self.size() {
            self.row(row).for_each(|(column, value)| lengths[column].count(value != 1.0));
        }
        let row = |row| self.row(row).map(|(column, value)| (column as u32, value));
        Self::from_columns((0..self.size()).map(row), &lengths)
    }

    /// Splits `y`, which has an item for each row, into parallel tasks with their first rows.
    pub(crate) fn tasks<'y, T: Send>(
        &self,
        mut y: &'y mut [T],
    ) -> impl IndexedParallelIterator<Item = (usize, &'y mut [T])> + use<'y, T> {
        let task = |rows: &Range<usize>| Some((rows.start, y.split_off_mut(..rows.len())?));
        self.tasks.iter().map_while(task).collect::<Vec<_>>().into_par_iter().with_max_len(1)
    }

    /// Computes `y = A x`.
    pub fn multiply(&self, x: &[f64], y: &mut [f64]) {
        self.tasks(y).for_each(|(first, y)| {
            for (row, y) in (first..).zip(y) {
                let (ones, others, values) = self.parts(row);
                let (fours, rest) = ones.as_chunks::<4>();
                // Four separate sums let an addition start before the previous one has finished.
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

    /// Returns one row of `A x` for a block of [`LANES`] vectors.
    #[inline(always)]
    pub(crate) fn row_times(&self, row: usize, x: &[VectorBlockRow]) -> VectorBlockRow {
        const AHEAD: usize = 96;
        // With so many scattered reads, the processor does not prefetch the matrix by itself.
        const STREAM_AHEAD: usize = 512;
        let (ones, others, values) = self.parts(row);
        let first = self.starts[row].column;
        let length = ones.len() + others.len();
        let coming = &self.columns[(first + AHEAD).min(self.entries() - length)..][..length];
        let (coming_with_ones, coming_with_others) = coming.split_at(ones.len());
        let mut sum = VectorBlockRow::default();
        for (&column, coming) in ones.iter().zip(coming_with_ones) {
            prefetch(x.as_ptr().wrapping_add(*coming as usize));
            prefetch(std::ptr::from_ref(coming).wrapping_add(STREAM_AHEAD));
            sum.add_scaled(1.0, &x[column as usize]);
        }
        for ((&column, value), coming) in others.iter().zip(values).zip(coming_with_others) {
            prefetch(x.as_ptr().wrapping_add(*coming as usize));
            prefetch(std::ptr::from_ref(coming).wrapping_add(STREAM_AHEAD));
            prefetch(std::ptr::from_ref(value).wrapping_add(STREAM_AHEAD / 2));
            sum.add_scaled(*value, &x[column as usize]);
        }
        sum
    }
}

fn even_tasks(rows: &[SparseRowLength]) -> Vec<Range<usize>> {
    let mut tasks = Vec::new();
    let mut first = 0;
    let mut work = 0;
    for (end, row) in (1..).zip(rows) {
        work += row.entries as usize + ROW_COST;
        if work >= ENTRIES_PER_TASK || end == rows.len() {
            tasks.push(first..end);
            (first, work) = (end, 0);
        }
    }
    tasks
}
