//! What a page says in a sentence.

use maud::{Markup, html};

use crate::words::printable;

/// A sentence computed from the data, and what the papers found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub text: String,
    pub paper: Option<String>,
    /// The same for a player, if it is fit to open a report.
    pub headline: Option<String>,
    /// The id of the figure that shows it.
    pub figure: Option<String>,
}

impl Finding {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), paper: None, headline: None, figure: None }
    }

    #[must_use]
    pub fn beside(self, paper: impl Into<String>) -> Self {
        Self { paper: Some(paper.into()), ..self }
    }

    /// It is plain enough to be its own headline.
    #[must_use]
    pub fn leading(self) -> Self {
        Self { headline: Some(self.text.clone()), ..self }
    }

    #[must_use]
    pub fn headlined(self, headline: Option<String>) -> Self {
        Self { headline, ..self }
    }

    #[must_use]
    pub fn shown_in(self, figure: impl Into<String>) -> Self {
        Self { figure: Some(figure.into()), ..self }
    }

    /// An item of a list. `link` leads to its evidence.
    pub(crate) fn html(&self, link: Markup) -> Markup {
        html! {
            li {
                span { (printable(&self.text)) " " (link) }
                @if let Some(paper) = &self.paper {
                    span .paper { (paper) }
                }
            }
        }
    }
}
