//! Inputs that are in memory, and their places among the paths.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_report::words::list;

use super::{Input, KeptNetwork};
use crate::Database;

/// What a network in memory is called where a folder would be named.
pub(super) const NETWORK: &str = "<network>";

/// An input that is in memory.
#[derive(Clone)]
pub enum Held {
    /// Games that were read earlier.
    Games(Database),
    /// The contents of a file.
    File {
        /// What results call it.
        name: Arc<str>,
        /// In any format.
        bytes: Arc<[u8]>,
    },
    /// A network that was counted earlier.
    Network(Arc<KeptNetwork>),
}

/// An input in memory, and where it stands in the order of reading.
#[derive(Clone)]
pub struct Placed {
    /// How many of the paths come first.
    pub paths_before: usize,
    /// The input.
    pub held: Held,
}

impl std::fmt::Debug for Placed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Item::Held(&self.held).names().fmt(f)
    }
}

/// One of the things that an input consists of.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Path(&'a Path),
    Held(&'a Held),
}

impl Item<'_> {
    /// As `summary.json` lists it. A whole database stands for the files that it was read from.
    fn names(self) -> Vec<PathBuf> {
        match self {
            Self::Path(path) => vec![path.into()],
            Self::Held(Held::Games(database)) if database.conditions().is_empty() => {
                database.origin().inputs.clone()
            }
            Self::Held(Held::Games(database)) => {
                let files = listed(&database.origin().inputs);
                vec![format!("<{files} where {}>", database.conditions().join(" and ")).into()]
            }
            Self::Held(Held::File { name, .. }) => vec![PathBuf::from(&**name)],
            Self::Held(Held::Network(_)) => vec![NETWORK.into()],
        }
    }
}

impl Input {
    /// With these in memory. Repeats are kept if one of them asks for that.
    pub(crate) fn holding(mut self, held: Vec<Placed>) -> Self {
        self.held = held;
        self.keep_repeats |= databases(&self.held).any(|database| database.origin().keep_repeats);
        let of_databases =
            databases(&self.held).find_map(|database| database.origin().aliases.clone());
        self.known_aliases.inherited = self.known_aliases.inherited.or(of_databases);
        self
    }

    /// In the order of reading.
    pub(super) fn items(&self) -> Vec<Item<'_>> {
        let mut items: Vec<_> = self.paths.iter().map(|path| Item::Path(path)).collect();
        for Placed { paths_before, held } in self.held.iter().rev() {
            items.insert(self.paths.len().min(*paths_before), Item::Held(held));
        }
        items
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.held.is_empty()
    }

    /// The database, if the input is one and nothing else.
    pub(crate) fn sole_database(&self) -> Option<&Database> {
        match &self.held[..] {
            [Placed { held: Held::Games(database), .. }] if self.paths.is_empty() => Some(database),
            _ => None,
        }
    }

    /// The input that would take the same games from their files.
    pub(crate) fn spelt_out(&self) -> Self {
        let Some(database) = self.sole_database() else { return self.named() };
        Self {
            paths: database.origin().inputs.clone(),
            conditions: [database.conditions(), &self.conditions].concat(),
            charset: self.charset.clone().or(database.origin().charset.clone()),
            moves_column: self.moves_column.clone().or(database.origin().moves_column.clone()),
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
            real.extend_from_slice(&database.origin().real_paths);
        }
        real
    }

    /// For a message.
    pub(crate) fn names(&self) -> String {
        listed(&self.spelt_out().paths)
    }
}

fn listed(paths: &[PathBuf]) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<_> = paths.iter().take(NAMED).map(|path| path_name(path)).collect();
    if paths.len() > NAMED {
        names.push(format!("{} more", paths.len() - NAMED));
    }
    if names.is_empty() { "the given moves".into() } else { list(&names) }
}

fn databases(inputs: &[Placed]) -> impl Iterator<Item = &Database> {
    inputs.iter().filter_map(|placed| match &placed.held {
        Held::Games(database) => Some(database),
        _ => None,
    })
}

fn path_name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}
