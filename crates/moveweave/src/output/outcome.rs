use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_network::Spectrum;
use moveweave_records::disk::SUMMARY;
use moveweave_report::words::plain;
use moveweave_report::{Figure, Finding, Page};
use serde::Serialize;
use serde_json::{Map, Value};

use super::destination::resolve;
use super::{
    Destinations, FileTarget, InputSummary, Reading, Table, TableFormat, folder, skipped_table,
};
use crate::{Error, Input, VERSION};

/// The version of the layout of result folders.
pub(crate) const FORMAT_VERSION: u64 = 1;

type FileWriter = Arc<dyn Fn(&mut dyn Write) -> io::Result<()> + Send + Sync>;

/// What goes into a result folder, and what is printed.
#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub text: String,
    pub json: Map<String, Value>,
    pub tables: Vec<Table>,
    /// By path within the folder.
    pub files: Vec<(String, FileWriter)>,
    pub folders: Vec<(String, Contents)>,
    /// The files that options named, which have been written already.
    pub named_files: Vec<PathBuf>,
    /// What a notebook can ask for, whether or not the folder has it.
    pub figures: Option<Arc<dyn Fn() -> Vec<Figure> + Send + Sync>>,
    pub eigenvectors: Option<Arc<Spectrum>>,
}

impl Contents {
    /// The names of the folder's entries, but for the summary.
    pub fn outputs(&self, tables: TableFormat) -> impl Iterator<Item = String> {
        let table_files = self.tables.iter().map(move |table| tables.file_name(table.name()));
        table_files
            .chain(self.files.iter().map(|file| file.0.clone()))
            .chain(self.folders.iter().map(|folder| format!("{}/", folder.0)))
    }

    /// Counts the named files that lie in `folder` among its own, so that replacing it keeps them.
    fn take_in_named_files(&mut self, folder: &Path, tables: TableFormat) -> Result<(), Error> {
        let folder = resolve(folder).map_err(Error::at(folder))?;
        for path in &self.named_files {
            let Ok(name) = path.strip_prefix(&folder) else { continue };
            let (name, source) = (name.to_string_lossy().into_owned(), path.clone());
            if name == SUMMARY || self.outputs(tables).any(|output| output == name) {
                let problem = "is also a file of the result folder; choose another name";
                return Err(Error::usage(format!("{} {problem}", path.display())));
            }
            let copy =
                move |out: &mut dyn Write| io::copy(&mut File::open(&source)?, out).map(drop);
            self.files.push((name, Arc::new(copy)));
        }
        Ok(())
    }
}

/// A command's own results, before the account of its input and options is added.
pub(crate) struct Draft<S> {
    pub summary: S,
    pub warnings: Vec<String>,
    pub contents: Contents,
}

impl<S: Serialize> Draft<S> {
    pub fn new(summary: S) -> Self {
        Self { summary, warnings: Vec::new(), contents: Contents::default() }
    }

    #[allow(dead_code)]
    pub fn present(&mut self, presentation: moveweave_report::Presentation) {
        self.contents.text += &presentation.text;
        self.warnings.extend(presentation.warnings);
        self.contents.tables.extend(presentation.tables.into_iter().map(Table));
        self.contents.figures = presentation.figures.or(self.contents.figures.take());
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        for line in text.as_ref().lines() {
            self.contents.text += &(plain(line) + "\n");
        }
    }

    pub fn say_findings(&mut self, findings: Vec<Finding>) {
        findings.into_iter().for_each(|finding| self.say(plain(&finding.text)));
    }

    /// Prints a table after a blank line and its title, unless it is empty.
    pub fn say_grid(&mut self, title: &str, grid: &moveweave_report::Grid) {
        let text = grid.text();
        if !text.is_empty() {
            self.say(format!("\n{title}:\n{text}"));
        }
    }

    pub fn table(&mut self, table: moveweave_table::Table) {
        self.contents.tables.push(Table(table));
    }

    pub fn file(
        &mut self,
        path: impl Into<String>,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) {
        self.contents.files.push((path.into(), Arc::new(write)));
    }

    /// Writes a file that an option names. One that lies in the result folder becomes part of it.
    pub fn named_file(
        &mut self,
        path: &Path,
        target: FileTarget,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<(), Error> {
        target.write(write)?;
        if let FileTarget::File(real) = target {
            self.contents.named_files.push(real);
        }
        self.say(format!("\nWrote {}", path.display()));
        Ok(())
    }

    pub fn figures(&mut self, draw: impl Fn() -> Vec<Figure> + Send + Sync + 'static) {
        self.contents.figures = Some(Arc::new(draw));
    }

    /// Adds a page as `index.html`, and each of its figures as a drawing and a table.
    pub fn page(&mut self, page: Page) {
        for figure in page.figures() {
            let (drawn, listed) = (Arc::new(figure.clone()), figure.clone());
            self.file(format!("figures/{}.svg", figure.id), move |out| {
                out.write_all(drawn.svg().as_bytes())
            });
            self.file(format!("figures/{}.csv", figure.id), move |out| {
                moveweave_table::Table::ready("figure", listed.table()).write_csv(out)
            });
        }
        let page = Arc::new(page);
        let shown = page.clone();
        self.figures(move || shown.figures().cloned().collect());
        self.file("index.html", move |out| out.write_all(page.html().as_bytes()));
    }

    /// `options` comes from [`options_json`].
    pub fn finish(self, command: &str, options: Value, reading: &Reading) -> Outcome<S> {
        let Self { summary, warnings, mut contents } = self;
        contents.tables.extend(skipped_table(&reading.tallies).map(Table));
        contents.text.insert_str(0, &reading.headline);
        let destinations = Destinations::of_options(&options);
        let head = [
            ("format_version", FORMAT_VERSION.into()),
            ("version", VERSION.into()),
            ("command", command.into()),
            ("options", options),
            ("input", json(&reading.summary)),
        ];
        contents.json = head
            .into_iter()
            .map(|(key, value)| (key.to_string(), value))
            .chain(object(&summary))
            .collect();
        let warnings =
            reading.warnings.iter().chain(&warnings).map(|warning| plain(warning)).collect();
        Outcome { summary, input: reading.summary.clone(), warnings, contents, destinations }
    }
}

pub(crate) fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

fn object(value: &impl Serialize) -> Map<String, Value> {
    if let Value::Object(map) = json(value) { map } else { Map::new() }
}

/// Every option of a run, as `summary.json` records them.
pub(crate) fn options_json(input: &Input, options: &impl Serialize) -> Value {
    Value::Object(object(input).into_iter().chain(object(options)).collect())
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
    destinations: Destinations,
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

    /// Writes a result folder, whole or not at all. It replaces an earlier result, and nothing else.
    pub fn write(&self, folder: impl AsRef<Path>, tables: TableFormat) -> Result<(), Error> {
        let folder = folder.as_ref();
        let mut contents = self.contents.clone();
        contents.take_in_named_files(folder, tables)?;
        let real = self.destinations.result_folder(folder, &contents.named_files)?;
        folder::write(&contents, &real, tables).map_err(Error::at(folder))
    }

    /// As [`Self::write`], after which [`Self::summary_json`] lists what that folder holds.
    pub(crate) fn settle_in(&mut self, folder: &Path, tables: TableFormat) -> Result<(), Error> {
        self.write(folder, tables)?;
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
