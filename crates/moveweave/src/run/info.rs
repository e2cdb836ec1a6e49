use moveweave_report::features::info::present;
use moveweave_report::features::reading::ReadingReport;
use moveweave_store::GameCountBreakdown;

use crate::input::ReadPurpose;
use crate::output::{DraftOutcome, RecordedCommand};
use crate::{Error, InfoOptions, InfoSummary, Input, Outcome};

/// Reads and checks all games, and summarises them. Repeats are counted and kept.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let info = moveweave::info(&games, &Default::default())?;
/// assert_eq!((info.input.games, info.summary.kinds[0].size), (150, Some(19)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn info(input: &Input, options: &InfoOptions) -> Result<Outcome<InfoSummary>, Error> {
    let (overview, counts) =
        input.run(|| Ok(GameCountBreakdown::read(&input.source(ReadPurpose::Listing)?)?))?;
    input.require_games(&counts)?;

    let reading = ReadingReport::of_all(&counts);
    let draft = DraftOutcome::from(present(&overview, &reading.summary));
    Ok(draft.finish(RecordedCommand::new("info", input, options), &reading))
}
