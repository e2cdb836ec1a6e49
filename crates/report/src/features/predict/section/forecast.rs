//! The likeliest moves of one position.

use moveweave_engines::predict::{MoveProbability, PredictorModel};
use moveweave_rules::{Game, GameKind, GameMoves, Move, Position, go, line_text};

use super::chance_text;
use crate::diagram::Diagram;
use crate::words::color_title;
use crate::{Card, Figure, Finding, PageSection, TextTable};

/// More arrows hide a chess board.
const MOST_ARROWS: usize = 6;
/// They mark the likeliest points on a board of text, and cannot be taken for stones.
const LETTERS: &str = "abcdefghijklmnpqrstuvw";

/// What a model expects after the last move of a game.
pub struct PositionForecast {
    game: Game,
    pub position: Position,
    /// The likeliest first.
    pub chances: Vec<MoveProbability>,
    /// How many of them are shown.
    top: usize,
}

impl PositionForecast {
    pub fn new(model: &PredictorModel, game: Game, top: usize) -> Self {
        let chances = model.forecast(game.play());
        Self { position: Position::after(game.play()), chances, game, top }
    }

    fn shown(&self) -> &[MoveProbability] {
        &self.chances[..self.top.min(self.chances.len())]
    }

    pub fn title(&self) -> String {
        /// A longer line is no title.
        const MOST_NAMED: usize = 16;

        let GameMoves { kind, moves, .. } = self.game.play();
        let is_usual = self.game.play() == GameMoves::from_start(kind, moves);
        match moves.len() {
            0 => "The first move".into(),
            ..=MOST_NAMED if is_usual => format!("After {}", line_text(kind, moves)),
            plies => format!("After ply {plies}"),
        }
    }

    pub fn finding(&self) -> Finding {
        let side = color_title(self.position.to_move());
        Finding::new(match self.chances.first() {
            Some(best) => format!(
                "{side}'s likeliest move is {}, with {}.",
                self.position.notation(best.mv),
                chance_text(best)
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

    fn lettered(&self) -> impl Iterator<Item = (char, &MoveProbability)> {
        LETTERS.chars().zip(self.shown()).filter(|_| self.game.kind != GameKind::Chess)
    }

    pub fn grid(&self) -> TextTable {
        let rows = self
            .shown()
            .iter()
            .map(|chance| [self.position.notation(chance.mv), chance_text(chance)]);
        TextTable::new(&["Move", "Chance"], rows)
    }

    /// With the letters of [`Self::board_text`].
    pub fn lettered_grid(&self) -> TextTable {
        let letters = self.lettered().map(|(letter, _)| Some(letter.into()));
        let cells = letters.chain(std::iter::repeat(None)).take(self.shown().len());
        self.grid().with_column("Mark", cells)
    }

    pub fn section(&self) -> PageSection {
        let mut section = PageSection::new("moves", "The likeliest moves", vec![self.finding()]);
        let diagram = board(self.game.play(), self.shown(), None);
        let card = Card::new(diagram, [super::how_to_read(self.game.kind).into()]);
        section.figure(Figure::board("likeliest-moves", self.title(), card));
        section.grid_beside_figure("What players would choose", self.grid());
        section.tables.push("moves");
        section
    }
}

/// With as many of these moves as the board has room for.
pub fn board(play: GameMoves<'_>, chances: &[MoveProbability], played: Option<Move>) -> Diagram {
    let most = if play.kind == GameKind::Chess { MOST_ARROWS } else { usize::MAX };
    Diagram::of_forecast(play, &chances[..chances.len().min(most)], played)
}
