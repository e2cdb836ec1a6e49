//! The features of a chess move. Black's moves are seen with the ranks mirrored.

mod attacks;

use moveweave_network::{ChessPatternCatalogue, Node, Pattern, PatternCatalogue};
use moveweave_rules::chess::{self, BitBoard, Board, Piece, Square};
use moveweave_rules::{Color, GameMoves, Move, Position, PositionKey};

use self::attacks::{AttackMap, exchange, victim};
use crate::predict::features::{
    FeatureCategory, FirstStageChance, MoveFeatureExtractor, MoveFeatureSink, SCREEN_FEATURES,
    class, flag, log_bin, nested, up_to,
};

/// An upper bound on the nodes in the catalogue of chess moves. The last node stands for no move.
const NODES: u32 = 1 << 14;
/// The number of cases of a feature for a piece: the six types, and none.
const PIECES: u32 = 7;

#[derive(Clone, Copy)]
struct RecentChessMove {
    node: Node,
    to: Option<Square>,
    captured: Option<Piece>,
}

/// What a model knows of the moves that led to a chess position.
#[derive(Clone, Copy)]
pub struct ChessMoveHistory {
    /// The last three moves, the latest first.
    recent: [RecentChessMove; 3],
    /// The number of plies before a set-up position, by the move number of its FEN.
    plies_before_start: u32,
}

impl ChessMoveHistory {
    /// Returns the history before a game's first move.
    pub fn before(play: GameMoves<'_>) -> Self {
        let full_moves = play.move_number(0).saturating_sub(1) as u32;
        Self {
            recent: [RecentChessMove { node: NODES - 1, to: None, captured: None }; 3],
            plies_before_start: 2 * full_moves + u32::from(play.first_player == Color::Black),
        }
    }

    /// Plays a legal move in `position`, which these moves must have led to, and records it.
    pub fn play(&mut self, position: &mut Position, mv: Move) {
        let board = position.chess_board();
        let played = RecentChessMove {
            node: catalogue().node_on(board, position.to_move(), mv),
            to: Some(chess::destination(mv)),
            captured: victim(board, mv),
        };
        self.recent = [played, self.recent[0], self.recent[1]];
        position.play(mv);
    }
}

/// A chess position as the side to move sees it.
pub struct ChessFeatureExtractor<'a> {
    board: &'a Board,
    recent: &'a [RecentChessMove; 3],
    catalogue: &'static ChessPatternCatalogue,
    mover: Color,
    ours: AttackMap,
    theirs: AttackMap,
    /// The number of pieces on the board, not counting pawns and kings.
    phase: u32,
    ply: u32,
    key: u64,
}

impl<'a> ChessFeatureExtractor<'a> {
    pub fn new(position: &'a Position, history: &'a ChessMoveHistory) -> Self {
        let board = position.chess_board();
        let mover = position.to_move();
        let pawns = [mover, !mover].map(|side| board.squares_of(side, Piece::Pawn));
        Self {
            board,
            recent: &history.recent,
            catalogue: catalogue(),
            mover,
            ours: AttackMap::of(board, mover),
            theirs: AttackMap::of(board, !mover),
            phase: (board.occupied() - pawns[0] - pawns[1]).len().saturating_sub(2),
            ply: history.plies_before_start + position.ply() as u32,
            key: PositionKey::of_chess(board).0,
        }
    }

    fn node(&self, mv: Move) -> Node {
        self.catalogue.node_on(self.board, self.mover, mv)
    }

    fn square(&self, square: Square) -> FeatureCategory {
        class(self.seen(square.bitboard()).trailing_zeros(), 64)
    }

    /// Returns the bits of some squares, flipped so that the mover's back rank comes first.
    fn seen(&self, squares: BitBoard) -> u64 {
        if self.mover == Color::White { squares.0 } else { squares.0.swap_bytes() }
    }

    fn king(&self, side: Color) -> Square {
        self.board.squares_of(side, Piece::King).next_square().unwrap_or(Square::A1)
    }

    fn pawns(&self, side: Color) -> u64 {
        self.seen(self.board.squares_of(side, Piece::Pawn))
    }

    /// Returns a feature for a square's cheapest enemy attacker, and whether the mover guards it.
    fn danger(&self, square: Square) -> FeatureCategory {
        piece(self.theirs.cheapest(square)).and(flag(self.ours.all.has(square)))
    }

    /// Returns a feature for the king's distance from an earlier move's destination to `square`.
    fn distance(&self, back: usize, square: Square) -> FeatureCategory {
        up_to(self.recent[back].to.map_or(8, |to| king_steps(to, square)), 9)
    }

    /// Returns a hash of the pieces that stand on some squares.
    fn contents(&self, squares: BitBoard) -> u64 {
        let pieces =
            Piece::ALL.into_iter().flat_map(|piece| [(self.mover, piece), (!self.mover, piece)]);
        pieces.fold(0, |hash, (side, piece)| {
            let found = self.seen(self.board.squares_of(side, piece) & squares);
            (hash ^ found ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(7)
        })
    }
}

impl MoveFeatureExtractor for ChessFeatureExtractor<'_> {
    fn screen_features(&self, mut visit: impl FnMut(Move, [FeatureCategory; SCREEN_FEATURES])) {
        for mv in self.board.legal_moves() {
            let [from, to] = [chess::origin(mv), chess::destination(mv)];
            let moving = piece(Some(self.board.moving_piece(mv)));
            let taken = piece(victim(self.board, mv));
            let answers = self.distance(0, to).and(flag(self.recent[0].captured.is_some()));
            visit(
                mv,
                [
                    class(self.node(mv), NODES),
                    moving.and(taken).and(self.danger(to)),
                    moving.and(self.danger(from)),
                    gain(exchange(self.board, mv)).and(answers),
                    moving.and(up_to(self.phase, 15)),
                    moving.and(self.square(to)).and(up_to(self.phase / 4, 4)),
                ],
            );
        }
    }

