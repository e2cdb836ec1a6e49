//! Parses conditions, queries and other options that name players, with the input's aliases.

use std::sync::{Arc, PoisonError};

use moveweave_formats::read_aliases;
use moveweave_network::NetworkDefinition;
use moveweave_report::features::reading::ReadingReport;
use moveweave_rules::GameKind;
use moveweave_rules::names::PlayerAliases;
use moveweave_store::condition::{Condition, with_shape_files};
use moveweave_store::search::SearchQuery;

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

    /// Returns the aliases that apply to this input, which are empty if the user gave none.
    pub(crate) fn aliases_in_force(&self) -> Result<Arc<PlayerAliases>, Error> {
        Ok(self.alias_file()?.map(|file| file.aliases).unwrap_or_default())
    }

    /// Returns the name under which a player is known once the aliases are applied.
    pub(crate) fn player_named(&self, name: &str) -> Result<String, Error> {
        Ok(self.aliases_in_force()?.player(name))
    }

    /// Parses conditions with this input's aliases. Error messages name `option` as their source.
    pub(crate) fn parse_conditions(
        &self,
        option: &str,
        texts: &[String],
    ) -> Result<Vec<Condition>, Error> {
        parse_conditions(option, texts, &*self.aliases_in_force()?)
    }

    /// Returns the definition of the network that `options` describe for games of this kind.
    pub(crate) fn definition(
        &self,
        options: &DefinitionOptions,
        kind: GameKind,
    ) -> Result<NetworkDefinition, Error> {
        options.resolve(kind, self.seed, &*self.aliases_in_force()?)
    }

    /// Returns the player that `--moves-by` names, if it names one.
    pub(crate) fn mover(&self, options: &DefinitionOptions) -> Result<Option<String>, Error> {
        let Some(MovesBy::Player(name)) = &options.moves_by else { return Ok(None) };
        self.player_named(name).map(Some)
    }
}

/// Parses the conditions that `option` gave, so that any of a player's names finds their games.
pub(crate) fn parse_conditions(
    option: &str,
    texts: &[String],
    aliases: &PlayerAliases,
) -> Result<Vec<Condition>, Error> {
    let parsed = texts.iter().map(|text| {
        let condition = with_shape_files(text).and_then(|text| text.parse::<Condition>());
        let condition = condition.map_err(Error::in_option(&format!("{option}={text}")))?;
        Ok(condition.following(aliases))
    });
    parsed.collect()
}

pub(crate) fn parse_query(
    conditions: &[String],
    aliases: &PlayerAliases,
) -> Result<SearchQuery, Error> {
    let conditions = parse_conditions("for", conditions, aliases)?;
    Condition::query_of_all(&conditions).map_err(Error::in_option("for"))
}

/// Fails if a query does not suit this kind of game. The error includes the reading's warnings,
/// which say what other kinds of game there are and how to select them.
pub(crate) fn require_suited_query(
    query: &SearchQuery,
    kind: GameKind,
    reading: &ReadingReport,
) -> Result<(), Error> {
    query
        .require_suited_to(kind)
        .map_err(|problem| Error::with_warnings(problem, &reading.warnings))
}
