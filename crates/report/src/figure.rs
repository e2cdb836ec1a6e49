//! A plot or a gallery of boards, with its caption and its table.

use maud::{Markup, html};
use moveweave_formats::table::Columns;

use crate::gallery::{Card, Gallery};
use crate::plot::Plot;
use crate::words;

/// Pixels for a board that is a figure by itself.
const LARGE_BOARD: usize = 400;

#[derive(Debug, Clone)]
enum Content {
    Plot(Box<Plot>),
    Gallery(Gallery),
    /// A gallery of one, which is set as a plot is.
    Board(Gallery),
}

#[derive(Debug, Clone)]
pub struct Figure {
    /// The stem of its files.
    pub id: String,
    pub title: String,
    pub caption: String,
    content: Content,
}

impl Figure {
    pub fn plot(
        id: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
        plot: Plot,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            caption: caption.into(),
            content: Content::Plot(Box::new(plot)),
        }
    }

    /// Small boards, as for patterns.
    pub fn gallery(
        id: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
        cards: impl IntoIterator<Item = Card>,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            caption: caption.into(),
            content: Content::Gallery(Gallery::new(cards.into_iter().collect())),
        }
    }

    /// One large board. The card's lines are its caption.
    pub fn board(id: impl Into<String>, title: impl Into<String>, card: Card) -> Self {
        let caption = card.lines.join(" ");
        let mut gallery = Gallery::new(vec![Card::new(card.diagram, [])]);
        gallery.board_size = LARGE_BOARD;
        Self { id: id.into(), title: title.into(), caption, content: Content::Board(gallery) }
    }

    /// Gives a gallery's boards this many pixels each.
    #[must_use]
    pub fn sized(mut self, pixels: usize) -> Self {
        if let Content::Gallery(gallery) = &mut self.content {
            gallery.board_size = pixels;
        }
        self
    }

    pub fn has_data(&self) -> bool {
        match &self.content {
            Content::Plot(plot) => plot.has_data(),
            Content::Gallery(gallery) | Content::Board(gallery) => !gallery.cards.is_empty(),
        }
    }

    pub fn table(&self) -> Columns {
        match &self.content {
            Content::Plot(plot) => plot.table(),
            Content::Gallery(gallery) | Content::Board(gallery) => gallery.table(),
        }
    }

    /// The figure as a file of its own.
    pub fn svg(&self) -> String {
        let drawing = match &self.content {
            Content::Plot(plot) => plot.svg(&self.title),
            Content::Gallery(gallery) | Content::Board(gallery) => gallery.svg(&self.title),
        };
        drawing.into_string()
    }

    pub(crate) fn html(&self, number: usize) -> Markup {
        let is_gallery = matches!(self.content, Content::Gallery(_));
        let is_board = matches!(self.content, Content::Board(_));
        html! {
            figure id=(format!("figure-{}", self.id)) .wide[is_gallery] .sought[is_board] {
                @match &self.content {
                    Content::Plot(plot) => (plot.svg(&self.title)),
                    Content::Gallery(gallery) => (gallery.html()),
                    Content::Board(gallery) => (gallery.svg(&self.title)),
                }
                (self.caption_html(number))
            }
        }
    }

    fn caption_html(&self, number: usize) -> Markup {
        html! {
            figcaption {
                b { "Figure " (number) ". " (words::printable(&self.title)) "." }
                " " (words::printable(&self.caption)) " "
                span .files {
                    a href=(format!("figures/{}.svg", self.id)) { "SVG" }
                    " · "
                    a href=(format!("figures/{}.csv", self.id)) { "table" }
                }
            }
        }
    }
}