    fn ranker_features(
        &self,
        mv: Move,
        screened: FirstStageChance,
        out: &mut impl MoveFeatureSink,
    ) {
        let Self { board, mover, .. } = *self;
        let [from, to] = [chess::origin(mv), chess::destination(mv)];
        let moving = board.moving_piece(mv);
        let node = self.node(mv);
        let mut after = *board;
        after.replay(mv);
        let ours = AttackMap::of(&after, mover);
        let theirs = AttackMap::of(&after, !mover);
        let reach = attacks::reach(&after, to);
        let targets = attacks::pieces_of(&after, !mover) & reach;
        let material = attacks::material(board, mover) - attacks::material(board, !mover);

        let classes = [
            class(node, NODES),
            screened.own_class(),
            screened.best_class(),
            piece(Some(moving)).and(self.square(from)),
            piece(Some(moving)).and(self.square(to)),
            piece(victim(board, mv)).and(piece(chess::promotion(mv))),
            gain(exchange(board, mv)),
            self.danger(from),
            piece(theirs.cheapest(to)).and(flag(ours.all.has(to))),
            self.distance(0, to),
            self.distance(1, from),
            self.distance(2, to),
            piece(self.recent[0].captured),
            up_to(self.phase, 15),
            up_to(log_bin(self.ply / 4), 7).and(flag(mover == Color::White)),
            gain(material),
            self.square(self.king(mover)),
            self.square(self.king(!mover)),
            class(king_steps(to, self.king(!mover)), 8),
            class(king_steps(from, self.king(!mover)), 8),
            flag(ours.all.has(self.king(!mover))).and(flag(self.theirs.all.has(self.king(mover)))),
            loss(self.theirs.threat(board, &self.ours)).and(loss(theirs.threat(&after, &ours))),
            loss(self.ours.threat(board, &self.theirs)).and(loss(ours.threat(&after, &theirs))),
            up_to(reach.len(), 16),
            up_to(attacks::reach(board, from).len(), 16),
            up_to(targets.len(), 4).and(up_to((targets - theirs.all).len(), 3)),
            change(self.ours.mobility, ours.mobility),
            change(self.theirs.mobility, theirs.mobility),
            attacks::pawns_on_file(&after, mover, to),
            attacks::pawns_on_file(board, mover, from),
        ];

        let node = u64::from(node);
        let [our_pawns, their_pawns] = [self.pawns(mover), self.pawns(!mover)];
        let files = self.seen(to.file().bitboard() | to.file().adjacent());
        let our_pieces = self.contents(attacks::pieces_of(board, mover));
        let structure = [
            nested(node, [our_pawns & files, their_pawns & files, 0, 0, 0])[1],
            our_pawns,
            their_pawns,
            our_pieces,
            self.key,
        ];
        let [near_to, near_from] = [to, from].map(attacks::neighbours);
        let surroundings = [
            node ^ self.contents(to.bitboard() | reach & board.occupied()),
            self.contents(near_to),
            self.contents(near_from),
            self.contents(near_to.into_iter().fold(near_to, |all, s| all | attacks::neighbours(s))),
            self.key,
        ];
        out.describe(classes, [nested(1, structure), nested(2, surroundings)]);
    }

    fn network_features(&self, mv: Move, communities: &[u8], out: &mut impl MoveFeatureSink) {
        let node = self.node(mv);
        let [last, own, third] = self.recent.map(|played| played.node);
        let community =
            |node: Node| class(communities.get(node as usize).copied().unwrap_or(0), 64);
        let classes = [
            class(node, NODES),
            class(last, NODES),
            class(own, NODES),
            community(node),
            community(last),
            community(own),
        ];

        let link = |source: Node| u64::from(source) << 32 | u64::from(node);
        let [last, own, third] = [last, own, third].map(link);
        let piece = |back: usize| self.recent[back].captured.map_or(6, |piece| piece as u64);
        let from_last = [last, piece(0), own, piece(1), third];
        let from_own = [own, piece(1), third, last, piece(0)];
        out.describe(classes, [nested(1, from_last), nested(2, from_own)]);
    }
}

fn piece(piece: Option<Piece>) -> FeatureCategory {
    up_to(piece.map_or(PIECES, |piece| piece as u32), PIECES)
}

/// Returns a feature for a gain in pawns, from losing five or more to winning nine or more.
fn gain(pawns: i32) -> FeatureCategory {
    up_to((pawns + 5).max(0) as u32, 15)
}

/// Returns a feature for a loss: none, a pawn, the exchange, a minor piece, a rook, or more.
fn loss(pawns: i32) -> FeatureCategory {
    up_to([1, 2, 3, 4, 6].iter().filter(|&&least| pawns >= least).count() as u32, 6)
}

/// Returns a feature for the change in a number of squares, in steps of two.
fn change(before: u32, after: u32) -> FeatureCategory {
    up_to((after + 12).saturating_sub(before) / 2, 13)
}

fn king_steps(a: Square, b: Square) -> u32 {
    let files = (a.file() as u32).abs_diff(b.file() as u32);
    files.max((a.rank() as u32).abs_diff(b.rank() as u32))
}

fn catalogue() -> &'static ChessPatternCatalogue {
    match Pattern::Move.catalogue() {
        PatternCatalogue::Chess(catalogue) => catalogue,
        PatternCatalogue::Go(_) => unreachable!("`move` is the pattern of chess"),
    }
}
