//! The game that the controller has set up. Either side may move at any time.

use moveweave_rules::go::{self, Board, Cell, PASS};
use moveweave_rules::{Color, GameKind, GameMoves, Move, PositionKey};

use crate::gtp::GtpError;
use crate::predict::FeatureState;

#[derive(Clone, Copy)]
struct Turn {
    color: Color,
    mv: Move,
    before: PositionKey,
}

pub struct Game {
    pub komi: f64,
    handicap: Vec<Move>,
    turns: Vec<Turn>,
    board: Board,
}

impl Game {
    pub fn new(size: u8, komi: f64) -> Self {
        Self { komi, handicap: Vec::new(), turns: Vec::new(), board: Board::new(size) }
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

    /// What White gets beside the area: the komi, and as in Chinese rules a point for each handicap
    /// stone. If White then plays twice running, the controller is setting up a position, as Sabaki
    /// does, and Black's stones are no handicap.
    pub fn compensation(&self) -> f64 {
        let first_turns = self.turns.first_chunk::<2>();
        let is_set_up =
            first_turns.is_some_and(|turns| turns.iter().all(|it| it.color == Color::White));
        self.komi + if is_set_up { 0.0 } else { self.handicap.len() as f64 }
    }

    pub fn empty_points(&self) -> u32 {
        go::points(self.size()).filter(|&point| self.board.cell(point) == Cell::Empty).count()
            as u32
    }

    /// The stones of each chain.
    pub fn chains(&self) -> impl Iterator<Item = Vec<Move>> {
        let heads = go::points(self.size())
            .filter(|&point| self.board.chain(point).0 == usize::from(point.0));
        heads.map(|head| self.board.stones_of_chain(head).collect())
    }

    /// The side that did not make the last move.
    pub fn to_move(&self) -> Color {
        let first = if self.handicap.is_empty() { Color::Black } else { Color::White };
        self.turns.last().map_or(first, |turn| !turn.color)
    }

    /// The last move, if it was this side's.
    pub fn last_move_of(&self, color: Color) -> Option<Move> {
        self.turns.last().filter(|turn| turn.color == color).map(|turn| turn.mv)
    }

    /// The game starts anew with these stones.
    pub fn set_handicap(&mut self, stones: Vec<Move>) {
        self.handicap = stones;
        self.turns.clear();
        self.replay();
    }

    /// Suicide and the immediate retaking of a ko are refused, as under every common rule set.
    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), GtpError> {
        let mut board = self.board_for(color);
        board.play(color, mv).map_err(|_| GtpError::IllegalMove)?;
        self.turns.push(Turn { color, mv, before: PositionKey::of_stones(&self.board) });
        self.board = board;
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), GtpError> {
        self.turns.pop().ok_or(GtpError::CannotUndo)?;
        self.replay();
        Ok(())
    }

    /// Whether a legal move brings back the stones of an earlier position, which some rules forbid.
    pub fn repeats(&self, color: Color, mv: Move) -> bool {
        let mut board = self.board.clone();
        board.replay(color, mv);
        let after = PositionKey::of_stones(&board);
        self.turns.iter().any(|turn| turn.before == after)
    }

    /// A ko binds only the side that did not take it.
    pub fn board_for(&self, color: Color) -> Board {
        let mut board = self.board.clone();
        if color != self.to_move() {
            board.replay(!color, PASS);
        }
        board
    }

    /// With a pass wherever one side moves twice running.
    pub fn scene_for(&self, color: Color) -> FeatureState {
        let first_player = self.turns.first().map_or(color, |turn| turn.color);
        let mut scene = FeatureState::before(GameMoves { first_player, ..self.setup() });
        let turn_to = |scene: &mut FeatureState, color| {
            if scene.position().to_move() != color {
                scene.play(PASS);
            }
        };
        for turn in &self.turns {
            turn_to(&mut scene, turn.color);
            scene.play(turn.mv);
        }
        turn_to(&mut scene, color);
        scene
    }

    fn setup(&self) -> GameMoves<'_> {
        GameMoves {
            setup_black: &self.handicap,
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
