//! Checks and writes the result folder of `-o`, for the command line and Python alike.

use std::path::PathBuf;

use super::{Outcome, OverwriteGuard};
use crate::threads::on_threads;
use crate::{Error, Input, TableFormat};

/// The folder and table format in which the command line or Python writes a result.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
pub(crate) struct OutputOptions {
    /// Write the results to this folder
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "DIR", help_heading = "Output"))]
    pub output: Option<PathBuf>,
    /// The format of the tables; excel is CSV marked as UTF-8, so that Excel shows names correctly
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "FORMAT", help_heading = "Output"),
        arg(default_value_t, value_parser = choices!(TableFormat))
    )]
    pub tables: TableFormat,
}

impl OutputOptions {
    /// Returns the folder to use if none is named. Only a command whose result is a page has one.
    #[cfg(feature = "cli")]
    pub fn default_folder(command: &str) -> Option<PathBuf> {
        matches!(command, "report" | "review").then(|| command.into())
    }

    /// Fails if the result folder would be refused, so that the refusal comes before the work.
    pub fn check(
        &self,
        command: &str,
        input: &Input,
        options: &impl serde::Serialize,
    ) -> Result<(), Error> {
        if let Some(folder) = &self.output {
            OverwriteGuard::of(input, options).result_folder(folder, command, &[])?;
        }
        Ok(())
    }

    /// Writes the folder, if one was asked for, on the input's threads.
    pub fn write<S: Sync>(&self, outcome: &mut Outcome<S>, input: &Input) -> Result<(), Error> {
        input.progress.check()?;
        let Some(folder) = &self.output else { return Ok(()) };
        input.progress.step("writing", 0, None)?;
        on_threads(input.threads, || outcome.write_folder(folder, self.tables, input.force))?;
        // The outcome's `summary.json` must list the same files as the folder's.
        outcome.contents.include_named_files(folder, self.tables)
    }
}
