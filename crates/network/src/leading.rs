//! The patterns with the highest PageRank, and the network that they form among themselves.

use std::cmp::Ordering;

use crate::communities::{CommunityLabel, TacticsSumsPerNode, membership};
use crate::{Network, Node, NodeCatalogue};

/// The number of times that the Leiden method runs. One run may miss the best grouping by a tenth
/// of its modularity, and is quick on so few patterns.
const LEIDEN_RUNS: u64 = 16;

/// The part of a network that its map shows.
#[derive(Debug, Clone)]
pub struct LeadingPatterns {
    pub catalogue: NodeCatalogue,
    /// The patterns, by falling PageRank.
    pub patterns: Vec<LeadingPattern>,
    /// The links between two different patterns, the most frequent first.
    pub links: Vec<LeadingLink>,
    /// The label of each community, in the order of their first patterns.
    pub communities: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct LeadingPattern {
    pub node: Node,
    pub pagerank: f64,
    /// The index in [`LeadingPatterns::communities`].
    pub community: usize,
}

/// A link between two indices of [`LeadingPatterns::patterns`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LeadingLink {
    pub source: usize,
    pub target: usize,
    pub count: f64,
    /// The link's share of all that leave its source, to any pattern of the whole network.
    pub share: f64,
}

impl LeadingPatterns {
    /// Takes the `most` leading patterns that were played. The Leiden method groups them by the
    /// links among themselves, and `profiles` gives the groups their labels.
    pub fn of(
        network: &Network,
        pagerank: &[f64],
        most: usize,
        profiles: Option<&TacticsSumsPerNode>,
        seed: u64,
    ) -> Self {
        let nodes = leading_nodes(network, pagerank, most);
        let links = links_among(network, &nodes);
        let numbers = best_partition(nodes.len(), &links, seed);

        let (mut patterns, mut members) = (Vec::new(), Vec::<(usize, Vec<Node>)>::new());
        for (&node, &number) in nodes.iter().zip(&numbers) {
            let community = members.iter().position(|it| it.0 == number).unwrap_or_else(|| {
                members.push((number, Vec::new()));
                members.len() - 1
            });
            members[community].1.push(node);
            patterns.push(LeadingPattern { node, pagerank: pagerank[node as usize], community });
        }
        let catalogue = network.catalogue();
        let labels = Vec::from_iter(members.iter().map(|(_, members)| {
            let typical = profiles.map(|all| (all.of(members), all));
            CommunityLabel::of(&catalogue, members, typical).to_string()
        }));
        // Communities with one label are told apart by the places of their first patterns.
        let communities = Vec::from_iter(labels.iter().enumerate().map(|(community, label)| {
            let place = 1 + patterns.iter().take_while(|it| it.community != community).count();
            let is_shared = labels.iter().filter(|&other| other == label).count() > 1;
            if is_shared { format!("{label}, around {place}") } else { label.clone() }
        }));
        Self { catalogue, patterns, links, communities }
    }

    /// Returns each pattern's most frequent link, and then the most frequent others, up to half as
    /// many as there are patterns.
    pub fn strongest_links(&self) -> Vec<LeadingLink> {
        let mut has_link = vec![false; self.patterns.len()];
        let (mut firsts, others): (Vec<_>, Vec<_>) =
            self.links.iter().partition(|it| !std::mem::replace(&mut has_link[it.source], true));
        firsts.extend(others.into_iter().take(self.patterns.len() / 2));
        firsts
    }
}

fn leading_nodes(network: &Network, pagerank: &[f64], most: usize) -> Vec<Node> {
    let by_rank = |&a: &usize, &b: &usize| -> Ordering {
        pagerank[b].total_cmp(&pagerank[a]).then(a.cmp(&b))
    };
    let mut played = Vec::from_iter((0..pagerank.len()).filter(|&node| network.has_node(node)));
    if played.len() > most {
        played.select_nth_unstable_by(most, by_rank);
        played.truncate(most);
    }
    played.sort_unstable_by(by_rank);
    played.into_iter().map(|node| node as Node).collect()
}

fn links_among(network: &Network, nodes: &[Node]) -> Vec<LeadingLink> {
    let mut links = Vec::new();
    for (source, &node) in nodes.iter().enumerate() {
        let total: f64 = network.weights_from(node).map(|(_, count)| count).sum();
        for (other, count) in network.weights_from(node).filter(|&(other, _)| other != node) {
            let target = nodes.iter().position(|&leading| leading == other);
            links.extend(target.map(|target| LeadingLink {
                source,
                target,
                count,
                share: count / total,
            }));
        }
    }
    links.sort_by(|a, b| b.count.total_cmp(&a.count));
    links
}

/// Returns each pattern's community number, from the run with the highest modularity.
fn best_partition(patterns: usize, links: &[LeadingLink], seed: u64) -> Vec<usize> {
    let weights = links.iter().map(|link| (link.source, link.target, link.count));
    let seeds = (0..LEIDEN_RUNS).map(|run| seed.wrapping_add(run));
    let runs = seeds.filter_map(|seed| membership(patterns, weights.clone(), 1.0, seed).ok());
    let best = runs.max_by(|a, b| modularity(a, links).total_cmp(&modularity(b, links)));
    // The method may refuse a graph without links, whose patterns then form one community.
    best.unwrap_or(vec![0; patterns])
}

/// Returns the share of the links that stay within a community, less that expected by chance.
fn modularity(numbers: &[usize], links: &[LeadingLink]) -> f64 {
    let total: f64 = links.iter().map(|link| link.count).sum();
    let mut flows = vec![(0.0, 0.0); numbers.iter().max().map_or(0, |last| last + 1)];
    let mut within = 0.0;
    for link in links {
        let (from, to, share) = (numbers[link.source], numbers[link.target], link.count / total);
        flows[from].0 += share;
        flows[to].1 += share;
        within += if from == to { share } else { 0.0 };
    }
    within - flows.iter().map(|(leaving, arriving)| leaving * arriving).sum::<f64>()
}
