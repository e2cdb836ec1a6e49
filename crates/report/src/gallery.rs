//! Boards in rows, each with a few lines of text.

use maud::{Markup, html};
use moveweave_formats::table::Columns;
use moveweave_network::{Node, Pattern};

use crate::diagram::Diagram;
use crate::plot::FONT;
use crate::words;

/// Pixels for a board that shows a pattern.
const SMALL_BOARD: usize = 84;
/// A board of this many pixels has details that need the whole width of a phone.
const LARGE_CARD: usize = 300;
/// The width at which the rows of an SVG file wrap.
const MAX_WIDTH: usize = 1000;
/// Pixels on each side of a card.
const MARGIN: usize = 8;
const FONT_SIZE: usize = 11;
const LINE_HEIGHT: usize = 14;

/// A board with a few lines of text under it.
#[derive(Debug, Clone)]
pub struct Card {
    pub diagram: Diagram,
    pub lines: Vec<String>,
    /// Some games that have its position. A page lists them on request.
    games: Vec<String>,
}

impl Card {
    pub fn new(diagram: Diagram, lines: impl IntoIterator<Item = String>) -> Self {
        let lines = lines.into_iter().map(|line| words::printable(&line)).collect();
        Self { diagram, lines, games: Vec::new() }
    }

    #[must_use]
    pub fn with_games(self, games: Vec<String>) -> Self {
        Self { games: games.iter().map(|game| words::printable(game)).collect(), ..self }
    }

    /// A chess move is named as well, as a small board does not show its squares.
    pub fn of_node(pattern: Pattern, node: Node, label: impl IntoIterator<Item = String>) -> Self {
        let diagram = Diagram::of_node(pattern, node);
        let name = (pattern == Pattern::Move).then(|| diagram.description.clone());
        Self::new(diagram, name.into_iter().chain(label))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Gallery {
    pub cards: Vec<Card>,
    /// The side of each board, in pixels.
    pub board_size: usize,
}

impl Gallery {
    pub fn new(cards: Vec<Card>) -> Self {
        Self { cards, board_size: SMALL_BOARD }
    }

    pub fn table(&self) -> Columns {
        Columns::of(&self.cards)
            .field("shows", |card| card.diagram.description.as_str())
            .field("label", |card| card.lines.join("; "))
            .done()
    }

    /// The cards in rows of a fixed length.
    pub fn svg(&self, title: &str) -> Markup {
        let most_lines = self.cards.iter().map(|card| self.rows_of(card).len()).max().unwrap_or(0);
        let cell_width = self.cell_width();
        let cell_height = cell_width + LINE_HEIGHT * most_lines;

        let columns = (MAX_WIDTH / cell_width).min(self.cards.len()).max(1);
        let rows = self.cards.len().div_ceil(columns);
        let view = format!("0 0 {} {}", columns * cell_width, rows * cell_height);

        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(view) font-family=(FONT) {
                title { (words::printable(title)) }
                rect width="100%" height="100%" fill="white" {}
                @for (i, card) in self.cards.iter().enumerate() {
                    @let left = i % columns * cell_width + MARGIN;
                    @let top = i / columns * cell_height + MARGIN;
                    (self.placed_card(card, left, top))
                }
            }
        }
    }

    fn cell_width(&self) -> usize {
        self.board_size + 2 * MARGIN
    }

    /// Its text, wrapped, as SVG does not do that.
    fn rows_of(&self, card: &Card) -> Vec<String> {
        // A letter is at most about three fifths as wide as it is high.
        let most_letters = self.cell_width() * 5 / (3 * FONT_SIZE);
        card.lines
            .iter()
            .flat_map(|line| textwrap::wrap(line, most_letters))
            .map(String::from)
            .collect()
    }

    fn placed_card(&self, card: &Card, left: usize, top: usize) -> Markup {
        let size = self.board_size;
        html! {
            (card.diagram.placed(left, top, size))
            @for (row, line) in (1..).zip(self.rows_of(card)) {
                text x=(left + size / 2) y=(top + size + LINE_HEIGHT * row)
                    text-anchor="middle" font-size=(FONT_SIZE)
                {
                    (line)
                }
            }
        }
    }

    /// The cards as a list, which a browser wraps.
    pub fn html(&self) -> Markup {
        let is_large = self.board_size >= LARGE_CARD;
        html! {
            ul .cards .large[is_large] style=(format!("--card:{}px", self.board_size)) {
                @for card in &self.cards {
                    li title=(card.diagram.description) {
                        (card.diagram.svg())
                        @for line in &card.lines {
                            span { (line) }
                        }
                        @if !card.games.is_empty() {
                            details {
                                summary { "Latest games" }
                                @for game in &card.games { p { (game) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
