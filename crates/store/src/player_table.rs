//! Numbers the players of a whole store, whose segments each have their own list of names.

use std::sync::Arc;

use moveweave_rules::names::PlayerAliases;
use rayon::prelude::*;

use crate::GameHeaderText;
use crate::columns::{Column, TextColumn, TextColumnBuilder, columns};
use crate::scores::{PlayerKey, player_key};
use crate::segment::Segment;

/// The number of a player in a store. Games with the same name, after aliases, have the same id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StoredPlayerId(u32);

impl StoredPlayerId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

columns! {
    pub(crate) struct PlayerTable {
        /// The name under which each player is shown.
        names: TextColumn,
        /// The hash of each of those names, which saves reading the name to score a game.
        keys: Column<PlayerKey>,
        /// For each segment, the player of each of its names.
        ids_by_segment: Vec<Column<u32>>,
    }
}

impl PlayerTable {
    /// Numbers the players of `segments`. An `earlier` table, of the first segments, saves reading
    /// those, and changes no number.
    pub fn of(segments: &[Arc<Segment>], earlier: Option<&Self>) -> Self {
        let mut names = TextColumnBuilder::default();
        let mut ids_by_segment = Vec::new();
        if let Some(earlier) = earlier {
            earlier.ids().for_each(|id| _ = names.number_of(earlier.name(id)));
            ids_by_segment
                .extend(earlier.ids_by_segment.iter().map(|ids| ids.all().to_vec().into()));
        }
        for segment in &segments[ids_by_segment.len()..] {
            let shown = segment.names.all().iter().map(|&[_, shown]| shown as usize);
            ids_by_segment
                .push(shown.map(|text| names.number_of(segment.texts.get(text))).collect());
        }
        Self::new(names.finish(), ids_by_segment)
    }

    fn new(names: TextColumn, ids_by_segment: Vec<Column<u32>>) -> Self {
        let keys = (0..names.len()).map(|number| player_key(names.get(number))).collect();
        Self { names, keys, ids_by_segment }
    }

    /// Returns the table with aliases applied, and whether they rename each player of this table.
    /// Returns `None` if they rename nobody.
    pub fn with_aliases(&self, aliases: &PlayerAliases) -> Option<(Self, Vec<bool>)> {
        let old_names = (0..self.len()).into_par_iter().map(|number| self.names.get(number));
        let new_names = old_names.map(|name| aliases.find(name).filter(|new| ***new != *name));
        let new_names: Vec<_> = new_names.collect();
        new_names.iter().flatten().next()?;

        let mut names = TextColumnBuilder::default();
        let new_ids = self.ids().zip(&new_names);
        let new_ids: Vec<_> = new_ids
            .map(|(id, new)| names.number_of(new.map_or(self.name(id), |new| new)))
            .collect();
        let renumbered =
            |ids: &Column<u32>| ids.all().iter().map(|&id| new_ids[id as usize]).collect();
        let ids_by_segment = self.ids_by_segment.iter().map(renumbered).collect();
        let is_renamed = new_names.iter().map(Option::is_some).collect();
        Some((Self::new(names.finish(), ids_by_segment), is_renamed))
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = StoredPlayerId> + use<> {
        (0..self.len() as u32).map(StoredPlayerId)
    }

    /// Returns the player of the name that has this index in a segment.
    #[inline(always)]
    pub fn id(&self, segment: usize, name: usize) -> StoredPlayerId {
        StoredPlayerId(self.ids_by_segment[segment].get(name))
    }

    #[inline]
    pub fn name(&self, id: StoredPlayerId) -> &str {
        self.names.get(id.index())
    }

    #[inline]
    pub fn key(&self, id: StoredPlayerId) -> PlayerKey {
        self.keys.get(id.index())
    }

    #[inline]
    pub fn text(&self, id: StoredPlayerId) -> GameHeaderText<'_> {
        GameHeaderText::Stored { texts: &self.names, number: id.index() }
    }
}
