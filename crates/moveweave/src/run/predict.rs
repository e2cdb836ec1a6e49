use std::sync::Arc;

use moveweave_predict::Review;
use moveweave_report::results;
use moveweave_report::results::reading::look_up_player;
use moveweave_report::sections::predict::forecast::Forecast;
use moveweave_report::words::count;
use moveweave_rules::{Game, GameStore};
use serde::Serialize;

use crate::command::Call;
use crate::options::require;
use crate::output::{Draft, Invocation, Reading, provenance};
use crate::{Error, Input, MovesBy, Outcome, PredictOptions, Prediction, Predictor};

/// The likeliest moves of a position, in the table `moves`, and how expected each move of the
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
    require(options.top >= 1, "--top must be at least 1")?;
    let has_games = !input.is_empty();
    let needs_games =
        options.ply.is_some() || options.moves_by.is_some() || !input.conditions.is_empty();
    require(has_games || !needs_games, "--ply, --moves-by and --where need games")?;
    require(
        options.ply.is_none() || options.position.is_none(),
        "give --position or --ply, not both",
    )?;
    refuse_moves_as_path(predictor, input)?;

    let line = options.position.as_deref().or((!has_games).then_some(""));
    let line = line.map(|moves| predictor.parse_line(moves)).transpose()?;
    let mut asked = line.map(|line| Game::new(predictor.kind(), line));
    let mut review = None;
    let mut reading = Reading::default();
    if has_games {
        let loaded = input.run(|| input.load_for_model(predictor.kind()))?;
        let store = loaded.games.store();
        match options.ply {
            Some(ply) => asked = Some(sole_game_until(store, ply)?),
            None => review = Some(review_games(predictor, store, input, options)?),
        }
        reading = loaded.reading;
    }
    let forecast = asked.map(|game| Forecast::new(&predictor.model, game, options.top));

    let recorded = RecordedOptions::of(predictor, options);
    let provenance = provenance("predict", input, &recorded);
    let (presentation, page) =
        results::predict::present(forecast.as_ref(), review.as_ref(), options.top, provenance);
    let mut draft =
        Draft::new(PredictSummary::of(forecast.as_ref(), review.as_deref()), presentation);
    draft.page(page);
    Ok(draft.finish(Invocation::new("predict", input, &recorded), &reading))
}

/// For a front, which then protects the model's folder as it does the input.
pub(crate) fn call(predictor: Predictor, options: PredictOptions) -> Call {
    let recorded = RecordedOptions::of(&predictor, &options);
    Call::new("predict", recorded, move |input, recorded| {
        predict(&predictor, input, &recorded.options)
    })
}

fn refuse_moves_as_path(predictor: &Predictor, input: &Input) -> Result<(), Error> {
    let Some(path) = input.paths.first().filter(|path| !path.exists()) else { return Ok(()) };
    let text = path.to_string_lossy();
    let is_line = predictor.parse_line(&text).is_ok_and(|moves| !moves.is_empty());
    require(!is_line, &format!("there is no file '{text}'; moves go after --position"))
}

fn sole_game_until(store: &GameStore, ply: usize) -> Result<Game, Error> {
    let games = count(store.len(), "game");
    require(store.len() == 1, &format!("--ply needs one game, not {games}; choose with --where"))?;
    let mut game = store.view(0).to_game();
    let moves = count(game.moves.len(), "move");
    require(ply <= game.moves.len(), &format!("--ply {ply} is beyond a game of {moves}"))?;
    game.moves.truncate(ply);
    Ok(game)
}

fn review_games(
    predictor: &Predictor,
    store: &Arc<GameStore>,
    input: &Input,
    options: &PredictOptions,
) -> Result<Arc<Review>, Error> {
    let mut moves_by = options.moves_by.clone();
    if let Some(MovesBy::Player(name)) = &mut moves_by {
        *name = input.player_named(name)?;
        look_up_player(store, name).map_err(Error::input)?;
    }

    let sides = |game| match &moves_by {
        Some(moves_by) => moves_by.sides(store.view(game).facts(), store.players(game)),
        None => [true; 2],
    };
    let model = predictor.model.clone();
    input.run(|| Ok(Review::of(model, store.clone(), sides, &input.progress)?.into()))
}

/// As `summary.json` has them.
#[derive(Default, Serialize)]
struct RecordedOptions {
    model: Option<String>,
    #[serde(flatten)]
    options: PredictOptions,
}

impl RecordedOptions {
    fn of(predictor: &Predictor, options: &PredictOptions) -> Self {
        let model = predictor.path.as_ref().map(|path| path.to_string_lossy().into());
        Self { model, options: options.clone() }
    }
}

/// What was expected in the position, and how expected the games were.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictSummary {
    /// The position's likeliest move, as the table `moves` writes it.
    pub likeliest: Option<String>,
    /// Its probability.
    pub probability: Option<f64>,
    /// The moves of the games that were predicted. Passes are not.
    pub moves: u64,
    /// Those that left the usual path: with all that were no likelier, each had under 5%.
    pub departures: u64,
    /// Over those moves, if there are any.
    #[serde(flatten)]
    pub accuracy: Option<Prediction>,
    /// The games that the model was trained on. A model of format 1 does not remember them.
    pub games_in_training: Option<usize>,
    /// The accuracy in the other games, which alone are a test of the model.
    pub unseen: Option<Prediction>,
}

impl PredictSummary {
    fn of(forecast: Option<&Forecast>, review: Option<&Review>) -> Self {
        let best = forecast
            .and_then(|forecast| Some((forecast.position.kind(), *forecast.chances.first()?)));
        let moves = || review.into_iter().flat_map(Review::all_moves);
        let unseen =
            review.and_then(|it| moveweave_predict::Prediction::of(it.moves_by_training(false)));
        Self {
            likeliest: best.map(|(kind, chance)| kind.move_text(chance.mv)),
            probability: best.map(|(_, chance)| chance.probability.into()),
            moves: moves().count() as u64,
            departures: moves().filter(|(_, reviewed)| reviewed.is_departure()).count() as u64,
            accuracy: review.and_then(Review::accuracy).map(Prediction::of),
            games_in_training: review.and_then(Review::games_in_training),
            unseen: unseen.map(Prediction::of),
        }
    }
}
