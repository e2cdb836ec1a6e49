//! A plot or a gallery of boards, with its caption and its table.

use maud::{Markup, html};
use moveweave_network::{Node, Pattern};
use moveweave_table::Columns;

use crate::diagram::Diagram;
use crate::plot::{FONT, Plot};
use crate::words;

/// A board with a few lines of text under it.
#[derive(Debug, Clone)]
pub struct Card {
    pub diagram: Diagram,
    pub lines: Vec<String>,
}

impl Card {
    pub fn new(diagram: Diagram, lines: impl IntoIterator<Item = String>) -> Self {
        Self { diagram, lines: lines.into_iter().map(|line| words::plain(&line)).collect() }
    }

    /// A chess move is named as well, as a small board does not show its squares.
    pub fn of_node(pattern: Pattern, node: Node, label: impl IntoIterator<Item = String>) -> Self {
        let diagram = Diagram::of_node(pattern, node);
        let name = (pattern == Pattern::Move).then(|| diagram.description.clone());
        Self::new(diagram, name.into_iter().chain(label))
    }
}

#[derive(Debug, Clone)]
enum Content {
    Plot(Box<Plot>),
    /// The cards, and the width of each.
    Gallery(Vec<Card>, usize),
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
            content: Content::Gallery(cards.into_iter().collect(), 84),
        }
    }

    /// Gives a gallery's boards this many pixels each.
    #[must_use]
    pub fn sized(mut self, pixels: usize) -> Self {
        if let Content::Gallery(_, width) = &mut self.content {
            *width = pixels;
        }
        self
    }

    pub fn has_data(&self) -> bool {
        match &self.content {
            Content::Plot(plot) => plot.has_data(),
            Content::Gallery(cards, _) => !cards.is_empty(),
        }
    }

    pub fn table(&self) -> Columns {
        match &self.content {
            Content::Plot(plot) => plot.table(),
            Content::Gallery(cards, _) => Columns::of(cards)
                .field("shows", |card| card.diagram.description.as_str())
                .field("label", |card| card.lines.join("; "))
                .done(),
        }
    }

    /// The figure as a file of its own.
    pub fn svg(&self) -> String {
        let (cards, size) = match &self.content {
            Content::Plot(plot) => return plot.svg(&self.title).into_string(),
            Content::Gallery(cards, size) => (cards, *size),
        };
        let lines = cards.iter().map(|card| card.lines.len()).max().unwrap_or(0);
        let (columns, across, down) =
            ((1000 / (size + 16)).min(cards.len()).max(1), size + 16, size + 16 + 14 * lines);
        let view = format!("0 0 {} {}", columns * across, cards.len().div_ceil(columns) * down);
        let drawing = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(view) font-family=(FONT) {
                title { (words::plain(&self.title)) }
                rect width="100%" height="100%" fill="white" {}
                @for (i, card) in cards.iter().enumerate() {
                    @let (x, y) = (i % columns * across + 8, i / columns * down + 8);
                    (card.diagram.placed(x, y, size))
                    @for (row, line) in (1..).zip(&card.lines) {
                        text x=(x + size / 2) y=(y + size + 14 * row) text-anchor="middle" font-size="11" { (words::shortened(line, across * 2 / 11)) }
                    }
                }
            }
        };
        drawing.into_string()
    }

    pub(crate) fn html(&self, number: usize) -> Markup {
        html! {
            figure id=(format!("figure-{}", self.id)) .wide[matches!(self.content, Content::Gallery(..))] {
                @match &self.content {
                    Content::Plot(plot) => (plot.svg(&self.title)),
                    Content::Gallery(cards, size) => ul .cards style=(format!("--card:{size}px")) {
                        @for card in cards { li title=(card.diagram.description) { (card.diagram.svg()) @for line in &card.lines { span { (line) } } } }
                    },
                }
                figcaption {
                    b { "Figure " (number) ". " (words::plain(&self.title)) "." } " " (words::plain(&self.caption)) " "
                    span .files { a href=(format!("figures/{}.svg", self.id)) { "SVG" } " · " a href=(format!("figures/{}.csv", self.id)) { "table" } }
                }
            }
        }
    }
}
