//! Findings: the sentences in which a page or a command states its results.

use maud::{Markup, html};

use crate::words::printable;

/// A sentence computed from the data, with what a published paper found for comparison.
#[derive(Debug, Clone)]
pub struct ReportFinding {
    pub text: String,
    pub paper: Option<String>,
    /// The finding in a player's words, if it is important enough to open a report.
    pub headline: Option<String>,
    /// The id of the figure that shows the evidence for the finding.
    pub figure: Option<String>,
    /// The small picture beside the headline, where that of `figure` would not show the finding.
    pub(crate) thumbnail: Option<Markup>,
}

impl ReportFinding {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), paper: None, headline: None, figure: None, thumbnail: None }
    }

    #[must_use]
    pub fn with_paper(self, paper: impl Into<String>) -> Self {
        Self { paper: Some(paper.into()), ..self }
    }

    /// Adds what a paper found, if its result `applies` to these games.
    #[must_use]
    pub fn with_paper_if(self, applies: bool, paper: &str) -> Self {
        if applies { self.with_paper(paper) } else { self }
    }

    /// Uses the finding's own text as its headline.
    #[must_use]
    pub fn with_own_headline(self) -> Self {
        Self { headline: Some(self.text.clone()), ..self }
    }

    #[must_use]
    pub fn with_headline(self, headline: Option<String>) -> Self {
        Self { headline, ..self }
    }

    #[must_use]
    pub fn shown_in(self, figure: impl Into<String>) -> Self {
        Self { figure: Some(figure.into()), ..self }
    }

    #[must_use]
    pub(crate) fn with_thumbnail(self, thumbnail: Option<Markup>) -> Self {
        Self { thumbnail, ..self }
    }

    /// Returns the finding as a list item, with a `link` to its evidence and perhaps a `picture`.
    pub(crate) fn html(&self, link: Markup, picture: Option<Markup>) -> Markup {
        html! {
            li {
                @if let Some(picture) = picture { div .thumbnail { (picture) } }
                span { (printable(&self.text)) " " (link) }
                @if let Some(paper) = &self.paper {
                    span .paper { (paper) }
                }
            }
        }
    }
}
