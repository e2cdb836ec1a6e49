//! Sparing the work of small gradients without losing them.

/// Most moves are unlikely and were not played. To drop their gradients would make them all too
/// likely, so they are added up, and the move at which the sum is full takes it.
pub struct Thinning {
    least: f32,
    owed: f32,
}

impl Thinning {
    pub fn new(least: f32) -> Self {
        Self { least, owed: 0.0 }
    }

    /// The gradient to apply in place of this one, if any.
    #[inline(always)]
    pub fn apply(&mut self, gradient: f32) -> Option<f32> {
        if gradient > 0.0 || gradient <= -self.least {
            return Some(gradient);
        }
        self.owed -= gradient;
        if self.owed < self.least {
            return None;
        }
        self.owed -= self.least;
        Some(-self.least)
    }
}
