//! A position type that serves both Go and chess. Every replay of a checked game uses it.

use std::fmt;

use crate::chess::{Chess960Start, ChessStart, Square};
use crate::go::GoPointState;
use crate::{Color, GameKind, GameMoves, Move, MoveTacticSet, chess, go};

/// The Go or chess board of a [`Position`], for operations that only one of the games has.
#[derive(Clone)]
pub enum AnyBoard {
    /// The Go board is boxed, because it is a hundred times as large as the chess board.
    Go(Box<go::Board>),
    Chess(chess::Board),
}

/// A Go or chess board with the side to move.
pub struct Position {
    board: AnyBoard,
    to_move: Color,
    ply: usize,
    /// The last move and its tactics, if it was played with [`Self::play_with_tactics`].
    last: Option<(Move, MoveTacticSet)>,
}

impl Position {
    /// Returns the usual starting position.
    pub fn start(kind: GameKind) -> Self {
        Self::before(GameMoves::from_start(kind, &[]))
    }

    /// Returns the position before a game's first move, with its setup stones.
    #[inline]
    pub fn before(play: GameMoves<'_>) -> Self {
        let board = match play.kind {
            GameKind::Go { size } => AnyBoard::Go(go_start(size, &play)),
            GameKind::Chess | GameKind::Chess960 => AnyBoard::Chess(chess_start(&play)),
            // A sequence has no moves, so any empty board will do.
            GameKind::Sequence => AnyBoard::Chess(chess::Board::before_the_draw()),
        };
        Self { board, to_move: play.first_player, ply: 0, last: None }
    }

    /// Returns the position after a game's last move.
    #[inline]
    pub fn after(play: GameMoves<'_>) -> Self {
        let mut position = Self::before(play);
        // The kind of board is tested once, and not for each move.
        match &mut position.board {
            AnyBoard::Chess(board) => {
                let (first, later) = play.moves.split_at(play.moves.len().min(1));
                first.iter().for_each(|&mv| play_or_set_up(board, mv));
                later.iter().for_each(|&mv| board.replay(mv));
            }
            AnyBoard::Go(board) => {
                (0..).zip(play.moves).for_each(|(ply, &mv)| _ = board.replay(play.mover(ply), mv));
            }
        }
        Self { to_move: play.mover(play.moves.len()), ply: play.moves.len(), ..position }
    }

    /// Calls `visit` with each move and the position before it, and returns the last position.
    #[inline(always)]
    pub fn replay(play: GameMoves<'_>, mut visit: impl FnMut(&Self, Move)) -> Self {
        let mut position = Self::before(play);
        for &mv in play.moves {
            visit(&position, mv);
            position.play(mv);
        }
        position
    }

    #[inline(always)]
    pub fn board(&self) -> &AnyBoard {
        &self.board
    }

    /// Returns the board of a chess position. Panics in a game of Go.
    #[inline]
    pub fn chess_board(&self) -> &chess::Board {
        let AnyBoard::Chess(board) = &self.board else { panic!("the game is not chess") };
        board
    }

    /// Returns the board of a Go position. Panics in a game of chess.
    #[inline]
    pub fn go_board(&self) -> &go::Board {
        let AnyBoard::Go(board) = &self.board else { panic!("the game is not Go") };
        board
    }

    pub fn kind(&self) -> GameKind {
        match &self.board {
            AnyBoard::Go(board) => GameKind::Go { size: board.size() },
            AnyBoard::Chess(board) if board.is_chess960() => GameKind::Chess960,
            AnyBoard::Chess(_) => GameKind::Chess,
        }
    }

