//! Games in memory, and the chain of what is derived from them.
//!
//! ```text
//! Selection -> Games -> MoveNetwork -> Matrix -> rankings, spectra, communities
//!                    -> OpeningTree -> studies, histories
//!                    -> Hits
//!                    -> Trends -> Story
//! ```
//!
//! Read in that order. Each value makes the next on first use and keeps it, so the command, the
//! report, the explorer and Python all ask, and none wires. A [`Progress`] belongs to a call.
//!
//! [`Progress`]: moveweave_progress::Progress

mod comparison;
mod error;
mod games;
mod halves;
mod matrix;
mod memo;
mod network;
mod overlap;
mod selection;
mod simulation;
pub mod stream;
mod supply;
mod tree;
mod trends;

pub use comparison::{Contenders, GroupRule, Sides};
pub use error::AnalysisError;
pub use games::Games;
pub use halves::halves_of_players;
pub use matrix::{CommunityPlan, Matrix, SpectrumPlan};
pub use memo::Memo;
pub use network::MoveNetwork;
pub use selection::{Chosen, Selection};
pub use simulation::{Calibration, Simulation};
pub use supply::Supply;
pub use tree::OpeningTree;
pub use trends::Questions;
