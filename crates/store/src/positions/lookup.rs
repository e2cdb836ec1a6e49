//! Looks up one position in the selected games of a segment.

use std::ops::ControlFlow;

use moveweave_rules::chess::Board;
use moveweave_rules::go::PASS;
use moveweave_rules::{CanonicalPosition, GameMoves, Position, PositionKey};

use super::is_indexed;
use super::visit::{IndexedLine, PositionVisit};
use crate::SelectedSegment;
use crate::search::chess::ChessPositionPattern;
use crate::search::{Prefilter, QueryHit};

/// A position to find among whole games or among the corners of Go games, in any orientation.
#[derive(Debug, Clone)]
pub struct PositionLookup {
    key: PositionKey,
    in_corners: bool,
    /// Whether the position is the usual start of a whole game.
    is_start: bool,
    /// The pattern to search for, if the position is one of chess that no index holds.
    unindexed: Option<ChessPositionPattern>,
}

impl PositionLookup {
    /// Makes the lookup for the position after a game's last move.
    pub fn after(play: GameMoves<'_>, in_corners: bool) -> Self {
        let is_start = !in_corners && play == GameMoves::from_start(play.kind, &[]);
        if play.kind.is_chess() {
            return Self { is_start, ..Self::of_chess(Position::after(play).chess_board()) };
        }
        let key = CanonicalPosition::after(play, true).key;
        Self { key, in_corners, is_start, unindexed: None }
    }

    pub(crate) fn is_start(&self) -> bool {
        self.is_start
    }

    pub(crate) fn of_chess(board: &Board) -> Self {
        let unindexed = (!is_indexed(board)).then(|| ChessPositionPattern::of_board(board));
        Self { key: PositionKey::of_chess(board), in_corners: false, is_start: false, unindexed }
    }
}

impl SelectedSegment<'_> {
    /// Returns every visit to a position, by game, corner and ply. The selected games must all be
    /// of the position's kind.
    pub fn visits(self, lookup: &PositionLookup) -> Vec<PositionVisit> {
        let PositionLookup { key, in_corners, ref unindexed, .. } = *lookup;
        if let Some(pattern) = unindexed {
            return self.search(pattern);
        }
        let index = self.segment().position_index(in_corners);
        index.common_visits(key, self.rows).unwrap_or_else(|| {
            let mut visits = Vec::new();
            for line in index.possible_lines(key, self.rows) {
                self.segment().replay_line(line, in_corners, |own_key, visit| {
                    visits.extend((own_key == key).then_some(visit));
                    ControlFlow::Continue(())
                });
            }
            visits
        })
    }

    /// Returns only the first visit of each game or corner.
    pub fn first_visits(self, lookup: &PositionLookup) -> Vec<PositionVisit> {
        if lookup.is_start && self.segment().positions.games.get().is_none() {
            return self.first_visits_to_the_start(lookup.key);
        }
        let mut visits = self.visits(lookup);
        visits.dedup_by_key(|visit| visit.line);
        visits
    }

    /// Finds the start without the index, so that the explorer's first page need not wait for it.
    fn first_visits_to_the_start(self, start: PositionKey) -> Vec<PositionVisit> {
        let mut visits = Vec::new();
        for row in self.rows.iter() {
            let is_chess = self.segment().moves.play(row).kind.is_chess();
            self.segment().replay_line(IndexedLine::new(row, 0), false, |key, visit| {
                visits.extend((key == start).then_some(visit));
                // A Go board is never empty again after a stone has been played.
                let may_come = is_chess || visit.next() == Some(PASS);
                if key != start && may_come {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        }
        visits
    }

    fn search(self, pattern: &ChessPositionPattern) -> Vec<PositionVisit> {
        let (segment, mut visits) = (self.segment(), Vec::new());
        for row in pattern.possible_rows(segment, self.rows).iter() {
            let summary = || Some(Prefilter { segment, row }.summary());
            let receive = |hit: QueryHit| {
                let next = hit.next.map(|next| next.continuation.mv);
                visits.push(PositionVisit::new(IndexedLine::new(row, 0), hit.ply.into(), next));
                ControlFlow::Continue(())
            };
            _ = pattern.find(segment.moves.play(row), summary, || None, u16::MAX.into(), receive);
        }
        visits
    }
}
