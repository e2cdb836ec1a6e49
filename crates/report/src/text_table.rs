//! Formats small tables for people to read, as HTML or as text for a terminal.

use std::iter::once;

use maud::{Markup, html};

use crate::words::printable;

/// A table of text cells under column headings. Columns of numbers are aligned on the right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextTable {
    heads: Vec<String>,
    rows: Vec<Vec<String>>,
}

struct TextColumnLayout {
    /// The width of the column, in characters.
    width: usize,
    is_numeric: bool,
}

impl TextTable {
    pub fn new<Row: IntoIterator<Item = String>>(
        heads: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let heads = heads.iter().map(|head| printable(head)).collect();
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(|cell| printable(&cell)).collect())
            .collect();
        Self { heads, rows }
    }

    /// Adds a column, unless all of its cells are `None`.
    #[must_use]
    pub fn with_column(mut self, head: &str, cells: impl Iterator<Item = Option<String>>) -> Self {
        let cells: Vec<_> = cells.collect();
        if cells.iter().any(Option::is_some) {
            self.heads.push(printable(head));
            for (row, cell) in self.rows.iter_mut().zip(cells) {
                row.push(printable(&cell.unwrap_or_default()));
            }
        }
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Returns the table as aligned columns of text, or an empty string if it has no rows.
    pub fn text(&self) -> String {
        if self.is_empty() {
            return String::new();
        }

        let layout = self.layout();
        once(&self.heads).chain(&self.rows).map(|row| aligned_line(row, &layout)).collect()
    }

    pub(crate) fn html(&self) -> Markup {
        let layout = self.layout();
        html! {
            table {
                thead {
                    tr {
                        @for (head, column) in self.heads.iter().zip(&layout) {
                            th .number[column.is_numeric] { (head) }
                        }
                    }
                }
                tbody {
                    @for row in &self.rows {
                        tr {
                            @for (cell, column) in row.iter().zip(&layout) {
                                td .number[column.is_numeric] { (cell) }
                            }
                        }
                    }
                }
            }
        }
    }

    fn layout(&self) -> Vec<TextColumnLayout> {
        (0..self.heads.len()).map(|column| self.column_layout(column)).collect()
    }

    fn column_layout(&self, column: usize) -> TextColumnLayout {
        let cells = || self.rows.iter().map(|row| &row[column]);
        let head_width = self.heads[column].chars().count();
        let width = cells().map(|cell| cell.chars().count()).fold(head_width, usize::max);
        TextColumnLayout { width, is_numeric: cells().all(|cell| looks_like_number(cell)) }
    }
}

fn aligned_line(cells: &[String], layout: &[TextColumnLayout]) -> String {
    let mut line = String::new();
    for (cell, &TextColumnLayout { width, is_numeric }) in cells.iter().zip(layout) {
        if is_numeric {
            line += &format!("  {cell:>width$}");
        } else {
            line += &format!("  {cell:width$}");
        }
    }
    format!("{}\n", line.trim_end())
}

/// Returns whether a cell is a number, perhaps complex or with an exponent. `1.e4` is a move.
fn looks_like_number(cell: &str) -> bool {
    cell.chars().all(|c| c.is_ascii_digit() || ",.%±+-ei× ".contains(c)) && !cell.contains(".e")
}
