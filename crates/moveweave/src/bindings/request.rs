//! A call from Python.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{CommandResult, OrderedInput};
use crate::command::options_from_json;
use crate::open_database::Origin;
use crate::output::Delivery;
use crate::{Error, Input, Outcome, Progress};

/// A command's options as `summary.json` writes them, and its inputs that are in memory.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub options: Map<String, Value>,
    /// Among the paths of `inputs`.
    pub held: Vec<OrderedInput>,
    /// Among those of `vs`, `test` or `reference`.
    pub held_beside: Vec<OrderedInput>,
    pub progress: Progress,
}

impl Request {
    /// Those that `T` has.
    pub fn options<T: DeserializeOwned>(&self) -> Result<T, Error> {
        options_from_json(&self.options)
    }

    pub fn input(&self) -> Result<Input, Error> {
        let input = Input {
            progress: self.progress.clone(),
            result_folder: self.delivery()?.output,
            held_beside: self.held_beside.clone(),
            ..self.options()?
        };
        let mut input = input.holding(self.held.clone()).with_wildcards_expanded();
        // A command that lists every game keeps repeats unless the call says otherwise.
        input.drops_repeats = self.options.get("keep_repeats") == Some(&false.into());
        if let Some(database) = input.sole_database().cloned() {
            self.inherit(&mut input, &database.origin)?;
        }
        Ok(input)
    }

    /// What a database was opened with holds unless the call says otherwise.
    fn inherit(&self, input: &mut Input, origin: &Origin) -> Result<(), Error> {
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

    /// Refuses a result folder that could not be written.
    pub fn check_output(&self, command: &str) -> Result<(), Error> {
        self.delivery()?.check(command, &self.input()?, &self.options)
    }

    pub(super) fn delivery(&self) -> Result<Delivery, Error> {
        self.options()
    }

    pub(super) fn required_output(&self) -> Result<PathBuf, Error> {
        self.delivery()?.output.ok_or_else(|| Error::usage("output is missing"))
    }

    /// For the last step on a cluster: runs `work`, and writes its results where the options say.
    pub(super) fn deliver<S: Send>(
        &self,
        work: impl FnOnce() -> Result<Outcome<S>, Error>,
    ) -> Result<CommandResult, Error> {
        let delivery = self.delivery()?;
        let mut outcome = work()?;
        delivery.write(&mut outcome, &self.input()?)?;
        Ok(CommandResult::new(outcome.untyped(), delivery.tables))
    }
}
