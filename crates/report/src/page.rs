//! One HTML file that needs nothing else: no script, font or image from anywhere.

use maud::{DOCTYPE, PreEscaped, html};

use crate::words::plain;
use crate::{Figure, Section};

pub const STYLE: &str = include_str!("page.css");

const PAPERS: [&str; 3] = [
    "Go networks: Kandiah, Georgeot and Giraud, Move ordering and communities in complex networks describing the game of go.",
    "Chess innovation: Perotti and others, Innovation and nested preferential growth in chess playing behavior.",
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

    pub fn html(&self) -> String {
        let mut figures = 0;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (plain(&self.title)) " · moveweave" }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header {
                        p .brand { "moveweave" }
                        h1 { (plain(&self.title)) }
                        nav aria-label="Contents" {
                            @for section in &self.sections { a href=(format!("#{}", section.id)) { (plain(&section.title)) } }
                            a href="#about" { "About this page" }
                        }
                    }
                    main {
                        section #findings {
                            h2 { "Findings" }
                            ul .findings .wide {
                                @for section in &self.sections {
                                    @for finding in &section.findings {
                                        li {
                                            span { (plain(&finding.text)) " " a href=(format!("#{}", section.id)) aria-label=(format!("See {}", section.title)) { "↓" } }
                                            @if let Some(paper) = &finding.paper { span .paper { (paper) } }
                                        }
                                    }
                                }
                            }
                        }
                        @for section in &self.sections { (section.html(&mut figures)) }
                        section #about {
                            h2 { "About this page" }
                            dl .wide {
                                @for (term, value) in &self.provenance { dt { (term) } dd { code { (plain(value)) } } }
                                dt { "Papers" } @for paper in PAPERS { dd { (paper) } }
                            }
                        }
                    }
                }
            }
        };
        page.into_string()
    }
}
