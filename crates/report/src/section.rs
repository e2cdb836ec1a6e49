//! A part of a page.

use maud::{Markup, html};

use crate::words::printable;
use crate::{Figure, Grid};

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

#[derive(Debug, Clone)]
enum Block {
    Heading(String),
    Text(String),
    Note(String),
    Figure(Box<Figure>),
    Grid { title: String, grid: Grid, is_wide: bool },
}

#[derive(Debug, Clone)]
pub struct Section {
    pub id: &'static str,
    pub title: String,
    pub findings: Vec<Finding>,
    /// The folder that has the section's full results.
    pub folder: Option<&'static str>,
    /// The tables that it links to, which lie in that folder or else beside the page.
    pub tables: Vec<&'static str>,
    blocks: Vec<Block>,
}

impl Section {
    pub fn new(id: &'static str, title: impl Into<String>, findings: Vec<Finding>) -> Self {
        Self {
            id,
            title: title.into(),
            findings,
            folder: None,
            tables: Vec::new(),
            blocks: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.findings.is_empty()
    }

    /// Starts a part of the section.
    pub fn heading(&mut self, title: impl Into<String>) {
        self.blocks.push(Block::Heading(title.into()));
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
        if figure.has_data() {
            self.blocks.push(Block::Figure(Box::new(figure)));
        }
    }

    /// A grid without rows is left out.
    pub fn grid(&mut self, title: impl Into<String>, grid: Grid) {
        self.add_grid(title.into(), grid, true);
    }

    /// The same at half the page's width.
    pub fn grid_beside_figure(&mut self, title: impl Into<String>, grid: Grid) {
        self.add_grid(title.into(), grid, false);
    }

    fn add_grid(&mut self, title: String, grid: Grid, is_wide: bool) {
        if !grid.is_empty() {
            self.blocks.push(Block::Grid { title, grid, is_wide });
        }
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(figure) => Some(figure.as_ref()),
            _ => None,
        })
    }

    pub fn into_figures(self) -> Vec<Figure> {
        self.figures().cloned().collect()
    }

    /// Figures are numbered through the whole page, so this counts on from `figures_so_far`.
    pub(crate) fn html(&self, figures_so_far: &mut usize, table_extension: &str) -> Markup {
        html! {
            section id=(self.id) {
                h2 { (printable(&self.title)) }
                @for block in &self.blocks {
                    (block.html(figures_so_far))
                }
                @if !self.tables.is_empty() {
                    (self.table_links(table_extension))
                }
                @if let Some(folder) = self.folder {
                    (folder_note(folder))
                }
            }
        }
    }

    fn table_links(&self, extension: &str) -> Markup {
        let folder = self.folder.map(|folder| format!("{folder}/")).unwrap_or_default();
        html! {
            p .wide .files {
                "Every row: "
                @for (place, table) in self.tables.iter().enumerate() {
                    @if place > 0 { ", " }
                    a href=(format!("{folder}{table}.{extension}")) { (table) "." (extension) }
                }
                "."
            }
        }
    }
}

impl Block {
    fn html(&self, figures_so_far: &mut usize) -> Markup {
        match self {
            Self::Heading(title) => html! { h3 .wide .part { (printable(title)) } },
            Self::Text(text) => html! { p .wide { (printable(text)) } },
            Self::Note(text) => html! { p .wide .note { (printable(text)) } },
            Self::Figure(figure) => {
                *figures_so_far += 1;
                figure.html(*figures_so_far)
            }
            Self::Grid { title, grid, is_wide } => html! {
                div .wide[*is_wide] {
                    h3 { (printable(title)) }
                    div .scroll tabindex="0" { (grid.html()) }
                }
            },
        }
    }
}

fn folder_note(folder: &str) -> Markup {
    html! {
        p .wide .files {
            "The full tables are in the folder " code { (folder) "/" }
            ", beside its " a href=(format!("{folder}/summary.json")) { "summary" } "."
        }
    }
}
