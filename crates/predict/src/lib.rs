//! What comes next: the strengths of patterns, and a predictor of moves for Go and chess.
//!
//! Start with [`Model::predict`], which gives each legal move of a [`Scene`] its probability.
//! [`Priors::fit`] learns a model from games and tests it, and [`Review`] follows games with one.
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
pub use model::{Chance, Knowledge, MODEL_FORMAT, Model, ModelFileError, Scratch};
pub use priors::{Plan, Priors, PriorsError};
pub use review::{DEPARTURE_TAIL, Review, ReviewedMove};
pub use scene::Scene;
pub use split::TestGames;
pub use strengths::Strengths;
