//! Figures, which are written as SVG, as part of a page, and as a table of their data.

use std::ops::RangeInclusive;

use maud::{Markup, html};
use moveweave_formats::table::TableColumns;

use crate::gallery::{BoardCard, BoardGallery};
use crate::plot::Plot;
use crate::words;

/// The side, in pixels, of a board that is a figure by itself.
const LARGE_BOARD: usize = 400;

/// The pixels to an inch of a figure that has a size, at which its text is 8 points high.
const PIXELS_PER_INCH: f64 = 126.0;
/// The least width and height of a figure, and the most, in inches.
const INCHES: RangeInclusive<f64> = 1.5..=100.0;

#[derive(Debug, Clone)]
enum FigureContent {
    Plot(Box<Plot>),
    Gallery(BoardGallery),
    /// A gallery of one large board, which a page lays out like a plot.
    Board(BoardGallery),
    /// Boards that are joined by lines: the finished SVG, and the boards for the figure's table.
    Graph(Markup, BoardGallery),
}

/// A plot or a picture of boards, with its title and caption.
#[derive(Debug, Clone)]
pub struct Figure {
    /// The figure's id, which is also the stem of its file names.
    pub id: String,
    pub title: String,
    pub caption: String,
    content: FigureContent,
}

impl Figure {
    pub fn plot(
        id: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
        plot: Plot,
    ) -> Self {
        let content = FigureContent::Plot(Box::new(plot));
        Self { id: id.into(), title: title.into(), caption: caption.into(), content }
    }

    /// Returns a figure of small boards, of the size that suits patterns.
    pub fn gallery(
        id: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
        cards: impl IntoIterator<Item = BoardCard>,
    ) -> Self {
        let content = FigureContent::Gallery(BoardGallery::new(cards.into_iter().collect()));
        Self { id: id.into(), title: title.into(), caption: caption.into(), content }
    }

    /// Returns a figure of one large board, with the card's lines of text as its caption.
    pub fn board(id: impl Into<String>, title: impl Into<String>, card: BoardCard) -> Self {
        let caption = card.lines.join(" ");
        let cards = vec![BoardCard::new(card.diagram, [])];
        let gallery = BoardGallery { board_size: LARGE_BOARD, ..BoardGallery::new(cards) };
        Self { id: id.into(), title: title.into(), caption, content: FigureContent::Board(gallery) }
    }

    /// Returns a figure of boards that are joined by lines. `cards` describes the boards in `svg`.
    pub(crate) fn graph(
        id: &str,
        title: &str,
        caption: String,
        svg: Markup,
        cards: Vec<BoardCard>,
    ) -> Self {
        let content = FigureContent::Graph(svg, BoardGallery::new(cards));
        Self { id: id.into(), title: title.into(), caption, content }
    }

    /// Returns a small picture of the figure: its plot, or its first board.
    pub(crate) fn thumbnail(&self) -> Option<Markup> {
        match &self.content {
            FigureContent::Plot(plot) => Some(plot.thumbnail(&self.title)),
            FigureContent::Gallery(gallery) | FigureContent::Board(gallery) => {
                Some(gallery.cards.first()?.diagram.svg())
            }
            FigureContent::Graph(..) => None,
        }
    }

    /// Sets the side of each board of a gallery, in pixels.
    #[must_use]
    pub fn sized(mut self, pixels: usize) -> Self {
        if let FigureContent::Gallery(gallery) = &mut self.content {
            gallery.board_size = pixels;
        }
        self
    }

    /// Makes a page put the text of each card of a gallery beside its board.
    #[must_use]
    pub fn with_text_beside(mut self) -> Self {
        if let FigureContent::Gallery(gallery) = &mut self.content {
            gallery.has_text_beside = true;
        }
        self
    }

    pub fn has_data(&self) -> bool {
        match &self.content {
            FigureContent::Plot(plot) => plot.has_data(),
            FigureContent::Gallery(gallery)
            | FigureContent::Board(gallery)
            | FigureContent::Graph(_, gallery) => !gallery.cards.is_empty(),
        }
    }

    pub fn table(&self) -> TableColumns {
        match &self.content {
            FigureContent::Plot(plot) => plot.table(),
            FigureContent::Gallery(gallery)
            | FigureContent::Board(gallery)
            | FigureContent::Graph(_, gallery) => gallery.table(),
        }
    }

    /// Returns the figure as the text of an SVG file.
    pub fn svg(&self) -> String {
        let drawing = match &self.content {
            FigureContent::Plot(plot) => plot.svg(&self.title),
            FigureContent::Gallery(gallery) | FigureContent::Board(gallery) => {
                gallery.svg(&self.title)
            }
            FigureContent::Graph(svg, _) => svg.clone(),
        };
        drawing.into_string()
    }

    /// Returns the figure as an SVG file of this width and height in inches. A plot is laid out
    /// anew with text of a fixed size, and boards are put in the rows that make them largest.
    pub fn svg_of_size(&self, width: f64, height: f64) -> Result<String, String> {
        if !INCHES.contains(&width) || !INCHES.contains(&height) {
            let (least, most) = (INCHES.start(), INCHES.end());
            return Err(format!(
                "a figure's width and height must be from {least} to {most} inches"
            ));
        }
        let drawing = match &self.content {
            FigureContent::Plot(plot) => {
                let resized = plot.resized(width * PIXELS_PER_INCH, height * PIXELS_PER_INCH);
                let problem = "leave no room for the plot beside its labels and legend";
                resized.ok_or(format!("{width} by {height} inches {problem}"))?.svg(&self.title)
            }
            FigureContent::Gallery(gallery) | FigureContent::Board(gallery) => {
                gallery.svg_in_columns(&self.title, gallery.columns_for(width, height))
            }
            FigureContent::Graph(svg, _) => svg.clone(),
        };
        let size = format!(r#"<svg width="{width}in" height="{height}in" "#);
        Ok(drawing.into_string().replacen("<svg ", &size, 1))
    }

    /// Returns a plot's axes, series and styles as JSON, for another program to draw. Boards have
    /// none.
    pub fn plot_json(&self) -> Option<String> {
        let FigureContent::Plot(plot) = &self.content else { return None };
        Some(serde_json::json!({ "plot": plot, "legend": plot.legend_samples() }).to_string())
    }

    pub(crate) fn html(&self, number: usize) -> Markup {
        let is_gallery = matches!(self.content, FigureContent::Gallery(_));
        let is_board = matches!(self.content, FigureContent::Board(_));
        // Advice runs over several printed pages, so its caption must really come before it.
        let is_advice = matches!(&self.content, FigureContent::Gallery(it) if it.has_text_beside);
        html! {
            figure id=(format!("figure-{}", self.id))
                .wide[is_gallery] .sought[is_board] .captioned[is_advice]
            {
                @if is_advice { (self.caption_html(number)) }
                @match &self.content {
                    FigureContent::Plot(plot) => (plot.svg(&self.title)),
                    FigureContent::Gallery(gallery) => (gallery.html()),
                    FigureContent::Board(gallery) => (gallery.svg(&self.title)),
                    FigureContent::Graph(svg, _) => (svg),
                }
                @if !is_advice { (self.caption_html(number)) }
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