    #[inline(always)]
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Returns the number of moves played so far, which is the index of the next move.
    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// Plays a legal move, and returns the number of Go stones that it captured.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) -> u16 {
        let stones_taken = match &mut self.board {
            AnyBoard::Go(board) => board.replay(self.to_move, mv),
            AnyBoard::Chess(board) => {
                play_or_set_up(board, mv);
                0
            }
        };
        self.end_turn(None);
        stones_taken
    }

    /// Plays a legal move and returns its tactics. A recapture is detected only if the previous
    /// move was also played with this method.
    pub fn play_with_tactics(&mut self, mv: Move) -> MoveTacticSet {
        let tactics = match &mut self.board {
            AnyBoard::Go(board) => board.replay_with_tactics(self.to_move, mv),
            AnyBoard::Chess(board) if Chess960Start::of_move(mv).is_some() => {
                play_or_set_up(board, mv);
                MoveTacticSet::default()
            }
            AnyBoard::Chess(board) => board.replay_with_tactics(mv, self.last),
        };
        self.end_turn(Some((mv, tactics)));
        tactics
    }

    #[inline(always)]
    fn end_turn(&mut self, last: Option<(Move, MoveTacticSet)>) {
        self.to_move = !self.to_move;
        self.ply += 1;
        self.last = last;
    }

    /// Returns whether this is the root of a Chess960 tree, whose "moves" are the 960 starts.
    pub fn awaits_its_start(&self) -> bool {
        let has_no_king =
            |board: &chess::Board| board.squares_of(Color::White, chess::Piece::King).is_empty();
        matches!(&self.board, AnyBoard::Chess(board) if has_no_king(board))
    }

    /// Returns whether a move is legal. The move must be encoded for this kind of game.
    pub fn is_legal(&self, mv: Move) -> bool {
        match &self.board {
            AnyBoard::Go(board) => board.is_legal(self.to_move, mv),
            AnyBoard::Chess(_) if self.awaits_its_start() => Chess960Start::of_move(mv).is_some(),
            AnyBoard::Chess(board) => { *board }.try_play(mv) == Ok(mv),
        }
    }

    /// Returns the moves of a line from this position, up to the first that is not legal.
    pub fn legal_prefix(&self, line: impl IntoIterator<Item = Move>) -> Vec<Move> {
        let mut position = self.clone();
        let play = |mv| position.is_legal(mv).then(|| position.play(mv)).map(|_| mv);
        line.into_iter().map_while(play).collect()
    }

    /// Returns the number of legal moves, which in Go includes the pass.
    pub fn count_legal_moves(&self) -> u32 {
        match &self.board {
            AnyBoard::Go(board) => board.count_legal_points(self.to_move) + 1,
            AnyBoard::Chess(_) if self.awaits_its_start() => self.legal_moves().len() as u32,
            AnyBoard::Chess(board) => board.count_legal_moves(),
        }
    }

    /// Returns every legal move. In Go the pass comes last.
    pub fn legal_moves(&self) -> Vec<Move> {
        match &self.board {
            AnyBoard::Go(board) => {
                let mut moves = Vec::new();
                board.legal_points(self.to_move, &mut moves);
                moves.push(go::PASS);
                moves
            }
            AnyBoard::Chess(_) if self.awaits_its_start() => {
                (0..).map_while(Chess960Start::new).map(Chess960Start::as_move).collect()
            }
            AnyBoard::Chess(board) => board.legal_moves().collect(),
        }
    }

    /// Returns the column and row of a point such as `Q16` or `e4`, if this board has the point.
    pub fn locate(&self, point: &str) -> Option<(u8, u8)> {
        match &self.board {
            AnyBoard::Go(board) => go::coordinates(go::parse_move(point, board.size())?),
            AnyBoard::Chess(_) => point.parse().ok().map(chess::coordinates),
        }
    }

    /// Returns `X` or `O` for a stone, or a piece's FEN letter. Rows count from the top.
    pub fn symbol(&self, x: u8, y: u8) -> Option<char> {
        match &self.board {
            AnyBoard::Go(board) => match board.cell(go::point(x, y)) {
                GoPointState::Black => Some('X'),
                GoPointState::White => Some('O'),
                GoPointState::Empty | GoPointState::Off => None,
            },
            AnyBoard::Chess(board) => board.letter_on(Square::index(usize::from(8 * (7 - y) + x))),
        }
    }

    /// Draws the board as text with coordinates. `mark` may return a letter for an empty point.
    pub fn with_coordinates(&self, mark: impl Fn(u8, u8) -> Option<char>) -> String {
        let side = self.kind().size().unwrap_or(8);
        let mut text = String::from("  ");
        for x in 0..side {
            let is_chess = self.kind().is_chess();
            text.extend([' ', if is_chess { char::from(b'a' + x) } else { go::column_letter(x) }]);
        }
        for y in 0..side {
            text += &format!("\n{:2}", side - y);
            for x in 0..side {
                text.extend([' ', self.symbol(x, y).or_else(|| mark(x, y)).unwrap_or('.')]);
            }
        }
        text
    }

    /// Returns a legal move as players write it, such as `Q16` or `Nf3`.
    pub fn notation(&self, mv: Move) -> String {
        match &self.board {
            AnyBoard::Go(board) => go::move_text(mv, board.size()),
            AnyBoard::Chess(_) if let Some(start) = Chess960Start::of_move(mv) => start.to_string(),
            AnyBoard::Chess(board) => board.san(mv),
        }
    }
}

