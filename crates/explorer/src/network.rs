//! The network of the games, with the rankings, spectra and communities that the pages show.

use std::sync::Arc;

use moveweave_analysis::{
    Analyses, AnalysisError, CommunitySettings, EigenpairSettings, MatrixAnalyses, NetworkAnalyses,
};
use moveweave_network::anomalies::LinkProbabilityModel;
use moveweave_network::communities::{COMPONENTS, LabelledCommunity, Method, MoveOccurrence};
use moveweave_network::{
    GameNodesAndLinks, MovesBy, Network, NetworkDefinition, Node, NodeLinkTotals, Rankings,
    Spectrum, last_occurrences, occurrences,
};
use moveweave_numerics::eigen::available_memory;
use moveweave_report::features::network::map::NetworkMap;
use moveweave_store::{GameId, LruCache, StoredGame};
use serde::Serialize;

use crate::config::ExplorerConfig;
use crate::filters::{self, GameFilter};
use crate::query::{ApiError, QueryParams};
use crate::tasks::{LazyResult, RequestTasks};

const LEIDEN_RESOLUTION: f64 = 1.0;
/// The number of games with a pattern that one page lists.
pub const EXAMPLES_A_PAGE: usize = 10;
/// A pattern that is played at least once in this many games is quickly found without a table.
const GAMES_PER_COMMON_PATTERN: u64 = 40;

/// The games and the moves that a request wants the network of.
#[derive(Clone, PartialEq)]
pub struct NetworkScope {
    pub filter: GameFilter,
    pub definition: NetworkDefinition,
}

