//! What is kept of each game, to tell without a replay when a pattern could hold in it.
//!
//! Pawns never return home, material changes a few times a game, and a man visits few squares.

use moveweave_rules::chess::{self, BitBoard, Piece, Rank, Square};
use moveweave_rules::{Color, GameKind, GameMoves, Position};

use super::man::{ColoredPiece, Layout};
use super::material::Material;
use crate::search::game_set::GameSet;
use crate::search::lists::Lists;

pub(super) const HOME_SQUARES: usize = 16;
/// Stands for this ply, any later one, and never.
pub(super) const LATE: u8 = u8::MAX;
/// A game is in its opening while so many pawns are at home.
pub(super) const OPENING_PAWNS: usize = 10;

/// The summaries of some games, in columns, as most games are ruled out by the first one read.
pub(crate) struct Summaries {
    /// For each pawn's home square, the ply after which it has left.
    pub(super) departures: Vec<[u8; HOME_SQUARES]>,
    /// For each [`ColoredPiece`] on each square, by [`visit`], the games in which it has moved there.
    pub(super) visitors: Box<[GameSet]>,
    /// The same for the opening alone, which rules out far more games where it applies.
    pub(super) early_visitors: Box<[GameSet]>,
    /// The least of each man that each game has had.
    pub(super) fewest: Vec<Material>,
    pub(super) stages: Lists<Stage>,
}

/// A game's material from one ply until the next capture or promotion.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// The material, and above it as much of the ply as fits.
    packed: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Summary<'a> {
    pub(super) all: &'a Summaries,
    pub(super) game: usize,
}

impl Summaries {
    pub fn of<'a>(games: impl Iterator<Item = GameMoves<'a>>) -> Self {
        let mut departures = Vec::new();
        let mut visitors: Box<[_]> = vec![GameSet::NONE; ColoredPiece::COUNT * Square::NUM].into();
        let mut early_visitors = visitors.clone();
        let stages = Lists::of(games, |play, stages| {
            // A game of Go in the block counts as a game of chess without moves.
            let play = if play.kind == GameKind::Chess {
                play
            } else {
                GameMoves::from_start(GameKind::Chess, &[])
            };
            let course = Course::of(play, stages);
            add_visits(&mut visitors, course.visited, departures.len());
            add_visits(&mut early_visitors, course.visited_early, departures.len());
            departures.push(course.departures);
        });
        let fewest = (0..departures.len()).filter_map(|game| {
            stages.get(game).iter().map(|stage| stage.material()).reduce(Material::least_of)
        });
        Self { fewest: fewest.collect(), departures, visitors, early_visitors, stages }
    }

    #[inline]
    pub fn get(&self, game: usize) -> Summary<'_> {
        Summary { all: self, game }
    }
}

pub(super) fn visit(man: ColoredPiece, square: Square) -> usize {
    man.index() * Square::NUM + square as usize
}

fn add_visits(visitors: &mut [GameSet], visited: Layout, game: usize) {
    for (man, squares) in ColoredPiece::all().zip(visited) {
        squares.into_iter().for_each(|square| visitors[visit(man, square)].insert(game));
    }
}

/// What one game adds to the columns of [`Summaries`].
struct Course {
    departures: [u8; HOME_SQUARES],
    visited: Layout,
    visited_early: Layout,
}

impl Course {
    /// Also appends the game's stages.
    fn of(play: GameMoves<'_>, stages: &mut Vec<Stage>) -> Self {
        let mut position = Position::before(play);
        let mut departures = [LATE; HOME_SQUARES];
        let mut visited = [BitBoard::EMPTY; ColoredPiece::COUNT];
        let mut visited_early = visited;
        let mut at_home = u16::MAX;
        stages.push(Stage::new(0, Material::of(position.chess_board())));

        for (ply, &mv) in (1..).zip(play.moves) {
            let board = position.chess_board();
            let changes_material = board.is_capture(mv) || chess::promotion(mv).is_some();
            let color = board.to_move();
            let piece = chess::promotion(mv).unwrap_or(board.moving_piece(mv));
            position.play(mv);
            let board = position.chess_board();

            // Castling moves a rook too.
            for man in [ColoredPiece { color, piece }, ColoredPiece { color, piece: Piece::Rook }] {
                visited[man.index()] |= man.squares(board);
            }
            if changes_material {
                stages.push(Stage::new(ply, Material::of(board)));
            }
            if at_home.count_ones() as usize >= OPENING_PAWNS {
                visited_early = visited;
            }
            let pawns =
                Color::ALL.iter().map(|&color| homes(color, board.squares_of(color, Piece::Pawn)));
            let left = at_home & !pawns.fold(0, |all, homes| all | homes);
            if left != 0 {
                // A pawn that captures never lands on a home square, so one leaves at a time.
                departures[left.trailing_zeros() as usize] = u8::try_from(ply).unwrap_or(LATE);
                at_home ^= left;
            }
        }
        Self { departures, visited, visited_early }
    }
}

/// A bit for each home square of this side's pawns that is among `squares`.
#[inline]
pub(super) fn homes(color: Color, squares: BitBoard) -> u16 {
    let ranks = squares.0.to_le_bytes();
    match color {
        Color::White => ranks[Rank::Second as usize].into(),
        Color::Black => u16::from(ranks[Rank::Seventh as usize]) << 8,
    }
}

impl Stage {
    /// Stands for this ply and any later one.
    pub(super) const LATE: usize = (1 << (64 - Material::BITS)) - 1;

    fn new(ply: usize, material: Material) -> Self {
        Self { packed: material.0 | (ply.min(Self::LATE) as u64) << Material::BITS }
    }

    #[inline]
    pub(super) fn material(self) -> Material {
        Material(self.packed & ((1 << Material::BITS) - 1))
    }

    #[inline]
    pub(super) fn ply(self) -> usize {
        (self.packed >> Material::BITS) as usize
    }
}
