//! The network of the games, and what the pages ask of it.

use std::sync::Arc;

use moveweave_analysis::{
    Analyses, AnalysisError, CommunityPlan, MatrixAnalyses, NetworkAnalyses, SpectrumPlan,
};
use moveweave_network::anomalies::LinkModel;
use moveweave_network::communities::{COMPONENTS, LabelledCommunity, Method, Occurrence};
use moveweave_network::{
    GameTrace, Network, NetworkDefinition, Node, NodeTotals, RandomSurfer, Rankings, Spectrum,
    occurrences,
};
use moveweave_numerics::eigen::available_memory;
use moveweave_progress::Cancelled;
use moveweave_store::{GameId, Selection};

use crate::ExplorerConfig;
use crate::query::Refusal;
use crate::workshop::{OnDemand, TaskRunner};

const LEIDEN_RESOLUTION: f64 = 1.0;

/// Each part is made when a page first needs it.
pub struct NetworkViews {
    games: Arc<Analyses>,
    pub definition: NetworkDefinition,
    surfer: RandomSurfer,
    eigenpairs: usize,
    seed: u64,
    counted: OnDemand<Counted>,
    ranked: OnDemand<Ranked>,
    /// Of G and of G*.
    spectra: [OnDemand<Arc<Spectrum>>; 2],
    communities: OnDemand<Vec<LabelledCommunity>>,
}

pub struct Counted {
    network: Arc<NetworkAnalyses>,
    totals: Vec<NodeTotals>,
}

pub struct Ranked {
    matrix: Arc<MatrixAnalyses>,
    pub rankings: Arc<Rankings>,
    /// For each node, a few games that have it.
    pub occurrences: Vec<Vec<Occurrence>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Incoming,
    Outgoing,
}

/// The other end of some of a node's links.
pub struct Neighbour {
    pub node: Node,
    pub links: u64,
    /// Of all the node's links in this direction.
    pub share: f64,
}

pub struct SurprisingMove {
    /// From 1.
    pub number: u16,
    pub bits: f64,
}

impl NetworkViews {
    /// `None` if no game has a link.
    pub fn if_linked(setup: &ExplorerConfig) -> Option<Self> {
        let selection = setup.games.selection();
        let has_link = |game| !trace(&setup.definition, selection, game).links.is_empty();
        selection.ids().iter().copied().any(has_link).then(|| Self {
            games: setup.games.clone(),
            definition: setup.definition.clone(),
            surfer: setup.surfer.clone(),
            eigenpairs: setup.eigenpairs,
            seed: setup.seed,
            counted: OnDemand::default(),
            ranked: OnDemand::default(),
            spectra: Default::default(),
            communities: OnDemand::default(),
        })
    }

    pub fn counted(&self, workshop: &TaskRunner) -> Result<&Counted, Refusal> {
        self.counted.get(|| {
            workshop.run("Counting patterns", |progress| {
                let network = self.games.network(&self.definition, progress)?;
                Ok::<_, Cancelled>(Counted { totals: network.counts().totals(), network })
            })
        })
    }

    pub fn ranked(&self, workshop: &TaskRunner) -> Result<&Ranked, Refusal> {
        let network = &self.counted(workshop)?.network;
        self.ranked.get(|| {
            workshop.run("Ranking patterns", |progress| {
                let matrix = network.matrix(&self.surfer)?;
                let (rankings, occurrences) = rayon::join(
                    || matrix.rankings(progress),
                    || occurrences(&self.definition, self.games.selection(), progress),
                );
                Ok::<_, AnalysisError>(Ranked {
                    rankings: rankings?,
                    occurrences: occurrences?,
                    matrix,
                })
            })
        })
    }

    pub fn spectrum(&self, dual: bool, workshop: &TaskRunner) -> Result<&Spectrum, Refusal> {
        let matrix = &self.ranked(workshop)?.matrix;
        let spectrum = self.spectra[usize::from(dual)].get(|| {
            let plan = SpectrumPlan { dual, count: self.eigenpairs, components: COMPONENTS };
            // Both spectra are kept, so each may take half of the free memory.
            let memory = available_memory().map(|free| free / 2);
            workshop.run("Finding eigenvectors", |progress| matrix.spectrum(plan, memory, progress))
        });
        Ok(spectrum?)
    }

    /// Every linked node has one by the Leiden method, so those come first. Then come those of
    /// the eigenvectors, if the solver found any, the most persistent first.
    pub fn communities(&self, workshop: &TaskRunner) -> Result<&[LabelledCommunity], Refusal> {
        let network = &self.counted(workshop)?.network;
        let matrix = &self.ranked(workshop)?.matrix;
        let spectrum = self.spectrum(false, workshop).ok();
        let communities = self.communities.get(|| {
            workshop.run("Finding communities", |progress| {
                let plan = CommunityPlan::by(Method::Ancestry);
                let found = spectrum.map(|spectrum| matrix.communities(spectrum, plan, progress));
                let mut found = found.transpose()?.unwrap_or_default();
                found.sort_by(|a, b| {
                    b.persistence.unwrap_or(0.0).total_cmp(&a.persistence.unwrap_or(0.0))
                });

                let mut all = matrix.partition(false, LEIDEN_RESOLUTION, self.seed)?;
                all.extend(found);
                Ok::<_, AnalysisError>(network.labelled(all, progress)?)
            })
        });
        Ok(communities?)
    }
}

impl Ranked {
    /// The `most` nodes that have the most links to or from `node`, in that order.
    pub fn neighbours(&self, node: Node, direction: Direction, most: usize) -> Vec<Neighbour> {
        let graph = self.matrix.graph();
        // The links that leave a node are those that reach it in the dual graph.
        let dual = direction == Direction::Outgoing;
        let mut row: Vec<_> = graph.incoming(dual).row(graph.state(node)).collect();
        let total: f64 = row.iter().map(|&(_, links)| links).sum();

        row.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        row.into_iter()
            .take(most)
            .map(|(state, links)| Neighbour {
                node: graph.nodes[state],
                links: links as u64,
                share: links / total,
            })
            .collect()
    }
}

impl Counted {
    pub fn network(&self) -> &Network {
        self.network.counts()
    }

    /// The moves of a game on which a link ends, the most surprising first.
    pub fn surprising_moves(&self, trace: &GameTrace) -> Vec<SurprisingMove> {
        let links = LinkModel::new(self.network(), &self.totals).surprises(trace);
        let mut moves: Vec<_> = links
            .iter()
            .map(|link| SurprisingMove {
                number: link.index + 1,
                bits: link.rarity + link.disorder,
            })
            .collect();

        // Several links can end on one move, and it is as surprising as its likeliest.
        moves.sort_by(|a, b| a.number.cmp(&b.number).then(a.bits.total_cmp(&b.bits)));
        moves.dedup_by_key(|mv| mv.number);

        moves.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        moves
    }
}

/// The nodes and links of one game.
pub fn trace(definition: &NetworkDefinition, selection: &Selection, game: GameId) -> GameTrace {
    let mut trace = GameTrace::default();
    trace.follow_stored(definition, selection, game);
    trace
}

/// A node's rank by `values`, from 1. Equal values share a rank.
pub fn rank_of(node: Node, values: &[f64]) -> usize {
    1 + values.iter().filter(|&&other| other > values[node as usize]).count()
}
