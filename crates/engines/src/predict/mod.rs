//! What comes next: the strengths of patterns, and a predictor of moves for Go and chess.
//!
//! Start with [`PredictorModel::predict`], which gives each legal move of a [`FeatureState`] its probability.
//! [`Priors::fit`] learns a model from games and tests it, and [`PredictedGames`] follows games with one.
//! What a model knows of a move is in the modules `go` and `chess`.

mod accuracy;
mod chess;
mod features;
mod go;
mod learn;
mod model;
mod positions;
mod priors;
mod review;
mod scene;
mod split;
mod strengths;

pub use accuracy::Prediction;
pub use model::{
    Knowledge, MODEL_FORMAT, ModelFileError, MoveProbability, PredictionBuffers, PredictorModel,
};
pub use priors::{Priors, PriorsError, TrainingPlan};
pub use review::{DEPARTURE_TAIL, PredictedGames, PredictedMove};
pub use scene::FeatureState;
pub use split::TestSetOrigin;
pub use strengths::Strengths;
