//! The likeliest moves of one position.

use moveweave_predict::{Chance, Model};
use moveweave_rules::{Kind, Move, Play, Position, go, line_text};

use crate::diagram::Diagram;
use crate::words::{color_title, percent, shortened};
use crate::{Card, Figure, Finding, Grid, Section};

/// More arrows hide a chess board.
const MOST_ARROWS: usize = 6;
/// They mark the likeliest points on a board of text, and cannot be taken for stones.
const LETTERS: &str = "abcdefghijklmnpqrstuvw";

/// What a model expects after some moves from the usual start.
pub struct Forecast {
    kind: Kind,
    line: Vec<Move>,
    pub position: Position,
    /// The likeliest first.
    pub chances: Vec<Chance>,
    /// How many of them are shown.
    top: usize,
}

impl Forecast {
    pub fn new(model: &Model, line: Vec<Move>, top: usize) -> Self {
        let play = Play::from_start(model.kind(), &line);
        let chances = model.forecast(play);
        Self { kind: model.kind(), position: Position::after(play), chances, line, top }
    }

    fn shown(&self) -> &[Chance] {
        &self.chances[..self.top.min(self.chances.len())]
    }

    pub fn title(&self) -> String {
        match self.line[..] {
            [] => "The first move".into(),
            _ => format!("After {}", shortened(&line_text(self.kind, &self.line), 120)),
        }
    }

    pub fn finding(&self) -> Finding {
        let side = color_title(self.position.to_move());
        Finding::new(match self.chances.first() {
            Some(best) => format!(
                "{side}'s likeliest move is {}, with {}.",
                self.position.notation(best.mv),
                percent(best.probability.into())
            ),
            None => format!("{side} has no move."),
        })
    }

    /// In Go with a letter on each of the likeliest points.
    pub fn board_text(&self) -> String {
        self.position.with_coordinates(|x, y| {
            let point = go::point(x, y);
            self.lettered().find(|(_, chance)| chance.mv == point).map(|(letter, _)| letter)
        })
    }

    fn lettered(&self) -> impl Iterator<Item = (char, &Chance)> {
        LETTERS.chars().zip(self.shown()).filter(|_| self.kind != Kind::Chess)
    }

    pub fn grid(&self) -> Grid {
        let rows = self
            .shown()
            .iter()
            .map(|chance| [self.position.notation(chance.mv), percent(chance.probability.into())]);
        Grid::new(&["Move", "Chance"], rows)
    }

    /// With the letters of [`Self::board_text`].
    pub fn lettered_grid(&self) -> Grid {
        let letters = self.lettered().map(|(letter, _)| Some(letter.into()));
        let cells = letters.chain(std::iter::repeat(None)).take(self.shown().len());
        self.grid().with_column("Mark", cells)
    }

    pub fn section(&self) -> Section {
        let mut section = Section::new("moves", "The likeliest moves", vec![self.finding()]);
        let diagram = board(Play::from_start(self.kind, &self.line), self.shown(), None);
        let card = Card::new(diagram, [super::how_to_read(self.kind).into()]);
        section.figure(Figure::board("likeliest-moves", self.title(), card));
        section.grid_beside_figure("What players would choose", self.grid());
        section.tables.push("moves");
        section
    }
}

/// With as many of these moves as the board has room for.
pub fn board(play: Play<'_>, chances: &[Chance], played: Option<Move>) -> Diagram {
    let most = if play.kind == Kind::Chess { MOST_ARROWS } else { usize::MAX };
    Diagram::of_forecast(play, &chances[..chances.len().min(most)], played)
}
