//! A small table for people, on a page or on a terminal.

use maud::{Markup, html};

use crate::words::printable;

/// Rows of text under their heads. Columns of numbers are aligned on the right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextTable {
    heads: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// How the cells of one column are set.
struct ColumnLayout {
    /// In characters.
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

    /// With one more column, unless none of its cells has anything.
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

    /// Aligned columns; nothing if there are no rows.
    pub fn text(&self) -> String {
        if self.is_empty() {
            return String::new();
        }

        let layout = self.layout();
        let mut text = aligned_line(&self.heads, &layout);
        for row in &self.rows {
            text += &aligned_line(row, &layout);
        }
        text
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

    fn layout(&self) -> Vec<ColumnLayout> {
        (0..self.heads.len()).map(|column| self.column_layout(column)).collect()
    }

    fn column_layout(&self, column: usize) -> ColumnLayout {
        let mut width = self.heads[column].chars().count();
        let mut is_numeric = true;
        for row in &self.rows {
            width = width.max(row[column].chars().count());
            is_numeric &= looks_like_number(&row[column]);
        }
        ColumnLayout { width, is_numeric }
    }
}

fn aligned_line(cells: &[String], layout: &[ColumnLayout]) -> String {
    let mut line = String::new();
    for (cell, &ColumnLayout { width, is_numeric }) in cells.iter().zip(layout) {
        if is_numeric {
            line += &format!("  {cell:>width$}");
        } else {
            line += &format!("  {cell:width$}");
        }
    }
    format!("{}\n", line.trim_end())
}

/// Numbers may have an exponent or an imaginary part, but `1.e4` is a chess move.
fn looks_like_number(cell: &str) -> bool {
    cell.chars().all(|c| c.is_ascii_digit() || ",.%±+-ei× ".contains(c)) && !cell.contains(".e")
}
