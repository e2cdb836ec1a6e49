//! What was read, and what the games are.

use std::collections::BTreeMap;

use moveweave_rules::Overview;

use crate::sections::info::{findings, section, traits};
use crate::words::{count, list, number};
use crate::{Grid, Presentation};

/// What became of the input.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct InputCounts {
    /// The valid games read.
    pub games: u64,
    pub selected: u64,
    pub repeats: u64,
    /// The skipped games, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// The files with game records.
    pub files: u64,
    pub damaged_files: u64,
    /// The files passed over as something else.
    pub other_files: u64,
}

pub fn present(overview: &Overview, input: &InputCounts) -> Presentation {
    let mut presentation = Presentation::default();
    presentation.say_findings(findings(overview));

    let reading = reading_rows(input);
    let rows = reading.iter().cloned().chain(traits(overview));
    presentation.say(Grid::new(&["", ""], rows).text());

    let overview = overview.clone();
    presentation.figures(move || section(&overview, reading.clone(), &[], &[]).into_figures());
    presentation
}

/// What was read and left out, as rows of a name and a value.
pub fn reading_rows(input: &InputCounts) -> Vec<[String; 2]> {
    let games = count(input.games, "valid game");
    let files = count(input.files, "file");
    let mut rows = vec![["Read".into(), format!("{games} in {files}")]];

    if input.selected < input.games {
        rows.push(["Selected".into(), number(input.selected)]);
    }
    rows.push(["Repeats".into(), number(input.repeats)]);
    if !input.skipped.is_empty() {
        rows.push(["Skipped".into(), skip_reasons(&input.skipped)]);
    }
    if input.damaged_files > 0 {
        rows.push(["Damaged files".into(), number(input.damaged_files)]);
    }
    if input.other_files > 0 {
        rows.push(["Other files".into(), format!("{} passed over", number(input.other_files))]);
    }
    rows
}

/// `2 illegal-san and 1 ko`
pub fn skip_reasons(skipped: &BTreeMap<String, u64>) -> String {
    let reasons: Vec<_> =
        skipped.iter().map(|(reason, &games)| format!("{} {reason}", number(games))).collect();
    list(&reasons)
}
