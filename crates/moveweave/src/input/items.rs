//! The items of an input in the order of reading, and their names.

use std::path::PathBuf;
use std::sync::Arc;

use super::Input;
use crate::held::{Item, MemoryInput, OrderedInput, listed};
use crate::open_database::OpenDatabase;

impl Input {
    /// With these in memory. Repeats are kept if one of them asks for that.
    pub(crate) fn holding(mut self, held: Vec<OrderedInput>) -> Self {
        self.held = held;
        self.keep_repeats |= databases(&self.held).any(|database| database.origin.keep_repeats);
        let of_databases =
            databases(&self.held).find_map(|database| database.origin.aliases.clone());
        self.known_aliases.inherited = self.known_aliases.inherited.or(of_databases);
        self
    }

    /// In the order of reading.
    pub(super) fn items(&self) -> Vec<Item<'_>> {
        let mut items: Vec<_> = self.paths.iter().map(|path| Item::Path(path)).collect();
        for OrderedInput { paths_before, held } in self.held.iter().rev() {
            items.insert(self.paths.len().min(*paths_before), Item::Held(held));
        }
        items
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.held.is_empty()
    }

    /// Returns whether some of the games are in memory already, so that streaming would gain nothing.
    pub(crate) fn has_database(&self) -> bool {
        databases(&self.held).next().is_some()
    }

    /// The database, if the input is one and nothing else.
    pub(crate) fn sole_database(&self) -> Option<&Arc<OpenDatabase>> {
        match &self.held[..] {
            [OrderedInput { held: MemoryInput::Games(database), .. }] if self.paths.is_empty() => {
                Some(database)
            }
            _ => None,
        }
    }

    /// The input that would take the same games from their files.
    pub(crate) fn spelt_out(&self) -> Self {
        let Some(database) = self.sole_database() else { return self.named() };
        Self {
            paths: database.origin.inputs.clone(),
            conditions: [&database.conditions[..], &self.conditions].concat(),
            charset: self.charset.clone().or(database.origin.charset.clone()),
            moves_column: self.moves_column.clone().or(database.origin.moves_column.clone()),
            held: Vec::new(),
            aliases: self.alias_path(),
            ..self.clone()
        }
    }

    /// With a name in place of each thing in memory. A selection's conditions are part of its name.
    pub(crate) fn named(&self) -> Self {
        let paths = self.items().into_iter().flat_map(Item::names).collect();
        Self { paths, held: Vec::new(), aliases: self.alias_path(), ..self.clone() }
    }

    fn alias_path(&self) -> Option<PathBuf> {
        let inherited = self.known_aliases.inherited.as_ref();
        self.aliases.clone().or(inherited.map(|file| file.path.clone()))
    }

    /// The names of the second input, of which the options give these paths.
    pub(crate) fn second_names(&self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        Self { paths, held: self.held_beside.clone(), ..Self::default() }.named().paths
    }

    /// Every file and folder that is read, as the file system knows it.
    pub(crate) fn real_paths(&self) -> Vec<PathBuf> {
        let mut real: Vec<_> = self
            .paths
            .iter()
            .chain(&self.aliases)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        for database in databases(&self.held).chain(databases(&self.held_beside)) {
            real.extend_from_slice(&database.origin.real_paths);
        }
        real
    }

    /// For a message.
    pub(crate) fn names(&self) -> String {
        listed(&self.spelt_out().paths)
    }
}

fn databases(inputs: &[OrderedInput]) -> impl Iterator<Item = &Arc<OpenDatabase>> {
    inputs.iter().filter_map(|placed| match &placed.held {
        MemoryInput::Games(database) => Some(database),
        _ => None,
    })
}
