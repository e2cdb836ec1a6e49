//! Shows one alternative of a search query as a board, with a letter for each continuation.

use moveweave_rules::{AnyBoard, GameKind, Move, Position};
use moveweave_store::hits::{ContinuationStatistics, Hits};
use moveweave_store::search::chess::ChessPositionPattern;
use moveweave_store::search::{GoSearchTarget, PlyRange, QueryAlternative};

use crate::diagram::{BoardDiagram, PartialChessBoard, PartialGoBoard, joseki_notes};
use crate::words::{number, percent, shortened};
use crate::{BoardCard, TextTable, gains};

/// The letters that label continuations. None of them is a symbol in the text of a shape.
const LETTERS: [char; 12] = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J', 'K', 'L'];
/// The most alternatives of a query that are shown. The rest appear only in the data tables.
pub const MOST_SHOWN: usize = 6;
pub const LONGEST_TITLE: usize = 100;

/// One alternative of a search query, with its board and its most played continuations.
pub struct QueryAlternativeView<'a> {
    hits: &'a Hits,
    alternative: &'a QueryAlternative,
    /// The board, or `None` if the query fixes no piece and there is no hit to show instead.
    board: Option<SearchQueryDiagram>,
    /// A remark in brackets that explains the board, such as the side to move.
    pub remark: Option<String>,
    /// The most played continuations, with letters. In Go both sides' moves on a point share one.
    listed: Vec<(char, &'a ContinuationStatistics)>,
    /// The number of hits that a move followed.
    continued: u64,
}

enum SearchQueryDiagram {
    Go(PartialGoBoard),
    Chess(PartialChessBoard),
}

impl<'a> QueryAlternativeView<'a> {
    /// Returns a view of each of the first few alternatives that suit the kind of game.
    pub fn all(hits: &'a Hits) -> impl Iterator<Item = Self> {
        let numbered = (0..=u8::MAX).zip(hits.query.alternatives());
        let suitable = numbered.filter(|(_, alternative)| alternative.suits(hits.selection.kind()));
        suitable.take(MOST_SHOWN).map(|(number, alternative)| Self::new(hits, number, alternative))
    }

    fn new(hits: &'a Hits, number: u8, alternative: &'a QueryAlternative) -> Self {
        let example = || example_board(hits, number);
        let (board, remark) = board(alternative, hits.selection.kind()).or_else(example).unzip();

        let rows = hits.continuations.iter().filter(|row| row.alternative == number);
        let mut view = Self {
            hits,
            alternative,
            board,
            remark: remark.flatten().map(|remark| format!("({remark})")),
            listed: Vec::new(),
            continued: rows.clone().map(|row| row.results.games).sum(),
        };
        let mut lettered = Vec::<Move>::new();
        for row in rows.take(LETTERS.len()) {
            let mv = row.continuation.mv;
            let index = lettered.iter().position(|&known| known == mv).unwrap_or(lettered.len());
            if index == lettered.len() {
                lettered.push(mv);
                view.add_letter(mv, LETTERS[index]);
            }
            view.listed.push((LETTERS[index], row));
        }
        view
    }

    /// Marks a move on the board. In chess it is marked only if all hits share one position.
    fn add_letter(&mut self, mv: Move, letter: char) {
        let is_one_position = self.is_chess_position();
        match &mut self.board {
            Some(SearchQueryDiagram::Go(part)) => part.add_letter(mv, letter),
            Some(SearchQueryDiagram::Chess(pieces)) if is_one_position => {
                pieces.add_letter(mv, letter)
            }
            _ => {}
        }
    }

