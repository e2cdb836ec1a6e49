//! A game of a database, its moves and its positions.

use std::fmt;
use std::sync::Arc;

use moveweave_formats::Record;
use moveweave_report::diagram::Diagram;
use moveweave_rules::{self as rules, GameKind, GameMoves, chess, go};
use moveweave_store::{GameId, GameStore, GameView, StoredGame};

use crate::{Color, Error, Winner};

/// One game of a [`Database`](crate::Database), whose memory it shares.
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

    fn stored(&self) -> StoredGame<'_> {
        self.store.game(self.id)
    }

    pub(crate) fn record(&self) -> Record {
        self.stored().into_record()
    }

    /// The file that it was read from.
    pub fn file(&self) -> &str {
        self.stored().file_name()
    }

    /// Its place in that file, from 0.
    pub fn game_index(&self) -> u64 {
        self.stored().game_index()
    }

    /// Whether it is a game of chess, and not of Go.
    pub fn is_chess(&self) -> bool {
        self.stored().kind() == GameKind::Chess
    }

    /// The side of its Go board; `None` in chess.
    pub fn size(&self) -> Option<u8> {
        self.stored().kind().size()
    }

    /// Who played this colour, as the record has the name.
    pub fn player(&self, side: Color) -> Option<&str> {
        self.stored().written_names()[side as usize]
    }

    /// That player's Go rank, such as `3k`, `6d` or `9p`.
    pub fn rank(&self, side: Color) -> Option<String> {
        self.stored().facts().ranks[side as usize].map(|rank| rank.to_string())
    }

    /// That player's Elo rating.
    pub fn elo(&self, side: Color) -> Option<u16> {
        self.stored().facts().elos[side as usize]
    }

    /// As much as is known: `2003-04-05`, `2003-04` or `2003`.
    pub fn date(&self) -> Option<String> {
        self.stored().facts().date.map(|date| date.to_string())
    }

    /// The tournament or match.
    pub fn event(&self) -> Option<&str> {
        self.stored().event_name()
    }

    /// `None` if it has no result.
    pub fn winner(&self) -> Option<Winner> {
        self.stored().facts().winner
    }

    /// Every header's name and value, as written.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.stored().tags()
    }

    /// The main line. Colours alternate, with passes where a Go record has none.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator {
        let play = self.stored().play();
        play.moves.iter().map(move |&mv| Move::new(play.kind, mv))
    }

    /// The position after this many moves, if the game has as many.
    pub fn position(&self, ply: usize) -> Option<Position> {
        let position = rules::Position::after(self.start(ply)?);
        Some(Position { game: self.clone(), position })
    }

    /// The position before the first move, and then that after each.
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

    fn start(&self, plies: usize) -> Option<GameMoves<'_>> {
        let play = self.stored().play();
        Some(GameMoves { moves: play.moves.get(..plies)?, ..play })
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

/// A move of either game. It is written `Q16` or `pass` in Go, and as UCI in chess.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    kind: GameKind,
    mv: rules::Move,
}

impl Move {
    pub(crate) fn new(kind: GameKind, mv: rules::Move) -> Self {
        Self { kind, mv }
    }

    pub(crate) fn in_game_of(self, kind: GameKind) -> Option<rules::Move> {
        (self.kind == kind).then_some(self.mv)
    }

    /// The column and row where it lands, counted from 0 at the upper left as White sees a chess
    /// board. `None` for a pass.
    pub fn point(self) -> Option<(u8, u8)> {
        match self.kind {
            GameKind::Go { .. } => go::coordinates(self.mv),
            GameKind::Chess => Some(chess::coordinates(chess::destination(self.mv))),
        }
    }

    /// The same for where a chess move starts. `None` in Go.
    pub fn origin(self) -> Option<(u8, u8)> {
        (self.kind == GameKind::Chess).then(|| chess::coordinates(chess::origin(self.mv)))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.kind.move_text(self.mv))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A board in a [`Game`]. It is written as rows of the letters that [`Self::at`] gives, with `.`
/// for an empty point.
#[derive(Clone)]
pub struct Position {
    game: Game,
    position: rules::Position,
}

impl Position {
    /// The moves played so far.
    pub fn ply(&self) -> usize {
        self.position.ply()
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Color {
        self.position.to_move()
    }

    /// What stands on a point such as `Q16` or `e4`: `X` for a black stone and `O` for a white one,
    /// or a piece's letter, White's in capitals. `None` if it is empty.
    pub fn at(&self, point: &str) -> Result<Option<char>, Error> {
        let Some((x, y)) = self.position.locate(point) else {
            return Err(Error::usage(format!("{} has no point '{point}'", self.position.kind())));
        };
        Ok(self.position.symbol(x, y))
    }

    /// In Go the pass is among them.
    pub fn legal_moves(&self) -> Vec<Move> {
        let kind = self.position.kind();
        self.position.legal_moves().into_iter().map(|mv| Move::new(kind, mv)).collect()
    }

    /// A drawing, with the last move marked.
    pub fn svg(&self) -> String {
        Diagram::of_play(self.play()).svg().into_string()
    }

    /// Its game so far.
    pub(crate) fn play(&self) -> GameMoves<'_> {
        self.game.start(self.ply()).expect("a position lies in its game")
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
