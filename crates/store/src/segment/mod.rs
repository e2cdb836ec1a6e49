//! A run of games in columns, which is the unit of a store and of a corpus's index.

mod builder;
mod moves;
mod row_set;
mod stored_game;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use moveweave_rules::{GameKind, GameMoves, PackedHeaders};

pub(crate) use self::builder::SegmentBuilder;
use self::moves::StoredMoveColumns;
pub(crate) use self::row_set::RowSet;
pub use self::stored_game::StoredGame;
use crate::columns::{Column, IntegerColumn, ListColumn, TextColumn, columns};
use crate::copies::StoredSignature;
use crate::positions::PositionIndexes;
use crate::search::PrefilterColumns;

/// The most games in a segment. A row and one of four corners then fit in 16 bits.
pub(crate) const SEGMENT_GAMES: usize = 1 << 14;
/// The value in [`GameOutline::names`] for a side without a name.
pub(crate) const NO_NAME: u16 = u16::MAX;

/// What the statistics of a position need to know about a game, which they read side by side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GameOutline {
    pub headers: PackedHeaders,
    /// For each side, an index into [`Segment::names`].
    pub names: [u16; 2],
}

columns! {
    /// Consecutive games of a store, which never change. A segment refers to no other segment.
    ///
    /// A condition or a search reads only the columns that it needs.
    pub(crate) struct Segment {
        pub moves: StoredMoveColumns,
        pub outlines: Column<GameOutline>,
        /// For each game, an index into `distinct_other_headers`.
        other_headers: IntegerColumn,
        /// The typed headers that an outline lacks, as `GameHeaders::to_bytes` packs them.
        distinct_other_headers: Column<[u8; 21]>,
        /// The texts of each distinct player: the name as written, and the name as it is shown.
        pub names: Column<[u32; 2]>,
        /// All texts of the segment. The other columns hold their numbers.
        pub texts: TextColumn,
        files: IntegerColumn,
        game_indices: IntegerColumn,
        /// The text of each game's event plus 1, or 0 if the game has none.
        events: IntegerColumn,
        /// For each game, an index into `distinct_identities`.
        identities: IntegerColumn,
        distinct_identities: Column<[u8; 20]>,
        /// For each game, an index into `distinct_tag_names`. Most games of a file share one list.
        tag_names: IntegerColumn,
        distinct_tag_names: ListColumn<u32>,
        /// For each game, the index of its first value in `tag_values`.
        tag_starts: IntegerColumn,
        tag_values: IntegerColumn,
        /// The packed notes of each game.
        notes: ListColumn<u8>,

        // The remaining columns follow from the others. In memory they are made on first use.
        /// The signatures of the games that can have a copy, sorted.
        pub signatures: OnceLock<Column<StoredSignature>>,
        pub prefilter: PrefilterColumns,
        pub positions: PositionIndexes,
    }
}

impl Segment {
    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    /// Returns every game's start and moves, by row.
    pub fn plays(&self) -> impl Iterator<Item = GameMoves<'_>> + Clone {
        (0..self.len()).map(|row| self.moves.play(row))
    }

    pub fn has_kind(&self, is_wanted: impl Fn(GameKind) -> bool) -> bool {
        self.moves.kinds().any(|(kind, _)| is_wanted(kind))
    }
}
