//! The game that the controller has set up. Either side may move at any time.

use moveweave_numerics::random::mix;
use moveweave_predict::Scene;
use moveweave_rules::go::{self, Board, Cell, PASS};
use moveweave_rules::{Color, Kind, Move, Play};

use crate::Failure;

#[derive(Clone, Copy)]
struct Turn {
    color: Color,
    mv: Move,
    /// A hash of the stones before it.
    before: u64,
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
        let heads =
            go::points(self.size()).filter(|&point| self.board.chain(point).0 == point.0.into());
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
    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), Failure> {
        let mut board = self.board_for(color);
        board.play(color, mv).map_err(|_| Failure::IllegalMove)?;
        self.turns.push(Turn { color, mv, before: hash(&self.board) });
        self.board = board;
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), Failure> {
        self.turns.pop().ok_or(Failure::CannotUndo)?;
        self.replay();
        Ok(())
    }

    /// Whether a legal move brings back the stones of an earlier position, which some rules forbid.
    pub fn repeats(&self, color: Color, mv: Move) -> bool {
        let mut board = self.board.clone();
        board.replay(color, mv);
        let after = hash(&board);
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
    pub fn scene_for(&self, color: Color) -> Scene {
        let first_player = self.turns.first().map_or(color, |turn| turn.color);
        let mut scene = Scene::before(Play { first_player, ..self.setup() });
        let turn_to = |scene: &mut Scene, color| {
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

    fn setup(&self) -> Play<'_> {
        Play {
            setup_black: &self.handicap,
            ..Play::from_start(Kind::Go { size: self.size() }, &[])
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

fn hash(board: &Board) -> u64 {
    let cells = go::points(board.size()).map(|point| (point, board.cell(point)));
    cells.fold(0, |hash, (point, cell)| hash ^ mix(u64::from(point.0) << 2 | cell as u64))
}
