use std::sync::Arc;

use moveweave_engines::predict::GamePredictions;
use moveweave_report::features;
use moveweave_report::features::predict::section::forecast::NextMoveForecast;
use moveweave_report::features::reading::{ReadingReport, look_up_player};
use moveweave_report::words::count;
use moveweave_rules::Game;
use moveweave_store::Selection;
use serde::Serialize;

use crate::command::CommandCall;
use crate::error::require;
use crate::options::refuse_ignored;
use crate::output::{DraftOutcome, RecordedCommand, provenance};
use crate::{Error, Input, MovesBy, Outcome, PredictOptions, PredictSummary, Predictor};

/// Predicts the moves of a position, in the table `moves`, and rates how expected each move of the
/// input's games was, in `plies` and `games`. Both are on a page. For a position alone, the input
/// is `Input::default()`.
///
/// ```
/// # std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
/// let predictor = moveweave::Predictor::open("tests/fixtures/model-v1/chess")?;
/// let game = moveweave::Input::chess_games(&[["e4", "e5", "Ba6"]])?;
/// assert_eq!(moveweave::predict(&predictor, &game, &Default::default())?.summary.moves, 3);
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn predict(
    predictor: &Predictor,
    input: &Input,
    options: &PredictOptions,
) -> Result<Outcome<PredictSummary>, Error> {
    require(options.top >= 1, "`top` must be at least 1")?;
    let has_games = !input.is_empty();
    let needs_games =
        options.ply.is_some() || options.moves_by.is_some() || !input.conditions.is_empty();
    require(has_games || !needs_games, "`ply`, `moves_by` and `where` need games")?;
    if !has_games {
        let unused = ["sample", "keep_repeats", "strict", "charset", "moves_column", "aliases"];
        refuse_ignored(input, &unused, "without games")?;
    }
    if options.ply.is_some() {
        refuse_ignored(options, &["moves_by"], "with `ply`")?;
    }
    require(
        options.ply.is_none() || options.position.is_none(),
        "give `position` or `ply`, not both",
    )?;
    refuse_moves_as_path(predictor, input)?;

    let line = options.position.as_deref().or((!has_games).then_some(""));
    let line = line.map(|moves| predictor.parse_line(moves)).transpose()?;
    let mut asked = line.map(|line| Game::new(predictor.kind(), line));
    let mut review = None;
    let mut reading = ReadingReport::default();
    if has_games {
        let (games, of_games) = input.run(|| input.load_for_model(predictor.kind()))?;
        let selection = games.selection();
        match options.ply {
            Some(ply) => asked = Some(sole_game_until(selection, ply)?),
            None => review = Some(review_games(predictor, selection, input, options)?),
        }
        reading = of_games;
    }
    let forecast = asked.map(|game| NextMoveForecast::new(&predictor.model, game, options.top));

    let recorded = RecordedPredictOptions::of(predictor, options);
    let provenance = provenance("predict", input, &recorded);
    let (summary, presentation, page) =
        features::predict::present(forecast.as_ref(), review.as_ref(), options.top, provenance);
    let mut draft = DraftOutcome::new(summary, presentation);
    draft.page(page);
    Ok(draft.finish(RecordedCommand::new("predict", input, &recorded), &reading))
}

/// Binds `predict` to its options, which name the model so that no output can overwrite it.
pub(crate) fn call(predictor: Predictor, options: PredictOptions) -> CommandCall {
    let recorded = RecordedPredictOptions::of(&predictor, &options);
    CommandCall::new("predict", recorded, move |input, recorded| {
        predict(&predictor, input, &recorded.options)
    })
}

fn refuse_moves_as_path(predictor: &Predictor, input: &Input) -> Result<(), Error> {
    let Some(path) = input.paths.first().filter(|path| !path.exists()) else { return Ok(()) };
    let text = path.to_string_lossy();
    let is_line = predictor.parse_line(&text).is_ok_and(|moves| !moves.is_empty());
    require(!is_line, &format!("there is no file '{text}'; moves go after `position`"))
}

fn sole_game_until(selection: &Selection, ply: usize) -> Result<Game, Error> {
    let games = count(selection.len(), "game");
    require(
        selection.len() == 1,
        &format!("`ply` needs one game, not {games}; choose with `where`"),
    )?;
    let mut game = selection.game(selection.ids()[0]).to_game();
    let moves = count(game.moves.len(), "move");
    require(ply <= game.moves.len(), &format!("`ply={ply}` is beyond a game of {moves}"))?;
    game.moves.truncate(ply);
    Ok(game)
}

fn review_games(
    predictor: &Predictor,
    selection: &Selection,
    input: &Input,
    options: &PredictOptions,
) -> Result<Arc<GamePredictions>, Error> {
    let mut moves_by = options.moves_by.clone();
    if let Some(MovesBy::Player(name)) = &mut moves_by {
        *name = input.player_named(name)?;
        look_up_player(selection, name).map_err(Error::input)?;
    }

    let sides = |game| match &moves_by {
        Some(moves_by) => {
            moves_by.sides(&selection.game(game).facts(), selection.game(game).players())
        }
        None => [true; 2],
    };
    let model = predictor.model.clone();
    input.run(|| Ok(GamePredictions::of(model, selection.clone(), sides, &input.progress)?.into()))
}

/// The options of `predict` and the path of its model, as `summary.json` records them.
#[derive(Default, Serialize)]
struct RecordedPredictOptions {
    model: Option<String>,
    #[serde(flatten)]
    options: PredictOptions,
}

impl RecordedPredictOptions {
    fn of(predictor: &Predictor, options: &PredictOptions) -> Self {
        let model = predictor.path.as_ref().map(|path| path.to_string_lossy().into());
        Self { model, options: options.clone() }
    }
}
