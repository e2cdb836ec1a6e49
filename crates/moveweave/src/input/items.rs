//! The items of an input in the order of reading, and their names.

use std::path::PathBuf;
use std::sync::Arc;

use super::Input;
use crate::memory_input::{MemoryInput, MemoryInputWithOrder, PathOrMemory, list_paths};
use crate::open_database::SelectionWithOrigin;

impl Input {
    /// Adds inputs in memory. Repeats are kept if a database among them was opened to keep them.
    pub(crate) fn with_memory_inputs(mut self, held: Vec<MemoryInputWithOrder>) -> Self {
        self.held = held;
        self.keep_repeats |= databases(&self.held).any(|database| database.origin.keep_repeats);
        let of_databases =
            databases(&self.held).find_map(|database| database.origin.aliases.clone());
        self.known_aliases.inherited = self.known_aliases.inherited.or(of_databases);
        self
    }

    /// Returns the paths and the inputs in memory, in the order of reading.
    pub(super) fn items(&self) -> Vec<PathOrMemory<'_>> {
        let mut items: Vec<_> = self.paths.iter().map(|path| PathOrMemory::Path(path)).collect();
        for MemoryInputWithOrder { paths_before, held } in self.held.iter().rev() {
            items.insert(self.paths.len().min(*paths_before), PathOrMemory::Memory(held));
        }
        items
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.held.is_empty()
    }

    /// Returns whether some games are in memory already, so that streaming would gain nothing.
    pub(crate) fn has_database(&self) -> bool {
        databases(&self.held).next().is_some()
    }

    /// Returns the database, if the input consists of one database and nothing else.
    pub(crate) fn sole_database(&self) -> Option<&Arc<SelectionWithOrigin>> {
        match &self.held[..] {
            [MemoryInputWithOrder { held: MemoryInput::Games(database), .. }]
                if self.paths.is_empty() =>
            {
                Some(database)
            }
            _ => None,
        }
    }

    /// Returns the input that would select the same games from their original files.
    pub(crate) fn as_file_input(&self) -> Self {
        let Some(database) = self.sole_database() else { return self.with_names() };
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

    /// Replaces each input in memory with its name, which includes the conditions of a database.
    pub(crate) fn with_names(&self) -> Self {
        let paths = self.items().into_iter().flat_map(PathOrMemory::names).collect();
        Self { paths, held: Vec::new(), aliases: self.alias_path(), ..self.clone() }
    }

    fn alias_path(&self) -> Option<PathBuf> {
        let inherited = self.known_aliases.inherited.as_ref();
        self.aliases.clone().or(inherited.map(|file| file.path.clone()))
    }

    /// Returns the names of the second input, which consists of `paths` and any inputs in memory.
    pub(crate) fn second_names(&self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        Self { paths, held: self.second_in_memory.clone(), ..Self::default() }.with_names().paths
    }

    /// Returns the canonical path of every file and folder that is read.
    pub(crate) fn real_paths(&self) -> Vec<PathBuf> {
        let paths = self.paths.iter().chain(&self.aliases);
        let mut real: Vec<_> = paths.filter_map(|path| path.canonicalize().ok()).collect();
        for database in databases(&self.held).chain(databases(&self.second_in_memory)) {
            real.extend_from_slice(&database.origin.real_paths);
        }
        real
    }

    /// Returns a short list of the input's names, for a message.
    pub(crate) fn names(&self) -> String {
        list_paths(&self.as_file_input().paths)
    }
}

fn databases(inputs: &[MemoryInputWithOrder]) -> impl Iterator<Item = &Arc<SelectionWithOrigin>> {
    inputs.iter().filter_map(|placed| match &placed.held {
        MemoryInput::Games(database) => Some(database),
        _ => None,
    })
}
