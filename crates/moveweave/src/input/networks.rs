//! Gets the network of an input, by counting its games or by loading an earlier result.

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_analysis::NetworkAnalyses;
use moveweave_analysis::stream::count_each_kind;
use moveweave_network::{Network, NetworkDefinition};
use moveweave_report::features::network::stored_network_headline;
use moveweave_report::features::reading::{ReadingReport, look_up_player, no_such_player};
use moveweave_rules::GameKind;
use moveweave_store::{GameReader, GameSource, ReadCounts, Selection};

use super::{Input, ReadPurpose};
use crate::error::require;
use crate::memory_input::{InMemoryNetwork, MemoryInput, NETWORK_NAME, PathOrMemory};
use crate::network_folder::{NetworkFolder, NetworkSourceFile};
use crate::options::refuse_ignored;
use crate::summary_file::{is_set, json};
use crate::{DefinitionOptions, Error, ErrorKind, InputSummary, Pattern, SequenceColumnOptions};

/// The choice between keeping a network's games in memory and only streaming their files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum KeepGames {
    Yes,
    No,
}

/// The network of an input, with the report on reading that input.
pub(crate) struct LoadedNetwork {
    pub network: Arc<NetworkAnalyses>,
    pub reading: ReadingReport,
    /// The error message, if the network is empty because no game has the player of `--moves-by`.
    pub(super) missing_mover: Option<String>,
}

impl Input {
    /// Returns this input, to be read as sequences or as links if the options say so.
    pub(crate) fn as_network_source(
        &self,
        sequences: bool,
        links: bool,
        columns: &SequenceColumnOptions,
    ) -> Result<Self, Error> {
        Ok(Self { has_links: links, ..self.as_sequences_if(sequences, columns)? })
    }

    /// Loads the input if it is a network, and otherwise counts the network of its games.
    pub(crate) fn network(
        &self,
        options: &DefinitionOptions,
        keep_games: KeepGames,
    ) -> Result<LoadedNetwork, Error> {
        let items = self.items();
        let first = items.iter().find_map(|&item| PrecountedNetwork::of(item).transpose());
        let Some(precounted) = first.transpose()? else {
            let counted = self.count_network(options, keep_games)?;
            return match counted.missing_mover {
                Some(problem) => Err(Error::input(problem)),
                None => Ok(counted),
            };
        };
        require(
            items.len() == 1,
            "a network folder must be the only input; combine networks with `moveweave merge`",
        )?;
        precounted.require_counted_as_asked(self, options)?;

        let network = precounted.load()?;
        let headline = stored_network_headline(network.counts());
        let reading =
            ReadingReport { summary: precounted.input(), headline, ..ReadingReport::default() };
        Ok(LoadedNetwork { network, reading, missing_mover: None })
    }

    pub(crate) fn count_network(
        &self,
        options: &DefinitionOptions,
        keep_games: KeepGames,
    ) -> Result<LoadedNetwork, Error> {
        if self.has_links {
            return self.network_of_links(options);
        }
        // The nodes of sequences are known only once all have been read.
        let can_stream = !self.has_database() && self.sequences.is_none();
        let (games, mut reading) = if keep_games == KeepGames::No && can_stream {
            match self.source(ReadPurpose::Analysis)? {
                GameSource::Files(reader) => {
                    let (networks, counts) = self.count_stream(options, reader)?;
                    return self.commonest_network(options, networks, &counts);
                }
                indexed => self.load_from(&indexed)?,
            }
        } else {
            self.load()?
        };
        let definition = self.definition(options, games.kind())?.with_tokens_of(games.selection());
        let network = games.network(&definition, &self.progress)?;
        let missing_mover = self.look_up_mover(options, games.selection(), &mut reading)?;
        Ok(LoadedNetwork { network, reading, missing_mover })
    }

    /// Adds the warnings about the player of `--moves-by` to `reading`, and returns an error
    /// message if no game of `selection` has that player.
    pub(crate) fn look_up_mover(
        &self,
        options: &DefinitionOptions,
        selection: &Selection,
        reading: &mut ReadingReport,
    ) -> Result<Option<String>, Error> {
        let Some(name) = self.mover(options)? else { return Ok(None) };
        let found = look_up_player(selection, &name);
        reading.warnings.extend(found.clone().unwrap_or_else(|problem| vec![problem]));
        Ok(found.err())
    }

    /// Streams the games, and counts a network for each kind of game that the options suit.
    pub(crate) fn count_stream(
        &self,
        options: &DefinitionOptions,
        reader: GameReader,
    ) -> Result<(BTreeMap<GameKind, Network>, ReadCounts), Error> {
        let reader = GameReader { sought_player: self.mover(options)?, ..reader };
        Ok(count_each_kind(&reader, &|kind| self.definition(options, kind).ok())?)
    }

    /// Picks the network of the commonest kind of game from the networks counted while reading.
    pub(crate) fn commonest_network(
        &self,
        options: &DefinitionOptions,
        mut networks: BTreeMap<GameKind, Network>,
        counts: &ReadCounts,
    ) -> Result<LoadedNetwork, Error> {
        let kind = self.commonest_kind(counts)?;
        let definition = self.definition(options, kind)?;
        let mover = self.mover(options)?;
        // The player may have several names, and finding one of them is enough.
        let is_mover = |name: &str| {
            mover.iter().any(|all| all == name || all.split('|').any(|it| it.trim() == name))
        };
        let mut movers =
            counts.remarks.sought_players.iter().filter(|player| is_mover(&player.name));
        let missing = movers.clone().next().filter(|_| !movers.any(|player| player.is_found));
        let network = networks.remove(&kind).unwrap_or_else(|| Network::empty(definition));
        Ok(LoadedNetwork {
            network: Arc::new(NetworkAnalyses::new(network, None)),
            reading: ReadingReport::of_analysis(counts),
            missing_mover: missing.map(|player| no_such_player(player, "game")),
        })
    }

