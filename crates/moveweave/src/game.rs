//! A game of a database and its positions.

use std::fmt;
use std::sync::Arc;

use moveweave_formats::notes::movetext;
use moveweave_formats::parse::game_tree;
use moveweave_report::diagram::BoardDiagram;
use moveweave_rules::chess::BoardWithCounters;
use moveweave_rules::{self as rules, CanonicalPosition, GameMoves, Termination};
use moveweave_store::{GameId, GameStore, GameView, StoredGame};

use crate::game_move::Move;
use crate::notes::Variation;
use crate::{Color, Error, Winner};

/// One game of a [`Database`](crate::Database). The game shares the database's memory.
///
/// ```
/// use moveweave::{Database, Input};
///
/// let games = Database::open(&Input::chess_games(&[["e4", "d5", "exd5"]])?)?;
/// let game = games.get(0).unwrap();
/// assert!(game.is_chess());
/// assert_eq!(game.moves().last().unwrap().to_string(), "e4d5");
/// let on_d5: Vec<_> = game.positions().map(|position| position.at("d5").unwrap()).collect();
/// assert_eq!(on_d5, [None, None, Some('p'), Some('P')]);
/// # Ok::<(), moveweave::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    store: Arc<GameStore>,
    id: GameId,
}

impl Game {
    pub(crate) fn new(store: &Arc<GameStore>, id: GameId) -> Self {
        Self { store: store.clone(), id }
    }

    pub(crate) fn stored(&self) -> StoredGame<'_> {
        self.store.game(self.id)
    }

    /// Returns the name of the file that the game was read from.
    pub fn file(&self) -> &str {
        self.stored().file_name()
    }

    /// Returns the index of the game within its file, counted from 0.
    pub fn game_index(&self) -> u64 {
        self.stored().game_index()
    }

    /// Returns true for a game of chess, and false for a game of Go.
    pub fn is_chess(&self) -> bool {
        self.stored().kind().is_chess()
    }

    /// Returns `standard` or `chess960`, or `None` in Go.
    pub fn variant(&self) -> Option<&'static str> {
        self.stored().kind().variant()
    }

    /// Returns the start of a chess game as X-FEN, or `None` for the usual one.
    pub fn fen(&self) -> Option<String> {
        self.stored().play().fen()
    }

    /// Returns the size of the Go board, or `None` in chess.
    pub fn size(&self) -> Option<u8> {
        self.stored().kind().size()
    }

    /// Returns the name of the player of this colour, as the record writes it.
    pub fn player(&self, side: Color) -> Option<&str> {
        self.stored().written_names()[side as usize]
    }

    /// Returns the Go rank of the player of this colour, such as `3k`, `6d` or `9p`.
    pub fn rank(&self, side: Color) -> Option<String> {
        self.stored().facts().ranks[side as usize].map(|rank| rank.to_string())
    }

    /// Returns the Elo rating of the player of this colour.
    pub fn elo(&self, side: Color) -> Option<u16> {
        self.stored().facts().elos[side as usize]
    }

    /// Returns as much of the game's date as is known: `2003-04-05`, `2003-04` or `2003`.
    pub fn date(&self) -> Option<String> {
        self.stored().facts().date.map(|date| date.to_string())
    }

    /// Returns the name of the tournament or match.
    pub fn event(&self) -> Option<&str> {
        self.stored().event_name()
    }

    /// Returns who won, or `None` if the game has no result.
    pub fn winner(&self) -> Option<Winner> {
        self.stored().facts().winner
    }

    /// Returns how the game ended, if its record says so or its last position shows it.
    pub fn termination(&self) -> Option<Termination> {
        self.stored().termination()
    }

    /// Returns the name and value of every header, as the record writes them.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.stored().tags()
    }

    /// Returns the main line. Colours alternate: a pass is inserted where a Go side moves twice.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator {
        let play = self.stored().play();
        play.moves.iter().map(move |&mv| Move::new(play.kind, mv))
    }

    /// Returns the main line with its comments, marks, clocks, evaluations and variations.
    pub fn main_line(&self) -> Result<Variation, Error> {
        let tree = game_tree(&self.stored().to_game()).map_err(|failure| {
            Error::input(format!("the annotations of {self:?} cannot be read: {}", failure.detail))
        })?;
        Ok(Variation::main_line(tree, self.stored().kind()))
    }

    /// Returns the moves with all their notes as PGN movetext or SGF nodes, or `None` without
    /// notes.
    pub fn movetext(&self) -> Option<String> {
        movetext(&self.stored().to_game()).map(String::from)
    }

    /// Returns the position after `ply` moves, or `None` if the game is shorter than that.
    pub fn position(&self, ply: usize) -> Option<Position> {
        let play = self.stored().play();
        let position =
            (ply <= play.moves.len()).then(|| rules::Position::after(play.until(ply)))?;
        Some(Position { game: self.clone(), position })
    }

    /// Returns the starting position, and then the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let play = self.stored().play();
        let positions = std::iter::successors(Some(rules::Position::before(play)), move |last| {
            let mv = *play.moves.get(last.ply())?;
            let mut next = last.clone();
            next.play(mv);
            Some(next)
        });
        positions.map(|position| Position { game: self.clone(), position })
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("file", &self.file())
            .field("game_index", &self.game_index())
            .finish_non_exhaustive()
    }
}

/// A position in a [`Game`], which displays as rows of the letters that [`Self::at`] returns, with
/// `.` for an empty point.
#[derive(Clone)]
pub struct Position {
    game: Game,
    position: rules::Position,
}

impl Position {
    /// Returns the number of moves played so far.
    pub fn ply(&self) -> usize {
        self.position.ply()
    }

    /// Returns the side to move.
    pub fn to_move(&self) -> Color {
        self.position.to_move()
    }

    /// Returns what stands on a point such as `Q16` or `e4`: `X` for a black stone, `O` for a white
    /// one, or a piece's letter, White's in capitals. An empty point gives `None`.
    pub fn at(&self, point: &str) -> Result<Option<char>, Error> {
        let Some((x, y)) = self.position.locate(point) else {
            return Err(Error::usage(format!("{} has no point '{point}'", self.position.kind())));
        };
        Ok(self.position.symbol(x, y))
    }

    /// Returns the legal moves, which in Go include the pass.
    pub fn legal_moves(&self) -> Vec<Move> {
        let kind = self.position.kind();
        self.position.legal_moves().into_iter().map(|mv| Move::new(kind, mv)).collect()
    }

    /// Returns a chess position as X-FEN with all six fields, or `None` in Go. The en passant
    /// square is named only if the capture is legal.
    pub fn fen(&self) -> Option<String> {
        BoardWithCounters::after(self.play()).map(|board| board.fen())
    }

    /// Returns a number below 2^63 that identifies the position, whatever moves led to it, and in
    /// Go in any orientation. The number is the same in every run and release.
    pub fn key(&self) -> u64 {
        CanonicalPosition::after(self.play(), true).key.public(self.position.kind())
    }

    /// Returns an SVG drawing of the board, with the last move marked.
    pub fn svg(&self) -> String {
        BoardDiagram::of_play(self.play()).svg().into_string()
    }

    /// Returns the moves of the game up to this position.
    pub(crate) fn play(&self) -> GameMoves<'_> {
        self.game.stored().play().until(self.ply())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").field("game", &self.game).field("ply", &self.ply()).finish()
    }
}
