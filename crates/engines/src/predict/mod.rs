//! Move prediction for Go and chess: the strengths of patterns, and a trained model.
//!
//! Start with [`PredictorModel::predict`], which gives a probability to each legal move of a
//! [`FeatureState`]. [`TrainedPredictor::fit`] trains and tests a model, and [`GamePredictions`]
//! scores the moves of games with one. The features of a move are in the modules `go` and `chess`.

mod accuracy;
mod chess;
mod features;
mod go;
mod learn;
mod model;
mod positions;
mod priors;
mod review;
mod split;
mod state;
mod strengths;

pub use accuracy::{DEPARTURE_TAIL, MovePrediction, Prediction};
pub use model::{
    Knowledge, MODEL_FORMAT, ModelFileError, MoveProbability, PredictionBuffers, PredictorModel,
};
pub use priors::{PredictorTrainingError, PredictorTrainingSettings, TrainedPredictor};
pub use review::GamePredictions;
pub use split::TestSetOrigin;
pub use state::FeatureState;
pub use strengths::PatternStrengths;
