use moveweave_network::{Network, Pattern, RankStatistics, Rankings};
use moveweave_numerics::Slope;
use serde::Serialize;

use crate::features::network::Definition;

/// What ranking found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankSummary {
    /// The network that was ranked.
    pub definition: Definition,
    /// The traps of G and of G*. There are none when alpha is below 1.
    pub traps: Vec<Trap>,
    /// Of PageRank against its rank.
    pub pagerank_slope: Option<Slope>,
    /// Of CheiRank against its rank.
    pub cheirank_slope: Option<Slope>,
    /// The PageRank of all the nodes that the table leaves out, as no game has them.
    pub unseen_pagerank: f64,
    /// Their CheiRank.
    pub unseen_cheirank: f64,
}

/// Nodes that link only to each other.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// `G`, or `G*` for the reversed network.
    pub matrix: String,
    /// Their ids.
    pub nodes: Vec<u32>,
    /// Their text forms.
    pub patterns: Vec<String>,
    /// The links among them.
    pub links: u64,
}

impl Trap {
    #[doc(hidden)]
    pub fn all(traps: &[moveweave_network::Trap], pattern: Pattern) -> Vec<Self> {
        let described = traps.iter().map(|trap| Self {
            matrix: trap.matrix_name().into(),
            nodes: trap.nodes.clone(),
            patterns: trap.nodes.iter().map(|&node| pattern.catalogue().text(node)).collect(),
            links: trap.links,
        });
        described.collect()
    }
}

pub fn summary(network: &Network, rankings: &Rankings, standings: &RankStatistics) -> RankSummary {
    RankSummary {
        definition: Definition::of(&network.definition),
        traps: Trap::all(&rankings.traps, network.definition.pattern),
        pagerank_slope: standings.pagerank_slope,
        cheirank_slope: standings.cheirank_slope,
        unseen_pagerank: standings.unseen_pagerank,
        unseen_cheirank: standings.unseen_cheirank,
    }
}
