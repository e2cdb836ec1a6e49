//! Tests that rule out the moves that no Go player would make.

use moveweave_rules::go::{Board, GoPointState, STRIDE};
use moveweave_rules::{Color, Move};

use crate::gtp::eye_space::{LARGEST_EYE_SPACE, contacts};

/// Returns whether a move is legal, fills no eye of its own side, and is not a sacrifice that
/// cannot kill, which would only give away a seki.
#[inline]
pub fn is_sensible(board: &Board, color: Color, point: Move) -> bool {
    board.is_legal(color, point)
        && !is_eye(board, color, point)
        && match usize::from(stones_put_in_atari(board, color, point)) {
            ..=3 => true,
            4..=LARGEST_EYE_SPACE => makes_killing_shape(board, color, point),
            _ => false,
        }
}

/// Returns whether the space that a move's chain leaves when captured has one vital point: a stone
/// that touches all others, or all but one that completes a square.
fn makes_killing_shape(board: &Board, color: Color, point: Move) -> bool {
    let joined =
        Board::neighbours(point).into_iter().filter(|&near| board.cell(near) == color.into());
    let mut stones: Vec<_> =
        joined.flat_map(|near| board.stones_of_chain(near)).chain([point]).collect();
    stones.sort_unstable();
    stones.dedup();

    let contacts = stones.iter().map(|&stone| contacts(stone, &stones));
    let has_square = contacts.clone().sum::<usize>() >= 2 * stones.len();
    contacts.max().unwrap_or(0) + 1 + usize::from(has_square) >= stones.len()
}

/// Returns whether `color` surrounds a point, with too few enemy diagonals to make the eye false.
#[inline]
fn is_eye(board: &Board, color: Color, point: Move) -> bool {
    let sides = Board::neighbours(point).map(|near| board.cell(near));
    if !sides.iter().all(|&cell| cell == color.into() || cell == GoPointState::Off) {
        return false;
    }
    let enemies = diagonals(point).into_iter().filter(|&near| board.cell(near) == (!color).into());
    enemies.count() + usize::from(sides.contains(&GoPointState::Off)) < 2
}

#[inline]
pub fn diagonals(point: Move) -> [Move; 4] {
    let [above, below] = [point.0 - STRIDE as u16, point.0 + STRIDE as u16];
    [above - 1, above + 1, below - 1, below + 1].map(Move)
}

/// Returns the size of the chain that a legal move makes, if the move captures nothing and leaves
/// that chain one liberty. Returns 0 otherwise.
#[inline]
pub fn stones_put_in_atari(board: &Board, color: Color, point: Move) -> u16 {
    let neighbours = Board::neighbours(point);
    let mut liberty = None;
    let mut is_second_liberty = |near: Move| {
        near != point
            && board.cell(near) == GoPointState::Empty
            && *liberty.get_or_insert(near) != near
    };
    let captures =
        |near: Move| board.cell(near) == (!color).into() && board.last_liberty(near).is_some();
    if neighbours.into_iter().any(|near| is_second_liberty(near) || captures(near)) {
        return 0;
    }

    let mut stones = 1;
    for (i, &near) in neighbours.iter().enumerate() {
        let (chain, size) = board.chain(near);
        let is_counted = neighbours[..i].iter().any(|&other| board.chain(other).0 == chain);
        if board.cell(near) == color.into() && !is_counted {
            stones += size;
            if board.stones_of_chain(near).flat_map(Board::neighbours).any(&mut is_second_liberty) {
                return 0;
            }
        }
    }
    stones
}
