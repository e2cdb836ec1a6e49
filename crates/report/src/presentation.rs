//! Collects the text, warnings, tables and figures that a command returns.

use std::sync::Arc;

use moveweave_formats::table::Table;

use crate::words::printable;
use crate::{Figure, ReportFinding, TextTable};

/// A function that draws a result's figures, and is called only when they are needed.
pub type FigureFactory = Arc<dyn Fn() -> Vec<Figure> + Send + Sync>;

/// The printed text, warnings, data tables and figures of one result.
#[derive(Clone, Default)]
pub struct Presentation {
    pub text: String,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
    pub figures: Option<FigureFactory>,
}

impl Presentation {
    pub fn say(&mut self, text: impl AsRef<str>) {
        for line in text.as_ref().lines() {
            self.text += &printable(line);
            self.text.push('\n');
        }
    }

    pub fn say_findings(&mut self, findings: Vec<ReportFinding>) {
        for finding in findings {
            self.say(printable(&finding.text));
        }
    }

    /// Prints a table after a blank line and its title, unless it is empty.
    pub fn say_table(&mut self, title: &str, table: &TextTable) {
        let text = table.text();
        if !text.is_empty() {
            self.say(format!("\n{title}:\n{text}"));
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn table(&mut self, table: Table) {
        self.tables.push(table);
    }

    pub fn figures(&mut self, draw: impl Fn() -> Vec<Figure> + Send + Sync + 'static) {
        self.figures = Some(Arc::new(draw));
    }

    /// Appends the text, warnings and tables of `later`, whose figures, if any, replace these.
    pub fn append(&mut self, later: Self) {
        self.text += &later.text;
        self.warnings.extend(later.warnings);
        self.tables.extend(later.tables);
        self.figures = later.figures.or(self.figures.take());
    }
}
