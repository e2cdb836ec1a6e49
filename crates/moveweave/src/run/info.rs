use moveweave_report::features;
use moveweave_report::features::info::InfoSummary;
use moveweave_report::features::reading::InputReport;
use moveweave_store::Overview;

use crate::command::{About, Command, Takes};
use crate::input::Purpose;
use crate::output::{Draft, Invocation};
use crate::{Error, InfoOptions, Input, InputSummary, Outcome};

pub(super) const COMMAND: Command<InfoOptions, InfoSummary> = Command {
    about: About {
        name: "info",
        help: "Read and check everything, and say what is there",
        example: "downloads/",
        takes: Takes::Games,
    },
    run: info,
};

/// Reads and checks everything, and says what is there. Repeats are counted and kept.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let info = moveweave::info(&games, &Default::default())?;
/// assert_eq!((info.input.games, info.summary.kinds[0].size), (150, Some(19)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn info(input: &Input, options: &InfoOptions) -> Result<Outcome<InfoSummary>, Error> {
    let (overview, tally) = input.run(|| Ok(Overview::read(&input.source(Purpose::Listing)?)?))?;
    input.require_games(&tally)?;

    let reading = InputReport::of_all(&tally);
    Ok(draft(&overview, &reading.summary).finish(Invocation::new("info", input, options), &reading))
}

pub(super) fn draft(overview: &Overview, input: &InputSummary) -> Draft<InfoSummary> {
    let summary = features::info::summary(overview);
    Draft::new(summary, features::info::present(overview, &input))
}
