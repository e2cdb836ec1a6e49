//! Each point's owner by playouts: which stones are dead, the score, and where play still matters.

use moveweave_numerics::random::RandomGenerator;
use moveweave_rules::go::{self, Board, GRID, GoPointState, PASS};
use moveweave_rules::{Color, Move};

use crate::gtp::playout::Playout;

/// A point is settled from this mean ownership on, which means nine playouts in ten for one side.
const SETTLED: f32 = 0.8;

pub struct OwnershipMap {
    /// Each point's mean owner, from 1 if Black had it in every playout to -1 if White did.
    ownership: [f32; GRID],
    is_dead: [bool; GRID],
    /// Each point's count with the dead stones removed: 1 for Black, -1 for White, 0 for neither.
    counted: [i8; GRID],
}

impl OwnershipMap {
    /// Estimates ownership. Each side starts half of the playouts, so a point is settled only if
    /// neither can change it. After one playout for each side, `is_over` can stop the rest.
    pub fn of(
        board: &Board,
        playouts: u32,
        rng: &mut RandomGenerator,
        is_over: impl Fn() -> bool,
    ) -> Self {
        let mut board = board.clone();
        board.replay(Color::Black, PASS);
        let starts = [Color::Black, Color::White]
            .map(|side| Playout::new(board.clone(), side, PASS).with_eye_spaces());

        let mut sums = [0; GRID];
        let mut done = 0;
        while done == 0 || done < playouts && !is_over() {
            for start in &starts {
                let mut playout = start.clone();
                playout.finish(rng);
                go::points(board.size()).for_each(|point| sums[at(point)] += playout.owner(point));
                done += 1;
            }
        }

        let ownership = sums.map(|sum| sum as f32 / done as f32);
        let mut owners = Self { ownership, is_dead: [false; GRID], counted: [0; GRID] };
        owners.judge_stones(&board);
        owners.count_territory(&board);
        owners
    }

    pub fn is_dead(&self, stone: Move) -> bool {
        self.is_dead[at(stone)]
    }

    /// Returns Black's lead by area scoring (stones and territory), without komi.
    pub fn black_lead(&self) -> i32 {
        self.counted.iter().map(|&point| i32::from(point)).sum()
    }

    /// Returns whether a point counts for one side, and further play would hardly change that.
    pub fn is_settled(&self, point: Move) -> bool {
        f32::from(self.counted[at(point)]) * self.ownership[at(point)] >= SETTLED
    }

    pub fn is_neutral(&self, point: Move) -> bool {
        self.counted[at(point)] == 0
    }

    /// Marks a chain as dead if its points mostly end up as the other side's.
    fn judge_stones(&mut self, board: &Board) {
        for point in go::points(board.size()) {
            let sign = sign(board.cell(point));
            if sign != 0 {
                let ownership: f32 =
                    board.stones_of_chain(point).map(|stone| self.ownership[at(stone)]).sum();
                self.is_dead[at(point)] = f32::from(sign) * ownership < 0.0;
                self.counted[at(point)] = if self.is_dead[at(point)] { 0 } else { sign };
            }
        }
    }

    /// Counts each region of empty points and dead stones for the one side that borders it.
    fn count_territory(&mut self, board: &Board) {
        let living = self.counted;
        let mut is_seen = living.map(|sign| sign != 0);
        for start in go::points(board.size()) {
            if std::mem::replace(&mut is_seen[at(start)], true) {
                continue;
            }
            let mut region = vec![start];
            let mut touches_black = false;
            let mut touches_white = false;
            let mut next = 0;
            while let Some(&point) = region.get(next) {
                for near in Board::neighbours(point) {
                    touches_black |= living[at(near)] > 0;
                    touches_white |= living[at(near)] < 0;
                    if board.cell(near) != GoPointState::Off
                        && !std::mem::replace(&mut is_seen[at(near)], true)
                    {
                        region.push(near);
                    }
                }
                next += 1;
            }
            for point in region {
                self.counted[at(point)] = i8::from(touches_black) - i8::from(touches_white);
            }
        }
    }
}

fn at(point: Move) -> usize {
    point.0.into()
}

fn sign(cell: GoPointState) -> i8 {
    i8::from(cell == GoPointState::Black) - i8::from(cell == GoPointState::White)
}
