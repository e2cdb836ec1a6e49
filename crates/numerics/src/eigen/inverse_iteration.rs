//! Finds the eigenvector of a known eigenvalue by inverse iteration. On the Hessenberg form each
//! vector takes n^2 steps, whereas a factorisation for each would take n^3.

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

use super::packed::Complex;
use crate::random::generator;

/// The offset added to an eigenvalue so that the shifted matrix is not exactly singular.
const SHIFT_OFFSET: f64 = 1e-14;

/// The Hessenberg form `Q^T A Q` of a matrix, which is zero below its first subdiagonal.
pub struct HessenbergForm {
    /// The Hessenberg matrix, with the reflectors of Q stored in place of its zeros.
    matrix: Mat<f64>,
    reflector_blocks: Mat<f64>,
}

impl HessenbergForm {
    /// Reduces a matrix, which must have at least two rows, to Hessenberg form.
    pub fn of(mut matrix: Mat<f64>) -> Self {
        let size = matrix.nrows();
        let block = recommended_block_size::<f64>(size - 1, size - 1);
        let mut reflector_blocks = Mat::zeros(block, size - 1);
        let mut scratch =
            MemBuffer::new(hessenberg_in_place_scratch::<f64>(size, block, Par::Seq, default()));
        let stack = MemStack::new(&mut scratch);
        hessenberg_in_place(matrix.as_mut(), reflector_blocks.as_mut(), Par::Seq, stack, default());
        Self { matrix, reflector_blocks }
    }

    /// Returns a unit eigenvector's real and imaginary parts as two columns. A single step is taken
    /// from a random start, which leaves a small residual even where more steps would not.
    pub fn eigenvector(&self, value: Complex, seed: u64) -> Mat<f64> {
        let size = self.matrix.nrows();
        let mut rng = generator(0, seed);
        let mut vector: Vec<Complex> =
            (0..size).map(|_| (rng.random::<f64>() - 0.5).into()).collect();
        self.solve_shifted(value + SHIFT_OFFSET, &mut vector);

        let mut parts = Mat::from_fn(size, 2, |row, part| [vector[row].re, vector[row].im][part]);
        let block = self.reflector_blocks.nrows();
        reflect(
            self.matrix.submatrix(1, 0, size - 1, size - 1),
            self.reflector_blocks.as_ref(),
            Conj::No,
            parts.as_mut().subrows_mut(1, size - 1),
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(reflecting_scratch::<f64>(size - 1, block, 2))),
        );
        let length = parts.norm_l2();
        Mat::from_fn(size, 2, |row, part| parts[(row, part)] / length)
    }

    /// Solves `(H - shift I) y = x` in place. Rotations of adjacent columns make the matrix
    /// triangular from the last column on. Each finished column is used at once and not stored.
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
            let pivot = open[last].norm().hypot(before[last].re);
            let cos = open[last] / pivot;
            let sin = before[last].re / pivot;
            rotations[last] = (cos, sin);

            x[last] /= pivot;
            let solved = x[last];
            for ((x, open), before) in x[..last].iter_mut().zip(&mut open).zip(before) {
                *x -= solved * (cos.conj() * *open + before * sin);
                *open = cos * before - *open * sin;
            }
        }
        x[0] /= open[0];

        for (last, (cos, sin)) in rotations.into_iter().enumerate().skip(1) {
            let [upper, lower] = [x[last - 1], x[last]];
            x[last - 1] = cos * upper + lower * sin;
            x[last] = cos.conj() * lower - upper * sin;
        }
    }
}

#[test]
fn the_vectors_of_a_random_matrix_have_small_residuals() {
    let mut rng = generator(0, 0);
    for size in [2, 3, 40, 150] {
        let matrix = Mat::from_fn(size, size, |_, _| rng.random::<f64>() - 0.5);
        let form = HessenbergForm::of(matrix.clone());
        for value in super::packed::PackedEigenpairs::of(matrix.as_ref()).unwrap().values {
            let vector = form.eigenvector(value, 0);
            let times_value = faer::mat![[value.re, value.im], [-value.im, value.re]];
            assert!((vector.norm_l2() - 1.0).abs() < 1e-12);
            assert!((&matrix * &vector - &vector * times_value).norm_l2() < 1e-9, "{value}");
        }
    }
}
