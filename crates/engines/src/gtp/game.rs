//! The game that the GTP controller has set up. Either side may move at any time.

use std::io::Read;
use std::path::Path;

use moveweave_formats::disk::open_regular;
use moveweave_formats::parse::RecordFormat;
use moveweave_rules::go::{self, Board, GoPointState, PASS};
use moveweave_rules::{Color, Game, GameKind, GameMoves, Move, PositionKey};

use crate::gtp::protocol::GtpError;
use crate::predict::FeatureState;

/// The most bytes of an SGF file that are read. Only its first game is needed.
const LARGEST_SGF: u64 = 64 << 20;

/// Returns the first game of an SGF file, if the file can be read and that game is legal.
pub fn read_sgf(path: &Path) -> Option<Game> {
    let mut text = Vec::new();
    open_regular(path).ok()?.take(LARGEST_SGF).read_to_end(&mut text).ok()?;
    RecordFormat::Sgf.parse(&text, false).into_iter().next()?.ok()
}

#[derive(Clone, Copy)]
struct GtpHistoryMove {
    color: Color,
    mv: Move,
    before: PositionKey,
}

pub struct GtpGame {
    pub komi: f64,
    handicap: Vec<Move>,
    /// White's setup stones and the side that starts, which only a loaded record can have.
    setup_white: Vec<Move>,
    first_player: Option<Color>,
    turns: Vec<GtpHistoryMove>,
    board: Board,
}

impl GtpGame {
    pub fn new(size: u8, komi: f64) -> Self {
        Self {
            komi,
            handicap: Vec::new(),
            setup_white: Vec::new(),
            first_player: None,
            turns: Vec::new(),
            board: Board::new(size),
        }
    }

    /// Returns the game after the moves of a checked record of Go.
    pub fn of_record(play: GameMoves<'_>, komi: f64) -> Self {
        let mut game = Self {
            handicap: play.setup_black.into(),
            setup_white: play.setup_white.into(),
            first_player: Some(play.first_player),
            ..Self::new(play.kind.size().expect("the record is of Go"), komi)
        };
        game.replay();
        for (index, &mv) in play.moves.iter().enumerate() {
            let (color, before) = (play.mover(index), PositionKey::of_stones(&game.board));
            game.turns.push(GtpHistoryMove { color, mv, before });
            game.board.replay(color, mv);
        }
        game
    }

    pub fn size(&self) -> u8 {
        self.board.size()
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn handicap(&self) -> &[Move] {
        &self.handicap
    }

    /// Returns the points that White gets beside its area: the komi and, as in Chinese rules, one
    /// for each handicap stone. If White starts with two moves in a row, the controller is setting
    /// up a position, as Sabaki does, and Black's stones do not count as a handicap.
    pub fn white_bonus(&self) -> f64 {
        let first_turns = self.turns.first_chunk::<2>();
        let is_set_up = !self.setup_white.is_empty()
            || first_turns.is_some_and(|turns| turns.iter().all(|it| it.color == Color::White));
        self.komi + if is_set_up { 0.0 } else { self.handicap.len() as f64 }
    }

    pub fn empty_points(&self) -> u32 {
        let points = go::points(self.size());
        points.filter(|&point| self.board.cell(point) == GoPointState::Empty).count() as u32
    }

    /// Returns the stones of each chain on the board.
    pub fn chains(&self) -> impl Iterator<Item = Vec<Move>> {
        let heads = go::points(self.size())
            .filter(|&point| self.board.chain(point).0 == usize::from(point.0));
        heads.map(|head| self.board.stones_of_chain(head).collect())
    }

    /// Returns the side that did not make the last move.
    pub fn to_move(&self) -> Color {
        let first = if self.handicap.is_empty() { Color::Black } else { Color::White };
        self.turns.last().map_or(self.first_player.unwrap_or(first), |turn| !turn.color)
    }

    /// Returns the last move of the game, if `color` made it.
    pub fn last_move_of(&self, color: Color) -> Option<Move> {
        self.turns.last().filter(|turn| turn.color == color).map(|turn| turn.mv)
    }

    /// Restarts the game with these handicap stones.
    pub fn set_handicap(&mut self, stones: Vec<Move>) {
        self.handicap = stones;
        self.first_player = None;
        self.turns.clear();
        self.replay();
    }

    /// Plays a move. Suicide and retaking a ko at once are refused, as under all common rules.
    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), GtpError> {
        let mut board = self.board_for(color);
        board.play(color, mv).map_err(|_| GtpError::IllegalMove)?;
        self.turns.push(GtpHistoryMove { color, mv, before: PositionKey::of_stones(&self.board) });
        self.board = board;
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), GtpError> {
        self.turns.pop().ok_or(GtpError::CannotUndo)?;
        self.replay();
        Ok(())
    }

    /// Returns whether a legal move repeats an earlier position's stones, which some rules forbid.
    pub fn repeats(&self, color: Color, mv: Move) -> bool {
        let mut board = self.board.clone();
        board.replay(color, mv);
        let after = PositionKey::of_stones(&board);
        self.turns.iter().any(|turn| turn.before == after)
    }

    /// Returns the board with `color` to move. A ko forbids nothing to the side that took it.
    pub fn board_for(&self, color: Color) -> Board {
        let mut board = self.board.clone();
        if color != self.to_move() {
            board.replay(!color, PASS);
        }
        board
    }

    /// Returns the feature state with `color` to move, adding a pass wherever a side moves twice.
    pub fn state_for(&self, color: Color) -> FeatureState {
        let first_player = self.turns.first().map_or(color, |turn| turn.color);
        let mut state = FeatureState::before(GameMoves { first_player, ..self.setup() });
        let turn_to = |state: &mut FeatureState, color| {
            if state.position().to_move() != color {
                state.play(PASS);
            }
        };
        for turn in &self.turns {
            turn_to(&mut state, turn.color);
            state.play(turn.mv);
        }
        turn_to(&mut state, color);
        state
    }

    fn setup(&self) -> GameMoves<'_> {
        GameMoves {
            setup_black: &self.handicap,
            setup_white: &self.setup_white,
            ..GameMoves::from_start(GameKind::Go { size: self.size() }, &[])
        }
    }

    fn replay(&mut self) {
        let mut board = Board::new(self.size());
        board.set_up(&self.setup());
        for turn in &self.turns {
            board.replay(turn.color, turn.mv);
        }
        self.board = board;
    }
}
