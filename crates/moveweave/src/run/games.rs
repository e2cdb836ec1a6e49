use std::io::Write;

use moveweave_report::features::reading::ReadingReport;
use moveweave_report::words::count;
use moveweave_report::{Presentation, features};
use moveweave_store::{GameSource, ReadCounts};

use crate::input::ReadPurpose;
use crate::output::{DraftOutcome, ExportedGameCounts, RecordedCommand, export_games, games_table};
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
    let ExportedGameCounts { counts, unsuited, long_cells } =
        input.run(|| export_games(&source(input, options)?, options, out))?;
    require_some_game(input, &counts)?;

    let written = counts.selected - unsuited;
    let mut draft = DraftOutcome::from(features::games::present(counts.selected, written));
    if long_cells > 0 {
        draft.presentation.warn(format!(
            "Excel will cut short the notes of {}, which are too long for a cell; keep the \
             sources, or leave the notes out with `no_notes`",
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
    let (table, counts) = input.run(|| games_table(&source(input, options)?, options))?;
    require_some_game(input, &counts)?;

    let draft =
        DraftOutcome::new((), Presentation { tables: vec![table], ..Presentation::default() });
    Ok(draft.finish(RecordedCommand::new("games", input, &()), &ReadingReport::of_all(&counts)))
}

fn source(input: &Input, options: &GamesOptions) -> Result<GameSource, Error> {
    let drops_repeats = input.drops_repeats || options.drop_repeats;
    Input { drops_repeats, ..input.clone() }.source(ReadPurpose::Listing)
}

/// Fails if the input has no games. Conditions that match nothing are no error, just as in grep.
fn require_some_game(input: &Input, counts: &ReadCounts) -> Result<(), Error> {
    if counts.games > 0 { Ok(()) } else { Err(input.no_usable_games(counts)) }
}

fn unsuited_games(games: u64, format: GameFormat) -> String {
    let (noun, suitable) = match format {
        GameFormat::Sgf => ("chess game", GameFormat::Pgn),
        _ => ("Go game", GameFormat::Sgf),
    };
    format!("{} cannot be written as {format}; use `format={suitable}`", count(games, noun))
}
