//! The text of the `info` command, which says what was read and describes the games.

pub mod section;
mod summary;

pub use summary::{InfoSummary, KindCount};

use moveweave_store::GameCountBreakdown;

use self::section::{findings, traits};
use self::summary::summary;
use super::reading::{InputSummary, skip_reasons};
use crate::words::{count, number};
use crate::{Presentation, TextTable};

pub fn present(overview: &GameCountBreakdown, input: &InputSummary) -> (InfoSummary, Presentation) {
    let mut presentation = Presentation::default();
    presentation.say_findings(findings(overview));

    let reading = reading_rows(input);
    let rows = reading.iter().cloned().chain(traits(overview));
    presentation.say(TextTable::new(&["", ""], rows).text());

    let summary = summary(overview);
    let overview = overview.clone();
    presentation
        .figures(move || section::section(&overview, reading.clone(), &[], &[]).into_figures());
    (summary, presentation)
}

/// Returns what was read and left out, as rows of a name and a value.
pub fn reading_rows(input: &InputSummary) -> Vec<[String; 2]> {
    let games = count(input.games, "valid game");
    let files = count(input.files, "file");
    let mut rows = vec![["Read".into(), format!("{games} in {files}")]];

    if input.selected < input.games {
        rows.push(["Selected".into(), number(input.selected)]);
    }
    rows.push(["Duplicates".into(), number(input.repeats)]);
    if !input.skipped.is_empty() {
        rows.push(["Skipped".into(), skip_reasons(&input.skipped)]);
    }
    if input.damaged_files > 0 {
        rows.push(["Damaged files".into(), number(input.damaged_files)]);
    }
    if input.other_files > 0 {
        rows.push(["Other files".into(), format!("{} ignored", number(input.other_files))]);
    }
    rows
}