    /// Opens every item of the input as a network, and fails if one is anything else.
    pub(crate) fn precounted_networks(&self) -> Result<Vec<PrecountedNetwork>, Error> {
        let items = self.items().into_iter();
        items.map(|item| PrecountedNetwork::of(item)?.ok_or_else(|| no_network(item))).collect()
    }
}

fn no_network(item: PathOrMemory<'_>) -> Error {
    let PathOrMemory::Path(path) = item else {
        return Error::input("only networks can be merged; count each part with `network` first");
    };
    let name = path.display();
    if path.exists() {
        Error::input(format!("{name} is not a folder that `network` or `merge` wrote"))
    } else {
        Error::new(ErrorKind::NotFound, format!("{name}: no such folder; check the path"))
    }
}

pub(crate) enum PrecountedNetwork {
    Folder(NetworkFolder),
    Memory(Arc<InMemoryNetwork>),
}

impl PrecountedNetwork {
    fn of(item: PathOrMemory<'_>) -> Result<Option<Self>, Error> {
        Ok(match item {
            PathOrMemory::Path(path) => NetworkFolder::open(path)?.map(Self::Folder),
            PathOrMemory::Memory(MemoryInput::Network(kept)) => Some(Self::Memory(kept.clone())),
            PathOrMemory::Memory(_) => None,
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.path.display().to_string(),
            Self::Memory(_) => NETWORK_NAME.into(),
        }
    }

    pub fn definition(&self) -> &NetworkDefinition {
        match self {
            Self::Folder(folder) => &folder.definition,
            Self::Memory(kept) => kept.network.definition(),
        }
    }

    pub fn input(&self) -> InputSummary {
        match self {
            Self::Folder(folder) => folder.input(),
            Self::Memory(kept) => kept.input.clone(),
        }
    }

    pub fn sources(&self) -> Result<Vec<NetworkSourceFile>, Error> {
        match self {
            Self::Folder(folder) => folder.sources(),
            Self::Memory(kept) => Ok(kept.sources()),
        }
    }

    pub fn load(&self) -> Result<Arc<NetworkAnalyses>, Error> {
        match self {
            Self::Folder(folder) => Ok(Arc::new(NetworkAnalyses::new(folder.read()?, None))),
            Self::Memory(kept) => Ok(kept.network.clone()),
        }
    }

    /// Returns whether the two networks are known to have counted different games of one database.
    pub fn is_disjoint_from(&self, other: &Self) -> bool {
        self.selection()
            .zip(other.selection())
            .is_some_and(|(ours, theirs)| ours.is_disjoint_from(theirs))
    }

    pub fn shares_database_with(&self, other: &Self) -> bool {
        self.selection()
            .zip(other.selection())
            .is_some_and(|(ours, theirs)| ours.shares_store_with(theirs))
    }

    fn selection(&self) -> Option<&Selection> {
        match self {
            Self::Folder(_) => None,
            Self::Memory(kept) => kept.network.selection(),
        }
    }

    fn lacks_repeats(&self) -> bool {
        let drops_repeats = match self {
            Self::Folder(folder) => folder.drops_repeats(),
            Self::Memory(kept) => kept.drops_repeats,
        };
        drops_repeats && self.input().repeats > 0
    }

    /// Fails if an option could be obeyed only by counting the network again.
    fn require_counted_as_asked(
        &self,
        input: &Input,
        options: &DefinitionOptions,
    ) -> Result<(), Error> {
        require(
            input.conditions.is_empty() && input.sample.is_none(),
            "`where` and `sample` select games, but a network folder has none; give the games \
             instead",
        )?;
        require(
            input.aliases.is_none(),
            "`aliases` merges players, but a network folder has none; give the games instead",
        )?;
        refuse_ignored(input, &["charset", "moves_column"], "on a network folder")?;
        match self.difference_from(input, options) {
            Some(how) => Err(Error::usage(format!(
                "{} was {how}; give the games to count again",
                self.name()
            ))),
            None => Ok(()),
        }
    }

    fn difference_from(&self, input: &Input, options: &DefinitionOptions) -> Option<String> {
        let pattern = self.definition().pattern;
        if input.sequences.is_some() && pattern != Pattern::Token {
            return Some("not counted from `sequences`".into());
        }
        if input.has_links && pattern != Pattern::Label {
            return Some("not made from `links`".into());
        }
        let asked = json(options);
        let stored = json(&DefinitionOptions::of(self.definition()));
        for (key, value) in asked.as_object().into_iter().flatten() {
            if is_set(value) && *value != stored[key] {
                return Some(format!("counted with {key} {}, not {value}", stored[key]));
            }
        }
        if let Some(seed) = self.definition().shuffle
            && options.shuffle
            && seed != input.seed
        {
            return Some(format!("shuffled with seed {seed}, not {}", input.seed));
        }
        (input.keep_repeats && self.lacks_repeats())
            .then(|| "counted without its duplicates".into())
    }
}
