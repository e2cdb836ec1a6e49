//! Builds the outcome of a command.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use moveweave_report::features::reading::{ReadingReport, skipped_table};
use moveweave_report::words::printable;
use moveweave_report::{Presentation, ReportPage};
use serde::Serialize;
use serde_json::Map;

use super::{CheckedOutputPath, CommandOutputs, Outcome, RecordedCommand};
use crate::summary_file::{FORMAT_VERSION, json, object};
use crate::{Error, Table, VERSION};

/// A command's own results, before the description of its input and options is added.
pub(crate) struct DraftOutcome<S> {
    pub summary: S,
    pub presentation: Presentation,
    pub contents: CommandOutputs,
}

impl<S: Serialize> From<(S, Presentation)> for DraftOutcome<S> {
    fn from((summary, presentation): (S, Presentation)) -> Self {
        Self::new(summary, presentation)
    }
}

impl<S: Serialize> DraftOutcome<S> {
    pub fn new(summary: S, presentation: Presentation) -> Self {
        Self { summary, presentation, contents: CommandOutputs::default() }
    }

    pub fn file(
        &mut self,
        path: impl Into<String>,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) {
        self.contents.files.push((path.into(), Arc::new(write)));
    }

    /// Writes a file that an option names. A file inside the result folder becomes part of it.
    pub fn named_file(
        &mut self,
        path: &Path,
        target: CheckedOutputPath,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<(), Error> {
        target.write(write)?;
        if let CheckedOutputPath::File { path: real, .. } = target {
            self.contents.named_files.push(real);
        }
        self.presentation.say(format!("\nWrote {}", path.display()));
        Ok(())
    }

    /// Adds a page, and each of its figures as a drawing and a table.
    pub fn page(&mut self, page: ReportPage) {
        for figure in page.figures() {
            let stem = format!("figures/{}", figure.id);
            let drawn = Arc::new(figure.clone());
            let listed = drawn.clone();
            self.file(format!("{stem}.svg"), move |out| out.write_all(drawn.svg().as_bytes()));
            self.file(format!("{stem}.csv"), move |out| {
                moveweave_formats::table::Table::ready("figure", listed.table()).write_csv(out)
            });
        }
        let page = Arc::new(page);
        let shown = page.clone();
        self.presentation.figures(move || shown.figures().cloned().collect());
        self.contents.page = Some(page);
    }

    pub fn finish(self, invocation: RecordedCommand, reading: &ReadingReport) -> Outcome<S> {
        let Self { summary, presentation, mut contents } = self;
        let Presentation { text, warnings, tables, figures } = presentation;
        contents.text = reading.headline.clone() + &text;
        contents.tables =
            tables.into_iter().chain(skipped_table(&reading.read_counts)).map(Table).collect();
        contents.figures = figures;

        contents.json = Map::from_iter([
            ("format_version".into(), FORMAT_VERSION.into()),
            ("version".into(), VERSION.into()),
            ("command".into(), invocation.command.into()),
            ("options".into(), invocation.options),
            ("input".into(), json(&reading.summary)),
        ]);
        contents.json.extend(object(&summary));

        let warnings = reading.warnings.iter().chain(&warnings).map(|text| printable(text));
        Outcome {
            summary,
            input: reading.summary.clone(),
            warnings: warnings.collect(),
            contents,
            guard: invocation.guard,
        }
    }
}
