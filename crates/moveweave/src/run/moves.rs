use std::sync::Arc;

use moveweave_formats::ReadError;
use moveweave_formats::sources::files_on_disk;
use moveweave_report::features::moves::{HistoryColumn, MoveColumn, MoveTablePlan};

use crate::input::ReadPurpose;
use crate::options::{listed_names, refuse_ignored};
use crate::output::{MoveRowWriter, RecordedCommand};
use crate::{DefinitionOptions, Error, Input, MoveTable, MovesOptions, Predictor};

/// Prepares a table with a row for each move of every kind of game. The rows are made when the
/// table is written or walked, in bounded memory. Only the history columns read the games here.
///
/// ```
/// use moveweave::{Input, MovesOptions};
///
/// let games = Input::chess_games(&[["e4", "d5", "exd5"]])?;
/// let options = MovesOptions::default().columns(["move_text", "capture"]).plies("3..");
/// let mut csv = Vec::new();
/// let outcome = moveweave::moves(&games, &options)?.write_csv(&mut csv)?;
/// assert!(String::from_utf8(csv)?.ends_with(",3,white,e4d5,exd5,true\n"));
/// assert_eq!(outcome.summary.rows, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn moves(input: &Input, options: &MovesOptions) -> Result<MoveTable, Error> {
    prepare(input, options, options.model.as_ref().map(Predictor::open).transpose()?.as_ref())
}

impl Predictor {
    /// Does the same as [`moves`], with this predictor in place of the option `model`.
    pub fn moves(&self, input: &Input, options: &MovesOptions) -> Result<MoveTable, Error> {
        prepare(input, &MovesOptions { model: self.path.clone(), ..options.clone() }, Some(self))
    }
}

fn prepare(
    input: &Input,
    options: &MovesOptions,
    predictor: Option<&Predictor>,
) -> Result<MoveTable, Error> {
    let mut plan = plan(options, predictor)?;
    let invocation = RecordedCommand::new("moves", input, options);
    input.run_with_second(|| {
        let (mut input, mut warnings) = (input.clone(), Vec::new());
        if let Some(plies) = plies_with_history(&plan) {
            input = input.with_pipes_saved(&options.history.reference)?;
            let earlier = input.earlier_games(
                &options.history,
                plies,
                ReadPurpose::AllKinds,
                &mut warnings,
            )?;
            plan.history = Some(earlier.into());
        } else {
            input.require_no_second()?;
        }
        let source = input.source(ReadPurpose::AllKinds)?;
        if source.is_streamed() {
            // A missing file is an error now, and not when the rows are first asked for.
            if let Err(missing @ ReadError::Missing { .. }) = files_on_disk(&input.paths, None) {
                return Err(missing.into());
            }
        }
        Ok(MoveTable {
            input,
            source: source.into(),
            rows: MoveRowWriter(plan),
            invocation,
            warnings,
        })
    })
}

/// Checks the options, and returns the plan of the table, which lacks only its history.
pub(crate) fn plan(
    options: &MovesOptions,
    predictor: Option<&Predictor>,
) -> Result<MoveTablePlan, Error> {
    options.history.check()?;
    let names = Vec::from_iter(listed_names(&options.columns));
    let columns = MoveColumn::chosen(&names, predictor.is_some());
    let definition =
        DefinitionOptions::default().pattern(options.pattern).distance(options.distance);
    let plan = MoveTablePlan {
        indices: crate::options::move_indices(options.plies.as_deref())?,
        network: Arc::new(move |kind| definition.resolve(kind, 0, &Default::default()).ok()),
        model: predictor.map(|predictor| predictor.model.clone()),
        novelty_depth: options.history.depth,
        ..MoveTablePlan::new(columns.map_err(Error::in_option("columns"))?)
    };

    let unless = |columns: &[&str], unused: &[&str]| {
        let has_one = plan.columns.iter().any(|(name, _)| columns.contains(&name.as_str()));
        let situation = format!("without the column {}", columns.join(" or "));
        if has_one { Ok(()) } else { refuse_ignored(options, unused, &situation) }
    };
    unless(&["node", "pattern"], &["pattern"])?;
    unless(&["linked_ply"], &["distance"])?;
    unless(&["earlier_games", "is_novelty"], &["order", "reference"])?;
    unless(&["is_novelty"], &["depth"])?;
    Ok(plan)
}

/// Returns the last ply whose earlier games the table needs, if it has a column of the history.
pub(crate) fn plies_with_history(plan: &MoveTablePlan) -> Option<usize> {
    let plies = plan.columns.iter().filter_map(|(_, column)| match column {
        MoveColumn::History(HistoryColumn::EarlierGames) => Some(plan.indices.end),
        MoveColumn::History(HistoryColumn::IsNovelty) => {
            Some(plan.indices.end.min(plan.novelty_depth))
        }
        _ => None,
    });
    plies.max()
}
