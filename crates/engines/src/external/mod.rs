//! Has an external engine evaluate positions: a UCI engine in chess, and KataGo in Go.
//!
//! Start at [`Evaluator`]. It looks each distinct position up in an [`EvaluationCache`], and gives
//! the others to a [`PositionSearcher`], such as the [`EnginePool`] of processes on this machine.
//! [`EvaluatedGames`] adds the verdicts to the notes of games.

mod cache;
mod command;
mod error;
mod evaluated_games;
mod evaluator;
mod go_rules;
mod katago;
mod pool;
mod process;
mod query;
mod queue;
mod uci;

pub use cache::EvaluationCache;
pub use command::{EngineIdentity, EngineSettings};
pub use error::EngineError;
pub use evaluated_games::EvaluatedGames;
pub use evaluator::{Evaluator, GameMove, SearchCounts, SearchForecast};
pub use pool::EnginePool;
pub use query::{EngineLine, EngineQuery};
pub use queue::{PositionSearcher, SearchJob, SearchResults};
