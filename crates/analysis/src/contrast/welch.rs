//! Tests whether the shares of two groups have different means.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A variance below this fraction of the minimum variance is only a rounding error.
const ROUNDING: f64 = 1e-6;

/// The number, the sum and the sum of squares of the shares of one group's voters.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlayRateMoments {
    pub voters: usize,
    pub sum: f64,
    pub sum_of_squares: f64,
}

impl PlayRateMoments {
    pub fn add(&mut self, share: f64) {
        self.voters += 1;
        self.sum += share;
        self.sum_of_squares += share * share;
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.voters as f64
    }

    fn variance(&self) -> f64 {
        (self.sum_of_squares - self.sum * self.mean()).max(0.0) / self.freedom()
    }

    fn freedom(&self) -> f64 {
        self.voters as f64 - 1.0
    }
}

pub struct WelchTestResult {
    pub t: f64,
    pub p_value: f64,
}

/// Returns Welch's t, with the larger of Welch's and Student's p-values. A small group in which
/// nobody happens to play a rare move has no variance, which Welch's test takes for certainty.
///
/// `chances` says how often each group could have played the move. Returns `None` if all voters
/// always played it, or never did.
pub fn test_shares(groups: &[PlayRateMoments; 2], chances: [u64; 2]) -> Option<WelchTestResult> {
    let [a, b] = groups;
    let difference = a.mean() - b.mean();
    let common = (a.sum + b.sum) / (a.voters + b.voters) as f64;
    // Even if all voters agree, the variance is at least that of independent moves.
    let least_variance: f64 = chances.iter().map(|&n| common * (1.0 - common) / n as f64).sum();
    if least_variance <= 0.0 {
        return None;
    }

    let [of_a, of_b] = groups.map(|group| group.variance() / group.voters as f64);
    let pooled_freedom = a.freedom() + b.freedom();
    let freedom = match of_a.powi(2) / a.freedom() + of_b.powi(2) / b.freedom() {
        0.0 => pooled_freedom,
        spread => (of_a + of_b).powi(2) / spread,
    };
    let welchs = difference / (of_a + of_b).max(least_variance).sqrt();

    let pooled = (a.variance() * a.freedom() + b.variance() * b.freedom()) / pooled_freedom;
    let of_both: f64 = groups.iter().map(|group| pooled / group.voters as f64).sum();
    let students = difference / of_both.max(least_variance).sqrt();
    let p_value = two_sided_p(welchs, freedom)?.max(two_sided_p(students, pooled_freedom)?);

    let has_variance = of_a + of_b > ROUNDING * least_variance;
    let t = if has_variance { difference / (of_a + of_b).sqrt() } else { welchs };
    Some(WelchTestResult { t, p_value })
}

fn two_sided_p(t: f64, freedom: f64) -> Option<f64> {
    Some(2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t.abs()))
}
