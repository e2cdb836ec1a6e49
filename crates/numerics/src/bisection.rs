//! Where something that rises passes a level.

/// Enough to pin a point down to rounding.
const HALVINGS: usize = 56;

/// The point within `reach` of 0 below which `is_low` holds.
pub fn crossing(is_low: impl Fn(f64) -> bool, reach: f64) -> f64 {
    let mut range = -reach..reach;
    for _ in 0..HALVINGS {
        let middle = range.start.midpoint(range.end);
        range = if is_low(middle) { middle..range.end } else { range.start..middle };
    }
    range.end
}
