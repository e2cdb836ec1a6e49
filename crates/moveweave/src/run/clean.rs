use std::path::PathBuf;
use std::sync::Arc;

use moveweave_report::features;
use moveweave_report::features::clean::{CleanSummary, present};
use moveweave_report::features::reading::InputReport;
use moveweave_store::clean::CleanedGames;

use crate::command::{About, Command, Takes};
use crate::input::Purpose;
use crate::output::{Draft, Invocation};
use crate::{CleanOptions, Error, Input, Outcome};

pub(super) const COMMAND: Command<CleanOptions, CleanSummary> = Command {
    about: About {
        name: "clean",
        help: "Write the games without their copies, each with its comments and variations",
        example: "downloads/ -o clean",
        takes: Takes::Games,
    },
    run: clean,
};

/// The games without copies and cut-short copies, as `games.pgn` and `games.sgf` in the written
/// folder. The tables `dropped` and `conflicts` account for the rest.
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
    let (cleaning, tally) = input
        .run(|| Ok(CleanedGames::read(&input.source(Purpose::Survey)?, &spool_folder(input))?))?;
    input.require_games(&tally)?;

    let summary = features::clean::summary(&cleaning, &tally);

    let cleaning = Arc::new(cleaning);
    let mut draft = Draft::new(summary, present(&cleaning, tally.selected));
    for listing in cleaning.listings() {
        let cleaning = cleaning.clone();
        draft.file(listing.file_name(), move |out| cleaning.write(listing, out));
    }
    Ok(draft.finish(Invocation::new("clean", input, options), &InputReport::of_all(&tally)))
}

/// The disk that will take the result, as the system's temporary folder may be small, or memory.
fn spool_folder(input: &Input) -> PathBuf {
    let result = input.result_folder.as_ref().and_then(|folder| std::path::absolute(folder).ok());
    let existing = result.as_ref().and_then(|folder| folder.ancestors().find(|path| path.is_dir()));
    existing.map_or_else(std::env::temp_dir, PathBuf::from)
}
