//! A player's lines, and the moves that are made in them again and again.

use std::sync::Arc;

use foldhash::HashSet;
use moveweave_engines::external::GameMove;
use moveweave_numerics::Proportion;
use moveweave_openings::{GameIdAndColor, LineAndPly, LineId, Lines, ReferencePositionStats};
use moveweave_rules::go::PASS;
use moveweave_rules::{CanonicalPosition, Color, GameMoves, Move, PositionKey};
use moveweave_store::GameId;
use rayon::prelude::*;

/// The lines of whole games or of corners in which the player had a side.
pub(crate) struct PlayerLines {
    pub lines: Arc<Lines>,
    /// Each of those lines with the player's side of it, the latest first.
    pub sides: Vec<(LineId, Color)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WhoseMoves {
    Player,
    Opponent,
}

/// A move in one line, with its position in canonical form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MoveInLine {
    key: PositionKey,
    common_move: Move,
    /// The index of the line in [`PlayerLines::sides`].
    recency: usize,
    place: LineAndPly,
}

/// A position, by any order of moves, with a move that was made there in some games.
#[derive(Debug, Clone)]
pub struct RepeatedMove {
    pub lines: Arc<Lines>,
    pub key: PositionKey,
    /// The move in the position's canonical orientation.
    pub common_move: Move,
    /// The place before the move in each of its games, the latest first.
    pub places: Vec<LineAndPly>,
    /// The one of the `places` whose order of moves and orientation are shown.
    pub example: LineAndPly,
    /// The number of games in which the same player had the move in this position.
    pub chances: usize,
    /// The lines with the move, of those with the position. A game of Go may have it in several
    /// corners, each of which counts here, as it does in a reference.
    pub share_of_lines: Proportion,
    /// What a reference plays in the position, if it has the position.
    pub reference: Option<ReferenceChoice>,
}

#[derive(Debug, Clone, Copy)]
pub struct ReferenceChoice {
    /// The reference's games with the same move, of those that go on from the position.
    pub same_move: Proportion,
    /// The most played move in canonical orientation, and its share.
    pub main_move: (Move, Proportion),
}

impl PlayerLines {
    pub fn new(lines: Arc<Lines>, is_player: impl Fn(GameIdAndColor) -> bool) -> Self {
        let all = lines.numbers().flat_map(|line| Color::ALL.iter().map(move |&side| (line, side)));
        let mut sides =
            Vec::from_iter(all.filter(|&(line, side)| is_player(lines.played_side(line, side))));
        sides.sort_by_cached_key(|&(line, _)| lines.recency(line));
        Self { lines, sides }
    }

    /// Returns the player's games with the player's colour, the latest first.
    pub fn games(&self) -> impl Iterator<Item = GameIdAndColor> + Clone {
        self.sides.iter().map(|&(line, side)| self.lines.played_side(line, side))
    }

    /// Returns the moves within `depth` plies that have `fewest` games, the commonest first. Only
    /// positions for which `is_sought` holds are looked at.
    pub fn repeated_moves(
        &self,
        whose: WhoseMoves,
        depth: usize,
        fewest: usize,
        is_sought: &(dyn Fn(PositionKey) -> bool + Sync),
    ) -> Vec<RepeatedMove> {
        let all = (0..self.sides.len()).into_par_iter();
        let all = all.flat_map_iter(|recency| self.moves_in(recency, whose, depth));
        let mut all: Vec<_> = all.filter(|it| is_sought(it.key)).collect();
        all.par_sort_unstable();

        let lines_of = |moves: &[MoveInLine]| {
            HashSet::from_iter(moves.iter().map(|it| it.recency)).len() as u64
        };
        let mut repeated = Vec::new();
        for of_position in all.chunk_by(|a, b| a.key == b.key).filter(|it| it.len() >= fewest) {
            let mut games = Vec::from_iter(of_position.iter().map(|it| self.game_of(it.place)));
            games.sort_unstable();
            games.dedup();
            for of_move in of_position.chunk_by(|a, b| a.common_move == b.common_move) {
                let mut places = Vec::from_iter(of_move.iter().map(|it| it.place));
                places.dedup_by_key(|place| self.game_of(*place));
                let MoveInLine { key, common_move, .. } = of_move[0];
                // In a corner, a pass stands for any move elsewhere, at any later time.
                if places.len() >= fewest && !(self.lines.are_corners() && common_move == PASS) {
                    repeated.push(RepeatedMove {
                        lines: self.lines.clone(),
                        key,
                        common_move,
                        example: self.lines.commonest_order(&places),
                        places,
                        chances: games.len(),
                        share_of_lines: Proportion {
                            count: lines_of(of_move),
                            of: lines_of(of_position),
                        },
                        reference: None,
                    });
                }
            }
        }
        repeated.sort_by_key(RepeatedMove::commonest_first);
        repeated
    }

