//! The settings that the commands use by default, and short ways to run analyses with them.

use std::sync::Arc;

use moveweave_analysis::trends::{PeriodLength, TrendFindings, TrendSettings};
use moveweave_analysis::{Analyses, TrendQuery};
use moveweave_openings::{Order, TreeGrowthOptions};
use moveweave_progress::Progress;
use moveweave_test_support::reading::load_text;

pub const DEPTH: usize = 40;
const DIVERSITY_DEPTH: usize = 4;
pub const HISTORY: TreeGrowthOptions = TreeGrowthOptions {
    order: Order::Year,
    depth: DEPTH,
    diversity_depth: DIVERSITY_DEPTH,
    seed: 0,
};

pub fn analyses_of(text: &str) -> Arc<Analyses> {
    Analyses::new(load_text(text))
}

/// Finds the trends of some games, and follows the conditions `follow` through them.
pub fn findings(games: &Analyses, length: Option<PeriodLength>, follow: &[&str]) -> TrendFindings {
    let plan = TrendSettings { length, diversity_depth: DIVERSITY_DEPTH, seed: 0 };
    let follow = follow.iter().map(|condition| condition.parse().unwrap()).collect();
    TrendQuery { spans: None, follow }.answer(games, &plan, &Progress::default()).unwrap()
}
