//! Measures how surprising each link of a game is, given the network of all the other games.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

use crate::links::LinkHashIndex;
use crate::{GameNodesAndLinks, Network, Node, NodeLinkTotals};

/// The surprise of one link of a game, as minus log2 of its probability, split into two terms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinkSurprise {
    /// The index of the move that the link ends on.
    pub index: u32,
    /// The surprise of the link's target, regardless of the source.
    pub rarity: f64,
    /// The surprise that knowing the source adds, which is negative if the target gets likelier.
    pub disorder: f64,
}

/// A model of the probability of each link, which leaves out the game that is being scored.
pub struct LinkProbabilityModel<'a> {
    network: &'a Network,
    totals: &'a [NodeLinkTotals],
    /// The number of links in the network, with repeats.
    links: f64,
    /// The number of nodes that some link leads to.
    targets: f64,
    index: Option<LinkHashIndex<'a>>,
}

impl<'a> LinkProbabilityModel<'a> {
    pub fn new(network: &'a Network, totals: &'a [NodeLinkTotals]) -> Self {
        let links = network.links.total() as f64;
        let targets = totals.iter().filter(|node| node.in_links > 0).count() as f64;
        Self { network, totals, links, targets, index: None }
    }

    /// Returns a model that takes longer to build, and less time for each game.
    pub fn for_many_games(network: &'a Network, totals: &'a [NodeLinkTotals]) -> Self {
        Self { index: Some(LinkHashIndex::of(&network.links)), ..Self::new(network, totals) }
    }

    fn count_each(&self, links: &[(Node, Node)]) -> Vec<u64> {
        match &self.index {
            Some(index) => index.count_each(links),
            None => links.iter().map(|&(from, to)| self.network.links.count(from, to)).collect(),
        }
    }

    /// Returns the surprise of each link of a game, which the network must have counted.
    pub fn surprises(&self, trace: &GameNodesAndLinks) -> Vec<LinkSurprise> {
        let game = LeaveOneOutCounts::new(self, trace);

        let surprises = game.own_links.iter().zip(&trace.links).map(|(&link, &(_, index))| {
            let link = &game.distinct[link];
            let anywhere = self.chance_anywhere(&game, link);
            let disorder = (anywhere / game.chance_after_source(link, anywhere)).log2();
            LinkSurprise { index, rarity: -anywhere.log2(), disorder }
        });
        surprises.collect()
    }

    /// Returns the probability that a link of the other games leads to this link's target.
    fn chance_anywhere(&self, game: &LeaveOneOutCounts, link: &LeaveOneOutLinkCounts) -> f64 {
        let in_links = game.others[link.target].in_links;
        (in_links as f64 + 0.5) / (self.links - game.own_links.len() as f64 + 0.5 * self.targets)
    }
}

/// The counts of one game's links and nodes in the network of all the other games.
struct LeaveOneOutCounts {
    /// The index in `distinct` of each of the game's links.
    own_links: Vec<usize>,
    distinct: Vec<LeaveOneOutLinkCounts>,
    /// The link totals in the other games for each of the game's nodes.
    others: Vec<NodeLinkTotals>,
}

struct LeaveOneOutLinkCounts {
    /// The index of the source in [`LeaveOneOutCounts::others`]. `target` is such an index too.
    source: usize,
    target: usize,
    in_game: u64,
    elsewhere: u64,
}

impl LeaveOneOutCounts {
    fn new(model: &LinkProbabilityModel<'_>, trace: &GameNodesAndLinks) -> Self {
        let mut nodes = FirstSeenNumbering::with_capacity(trace.nodes.len());
        let mut links = FirstSeenNumbering::with_capacity(trace.links.len());
        let mut distinct = Vec::with_capacity(trace.links.len());
        let mut own_links = Vec::with_capacity(trace.links.len());
        for link @ (source, target) in trace.node_links() {
            let index = links.number(link);
            if index == distinct.len() {
                let [source, target] = [source, target].map(|node| nodes.number(node));
                distinct.push(LeaveOneOutLinkCounts { source, target, in_game: 0, elsewhere: 0 });
            }
            distinct[index].in_game += 1;
            own_links.push(index);
        }

        // Doing the scattered reads in separate loops lets the cache misses overlap.
        let mut others: Vec<_> =
            nodes.values.iter().map(|&node| model.totals[node as usize]).collect();
        for (link, in_all) in distinct.iter_mut().zip(model.count_each(&links.values)) {
            link.elsewhere = in_all - link.in_game;
            others[link.target].in_links -= link.in_game;
            others[link.source].out_links -= link.in_game;
            others[link.source].out_degree -= u32::from(link.elsewhere == 0);
        }
        Self { own_links, distinct, others }
    }

    /// Returns the probability of a link's target given its source, by Witten-Bell smoothing: a
    /// source with many different targets expects more new ones.
    fn chance_after_source(&self, link: &LeaveOneOutLinkCounts, anywhere: f64) -> f64 {
        let source = self.others[link.source];
        let novelty = f64::from(source.out_degree) + 1.0;
        (link.elsewhere as f64 + novelty * anywhere) / (source.out_links as f64 + novelty)
    }
}

/// A map that numbers values from 0 in the order of their first appearance.
struct FirstSeenNumbering<T> {
    values: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T: Copy + Eq + Hash> FirstSeenNumbering<T> {
    fn with_capacity(count: usize) -> Self {
        Self { values: Vec::with_capacity(count), numbers: HashMap::with_capacity(count) }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }
}
