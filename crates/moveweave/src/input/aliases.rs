//! Which names are one player, and options that name players.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_network::Definition;
use moveweave_records::{Condition, read_aliases, with_shape_files};
use moveweave_rules::Kind;
use moveweave_rules::names::Aliases;

use crate::{DefinitionOptions, Error, Input, MovesBy};

/// Aliases, and the file that they were read from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AliasFile {
    pub path: PathBuf,
    pub aliases: Arc<Aliases>,
}

/// What an input knows of aliases without reading a file.
#[derive(Debug, Clone, Default)]
pub(crate) struct KnownAliases {
    /// Those of a database among the inputs, which hold for the others too.
    pub inherited: Option<AliasFile>,
    /// The file may be a pipe, so an input and its clones read it once.
    read: Arc<Mutex<Option<AliasFile>>>,
}

impl Input {
    pub(crate) fn alias_file(&self) -> Result<Option<AliasFile>, Error> {
        let Some(path) = &self.aliases else { return Ok(self.known_aliases.inherited.clone()) };
        let mut read = self.known_aliases.read.lock().unwrap_or_else(PoisonError::into_inner);
        if read.as_ref().is_none_or(|file| file.path != *path) {
            *read = Some(AliasFile { path: path.clone(), aliases: read_aliases(path)?.into() });
        }
        Ok(read.clone())
    }

    /// Empty where the user gave none.
    pub(crate) fn aliases_in_force(&self) -> Result<Arc<Aliases>, Error> {
        Ok(self.alias_file()?.map(|file| file.aliases).unwrap_or_default())
    }

    /// What the player of this name is called here.
    pub(crate) fn player_named(&self, name: &str) -> Result<String, Error> {
        Ok(self.aliases_in_force()?.player(name))
    }

    /// `option` is the one that gave them, for the message.
    pub(crate) fn parse_conditions(
        &self,
        option: &str,
        texts: &[String],
    ) -> Result<Vec<Condition>, Error> {
        let aliases = self.aliases_in_force()?;
        let parsed = texts.iter().map(|text| {
            let condition = with_shape_files(text).and_then(|text| text.parse::<Condition>());
            let condition = condition.map_err(Error::in_option(&format!("{option} {text}")))?;
            Ok(condition.following(&aliases))
        });
        parsed.collect()
    }

    /// What these options count in games of this kind.
    pub(crate) fn definition(
        &self,
        options: &DefinitionOptions,
        kind: Kind,
    ) -> Result<Definition, Error> {
        let mut definition = options.resolve(kind, self.seed)?;
        if let Some(player) = self.mover(options)? {
            definition.moves_by = Some(MovesBy::Player(player));
        }
        Ok(definition)
    }

    /// The player whose moves alone count, if there is one.
    pub(crate) fn mover(&self, options: &DefinitionOptions) -> Result<Option<String>, Error> {
        let Some(MovesBy::Player(name)) = &options.moves_by else { return Ok(None) };
        self.player_named(name).map(Some)
    }
}
