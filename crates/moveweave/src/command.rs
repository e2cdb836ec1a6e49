//! What the command line and Python need to offer a command whose types they do not know.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::output::Delivery;
use crate::summary_file::json;
use crate::{Error, Input, Outcome};

/// A command that reads games and gives a result folder.
pub(crate) struct Command<Options, Summary> {
    pub about: About,
    pub run: fn(&Input, &Options) -> Result<Outcome<Summary>, Error>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only help shows the rest"))]
pub(crate) struct About {
    pub name: &'static str,
    pub help: &'static str,
    /// The arguments of a typical command line.
    pub example: &'static str,
    pub takes: Takes,
}

/// What a command's input may be.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only help shows the rest"))]
pub(crate) enum Takes {
    Nothing,
    Games,
    GamesOrNetwork,
    Networks,
    Model,
    ModelAndGames,
}

type Run = dyn FnOnce(&Input) -> Result<Outcome<()>, Error>;

/// A command with its options, which waits only for its input.
pub(crate) struct Call {
    command: &'static str,
    options: Value,
    run: Box<Run>,
}

impl Call {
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

    /// As `summary.json` writes them.
    #[cfg(feature = "cli")]
    pub fn options(&self) -> &Value {
        &self.options
    }

    /// Runs the command, and writes its result folder if one is asked for.
    pub fn deliver(self, input: Input, to: &Delivery) -> Result<Outcome<()>, Error> {
        let input = Input { result_folder: to.output.clone(), ..input };
        to.check(self.command, &input, &self.options)?;
        let mut outcome = (self.run)(&input)?;
        to.write(&mut outcome, &input)?;
        Ok(outcome)
    }
}

/// A [`Command`] of any options and summary.
pub(crate) trait AnyCommand {
    fn about(&self) -> &About;

    /// Options that are not given have their defaults.
    fn call_from_json(&self, options: &Map<String, Value>) -> Result<Call, Error>;

    #[cfg(feature = "cli")]
    fn add_flags(&self, command: clap::Command) -> clap::Command;

    #[cfg(feature = "cli")]
    fn call_from_flags(&self, flags: &clap::ArgMatches) -> Result<Call, clap::Error>;
}

#[cfg(feature = "cli")]
use clap::Args as Flags;
/// Without a command line, options need no flags.
#[cfg(not(feature = "cli"))]
use std::marker::Sized as Flags;

impl<Options, Summary> AnyCommand for Command<Options, Summary>
where
    Options: Flags + Serialize + DeserializeOwned + 'static,
    Summary: 'static,
{
    fn about(&self) -> &About {
        &self.about
    }

    fn call_from_json(&self, options: &Map<String, Value>) -> Result<Call, Error> {
        options_from_json(options).map(|options| Call::new(self.about.name, options, self.run))
    }

    #[cfg(feature = "cli")]
    fn add_flags(&self, command: clap::Command) -> clap::Command {
        Options::augment_args(command)
    }

    #[cfg(feature = "cli")]
    fn call_from_flags(&self, flags: &clap::ArgMatches) -> Result<Call, clap::Error> {
        Options::from_arg_matches(flags)
            .map(|options| Call::new(self.about.name, options, self.run))
    }
}

/// Those of the options that `T` has.
pub(crate) fn options_from_json<T: DeserializeOwned>(
    options: &Map<String, Value>,
) -> Result<T, Error> {
    T::deserialize(options).map_err(|error| {
        // Serde does not say which option is wrong, so each is tried alone.
        for (key, value) in options {
            if let Err(error) = T::deserialize(&Map::from_iter([(key.clone(), value.clone())])) {
                return Error::usage(format!("{key}={value}: {error}"));
            }
        }
        Error::usage(error.to_string())
    })
}
