//! Runs commands by name.

use std::path::Path;

use serde_json::{Map, Value};

use super::{CommandResult, Request};
use crate::command::{CommandCall, options_from_json};
use crate::output::OverwriteGuard;
use crate::run::ANALYSES;
use crate::{Error, GameFormat, GamesOptions, GamesSummary, Input, Outcome};

/// Runs the command of this name, which may be any except `explore` and those that take a model.
pub fn run(command: &str, request: &Request) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let to = request.output_options()?;
    match command {
        "import" => {
            let corpus = request.required_output()?;
            crate::import_games(&input, &request.options()?, corpus).map(CommandResult::of)
        }
        "games" if to.output.is_none() => {
            crate::run::games::table(&input, &request.options()?).map(CommandResult::of)
        }
        "games" => export(input, request).map(CommandResult::of),
        _ => {
            let outcome = call(command, &request.options)?.deliver(input, &to)?;
            Ok(CommandResult::new(outcome, to.tables))
        }
    }
}

/// Binds the command of this name to its options. The command must write a result folder.
pub(super) fn call(command: &str, options: &Map<String, Value>) -> Result<CommandCall, Error> {
    if let Some(analysis) = ANALYSES.iter().find(|analysis| analysis.name == command) {
        return analysis.function.call_from_json(analysis.name, options);
    }
    match command {
        "merge" => Ok(CommandCall::new("merge", options_from_json(options)?, crate::merge)),
        "simulate" => {
            Ok(CommandCall::new("simulate", options_from_json(options)?, |input, options| {
                crate::simulate(options, &input.progress)
            }))
        }
        _ => Err(Error::usage(format!("there is no command '{command}'"))),
    }
}

/// Writes a file atomically, as the commands do. Other content is replaced only with `force`.
pub fn write_file(path: &Path, bytes: &[u8], force: bool) -> Result<(), Error> {
    OverwriteGuard::default().forced(force).file(path)?.write(|out| out.write_all(bytes))
}

fn export(input: Input, request: &Request) -> Result<Outcome<GamesSummary>, Error> {
    let options: GamesOptions = request.options()?;
    let format = options.format;
    let path = request.required_output()?;
    if let Some(named) = GameFormat::by_extension(&path)
        && named.extension() != format.extension()
    {
        let path = path.display();
        return Err(Error::usage(format!("{path} would hold {format}; give format='{named}'")));
    }

    // For `games`, `output` names a file and not a result folder.
    let input = Input { result_folder: None, ..input };
    let target = OverwriteGuard::of(&input, &options).file(&path)?;
    target.write(|out| crate::games(&input, &options, out).map_err(std::io::Error::other))
}
