use moveweave_numerics::{Histogram, Slope};

use crate::{Catalogue, Definition, Links, Node, Pattern, places};

/// How often each pattern and each link occurs. Networks of one definition add up.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Network {
    pub definition: Definition,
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
    pub totals: Vec<NodeTotals>,
    /// The nodes with a count or a link, rising.
    pub seen: Vec<Node>,
    /// The counts that are not 0, falling.
    pub frequencies: Vec<f64>,
    pub in_links: Histogram,
    pub out_links: Histogram,
    pub frequency_slope: Option<Slope>,
    pub in_slope: Option<Slope>,
    pub out_slope: Option<Slope>,
}

impl Network {
    pub fn empty(definition: Definition) -> Self {
        let nodes = definition.pattern.catalogue().size();
        Self { definition, games: 0, counts: vec![0; nodes], links: Links::empty(nodes) }
    }

    pub fn add(&mut self, other: Self) {
        assert_eq!(self.definition, other.definition, "only networks of one definition add up");
        self.games += other.games;
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.links.add(other.links);
    }

    pub fn catalogue(&self) -> &'static Catalogue {
        self.definition.pattern.catalogue()
    }

    /// The sum of the counts.
    pub fn counted_moves(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The most played nodes.
    pub fn commonest(&self, most: usize) -> Vec<Node> {
        let counts: Vec<f64> = self.counts.iter().map(|&count| count as f64).collect();
        let leading = places(&counts).into_iter().take(most);
        leading.filter(|&node| self.counts[node as usize] > 0).collect()
    }

    pub fn totals(&self) -> Vec<NodeTotals> {
        let outgoing = |node: Node| {
            let links = self.links.from(node);
            (links.len() as u32, links.map(|link| link.1).sum::<u64>())
        };
        let ((in_links, in_degrees), outgoing) = rayon::join(
            || rayon::join(|| self.links.in_links(), || self.links.in_degrees()),
            || (0..self.counts.len() as Node).map(outgoing).collect::<Vec<_>>(),
        );
        let totals = |((in_links, in_degree), (out_degree, out_links))| NodeTotals {
            in_links,
            out_links,
            in_degree,
            out_degree,
        };
        in_links.into_iter().zip(in_degrees).zip(outgoing).map(totals).collect()
    }

    /// The last rank that a slope is fitted to: where a finite catalogue bends the curve down, or
    /// where the counts become too small to rank.
    pub fn last_fitted_rank(&self) -> usize {
        const LEAST_COUNT: u64 = 5;
        let limit = if self.definition.pattern == Pattern::Diamond { 10_000 } else { 500 };
        limit.min(self.counts.iter().filter(|&&count| count >= LEAST_COUNT).count())
    }

    pub fn distributions(&self) -> Distributions {
        let totals = self.totals();
        let is_seen = |&node: &Node| {
            self.counts[node as usize] > 0 || totals[node as usize] != NodeTotals::default()
        };
        let seen = (0..self.counts.len() as Node).filter(is_seen).collect();
        let mut frequencies: Vec<f64> =
            self.counts.iter().filter(|&&count| count > 0).map(|&count| count as f64).collect();
        frequencies.sort_unstable_by(|a, b| b.total_cmp(a));
        let in_links = totals.iter().map(|node| node.in_links).filter(|&links| links > 0).collect();
        let out_links =
            totals.iter().map(|node| node.out_links).filter(|&links| links > 0).collect();
        // The small catalogues have few rare nodes, so their densities start to fall later.
        let (from, to) = if self.definition.pattern == Pattern::Diamond {
            (8, 1 << 15)
        } else {
            (
                frequencies.get(frequencies.len() / 2).map_or(8, |&median| (median as u64).max(8)),
                u64::MAX,
            )
        };
        let [in_slope, out_slope] =
            [&in_links, &out_links].map(|links| Slope::of_density(links, from, to));
        let frequency_slope = Slope::of_ranks(&frequencies, self.last_fitted_rank());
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
