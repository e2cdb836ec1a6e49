//! Finds the games, or corners, that reach the position on the user's board.

use moveweave_rules::go::{BoardSymmetry, GoCornerRegion, PASS};
use moveweave_rules::{CanonicalPosition, Color, GameKind, GameMoves, Move, PositionKey};
use serde::{Deserialize, Serialize};

use crate::positions::{CornerLineOrigin, PositionLookup, PositionVisit};
use crate::{GameId, SelectedSegment, StoredGame};

/// The position on the user's board, and how games may come to it.
pub struct AskedPosition<'a> {
    play: GameMoves<'a>,
    pub(super) in_corners: bool,
    merges_transpositions: bool,
    canonical: CanonicalPosition,
    /// The lookup, or `None` before the start of a game of Chess960, which every such game has.
    lookup: Option<PositionLookup>,
}

/// A game or a corner, at the first ply at which it has the user's position.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct PositionOccurrence {
    pub game: GameId,
    /// The corner's index in [`GoCornerRegion::usual`], or `None` for a whole game.
    corner: Option<u8>,
    /// The number of the game's or the corner's moves that have been played.
    pub ply: u16,
    /// Whether the game has the user's position with the colours exchanged.
    pub swaps_colors: bool,
    /// The symmetry that turns the line's board into the user's.
    turn: BoardSymmetry,
    /// The line's next move, as it lies on the user's board.
    pub next: Option<Move>,
}

impl<'a> AskedPosition<'a> {
    pub fn new(play: GameMoves<'a>, in_corners: bool, merges_transpositions: bool) -> Self {
        let awaits_its_start = play == GameMoves::from_start(GameKind::Chess960, &[]);
        Self {
            play,
            in_corners,
            merges_transpositions,
            canonical: CanonicalPosition::after(play, true),
            lookup: (!awaits_its_start).then(|| PositionLookup::after(play, in_corners)),
        }
    }

    /// Returns whether this is the usual start of whole games, by any way of reaching it.
    pub(super) fn is_start(&self) -> bool {
        self.lookup.as_ref().is_none_or(PositionLookup::is_start) && self.merges_transpositions
    }

    pub fn awaits_its_start(&self) -> bool {
        self.lookup.is_none()
    }

    /// Returns the side whose gain the next moves show. For the starts of Chess960 that is White.
    pub fn side_to_move(&self) -> Color {
        if self.awaits_its_start() { Color::White } else { self.play.mover(self.play.moves.len()) }
    }

    /// Returns the games or corners of a segment that reach the position, in order.
    pub fn find(&self, segment: SelectedSegment<'_>) -> Vec<PositionOccurrence> {
        let Some(lookup) = &self.lookup else {
            return segment.games().filter_map(PositionOccurrence::before_its_start).collect();
        };
        let visits = segment.first_visits(lookup).into_iter();
        let found = |visit: PositionVisit| PositionOccurrence {
            game: visit.game(segment).id(),
            corner: self.in_corners.then_some(visit.corner()),
            ply: visit.ply(),
            swaps_colors: visit.swaps_colors(),
            turn: BoardSymmetry::default(),
            next: visit.next(),
        };
        let has_the_moves = |visit: &PositionVisit| {
            is_same_chess_line(visit.game(segment).play().until(visit.ply().into()), self.play)
        };
        match self.play.kind.size() {
            None if self.merges_transpositions => visits.map(found).collect(),
            None => visits.filter(has_the_moves).map(found).collect(),
            Some(size) => {
                let turned = |it: PositionVisit| {
                    self.turned_to_the_board(found(it), it.game(segment), it.to_common(), size)
                };
                visits.filter_map(turned).collect()
            }
        }
    }

    /// Returns `None` if the line came by other moves and transpositions are not merged.
    fn turned_to_the_board(
        &self,
        found: PositionOccurrence,
        game: StoredGame<'_>,
        to_common: BoardSymmetry,
        size: u8,
    ) -> Option<PositionOccurrence> {
        let mut line = Vec::new();
        if !self.merges_transpositions {
            if found.cut_corner(game, &mut line).is_none() {
                line.extend_from_slice(game.play().moves);
            }
            line.truncate(found.ply.into());
        }
        let has_the_moves = |turn: BoardSymmetry| {
            line.iter().map(|&mv| turn.apply(mv, size)).eq(self.play.moves.iter().copied())
        };
        let turns = self.canonical.to_common.iter().map(|own| to_common.then(own.inverse()));
        let suited = turns.filter(|&turn| self.merges_transpositions || has_the_moves(turn));
        let turn = BoardSymmetry::naming(suited, found.next, size)?;
        Some(PositionOccurrence { turn, next: found.next.map(|mv| turn.apply(mv, size)), ..found })
    }
}

impl PositionOccurrence {
    /// Returns a game of Chess960 at the root of its tree, where its start is the next move.
    fn before_its_start(game: StoredGame<'_>) -> Option<Self> {
        let next = Some(game.start().chess960_start()?.as_move());
        let turn = BoardSymmetry::default();
        Some(Self { game: game.id(), corner: None, ply: 0, swaps_colors: false, turn, next })
    }

    /// Returns the colour in the game of a side on the user's board.
    #[inline]
    pub fn color_in_game(&self, side: Color) -> Color {
        if self.swaps_colors { !side } else { side }
    }

    /// Returns the number of the game's moves that have been played, and the symmetry that turns
    /// the game's board into the user's.
    pub fn ply_and_turn_in(&self, game: StoredGame<'_>) -> (usize, BoardSymmetry) {
        let mut line = Vec::new();
        let Some(origin) = self.cut_corner(game, &mut line) else {
            return (self.ply.into(), self.turn);
        };
        let ply = usize::from(self.ply).checked_sub(1).and_then(|last| {
            // A pass has the number of the next stone in the corner, which is not yet played.
            let next_stones = usize::from(line.get(last) == Some(&PASS));
            origin.ply_in_game(game.play(), last)?.checked_sub(next_stones)
        });
        (ply.unwrap_or(0), origin.turn.then(self.turn))
    }

    /// Puts the corner's moves into `line`, unless this is a whole game.
    fn cut_corner(&self, game: StoredGame<'_>, line: &mut Vec<Move>) -> Option<CornerLineOrigin> {
        let index = usize::from(self.corner?);
        let corner = GoCornerRegion::usual(game.kind().size()?)?[index];
        CornerLineOrigin::cut(game.play(), corner, true, usize::MAX, line).ok()
    }
}

/// Returns whether two games of chess have the same start and the same moves.
fn is_same_chess_line(a: GameMoves<'_>, b: GameMoves<'_>) -> bool {
    let set_up = |play: GameMoves<'_>| {
        play.chess_start.filter(|_| play.has_setup()).map(PositionKey::of_start)
    };
    a.line().eq(b.line()) && set_up(a) == set_up(b)
}
