//! Galleries: rows of board diagrams, each with a few lines of text.

use maud::{Markup, html};
use moveweave_formats::table::TableColumns;
use moveweave_network::{Node, NodeCatalogue, Pattern};

use crate::diagram::BoardDiagram;
use crate::game_link::GameLink;
use crate::plot::FONT;
use crate::words;

/// The side, in pixels, of a board that shows a pattern.
const SMALL_BOARD: usize = 84;
/// The board size, in pixels, from which a card takes the whole width of a phone.
const LARGE_CARD: usize = 300;
/// The width, in pixels, at which a gallery's rows wrap in an SVG file.
const MAX_WIDTH: usize = 1000;
/// The margin on each side of a card, in pixels.
const MARGIN: usize = 8;
const FONT_SIZE: usize = 11;
const LINE_HEIGHT: usize = 14;

#[derive(Debug, Clone)]
pub struct BoardCard {
    pub diagram: BoardDiagram,
    pub lines: Vec<String>,
    /// Some games that reach the card's position.
    games: Vec<GameLink>,
}

impl BoardCard {
    pub fn new(diagram: BoardDiagram, lines: impl IntoIterator<Item = String>) -> Self {
        let lines = lines.into_iter().map(|line| words::printable(&line)).collect();
        Self { diagram, lines, games: Vec::new() }
    }

    #[must_use]
    pub(crate) fn with_games(self, games: Vec<GameLink>) -> Self {
        Self { games, ..self }
    }

    /// Returns a node's card. A chess move is also named, as a small board has no coordinates.
    pub fn of_node(
        catalogue: &NodeCatalogue,
        node: Node,
        label: impl IntoIterator<Item = String>,
    ) -> Self {
        let diagram = BoardDiagram::of_node(catalogue, node);
        let name = (catalogue.pattern == Pattern::Move).then(|| diagram.description.clone());
        Self::new(diagram, name.into_iter().chain(label))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct BoardGallery {
    pub cards: Vec<BoardCard>,
    /// The side of each board, in pixels.
    pub board_size: usize,
    /// Whether a page puts each card's text beside its board, with the first line as a title.
    pub has_text_beside: bool,
}

impl BoardGallery {
    pub fn new(cards: Vec<BoardCard>) -> Self {
        Self { cards, board_size: SMALL_BOARD, has_text_beside: false }
    }

    pub fn table(&self) -> TableColumns {
        TableColumns::of(&self.cards)
            .field("shows", |card| card.diagram.description.as_str())
            .field("label", |card| card.lines.join("; "))
            .done()
    }

    /// Draws the cards as SVG, in rows of equal length.
    pub fn svg(&self, title: &str) -> Markup {
        self.svg_in_columns(title, (MAX_WIDTH / self.cell_width()).min(self.cards.len()).max(1))
    }

    /// Returns the number of columns with which the cards are largest in this width and height.
    pub fn columns_for(&self, width: f64, height: f64) -> usize {
        let (cell_width, cell_height) = (self.cell_width(), self.cell_height());
        let scale = |&columns: &usize| {
            let rows = self.cards.len().div_ceil(columns);
            (width / (columns * cell_width) as f64).min(height / (rows * cell_height) as f64)
        };
        (1..=self.cards.len()).rev().max_by(|a, b| scale(a).total_cmp(&scale(b))).unwrap_or(1)
    }

    pub fn svg_in_columns(&self, title: &str, columns: usize) -> Markup {
        let (cell_width, cell_height) = (self.cell_width(), self.cell_height());
        let rows = self.cards.len().div_ceil(columns);
        let view = format!("0 0 {} {}", columns * cell_width, rows * cell_height);

        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(view) font-family=(FONT) {
                title { (words::printable(title)) }
                // A figure of a given size may have margins around its view.
                rect x="-10000%" y="-10000%" width="20100%" height="20100%" fill="white" {}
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

    fn cell_height(&self) -> usize {
        let most_lines = self.cards.iter().map(|card| self.rows_of(card).len()).max().unwrap_or(0);
        self.cell_width() + LINE_HEIGHT * most_lines
    }

    /// Wraps a card's text to the width of the card, since SVG does not wrap text.
    fn rows_of(&self, card: &BoardCard) -> Vec<String> {
        // A letter is at most about three fifths as wide as it is high.
        let most_letters = self.cell_width() * 5 / (3 * FONT_SIZE);
        card.lines
            .iter()
            .flat_map(|line| textwrap::wrap(line, most_letters))
            .map(String::from)
            .collect()
    }

    fn placed_card(&self, card: &BoardCard, left: usize, top: usize) -> Markup {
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

    /// Returns the cards as an HTML list, which a browser wraps.
    pub fn html(&self) -> Markup {
        if self.has_text_beside {
            return self.html_with_text_beside();
        }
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
                                @for game in &card.games { p { (game.html()) } }
                            }
                        }
                    }
                }
            }
        }
    }

    fn html_with_text_beside(&self) -> Markup {
        html! {
            ul .advice style=(format!("--card:{}px", self.board_size)) {
                @for card in &self.cards {
                    li {
                        (card.diagram.svg())
                        div {
                            @for title in card.lines.iter().take(1) { h3 { (title) } }
                            @for line in card.lines.iter().skip(1) { p { (line) } }
                            ul .games { @for game in &card.games { li { (game.html()) } } }
                        }
                    }
                }
            }
        }
    }
}
