//! Looks up one position in the selected games of a segment.

use std::ops::ControlFlow;

use moveweave_rules::chess::Board;
use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{CanonicalPosition, GameMoves, Move, Position, PositionKey};

use super::index::StoredVisit;
use super::is_indexed;
use crate::search::Prefilter;
use crate::search::chess::ChessPositionPattern;
use crate::{SelectedSegment, StoredGame};

/// A position to find among whole games or among the corners of Go games, in any orientation.
#[derive(Debug, Clone)]
pub struct PositionLookup {
    key: PositionKey,
    in_corners: bool,
    /// The pattern to search for, if the position is one of chess that no index holds.
    unindexed: Option<ChessPositionPattern>,
}

/// A game, or one of its corners, at a ply at which it has a position.
#[derive(Clone, Copy)]
pub struct PositionVisit<'a> {
    pub game: StoredGame<'a>,
    /// The corner's index in `GoCornerRegion::usual`, or 0 for a whole game.
    pub corner: u8,
    /// The number of the game's or the corner's moves that have been played.
    pub ply: u16,
    /// The next move. A corner's line has been moved to the upper right, and folded.
    pub next: Option<Move>,
    /// The symmetry that maps the board to the canonical one of its mirror images.
    pub to_common: BoardSymmetry,
    /// Whether White played first in the corner, whose line is written as if Black had.
    pub swaps_colors: bool,
}

impl PositionLookup {
    /// Makes the lookup for the position after a game's last move.
    pub fn after(play: GameMoves<'_>, in_corners: bool) -> Self {
        if play.kind.is_chess() {
            return Self::of_chess(Position::after(play).chess_board());
        }
        Self { key: CanonicalPosition::after(play, true).key, in_corners, unindexed: None }
    }

    pub(crate) fn of_chess(board: &Board) -> Self {
        let unindexed = (!is_indexed(board)).then(|| ChessPositionPattern::of_board(board));
        Self { key: PositionKey::of_chess(board), in_corners: false, unindexed }
    }
}

impl<'a> SelectedSegment<'a> {
    /// Gives `receive` every visit to a position, by game, corner and ply. The selected games must
    /// all be of the position's kind.
    #[inline]
    pub fn visits(self, lookup: &PositionLookup, mut receive: impl FnMut(PositionVisit<'a>)) {
        let PositionLookup { key, in_corners, ref unindexed } = *lookup;
        let segment = self.segment();
        let is_selected = |line| self.rows.has(StoredVisit::row_and_corner(line).0);
        let mut give = |StoredVisit { line, ply, next, to_common, swaps_colors }| {
            let (row, corner) = StoredVisit::row_and_corner(line);
            let (game, corner) = (self.game(row), corner as u8);
            receive(PositionVisit { game, corner, ply, next, to_common, swaps_colors });
        };

        let mut replayed = Vec::new();
        if let Some(pattern) = unindexed {
            self.search(pattern, &mut replayed);
        } else if let Some(visits) = segment.position_index(in_corners).common_visits(key) {
            return visits.filter(|visit| is_selected(visit.line)).for_each(give);
        } else {
            let lines = segment.position_index(in_corners).possible_lines(key).into_iter();
            for line in lines.filter(|&line| is_selected(line)) {
                let keep = |own_key, visit| replayed.extend((own_key == key).then_some(visit));
                segment.replay_line(line, in_corners, keep);
            }
        }
        replayed.into_iter().for_each(&mut give);
    }

    /// Gives `receive` only the first visit of each game or corner.
    #[inline]
    pub fn first_visits(self, lookup: &PositionLookup, mut receive: impl FnMut(PositionVisit<'a>)) {
        let mut last_line = None;
        self.visits(lookup, |visit| {
            let line = Some((visit.game.id(), visit.corner));
            if std::mem::replace(&mut last_line, line) != line {
                receive(visit);
            }
        });
    }

    /// Builds the index that a lookup among whole games needs, unless the segment has it.
    pub fn index_positions(self) {
        self.segment().position_index(false);
    }

    fn search(self, pattern: &ChessPositionPattern, visits: &mut Vec<StoredVisit>) {
        let segment = self.segment();
        for row in pattern.possible_rows(segment, self.rows).iter() {
            let summary = || Some(Prefilter { segment, row }.summary());
            _ = pattern.find(
                segment.moves.play(row),
                summary,
                || None,
                u16::MAX.into(),
                |hit| {
                    visits.push(StoredVisit {
                        line: StoredVisit::line_of(row, 0),
                        ply: hit.ply,
                        next: hit.next.map(|next| next.continuation.mv),
                        to_common: BoardSymmetry::default(),
                        swaps_colors: false,
                    });
                    ControlFlow::Continue(())
                },
            );
        }
    }
}
