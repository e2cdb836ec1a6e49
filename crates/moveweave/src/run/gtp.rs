use std::fmt;
use std::io::{BufRead, Write};

use moveweave_engines::gtp::{GoEngineSettings, GtpEngine};

use crate::{Error, GtpOptions, Predictor, Progress};

/// Makes a Go engine that plays by a predictor, alone or as the guide of a Monte Carlo tree search.
///
/// ```
/// # std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
/// let predictor = moveweave::Predictor::open("tests/fixtures/model-v1/go")?;
/// let mut engine = moveweave::gtp(&predictor, &moveweave::GtpOptions::default().playouts(50))?;
/// engine.send("boardsize 9")?;
/// let vertex = engine.send("genmove black")?;
/// assert!(engine.send(&format!("play white {vertex}")).is_err());
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn gtp(predictor: &Predictor, options: &GtpOptions) -> Result<Engine, Error> {
    let settings = GoEngineSettings {
        playouts: options.playouts,
        knowledge: options.priors,
        may_resign: !options.never_resign,
        seed: options.seed,
    };
    GtpEngine::new(predictor.model.clone(), settings)
        .map(Engine)
        .ok_or_else(|| Error::input("the engine plays Go, and this model is for chess"))
}

/// A Go engine that takes the commands of the Go Text Protocol, version 2.
pub struct Engine(GtpEngine);

impl Engine {
    /// Runs one command, and returns its answer. A refusal is an error in the protocol's words,
    /// such as `illegal move`.
    pub fn send(&mut self, command: &str) -> Result<String, Error> {
        let is_one_line = !command.trim_end().contains('\n');
        let response = is_one_line.then(|| self.0.respond(command)).flatten();
        let response = response.ok_or_else(|| Error::usage("send one command at a time"))?;
        response.result.map_err(|failure| Error::usage(failure.to_string()))
    }

    /// Returns the warnings since the last call, such as that the board is not the model's size.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.0.take_warnings()
    }

    /// Speaks the protocol until `quit`, or the end of the input. Warnings go to standard error.
    pub fn serve(&mut self, input: impl BufRead, output: impl Write) -> Result<(), Error> {
        Ok(moveweave_engines::gtp::serve(&mut self.0, input, output)?)
    }

    /// Makes a search end early, with the best move so far, once `progress` is cancelled.
    pub fn watch(&mut self, progress: Progress) {
        self.0.watch(progress);
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
