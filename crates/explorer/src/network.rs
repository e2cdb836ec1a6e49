//! The network of the games, and what the pages ask of it.

use std::sync::Arc;

use moveweave_database::Matrix;
use moveweave_network::anomalies::Judge;
use moveweave_network::communities::{LabelledCommunity, Occurrence};
use moveweave_network::{Network, Node, NodeTotals, Rankings, Spectrum, Trace};
use moveweave_rules::GameStore;

pub struct NetworkViews {
    pub network: Arc<Network>,
    pub totals: Vec<NodeTotals>,
    pub matrix: Arc<Matrix>,
    pub rankings: Arc<Rankings>,
    /// Of G and of G*, unless the solver failed.
    pub spectra: Vec<Arc<Spectrum>>,
    pub communities: Vec<LabelledCommunity>,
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

    pub fn communities_of(&self, node: Node) -> impl Iterator<Item = &LabelledCommunity> {
        self.communities.iter().filter(move |labelled| labelled.community.members.contains(&node))
    }

    /// The nodes and links of one game.
    pub fn trace(&self, store: &GameStore, game: u32) -> Trace {
        let mut trace = Trace::default();
        trace.follow_stored(&self.network.definition, store, game);
        trace
    }

    /// The moves of a game on which a link ends, the most surprising first.
    pub fn surprising_moves(&self, trace: &Trace) -> Vec<SurprisingMove> {
        let links = Judge::new(&self.network, &self.totals).surprises(trace);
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

/// A node's rank by `values`, from 1. Equal values share a rank.
pub fn rank_of(node: Node, values: &[f64]) -> usize {
    1 + values.iter().filter(|&&other| other > values[node as usize]).count()
}
