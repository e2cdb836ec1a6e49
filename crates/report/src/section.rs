//! Builds the sections of a page from findings, text, figures and tables.

use maud::{Markup, html};

use crate::words::printable;
use crate::{Figure, ReportFinding, TextTable};

#[derive(Debug, Clone)]
enum PageSectionElement {
    Heading(String),
    Text(String),
    Note(String),
    Figure(Box<Figure>),
    Table { title: String, table: TextTable, is_wide: bool },
    Folded(Box<PageSection>),
}

/// A titled part of a page, with its findings, text, figures and tables.
#[derive(Debug, Clone, Default)]
pub struct PageSection {
    pub id: &'static str,
    pub title: String,
    pub findings: Vec<ReportFinding>,
    /// The folder that has the section's full results.
    pub folder: Option<&'static str>,
    /// The names of the data tables to link to, which lie in `folder` or else beside the page.
    pub tables: Vec<&'static str>,
    /// Whether only the title shows until the reader opens the section or follows a link into it.
    pub is_folded: bool,
    /// The figure that a page shows at its top, before the findings.
    pub(crate) cover: Option<Figure>,
    elements: Vec<PageSectionElement>,
}

impl PageSection {
    pub fn new(id: &'static str, title: impl Into<String>, findings: Vec<ReportFinding>) -> Self {
        Self { id, title: title.into(), findings, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.elements.is_empty() && self.findings.is_empty()
    }

    pub fn heading(&mut self, title: impl Into<String>) {
        self.elements.push(PageSectionElement::Heading(title.into()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.elements.push(PageSectionElement::Text(text.into()));
    }

    /// Adds a highlighted note, such as one that says what is missing and why.
    pub fn note(&mut self, text: impl Into<String>) {
        self.elements.push(PageSectionElement::Note(text.into()));
    }

    /// Adds a figure, unless it has no data.
    pub fn figure(&mut self, figure: Figure) {
        if figure.has_data() {
            self.elements.push(PageSectionElement::Figure(Box::new(figure)));
        }
    }

    /// Adds the figures that have data.
    pub fn add_figures(&mut self, figures: impl IntoIterator<Item = Figure>) {
        figures.into_iter().for_each(|figure| self.figure(figure));
    }

    /// Adds a table at the page's full width, unless it has no rows.
    pub fn text_table(&mut self, title: impl Into<String>, table: TextTable) {
        self.add_text_table(title.into(), table, true);
    }

    /// Adds a table at half the page's width, unless it has no rows.
    pub fn text_table_beside_figure(&mut self, title: impl Into<String>, table: TextTable) {
        self.add_text_table(title.into(), table, false);
    }

    fn add_text_table(&mut self, title: String, table: TextTable, is_wide: bool) {
        if !table.is_empty() {
            self.elements.push(PageSectionElement::Table { title, table, is_wide });
        }
    }

    /// Adds another section under its title. If that section is folded, its findings stay inside
    /// the fold, except for those with a headline.
    pub fn add_section(&mut self, mut other: Self) {
        let is_folded = other.is_folded;
        self.findings
            .extend(other.findings.extract_if(.., |it| !is_folded || it.headline.is_some()));
        self.tables.append(&mut other.tables);
        if is_folded {
            self.elements.push(PageSectionElement::Folded(other.into()));
        } else {
            self.heading(other.title);
            self.elements.extend(other.elements);
        }
    }

    /// Returns the section's findings, followed by those inside its folds.
    pub fn all_findings(&self) -> Vec<ReportFinding> {
        let folded = self.elements.iter().flat_map(|element| match element {
            PageSectionElement::Folded(inner) => inner.all_findings(),
            _ => Vec::new(),
        });
        self.findings.iter().cloned().chain(folded).collect()
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        let within = self.elements.iter().flat_map(|element| match element {
            PageSectionElement::Figure(figure) => vec![figure.as_ref()],
            PageSectionElement::Folded(inner) => Vec::from_iter(inner.figures()),
            _ => Vec::new(),
        });
        within.chain(&self.cover)
    }

    pub fn into_figures(self) -> Vec<Figure> {
        self.figures().cloned().collect()
    }

    fn evidence(&self, finding: &ReportFinding) -> Option<&Figure> {
        self.figures().find(|figure| Some(&figure.id) == finding.figure.as_ref())
    }

    /// Returns the board or the small plot that goes beside one of this section's findings.
    pub(crate) fn thumbnail(&self, finding: &ReportFinding) -> Option<Markup> {
        finding.thumbnail.clone().or_else(|| self.evidence(finding)?.thumbnail())
    }

    /// Returns a link to the figure that supports `finding`, or else to this section.
    pub(crate) fn link_to_evidence(&self, finding: &ReportFinding) -> Markup {
        let figure = self.evidence(finding);
        let target = figure.map_or(self.id.into(), |figure| format!("figure-{}", figure.id));
        let title = figure.map_or(&self.title, |figure| &figure.title);
        html! { a href=(format!("#{target}")) title=(printable(title)) { "See\u{a0}why" } }
    }

    /// Returns the section as HTML, starting with `findings`. Figures are numbered through the
    /// whole page, so their numbers continue from `figures_so_far`.
    pub(crate) fn html(
        &self,
        findings: &[&ReportFinding],
        figures_so_far: &mut usize,
        table_extension: &str,
    ) -> Markup {
        let heading = html! { h2 { (printable(&self.title)) } };
        let body = html! {
            @if !findings.is_empty() {
                ul .findings .wide {
                    @for finding in findings { (finding.html(html! {}, None)) }
                }
            }
            @for element in &self.elements {
                (element.html(figures_so_far, table_extension))
            }
            @if !self.tables.is_empty() {
                (self.table_links(table_extension))
            }
            @if let Some(folder) = self.folder {
                (folder_note(folder))
            }
        };

        // A browser opens a folded section when a link leads inside it, so the id goes inside.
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
                @for (index, table) in self.tables.iter().enumerate() {
                    @if index > 0 { ", " }
                    a href=(format!("{folder}{table}.{extension}")) { (table) "." (extension) }
                }
                "."
            }
        }
    }
}

impl PageSectionElement {
    fn html(&self, figures_so_far: &mut usize, table_extension: &str) -> Markup {
        match self {
            Self::Folded(inner) => {
                let findings = Vec::from_iter(&inner.findings);
                html! { div .wide { (inner.html(&findings, figures_so_far, table_extension)) } }
            }
            Self::Heading(title) => html! { h3 .wide .part { (printable(title)) } },
            Self::Text(text) => html! { p .wide { (printable(text)) } },
            Self::Note(text) => html! { p .wide .note { (printable(text)) } },
            Self::Figure(figure) => {
                *figures_so_far += 1;
                figure.html(*figures_so_far)
            }
            Self::Table { title, table, is_wide } => html! {
                div .wide[*is_wide] {
                    h3 { (printable(title)) }
                    div .scroll tabindex="0" { (table.html()) }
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
