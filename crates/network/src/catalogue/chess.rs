//! The chess moves that the geometry of the board allows, seen from White's side.

use std::fmt;

use moveweave_rules::chess::{self, Board, PIECE_LETTERS, Piece, Square};
use moveweave_rules::{Color, Move};

use super::Node;
use crate::NO_NODE;

/// A node of a chess network. Black's moves have their ranks mirrored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChessMove {
    pub piece: Piece,
    pub from: Square,
    pub to: Square,
    pub captures: bool,
    pub promotion: Option<Piece>,
}

impl ChessMove {
    fn slot(self) -> usize {
        // A promoting pawn takes one of the four places after the six pieces.
        let mover = self.promotion.map_or(self.piece as usize, |piece| 5 + piece as usize);
        ((mover * 2 + usize::from(self.captures)) * 64 + self.from as usize) * 64 + self.to as usize
    }
}

/// Long algebraic notation: `Ng1-f3`, `Pe7xd8=Q`, and `Ke1-g1` for castling.
impl fmt::Display for ChessMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}{}",
            PIECE_LETTERS[self.piece as usize],
            self.from,
            if self.captures { 'x' } else { '-' },
            self.to
        )?;
        self.promotion.map_or(Ok(()), |piece| write!(f, "={}", PIECE_LETTERS[piece as usize]))
    }
}

pub struct ChessCatalogue {
    /// Sorted by their text.
    moves: Vec<ChessMove>,
    nodes: Vec<Node>,
}

impl ChessCatalogue {
    pub fn enumerate() -> Self {
        let castle = |to| ChessMove {
            piece: Piece::King,
            from: Square::E1,
            to,
            captures: false,
            promotion: None,
        };
        let mut moves = vec![castle(Square::G1), castle(Square::C1)];
        for (piece, from) in
            Piece::ALL.into_iter().flat_map(|piece| Square::ALL.map(|from| (piece, from)))
        {
            let (is_pawn, rank) = (piece == Piece::Pawn, from.rank() as u8);
            if is_pawn && matches!(rank, 0 | 7) {
                continue;
            }
            let steps_ahead =
                (1..=if rank == 1 { 2 } else { 1 }).filter_map(|ranks| from.try_offset(0, ranks));
            let quiet: Vec<_> =
                if is_pawn { steps_ahead.collect() } else { chess::reach(piece, from).collect() };
            let promotions: &[_] = if is_pawn && rank == 6 {
                &[Some(Piece::Knight), Some(Piece::Bishop), Some(Piece::Rook), Some(Piece::Queen)]
            } else {
                &[None]
            };
            for (to, captures) in quiet
                .into_iter()
                .map(|to| (to, false))
                .chain(chess::reach(piece, from).map(|to| (to, true)))
            {
                moves.extend(promotions.iter().map(|&promotion| ChessMove {
                    piece,
                    from,
                    to,
                    captures,
                    promotion,
                }));
            }
        }
        moves.sort_by_cached_key(ToString::to_string);
        let mut nodes = vec![NO_NODE; 10 * 2 * 64 * 64];
        (0..).zip(&moves).for_each(|(node, mv)| nodes[mv.slot()] = node);
        Self { moves, nodes }
    }

    pub fn size(&self) -> usize {
        self.moves.len()
    }

    pub fn get(&self, node: Node) -> ChessMove {
        self.moves[node as usize]
    }

    pub fn find(&self, text: &str) -> Option<Node> {
        let search = |text: &str| {
            self.moves.binary_search_by(|known| known.to_string().as_str().cmp(text)).ok()
        };
        search(text).or_else(|| search(&format!("P{text}"))).map(|node| node as Node)
    }

    /// The node of a legal move that `mover` is about to play.
    #[inline]
    pub fn node_on(&self, position: &Board, mover: Color, mv: Move) -> Node {
        let [from, to] = [chess::origin(mv), chess::destination(mv)]
            .map(|square| if mover == Color::White { square } else { square.flip_rank() });
        let seen = ChessMove {
            piece: position.moving_piece(mv),
            from,
            to,
            captures: position.is_capture(mv),
            promotion: chess::promotion(mv),
        };
        self.nodes[seen.slot()]
    }
}
