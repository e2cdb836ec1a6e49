//! Tests that the fits recover the parameters of samples drawn from known distributions.

use moveweave_numerics::Histogram;
use moveweave_numerics::fit::{
    BrokenPowerLaw, Gumbel, LikelihoodRatioTest, PowerLaw, PowerLawProbability,
};
use moveweave_numerics::random::generator;
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;

fn drawn(size: usize, seed: u64, weight: impl Fn(f64) -> f64) -> Histogram {
    let values = WeightedIndex::new((1..1_000_000).map(|x| weight(x.into()))).unwrap();
    generator(seed, 0).sample_iter(values).take(size).map(|index| index as u64 + 1).collect()
}

#[test]
fn power_laws_with_and_without_a_flat_head() {
    for (seed, (exponent, head)) in (0..).zip([(1.8, 1.0), (2.0, 1.0), (2.5, 8.0), (3.5, 3.0)]) {
        let sample = drawn(50_000, seed, |x| x.max(head).powf(-exponent));
        let fit = PowerLaw::fit(&sample).unwrap();
        // This is the standard error of the continuous law (Clauset, Shalizi and Newman).
        let error = (exponent - 1.0) / (fit.tail as f64).sqrt();
        assert!((fit.exponent - exponent).abs() < 3.0 * error && error < 0.06, "{fit:?}");
        assert!((head..=3.0 * head + 2.0).contains(&(fit.x_min as f64)), "{fit:?}");
        assert!(LikelihoodRatioTest::against_log_normal(&fit, &sample).unwrap().p_value > 0.05);
        assert!(fit.bootstrap_p(&sample, 40, 0) > 0.02);
    }
}

#[test]
fn a_log_normal_is_told_from_a_power_law() {
    let sample = drawn(300_000, 0, |x| (-(x.ln() - 2.0).powi(2) / 2.0).exp() / x);
    let fit = PowerLaw {
        x_min: 20,
        tail: sample.iter().filter(|row| row.0 >= 20).map(|row| row.1).sum(),
        exponent: 2.7,
        ..PowerLaw::fit(&sample).unwrap()
    };
    let test = LikelihoodRatioTest::against_log_normal(&fit, &sample).unwrap();
    assert!(test.ratio < 0.0 && test.p_value < 1e-6, "{test:?}");
}

#[test]
fn too_little_data_gives_no_exponent() {
    assert_eq!(PowerLaw::fit(&drawn(40, 0, |x| x.powi(-2))), None);
    assert_eq!(PowerLaw::fit(&[1, 1, 1, 2].repeat(1000).into_iter().collect()), None);
}

#[test]
fn two_regimes_are_found_only_where_there_are_two() {
    let fit =
        BrokenPowerLaw::fit(&drawn(200_000, 0, |x| x.powf(-1.4) * (x / 64.0).max(1.0).powf(-1.1)))
            .unwrap();
    assert!(
        (fit.low_exponent - 1.4).abs() < 0.03
            && (fit.high_exponent - 2.5).abs() < 0.06
            && fit.crossover == 64,
        "{fit:?}"
    );
    assert_eq!(BrokenPowerLaw::fit(&drawn(200_000, 0, |x| x.powi(-2))), None);
}

#[test]
fn a_falling_rate_and_a_gumbel() {
    let mut rng = generator(0, 0);
    let rows: Vec<_> = (10..3000)
        .map(|n| {
            (
                n,
                2000,
                (0..2000).filter(|_| rng.random_bool(0.4 * (n as f64).powf(-0.88))).count() as u64,
            )
        })
        .collect();
    let fit = PowerLawProbability::fit(rows.iter().copied()).unwrap();
    let [error, prefactor_error] = fit.binomial_errors;
    assert!(
        (fit.exponent - 0.88).abs() < 3.0 * error
            && (fit.prefactor - 0.4).abs() < 3.0 * prefactor_error
            && error < 0.02,
        "{fit:?}"
    );
    let fit = Gumbel::fit(
        &(0..50_000)
            .map(|_| (70.0 - 20.0 * (-rng.random::<f64>().ln()).ln()).round() as u64)
            .collect(),
    )
    .unwrap();
    assert!(
        (fit.location - 70.0).abs() < 0.3 && (fit.scale - 20.0).abs() < 0.3 && fit.distance < 0.01,
        "{fit:?}"
    );
}
