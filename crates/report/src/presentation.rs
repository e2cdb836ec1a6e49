//! A result as people and programs get it.

use std::sync::Arc;

use moveweave_formats::table::Table;

use crate::words::printable;
use crate::{Figure, Finding, TextTable};

/// Draws a result's figures, when they are asked for.
pub type FigureFactory = Arc<dyn Fn() -> Vec<Figure> + Send + Sync>;

/// The words, tables and figures of one result.
#[derive(Clone, Default)]
pub struct Presentation {
    /// What the command prints.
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

    pub fn say_findings(&mut self, findings: Vec<Finding>) {
        for finding in findings {
            self.say(printable(&finding.text));
        }
    }

    /// Prints a table after a blank line and its title, unless it is empty.
    pub fn say_grid(&mut self, title: &str, grid: &TextTable) {
        let text = grid.text();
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

    /// Adds all of `later`. Its figures, if it has any, take the place of these.
    pub fn append(&mut self, later: Self) {
        self.text += &later.text;
        self.warnings.extend(later.warnings);
        self.tables.extend(later.tables);
        self.figures = later.figures.or(self.figures.take());
    }
}
