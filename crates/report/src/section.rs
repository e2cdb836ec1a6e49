//! A part of a page.

use maud::{Markup, html};

use crate::Figure;
use crate::words::plain;

/// A sentence computed from the data, and what the papers found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub text: String,
    pub paper: Option<String>,
}

impl Finding {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), paper: None }
    }

    #[must_use]
    pub fn beside(self, paper: impl Into<String>) -> Self {
        Self { paper: Some(paper.into()), ..self }
    }
}

/// A small table for people, on a page or on a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    heads: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn new<Row: IntoIterator<Item = String>>(
        heads: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(|cell| plain(&cell)).collect())
            .collect();
        Self { heads: heads.iter().map(|head| plain(head)).collect(), rows }
    }

    fn is_numeric(&self, column: usize) -> bool {
        let is_number = |cell: &str| {
            cell.chars().all(|c| c.is_ascii_digit() || ",.%±+-ei× ".contains(c))
                && !cell.contains(".e")
        };
        self.rows.iter().all(|row| is_number(&row[column]))
    }

    /// Aligned columns; nothing if there are no rows.
    pub fn text(&self) -> String {
        let lines =
            || std::iter::once(&self.heads).chain(&self.rows).filter(|_| !self.rows.is_empty());
        let layout: Vec<_> = (0..self.heads.len())
            .map(|i| {
                (lines().map(|line| line[i].chars().count()).max().unwrap_or(0), self.is_numeric(i))
            })
            .collect();
        let pad = |(cell, &(width, is_numeric)): (&String, &(usize, bool))| {
            if is_numeric { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
        };
        lines()
            .map(|line| {
                line.iter().zip(&layout).map(pad).collect::<String>().trim_end().to_string() + "\n"
            })
            .collect()
    }

    fn html(&self) -> Markup {
        let numeric: Vec<_> = (0..self.heads.len()).map(|column| self.is_numeric(column)).collect();
        html! {
            table {
                thead { tr { @for (head, &is_numeric) in self.heads.iter().zip(&numeric) { th .number[is_numeric] { (head) } } } }
                tbody { @for row in &self.rows { tr { @for (cell, &is_numeric) in row.iter().zip(&numeric) { td .number[is_numeric] { (cell) } } } } }
            }
        }
    }
}

#[derive(Debug, Clone)]
enum Block {
    Text(String),
    Note(String),
    Figure(Box<Figure>),
    Grid(String, Grid),
}

#[derive(Debug, Clone)]
pub struct Section {
    pub id: &'static str,
    pub title: String,
    pub findings: Vec<Finding>,
    /// The folder that has the section's full results.
    pub folder: Option<&'static str>,
    blocks: Vec<Block>,
}

impl Section {
    pub fn new(id: &'static str, title: impl Into<String>, findings: Vec<Finding>) -> Self {
        Self { id, title: title.into(), findings, folder: None, blocks: Vec::new() }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Says what is missing, and why.
    pub fn note(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Note(text.into()));
    }

    /// A figure without data is left out.
    pub fn figure(&mut self, figure: Figure) {
        self.blocks.extend(figure.has_data().then(|| Block::Figure(Box::new(figure))));
    }

    pub fn grid(&mut self, title: impl Into<String>, grid: Grid) {
        self.blocks.extend((!grid.rows.is_empty()).then(|| Block::Grid(title.into(), grid)));
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().filter_map(|block| {
            if let Block::Figure(figure) = block { Some(&**figure) } else { None }
        })
    }

    pub fn into_figures(self) -> Vec<Figure> {
        self.figures().cloned().collect()
    }

    /// `figures` is the number of figures so far on the page.
    pub(crate) fn html(&self, figures: &mut usize) -> Markup {
        let mut next_number = || {
            *figures += 1;
            *figures
        };
        html! {
            section id=(self.id) {
                h2 { (plain(&self.title)) }
                @for block in &self.blocks {
                    @match block {
                        Block::Text(text) => p .wide { (plain(text)) },
                        Block::Note(text) => p .wide .note { (plain(text)) },
                        Block::Figure(figure) => (figure.html(next_number())),
                        Block::Grid(title, grid) => div .wide { h3 { (plain(title)) } div .scroll tabindex="0" { (grid.html()) } },
                    }
                }
                @if let Some(folder) = self.folder {
                    p .wide .files { "The full tables are in the folder " code { (folder) "/" } ", beside its " a href=(format!("{folder}/summary.json")) { "summary" } "." }
                }
            }
        }
    }
}
