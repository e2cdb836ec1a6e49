//! Batching of small gradients, which saves most updates without losing their sum.

/// An accumulator of small negative gradients. Most moves are unlikely and were not played, and
/// dropping their gradients would make them all too likely. So the gradients are added up, and the
/// move at which the sum reaches a threshold gets the whole update.
pub struct SmallGradientAccumulator {
    least: f32,
    owed: f32,
}

impl SmallGradientAccumulator {
    pub fn new(least: f32) -> Self {
        Self { least, owed: 0.0 }
    }

    /// Returns the gradient to apply in place of `gradient`, if any.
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
