//! Tests the eigensolver on hard cases, against known answers and a dense solve.

use std::sync::Arc;

use moveweave_numerics::eigen::{Complex, Eigenpairs, dense, largest};
use moveweave_numerics::random::generator;
use moveweave_numerics::{MarkovChain, SolveError, SparseMatrix, stationary};
use moveweave_progress::Progress;
use rand::prelude::*;

type Link = (usize, usize, f64);

fn chain(size: usize, links: &[Link]) -> MarkovChain {
    let row = |source| {
        links.iter().filter(move |link| link.0 == source).map(|link| (link.1 as u32, link.2))
    };
    let mut lengths = vec![moveweave_numerics::SparseRowLength::default(); size];
    links.iter().for_each(|link| lengths[link.1].count(link.2 != 1.0));
    let into = Arc::new(SparseMatrix::from_columns((0..size).map(row), &lengths));
    MarkovChain::new(into.clone(), &into.transposed().row_sums(), vec![1.0; size], None, 1.0)
}

/// Returns a well-mixed network of 600 nodes, whose eigenvalues other than 1 are below 0.5.
fn bulk() -> Vec<Link> {
    let mut rng = generator(0, 0);
    (0..600 * 8)
        .map(|link| (link / 8, rng.random_range(0..600), rng.random_range(1..4).into()))
        .collect()
}

/// Adds a ring that leaks into the network, with eigenvalues `modulus` times the roots of unity.
fn add_ring(links: &mut Vec<Link>, length: usize, modulus: f64) {
    let first = links.iter().map(|link| link.0).max().unwrap() + 1;
    links.extend((0..length).flat_map(|i| {
        [(first + i, first + (i + 1) % length, modulus), (first + i, i, 1.0 - modulus)]
    }));
}

fn solved(links: &[Link], count: usize) -> Eigenpairs {
    let chain = chain(links.iter().map(|link| link.0.max(link.1)).max().unwrap() + 1, links);
    let pairs = largest(&chain, count, u64::MAX, &Progress::default()).unwrap();
    let all = dense(&chain, count, &Progress::default()).unwrap();
    assert_eq!(pairs.values.len(), count);
    for (index, (value, expected)) in pairs.values.iter().zip(&all.values).enumerate() {
        assert!((value - expected).norm() < 1e-7, "eigenvalue {index}: {value} is not {expected}");
        let vector = pairs.vector(index);
        let image = |part: fn(&Complex) -> f64| {
            let mut y = vec![0.0; vector.len()];
            chain.multiply(&vector.iter().map(part).collect::<Vec<_>>(), &mut y);
            y
        };
        let misses = image(|x| x.re)
            .into_iter()
            .zip(image(|x| x.im))
            .zip(&vector)
            .map(|((re, im), x)| (Complex::new(re, im) - value * x).norm_sqr());
        let residual = misses.sum::<f64>().sqrt();
        assert!(residual < 1e-8 && (residual - pairs.residuals[index]).abs() < 1e-12);
        assert!((vector.iter().map(Complex::norm_sqr).sum::<f64>() - 1.0).abs() < 1e-12);
    }
    pairs
}

fn copies(pairs: &Eigenpairs, re: f64, im: f64) -> usize {
    pairs.values.iter().filter(|&value| (value - Complex::new(re, im)).norm() < 1e-8).count()
}

#[test]
fn a_crowded_edge_of_the_spectrum() {
    for count in [1, 2, 15, 60] {
        assert_eq!(copies(&solved(&bulk(), count), 1.0, 0.0), 1);
    }
}

#[test]
fn repeated_eigenvalues_even_beyond_a_block() {
    for repeats in [3, 20] {
        let mut links = bulk();
        (0..repeats).for_each(|_| add_ring(&mut links, 1, 0.8));
        add_ring(&mut links, 1, 0.7);
        let pairs = solved(&links, repeats + 4);
        assert_eq!((copies(&pairs, 0.8, 0.0), copies(&pairs, 0.7, 0.0)), (repeats, 1));
    }
}

#[test]
fn opposite_eigenvalues_and_those_that_a_power_makes_equal() {
    let mut links = bulk();
    [(2, 0.9), (3, 0.85), (9, 0.8), (4, 0.75)]
        .into_iter()
        .for_each(|(length, modulus)| add_ring(&mut links, length, modulus));
    let pairs = solved(&links, 22);
    assert_eq!(
        [
            copies(&pairs, 0.9, 0.0),
            copies(&pairs, -0.9, 0.0),
            copies(&pairs, 0.0, 0.75),
            copies(&pairs, 0.0, -0.75)
        ],
        [1; 4]
    );
    for count in [2, 5, 9] {
        solved(&links, count);
    }
}

#[test]
fn a_cycle() {
    let pairs = solved(&(0..300).map(|node| (node, (node + 1) % 300, 1.0)).collect::<Vec<_>>(), 5);
    let angle = std::f64::consts::TAU / 300.0;
    assert_eq!((copies(&pairs, angle.cos(), angle.sin()), pairs.values[1].im > 0.0), (1, true));
}

