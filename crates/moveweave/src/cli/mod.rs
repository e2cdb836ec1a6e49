//! The command line, which parses the arguments, calls the library and prints the result.

mod arguments;
mod manual;
mod progress_bar;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::{ArgMatches, FromArgMatches};
use moveweave_store::catch_corpus_damage;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub(crate) use self::arguments::grammar;
use self::arguments::{ForceFlag, OtherCommand, OutputFlags};
pub use self::progress_bar::ProgressBar;
use crate::command::CommandCall;
use crate::error::require;
use crate::output::{OutputOptions, PAGE_FILE};
use crate::run::{ANALYSES, predict};
use crate::{Error, ErrorKind, Input, MovesOptions, Outcome, Predictor, Progress, TableFormat};

/// Runs a command line, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let (console, command) = match parse(arguments) {
        Ok(parsed) => parsed,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let result = catch_corpus_damage(|| match command {
        ParsedCommand::Analysis { input, call, to } => console.deliver(input, call, &to),
        ParsedCommand::Other(command) => console.run_other(command),
    });
    let result = result.unwrap_or_else(|damage| Err(damage.into()));
    console.bar.clear();
    match result {
        Ok(()) => 0,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {}", console.with_flags(&error.to_string()));
            match error.kind() {
                ErrorKind::Usage => 2,
                ErrorKind::Cancelled => 130,
                _ => 1,
            }
        }
    }
}

enum ParsedCommand {
    Analysis { input: Input, call: CommandCall, to: OutputFlags },
    Other(OtherCommand),
}

fn parse(
    arguments: impl IntoIterator<Item = OsString>,
) -> Result<(Console, ParsedCommand), clap::Error> {
    let mut grammar = grammar();
    let matches = grammar.try_get_matches_from_mut(arguments)?;
    let command = matches.subcommand_name().and_then(|name| grammar.find_subcommand(name));
    let flags = command.into_iter().flat_map(|command| command.get_arguments());
    let options = flags.filter_map(|flag| Some(flag.get_long()?.replace('-', "_"))).collect();

    let is_quiet = matches.get_flag("quiet");
    Ok((Console { bar: ProgressBar::new(is_quiet), is_quiet, options }, command_of(&matches)?))
}

fn command_of(matches: &ArgMatches) -> Result<ParsedCommand, clap::Error> {
    for command in ANALYSES {
        let name = command.name;
        let Some(flags) = matches.subcommand_matches(name) else { continue };
        let mut to = OutputFlags::from_arg_matches(flags)?;
        to.delivery.output = to.delivery.output.or(OutputOptions::default_folder(name));
        let ForceFlag { force } = ForceFlag::from_arg_matches(flags)?;
        let input = Input { force, ..Input::from_arg_matches(flags)? };
        let call = command.function.call_from_flags(name, flags)?;
        return Ok(ParsedCommand::Analysis { input, call, to });
    }
    OtherCommand::from_arg_matches(matches).map(ParsedCommand::Other)
}

/// Makes Ctrl-C cancel the work, so that the engines are ended and their last results are saved. A
/// second signal ends the program at once.
fn cancel_on_signals(progress: &Progress) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, progress.cancellation_flag())?;
        flag::register(signal, progress.cancellation_flag())?;
    }
    Ok(())
}

struct Console {
    bar: ProgressBar,
    is_quiet: bool,
    /// The options of the command that is running, as the library names them.
    options: Vec<String>,
}

