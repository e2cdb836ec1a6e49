//! A square matrix whose neighbouring rows or columns are quick to reflect.

use std::ops::{Index, IndexMut, Range};

use faer::prelude::*;

/// The reflection `I - factor v v^T` of three coordinates, where v is `[1, second, third]`.
#[derive(Clone, Copy)]
pub struct SmallReflector {
    factor: f64,
    second: f64,
    third: f64,
}

impl SmallReflector {
    /// Returns the reflector that maps a vector onto the first axis, and the vector's coordinate
    /// there. Returns `None` if the vector already lies on that axis.
    #[inline(always)]
    pub fn onto_first_axis([x, y, z]: [f64; 3]) -> Option<(Self, f64)> {
        let rest = y * y + z * z;
        let image = -(x * x + rest).sqrt().copysign(x);
        let scale = (x - image).recip();
        let reflector = Self { factor: (image - x) / image, second: y * scale, third: z * scale };
        (rest > f64::MIN_POSITIVE / f64::EPSILON).then_some((reflector, image))
    }

    #[inline(always)]
    fn apply(self, x: &mut f64, y: &mut f64, z: &mut f64) {
        let overlap = self.factor * (*x + self.second * *y + self.third * *z);
        *x -= overlap;
        *y -= overlap * self.second;
        *z -= overlap * self.third;
    }
}

/// A square matrix, stored by columns. It has a spare row and column, so that a reflector of the
/// last two coordinates, whose third part is 0, needs no code of its own.
pub struct SquareMatrix {
    entries: Vec<f64>,
    size: usize,
    stride: usize,
}

impl SquareMatrix {
    pub fn zeros(size: usize) -> Self {
        // An odd number of cache lines to a column spreads a row over all sets of the cache.
        let stride = (size + 1).next_multiple_of(8) | 8;
        Self { entries: vec![0.0; stride * (size + 1)], size, stride }
    }

    pub fn identity(size: usize) -> Self {
        let mut matrix = Self::zeros(size);
        matrix.view_mut().diagonal_mut().fill(1.0);
        matrix
    }

    /// Copies a matrix, without the entries below its first subdiagonal.
    pub fn of_hessenberg(source: MatRef<'_, f64>) -> Self {
        let mut matrix = Self::zeros(source.nrows());
        for column in 0..matrix.size {
            let rows = ..matrix.size.min(column + 2);
            matrix.view_mut().get_mut(rows, column).copy_from(source.get(rows, column));
        }
        matrix
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.entries, self.stride, self.size + 1)
            .get(..self.size, ..self.size)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_column_major_slice_mut(&mut self.entries, self.stride, self.size + 1)
            .get_mut(..self.size, ..self.size)
    }

    /// Reflects the three rows from `first` on, within `columns`.
    #[inline(always)]
    pub fn reflect_rows(&mut self, by: SmallReflector, first: usize, columns: Range<usize>) {
        let entries = &mut self.entries[columns.start * self.stride..columns.end * self.stride];
        for column in entries.chunks_exact_mut(self.stride) {
            if let [x, y, z] = &mut column[first..first + 3] {
                by.apply(x, y, z);
            }
        }
    }

    /// Reflects the three columns from `first` on, within `rows`.
    #[inline(always)]
    pub fn reflect_columns(&mut self, by: SmallReflector, first: usize, rows: Range<usize>) {
        let (x, later) = self.entries[first * self.stride..].split_at_mut(self.stride);
        let (y, z) = later.split_at_mut(self.stride);
        let triples = x[rows.clone()].iter_mut().zip(&mut y[rows.clone()]).zip(&mut z[rows]);
        triples.for_each(|((x, y), z)| by.apply(x, y, z));
    }
}

impl Index<(usize, usize)> for SquareMatrix {
    type Output = f64;

    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.entries[column * self.stride + row]
    }
}

impl IndexMut<(usize, usize)> for SquareMatrix {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.entries[column * self.stride + row]
    }
}