    fn game_of(&self, place: LineAndPly) -> GameId {
        self.lines.game(place.line)
    }

    /// Returns the moves of one side of a line. A corner's line ends with a move elsewhere.
    fn moves_in(
        &self,
        recency: usize,
        whose: WhoseMoves,
        depth: usize,
    ) -> impl Iterator<Item = MoveInLine> {
        let (lines, (line, own)) = (&*self.lines, self.sides[recency]);
        let mover = if whose == WhoseMoves::Player { own } else { !own };
        let play = lines.as_played(line);
        let moves = play.moves.iter().copied().chain(lines.are_corners().then_some(PASS));
        let first = usize::from(lines.are_corners() && lines.is_setup(line, 0));

        let steps = (0..=u16::MAX).zip(lines.replay(line).zip(moves)).take(depth).skip(first);
        steps.filter(move |&(ply, _)| play.mover(ply.into()) == mover).map(
            move |(ply, (position, mv))| MoveInLine {
                key: position.key,
                common_move: position.to_common.common_move(play.kind, mv),
                recency,
                place: LineAndPly { line, ply },
            },
        )
    }
}

impl RepeatedMove {
    pub fn games(&self) -> usize {
        self.places.len()
    }

    pub(crate) fn commonest_first(&self) -> impl Ord + use<> {
        (std::cmp::Reverse(self.games()), self.example.ply, self.key, self.common_move)
    }

    /// Returns the example's line up to the position.
    pub fn before(&self) -> GameMoves<'_> {
        self.lines.until(self.example)
    }

    /// Returns the move as the example has it.
    pub fn played(&self) -> Move {
        self.lines.next_move(self.example).expect("a repeated move follows its place")
    }

    /// Returns the side of the line that makes the move.
    pub fn side(&self) -> Color {
        self.before().mover(self.example.ply.into())
    }

    /// Returns the move at one of the places as a move of its game.
    pub fn in_game(&self, place: LineAndPly) -> GameMove {
        let after = self.lines.game_ply_at(LineAndPly { ply: place.ply + 1, ..place });
        GameMove { game: self.lines.game(place.line), index: after - 1 }
    }

    pub(crate) fn position_at(&self, place: LineAndPly) -> CanonicalPosition {
        CanonicalPosition::after(self.lines.until(place), self.lines.is_folded())
    }

    /// Turns a move from the canonical orientation to that of the example.
    pub fn as_shown(&self, common_move: Move) -> Move {
        self.position_at(self.example).to_common.own_move(self.lines.kind(), common_move)
    }

    /// Turns some moves from the board of a place's game to the board of its line.
    pub fn turned_from_game(&self, place: LineAndPly, moves: &[Move]) -> Vec<Move> {
        let (turn, size) = (self.lines.turn_from_game(place.line), self.lines.kind().size());
        moves.iter().map(|&mv| size.map_or(mv, |size| turn.apply(mv, size))).collect()
    }

    pub(crate) fn look_up_in(&mut self, reference: &ReferencePositionStats) {
        let moves = reference.moves_at(self.key);
        let of = moves.iter().map(|it| it.results.games).sum();
        let same = moves.iter().find(|it| it.mv == self.common_move);
        self.reference = moves.first().map(|main| ReferenceChoice {
            same_move: Proportion { count: same.map_or(0, |it| it.results.games), of },
            main_move: (main.mv, Proportion { count: main.results.games, of }),
        });
    }
}
