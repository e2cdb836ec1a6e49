use std::io::Write;

use moveweave_report::features::reading::ReadingReport;
use moveweave_report::words::count;
use moveweave_report::{Presentation, features};
use moveweave_store::GameSource;

use crate::input::ReadPurpose;
use crate::options::refuse_ignored;
use crate::output::{
    AddedColumns, DraftOutcome, ExportedGameCounts, RecordedCommand, export_games, games_table,
};
use crate::{Error, GameFormat, GamesOptions, GamesSummary, Input, Outcome};

/// Writes the selected games to `out` in input order, with duplicates unless the options drop them.
///
/// ```
/// use moveweave::{GameFormat, GamesOptions, Input};
///
/// let (games, mut pgn) = (Input::chess_games(&[["e2e4", "c7c5"]])?, Vec::new());
/// moveweave::games(&games, &GamesOptions::default().format(GameFormat::Pgn), &mut pgn)?;
/// assert!(String::from_utf8(pgn)?.contains("e4 c5"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn games(
    input: &Input,
    options: &GamesOptions,
    out: impl Write + Send,
) -> Result<Outcome<GamesSummary>, Error> {
    if matches!(options.format, GameFormat::Sgf | GameFormat::Pgn) {
        refuse_ignored(
            options,
            &["add"],
            &format!("with `format={}`, which has no columns", options.format),
        )?;
    }
    let (ExportedGameCounts { counts, unsuited, long_cells }, warnings) =
        list(input, options, |source, added| export_games(source, options, added, out))?;
    input.require_some_game(&counts)?;

    let written = counts.selected - unsuited;
    let mut draft = DraftOutcome::from(features::games::present(counts.selected, written));
    draft.presentation.warnings.extend(warnings);
    if long_cells > 0 {
        draft.presentation.warn(format!(
            "Excel will cut short the annotations of {}, which are too long for a cell; keep the \
             source files, or leave the annotations out with `no_notes`",
            count(long_cells, "game")
        ));
    }
    if unsuited > 0 {
        let problem = unsuited_games(unsuited, options.format);
        if written == 0 {
            return Err(Error::input(problem));
        }
        draft.presentation.warn(problem);
    }
    Ok(draft.finish(RecordedCommand::new("games", input, options), &ReadingReport::of_all(&counts)))
}

/// Returns the selected games as the table `games`, with the columns of a corpus.
pub(crate) fn table(input: &Input, options: &GamesOptions) -> Result<Outcome<()>, Error> {
    let ((table, counts), warnings) =
        list(input, options, |source, added| games_table(source, options, added))?;
    input.require_some_game(&counts)?;

    let draft = DraftOutcome::new(
        (),
        Presentation { tables: vec![table], warnings, ..Presentation::default() },
    );
    Ok(draft.finish(RecordedCommand::new("games", input, &()), &ReadingReport::of_all(&counts)))
}

/// Runs `work` on the games to list, and returns its result with the warnings on added columns.
fn list<T: Send>(
    input: &Input,
    options: &GamesOptions,
    work: impl FnOnce(&GameSource, &mut AddedColumns) -> Result<T, Error> + Send,
) -> Result<(T, Vec<String>), Error> {
    options.history.check()?;
    input.run_with_second(|| {
        let (mut added, input) = AddedColumns::prepare(input, options)?;
        Ok((work(&input.source(ReadPurpose::Listing)?, &mut added)?, added.warnings))
    })
}

fn unsuited_games(games: u64, format: GameFormat) -> String {
    let (noun, suitable) = match format {
        GameFormat::Sgf => ("chess game", GameFormat::Pgn),
        _ => ("Go game", GameFormat::Sgf),
    };
    format!("{} cannot be written as {format}; use `format={suitable}`", count(games, noun))
}
