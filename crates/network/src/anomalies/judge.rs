//! How surprising each link of a game is to the network of all the other games.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

use crate::links::LinkBitmap;
use crate::{GameTrace, Network, Node, NodeTotals};

/// One link's surprise, in bits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surprise {
    /// The index of the move that the link ends on.
    pub index: u16,
    /// Of its target, whatever came before.
    pub rarity: f64,
    /// What knowing the source adds to that; negative where the source made it likelier.
    pub disorder: f64,
}

/// The chance of each link under a network, without the game being judged.
pub struct LinkModel<'a> {
    network: &'a Network,
    totals: &'a [NodeTotals],
    /// The network's links, with their repeats.
    links: f64,
    /// The nodes that some link leads to.
    targets: f64,
    bitmap: Option<LinkBitmap<'a>>,
}

impl<'a> LinkModel<'a> {
    pub fn new(network: &'a Network, totals: &'a [NodeTotals]) -> Self {
        let links = network.links.total() as f64;
        let targets = totals.iter().filter(|node| node.in_links > 0).count() as f64;
        Self { network, totals, links, targets, bitmap: None }
    }

    /// Returns a judge that takes longer to make, and less time for each game.
    pub fn for_many_games(network: &'a Network, totals: &'a [NodeTotals]) -> Self {
        Self { bitmap: LinkBitmap::of(&network.links), ..Self::new(network, totals) }
    }

    fn count_each(&self, links: &[(Node, Node)]) -> Vec<u64> {
        match &self.bitmap {
            Some(bitmap) => bitmap.count_each(links),
            None => self.network.links.count_each(links),
        }
    }

    /// For a game that the network counted.
    pub fn surprises(&self, trace: &GameTrace) -> Vec<Surprise> {
        let game = LeftOutGame::new(self, trace);

        let surprises = game.own_links.iter().zip(&trace.links).map(|(&link, &(_, index))| {
            let link = &game.distinct[link];
            let anywhere = self.chance_anywhere(&game, link);
            let here = self.chance_after(&game, link, anywhere);
            Surprise { index, rarity: -anywhere.log2(), disorder: (anywhere / here).log2() }
        });
        surprises.collect()
    }

    /// The chance that a link of the other games leads to this one's target.
    fn chance_anywhere(&self, game: &LeftOutGame, link: &DistinctLink) -> f64 {
        let in_links = game.others[link.target].in_links;
        (in_links as f64 + 0.5) / (self.links - game.own_links.len() as f64 + 0.5 * self.targets)
    }

    /// The same for a link from its source, by Witten and Bell's smoothing: a source with many
    /// different sequels expects more new ones.
    fn chance_after(&self, game: &LeftOutGame, link: &DistinctLink, anywhere: f64) -> f64 {
        let source = game.others[link.source];
        let novelty = f64::from(source.out_degree) + 1.0;
        (link.elsewhere as f64 + novelty * anywhere) / (source.out_links as f64 + novelty)
    }
}

/// A network without one game, as far as that game's own links ask for it.
struct LeftOutGame {
    /// Each as its place in `distinct`.
    own_links: Vec<usize>,
    distinct: Vec<DistinctLink>,
    /// For each of its nodes, the totals in the other games.
    others: Vec<NodeTotals>,
}

struct DistinctLink {
    /// Places in [`LeftOutGame::others`].
    source: usize,
    target: usize,
    here: u64,
    elsewhere: u64,
}

impl LeftOutGame {
    fn new(judge: &LinkModel<'_>, trace: &GameTrace) -> Self {
        let mut nodes = Numbering::with_capacity(trace.nodes.len());
        let mut links = Numbering::with_capacity(trace.links.len());
        let mut distinct = Vec::with_capacity(trace.links.len());
        let mut own_links = Vec::with_capacity(trace.links.len());
        for link @ (source, target) in trace.node_links() {
            let place = links.number(link);
            if place == distinct.len() {
                let [source, target] = [source, target].map(|node| nodes.number(node));
                distinct.push(DistinctLink { source, target, here: 0, elsewhere: 0 });
            }
            distinct[place].here += 1;
            own_links.push(place);
        }

        // In loops of their own, the reads from all over memory overlap.
        let mut others: Vec<_> =
            nodes.met.iter().map(|&node| judge.totals[node as usize]).collect();
        for (link, in_all) in distinct.iter_mut().zip(judge.count_each(&links.met)) {
            link.elsewhere = in_all - link.here;
            others[link.target].in_links -= link.here;
            others[link.source].out_links -= link.here;
            others[link.source].out_degree -= u32::from(link.elsewhere == 0);
        }
        Self { own_links, distinct, others }
    }
}

/// Numbers values from 0 as they are first met.
struct Numbering<T> {
    met: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn with_capacity(values: usize) -> Self {
        Self { met: Vec::with_capacity(values), numbers: HashMap::with_capacity(values) }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.met.push(value);
            self.met.len() - 1
        })
    }
}
