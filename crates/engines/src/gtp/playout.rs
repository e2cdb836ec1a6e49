//! Playouts: fast games to the very end, made of random moves and a few heuristic replies.

use moveweave_numerics::random::RandomGenerator;
use moveweave_rules::go::{self, Board, GRID, GoPointSet, GoPointState, PASS};
use moveweave_rules::{Color, Move};
use rand::RngExt;

use crate::gtp::eye_space::EyeSpace;
use crate::gtp::reply_shapes::is_reply;
use crate::gtp::sensible_moves::{diagonals, is_sensible, stones_put_in_atari};

/// A playout that cycles through kos is cut off after this many moves per point of the board.
const MOVES_A_POINT: usize = 3;
/// The atari and shape heuristics are each skipped once in this many moves, at random.
const SKIP_ONE_IN: u32 = 10;

#[derive(Clone)]
pub struct Playout {
    board: Board,
    to_move: Color,
    last: Move,
    empty: GoPointSet,
    /// The side that played first at each point since the playout began.
    first_players: [Option<Color>; GRID],
    uses_eye_spaces: bool,
}

impl Playout {
    pub fn new(board: Board, to_move: Color, last: Move) -> Self {
        let mut empty = GoPointSet::default();
        let points =
            go::points(board.size()).filter(|&point| board.cell(point) == GoPointState::Empty);
        points.for_each(|point| empty.add(point));
        Self { board, to_move, last, empty, first_players: [None; GRID], uses_eye_spaces: false }
    }

    /// Adds the eye space heuristic, which judges life and death far better at under half speed.
    pub fn with_eye_spaces(self) -> Self {
        Self { uses_eye_spaces: true, ..self }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn to_move(&self) -> Color {
        self.to_move
    }

    pub fn empty_points(&self) -> &[Move] {
        self.empty.as_slice()
    }

    pub fn first_player_at(&self, point: Move) -> Option<Color> {
        self.first_players[usize::from(point.0)]
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        if mv != PASS {
            self.empty.remove(mv);
            self.first_players[usize::from(mv.0)].get_or_insert(self.to_move);
            self.board.for_each_captured(self.to_move, mv, |stone| self.empty.add(stone));
        }
        self.board.replay(self.to_move, mv);
        self.to_move = !self.to_move;
        self.last = mv;
    }

    /// Plays on until both sides pass, or the limit on moves is reached.
    pub fn finish(&mut self, rng: &mut RandomGenerator) {
        let mut passes = 0;
        for _ in 0..MOVES_A_POINT * usize::from(self.board.size()).pow(2) {
            let mv = self.heuristic_reply(rng).or_else(|| self.random_move(rng)).unwrap_or(PASS);
            self.play(mv);
            passes = if mv == PASS { passes + 1 } else { 0 };
            if passes == 2 {
                return;
            }
        }
    }

    /// Returns a point's owner in a finished playout: 1 for Black, -1 for White, and 0 in a seki.
    pub fn owner(&self, point: Move) -> i32 {
        let cells = match self.board.cell(point) {
            GoPointState::Empty => Board::neighbours(point).map(|near| self.board.cell(near)),
            stone => [stone; 4],
        };
        i32::from(cells.contains(&GoPointState::Black))
            - i32::from(cells.contains(&GoPointState::White))
    }

    pub fn black_lead(&self) -> i32 {
        go::points(self.board.size()).map(|point| self.owner(point)).sum()
    }

    /// Returns a reply to the last move: to an atari, in an eye space, or in a good shape nearby.
    fn heuristic_reply(&self, rng: &mut RandomGenerator) -> Option<Move> {
        if self.last == PASS {
            return None;
        }
        let mut picker = RandomMovePicker::default();
        if !rng.random_ratio(1, SKIP_ONE_IN) {
            self.answer_ataris(|point| picker.offer(point, rng));
        }
        if picker.chosen.is_none() && self.uses_eye_spaces {
            let beside = Board::neighbours(self.last).map(|near| (!self.to_move, near));
            for (owner, start) in beside.into_iter().chain([(self.to_move, self.last)]) {
                self.offer_vital_points(owner, start, &mut picker, rng);
            }
        }
        if picker.chosen.is_none() && !rng.random_ratio(1, SKIP_ONE_IN) {
            for point in Board::neighbours(self.last).into_iter().chain(diagonals(self.last)) {
                let is_empty = self.board.cell(point) == GoPointState::Empty;
                if is_empty && is_reply(&self.board, point) && self.is_safe(point) {
                    picker.offer(point, rng);
                }
            }
        }
        picker.chosen
    }

    /// Offers moves that capture the last move's chain, or that save an own chain beside it.
    fn answer_ataris(&self, mut offer: impl FnMut(Move)) {
        let board = &self.board;
        let mut offer_if_safe = |point: Option<Move>| {
            point.filter(|&point| self.is_safe(point)).map(&mut offer);
        };
        offer_if_safe(board.last_liberty(self.last));
        for near in Board::neighbours(self.last) {
            if board.cell(near) == self.to_move.into() && board.last_liberty(near).is_some() {
                offer_if_safe(board.last_liberty(near));
                let around = board.stones_of_chain(near).flat_map(Board::neighbours);
                let enemies = around.filter(|&it| board.cell(it) == (!self.to_move).into());
                enemies.for_each(|enemy| offer_if_safe(board.last_liberty(enemy)));
            }
        }
    }

    fn offer_vital_points(
        &self,
        owner: Color,
        start: Move,
        picker: &mut RandomMovePicker,
        rng: &mut RandomGenerator,
    ) {
        let Some(space) = EyeSpace::around(&self.board, owner, start) else { return };
        for point in space.vital_points(&self.board) {
            if is_sensible(&self.board, self.to_move, point) {
                picker.offer(point, rng);
            }
        }
    }

    /// Returns the vital point of the eye space that `point` lies in, or else `point` itself.
    fn vital_point_near(&self, point: Move, rng: &mut RandomGenerator) -> Move {
        let mut picker = RandomMovePicker::default();
        for owner in [Color::Black, Color::White] {
            self.offer_vital_points(owner, point, &mut picker, rng);
        }
        picker.chosen.unwrap_or(point)
    }

    fn is_safe(&self, point: Move) -> bool {
        is_sensible(&self.board, self.to_move, point)
            && stones_put_in_atari(&self.board, self.to_move, point) == 0
    }

    /// Returns a random sensible move. A move that gives away several stones is the last resort.
    fn random_move(&self, rng: &mut RandomGenerator) -> Option<Move> {
        let empty = self.empty_points();
        let (early, late) = empty.split_at(rng.random_range(0..=empty.len()));
        let mut sacrifice = None;
        for &point in late.iter().chain(early) {
            if is_sensible(&self.board, self.to_move, point) {
                if stones_put_in_atari(&self.board, self.to_move, point) <= 1 {
                    let vital = self.uses_eye_spaces.then(|| self.vital_point_near(point, rng));
                    return vital.or(Some(point));
                }
                sacrifice = sacrifice.or(Some(point));
            }
        }
        sacrifice
    }
}

/// A uniform random choice among moves that are offered one at a time.
#[derive(Default)]
struct RandomMovePicker {
    chosen: Option<Move>,
    offered: u32,
}

impl RandomMovePicker {
    fn offer(&mut self, point: Move, rng: &mut RandomGenerator) {
        self.offered += 1;
        if rng.random_ratio(1, self.offered) {
            self.chosen = Some(point);
        }
    }
}