#[test]
fn a_nilpotent_block() {
    let mut links = bulk();
    links.extend((600..606).map(|node| (node, (node + 1) % 606, 1.0)));
    solved(&links, 10);
    // Here every eigenvalue but the first is 0, in blocks of two.
    let star: Vec<_> =
        (0..400).map(|node| (node, if node % 2 == 0 { 0 } else { node - 1 }, 1.0)).collect();
    assert_eq!(copies(&solved(&star, 4), 0.0, 0.0), 3);
}

#[test]
fn a_long_path_into_a_cycle() {
    let lasso =
        Vec::from_iter((0..90).map(|node| (node, if node == 89 { 87 } else { node + 1 }, 1.0)));
    let reversed = Vec::from_iter(lasso.iter().map(|&(from, to, _)| (89 - from, 89 - to, 1.0)));
    for links in [lasso, reversed] {
        assert_eq!(copies(&solved(&links, 90), 1.0, 0.0), 1);
    }
}

#[test]
fn nearly_all_and_all() {
    for count in [100, 599, 600] {
        solved(&bulk(), count);
    }
    assert_eq!(solved(&[(0, 0, 1.0)], 1).values, [Complex::new(1.0, 0.0)]);
}

#[test]
fn all_eigenvalues_are_those_of_another_solver() {
    let mut rings = bulk();
    [(2, 0.9), (70, 0.6), (70, 0.6)]
        .into_iter()
        .for_each(|(length, modulus)| add_ring(&mut rings, length, modulus));
    let cycle = (0..130).map(|node| (node, (node + 1) % 130, 1.0)).collect();
    for (size, links) in [(600, bulk()), (742, rings), (130, cycle)] {
        let chain = chain(size, &links);
        let mut matrix = faer::Mat::zeros(size, size);
        for column in 0..size {
            let unit = Vec::from_iter((0..size).map(|row| f64::from(row == column)));
            chain.multiply(&unit, matrix.col_as_slice_mut(column));
        }

        let mut unmatched = matrix.eigenvalues().unwrap();
        for value in dense(&chain, size, &Progress::default()).unwrap().values {
            unmatched.sort_by(|a, b| (b - value).norm().total_cmp(&(a - value).norm()));
            assert!((unmatched.pop().unwrap() - value).norm() < 1e-7, "{value} of {size}");
        }
        assert!(unmatched.is_empty());
    }
}

#[test]
fn a_repeated_eigenvalue_has_independent_vectors() {
    let mut links = bulk();
    (0..9).for_each(|_| add_ring(&mut links, 1, 0.8));
    (0..4).for_each(|_| add_ring(&mut links, 3, 0.7));
    links.extend((621..641).map(|node| (node, 0, 1.0)));
    let pairs = dense(&chain(641, &links), 641, &Progress::default()).unwrap();

    let third_of_a_turn = Complex::from_polar(0.7, std::f64::consts::TAU / 3.0);
    for (value, repeats) in [(0.8.into(), 9), (third_of_a_turn, 4), (Complex::ZERO, 20)] {
        let indices = (0..641).filter(|&index| (pairs.values[index] - value).norm() < 1e-8);
        let vectors = Vec::from_iter(indices.map(|index| pairs.vector(index)));
        let matrix = faer::Mat::from_fn(641, vectors.len(), |row, column| vectors[column][row]);
        let singular_values = matrix.singular_values().unwrap();
        assert!(singular_values[repeats - 1] > 1e-6, "{value}: {singular_values:?}");
    }
}

#[test]
fn every_small_graph_is_solved() {
    let mut rng = generator(0, 1);
    for _ in 0..400 {
        let size = rng.random_range(1..90);
        let links = (0..rng.random_range(1..3 * size)).map(|_| {
            (rng.random_range(0..size), rng.random_range(0..size), rng.random_range(1..3).into())
        });
        let links = Vec::from_iter(links);
        let pairs = dense(&chain(size, &links), size, &Progress::default()).unwrap();
        assert!((pairs.values[0] - 1.0).norm() < 1e-9, "{links:?}");
        assert!(pairs.worst_residual() < 1e-8, "{links:?}");
    }
}

#[test]
fn memory_is_checked_before_the_start() {
    assert!(matches!(
        largest(&chain(600, &bulk()), 20, 100_000, &Progress::default()),
        Err(SolveError::TooLarge { .. })
    ));
}

#[test]
fn the_stationary_vector_is_not_fooled_by_a_slow_leak_or_a_period() {
    let slow = chain(2, &[(0, 0, 1e5 - 1.0), (0, 1, 1.0), (1, 1, 1e5 - 3.0), (1, 0, 3.0)]);
    assert!((stationary(&slow, &Progress::default()).unwrap()[0] - 0.75).abs() < 1e-9);
    let lasso: Vec<_> =
        (0..400).map(|node| (node, if node == 399 { 200 } else { node + 1 }, 1.0)).collect();
    let ranks = stationary(&chain(400, &lasso), &Progress::default()).unwrap();
    assert!(
        ranks
            .iter()
            .enumerate()
            .all(|(node, rank)| (rank - if node < 200 { 0.0 } else { 0.005 }).abs() < 1e-9)
    );
}
