//! Whether two groups' shares have different means.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// Equal shares leave a variance of less than this part of the least, and not quite none.
const ROUNDING: f64 = 1e-6;

/// The shares of one group's voters.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shares {
    pub voters: usize,
    pub sum: f64,
    pub sum_of_squares: f64,
}

impl FromIterator<f64> for Shares {
    fn from_iter<I: IntoIterator<Item = f64>>(shares: I) -> Self {
        let mut all = Self::default();
        shares.into_iter().for_each(|share| all.add(share));
        all
    }
}

impl Shares {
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

pub struct Test {
    pub t: f64,
    pub p_value: f64,
}

/// Welch's t, with the larger of its p-value and Student's. A small group in which nobody happens
/// to play a rare move has no variance, and Welch's test alone takes that for certainty.
///
/// `chances` are how often each group could have played it. `None` if all did always, or never.
pub fn test_shares(groups: &[Shares; 2], chances: [u64; 2]) -> Option<Test> {
    let [a, b] = groups;
    let difference = a.mean() - b.mean();
    let common = (a.sum + b.sum) / (a.voters + b.voters) as f64;
    // Voters who all agree are still no surer than independent moves would be.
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
    Some(Test { t, p_value })
}

fn two_sided_p(t: f64, freedom: f64) -> Option<f64> {
    Some(2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t.abs()))
}
