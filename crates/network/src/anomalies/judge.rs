//! How surprising each link of a game is to the network of all the other games.

use foldhash::{HashMap, HashMapExt};

use crate::{Network, Node, NodeTotals, Trace};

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
pub struct Judge<'a> {
    network: &'a Network,
    totals: &'a [NodeTotals],
    /// The network's links, with their repeats.
    links: f64,
    /// The nodes that some link leads to.
    targets: f64,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network, totals: &'a [NodeTotals]) -> Self {
        let links = network.links.total() as f64;
        let targets = totals.iter().filter(|node| node.in_links > 0).count() as f64;
        Self { network, totals, links, targets }
    }

    /// For a game that the network counted.
    pub fn surprises(&self, trace: &Trace) -> Vec<Surprise> {
        let game = LeftOutGame::new(self.network, trace);

        let links = trace.node_links().zip(&trace.links);
        links
            .map(|((source, target), &(_, index))| {
                let anywhere = self.chance_anywhere(&game, target);
                let here = self.chance_after(&game, source, target, anywhere);
                Surprise { index, rarity: -anywhere.log2(), disorder: (anywhere / here).log2() }
            })
            .collect()
    }

    /// The chance that a link of the other games leads to `target`.
    fn chance_anywhere(&self, game: &LeftOutGame, target: Node) -> f64 {
        let in_links = self.totals[target as usize].in_links - game.shares[&target].in_links;
        (in_links as f64 + 0.5) / (self.links - game.links as f64 + 0.5 * self.targets)
    }

    /// The same for a link from `source`, by Witten and Bell's smoothing: a source with many
    /// different sequels expects more new ones.
    fn chance_after(&self, game: &LeftOutGame, source: Node, target: Node, anywhere: f64) -> f64 {
        let total = self.totals[source as usize];
        let share = game.shares[&source];
        let novelty = f64::from(total.out_degree - share.out_degree) + 1.0;
        let out_links = (total.out_links - share.out_links) as f64;

        let seen = game.elsewhere[&(source, target)] as f64;
        (seen + novelty * anywhere) / (out_links + novelty)
    }
}

/// What it takes to leave one game out of a network.
struct LeftOutGame {
    links: usize,
    /// For each of its links, the count in the other games.
    elsewhere: HashMap<(Node, Node), u64>,
    /// For each of its nodes, the game's own share of the totals.
    shares: HashMap<Node, NodeTotals>,
}

impl LeftOutGame {
    fn new(network: &Network, trace: &Trace) -> Self {
        let links = trace.links.len();
        let mut counts = HashMap::<(Node, Node), u64>::with_capacity(links);
        for link in trace.node_links() {
            *counts.entry(link).or_default() += 1;
        }

        let distinct: Vec<_> = counts.keys().copied().collect();
        let in_all_games = network.links.count_each(&distinct);

        // Each count in this game gives way to that in the others, which spares a second map.
        let mut shares = HashMap::<Node, NodeTotals>::with_capacity(links);
        for ((&(source, target), count), in_all) in counts.iter_mut().zip(in_all_games) {
            let here = *count;
            let elsewhere = in_all - here;
            *count = elsewhere;

            shares.entry(target).or_default().in_links += here;
            let share = shares.entry(source).or_default();
            share.out_links += here;
            share.out_degree += u32::from(elsewhere == 0);
        }
        Self { links, elsewhere: counts, shares }
    }
}
