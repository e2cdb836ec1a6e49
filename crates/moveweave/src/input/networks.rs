//! From an input to its network: counted from games, or taken as an earlier run left it.

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_database::MoveNetwork;
use moveweave_database::stream::count_each_kind;
use moveweave_network::{Definition, Network};
use moveweave_records::{InputFile, Reader, Tally};
use moveweave_report::results::network::finished_headline;
use moveweave_report::results::reading::{look_up_player, no_such_player};
use moveweave_rules::{GameStore, Kind};

use super::held::{Item, NETWORK};
use super::network_folder::{NetworkFolder, is_set};
use super::{Held, Input, Loaded, Purpose, SourceFile};
use crate::options::require;
use crate::output::{Reading, json};
use crate::{DefinitionOptions, Error, ErrorKind, InputSummary};

/// Whether an analysis needs the games behind a network. If not, files stream by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum KeepGames {
    Yes,
    No,
}

pub(crate) struct InputNetwork {
    pub network: Arc<MoveNetwork>,
    pub reading: Reading,
    /// Says so, if the network is empty because no game has the player of `--moves-by`.
    missing_mover: Option<String>,
}

impl Input {
    /// The network that the input is, if it is one, and else that of its games.
    pub(crate) fn network(
        &self,
        options: &DefinitionOptions,
        keep_games: KeepGames,
    ) -> Result<InputNetwork, Error> {
        let items = self.items();
        let first = items.iter().find_map(|&item| FinishedNetwork::of(item).transpose());
        let Some(finished) = first.transpose()? else {
            let counted = self.count_network(options, keep_games)?;
            return match counted.missing_mover {
                Some(problem) => Err(Error::input(problem)),
                None => Ok(counted),
            };
        };
        require(
            items.len() == 1,
            "a network folder must be the only input; add networks up with `moveweave merge`",
        )?;
        finished.require_counted_as_asked(self, options)?;

        let network = finished.load()?;
        let headline = finished_headline(network.counts());
        let reading = Reading { summary: finished.input(), headline, ..Reading::default() };
        Ok(InputNetwork { network, reading, missing_mover: None })
    }

    pub(crate) fn count_network(
        &self,
        options: &DefinitionOptions,
        keep_games: KeepGames,
    ) -> Result<InputNetwork, Error> {
        if keep_games == KeepGames::No && self.sole_database().is_none() {
            let (networks, tally) = self.count_stream(options, self.reader(Purpose::Analysis)?)?;
            return self.commonest_network(options, networks, &tally);
        }
        let Loaded { games, mut reading } = self.load()?;
        let network = games.network(&self.definition(options, games.kind())?, &self.progress)?;
        let missing_mover = self.look_up_mover(options, games.store(), &mut reading)?;
        Ok(InputNetwork { network, reading, missing_mover })
    }

    /// Adds the warnings on the player of `--moves-by`, and returns the problem if none of these
    /// games has that player.
    pub(crate) fn look_up_mover(
        &self,
        options: &DefinitionOptions,
        store: &GameStore,
        reading: &mut Reading,
    ) -> Result<Option<String>, Error> {
        let Some(name) = self.mover(options)? else { return Ok(None) };
        let found = look_up_player(store, &name);
        reading.warnings.extend(found.clone().unwrap_or_else(|problem| vec![problem]));
        Ok(found.err())
    }

    /// The network of each kind of game that the options suit.
    pub(crate) fn count_stream(
        &self,
        options: &DefinitionOptions,
        reader: Reader,
    ) -> Result<(BTreeMap<Kind, Network>, Tally), Error> {
        let reader = Reader { sought_player: self.mover(options)?, ..reader };
        Ok(count_each_kind(&reader, &|kind| self.definition(options, kind).ok())?)
    }

    /// Of the networks that were counted while reading, that of the commonest kind of game.
    pub(crate) fn commonest_network(
        &self,
        options: &DefinitionOptions,
        mut networks: BTreeMap<Kind, Network>,
        tally: &Tally,
    ) -> Result<InputNetwork, Error> {
        let kind = self.commonest_kind(tally)?;
        let definition = self.definition(options, kind)?;
        let mover = self.mover(options)?;
        // The mover may have several names, and one that is found is enough.
        let is_mover = |name: &str| {
            mover.iter().any(|all| all == name || all.split('|').any(|it| it.trim() == name))
        };
        let mut movers =
            tally.remarks.sought_players.iter().filter(|player| is_mover(&player.name));
        let missing = movers.clone().next().filter(|_| !movers.any(|player| player.is_found));
        let counts = networks.remove(&kind).unwrap_or_else(|| Network::empty(definition));
        Ok(InputNetwork {
            network: Arc::new(MoveNetwork::new(counts, None)),
            reading: Reading::of_analysis(tally),
            missing_mover: missing.map(|player| no_such_player(player, "game")),
        })
    }

