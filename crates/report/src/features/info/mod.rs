//! What was read, and what the games are.

pub mod section;
mod summary;

pub use summary::{InfoSummary, KindCount, summary};

use std::collections::BTreeMap;

use moveweave_store::Overview;

use crate::features::info::section::{findings, traits};
use crate::features::reading::InputSummary;
use crate::words::{count, list, number};
use crate::{Presentation, TextTable};

pub fn present(overview: &Overview, input: &InputSummary) -> Presentation {
    let mut presentation = Presentation::default();
    presentation.say_findings(findings(overview));

    let reading = reading_rows(input);
    let rows = reading.iter().cloned().chain(traits(overview));
    presentation.say(TextTable::new(&["", ""], rows).text());

    let overview = overview.clone();
    presentation
        .figures(move || section::section(&overview, reading.clone(), &[], &[]).into_figures());
    presentation
}

/// What was read and left out, as rows of a name and a value.
pub fn reading_rows(input: &InputSummary) -> Vec<[String; 2]> {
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
