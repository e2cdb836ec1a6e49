//! A part of a page.

use maud::{Markup, html};

use crate::words::printable;
use crate::{Figure, Finding, TextTable};

#[derive(Debug, Clone)]
enum Block {
    Heading(String),
    Text(String),
    Note(String),
    Figure(Box<Figure>),
    Grid { title: String, grid: TextTable, is_wide: bool },
}

#[derive(Debug, Clone)]
pub struct PageSection {
    pub id: &'static str,
    pub title: String,
    pub findings: Vec<Finding>,
    /// The folder that has the section's full results.
    pub folder: Option<&'static str>,
    /// The tables that it links to, which lie in that folder or else beside the page.
    pub tables: Vec<&'static str>,
    /// Only its title shows, until it is opened or a link leads into it.
    pub is_folded: bool,
    blocks: Vec<Block>,
}

impl PageSection {
    pub fn new(id: &'static str, title: impl Into<String>, findings: Vec<Finding>) -> Self {
        Self {
            id,
            title: title.into(),
            findings,
            folder: None,
            tables: Vec::new(),
            is_folded: false,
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
    pub fn grid(&mut self, title: impl Into<String>, grid: TextTable) {
        self.add_grid(title.into(), grid, true);
    }

    /// The same at half the page's width.
    pub fn grid_beside_figure(&mut self, title: impl Into<String>, grid: TextTable) {
        self.add_grid(title.into(), grid, false);
    }

    fn add_grid(&mut self, title: String, grid: TextTable, is_wide: bool) {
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

    /// To the figure that shows one of its findings, or else to itself.
    pub(crate) fn link_to_evidence(&self, finding: &Finding) -> Markup {
        let figure = self.figures().find(|figure| Some(&figure.id) == finding.figure.as_ref());
        let target = figure.map_or(self.id.into(), |figure| format!("figure-{}", figure.id));
        let title = figure.map_or(&self.title, |figure| &figure.title);
        html! { a href=(format!("#{target}")) title=(printable(title)) { "See\u{a0}why" } }
    }

    /// It starts with `findings`. Figures are numbered through the whole page, so this counts on
    /// from `figures_so_far`.
    pub(crate) fn html(
        &self,
        findings: &[&Finding],
        figures_so_far: &mut usize,
        table_extension: &str,
    ) -> Markup {
        let heading = html! { h2 { (printable(&self.title)) } };
        let body = html! {
            @if !findings.is_empty() {
                ul .findings .wide {
                    @for finding in findings { (finding.html(html! {})) }
                }
            }
            @for block in &self.blocks {
                (block.html(figures_so_far))
            }
            @if !self.tables.is_empty() {
                (self.table_links(table_extension))
            }
            @if let Some(folder) = self.folder {
                (folder_note(folder))
            }
        };

        // A browser opens a fold when a link leads inside it, so the id is there.
        html! {
            @if self.is_folded {
                details .fold {
                    summary { (heading) }
                    section id=(self.id) { (body) }
                }
            } @else {
                section id=(self.id) { (heading) (body) }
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