    /// For an input that must be networks and nothing else.
    pub(crate) fn finished_networks(&self) -> Result<Vec<FinishedNetwork>, Error> {
        let items = self.items().into_iter();
        items.map(|item| FinishedNetwork::of(item)?.ok_or_else(|| no_network(item))).collect()
    }
}

fn no_network(item: Item<'_>) -> Error {
    let Item::Path(path) = item else {
        return Error::input("only networks can be merged; count each part with `network` first");
    };
    let name = path.display();
    if path.exists() {
        Error::input(format!("{name} is not a folder that `network` or `merge` wrote"))
    } else {
        Error::new(ErrorKind::NotFound, format!("{name}: no such folder; check the path"))
    }
}

/// A result of `network` or `merge` that stays in memory, with all that its folder would say.
pub struct KeptNetwork {
    pub(crate) network: Arc<MoveNetwork>,
    pub(crate) input: InputSummary,
    pub(crate) drops_repeats: bool,
    /// Described only when they are asked for, as each takes a look at the disk.
    pub(crate) files_read: Vec<InputFile>,
    /// Those of the parts of a merge.
    pub(crate) files_of_parts: Vec<SourceFile>,
}

impl KeptNetwork {
    pub(crate) fn sources(&self) -> Vec<SourceFile> {
        self.files_read.iter().map(SourceFile::of).chain(self.files_of_parts.clone()).collect()
    }
}

/// A network that an earlier run counted.
pub(crate) enum FinishedNetwork {
    Folder(NetworkFolder),
    Memory(Arc<KeptNetwork>),
}

impl FinishedNetwork {
    fn of(item: Item<'_>) -> Result<Option<Self>, Error> {
        Ok(match item {
            Item::Path(path) => NetworkFolder::open(path)?.map(Self::Folder),
            Item::Held(Held::Network(kept)) => Some(Self::Memory(kept.clone())),
            Item::Held(_) => None,
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.path.display().to_string(),
            Self::Memory(_) => NETWORK.into(),
        }
    }

    pub fn definition(&self) -> &Definition {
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

    pub fn sources(&self) -> Result<Vec<SourceFile>, Error> {
        match self {
            Self::Folder(folder) => folder.sources(),
            Self::Memory(kept) => Ok(kept.sources()),
        }
    }

    pub fn load(&self) -> Result<Arc<MoveNetwork>, Error> {
        match self {
            Self::Folder(folder) => Ok(Arc::new(MoveNetwork::new(folder.read()?, None))),
            Self::Memory(kept) => Ok(kept.network.clone()),
        }
    }

    /// Whether both are known to have counted different games of one database.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.store().zip(other.store()).is_some_and(|(ours, theirs)| ours.is_apart_from(theirs))
    }

    pub fn shares_database_with(&self, other: &Self) -> bool {
        self.store().zip(other.store()).is_some_and(|(ours, theirs)| ours.shares_shelf_with(theirs))
    }

    fn store(&self) -> Option<&Arc<GameStore>> {
        match self {
            Self::Folder(_) => None,
            Self::Memory(kept) => kept.network.store(),
        }
    }

    fn lacks_repeats(&self) -> bool {
        let drops_repeats = match self {
            Self::Folder(folder) => folder.drops_repeats(),
            Self::Memory(kept) => kept.drops_repeats,
        };
        drops_repeats && self.input().repeats > 0
    }

    /// An option that only counting could obey must not be passed over.
    fn require_counted_as_asked(
        &self,
        input: &Input,
        options: &DefinitionOptions,
    ) -> Result<(), Error> {
        require(
            input.conditions.is_empty() && input.sample.is_none(),
            "--where and --sample choose games, and a network folder has none; give the games",
        )?;
        require(
            input.aliases.is_none(),
            "--aliases joins players, and a network folder has none; give the games",
        )?;
        match self.difference_from(input, options) {
            Some(how) => Err(Error::usage(format!(
                "{} was {how}; give the games to count again",
                self.name()
            ))),
            None => Ok(()),
        }
    }

    fn difference_from(&self, input: &Input, options: &DefinitionOptions) -> Option<String> {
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
        (input.keep_repeats && self.lacks_repeats()).then(|| "counted without its repeats".into())
    }
}