    /// Returns the text of the condition, or the size of a shape, whose rows do not fit a line.
    pub fn title(&self) -> String {
        let Some(GoSearchTarget::Shape(finder)) = self.alternative.go.as_deref() else {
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
        matches!(self.alternative.go.as_deref(), Some(GoSearchTarget::Shape(_)))
    }

    /// Returns whether the alternative also matches with the colours swapped.
    pub fn takes_either_colour(&self) -> bool {
        matches!(
            self.alternative.go.as_deref(),
            Some(GoSearchTarget::Shape(_) | GoSearchTarget::Corner(_))
        )
    }

    /// Returns whether all the alternative's hits are the same chess position.
    pub fn is_chess_position(&self) -> bool {
        self.hits.selection.kind().is_chess() && self.alternative.is_whole_chess_board()
    }

    pub fn diagram(&self) -> Option<BoardDiagram> {
        self.board.as_ref().map(|board| board.diagram(self.alternative))
    }

    pub fn text(&self) -> Option<String> {
        self.board.as_ref().map(|board| match board {
            SearchQueryDiagram::Go(part) => part.text(),
            SearchQueryDiagram::Chess(pieces) => pieces.text(),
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
        let names_sides = has_two_sides && self.hits.selection.kind().is_chess();
        let sides = self.listed.iter().map(|&(_, row)| names_sides.then(|| side(row)));

        let is_ever_later = self.listed.iter().any(|(_, row)| row.later > 0);
        let later = self.listed.iter().map(|(_, row)| {
            is_ever_later.then(|| percent(row.later as f64 / row.results.games as f64))
        });
        let gain = |row: &ContinuationStatistics| gains::text(row.gain, row.results.finished());
        TextTable::new(&["Move", "Hits", "Share", "Mover's score"], rows)
            .with_column("Gain over ratings", self.listed.iter().map(|&(_, row)| gain(row)))
            .with_column("By", sides)
            .with_column("Played later", later)
    }
}

impl SearchQueryDiagram {
    fn diagram(&self, shown: &QueryAlternative) -> BoardDiagram {
        match self {
            Self::Go(part) => part.diagram(shown.text.clone()),
            Self::Chess(pieces) => pieces.diagram(shown.text.clone()),
        }
    }
}

/// Returns a card with the board of a query's alternative, if that fixes any stone or piece.
pub fn card_of(alternative: &QueryAlternative, kind: GameKind) -> Option<BoardCard> {
    let (board, remark) = board(alternative, kind)?;
    Some(BoardCard::new(board.diagram(alternative), remark))
}

/// Returns the board of a query's alternative, and any remark that explains the board.
fn board(
    alternative: &QueryAlternative,
    kind: GameKind,
) -> Option<(SearchQueryDiagram, Option<String>)> {
    match kind {
        GameKind::Go { size } => go_board(alternative.go.as_ref()?, size),
        GameKind::Chess | GameKind::Chess960 => chess_board(alternative.chess.as_ref()?),
        GameKind::Sequence => None,
    }
}

fn go_board(target: &GoSearchTarget, size: u8) -> Option<(SearchQueryDiagram, Option<String>)> {
    let (part, remark) = match target {
        GoSearchTarget::Shape(finder) => (PartialGoBoard::of_shape(finder.shape(), size)?, None),
        GoSearchTarget::Position(boards) => {
            let board = boards.iter().find(|board| board.size == size)?;
            let remark = format!("{} to move", board.to_move);
            (PartialGoBoard::whole_board(size, &board.stones), Some(remark))
        }
        GoSearchTarget::Corner(lines) => {
            let line = lines.iter().find(|line| line.size == size)?;
            (PartialGoBoard::joseki(line.corner, &line.moves), joseki_notes(&line.moves))
        }
    };
    Some((SearchQueryDiagram::Go(part), remark))
}

fn chess_board(pattern: &ChessPositionPattern) -> Option<(SearchQueryDiagram, Option<String>)> {
    let pieces = Some(pattern.men()).filter(|pieces| !pieces.is_empty())?;
    let remark = (!pattern.is_whole_board()).then(|| "only these pieces are fixed".into());
    Some((SearchQueryDiagram::Chess(PartialChessBoard::new(pieces)), remark))
}

fn example_board(hits: &Hits, number: u8) -> Option<(SearchQueryDiagram, Option<String>)> {
    let example = hits.iter().find(|found| found.hit.alternative == number)?;
    let position = Position::after(hits.play_until(example));
    let AnyBoard::Chess(board) = position.board() else { return None };
    let remark = "one of the hits, as an example".into();
    Some((SearchQueryDiagram::Chess(PartialChessBoard::of_board(board)), Some(remark)))
}