impl Console {
    fn run_other(&self, command: OtherCommand) -> Result<(), Error> {
        match command {
            OtherCommand::Games { input, options } => {
                let outcome = crate::games(&self.with_progress(input), &options, io::stdout())?;
                self.warn(&outcome.warnings);
                Ok(())
            }
            OtherCommand::Moves { input, options, to, force: ForceFlag { force } } => {
                self.moves(Input { force, ..input }, &options, &to)
            }
            OtherCommand::Import { input, options, output, json, force } => {
                let input = Input { force, ..input };
                let outcome = crate::import_games(&self.with_progress(input), &options, output)?;
                self.print(&outcome, json, TableFormat::Csv)
            }
            OtherCommand::Predict { model, input, options, to, force: ForceFlag { force } } => {
                let input = Input { force, ..input };
                self.deliver(input, predict::call(Predictor::open(model)?, options), &to)
            }
            OtherCommand::Gtp { model, options } => {
                let mut engine = crate::gtp(&Predictor::open(model)?, &options)?;
                engine.serve(io::stdin().lock(), io::stdout().lock())
            }
            OtherCommand::Simulate { options, to } => {
                let input =
                    Input { threads: options.threads, force: options.force, ..Input::default() };
                let call = CommandCall::new("simulate", options, |input, options| {
                    crate::simulate(options, &input.progress)
                });
                self.deliver(input, call, &to)
            }
            OtherCommand::Explore { input, options, no_browser } => {
                let explorer = crate::explore(&self.with_progress(input), &options)?;
                self.warn(&explorer.warnings);
                let url = &explorer.url;
                writeln!(io::stdout(), "Open {url} in a browser. Ctrl-C stops the server.")?;
                for url in &explorer.network_urls {
                    writeln!(io::stdout(), "On another device, open {url}")?;
                }
                if io::stdout().is_terminal() && !no_browser {
                    // Without a browser, as on a server, the printed address still works.
                    _ = explorer.open_in_browser();
                }
                explorer.serve()
            }
            OtherCommand::Merge { folders, threads, to, force: ForceFlag { force } } => {
                let input = Input { threads, force, ..Input::new(folders) };
                let call = CommandCall::new("merge", Default::default(), crate::merge);
                self.deliver(input, call, &to)
            }
            OtherCommand::Completions { shell } => manual::completions(shell),
            OtherCommand::Man { output, force } => manual::pages(output.as_deref(), force),
        }
    }

    fn with_flags(&self, message: &str) -> String {
        crate::flags::with_flags(message, |name| self.options.iter().any(|option| option == name))
    }

    fn with_progress(&self, input: Input) -> Input {
        Input { progress: self.bar.progress(), ..input }.with_wildcards_expanded()
    }

    fn deliver(&self, input: Input, call: CommandCall, to: &OutputFlags) -> Result<(), Error> {
        if to.delivery.output.is_none() {
            // Without a folder, nothing can show the files that these options ask for.
            let file = ["per_move", "vectors"].into_iter().find(|&name| call.options[name] == true);
            let tables =
                (to.delivery.tables != TableFormat::default() && !to.json).then_some("tables");
            if let Some(name) = file.or(tables) {
                return Err(Error::usage(format!("`{name}` has no effect without `output`")));
            }
        }
        let input = self.with_progress(input);
        if call.options["engine"].is_string() {
            cancel_on_signals(&input.progress)?;
        }
        self.report(&call.deliver(input, &to.delivery)?, to)
    }

    fn moves(&self, input: Input, options: &MovesOptions, to: &OutputFlags) -> Result<(), Error> {
        let OutputOptions { output, tables } = &to.delivery;
        let is_printed = output.is_none() && !to.json;
        require(!is_printed || *tables != TableFormat::Parquet, "`tables=parquet` needs `output`")?;
        let input = self.with_progress(input);
        to.delivery.check("moves", &input, options)?;

        let table = crate::moves(&input, options)?;
        match output {
            Some(folder) => self.report(&table.write_folder(folder, *tables, input.force)?, to),
            None if to.json => self.report(&table.count()?, to),
            None => {
                table.write_as(*tables, io::stdout()).map(|outcome| self.warn(&outcome.warnings))
            }
        }
    }

    /// Prints an outcome, and where it was written.
    fn report<S>(&self, outcome: &Outcome<S>, to: &OutputFlags) -> Result<(), Error> {
        self.print(outcome, to.json, to.delivery.tables)?;

        if let Some(folder) = to.delivery.output.as_ref().filter(|_| !to.json) {
            let has_page = outcome.contents.page.is_some();
            let written = if has_page { folder.join(PAGE_FILE) } else { folder.clone() };
            writeln!(io::stdout(), "\nWrote {}", written.display())?;
        }
        Ok(())
    }

    fn print<S>(
        &self,
        outcome: &Outcome<S>,
        as_json: bool,
        tables: TableFormat,
    ) -> Result<(), Error> {
        self.warn(&outcome.warnings);
        let text = if as_json { outcome.summary_json(tables) } else { outcome.to_string() };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }

    fn warn(&self, warnings: &[String]) {
        self.bar.clear();
        if self.is_quiet {
            return;
        }
        for warning in warnings {
            // A closed standard error is no reason to withhold the results.
            _ = writeln!(io::stderr(), "warning: {}", self.with_flags(warning));
        }
    }
}
