//! The page section on the likeliest moves of one position.

use moveweave_engines::predict::{MoveProbability, PredictorModel};
use moveweave_rules::{Game, GameKind, GameMoves, Move, Position, go, line_text};

use crate::diagram::BoardDiagram;
use crate::words::{color_title, percent};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable};

/// The most arrows on a chess board. More would hide the position.
const MOST_ARROWS: usize = 6;
/// The letters that mark the likeliest points on a text board. None looks like a stone.
const LETTERS: &str = "abcdefghijklmnpqrstuvw";

/// A model's probabilities for the next move after the last move of a game.
pub struct NextMoveForecast {
    game: Game,
    pub position: Position,
    /// The moves with their probabilities, sorted likeliest first.
    pub chances: Vec<MoveProbability>,
    /// The number of moves that are shown.
    top: usize,
}

impl NextMoveForecast {
    pub fn new(model: &PredictorModel, game: Game, top: usize) -> Self {
        let chances = model.forecast(game.play());
        Self { position: Position::after(game.play()), chances, game, top }
    }

    fn shown(&self) -> &[MoveProbability] {
        &self.chances[..self.top.min(self.chances.len())]
    }

    pub fn title(&self) -> String {
        /// The most plies that a title spells out.
        const MOST_NAMED: usize = 16;

        let GameMoves { kind, moves, .. } = self.game.play();
        let is_usual = self.game.play() == GameMoves::from_start(kind, moves);
        match moves.len() {
            0 => "The first move".into(),
            ..=MOST_NAMED if is_usual => format!("After {}", line_text(kind, moves)),
            plies => format!("After ply {plies}"),
        }
    }

    pub fn finding(&self) -> ReportFinding {
        let side = color_title(self.position.to_move());
        ReportFinding::new(match self.chances.first() {
            Some(best) => format!(
                "{side}'s most likely move is {}, with {}.",
                self.position.notation(best.mv),
                chance_text(best)
            ),
            None => format!("{side} has no move."),
        })
    }

    /// Returns the board as text. In Go, each of the likeliest points has a letter.
    pub fn board_text(&self) -> String {
        self.position.with_coordinates(|x, y| {
            let point = go::point(x, y);
            self.lettered().find(|(_, chance)| chance.mv == point).map(|(letter, _)| letter)
        })
    }

    fn lettered(&self) -> impl Iterator<Item = (char, &MoveProbability)> {
        LETTERS.chars().zip(self.shown()).filter(|_| !self.game.kind.is_chess())
    }

    pub fn text_table(&self) -> TextTable {
        let rows = self
            .shown()
            .iter()
            .map(|chance| [self.position.notation(chance.mv), chance_text(chance)]);
        TextTable::new(&["Move", "Chance"], rows)
    }

    /// Returns the table of likeliest moves, with the letters of [`Self::board_text`].
    pub fn lettered_text_table(&self) -> TextTable {
        let letters = self.lettered().map(|(letter, _)| Some(letter.into()));
        let cells = letters.chain(std::iter::repeat(None)).take(self.shown().len());
        self.text_table().with_column("Mark", cells)
    }

    pub fn section(&self) -> PageSection {
        let mut section = PageSection::new("moves", "The most likely moves", vec![self.finding()]);
        let diagram = board(self.game.play(), self.shown(), None);
        let card = BoardCard::new(diagram, [how_to_read(self.game.kind).into()]);
        section.figure(Figure::board("likeliest-moves", self.title(), card));
        section.text_table_beside_figure("What players would choose", self.text_table());
        section.tables.push("moves");
        section
    }
}

/// Draws the position after `play`, with as many of `chances` as the board has room for.
pub fn board(
    play: GameMoves<'_>,
    chances: &[MoveProbability],
    played: Option<Move>,
) -> BoardDiagram {
    let most = if play.kind.is_chess() { MOST_ARROWS } else { usize::MAX };
    BoardDiagram::of_forecast(play, &chances[..chances.len().min(most)], played)
}

/// Formats a move's probability. It is never shown as 0, since every legal move has some.
pub(super) fn chance_text(chance: &MoveProbability) -> String {
    if chance.probability < 1e-4 { "<0.01%".into() } else { percent(chance.probability.into()) }
}

/// Returns the sentence of a caption that explains the marks of the likeliest moves.
pub(super) fn how_to_read(kind: GameKind) -> &'static str {
    match kind {
        GameKind::Go { .. } => {
            "A number is a move's chance in percent; a ring marks the last move."
        }
        GameKind::Chess | GameKind::Chess960 | GameKind::Sequence => {
            "A number is a move's chance in percent; the last move is yellow."
        }
    }
}
