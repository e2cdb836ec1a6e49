//! A database's trends, with the answers to what its user asked of them.

use std::sync::Arc;

use crate::trends::{FollowedTrend, LineShifts, Trends};

#[derive(Debug, Clone)]
pub struct TrendFindings {
    pub trends: Arc<Trends>,
    /// Between the spans that were asked for.
    pub between_spans: Option<LineShifts>,
    pub followed: Vec<FollowedTrend>,
}

impl TrendFindings {
    /// The shifts between the spans that were asked for, and then those of each turning point, the
    /// clearest first. Each has the name of the later span, or of the point's period.
    pub fn all_shifts(&self) -> impl Iterator<Item = (String, &LineShifts)> {
        let asked = self.between_spans.iter().map(|shifts| (shifts.names.after.clone(), shifts));
        let periods = &self.trends.calendar.periods;
        let found = self.trends.clearest_first().into_iter();
        asked.chain(found.map(|(point, shifts)| (periods[point.period].to_string(), shifts)))
    }
}
