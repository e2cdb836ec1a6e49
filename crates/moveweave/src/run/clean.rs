use std::path::PathBuf;
use std::sync::Arc;

use moveweave_report::features::clean::{CleanSummary, present};
use moveweave_report::features::reading::ReadingReport;
use moveweave_store::clean::CleaningDecisions;

use crate::input::ReadPurpose;
use crate::output::{DraftOutcome, RecordedCommand};
use crate::{CleanOptions, Error, Input, Outcome};

/// Removes duplicates and truncated copies. The result folder has the remaining games as
/// `games.pgn` and `games.sgf`, and the tables `dropped` and `conflicts` account for the rest.
///
/// Until the outcome is dropped, the text of all records lies in a temporary file.
///
/// ```
/// let names = "[White \"Ash\"]\n[Black \"Birch\"]\n\n";
/// let pgn = format!("{names}1. e4 e5 1-0\n\n{names}1. e4 {{best by test}} e5 1-0");
/// let games = moveweave::Input::from_bytes("twice.pgn", pgn.as_bytes());
/// let cleaned = moveweave::clean(&games, &Default::default())?;
///
/// let folder = tempfile::tempdir()?;
/// cleaned.write(folder.path(), Default::default())?;
/// let kept = std::fs::read_to_string(folder.path().join("games.pgn"))?;
/// assert_eq!(kept, format!("{names}1. e4 {{best by test}} e5 1-0\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clean(input: &Input, options: &CleanOptions) -> Result<Outcome<CleanSummary>, Error> {
    let (cleaning, counts) = input.run(|| {
        Ok(CleaningDecisions::read(&input.source(ReadPurpose::AllKinds)?, &spool_folder(input))?)
    })?;
    input.require_games(&counts)?;

    let cleaning = Arc::new(cleaning);
    let mut draft = DraftOutcome::from(present(&cleaning, counts.selected));
    for file in cleaning.files() {
        let cleaning = cleaning.clone();
        draft.file(file.file_name(), move |out| cleaning.write(file, out));
    }
    Ok(draft.finish(RecordedCommand::new("clean", input, options), &ReadingReport::of_all(&counts)))
}

/// Returns a folder for temporary text on the disk that will take the result, since the system's
/// temporary folder may be small or in memory.
fn spool_folder(input: &Input) -> PathBuf {
    let result = input.result_folder.as_ref().and_then(|folder| std::path::absolute(folder).ok());
    let existing = result.as_ref().and_then(|folder| folder.ancestors().find(|path| path.is_dir()));
    existing.map_or_else(std::env::temp_dir, PathBuf::from)
}
