use std::sync::Arc;

use moveweave_network::communities::{
    COMPONENTS, Community, LabelledCommunity, Profiles, Search, TOP, leiden, modularity,
};
use moveweave_network::{self as internal, Graph, places};
use moveweave_report::results;
use moveweave_report::sections::communities as view;
use moveweave_rules::GameStore;
use serde::Serialize;

use super::network::{Counted, require_links};
use super::report::provenance;
use super::spectrum::memory_limit;
use crate::options::require;
use crate::output::{Draft, options_json};
use crate::{
    Count, Definition, DefinitionOptions, Error, ErrorKind, Input, MatrixOptions, Method, Outcome,
};

options! {
    /// The options of [`communities`].
    pub struct CommunitiesOptions with definition: DefinitionOptions, matrix: MatrixOptions {
        /// How to find them
        #[flag(value_parser = choices!(Method))]
        method: Method = Method::Ancestry,
        /// Search this many leading eigenvectors
        #[flag(short = 'k', value_name = "N|all")]
        count: Count = Count::Largest(50),
        /// Take G*, the matrix of the reversed network
        dual: bool,
        /// Search only the eigenvector of this number
        #[flag(value_name = "N")]
        eigenvector: Option<usize>,
        /// For ancestry: the share of predecessors that two nodes must have in common; by default the least from 0.3 to 0.7 that splits the candidates
        #[flag(value_name = "X")]
        epsilon: Option<f64>,
        /// For ancestry: give only the group that grows from this node or pattern
        #[flag(value_name = "NODE")]
        start: Option<String>,
        /// For leiden: a higher value gives smaller communities
        #[flag(value_name = "X")]
        resolution: f64 = 1.0,
    }
}

/// What the search for communities found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CommunitiesSummary {
    /// The network that was analysed.
    pub definition: Definition,
    /// How many there are.
    pub communities: usize,
    /// For Leiden, the directed modularity of the partition.
    pub modularity: Option<f64>,
}

/// Groups of moves, in the tables `communities`, `members` and `examples`, and on a page.
///
/// The input may be a network folder, but tactical profiles and examples need the games.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// use moveweave::{CommunitiesOptions, Method};
///
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = CommunitiesOptions::default().method(Method::Leiden);
/// assert!(moveweave::communities(&games, &options)?.summary.modularity > Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn communities(
    input: &Input,
    options: &CommunitiesOptions,
) -> Result<Outcome<CommunitiesSummary>, Error> {
    let matrix = options.matrix.checked()?;
    require(
        options.epsilon.is_none_or(|epsilon| (0.0..=1.0).contains(&epsilon)),
        "--epsilon must be from 0 to 1",
    )?;
    require(
        options.resolution > 0.0 && options.resolution.is_finite(),
        "--resolution must be above 0",
    )?;
    require(
        options.method == Method::Ancestry || options.epsilon.is_none() && options.start.is_none(),
        "--epsilon and --start belong to --method ancestry",
    )?;
    require(
        options.method != Method::Leiden || options.eigenvector.is_none(),
        "--method leiden uses no eigenvector",
    )?;
    input.run(|| {
        let Counted { network, reading, store } = Counted::new(input, &options.definition, true)?;
        require_links(&network)?;
        let (definition, progress) = (&network.definition, &input.progress);
        require(
            options.eigenvector.is_none_or(|number| (1..=network.counts.len()).contains(&number)),
            "--eigenvector counts from 1, up to the number of nodes",
        )?;
        let start = options
            .start
            .as_deref()
            .map(|text| network.catalogue().find(text))
            .transpose()
            .map_err(|problem| Error::usage(format!("--start: {problem}")))?;
        let surfer = matrix.surfer(definition.pattern)?;
        let graph = Graph::new(&network, &surfer.favourites);
        if let Some(node) = start.filter(|node| !graph.nodes.contains(node)) {
            let pattern = network.catalogue().text(node);
            return Err(Error::usage(format!("--start: '{pattern}' has no links in these games")));
        }
        let found = if options.method == Method::Leiden {
            progress.step("partitioning", 0, None)?;
            partition(&graph, options.dual, options.resolution, input.seed)?
        } else {
            let count = options.eigenvector.unwrap_or(options.count.number());
            let spectrum = graph.spectrum(
                &surfer,
                options.dual,
                count,
                COMPONENTS,
                memory_limit(None),
                progress,
            )?;
            let head = &places(&graph.pagerank(&surfer, options.dual, progress)?.0)[..TOP];
            Search {
                graph: &graph,
                spectrum: &spectrum,
                head,
                eigenvector: options.eigenvector,
                epsilon: options.epsilon,
                start,
            }
            .find(options.method)
        };
        let profiles =
            store.as_ref().map(|store| Profiles::count(definition, store, progress)).transpose()?;
        let found = Found::new(definition, found, store.zip(profiles));
        let mut draft = found.draft();
        let provenance = provenance("communities", input, options);
        draft.page(results::communities::page(definition, &found.named, found.games(), provenance));
        let options = options.clone().definition(DefinitionOptions::of(definition)).matrix(matrix);
        Ok(draft.finish("communities", options_json(input, &options), &reading))
    })
}

pub(crate) fn partition(
    graph: &Graph,
    dual: bool,
    resolution: f64,
    seed: u64,
) -> Result<Vec<Community>, Error> {
    leiden(graph, dual, resolution, seed).map_err(|error| {
        Error::new(ErrorKind::Numerical, format!("the Leiden method failed: {error}"))
    })
}

/// Communities with their names.
pub(crate) struct Found {
    definition: internal::Definition,
    pub named: Vec<LabelledCommunity>,
    games: Option<(Arc<GameStore>, Profiles)>,
}

impl Found {
    pub fn new(
        definition: &internal::Definition,
        communities: Vec<Community>,
        games: Option<(Arc<GameStore>, Profiles)>,
    ) -> Self {
        let profiles = games.as_ref().map(|games| &games.1);
        Self {
            definition: definition.clone(),
            named: LabelledCommunity::all(definition.pattern, communities, profiles),
            games,
        }
    }

    pub fn section(&self, most: usize) -> moveweave_report::Section {
        view::section(
            self.definition.pattern,
            &self.named,
            self.games.as_ref().map(|(store, profiles)| (&**store, &profiles.overall)),
            most,
        )
    }

    fn games(&self) -> Option<(&GameStore, &Profiles)> {
        self.games.as_ref().map(|(store, profiles)| (&**store, profiles))
    }

    pub fn draft(&self) -> Draft<CommunitiesSummary> {
        let mut draft = Draft::new(CommunitiesSummary {
            definition: Definition::of(&self.definition),
            communities: self.named.len(),
            modularity: modularity(&self.named),
        });
        draft.present(results::communities::present(&self.definition, &self.named, self.games()));
        draft
    }
}
