use std::collections::BTreeMap;

use moveweave_store::ReadCounts;
use moveweave_store::clean::CleanedGames;
use serde::Serialize;

use crate::features::clean::dropped_by_reason;

/// What became of the records.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CleanSummary {
    /// The games written.
    pub kept: u64,
    /// All other records, unreadable ones too.
    pub dropped: u64,
    /// The sets of records that have the same moves and disagree.
    pub conflicts: u64,
    /// By `copy`, `cut-short`, `not-selected`, or the reason that a record is unreadable.
    pub dropped_by_reason: BTreeMap<String, u64>,
}

pub fn summary(cleaning: &CleanedGames, tally: &ReadCounts) -> CleanSummary {
    let dropped = dropped_by_reason(cleaning);
    CleanSummary {
        kept: tally.selected,
        dropped: dropped.values().sum(),
        conflicts: cleaning.conflicts().len() as u64,
        dropped_by_reason: dropped.iter().map(|(reason, &n)| (reason.name().into(), n)).collect(),
    }
}
