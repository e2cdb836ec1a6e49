//! What is kept of each game, to tell without a replay when a pattern could hold in it.
//!
//! Pawns never return home, material changes a few times a game, and a man visits few squares.

use std::ops::Range;

use moveweave_rules::chess::{self, BitBoard, Board, Piece, Rank, Square};
use moveweave_rules::{Color, Move};

use super::Man;
use super::material::{Material, MaterialRange};
use crate::game_set::GameSet;
use crate::index::Lists;

const HOME_SQUARES: usize = 16;
/// Stands for this ply, any later one, and never.
const LATE: u8 = u8::MAX;
/// Plies that no game reaches.
const END: usize = usize::MAX;
/// So many take less time to replay than a game's material takes to come from memory.
const PLIES_SOONER_REPLAYED: usize = 24;

/// The summaries of some games, in columns, as most games are ruled out by the first one read.
pub(crate) struct Summaries {
    /// For each pawn's home square, the ply after which it has left.
    departures: Vec<[u8; HOME_SQUARES]>,
    /// For each [`Man`] on each square, by [`visit`], the games in which it has moved there.
    visitors: Box<[GameSet]>,
    /// The least of each man that each game has had.
    fewest: Vec<Material>,
    stages: Lists<Stage>,
}

/// A game's material from one ply until the next capture or promotion.
#[derive(Clone, Copy)]
struct Stage {
    /// The material, and above it as much of the ply as fits.
    packed: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Summary<'a> {
    all: &'a Summaries,
    game: usize,
}

/// What a pattern asks of a [`Summary`].
#[derive(Debug, Clone)]
pub(crate) struct Screen {
    /// For each home square, all ones if its pawn must have left.
    gone: [u8; HOME_SQUARES],
    /// For each, 0 if its pawn must be there, and else all ones.
    may_leave: [u8; HOME_SQUARES],
    /// Each man on a square that it must stand on, by [`visit`]. Its starting squares are left out.
    visits: Vec<usize>,
    material: MaterialRange,
}

impl Summaries {
    pub fn of<'a>(games: impl Iterator<Item = &'a [Move]>) -> Self {
        let mut departures = Vec::new();
        let mut visitors: Box<[_]> = vec![GameSet::NONE; Man::COUNT * Square::NUM].into();
        let stages = Lists::of(games, |moves, stages| {
            let (left_at, visited) = follow(moves, stages);
            for (man, squares) in Man::all().zip(visited) {
                for square in squares {
                    visitors[visit(man, square)].insert(departures.len());
                }
            }
            departures.push(left_at);
        });
        let fewest = (0..departures.len()).filter_map(|game| {
            stages.get(game).iter().map(|stage| stage.material()).reduce(Material::least_of)
        });
        Self { fewest: fewest.collect(), departures, visitors, stages }
    }

    #[inline]
    pub fn get(&self, game: usize) -> Summary<'_> {
        Summary { all: self, game }
    }
}

fn visit(man: Man, square: Square) -> usize {
    man.index() * Square::NUM + square as usize
}

