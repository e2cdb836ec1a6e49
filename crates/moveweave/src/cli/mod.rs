//! The command line: a thin layer that parses, calls the library and prints.

mod arguments;
mod manual;
mod progress_bar;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::Parser;

use self::arguments::{Arguments, Command, Destination};
pub use self::progress_bar::ProgressBar;
use crate::output::Destinations;
use crate::{Error, ErrorKind, Input, Outcome, Progress, TableFormat};

/// Runs a command line, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let console = Console { bar: ProgressBar::new(arguments.quiet), is_quiet: arguments.quiet };
    let result = console.dispatch(arguments.command);
    console.bar.clear();
    match result {
        Ok(()) => 0,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            if error.kind() == ErrorKind::Usage { 2 } else { 1 }
        }
    }
}

struct Console {
    bar: ProgressBar,
    is_quiet: bool,
}

impl Console {
    fn dispatch(&self, command: Command) -> Result<(), Error> {
        match command {
            Command::Report { input, options, mut to } => {
                to.output.get_or_insert_with(|| "report".into());
                self.analyse(input, &options, &to, crate::report)
            }
            Command::Info { input, to } => {
                self.analyse(input, &Default::default(), &to, crate::info)
            }
            Command::Games { input, options } => {
                crate::games(&self.watched(input), &options, io::stdout())
                    .map(|outcome| self.warn(&outcome.warnings))
            }
            Command::Import { input, output, json } => self.print(
                &crate::import_games(&self.watched(input), &Default::default(), output)?,
                json,
                TableFormat::Csv,
            ),
            Command::Network { input, options, to } => {
                self.analyse(input, &options, &to, crate::network)
            }
            Command::Rank { input, options, to } => self.analyse(input, &options, &to, crate::rank),
            Command::Spectrum { input, options, to } => {
                self.analyse(input, &options, &to, crate::spectrum)
            }
            Command::Communities { input, options, to } => {
                self.analyse(input, &options, &to, crate::communities)
            }
            Command::Anomalies { input, options, to } => {
                self.analyse(input, &options, &to, crate::anomalies)
            }
            Command::Compare { input, options, to } => {
                self.analyse(input, &options, &to, crate::compare)
            }
            Command::Priors { input, options, to } => {
                self.analyse(input, &options, &to, crate::priors)
            }
            Command::Tree { input, options, to } => self.analyse(input, &options, &to, crate::tree),
            Command::Growth { input, options, to } => {
                self.analyse(input, &options, &to, crate::growth)
            }
            Command::Simulate { options, to } => {
                self.deliver(&Destinations::default(), options.threads, &to, |progress| {
                    crate::simulate(&options, &progress)
                })
            }
            Command::Explore { input, options } => {
                let explorer = crate::explore(&self.watched(input), &options)?;
                self.warn(&explorer.warnings);
                writeln!(
                    io::stdout(),
                    "Open {} in a browser. Ctrl-C stops the server.",
                    explorer.url
                )?;
                explorer.serve()
            }
            Command::Merge { folders, threads, to } => {
                let mut input = Input::new(folders);
                input.threads = threads;
                self.analyse(input, &Default::default(), &to, crate::merge)
            }
            Command::Completions { shell } => manual::completions(shell),
            Command::Man { output } => manual::pages(output.as_deref()),
        }
    }

    fn watched(&self, mut input: Input) -> Input {
        input.progress = self.bar.progress();
        input
    }

    fn analyse<Options: serde::Serialize, S: Send>(
        &self,
        input: Input,
        options: &Options,
        to: &Destination,
        analysis: impl FnOnce(&Input, &Options) -> Result<Outcome<S>, Error>,
    ) -> Result<(), Error> {
        let mut input = self.watched(input);
        input.result_folder.clone_from(&to.output);
        let destinations = Destinations::of(&input, options);
        self.deliver(&destinations, input.threads, to, |_| analysis(&input, options))
    }

    fn deliver<S: Send>(
        &self,
        destinations: &Destinations,
        threads: Option<usize>,
        to: &Destination,
        work: impl FnOnce(Progress) -> Result<Outcome<S>, Error>,
    ) -> Result<(), Error> {
        // A folder that will be refused is refused before the work, not after it.
        if let Some(folder) = &to.output {
            destinations.result_folder(folder, &[])?;
        }
        let mut outcome = work(self.bar.progress())?;
        if let Some(folder) = &to.output {
            self.bar.progress().step("writing", 0, None)?;
            crate::input::on_threads(threads, || outcome.settle_in(folder, to.tables))?;
        }
        self.print(&outcome, to.json, to.tables)?;
        to.output.iter().filter(|_| !to.json).try_for_each(|folder| announce(&outcome, folder))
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
        // A closed standard error is no reason to withhold the results.
        warnings
            .iter()
            .filter(|_| !self.is_quiet)
            .for_each(|warning| _ = writeln!(io::stderr(), "warning: {warning}"));
    }
}

fn announce<S>(outcome: &Outcome<S>, folder: &Path) -> Result<(), Error> {
    let has_page = outcome.contents.files.iter().any(|(path, _)| path == "index.html");
    let written = if has_page { folder.join("index.html") } else { folder.into() };
    Ok(writeln!(io::stdout(), "\nWrote {}", written.display())?)
}
