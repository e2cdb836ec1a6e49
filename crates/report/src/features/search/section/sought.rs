//! One thing that was sought: its board, and its continuations by letter.

use moveweave_rules::{Board, GameKind, Move, Position};
use moveweave_store::hits::{ContinuationCount, ScoredHits};
use moveweave_store::search::chess::ChessPattern;
use moveweave_store::search::{GoTarget, PlyRange, QueryAlternative};

use crate::diagram::{ChessMen, Diagram, GoPart, joseki_notes};
use crate::words::{number, percent, shortened};
use crate::{Card, TextTable, gains};

/// None of them is a symbol of a shape.
const LETTERS: [char; 12] = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J', 'K', 'L'];
/// A search with more alternatives has the rest in its tables only.
pub const MOST_SHOWN: usize = 6;
pub const LONGEST_TITLE: usize = 100;

pub struct SearchTarget<'a> {
    hits: &'a ScoredHits,
    alternative: &'a QueryAlternative,
    /// `None` for a query that puts no man on a square, and has no hit to stand for it.
    picture: Option<Picture>,
    /// What the board needs said of it, in brackets.
    pub remark: Option<String>,
    /// The most played, each with its letter. In Go both sides' moves on a point share one.
    listed: Vec<(char, &'a ContinuationCount)>,
    /// The hits that any move followed.
    continued: u64,
}

enum Picture {
    Go(GoPart),
    Chess(ChessMen),
}

impl<'a> SearchTarget<'a> {
    /// The first few alternatives that suit the games.
    pub fn all(hits: &'a ScoredHits) -> impl Iterator<Item = Self> {
        let numbered = (0..=u8::MAX).zip(hits.query.alternatives());
        let suitable = numbered.filter(|(_, alternative)| alternative.suits(hits.selection.kind()));
        suitable.take(MOST_SHOWN).map(|(number, alternative)| Self::new(hits, number, alternative))
    }

    fn new(hits: &'a ScoredHits, number: u8, alternative: &'a QueryAlternative) -> Self {
        let example = || example_picture(hits, number);
        let (picture, remark) =
            picture(alternative, hits.selection.kind()).or_else(example).unzip();

        let rows = hits.continuations.iter().filter(|row| row.alternative == number);
        let mut sought = Self {
            hits,
            alternative,
            picture,
            remark: remark.flatten().map(|remark| format!("({remark})")),
            listed: Vec::new(),
            continued: rows.clone().map(|row| row.results.games).sum(),
        };
        let mut lettered = Vec::<Move>::new();
        for row in rows.take(LETTERS.len()) {
            let mv = row.continuation.mv;
            let place = lettered.iter().position(|&known| known == mv).unwrap_or(lettered.len());
            if place == lettered.len() {
                lettered.push(mv);
                sought.add_letter(mv, LETTERS[place]);
            }
            sought.listed.push((LETTERS[place], row));
        }
        sought
    }

    /// Moves have a place on a chess board only if all hits share its position.
    fn add_letter(&mut self, mv: Move, letter: char) {
        let is_one_position = self.is_chess_position();
        match &mut self.picture {
            Some(Picture::Go(part)) => part.add_letter(mv, letter),
            Some(Picture::Chess(men)) if is_one_position => men.add_letter(mv, letter),
            _ => {}
        }
    }

    /// The condition, unless it is a shape, whose rows nobody can read in a line.
    pub fn title(&self) -> String {
        let Some(GoTarget::Shape(finder)) = self.alternative.go.as_deref() else {
            return shortened(&self.alternative.text, LONGEST_TITLE);
        };
        let plies = match self.alternative.plies {
            PlyRange::ALL => String::new(),
            PlyRange { first, last } if last == PlyRange::ALL.last => format!(", from ply {first}"),
            PlyRange { first, last } => format!(", at plies {first} to {last}"),
        };
        let shape = finder.shape();
        format!("A shape of {} by {} points{plies}", shape.width, shape.height)
    }

    pub fn is_shape(&self) -> bool {
        matches!(self.alternative.go.as_deref(), Some(GoTarget::Shape(_)))
    }

    /// Whether it is sought with either side in Black's place.
    pub fn takes_either_colour(&self) -> bool {
        matches!(self.alternative.go.as_deref(), Some(GoTarget::Shape(_) | GoTarget::Corner(_)))
    }

