//! Finds by bisection where an increasing function crosses a level.

/// The number of bisection steps, which is enough to reach the precision of an `f64`.
const HALVINGS: usize = 56;

/// Returns the point in `-reach..reach` below which `is_low` holds and above which it does not.
pub fn crossing(is_low: impl Fn(f64) -> bool, reach: f64) -> f64 {
    let mut range = -reach..reach;
    for _ in 0..HALVINGS {
        let middle = range.start.midpoint(range.end);
        range = if is_low(middle) { middle..range.end } else { range.start..middle };
    }
    range.end
}
