use std::sync::Arc;

use moveweave_predict::Review;
use moveweave_report::results::{self, reading};
use moveweave_report::sections::predict::forecast::Forecast;
use serde::Serialize;

use crate::command::Call;
use crate::input::Loaded;
use crate::options::require;
use crate::output::{Draft, Invocation, Reading, provenance};
use crate::{Error, Input, MovesBy, Outcome, PredictOptions, Prediction, Predictor};

/// The likeliest moves of a position, in the table `moves`, and how expected each move of the
/// input's games was, in `plies` and `games`. Both are on a page. For a position alone, the input is
/// `Input::default()`.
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
    let chooses_moves = options.moves_by.is_some() || !input.conditions.is_empty();
    require(has_games || !chooses_moves, "--moves-by and --where need games to choose from")?;

    let line = options.position.as_deref().or((!has_games).then_some(""));
    let line = line.map(|moves| predictor.parse_line(moves)).transpose()?;
    let forecast = line.map(|line| Forecast::new(&predictor.model, line, options.top));
    let (review, reading) = match has_games {
        true => review(predictor, input, options).map(|(review, read)| (Some(review), read))?,
        false => (None, Reading::default()),
    };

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
    Call::new(recorded, move |input, recorded| predict(&predictor, input, &recorded.options))
}

fn review(
    predictor: &Predictor,
    input: &Input,
    options: &PredictOptions,
) -> Result<(Arc<Review>, Reading), Error> {
    input.run(|| {
        let Loaded { games, reading } = input.load_for_model(predictor.kind())?;
        let store = games.store();
        let mut moves_by = options.moves_by.clone();
        if let Some(MovesBy::Player(name)) = &mut moves_by {
            *name = input.player_named(name)?;
            reading::player_missing_from(store, name)
                .map_or(Ok(()), |problem| Err(Error::input(problem)))?;
        }

        let sides = |game| match &moves_by {
            Some(moves_by) => moves_by.sides(store.view(game).facts(), store.players(game)),
            None => [true; 2],
        };
        let review = Review::of(predictor.model.clone(), store.clone(), sides, &input.progress)?;
        Ok((Arc::new(review), reading))
    })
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
    /// Those for which another move was at least 20 times as likely.
    pub departures: u64,
    /// Over those moves, if there are any.
    #[serde(flatten)]
    pub accuracy: Option<Prediction>,
}

impl PredictSummary {
    fn of(forecast: Option<&Forecast>, review: Option<&Review>) -> Self {
        let best = forecast
            .and_then(|forecast| Some((forecast.position.kind(), *forecast.chances.first()?)));
        let moves = || review.into_iter().flat_map(Review::all_moves);
        Self {
            likeliest: best.map(|(kind, chance)| kind.move_text(chance.mv)),
            probability: best.map(|(_, chance)| chance.probability.into()),
            moves: moves().count() as u64,
            departures: moves().filter(|(_, reviewed)| reviewed.is_departure()).count() as u64,
            accuracy: review.and_then(Review::accuracy).map(Prediction::of),
        }
    }
}
