/// Returns the Hurwitz zeta function, the sum of `(q + k)^-s` over k from 0, by Euler-Maclaurin.
pub fn hurwitz(s: f64, mut q: f64) -> f64 {
    let mut sum = 0.0;
    while q < 16.0 {
        sum += q.powf(-s);
        q += 1.0;
    }
    let first = s / (12.0 * q);
    let second = first * (s + 1.0) * (s + 2.0) / (60.0 * q * q);
    let third = second * (s + 3.0) * (s + 4.0) / (42.0 * q * q);
    sum + q.powf(-s) * (q / (s - 1.0) + 0.5 + first - second + third)
}

#[test]
fn known_values() {
    use std::f64::consts::PI;
    assert!((hurwitz(2.0, 1.0) - PI * PI / 6.0).abs() < 1e-11);
    assert!((hurwitz(4.0, 2.0) - (PI.powi(4) / 90.0 - 1.0)).abs() < 1e-11);
}
