//! The chess moves that the geometry of the board allows, seen from White's side.

use std::fmt;

use moveweave_rules::chess::{self, Board, PIECE_LETTERS, Piece, SanMove, Square};
use moveweave_rules::{Color, Move};

use crate::{NO_NODE, Node};

/// A node of a chess network. Black's moves have their ranks mirrored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChessMovePattern {
    pub piece: Piece,
    pub from: Square,
    pub to: Square,
    pub captures: bool,
    pub promotion: Option<Piece>,
}

/// The number of kinds of mover: six pieces, and a pawn that promotes to each of four pieces.
const MOVERS: usize = 10;
const SLOTS: usize = MOVERS * 2 * 64 * 64;
const PROMOTIONS: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

impl ChessMovePattern {
    fn quiet(piece: Piece, from: Square, to: Square) -> Self {
        Self { piece, from, to, captures: false, promotion: None }
    }

    fn is_written_as(self, san: SanMove, mover: Color) -> bool {
        match san {
            SanMove::Step { piece, origins, to, promotion, captures } => {
                piece.is_none_or(|piece| piece == self.piece)
                    && origins.has(seen_by(mover, self.from))
                    && to == seen_by(mover, self.to)
                    && promotion == self.promotion
                    && captures == self.captures
            }
            SanMove::Castle { king_side } => {
                let to = if king_side { Square::G1 } else { Square::C1 };
                self == Self::quiet(Piece::King, Square::E1, to)
            }
            SanMove::Null => false,
        }
    }

    /// Returns a number below [`SLOTS`] that no other move has.
    fn slot(self) -> usize {
        let mover = self.promotion.map_or(self.piece as usize, |piece| 5 + piece as usize);
        let action = mover * 2 + usize::from(self.captures);
        (action * 64 + self.from as usize) * 64 + self.to as usize
    }
}

/// Writes long algebraic notation: `Ng1-f3`, `Pe7xd8=Q`, and `Ke1-g1` for castling.
impl fmt::Display for ChessMovePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = PIECE_LETTERS[self.piece as usize];
        let sign = if self.captures { 'x' } else { '-' };
        write!(f, "{letter}{}{sign}{}", self.from, self.to)?;
        if let Some(piece) = self.promotion {
            write!(f, "={}", PIECE_LETTERS[piece as usize])?;
        }
        Ok(())
    }
}

pub struct ChessPatternCatalogue {
    /// All possible moves, sorted by their text. A move's index is its node.
    moves: Vec<ChessMovePattern>,
    /// The node of each move, indexed by [`ChessMovePattern::slot`].
    nodes: Vec<Node>,
}

impl ChessPatternCatalogue {
    pub fn enumerate() -> Self {
        let mut moves = vec![
            ChessMovePattern::quiet(Piece::King, Square::E1, Square::G1),
            ChessMovePattern::quiet(Piece::King, Square::E1, Square::C1),
        ];
        for piece in Piece::ALL {
            for from in Square::ALL {
                match piece {
                    Piece::Pawn => add_pawn_moves(&mut moves, from),
                    _ => add_piece_moves(&mut moves, piece, from),
                }
            }
        }
        moves.sort_by_cached_key(ToString::to_string);

        let mut nodes = vec![NO_NODE; SLOTS];
        for (node, mv) in (0..).zip(&moves) {
            nodes[mv.slot()] = node;
        }
        Self { moves, nodes }
    }

    pub fn size(&self) -> usize {
        self.moves.len()
    }

    pub fn get(&self, node: Node) -> ChessMovePattern {
        self.moves[node as usize]
    }

    /// Returns the node of a move in long algebraic notation. A pawn's letter may be left out.
    pub fn find(&self, text: &str) -> Option<Node> {
        self.find_exactly(text).or_else(|| self.find_exactly(&format!("P{text}")))
    }

    /// Returns the nodes that a move such as `Nf3`, `exd5` or `O-O` can stand for.
    pub fn readings(&self, san: SanMove, mover: Color) -> impl Iterator<Item = Node> {
        let nodes = (0..).zip(&self.moves);
        nodes.filter(move |(_, mv)| mv.is_written_as(san, mover)).map(|(node, _)| node)
    }

    fn find_exactly(&self, text: &str) -> Option<Node> {
        let index = self.moves.binary_search_by(|known| known.to_string().as_str().cmp(text));
        index.ok().map(|node| node as Node)
    }

    /// Returns the node of a legal move that `mover` is about to play. Castling is `Ke1-g1` or
    /// `Ke1-c1`, wherever the king stands in Chess960.
    #[inline]
    pub fn node_on(&self, position: &Board, mover: Color, mv: Move) -> Node {
        let ordinary = position.as_ordinary_move(mv);
        let seen = ChessMovePattern {
            piece: position.moving_piece(mv),
            from: seen_by(mover, chess::origin(ordinary)),
            to: seen_by(mover, chess::destination(ordinary)),
            captures: position.is_capture(mv),
            promotion: chess::promotion(mv),
        };
        self.nodes[seen.slot()]
    }
}

#[inline]
fn seen_by(mover: Color, square: Square) -> Square {
    if mover == Color::White { square } else { square.flip_rank() }
}

fn add_piece_moves(moves: &mut Vec<ChessMovePattern>, piece: Piece, from: Square) {
    for to in chess::reach(piece, from) {
        let quiet = ChessMovePattern::quiet(piece, from, to);
        moves.push(quiet);
        moves.push(ChessMovePattern { captures: true, ..quiet });
    }
}

fn add_pawn_moves(moves: &mut Vec<ChessMovePattern>, from: Square) {
    let rank = from.rank() as u8 + 1;
    let longest_step = match rank {
        1 | 8 => return,
        2 => 2,
        _ => 1,
    };

    let quiet = |to| ChessMovePattern::quiet(Piece::Pawn, from, to);
    let steps = (1..=longest_step).filter_map(|ranks| from.try_offset(0, ranks)).map(quiet);
    let captures =
        chess::reach(Piece::Pawn, from).map(|to| ChessMovePattern { captures: true, ..quiet(to) });

    for mv in steps.chain(captures) {
        if rank == 7 {
            moves.extend(PROMOTIONS.map(|piece| ChessMovePattern { promotion: Some(piece), ..mv }));
        } else {
            moves.push(mv);
        }
    }
}