#[inline(never)]
fn go_start(size: u8, play: &GameMoves<'_>) -> Box<go::Board> {
    // `Box::new` would build the board on the stack and copy it.
    let mut board = Box::write(Box::new_uninit(), go::Board::new(size));
    board.set_up(play);
    board
}

#[inline]
fn chess_start(play: &GameMoves<'_>) -> chess::Board {
    let is_chess960 = play.kind == GameKind::Chess960;
    match play.chess_start {
        Some(start) => start.board(is_chess960),
        None if is_chess960 => chess::Board::before_the_draw(),
        None => chess::Board::START,
    }
}

/// Plays a legal move, or sets up the start position with which a line of Chess960 begins.
#[inline]
fn play_or_set_up(board: &mut chess::Board, mv: Move) {
    match Chess960Start::of_move(mv) {
        Some(start) => *board = ChessStart::of_chess960(start).board(true),
        None => board.replay(mv),
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { board: self.board.clone(), ..*self }
    }

    /// Copies `source` into this position, without allocating if both are of the same game.
    fn clone_from(&mut self, source: &Self) {
        match (&mut self.board, &source.board) {
            (AnyBoard::Go(own), AnyBoard::Go(other)) => own.clone_from(other),
            (own, other) => *own = other.clone(),
        }
        self.to_move = source.to_move;
        self.ply = source.ply;
        self.last = source.last;
    }
}

/// Draws the board row by row from the top, as White sees it in chess, with `.` for an empty point.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.kind().size().unwrap_or(8);
        for y in 0..side {
            let row: String = (0..side).map(|x| self.symbol(x, y).unwrap_or('.')).collect();
            writeln!(f, "{row}")?;
        }
        Ok(())
    }
}

/// Splits a typed or pasted line into its moves, dropping the move numbers.
pub fn line_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',' || c == '.')
        .filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Returns a line from the usual start as players write it, such as `1.e4 c5` or `Q16 D4`.
pub fn line_text(kind: GameKind, moves: &[Move]) -> String {
    GameMoves::from_start(kind, moves).text()
}

impl GameMoves<'_> {
    /// Returns the moves as players write them, such as `1.e4 c5`, `40...Kd7` or `Q16 D4`. The text
    /// has one word for each move.
    pub fn text(self) -> String {
        // A Go move's text does not depend on the position, so Go needs no replay.
        if let Some(size) = self.kind.size() {
            return Vec::from_iter(self.moves.iter().map(|&mv| go::move_text(mv, size))).join(" ");
        }

        let mut words = Vec::with_capacity(self.moves.len());
        Position::replay(self, |position, mv| {
            let notation = position.notation(mv);
            let number = self.move_number(position.ply());
            words.push(match position.to_move() {
                Color::White => format!("{number}.{notation}"),
                Color::Black if words.is_empty() && number > 0 => format!("{number}...{notation}"),
                Color::Black => notation,
            });
        });
        words.join(" ")
    }
}
