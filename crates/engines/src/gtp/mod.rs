//! A Go engine on a move predictor, which speaks version 2 of the Go Text Protocol.
//!
//! Start with [`Engine`], which carries out the commands that `protocol` parses. Its `player`
//! chooses moves: by the predictor alone or by a `search` of `playout`s, and `survey` tells it
//! whose the points are and when to pass.

mod arguments;
mod clock;
mod engine;
mod eye_space;
mod game;
mod player;
mod playout;
mod protocol;
mod replies;
mod search;
mod sense;
mod survey;

pub use engine::Engine;
pub use player::EngineSettings;
pub use protocol::{GtpError, Response, serve};
