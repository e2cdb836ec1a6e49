//! A counted network, and its distributions.

use moveweave_numerics::{Histogram, Slope};

use crate::{LinkCounts, NetworkDefinition, Node, NodeCatalogue, Pattern};

/// The counts of each pattern and each link in some games.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Network {
    pub definition: NetworkDefinition,
    pub games: u64,
    /// The number of times that each node of the catalogue was played.
    pub counts: Vec<u64>,
    pub links: LinkCounts,
    /// The weight of each link in the order of `links`, if those are not whole. Each count is then
    /// 1.
    pub weights: Option<Vec<f64>>,
}

/// The numbers of a node's links. `*_links` count repeats, and `*_degree` count distinct links.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NodeLinkTotals {
    pub in_links: u64,
    pub out_links: u64,
    pub in_degree: u32,
    pub out_degree: u32,
}

#[derive(Debug, Clone)]
pub struct NetworkDistributions {
    /// The link totals of every node of the catalogue.
    pub totals: Vec<NodeLinkTotals>,
    /// The nodes that were played or have a link, sorted.
    pub seen: Vec<Node>,
    /// The non-zero counts of the nodes, largest first.
    pub frequencies: Vec<f64>,
    /// The number of nodes with each non-zero number of incoming links.
    pub in_links: Histogram,
    pub out_links: Histogram,
    pub frequency_slope: Option<Slope>,
    pub in_slope: Option<Slope>,
    pub out_slope: Option<Slope>,
}

impl NetworkDistributions {
    /// Returns how many of the commonest nodes it takes to cover half of all counted moves.
    pub fn nodes_in_half_of_play(&self) -> usize {
        let half = self.frequencies.iter().sum::<f64>() / 2.0;
        let mut covered = 0.0;
        for (nodes, frequency) in self.frequencies.iter().enumerate() {
            if covered >= half {
                return nodes;
            }
            covered += frequency;
        }
        self.frequencies.len()
    }
}

impl Network {
    pub fn empty(definition: NetworkDefinition) -> Self {
        let nodes = definition.catalogue().size();
        Self {
            definition,
            games: 0,
            counts: vec![0; nodes],
            links: LinkCounts::empty(nodes),
            weights: None,
        }
    }

    pub fn add(&mut self, other: Self) {
        assert_eq!(
            self.definition, other.definition,
            "networks can be combined only if they have the same definition"
        );
        self.games += other.games;
        self.add_counts(&other.counts);
        self.links.add(other.links);
    }

    pub(crate) fn add_counts(&mut self, counts: &[u64]) {
        for (sum, count) in self.counts.iter_mut().zip(counts) {
            *sum += count;
        }
    }

    pub fn catalogue(&self) -> NodeCatalogue {
        self.definition.catalogue()
    }

    /// Returns the targets of a node's links, with their weights.
    #[inline]
    pub fn weights_from(&self, source: Node) -> impl Iterator<Item = (Node, f64)> {
        let weights = self.weights.as_ref().map(|all| &all[self.links.row(source)]);
        let links = self.links.from(source).enumerate();
        links.map(move |(index, (target, count))| {
            (target, weights.map_or(count as f64, |it| it[index]))
        })
    }

    /// Returns whether a node occurs. A table of links has no nodes but those that it names.
    pub(crate) fn has_node(&self, node: usize) -> bool {
        self.counts[node] > 0 || self.definition.pattern == Pattern::Label
    }

    pub fn counted_moves(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn links_a_game(&self) -> f64 {
        self.links.total() as f64 / self.games.max(1) as f64
    }

    /// Returns the link totals of every node of the catalogue.
    pub fn totals(&self) -> Vec<NodeLinkTotals> {
        let links = &self.links;
        let ((in_links, in_degrees), out_links) = rayon::join(
            || rayon::join(|| links.in_links(), || links.in_degrees()),
            || links.out_links(),
        );
        let totals = (0..self.counts.len()).map(|node| NodeLinkTotals {
            in_links: in_links[node],
            out_links: out_links[node],
            in_degree: in_degrees[node],
            out_degree: links.from(node as Node).len() as u32,
        });
        totals.collect()
    }

    /// Returns the last rank that a slope is fitted to. Beyond that rank, the finite catalogue
    /// bends the curve down, or the counts are too small to rank.
    pub fn last_fitted_rank(&self) -> usize {
        const LEAST_COUNT: u64 = 5;
        let pattern = self.definition.pattern;
        let limit = if pattern == Pattern::Diamond || pattern.is_labelled() { 10_000 } else { 500 };
        limit.min(self.counts.iter().filter(|&&count| count >= LEAST_COUNT).count())
    }

    /// Returns the least and the greatest link count to which the slope of their density is fitted.
    fn fitted_links(&self, frequencies: &[f64]) -> (u64, u64) {
        const FEWEST: u64 = 8;
        if self.definition.pattern == Pattern::Diamond {
            return (FEWEST, 1 << 15);
        }
        // The small catalogues have few rare nodes, so their densities start to fall later.
        let median = frequencies.get(frequencies.len() / 2).map_or(0, |&median| median as u64);
        (median.max(FEWEST), u64::MAX)
    }

    pub fn distributions(&self) -> NetworkDistributions {
        let totals = self.totals();
        let seen = (0..self.counts.len())
            .filter(|&node| self.has_node(node) || totals[node] != NodeLinkTotals::default())
            .map(|node| node as Node)
            .collect();

        let mut frequencies: Vec<f64> =
            self.counts.iter().filter(|&&count| count > 0).map(|&count| count as f64).collect();
        frequencies.sort_unstable_by(|a, b| b.total_cmp(a));
        let frequency_slope = Slope::of_ranks(&frequencies, self.last_fitted_rank());

        let in_links = totals.iter().map(|node| node.in_links).filter(|&links| links > 0).collect();
        let out_links =
            totals.iter().map(|node| node.out_links).filter(|&links| links > 0).collect();
        let (least, greatest) = self.fitted_links(&frequencies);
        let in_slope = Slope::of_density(&in_links, least, greatest);
        let out_slope = Slope::of_density(&out_links, least, greatest);

        NetworkDistributions {
            totals,
            seen,
            frequencies,
            in_links,
            out_links,
            frequency_slope,
            in_slope,
            out_slope,
        }
    }
}
