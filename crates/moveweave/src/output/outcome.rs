//! A finished result.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_engines::predict::PredictorModel;
use moveweave_formats::disk::{CHECKSUMS, SUMMARY};
use moveweave_network::Spectrum;
use moveweave_report::features::reading::InputSummary;
use moveweave_report::{FigureFactory, Page};
use serde_json::{Map, Value};

use super::destination::resolve;
use super::{Destinations, folder};
use crate::held::KeptNetwork;
use crate::table::{Table, TableFormat};
use crate::{Error, Predictor};

/// The file that holds a result's page.
pub(crate) const PAGE: &str = "index.html";

type FileWriter = Arc<dyn Fn(&mut dyn Write) -> io::Result<()> + Send + Sync>;

/// What goes into a result folder, and what is printed.
#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub text: String,
    pub json: Map<String, Value>,
    pub tables: Vec<Table>,
    /// By path within the folder.
    pub files: Vec<(String, FileWriter)>,
    pub page: Option<Arc<Page>>,
    pub folders: Vec<(String, Contents)>,
    /// The files that options named, which have been written already.
    pub named_files: Vec<PathBuf>,
    /// What a notebook can ask for, whether or not the folder has it.
    pub figures: Option<FigureFactory>,
    pub eigenvectors: Option<Arc<Spectrum>>,
    /// Lets the result stand for its folder as an input.
    pub network: Option<Arc<KeptNetwork>>,
    pub model: Option<Arc<PredictorModel>>,
}

impl Contents {
    pub fn predictor(&self) -> Option<Predictor> {
        self.model.clone().map(|model| Predictor { model, path: None })
    }

    pub fn command(&self) -> &str {
        self.json.get("command").and_then(Value::as_str).unwrap_or_default()
    }

    /// The names of the folder's entries, but for the summary.
    pub fn outputs(&self, tables: TableFormat) -> impl Iterator<Item = String> {
        let table_files = self.tables.iter().map(move |table| tables.file_name(table.name()));
        table_files
            .chain(self.files.iter().map(|(path, _)| path.clone()))
            .chain(self.page.iter().map(|_| PAGE.into()))
            .chain(self.folders.iter().map(|(name, _)| format!("{name}/")))
    }

    /// Counts the named files that lie in `folder` among its own, so that replacing it keeps them.
    fn take_in_named_files(&mut self, folder: &Path, tables: TableFormat) -> Result<(), Error> {
        let folder = resolve(folder).map_err(Error::at(folder))?;
        for path in &self.named_files {
            let Ok(name) = path.strip_prefix(&folder) else { continue };
            let name = name.to_string_lossy().into_owned();
            if name == SUMMARY
                || name == CHECKSUMS
                || self.outputs(tables).any(|output| output == name)
            {
                let problem = "is also a file of the result folder; choose another name";
                return Err(Error::usage(format!("{} {problem}", path.display())));
            }
            let source = path.clone();
            let copy =
                move |out: &mut dyn Write| io::copy(&mut File::open(&source)?, out).map(drop);
            self.files.push((name, Arc::new(copy)));
        }
        Ok(())
    }
}

/// The results of a command. Printing it gives the summary for people.
#[derive(Clone)]
#[non_exhaustive]
pub struct Outcome<S> {
    /// The command's own figures.
    pub summary: S,
    /// What was read.
    pub input: InputSummary,
    /// What the user should know: skipped games, damaged files, games left out.
    pub warnings: Vec<String>,
    pub(crate) contents: Contents,
    pub(super) destinations: Destinations,
}

impl<S> Outcome<S> {
    /// Every table.
    pub fn tables(&self) -> &[Table] {
        &self.contents.tables
    }

    /// The table of this name, such as `nodes`.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables().iter().find(|table| table.name() == name)
    }

    /// The text of `summary.json`, in a folder whose tables have this format.
    pub fn summary_json(&self, tables: TableFormat) -> String {
        folder::summary_text(&self.contents, tables)
    }

    /// Writes a result folder, whole or not at all. It replaces only a result of the same command
    /// in which nothing has been changed.
    pub fn write(&self, folder: impl AsRef<Path>, tables: TableFormat) -> Result<(), Error> {
        self.write_folder(folder.as_ref(), tables, false)
    }

    /// As [`Self::write`], but it replaces any result, as `--force` does. Files that somebody has
    /// added to the folder stay, and an input is never touched.
    pub fn force_write(&self, folder: impl AsRef<Path>, tables: TableFormat) -> Result<(), Error> {
        self.write_folder(folder.as_ref(), tables, true)
    }

    pub(crate) fn write_folder(
        &self,
        folder: &Path,
        tables: TableFormat,
        force: bool,
    ) -> Result<(), Error> {
        let mut contents = self.contents.clone();
        contents.take_in_named_files(folder, tables)?;
        let real = self.destinations.clone().forced(force).result_folder(
            folder,
            contents.command(),
            &contents.named_files,
        )?;
        folder::write(&contents, &real, tables).map_err(Error::at(folder))
    }

    /// As [`Self::write`], after which [`Self::summary_json`] lists what that folder holds.
    pub(crate) fn settle_in(
        &mut self,
        folder: &Path,
        tables: TableFormat,
        force: bool,
    ) -> Result<(), Error> {
        self.write_folder(folder, tables, force)?;
        self.contents.take_in_named_files(folder, tables)
    }

    /// The same outcome without its typed summary, so that those of all commands have one type.
    pub(crate) fn untyped(self) -> Outcome<()> {
        Outcome {
            summary: (),
            input: self.input,
            warnings: self.warnings,
            contents: self.contents,
            destinations: self.destinations,
        }
    }
}

impl<S> std::fmt::Display for Outcome<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.contents.text)
    }
}

impl<S: std::fmt::Debug> std::fmt::Debug for Outcome<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Outcome")
            .field("summary", &self.summary)
            .field("input", &self.input)
            .field("tables", &self.tables())
            .finish_non_exhaustive()
    }
}
