//! A counted network, and its distributions.

use std::ops::RangeInclusive;

use moveweave_numerics::{Histogram, Slope};

use crate::{Catalogue, Links, NetworkDefinition, Node, Pattern, places};

/// How often each pattern and each link occurs. Networks of one definition add up.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Network {
    pub definition: NetworkDefinition,
    pub games: u64,
    /// For every node of the catalogue.
    pub counts: Vec<u64>,
    pub links: Links,
}

/// A node's links: with their repeats, and distinct.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NodeTotals {
    pub in_links: u64,
    pub out_links: u64,
    pub in_degree: u32,
    pub out_degree: u32,
}

/// The distributions of a network, with their slopes.
#[derive(Debug, Clone)]
pub struct Distributions {
    /// For every node of the catalogue.
    pub totals: Vec<NodeTotals>,
    /// The nodes with a count or a link, rising.
    pub seen: Vec<Node>,
    /// The counts that are not 0, falling.
    pub frequencies: Vec<f64>,
    /// How many nodes have each number of links, but for 0.
    pub in_links: Histogram,
    pub out_links: Histogram,
    pub frequency_slope: Option<Slope>,
    pub in_slope: Option<Slope>,
    pub out_slope: Option<Slope>,
}

impl Distributions {
    /// How many of the commonest nodes make up half of all play.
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
        let nodes = definition.pattern.catalogue().size();
        Self { definition, games: 0, counts: vec![0; nodes], links: Links::empty(nodes) }
    }

    pub fn add(&mut self, other: Self) {
        assert_eq!(self.definition, other.definition, "only networks of one definition add up");
        self.games += other.games;
        self.add_counts(&other.counts);
        self.links.add(other.links);
    }

    pub(crate) fn add_counts(&mut self, counts: &[u64]) {
        for (sum, count) in self.counts.iter_mut().zip(counts) {
            *sum += count;
        }
    }

    pub fn catalogue(&self) -> &'static Catalogue {
        self.definition.pattern.catalogue()
    }

    /// The sum of the counts.
    pub fn counted_moves(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn links_a_game(&self) -> f64 {
        self.links.total() as f64 / self.games.max(1) as f64
    }

    /// The most played nodes.
    pub fn commonest(&self, most: usize) -> Vec<Node> {
        let counts: Vec<f64> = self.counts.iter().map(|&count| count as f64).collect();
        let leading = places(&counts).into_iter().take(most);
        leading.filter(|&node| self.counts[node as usize] > 0).collect()
    }

    /// For every node of the catalogue.
    pub fn totals(&self) -> Vec<NodeTotals> {
        let links = &self.links;
        let ((in_links, in_degrees), out_links) = rayon::join(
            || rayon::join(|| links.in_links(), || links.in_degrees()),
            || links.out_links(),
        );
        let totals = (0..self.counts.len()).map(|node| NodeTotals {
            in_links: in_links[node],
            out_links: out_links[node],
            in_degree: in_degrees[node],
            out_degree: links.from(node as Node).len() as u32,
        });
        totals.collect()
    }

    /// The last rank that a slope is fitted to: where a finite catalogue bends the curve down, or
    /// where the counts become too small to rank.
    pub fn last_fitted_rank(&self) -> usize {
        const LEAST_COUNT: u64 = 5;
        let limit = if self.definition.pattern == Pattern::Diamond { 10_000 } else { 500 };
        limit.min(self.counts.iter().filter(|&&count| count >= LEAST_COUNT).count())
    }

    /// The numbers of links that the slope of their density is fitted over.
    fn fitted_links(&self, frequencies: &[f64]) -> RangeInclusive<u64> {
        const FEWEST: u64 = 8;
        if self.definition.pattern == Pattern::Diamond {
            return FEWEST..=1 << 15;
        }
        // The small catalogues have few rare nodes, so their densities start to fall later.
        let median = frequencies.get(frequencies.len() / 2).map_or(0, |&median| median as u64);
        median.max(FEWEST)..=u64::MAX
    }

    pub fn distributions(&self) -> Distributions {
        let totals = self.totals();
        let seen = (0..self.counts.len())
            .filter(|&node| self.counts[node] > 0 || totals[node] != NodeTotals::default())
            .map(|node| node as Node)
            .collect();

        let mut frequencies: Vec<f64> =
            self.counts.iter().filter(|&&count| count > 0).map(|&count| count as f64).collect();
        frequencies.sort_unstable_by(|a, b| b.total_cmp(a));
        let frequency_slope = Slope::of_ranks(&frequencies, self.last_fitted_rank());

        let in_links = totals.iter().map(|node| node.in_links).filter(|&links| links > 0).collect();
        let out_links =
            totals.iter().map(|node| node.out_links).filter(|&links| links > 0).collect();
        let fitted = self.fitted_links(&frequencies);
        let in_slope = Slope::of_density(&in_links, *fitted.start(), *fitted.end());
        let out_slope = Slope::of_density(&out_links, *fitted.start(), *fitted.end());

        Distributions {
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
