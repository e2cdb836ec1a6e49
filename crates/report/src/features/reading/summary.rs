//! What became of the input.

use std::collections::BTreeMap;

use moveweave_store::ReadCounts;
use serde::{Deserialize, Serialize};

/// The `input` of a summary.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct InputSummary {
    /// The valid games read.
    pub games: u64,
    /// Their moves, passes included.
    pub moves: u64,
    /// The games that met the conditions and repeat an earlier one.
    pub repeats: u64,
    /// The games that the command used.
    pub selected: u64,
    /// The skipped games, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// The files that could not be read to their end.
    pub damaged_files: u64,
    /// The files with game records, counting those inside archives.
    pub files: u64,
    /// The files passed over as something else.
    pub other_files: u64,
}

impl InputSummary {
    #[doc(hidden)]
    pub fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.repeats += other.repeats;
        self.selected += other.selected;
        self.damaged_files += other.damaged_files;
        self.files += other.files;
        self.other_files += other.other_files;
        for (reason, games) in &other.skipped {
            *self.skipped.entry(reason.clone()).or_default() += games;
        }
    }

    fn of(tally: &ReadCounts) -> Self {
        Self {
            games: tally.games,
            moves: tally.moves,
            repeats: tally.repeats,
            selected: tally.selected,
            skipped: super::skipped_by_reason(tally),
            damaged_files: tally.damaged_files,
            files: tally.files,
            other_files: tally.other_files,
        }
    }
}

/// All that a command has to say about its input.
#[derive(Debug, Clone, Default)]
pub struct InputReport {
    pub summary: InputSummary,
    pub warnings: Vec<String>,
    /// A line on the games used, for the top of the printed summary.
    pub headline: String,
    /// Of the input, and then of any second one.
    pub tallies: Vec<ReadCounts>,
}

impl InputReport {
    /// For a command that uses every selected game.
    pub fn of_all(tally: &ReadCounts) -> Self {
        Self {
            summary: InputSummary::of(tally),
            warnings: super::warnings(tally),
            headline: String::new(),
            tallies: vec![tally.clone()],
        }
    }

    /// For an analysis, which uses one kind of game and may have dropped repeats.
    pub fn of_analysis(tally: &ReadCounts) -> Self {
        let mut all = Self::of_all(tally);
        if let Some(used) = tally.commonest_kind() {
            all.warnings.extend(super::warning_on_other_kinds(tally, used));
            all.headline = format!("Using {}.\n", super::games_used(tally, used));
        }
        all
    }

    /// Adds a reference or a test set. Its figures stay out of the summary.
    pub fn add_second_input(&mut self, second: Self) {
        self.warnings.extend(second.warnings);
        self.tallies.extend(second.tallies);
    }
}
