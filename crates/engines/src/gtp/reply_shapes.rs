//! The 3x3 shapes in which a playout answers a nearby move: hanes, cuts and blocks on the edge.
//!
//! The shapes are fixed and not learnt, so that a model affects the search only through its priors.

use std::sync::LazyLock;

use moveweave_rules::Move;
use moveweave_rules::go::{Board, BoardSymmetry, GoPointState};

/// The reply shapes. The move is in the middle, and either side may make it. `X` and `O` are the
/// two colours, `x` and `o` anything but that colour, `?` anything at all, and `#` off the board.
#[rustfmt::skip]
const SHAPES: [[&[u8; 3]; 3]; 12] = [
    [b"XOX", b"...", b"???"], [b"XO.", b"...", b"?.?"], [b"XO?", b"X..", b"?.?"], // Hanes.
    [b".O.", b"X..", b"..."],
    [b"XO?", b"O.o", b"?o?"], [b"XO?", b"O.X", b"???"], [b"?X?", b"O.O", b"ooo"], // Cuts.
    [b"X.?", b"O.?", b"###"], [b"OX?", b"X.O", b"###"], [b"?X?", b"x.O", b"###"], // The edge.
    [b"?XO", b"x.x", b"###"], [b"?OX", b"X.O", b"###"],
];

/// The offsets of a point's eight neighbours, in the order of their bits in a neighbourhood.
const AROUND: [(i8, i8); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Whether a reply shape matches, indexed by the bits of a point's eight neighbours.
static IS_REPLY: LazyLock<Vec<bool>> = LazyLock::new(|| (0..=u16::MAX).map(has_shape).collect());

#[inline]
pub fn is_reply(board: &Board, point: Move) -> bool {
    IS_REPLY[usize::from(board.neighbourhood(point).0 as u16)]
}

fn has_shape(neighbours: u16) -> bool {
    let fits =
        |shape: &[&[u8; 3]; 3], symmetry: BoardSymmetry, x: GoPointState, o: GoPointState| {
            AROUND.iter().enumerate().all(|(place, &(dx, dy))| {
                let (dx, dy) = symmetry.offset(dx, dy);
                let holds = |cell: GoPointState| neighbours >> (2 * place) & 3 == cell as u16;
                match shape[(dy + 1) as usize][(dx + 1) as usize] {
                    b'X' => holds(x),
                    b'O' => holds(o),
                    b'x' => !holds(x),
                    b'o' => !holds(o),
                    b'.' => holds(GoPointState::Empty),
                    b'#' => holds(GoPointState::Off),
                    _ => true,
                }
            })
        };
    SHAPES.iter().any(|shape| {
        BoardSymmetry::ALL.into_iter().any(|symmetry| {
            fits(shape, symmetry, GoPointState::Black, GoPointState::White)
                || fits(shape, symmetry, GoPointState::White, GoPointState::Black)
        })
    })
}
