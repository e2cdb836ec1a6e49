//! Type-erased commands, which let the command line and Python run any command in one way.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::output::OutputOptions;
use crate::summary_file::{JsonMap, json};
use crate::{Error, Input, Outcome};

/// A command that reads games and writes a result folder, with its name and help.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only help shows the rest"))]
pub(crate) struct AnalysisCommand {
    pub name: &'static str,
    pub help: &'static str,
    /// The arguments of a typical command line.
    pub example: &'static str,
    pub takes: AcceptedInputKinds,
    pub function: &'static dyn AnyCommandFunction,
}

/// The library function that runs a command.
pub(crate) struct CommandFunction<Options, Summary>(
    pub fn(&Input, &Options) -> Result<Outcome<Summary>, Error>,
);

/// The kinds of input that a command accepts.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only help shows the rest"))]
pub(crate) enum AcceptedInputKinds {
    Nothing,
    Games,
    GamesOrNetwork,
    Networks,
    Model,
    ModelAndGames,
}

type BoundFunction = dyn FnOnce(&Input) -> Result<Outcome<()>, Error>;

/// A command that is bound to its options, and needs only an input to run.
pub(crate) struct CommandCall {
    command: &'static str,
    /// The options as `summary.json` records them.
    pub options: Value,
    run: Box<BoundFunction>,
}

impl CommandCall {
    pub fn new<Options: Serialize + 'static, Summary: 'static>(
        command: &'static str,
        options: Options,
        run: impl FnOnce(&Input, &Options) -> Result<Outcome<Summary>, Error> + 'static,
    ) -> Self {
        Self {
            command,
            options: json(&options),
            run: Box::new(move |input| run(input, &options).map(Outcome::untyped)),
        }
    }

    /// Runs the command, and writes its result folder if one is asked for.
    pub fn deliver(self, input: Input, to: &OutputOptions) -> Result<Outcome<()>, Error> {
        let input = Input { result_folder: to.output.clone(), ..input };
        to.check(self.command, &input, &self.options)?;
        let mut outcome = (self.run)(&input)?;
        to.write(&mut outcome, &input)?;
        Ok(outcome)
    }
}

/// A [`CommandFunction`] with the types of its options and summary erased.
pub(crate) trait AnyCommandFunction {
    /// Binds the command to options in JSON. Options that are not given have their defaults.
    fn call_from_json(&self, name: &'static str, options: &JsonMap) -> Result<CommandCall, Error>;

    #[cfg(feature = "cli")]
    fn add_flags(&self, command: clap::Command) -> clap::Command;

    #[cfg(feature = "cli")]
    fn call_from_flags(
        &self,
        name: &'static str,
        flags: &clap::ArgMatches,
    ) -> Result<CommandCall, clap::Error>;
}

#[cfg(feature = "cli")]
use clap::Args as Flags;
/// Without a command line, options need no flags.
#[cfg(not(feature = "cli"))]
use std::marker::Sized as Flags;

impl<Options, Summary> AnyCommandFunction for CommandFunction<Options, Summary>
where
    Options: Flags + Serialize + DeserializeOwned + 'static,
    Summary: 'static,
{
    fn call_from_json(&self, name: &'static str, options: &JsonMap) -> Result<CommandCall, Error> {
        options_from_json(options).map(|options| CommandCall::new(name, options, self.0))
    }

    #[cfg(feature = "cli")]
    fn add_flags(&self, command: clap::Command) -> clap::Command {
        Options::augment_args(command)
    }

    #[cfg(feature = "cli")]
    fn call_from_flags(
        &self,
        name: &'static str,
        flags: &clap::ArgMatches,
    ) -> Result<CommandCall, clap::Error> {
        Options::from_arg_matches(flags).map(|options| CommandCall::new(name, options, self.0))
    }
}

/// Deserializes the options that `T` has, and ignores all others.
pub(crate) fn options_from_json<T: DeserializeOwned>(options: &JsonMap) -> Result<T, Error> {
    T::deserialize(options).map_err(|error| {
        // Serde does not say which option is wrong, so each is tried alone.
        for (key, value) in options {
            let alone = JsonMap::from_iter([(key.clone(), value.clone())]);
            if let Err(error) = T::deserialize(&alone) {
                return Error::usage(format!("{key}={value}: {error}"));
            }
        }
        Error::usage(error.to_string())
    })
}