/// Appends a game's stages, and gives its departures and the squares that each man has moved to.
fn follow(moves: &[Move], stages: &mut Vec<Stage>) -> ([u8; HOME_SQUARES], [BitBoard; Man::COUNT]) {
    let mut board = Board::START;
    let mut departures = [LATE; HOME_SQUARES];
    let mut visited = [BitBoard::EMPTY; Man::COUNT];
    let mut at_home = u16::MAX;
    stages.push(Stage::new(0, Material::of(&board)));

    for (ply, &mv) in (1..).zip(moves) {
        let changes_material = board.is_capture(mv) || chess::promotion(mv).is_some();
        let color = board.to_move();
        let piece = chess::promotion(mv).unwrap_or(board.moving_piece(mv));
        board.replay(mv);

        // Castling moves a rook too.
        for man in [Man { color, piece }, Man { color, piece: Piece::Rook }] {
            visited[man.index()] |= man.squares(&board);
        }
        if changes_material {
            stages.push(Stage::new(ply, Material::of(&board)));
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
    (departures, visited)
}

/// A bit for each home square of this side's pawns that is among `squares`.
#[inline]
fn homes(color: Color, squares: BitBoard) -> u16 {
    let ranks = squares.0.to_le_bytes();
    match color {
        Color::White => ranks[Rank::Second as usize].into(),
        Color::Black => u16::from(ranks[Rank::Seventh as usize]) << 8,
    }
}

impl Stage {
    /// Stands for this ply and any later one.
    const LATE: usize = (1 << (64 - Material::BITS)) - 1;

    fn new(ply: usize, material: Material) -> Self {
        Self { packed: material.0 | (ply.min(Self::LATE) as u64) << Material::BITS }
    }

    #[inline]
    fn material(self) -> Material {
        Material(self.packed & ((1 << Material::BITS) - 1))
    }

    #[inline]
    fn ply(self) -> usize {
        (self.packed >> Material::BITS) as usize
    }
}

impl Screen {
    pub const OPEN: Self = Self {
        gone: [0; HOME_SQUARES],
        may_leave: [u8::MAX; HOME_SQUARES],
        visits: Vec::new(),
        material: MaterialRange::ANY,
    };

    pub fn require_material(&mut self, range: MaterialRange) {
        self.material = self.material.and(range);
    }

    /// This man must stand on these squares, and if `is_exact` on no other.
    pub fn require_squares(&mut self, man: Man, squares: BitBoard, is_exact: bool) {
        self.material = self.material.with_squares(man, squares, is_exact);

        let moved_to = squares - man.squares(&Board::START);
        self.visits.extend(moved_to.into_iter().map(|square| visit(man, square)));

        if man.piece == Piece::Pawn {
            let staying = homes(man.color, squares);
            let gone = if is_exact { homes(man.color, !squares) } else { 0 };
            for home in 0..HOME_SQUARES {
                if staying >> home & 1 == 1 {
                    self.may_leave[home] = 0;
                }
                if gone >> home & 1 == 1 {
                    self.gone[home] = u8::MAX;
                }
            }
        }
    }

    /// The games that a glance does not rule out. It takes a column at a time, the smallest first.
    pub fn possible_games(&self, all: &Summaries) -> GameSet {
        let mut games = GameSet::first(all.departures.len());
        self.visits.iter().for_each(|&visit| games.intersect(&all.visitors[visit]));
        if self.material != MaterialRange::ANY && self.visits.is_empty() {
            games.retain(|game| self.material.allows_fewest(all.fewest[game]));
        }
        games.retain(|game| !self.window_of_pawns(&all.departures[game]).is_empty());
        games
    }

    /// The plies outside which the pattern cannot hold.
    #[inline]
    pub fn window(&self, summary: Summary<'_>) -> Range<usize> {
        let Summary { all, game } = summary;
        let by_pawns = self.window_of_pawns(&all.departures[game]);
        if by_pawns.is_empty() || !self.visits.iter().all(|&visit| all.visitors[visit].has(game)) {
            return 0..0;
        }
        if self.material == MaterialRange::ANY || by_pawns.end <= PLIES_SOONER_REPLAYED {
            return by_pawns;
        }
        if !self.material.allows_fewest(all.fewest[game]) {
            return 0..0;
        }
        let by_material = self.window_of_material(all.stages.get(game));
        by_pawns.start.max(by_material.start)..by_pawns.end.min(by_material.end)
    }

    #[inline]
    fn window_of_pawns(&self, departures: &[u8; HOME_SQUARES]) -> Range<usize> {
        let mut start = 0;
        let mut end = LATE;
        for (home, &ply) in departures.iter().enumerate() {
            start = start.max(ply & self.gone[home]);
            end = end.min(ply | self.may_leave[home]);
        }
        start.into()..if end == LATE { END } else { end.into() }
    }

    #[inline]
    fn window_of_material(&self, stages: &[Stage]) -> Range<usize> {
        let fits = |stage: &Stage| self.material.contains(stage.material());
        let Some(first) = stages.iter().position(fits) else { return 0..0 };
        let last = stages.iter().rposition(fits).unwrap_or(first);
        let end = stages.get(last + 1).map(|stage| stage.ply()).filter(|&ply| ply < Stage::LATE);
        stages[first].ply()..end.unwrap_or(END)
    }
}