impl NetworkScope {
    /// Returns the names of the parameters that a scope is read from, followed by `own`.
    pub fn parameters_and(own: &[&'static str]) -> Vec<&'static str> {
        [own, &filters::PARAMETERS, &["phase", "opponents"]].concat()
    }

    /// Reads the filters. With a player, only that player's moves count unless `opponents` is true.
    pub fn read(config: &ExplorerConfig, query: &QueryParams) -> Result<Self, ApiError> {
        let mut definition = config.definition.clone();
        definition.phase = query.get("phase")?.or(definition.phase);
        let with_opponents = query.get("opponents")?.unwrap_or(false);
        if let Some(name) = query.text("player").filter(|_| !with_opponents) {
            definition.moves_by = Some(MovesBy::Player(config.aliases.player(name)));
        }
        Ok(Self { filter: GameFilter::read(config, query)?, definition })
    }

    pub fn is_everything(&self, config: &ExplorerConfig) -> bool {
        self.filter.keeps_all() && self.definition == config.definition
    }
}

/// The analyses of one network, each computed when a page first needs it.
pub struct ExplorerNetworkAnalyses {
    config: Arc<ExplorerConfig>,
    games: Arc<Analyses>,
    definition: NetworkDefinition,
    counted: LazyResult<NetworkWithTotals>,
    ranked: LazyResult<NetworkWithRankings>,
    /// Each node has the games of its first page, and one more if another page follows.
    examples: LazyResult<Vec<Vec<MoveOccurrence>>>,
    /// The lists of the last few common patterns are found one by one, without `examples`.
    common_examples: LruCache<Node, Vec<MoveOccurrence>, 64>,
    /// The maps by their numbers of patterns and of columns.
    maps: LruCache<(usize, usize), NetworkMap, 3>,
    /// The spectra of G and of its dual G*.
    spectra: [LazyResult<Arc<Spectrum>>; 2],
    /// The communities without and with those of the eigenvectors, which the solver may not find.
    communities: [LazyResult<Vec<LabelledCommunity>>; 2],
}

pub struct NetworkWithTotals {
    network: Arc<NetworkAnalyses>,
    totals: Vec<NodeLinkTotals>,
}

pub struct NetworkWithRankings {
    pub matrix: Arc<MatrixAnalyses>,
    pub rankings: Arc<Rankings>,
}

#[derive(Serialize)]
pub struct SurprisingMove {
    /// The number of the move in its game, counted from 1.
    #[serde(rename = "move")]
    number: u32,
    bits: f64,
}

impl ExplorerNetworkAnalyses {
    /// Returns `None` if no game has a link.
    pub fn if_linked(config: &Arc<ExplorerConfig>) -> Option<Self> {
        let has_link = |game: StoredGame<'_>| !trace(config, game.id()).links.is_empty();
        let has_links = config.games.selection().segments().any(|it| it.games().any(has_link));
        has_links.then(|| Self::new(config, config.games.clone(), config.definition.clone()))
    }

    pub fn new(
        config: &Arc<ExplorerConfig>,
        games: Arc<Analyses>,
        definition: NetworkDefinition,
    ) -> Self {
        Self {
            config: config.clone(),
            games,
            definition,
            counted: LazyResult::default(),
            ranked: LazyResult::default(),
            examples: LazyResult::default(),
            common_examples: LruCache::default(),
            maps: LruCache::default(),
            spectra: Default::default(),
            communities: Default::default(),
        }
    }

    pub fn counted(&self, tasks: &RequestTasks<'_>) -> Result<&NetworkWithTotals, ApiError> {
        let counted = self.counted.get(tasks, "Counting patterns", |progress| {
            self.games.network(&self.definition, progress).map(NetworkWithTotals::of)
        })?;
        if counted.network().links.distinct() == 0 {
            return Err(ApiError::not_found("no game with linked moves matches these filters"));
        }
        Ok(counted)
    }

    pub fn ranked(&self, tasks: &RequestTasks<'_>) -> Result<&NetworkWithRankings, ApiError> {
        let network = &self.counted(tasks)?.network;
        self.ranked.get(tasks, "Ranking patterns", |progress| {
            let matrix = network.matrix(&self.config.surfer)?;
            Ok::<_, AnalysisError>(NetworkWithRankings {
                rankings: matrix.rankings(progress)?,
                matrix,
            })
        })
    }

    /// Returns the first time that a node is played in each of the last `most` games that have it.
    pub fn examples(
        &self,
        node: Node,
        most: usize,
        tasks: &RequestTasks<'_>,
    ) -> Result<Vec<MoveOccurrence>, ApiError> {
        let (title, games) = ("Finding the games of a pattern", self.games.selection());
        let played = self.counted(tasks)?.network().counts[node as usize];
        let is_common = played * GAMES_PER_COMMON_PATTERN >= games.len() as u64;
        let find = |progress: &_| last_occurrences(&self.definition, games, node, most, progress);
        match most > EXAMPLES_A_PAGE + 1 {
            true => tasks.search(title, find),
            false if is_common => {
                Ok(self.common_examples.get_or_try(&node, || tasks.click(title, find))?.to_vec())
            }
            false => {
                let of_all = |progress: &_| occurrences(&self.definition, games, most, progress);
                Ok(self.examples.get(tasks, title, of_all)?[node as usize].clone())
            }
        }
    }

    pub fn map(
        &self,
        patterns: usize,
        columns: usize,
        tasks: &RequestTasks<'_>,
    ) -> Result<Arc<NetworkMap>, ApiError> {
        self.ranked(tasks)?;
        let network = &self.counted(tasks)?.network;
        let ExplorerConfig { surfer, seed, .. } = &*self.config;
        self.maps.get_or_try(&(patterns, columns), || {
            tasks.search("Drawing the map", |progress| {
                let leading = network.leading_patterns(surfer, patterns, *seed, progress);
                leading.map(|leading| NetworkMap::new(leading, columns))
            })
        })
    }

    pub fn spectrum(&self, dual: bool, tasks: &RequestTasks<'_>) -> Result<&Spectrum, ApiError> {
        let matrix = &self.ranked(tasks)?.matrix;
        let spectrum =
            self.spectra[usize::from(dual)].get(tasks, "Finding eigenvectors", |progress| {
                let settings = EigenpairSettings {
                    dual,
                    count: self.config.eigenpairs,
                    components: COMPONENTS,
                };
                // Both spectra are kept, so each may take half of the free memory.
                let memory = available_memory().map(|free| free / 2);
                matrix.spectrum(settings, memory, progress)
            });
        Ok(spectrum?)
    }

    /// Returns the Leiden communities, which cover every linked node, and then the communities of
    /// the eigenvectors (if the solver found any), the most persistent first.
    pub fn communities(&self, tasks: &RequestTasks<'_>) -> Result<&[LabelledCommunity], ApiError> {
        let network = &self.counted(tasks)?.network;
        let matrix = &self.ranked(tasks)?.matrix;
        let spectrum = self.spectrum(false, tasks).ok();
        let communities = self.communities[usize::from(spectrum.is_some())].get(
            tasks,
            "Finding communities",
            |progress| {
                let settings = CommunitySettings::by(Method::Ancestry);
                let found =
                    spectrum.map(|spectrum| matrix.communities(spectrum, settings, progress));
                let mut found = found.transpose()?.unwrap_or_default();
                found.sort_by(|a, b| {
                    b.persistence.unwrap_or(0.0).total_cmp(&a.persistence.unwrap_or(0.0))
                });

                let mut all = matrix.partition(false, LEIDEN_RESOLUTION, self.config.seed)?;
                all.extend(found);
                Ok::<_, AnalysisError>(network.labelled(all, progress)?)
            },
        );
        Ok(communities?)
    }
}

impl NetworkWithTotals {
    fn of(network: Arc<NetworkAnalyses>) -> Self {
        Self { totals: network.counts().totals(), network }
    }

    pub fn network(&self) -> &Network {
        self.network.counts()
    }

    /// Returns the moves of a game on which a link ends, the most surprising first.
    pub fn surprising_moves(&self, trace: &GameNodesAndLinks) -> Vec<SurprisingMove> {
        let links = LinkProbabilityModel::new(self.network(), &self.totals).surprises(trace);
        let moves = links.iter().map(|link| SurprisingMove {
            number: link.index + 1,
            bits: link.rarity + link.disorder,
        });
        let mut moves: Vec<_> = moves.collect();

        // Several links can end on one move, which is only as surprising as the likeliest of them.
        moves.sort_by(|a, b| a.number.cmp(&b.number).then(a.bits.total_cmp(&b.bits)));
        moves.dedup_by_key(|mv| mv.number);

        moves.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        moves
    }
}

pub fn trace(config: &ExplorerConfig, game: GameId) -> GameNodesAndLinks {
    let mut trace = GameNodesAndLinks::default();
    trace.trace_stored(&config.definition, config.games.selection(), game);
    trace
}
