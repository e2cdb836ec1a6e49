use std::sync::Arc;

use moveweave_engines::external::EvaluatedGames;
use moveweave_formats::disk::GAME_FILES;
use moveweave_formats::export;
use moveweave_formats::notes::EarlierEvaluations;
use moveweave_report::features::evaluate::{budget_text, present};
use moveweave_store::KeptDetail;

use super::evaluator::{SearcherFactory, local_engines, start_evaluator};
use crate::options::move_indices;
use crate::output::{DraftOutcome, RecordedCommand};
use crate::{DefinitionOptions, Error, EvaluateOptions, EvaluateSummary, Input, Outcome};

const NO_OUTPUT: &str = "\nThe games were not written. To get them, run again with an output \
    folder. The evaluations are cached, so that will be quick.";

/// Judges every move, in the tables `moves`, `games` and `patterns`. The result folder also has the
/// games with their evaluations, as `games.pgn` or `games.sgf`.
///
/// An engine judges the moves that the records' own evaluations do not.
///
/// ```
/// let pgn = "1. f3 {[%eval -0.6]} e5 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1";
/// let game = moveweave::Input::from_bytes("fool.pgn", pgn.as_bytes());
/// assert_eq!(moveweave::evaluate(&game, &Default::default())?.summary.blunders, 1);
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn evaluate(
    input: &Input,
    options: &EvaluateOptions,
) -> Result<Outcome<EvaluateSummary>, Error> {
    evaluate_with(input, options, &local_engines)
}

pub(crate) fn evaluate_with(
    input: &Input,
    options: &EvaluateOptions,
    start_engines: SearcherFactory<'_>,
) -> Result<Outcome<EvaluateSummary>, Error> {
    options.check()?;
    let indices = move_indices(options.plies.as_deref())?;
    let input = &input.with_pipes_saved(&[])?;
    input.run(|| {
        let (loaded, reading) = input.load_with(KeptDetail::Notes)?;
        let kind = loaded.kind();
        let network =
            input.definition(&DefinitionOptions::default().pattern(options.pattern), kind)?;
        let mut games = EvaluatedGames::of_records(loaded.selection().clone(), indices);
        if reading.summary.repeats > 0 && !input.keep_repeats {
            let all = Input { keep_repeats: true, sample: None, kind: Some(kind), ..input.clone() };
            games.merge_notes_of_copies(all.load_with(KeptDetail::Notes)?.0.selection());
        }

        let mut engine = None;
        if let Some(mut evaluator) = start_evaluator(input, &options.engine, kind, start_engines)? {
            let (name, nodes) =
                (evaluator.engine_name().to_string(), options.engine.nodes_for(kind));
            let earlier = if options.reevaluate {
                EarlierEvaluations::AreSuperseded
            } else {
                EarlierEvaluations::Count
            };
            let description = format!("{name}, {}", budget_text(kind, nodes));
            games.add_verdicts(&mut evaluator, nodes, earlier, &description)?;
            engine = Some((name, evaluator.counts));
        }

        let games = Arc::new(games);
        let engine = engine.as_ref().map(|(name, counts)| (name.as_str(), *counts));
        let mut draft = DraftOutcome::from(present(&games, &loaded.scored(), network, engine));
        if draft.summary.moves == 0 {
            let problem = match engine {
                None => "no move has an evaluation in its record; name an engine with `engine`",
                Some(_) if options.plies.is_some() => "no game has a move within `plies`",
                Some(_) => "no game has a move",
            };
            return Err(Error::with_warnings(problem.into(), &reading.warnings));
        }
        if engine.is_some() && input.result_folder.is_none() {
            draft.presentation.say(NO_OUTPUT);
        }
        draft.file(GAME_FILES[usize::from(!kind.is_chess())], move |out| {
            games.games.iter().try_for_each(|game| out.write_all(export::record(game).as_bytes()))
        });
        Ok(draft.finish(RecordedCommand::new("evaluate", input, options), &reading))
    })
}
