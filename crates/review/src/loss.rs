//! The loss of a move in both its units, and the thresholds of a review.

use moveweave_rules::notes::{JudgedMove, Judgement};

/// The loss of a move. In Go the points decide, because a handicap or a large lead makes every
/// winning chance nearly 0 or 100.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MoveLoss {
    /// The percentage points of winning chance.
    pub chance: Option<f64>,
    pub points: Option<f64>,
}

impl MoveLoss {
    /// The least loss of a habit that is listed, in winning chance and in points.
    pub const OF_A_BAD_HABIT: (f64, f64) = (Judgement::Inaccuracy.least_loss(), 2.0);
    /// The least loss of a single move that counts as costly.
    pub const OF_A_COSTLY_MOVE: (f64, f64) = (Judgement::Mistake.least_loss(), 5.0);

    pub fn of(judged: &JudgedMove) -> Self {
        Self { chance: judged.loss(), points: judged.loss_in_points() }
    }

    /// Returns the lower median of some losses, in each unit.
    pub(crate) fn median(losses: &[Self]) -> Self {
        let median = |unit: fn(&Self) -> Option<f64>| {
            let mut values = Vec::from_iter(losses.iter().filter_map(unit));
            values.sort_by(f64::total_cmp);
            values.get(values.len().checked_sub(1)? / 2).copied()
        };
        Self { chance: median(|loss| loss.chance), points: median(|loss| loss.points) }
    }

    /// Returns the loss in the unit that decides.
    pub fn size(self) -> f64 {
        self.points.or(self.chance).unwrap_or(0.0)
    }

    /// Returns the loss as a multiple of a threshold.
    pub(crate) fn relative_to(self, (chance, points): (f64, f64)) -> f64 {
        self.size() / if self.points.is_some() { points } else { chance }
    }

    pub fn is_costly(self) -> bool {
        self.relative_to(Self::OF_A_COSTLY_MOVE) >= 1.0
    }
}
