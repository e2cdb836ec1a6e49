mod definition;
pub(super) mod saved;
mod streamed;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use definition::{Definition, DefinitionOptions};
use moveweave_network::{Distributions, Network, count_store};
use moveweave_records::Tally;
pub(crate) use moveweave_report::results::columns::node_columns;
use moveweave_report::results::{self, graphml, per_move};
use moveweave_rules::{GameStore, Kind};
use serde::Serialize;
pub(crate) use streamed::count_each_kind;

use crate::input::Loaded;
use crate::output::{Destinations, Draft, FileKind, Reading, head, options_json};
use crate::{Error, Input, Outcome, Pattern, Slope};

const GRAPH_FILE: FileKind = FileKind {
    name: "graph",
    is_one: |path| head(path, graphml::HEAD.len()) == graphml::HEAD.as_bytes(),
};

options! {
    /// The options of [`network`].
    pub struct NetworkOptions with definition: DefinitionOptions {
        /// Also write the table `moves`: each move's node, linked move and tactics
        per_move: bool,
        /// Write the network to this file as GraphML, for Gephi
        #[flag(value_name = "FILE")]
        graph: Option<PathBuf>,
        /// Leave links that occur fewer times out of the GraphML file
        #[flag(value_name = "N")]
        min_links: u64 = 1,
    }
}

impl NetworkOptions {
    /// Sets what a node describes.
    #[must_use]
    pub fn pattern(mut self, pattern: Pattern) -> Self {
        self.definition.pattern = Some(pattern);
        self
    }
}

/// The size and shape of a network.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NetworkSummary {
    /// The games counted.
    pub games: u64,
    /// The size of the catalogue.
    pub nodes: u64,
    /// The nodes with a count or a link.
    pub nodes_seen: u64,
    /// The links, with their repeats.
    pub links: u64,
    /// The different links.
    pub distinct_links: u64,
    /// What was counted.
    pub definition: Definition,
    /// Of frequency against rank.
    pub frequency_slope: Option<Slope>,
    /// Of the density of a node's incoming links.
    pub in_links_slope: Option<Slope>,
    /// Of the density of a node's outgoing links.
    pub out_links_slope: Option<Slope>,
}

/// Counts patterns and links. Its tables are `nodes` and `links`.
///
/// ```
/// let games = moveweave::Input::go_games(19, &[["Q16", "D4", "R14"]])?;
/// let network = moveweave::network(&games, &Default::default())?;
/// assert_eq!(network.summary.links, 1); // from Q16 to R14
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn network(input: &Input, options: &NetworkOptions) -> Result<Outcome<NetworkSummary>, Error> {
    // A file that will be refused is refused before the work, not after it.
    if let Some(path) = &options.graph {
        Destinations::of(input, options).file(path, GRAPH_FILE)?;
    }
    input.run(|| {
        outcome(input, options, Counted::from_games(input, &options.definition, options.per_move)?)
    })
}

pub(crate) fn outcome(
    input: &Input,
    options: &NetworkOptions,
    Counted { network, reading, store }: Counted,
) -> Result<Outcome<NetworkSummary>, Error> {
    let mut draft = draft(&network, &Arc::new(network.distributions()));
    if let Some(path) = &options.graph {
        let target = Destinations::of(input, options).file(path, GRAPH_FILE)?;
        draft.named_file(path, target, |out| graphml::write(out, &network, options.min_links))?;
    }
    saved::add_links_and_sources(&mut draft, &network, saved::sources(&reading));
    if let Some(store) = store {
        draft.table(per_move::table(store, network.definition.clone()));
    }
    let options = options.clone().definition(DefinitionOptions::of(&network.definition));
    Ok(draft.finish("network", options_json(input, &options), &reading))
}

/// A network, and the games behind it where they were kept.
pub(crate) struct Counted {
    pub network: Arc<Network>,
    pub reading: Reading,
    pub store: Option<Arc<GameStore>>,
}

impl Counted {
    /// From a folder that `network` wrote, if the input is one, and else from its games.
    pub fn new(
        input: &Input,
        options: &DefinitionOptions,
        keep_games: bool,
    ) -> Result<Self, Error> {
        saved::open(input, options)?
            .map_or_else(|| Self::from_games(input, options, keep_games), Ok)
    }

    pub fn from_games(
        input: &Input,
        options: &DefinitionOptions,
        keep_games: bool,
    ) -> Result<Self, Error> {
        if !keep_games {
            return Self::streamed(input, options);
        }
        Self::from_loaded(input, options, &input.load()?)
    }

    pub fn from_loaded(
        input: &Input,
        options: &DefinitionOptions,
        loaded: &Loaded,
    ) -> Result<Self, Error> {
        let network = count_store(
            &options.resolve(loaded.store.kind(), input.seed)?,
            &loaded.store,
            &loaded.store.all(),
            &input.progress,
        )?;
        Ok(Self {
            network: Arc::new(network),
            reading: Reading::of_analysis(&loaded.tally),
            store: Some(loaded.store.clone()),
        })
    }

    fn streamed(input: &Input, options: &DefinitionOptions) -> Result<Self, Error> {
        let (networks, tally) = count_each_kind(&input.reader()?, options, input.seed)?;
        Self::of_commonest_kind(input, options, networks, &tally)
    }

    pub fn of_commonest_kind(
        input: &Input,
        options: &DefinitionOptions,
        mut networks: BTreeMap<Kind, Network>,
        tally: &Tally,
    ) -> Result<Self, Error> {
        let kind = tally.commonest_kind().ok_or_else(|| input.nothing_usable(tally))?;
        let definition = options.resolve(kind, input.seed)?;
        let network = networks.remove(&kind).unwrap_or_else(|| Network::empty(definition));
        Ok(Self { network: Arc::new(network), reading: Reading::of_analysis(tally), store: None })
    }
}

/// Fails for a network that there is nothing to learn from.
pub(crate) fn require_links(network: &Network) -> Result<(), Error> {
    match network.links.distinct() {
        0 => Err(Error::input(
            "the network has no links: no counted move is followed by another within the distance",
        )),
        _ => Ok(()),
    }
}

/// Everything but the links, which a report leaves out.
pub(super) fn draft(network: &Arc<Network>, shape: &Arc<Distributions>) -> Draft<NetworkSummary> {
    let mut draft = Draft::new(NetworkSummary {
        games: network.games,
        nodes: network.counts.len() as u64,
        nodes_seen: shape.seen.len() as u64,
        links: network.links.total(),
        distinct_links: network.links.distinct() as u64,
        definition: Definition::of(&network.definition),
        frequency_slope: shape.frequency_slope,
        in_links_slope: shape.in_slope,
        out_links_slope: shape.out_slope,
    });
    draft.present(results::network::present(network, shape));
    draft
}
