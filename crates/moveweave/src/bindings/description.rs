//! Describes every command's options, from the definitions that parse the command line. Python's
//! signatures are generated from the descriptions.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Args};
use serde::Serialize;
use serde_json::{Map, Value};

use super::commands::call;
use crate::cli::grammar;
use crate::command::AcceptedInputKinds;
use crate::output::{OutputOptions, options_json};
use crate::run::ANALYSES;
use crate::summary_file::json;
use crate::{
    Count, ExploreOptions, GamesOptions, GtpOptions, ImportOptions, Input, MovesOptions,
    PeriodLength, PredictOptions,
};

#[derive(Serialize)]
struct CommandDescription {
    name: String,
    about: String,
    takes: AcceptedInputKinds,
    options: Vec<OptionDescription>,
}

#[derive(Serialize)]
struct OptionDescription {
    name: String,
    help: String,
    /// The help heading, for an option that several commands share.
    group: Option<String>,
    value: OptionValueKind,
    choices: Vec<String>,
    repeatable: bool,
    optional: bool,
    default: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum OptionValueKind {
    Bool,
    Int,
    Float,
    Text,
    Path,
    /// The value is games, in any form that an input may have.
    Input,
    /// The value is a number, or `all`.
    Count,
    /// The value is `month`, `year`, or a number of years.
    Period,
    Node,
    /// The value is a model's folder, or in Python also a predictor.
    Model,
    Choice,
}

/// Returns a JSON list that describes `open` and each command that Python has.
pub fn describe_commands() -> String {
    // The command line prints games, and Python writes them to a file.
    let games_file = Arg::new("output")
        .long("output")
        .value_parser(clap::value_parser!(PathBuf))
        .help("Write the games to this file instead of returning a table");
    let force = Arg::new("force")
        .long("force")
        .action(ArgAction::SetTrue)
        .help("Overwrite that file even if its content differs");
    let grammar = grammar().mut_subcommand("games", |games| games.args([games_file, force]));
    let quiet = grammar.get_arguments().find(|flag| flag.get_id() == "quiet");
    let open = Input::augment_args(clap::Command::new("open"))
        .about("Read games into a database, which can then answer many queries");

    let commands = grammar.get_subcommands().chain([&open]);
    let commands = commands.filter(|command| !matches!(command.get_name(), "completions" | "man"));
    json(&commands.map(|command| describe(command, quiet)).collect::<Vec<_>>()).to_string()
}

fn describe(command: &clap::Command, quiet: Option<&Arg>) -> CommandDescription {
    let name = command.get_name();
    let defaults = defaults(name);
    let flags = command.get_arguments().chain(quiet);
    let is_for_a_terminal = |flag: &Arg| ["json", "no_browser"].contains(&flag.get_id().as_str());
    let flags = flags.filter(|flag| !flag.is_positional() && !is_for_a_terminal(flag));
    CommandDescription {
        name: name.into(),
        about: command.get_about().map(ToString::to_string).unwrap_or_default(),
        takes: takes(name),
        options: flags.map(|flag| describe_option(flag, &defaults)).collect(),
    }
}

fn takes(command: &str) -> AcceptedInputKinds {
    match ANALYSES.iter().find(|analysis| analysis.name == command) {
        Some(analysis) => analysis.takes,
        None if command == "simulate" => AcceptedInputKinds::Nothing,
        None if command == "merge" => AcceptedInputKinds::Networks,
        None if command == "predict" => AcceptedInputKinds::ModelAndGames,
        None if command == "gtp" => AcceptedInputKinds::Model,
        None => AcceptedInputKinds::Games,
    }
}

/// Returns a command's default options, keyed by their names in `summary.json`.
fn defaults(command: &str) -> Value {
    let own = match command {
        "games" => json(&GamesOptions::default()),
        "moves" => json(&MovesOptions::default()),
        "import" => json(&ImportOptions::default()),
        "explore" => json(&ExploreOptions::default()),
        "predict" => json(&PredictOptions::default()),
        "gtp" => json(&GtpOptions::default()),
        _ => call(command, &Map::new()).map(|call| call.options).unwrap_or_default(),
    };
    let mut all = options_json(&Input::default(), &own);
    all["output"] = json(&OutputOptions::default_folder(command));
    all["tables"] = json(&OutputOptions::default().tables);
    all["force"] = false.into();
    all["quiet"] = false.into();
    all
}

fn describe_option(flag: &Arg, defaults: &Value) -> OptionDescription {
    let name = flag.get_long().unwrap_or_default().replace('-', "_");
    let default = defaults[&name].clone();
    let value = value_kind(flag);
    let choices = flag.get_possible_values().into_iter().map(|choice| choice.get_name().into());
    OptionDescription {
        help: with_keywords(&flag.get_help().map(ToString::to_string).unwrap_or_default()),
        group: flag.get_help_heading().map(String::from),
        choices: if matches!(value, OptionValueKind::Choice) {
            choices.collect()
        } else {
            Vec::new()
        },
        repeatable: matches!(flag.get_action(), ArgAction::Append),
        optional: (default.is_null() || name == "output") && !flag.is_required_set(),
        name,
        value,
        default,
    }
}

/// Rewrites each `--flag` in a help text as a Python keyword.
fn with_keywords(help: &str) -> String {
    let words = help.split(' ').map(|word| {
        let Some(flag) = word.strip_prefix("--") else { return word.into() };
        let name = flag.trim_end_matches(|c: char| c.is_ascii_punctuation());
        format!("`{}`{}", name.replace('-', "_"), &flag[name.len()..])
    });
    words.collect::<Vec<String>>().join(" ")
}

fn value_kind(flag: &Arg) -> OptionValueKind {
    const INTEGERS: [TypeId; 5] = [
        TypeId::of::<u8>(),
        TypeId::of::<u16>(),
        TypeId::of::<u32>(),
        TypeId::of::<u64>(),
        TypeId::of::<usize>(),
    ];
    let parsed = flag.get_value_parser().type_id();
    let placeholder = flag.get_value_names().and_then(<[_]>::first).map(|name| name.as_str());
    match placeholder {
        _ if matches!(flag.get_action(), ArgAction::SetTrue) => OptionValueKind::Bool,
        Some("INPUT") => OptionValueKind::Input,
        Some("MODEL") => OptionValueKind::Model,
        Some("NODE") => OptionValueKind::Node,
        _ if !flag.get_possible_values().is_empty() => OptionValueKind::Choice,
        _ if INTEGERS.iter().any(|whole| parsed == *whole) => OptionValueKind::Int,
        _ if parsed == TypeId::of::<f64>() => OptionValueKind::Float,
        _ if parsed == TypeId::of::<Count>() => OptionValueKind::Count,
        _ if parsed == TypeId::of::<PeriodLength>() => OptionValueKind::Period,
        _ if parsed == TypeId::of::<PathBuf>() => OptionValueKind::Path,
        _ => OptionValueKind::Text,
    }
}
