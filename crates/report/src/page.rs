//! Writes a page as one HTML file that loads no script, font or image from anywhere.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::words::printable;
use crate::{Figure, PageSection, ReportFinding};

pub const STYLE: &str = include_str!("page.css");

const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// The most headlines at the top of a page, which is about as many as fit on one screen.
const MOST_HEADLINES: usize = 8;

const PAPERS: [&str; 3] = [
    "Go networks: Kandiah, Georgeot and Giraud, \
     Move ordering and communities in complex networks describing the game of go.",
    "Chess innovation: Perotti and others, \
     Innovation and nested preferential growth in chess playing behavior.",
    "Weiqi tree: Xu, Li and Zhou, Weiqi games as a tree: Zipf's law of openings and beyond.",
];

/// An HTML report: a title, sections, and a note on how the report was made.
#[derive(Debug, Clone)]
pub struct ReportPage {
    pub title: String,
    pub sections: Vec<PageSection>,
    /// The named facts about how the page was made: the command, the version and the inputs.
    pub provenance: Vec<(&'static str, String)>,
}

impl ReportPage {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.sections.iter().flat_map(PageSection::figures)
    }

    /// Returns the page as HTML. Links to data tables end in `table_extension`.
    pub fn html(&self, table_extension: &str) -> String {
        let lead = self.lead();
        let mut figures_so_far = 0;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                (self.head())
                body {
                    header {
                        p .brand { "moveweave" }
                        h1 { (printable(&self.title)) }
                    }
                    (self.contents())
                    main {
                        @let covers = self.covers(&mut figures_so_far);
                        @let findings = lead_html(&lead, self.has_headlines());
                        @if self.is_about_its_first_section() { (findings) (covers) }
                        @else { (covers) (findings) }
                        @for section in &self.sections {
                            @let findings = findings_within(section, &lead);
                            (section.html(&findings, &mut figures_so_far, table_extension))
                        }
                        (self.about())
                    }
                }
            }
        };
        page.into_string()
    }

    /// Returns the findings that open the page: all, or a few headlines if a section is folded.
    pub fn lead(&self) -> Vec<(&PageSection, ReportFinding)> {
        let all = self.sections.iter().flat_map(|section| {
            section.findings.iter().map(move |finding| (section, finding.clone()))
        });
        let headlines = all.clone().filter_map(|(section, finding)| {
            let text = finding.headline.clone()?;
            Some((section, ReportFinding { text, paper: None, ..finding }))
        });

        if self.has_headlines() { headlines.take(MOST_HEADLINES).collect() } else { all.collect() }
    }

    fn has_headlines(&self) -> bool {
        let mut findings = self.sections.iter().flat_map(|section| &section.findings);
        self.sections.iter().any(|it| it.is_folded) && findings.any(|it| it.headline.is_some())
    }

    /// Returns whether the first section stays open on a page of folds, as a player's review does.
    /// Its findings then come before the pictures, which are of all games.
    fn is_about_its_first_section(&self) -> bool {
        self.has_headlines() && self.sections.first().is_some_and(|first| !first.is_folded)
    }

    /// Returns the pictures at the top of the page. The network's section comes after the tree's,
    /// and its picture comes first.
    fn covers(&self, figures_so_far: &mut usize) -> Markup {
        let covers = Vec::from_iter(self.sections.iter().rev().filter_map(|it| it.cover.as_ref()));
        let first_number = *figures_so_far + 1;
        *figures_so_far += covers.len();
        html! {
            @if !covers.is_empty() {
                div #covers {
                    @for (number, figure) in (first_number..).zip(covers) { (figure.html(number)) }
                }
            }
        }
    }

    fn head(&self) -> Markup {
        html! {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                link rel="icon" href="data:,";
                title { (printable(&self.title)) " · moveweave" }
                style { (PreEscaped(STYLE)) }
            }
        }
    }

    /// Returns the table of contents, which stays at the top of the window.
    fn contents(&self) -> Markup {
        html! {
            nav .contents aria-label="Contents" {
                a href="#findings" { "Findings" }
                @for section in &self.sections {
                    a href=(format!("#{}", section.id)) { (printable(&section.title)) }
                }
                a href="#about" { "About this page" }
            }
        }
    }

    fn about(&self) -> Markup {
        html! {
            section #about {
                h2 { "About this page" }
                dl .wide {
                    @for (term, value) in &self.provenance {
                        dt { (term) }
                        dd { code { (printable(value)) } }
                    }
                    dt { "Papers" }
                    @for paper in PAPERS {
                        dd { (paper) }
                    }
                }
            }
        }
    }
}

fn lead_html(lead: &[(&PageSection, ReportFinding)], has_pictures: bool) -> Markup {
    html! {
        section #findings {
            h2 { "Findings" }
            ul .findings .wide .illustrated[has_pictures] {
                @for (section, finding) in lead {
                    @let picture = section.thumbnail(finding).filter(|_| has_pictures);
                    (finding.html(section.link_to_evidence(finding), picture))
                }
            }
        }
    }
}

/// Returns the findings that a section shows: all if it is folded, else those not in `lead`.
fn findings_within<'a>(
    section: &'a PageSection,
    lead: &[(&PageSection, ReportFinding)],
) -> Vec<&'a ReportFinding> {
    let leads = |finding: &ReportFinding| lead.iter().any(|(_, first)| first.text == finding.text);
    section.findings.iter().filter(|finding| section.is_folded || !leads(finding)).collect()
}
