//! The Hessenberg form of a matrix, on which inverse iteration finds the vector of a known
//! eigenvalue in n^2 steps. A factorisation of the matrix for each eigenvalue would take n^3.

use faer::Conj;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::hessenberg::{hessenberg_in_place, hessenberg_in_place_scratch};
use faer::linalg::householder::{
    apply_block_householder_sequence_on_the_left_in_place_scratch as reflecting_scratch,
    apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect,
};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::prelude::*;
use rand::RngExt;

use super::hyman::LARGEST_COMPONENT;
use super::packed::Complex;
use crate::random::generator;

/// The offset added to an eigenvalue so that the shifted matrix is not exactly singular.
const SHIFT_OFFSET: f64 = 1e-14;

/// The Hessenberg form `H = Q^T A Q` of a matrix, which is zero below its first subdiagonal.
pub struct HessenbergForm {
    /// The matrix H, with the reflectors of Q stored in place of its zeros.
    matrix: Mat<f64>,
    reflector_blocks: Mat<f64>,
}

impl HessenbergForm {
    /// Reduces a matrix, which must have at least two rows, to Hessenberg form.
    pub fn of(mut matrix: Mat<f64>) -> Self {
        let size = matrix.nrows();
        let block = recommended_block_size::<f64>(size - 1, size - 1);
        let mut reflector_blocks = Mat::zeros(block, size - 1);
        let threads = faer::get_global_parallelism();
        let mut scratch =
            MemBuffer::new(hessenberg_in_place_scratch::<f64>(size, block, threads, default()));
        let stack = MemStack::new(&mut scratch);
        hessenberg_in_place(matrix.as_mut(), reflector_blocks.as_mut(), threads, stack, default());
        Self { matrix, reflector_blocks }
    }

    /// Returns H. The entries below its first subdiagonal must be taken as zeros.
    pub fn matrix(&self) -> MatRef<'_, f64> {
        self.matrix.as_ref()
    }

    /// Turns eigenvectors of H into those of the original matrix.
    pub fn transform_back(&self, mut vectors: MatMut<'_, f64>) {
        let (size, block) = (self.matrix.nrows(), self.reflector_blocks.nrows());
        let scratch = reflecting_scratch::<f64>(size - 1, block, vectors.ncols());
        reflect(
            self.matrix.submatrix(1, 0, size - 1, size - 1),
            self.reflector_blocks.as_ref(),
            Conj::No,
            vectors.rb_mut().subrows_mut(1, size - 1),
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
        );
    }

    /// Returns a unit eigenvector of H as two columns, its real and imaginary parts. A single step
    /// is taken from a random start, which leaves a small residual even where more steps would not.
    pub fn eigenvector(&self, value: Complex, seed: u64) -> Mat<f64> {
        let size = self.matrix.nrows();
        let start = random_columns(size, 1, seed);
        let mut vector = Vec::from_iter(start.col(0).iter().map(Complex::from));
        self.solve_shifted(value + SHIFT_OFFSET, &mut vector);

        let parts = Mat::from_fn(size, 2, |row, part| [vector[row].re, vector[row].im][part]);
        &parts / parts.norm_l2()
    }

    /// Returns `count` random unit vectors that H maps to 0. One factorisation serves all of them.
    pub fn null_vectors(&self, count: usize) -> Mat<f64> {
        let size = self.matrix.nrows();
        let shifted = Mat::from_fn(size, size, |row, column| {
            let entry = if row <= column + 1 { self.matrix[(row, column)] } else { 0.0 };
            entry - f64::from(row == column) * SHIFT_OFFSET
        });
        let mut vectors = shifted.partial_piv_lu().solve(random_columns(size, count, u64::MAX - 1));
        for mut vector in vectors.col_iter_mut() {
            vector /= vector.norm_l2();
        }
        vectors
    }

    /// Solves `(H - shift I) y = x` in place, up to a factor. Rotations of adjacent columns make
    /// the matrix triangular from the last column on. Each finished column is used at once.
    fn solve_shifted(&self, shift: Complex, x: &mut [Complex]) {
        let size = x.len();
        let shifted = |column: usize| {
            let entries = self.matrix.col_as_slice(column).iter().take(column + 2);
            let mut entries: Vec<Complex> = entries.map(Complex::from).collect();
            entries[column] -= shift;
            entries
        };

        let mut open = shifted(size - 1);
        let mut rotations = vec![(Complex::ONE, 0.0); size];
        for last in (1..size).rev() {
            let before = shifted(last - 1);
            open[last] = not_negligible(open[last]);
            let pivot = open[last].norm().hypot(before[last].re);
            let cos = open[last] / pivot;
            let sin = before[last].re / pivot;
            rotations[last] = (cos, sin);

            x[last] /= pivot;
            // With a defective eigenvalue, each step can multiply x by 1 / SHIFT_OFFSET.
            if x[last].l1_norm() > LARGEST_COMPONENT {
                x.iter_mut().for_each(|x| *x /= LARGEST_COMPONENT);
            }
            let solved = x[last];
            for ((x, open), before) in x[..last].iter_mut().zip(&mut open).zip(before) {
                *x -= solved * (cos.conj() * *open + before * sin);
                *open = cos * before - *open * sin;
            }
        }
        x[0] /= not_negligible(open[0]);

        for (last, (cos, sin)) in rotations.into_iter().enumerate().skip(1) {
            let [upper, lower] = [x[last - 1], x[last]];
            x[last - 1] = cos * upper + lower * sin;
            x[last] = cos.conj() * lower - upper * sin;
        }
    }
}

/// Replaces a pivot that is too small to divide by, which changes H far less than rounding does.
fn not_negligible(pivot: Complex) -> Complex {
    const LEAST: f64 = 1e-30;
    if pivot.l1_norm() < LEAST { LEAST.into() } else { pivot }
}

fn random_columns(rows: usize, columns: usize, seed: u64) -> Mat<f64> {
    let mut rng = generator(0, seed);
    Mat::from_fn(rows, columns, |_, _| rng.random::<f64>() - 0.5)
}

#[test]
fn both_methods_give_the_vectors_of_a_random_matrix_small_residuals() {
    use super::packed::{PackedEigenpairs, columns_of};

    for size in [2, 3, 40, 150] {
        let matrix = random_columns(size, size, 0);
        let form = HessenbergForm::of(matrix.clone());
        let values = PackedEigenpairs::of(matrix.as_ref()).unwrap().values;
        let all = super::hyman::eigenvectors(form.matrix(), &values);
        for (index, value) in values.iter().enumerate().filter(|(_, value)| value.im >= 0.0) {
            let columns = columns_of(&values, index);
            let mut of_all = Mat::zeros(size, 2);
            of_all.subcols_mut(0, columns.len()).copy_from(all.get(.., columns));
            for mut vector in [of_all, form.eigenvector(*value, 0)] {
                form.transform_back(vector.as_mut());
                let times_value = faer::mat![[value.re, value.im], [-value.im, value.re]];
                assert!((vector.norm_l2() - 1.0).abs() < 1e-12);
                assert!((&matrix * &vector - &vector * times_value).norm_l2() < 1e-9, "{value}");
            }
        }
    }
}
