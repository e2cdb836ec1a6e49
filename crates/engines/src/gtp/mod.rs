//! A Go engine built on the move predictor, which speaks version 2 of the Go Text Protocol (GTP).
//!
//! Start with [`GtpEngine`], which runs the commands. The module `chooser` picks moves, by the
//! predictor alone or by a `search` of `playout`s. The module `ownership` estimates who owns each
//! point, which decides the score and when to pass.

mod chooser;
mod clock;
mod engine;
mod eye_space;
mod game;
mod ownership;
mod playout;
mod protocol;
mod reply_shapes;
mod search;
mod sensible_moves;
mod server;

pub use chooser::GoEngineSettings;
pub use engine::GtpEngine;
pub use protocol::{GtpError, GtpResponse};
pub use server::serve;
