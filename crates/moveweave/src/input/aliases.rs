//! Which names are one player, and options that name players.

use std::sync::{Arc, PoisonError};

use moveweave_formats::read_aliases;
use moveweave_network::NetworkDefinition;
use moveweave_rules::GameKind;
use moveweave_rules::names::Aliases;
use moveweave_store::condition::{Condition, with_shape_files};

use crate::open_database::AliasFile;
use crate::{DefinitionOptions, Error, Input, MovesBy};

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
        parse_conditions(option, texts, &*self.aliases_in_force()?)
    }

    /// What these options count in games of this kind.
    pub(crate) fn definition(
        &self,
        options: &DefinitionOptions,
        kind: GameKind,
    ) -> Result<NetworkDefinition, Error> {
        options.resolve(kind, self.seed, &*self.aliases_in_force()?)
    }

    /// The player whose moves alone count, if there is one.
    pub(crate) fn mover(&self, options: &DefinitionOptions) -> Result<Option<String>, Error> {
        let Some(MovesBy::Player(name)) = &options.moves_by else { return Ok(None) };
        self.player_named(name).map(Some)
    }
}

/// Parses the conditions that `option` gave, so that any of a player's names finds their games.
pub(crate) fn parse_conditions(
    option: &str,
    texts: &[String],
    aliases: &Aliases,
) -> Result<Vec<Condition>, Error> {
    let parsed = texts.iter().map(|text| {
        let condition = with_shape_files(text).and_then(|text| text.parse::<Condition>());
        let condition = condition.map_err(Error::in_option(&format!("{option}={text}")))?;
        Ok(condition.following(aliases))
    });
    parsed.collect()
}
