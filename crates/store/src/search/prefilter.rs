//! Keeps what one replay of stored games reveals, to speed up searches. No answer depends on it.

use std::sync::OnceLock;

use super::chess::{ChessPrefilterColumns, ChessPrefilterRow, NamedOpeningPly, last_named};
use super::go::{CapturedStone, list_captures};
use crate::columns::{Column, ListColumn, columns};
use crate::segment::Segment;

/// The entry of [`PrefilterColumns::openings`] for a game without a named position.
const UNNAMED: [u16; 2] = [0, u16::MAX];

columns! {
    /// The prefilter of one segment's games. In memory each column is built on first use.
    #[derive(Default)]
    pub(crate) struct PrefilterColumns {
        captures: OnceLock<ListColumn<CapturedStone>>,
        summaries: OnceLock<ChessPrefilterColumns>,
        /// The ply and the index of each game's last named opening.
        openings: OnceLock<Column<[u16; 2]>>,
    }
}

impl Segment {
    /// Builds all columns of the prefilter that are missing.
    pub(crate) fn build_prefilter(&self) {
        self.captures();
        self.chess_summaries();
        self.openings();
    }

    #[inline]
    fn captures(&self) -> &ListColumn<CapturedStone> {
        self.prefilter.captures.get_or_init(|| ListColumn::of(self.plays(), list_captures))
    }

    /// Returns the summaries of all games, or of none if the segment has no game of chess.
    #[inline]
    pub(crate) fn chess_summaries(&self) -> &ChessPrefilterColumns {
        self.prefilter.summaries.get_or_init(|| {
            let has_chess = self.has_kind(|kind| kind.is_chess());
            ChessPrefilterColumns::of(self.plays().take_while(|_| has_chess))
        })
    }

    #[inline]
    fn openings(&self) -> &Column<[u16; 2]> {
        self.prefilter.openings.get_or_init(|| {
            let named = self.plays().map(last_named);
            named.map(|named| named.map_or(UNNAMED, |it| [it.ply, it.opening])).collect()
        })
    }
}

/// The stored facts of one game: captures in Go, and a summary and an opening in chess.
#[derive(Clone, Copy)]
pub struct Prefilter<'a> {
    pub(crate) segment: &'a Segment,
    pub(crate) row: usize,
}

impl<'a> Prefilter<'a> {
    pub(crate) fn captures(self) -> &'a [CapturedStone] {
        self.segment.captures().get(self.row)
    }

    pub(crate) fn summary(self) -> ChessPrefilterRow<'a> {
        ChessPrefilterRow { all: self.segment.chess_summaries(), game: self.row }
    }

    pub(crate) fn opening(self) -> Option<NamedOpeningPly> {
        let entry @ [ply, opening] = self.segment.openings().get(self.row);
        (entry != UNNAMED).then_some(NamedOpeningPly { ply, opening })
    }
}
