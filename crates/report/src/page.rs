//! One HTML file that needs nothing else: no script, font or image from anywhere.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::words::printable;
use crate::{Figure, Finding, Section};

pub const STYLE: &str = include_str!("page.css");

const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

const PAPERS: [&str; 3] = [
    "Go networks: Kandiah, Georgeot and Giraud, \
     Move ordering and communities in complex networks describing the game of go.",
    "Chess innovation: Perotti and others, \
     Innovation and nested preferential growth in chess playing behavior.",
    "Weiqi tree: Xu, Li and Zhou, Weiqi games as a tree: Zipf's law of openings and beyond.",
];

#[derive(Debug, Clone)]
pub struct Page {
    pub title: String,
    pub sections: Vec<Section>,
    /// How the page was made: the command, the version, the inputs.
    pub provenance: Vec<(&'static str, String)>,
}

impl Page {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.sections.iter().flat_map(Section::figures)
    }

    /// It links to tables whose files end like this.
    pub fn html(&self, table_extension: &str) -> String {
        let mut figures_so_far = 0;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                (self.head())
                body {
                    (self.header())
                    main {
                        (self.findings())
                        @for section in &self.sections {
                            (section.html(&mut figures_so_far, table_extension))
                        }
                        (self.about())
                    }
                }
            }
        };
        page.into_string()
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

    /// The title, and a link to each section.
    fn header(&self) -> Markup {
        html! {
            header {
                p .brand { "moveweave" }
                h1 { (printable(&self.title)) }
                nav aria-label="Contents" {
                    @for section in &self.sections {
                        a href=(link_to(section)) { (printable(&section.title)) }
                    }
                    a href="#about" { "About this page" }
                }
            }
        }
    }

    /// The findings of all sections, in one list.
    fn findings(&self) -> Markup {
        html! {
            section #findings {
                h2 { "Findings" }
                ul .findings .wide {
                    @for section in &self.sections {
                        @for finding in &section.findings {
                            (finding_item(finding, section))
                        }
                    }
                }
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

fn finding_item(finding: &Finding, section: &Section) -> Markup {
    html! {
        li {
            span {
                (printable(&finding.text)) " "
                a href=(link_to(section)) aria-label=(format!("See {}", section.title)) { "↓" }
            }
            @if let Some(paper) = &finding.paper {
                span .paper { (paper) }
            }
        }
    }
}

fn link_to(section: &Section) -> String {
    format!("#{}", section.id)
}