    /// Whether all its hits are one position of chess.
    pub fn is_chess_position(&self) -> bool {
        self.hits.selection.kind() == GameKind::Chess && self.alternative.is_whole_chess_board()
    }

    pub fn diagram(&self) -> Option<Diagram> {
        self.picture.as_ref().map(|picture| picture.diagram(self.alternative))
    }

    /// The board for a terminal.
    pub fn text(&self) -> Option<String> {
        self.picture.as_ref().map(|picture| match picture {
            Picture::Go(part) => part.text(),
            Picture::Chess(men) => men.text(),
        })
    }

    pub fn continuations(&self) -> TextTable {
        let rows = self.listed.iter().map(|&(letter, row)| {
            [
                format!("{letter}: {}", self.hits.text(row)),
                number(row.results.games),
                percent(row.results.games as f64 / self.continued as f64),
                row.score().map_or("-".into(), percent),
            ]
        });

        let side = |row| self.hits.side(row).to_string();
        let first_side = self.listed.first().map(|&(_, row)| side(row));
        let has_two_sides = self.listed.iter().any(|&(_, row)| Some(side(row)) != first_side);
        let names_sides = has_two_sides && self.hits.selection.kind() == GameKind::Chess;
        let sides = self.listed.iter().map(|&(_, row)| names_sides.then(|| side(row)));

        let is_ever_later = self.listed.iter().any(|(_, row)| row.later > 0);
        let later = self.listed.iter().map(|(_, row)| {
            is_ever_later.then(|| percent(row.later as f64 / row.results.games as f64))
        });
        let gains = self
            .listed
            .iter()
            .map(|(_, row)| gains::text(self.hits.gain(row), row.results.finished()));
        TextTable::new(&["Move", "Hits", "Share", "Mover's score"], rows)
            .with_column("Gain over ratings", gains)
            .with_column("By", sides)
            .with_column("Played later", later)
    }
}

impl Picture {
    fn diagram(&self, shown: &QueryAlternative) -> Diagram {
        match self {
            Self::Go(part) => part.diagram(shown.text.clone()),
            Self::Chess(men) => men.diagram(shown.text.clone()),
        }
    }
}

/// Its board, if it puts any man on a square.
pub fn card_of(alternative: &QueryAlternative, kind: GameKind) -> Option<Card> {
    let (picture, remark) = picture(alternative, kind)?;
    Some(Card::new(picture.diagram(alternative), remark))
}

/// With what needs to be said of it.
fn picture(alternative: &QueryAlternative, kind: GameKind) -> Option<(Picture, Option<String>)> {
    match kind {
        GameKind::Go { size } => go_picture(alternative.go.as_ref()?, size),
        GameKind::Chess => chess_picture(alternative.chess.as_ref()?),
    }
}

fn go_picture(target: &GoTarget, size: u8) -> Option<(Picture, Option<String>)> {
    let (part, remark) = match target {
        GoTarget::Shape(finder) => (GoPart::of_shape(finder.shape(), size)?, None),
        GoTarget::Position(boards) => {
            let board = boards.iter().find(|board| board.size == size)?;
            (GoPart::whole_board(size, &board.stones), Some(format!("{} to move", board.to_move)))
        }
        GoTarget::Corner(lines) => {
            let line = lines.iter().find(|line| line.size == size)?;
            (GoPart::joseki(line.corner, &line.moves), joseki_notes(&line.moves))
        }
    };
    Some((Picture::Go(part), remark))
}

fn chess_picture(pattern: &ChessPattern) -> Option<(Picture, Option<String>)> {
    let men = Some(pattern.men()).filter(|men| !men.is_empty())?;
    let remark = (!pattern.is_whole_board()).then(|| "only these men are fixed".into());
    Some((Picture::Chess(ChessMen::new(men)), remark))
}

fn example_picture(hits: &ScoredHits, number: u8) -> Option<(Picture, Option<String>)> {
    let example = hits.iter().find(|found| found.hit.alternative == number)?;
    let position = Position::after(hits.play_until(example));
    let Board::Chess(board) = position.board() else { return None };
    Some((Picture::Chess(ChessMen::of_board(board)), Some("one of the hits, as an example".into())))
}
