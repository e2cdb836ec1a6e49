//! The headers of a shelf's games, as written.
//!
//! The games of a file nearly all have the same names in the same order: a layout. So a game keeps
//! only the number of its layout, and its values.

use foldhash::HashMap;

use crate::texts::{TextPool, Texts};
use crate::{NameId, TagPlace, Tags};

#[derive(Debug, Default)]
pub(super) struct TagColumns {
    layouts: Vec<Vec<NameId>>,
    /// Of each game. Both are empty on a shelf that keeps no tags.
    layout_numbers: Vec<u32>,
    starts: Vec<usize>,
    values: Vec<NameId>,
}

impl TagColumns {
    /// Each name with its value.
    pub fn of(&self, row: usize) -> impl Iterator<Item = (NameId, NameId)> {
        let names = self.layout_numbers.get(row).map_or(&[][..], |&number| self.layout(number));
        let values = self.starts.get(row).map_or(&[][..], |&start| &self.values[start..]);
        names.iter().copied().zip(values.iter().copied())
    }

    #[inline]
    pub fn value(
        &self,
        row: usize,
        name: &str,
        texts: &Texts,
        last: &mut TagPlace,
    ) -> Option<NameId> {
        let number = *self.layout_numbers.get(row)?;
        if last.layout != Some(number) {
            let mut names = self.layout(number).iter();
            let place = names.position(|&id| texts.get(id).eq_ignore_ascii_case(name));
            *last = TagPlace { layout: Some(number), place };
        }
        Some(self.values[self.starts[row] + last.place?])
    }

    #[inline]
    fn layout(&self, number: u32) -> &[NameId] {
        &self.layouts[number as usize]
    }
}

/// Fills [`TagColumns`].
#[derive(Default)]
pub(super) struct TagWriter {
    columns: TagColumns,
    layout_numbers: HashMap<Vec<NameId>, u32>,
    /// Those of the last game. Most are the next game's too, which saves looking them up.
    names: Vec<NameId>,
    values: Vec<NameId>,
}

impl TagWriter {
    pub fn push(&mut self, tags: &Tags, pool: &mut TextPool) {
        pool.renew(&mut self.names, tags.iter().map(|(name, _)| name));
        pool.renew(&mut self.values, tags.iter().map(|(_, value)| value));

        let number = self.layout_number();
        self.columns.layout_numbers.push(number);
        self.columns.starts.push(self.columns.values.len());
        self.columns.values.extend_from_slice(&self.values);
    }

    pub fn finish(self) -> TagColumns {
        self.columns
    }

    fn layout_number(&mut self) -> u32 {
        if let Some(&number) = self.layout_numbers.get(&self.names) {
            return number;
        }
        let number = self.columns.layouts.len() as u32;
        self.columns.layouts.push(self.names.clone());
        self.layout_numbers.insert(self.names.clone(), number);
        number
    }
}
