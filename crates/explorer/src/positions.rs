//! Finds the games, or corners, that reach the position on the user's board.

use moveweave_rules::go::{BoardSymmetry, GoCornerRegion};
use moveweave_rules::{CanonicalPosition, Color, GameKind, GameMoves, Move, PositionKey};
use moveweave_store::positions::{CornerLineOrigin, PositionLookup, PositionVisit};
use moveweave_store::{SelectedSegment, StoredGame};

/// The position on the user's board, and how games may come to it.
pub struct AskedPosition<'a> {
    play: GameMoves<'a>,
    in_corners: bool,
    merges_transpositions: bool,
    canonical: CanonicalPosition,
    /// The lookup, or `None` before the start of a game of Chess960, which every such game has.
    lookup: Option<PositionLookup>,
}

/// A game or a corner, at the first ply at which it has the user's position.
#[derive(Clone, Copy)]
pub struct PositionOccurrence<'a> {
    pub game: StoredGame<'a>,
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

    pub fn awaits_its_start(&self) -> bool {
        self.lookup.is_none()
    }

    /// Returns the side whose gain the next moves show. For the starts of Chess960 that is White.
    pub fn side_to_move(&self) -> Color {
        if self.awaits_its_start() { Color::White } else { self.play.mover(self.play.moves.len()) }
    }

    /// Gives `receive` the games or corners of a segment that reach the position, in order.
    #[inline]
    pub fn find<'g>(
        &self,
        segment: SelectedSegment<'g>,
        mut receive: impl FnMut(PositionOccurrence<'g>),
    ) {
        match &self.lookup {
            Some(lookup) => segment.first_visits(lookup, |visit| {
                if let Some(occurrence) = self.occurrence(visit) {
                    receive(occurrence);
                }
            }),
            None => {
                segment.games().filter_map(PositionOccurrence::before_its_start).for_each(receive)
            }
        }
    }

    /// Returns `None` if the line came by other moves and transpositions are not merged.
    #[inline(always)]
    fn occurrence<'g>(&self, visit: PositionVisit<'g>) -> Option<PositionOccurrence<'g>> {
        let PositionVisit { game, corner, ply, next, to_common, swaps_colors } = visit;
        let corner = self.in_corners.then_some(corner);
        let turn = BoardSymmetry::default();
        let found = PositionOccurrence { game, corner, ply, swaps_colors, turn, next };
        match self.play.kind.size() {
            None if self.merges_transpositions => Some(found),
            None => is_same_chess_line(game.play().until(ply.into()), self.play).then_some(found),
            Some(size) => self.turned_to_the_board(found, to_common, size),
        }
    }

    fn turned_to_the_board<'g>(
        &self,
        found: PositionOccurrence<'g>,
        to_common: BoardSymmetry,
        size: u8,
    ) -> Option<PositionOccurrence<'g>> {
        let mut line = Vec::new();
        if !self.merges_transpositions {
            if found.cut_corner(&mut line).is_none() {
                line.extend_from_slice(found.game.play().moves);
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

impl<'a> PositionOccurrence<'a> {
    /// Returns a game of Chess960 at the root of its tree, where its start is the next move.
    fn before_its_start(game: StoredGame<'a>) -> Option<Self> {
        let next = Some(game.start().chess960_start()?.as_move());
        let turn = BoardSymmetry::default();
        Some(Self { game, corner: None, ply: 0, swaps_colors: false, turn, next })
    }

    /// Returns the colour in the game of a side on the user's board.
    #[inline]
    pub fn color_in_game(&self, side: Color) -> Color {
        if self.swaps_colors { !side } else { side }
    }

    /// Returns the number of the game's moves that have been played, and the symmetry that turns
    /// the game's board into the user's.
    pub fn ply_and_turn_in_game(&self) -> (usize, BoardSymmetry) {
        let Some(origin) = self.cut_corner(&mut Vec::new()) else {
            return (self.ply.into(), self.turn);
        };
        let last = usize::from(self.ply).checked_sub(1);
        let ply = last.and_then(|index| origin.ply_in_game(self.game.play(), index));
        (ply.unwrap_or(0), origin.turn.then(self.turn))
    }

    /// Puts the corner's moves into `line`, unless this is a whole game.
    fn cut_corner(&self, line: &mut Vec<Move>) -> Option<CornerLineOrigin> {
        let index = usize::from(self.corner?);
        let corner = GoCornerRegion::usual(self.game.kind().size()?)?[index];
        CornerLineOrigin::cut(self.game.play(), corner, true, usize::MAX, line).ok()
    }
}

/// Returns whether two games of chess have the same start and the same moves.
fn is_same_chess_line(a: GameMoves<'_>, b: GameMoves<'_>) -> bool {
    let set_up = |play: GameMoves<'_>| {
        play.chess_start.filter(|_| play.has_setup()).map(PositionKey::of_start)
    };
    a.line().eq(b.line()) && set_up(a) == set_up(b)
}
