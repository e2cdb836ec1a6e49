//! Early deflation, which finds converged eigenvalues long before a subdiagonal entry shows them.
//!
//! The last rows of a block are brought to Schur form. That turns the one entry which couples them
//! to the rows above into a column. An eigenvalue has converged if its entry there is negligible.

use std::ops::Range;

use faer::Accum;
use faer::linalg::matmul::matmul;
use faer::prelude::*;

use super::square::SquareMatrix;
use super::{WINDOW, schur};
use crate::SolveError;
use crate::eigen::packed::Complex;

/// The eigenvalues of the last rows of a block.
pub struct WindowEigenvalues {
    pub converged: Vec<Complex>,
    /// The other eigenvalues, which are the shifts of the next sweep.
    pub estimates: Vec<Complex>,
}

/// Finds the converged eigenvalues at the end of an unreduced block. The block without its last
/// rows, one for each of them, is then a Hessenberg matrix with the block's other eigenvalues.
pub fn deflate(
    matrix: &mut SquareMatrix,
    block: Range<usize>,
    negligible: f64,
) -> Result<WindowEigenvalues, SolveError> {
    let start = block.end.saturating_sub(WINDOW).max(block.start);
    let rows = start..block.end;
    let mut window = SquareMatrix::of_hessenberg(matrix.view().get(rows.clone(), rows.clone()));
    let mut product = schur::reduce(&mut window, negligible)?;

    let coupling = if start > block.start { matrix[(start, start - 1)] } else { 0.0 };
    let has_converged = |row: usize| (coupling * product[(0, row)]).abs() <= negligible;
    let mut kept = rows.len();
    while kept > 0 && schur::block_before(&window, kept).all(has_converged) {
        kept = schur::block_before(&window, kept).start;
    }
    let mut estimates = schur::eigenvalues(&window);
    let converged = estimates.split_off(kept);

    if kept > 0 && !converged.is_empty() {
        let mut above = matrix.view().get(block.start..start, rows).to_owned();
        let mut own = matrix.view_mut().get_mut(start..start + kept, start - 1..start + kept);
        own.rb_mut().col_mut(0).copy_from(coupling * product.view().get(0, ..kept).transpose());
        own.rb_mut().get_mut(.., 1..).copy_from(window.view().get(..kept, ..kept));
        restore_hessenberg_form(own, product.view_mut().get_mut(.., ..kept));

        above = above * product.view().get(.., ..kept);
        matrix.view_mut().get_mut(block.start..start, start..start + kept).copy_from(above);
    }
    Ok(WindowEigenvalues { converged, estimates })
}

/// Makes a diagonal block, with the column to its left, a part of a Hessenberg matrix again.
fn restore_hessenberg_form(mut rows: MatMut<'_, f64>, mut product: MatMut<'_, f64>) {
    for first in 0..rows.nrows() - 1 {
        let mut normal = rows.rb().get(first.., first..first + 1).to_owned();
        let image = -normal.norm_l2().copysign(normal[(0, 0)]);
        if image == 0.0 {
            continue;
        }
        normal[(0, 0)] -= image;
        normal /= normal.norm_l2();

        rows.rb_mut().get_mut(first.., first).fill(0.0);
        rows[(first, first)] = image;
        reflect_in(normal.as_ref(), rows.rb_mut().get_mut(first.., first + 1..));
        reflect_in(normal.as_ref(), rows.rb_mut().get_mut(.., first + 1..).transpose_mut());
        reflect_in(normal.as_ref(), product.rb_mut().get_mut(.., first..).transpose_mut());
    }
}

/// Reflects each column in the plane that has this unit normal.
fn reflect_in(normal: MatRef<'_, f64>, columns: MatMut<'_, f64>) {
    let overlaps = normal.transpose() * columns.rb();
    matmul(columns, Accum::Add, normal, overlaps, -2.0, Par::Seq);
}
