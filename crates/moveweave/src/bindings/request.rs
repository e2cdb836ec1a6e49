//! The arguments of a command that is called from Python.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{CommandResult, MemoryInputWithOrder};
use crate::command::options_from_json;
use crate::open_database::DatabaseOrigin;
use crate::output::OutputOptions;
use crate::{Error, Input, Outcome, Progress};

/// A command's options as `summary.json` writes them, and its inputs that are in memory.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The options, keyed by their names in `summary.json`.
    pub options: Map<String, Value>,
    /// The inputs in memory that are read among the paths of `inputs`.
    pub held: Vec<MemoryInputWithOrder>,
    /// The inputs in memory that are read among the paths of `vs`, `test` or `reference`.
    pub second_in_memory: Vec<MemoryInputWithOrder>,
    /// The handle that reports progress and cancels the work.
    pub progress: Progress,
}

impl Request {
    /// Deserializes the options that `T` has, and ignores all others.
    pub fn options<T: DeserializeOwned>(&self) -> Result<T, Error> {
        options_from_json(&self.options)
    }

    /// Returns the input that the request describes.
    pub fn input(&self) -> Result<Input, Error> {
        let input = Input {
            progress: self.progress.clone(),
            result_folder: self.output_options()?.output,
            second_in_memory: self.second_in_memory.clone(),
            ..self.options()?
        };
        let mut input = input.with_memory_inputs(self.held.clone()).with_wildcards_expanded();
        // A command that lists every game keeps repeats unless the call says otherwise.
        input.drops_repeats = self.options.get("keep_repeats") == Some(&false.into());
        if let Some(database) = input.sole_database().cloned() {
            self.inherit(&mut input, &database.origin)?;
        }
        Ok(input)
    }

    /// Applies the settings that a database was opened with, unless the request overrides them.
    fn inherit(&self, input: &mut Input, origin: &DatabaseOrigin) -> Result<(), Error> {
        input.threads = input.threads.or(origin.threads);
        if !self.options.contains_key("seed") {
            input.seed = origin.seed;
        }
        // Lists of moves come from no file, and never count as repeats.
        if self.options.contains_key("keep_repeats") && !origin.inputs.is_empty() {
            input.keep_repeats = self.options::<Input>()?.keep_repeats;
        }
        Ok(())
    }

    /// Fails if the result folder could not be written.
    pub fn check_output(&self, command: &str) -> Result<(), Error> {
        self.output_options()?.check(command, &self.input()?, &self.options)
    }

    pub(super) fn output_options(&self) -> Result<OutputOptions, Error> {
        self.options()
    }

    pub(super) fn required_output(&self) -> Result<PathBuf, Error> {
        self.output_options()?.output.ok_or_else(|| Error::usage("output is missing"))
    }

    /// Writes the outcome of a cluster's last step where the options say.
    pub(super) fn deliver<S: Sync>(&self, mut outcome: Outcome<S>) -> Result<CommandResult, Error> {
        let to = self.output_options()?;
        to.write(&mut outcome, &self.input()?)?;
        Ok(CommandResult::new(outcome.untyped(), to.tables))
    }
}
