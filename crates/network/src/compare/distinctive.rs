//! The patterns and replies that set two groups apart.
//!
//! Moves of one game or player are not independent, so the variance is that of whole clusters. Let
//! x be a cluster's count of a feature in group A less that in group B, and n the same for the
//! whole that the feature is a share of. Then z is the sum of `x - share * n` over the root of its
//! sum of squares.

use foldhash::HashMap;
use moveweave_numerics::fit::two_sided_p;

use super::Side;
use super::clusters::Cluster;
use super::pool::{Pool, PooledLink};
use crate::{Network, Node};

/// Rarer features could not reach significance, and would only add to the number of tests.
const LEAST_COUNT: u64 = 20;
const FALSE_DISCOVERY_RATE: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Feature {
    /// As a share of all moves.
    Pattern(Node),
    /// As a share of the links from the first node.
    Reply(Node, Node),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    pub feature: Feature,
    pub count_a: u64,
    pub count_b: u64,
    pub share_a: f64,
    pub share_b: f64,
    /// Positive where group A has more.
    pub z: f64,
    pub p_value: f64,
    pub q_value: f64,
}

impl Difference {
    pub fn more_in(&self) -> Side {
        if self.z > 0.0 { Side::A } else { Side::B }
    }
}

impl Feature {
    /// The pattern, or the move that is replied to.
    pub fn node(self) -> Node {
        match self {
            Self::Pattern(node) | Self::Reply(node, _) => node,
        }
    }

    pub fn reply(self) -> Option<Node> {
        match self {
            Self::Pattern(_) => None,
            Self::Reply(_, reply) => Some(reply),
        }
    }

    fn of_link(link: PooledLink) -> Option<Self> {
        link.target.map(|target| Self::Reply(link.source, target))
    }

    fn count_in(self, network: &Network) -> u64 {
        match self {
            Self::Pattern(node) => network.counts[node as usize],
            Self::Reply(source, target) => network.links.count(source, target),
        }
    }

    fn whole(self) -> Whole {
        match self {
            Self::Pattern(_) => Whole::AllMoves,
            Self::Reply(source, _) => Whole::LinksFrom(source),
        }
    }
}

/// What a feature is a share of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Whole {
    AllMoves,
    LinksFrom(Node),
}

pub struct Features {
    pub tested: usize,
    /// Those that differ, the surest first.
    pub distinctive: Vec<Difference>,
}

pub fn find(pool: &Pool, networks: &[Network; 2], clusters: &[Cluster]) -> Features {
    let mut sums = Sums::for_common_features(pool, networks);
    for cluster in clusters {
        sums.add(ClusterCounts::new(pool, cluster));
    }

    let mut differences = sums.into_differences(networks);
    differences.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()).then(a.feature.cmp(&b.feature)));
    set_q_values(&mut differences);

    let tested = differences.len();
    differences.retain(|difference| difference.q_value <= FALSE_DISCOVERY_RATE);
    Features { tested, distinctive: differences }
}

/// By Benjamini and Hochberg's method, for differences with rising p-values.
fn set_q_values(differences: &mut [Difference]) {
    let tests = differences.len() as f64;
    let mut least = 1.0f64;
    for (place, difference) in differences.iter_mut().enumerate().rev() {
        least = least.min(difference.p_value * tests / (place + 1) as f64);
        difference.q_value = least;
    }
}

/// The size of a whole in each group.
#[derive(Clone, Copy, Default)]
struct Sizes {
    a: f64,
    b: f64,
}

impl Sizes {
    /// Over one cluster, this is n.
    fn surplus(self) -> f64 {
        self.a - self.b
    }
}

/// What one cluster played.
#[derive(Default)]
struct ClusterCounts {
    /// Each feature's x.
    surpluses: HashMap<Feature, f64>,
    sizes: HashMap<Whole, Sizes>,
}

impl ClusterCounts {
    fn new(pool: &Pool, cluster: &Cluster) -> Self {
        let mut counts = Self::default();
        for side in Side::BOTH {
            for &unit in cluster.units(side) {
                let unit = &pool.units[unit];
                for &node in &unit.nodes {
                    counts.count(side, Whole::AllMoves, Some(Feature::Pattern(node)));
                }
                for &place in &unit.links {
                    let link = pool.links[place as usize];
                    counts.count(side, Whole::LinksFrom(link.source), Feature::of_link(link));
                }
            }
        }
        counts
    }

    /// A link that occurs only once is no feature, but counts towards its whole.
    fn count(&mut self, side: Side, whole: Whole, feature: Option<Feature>) {
        let sizes = self.sizes.entry(whole).or_default();
        match side {
            Side::A => sizes.a += 1.0,
            Side::B => sizes.b += 1.0,
        }

        if let Some(feature) = feature {
            let change = if side == Side::A { 1.0 } else { -1.0 };
            *self.surpluses.entry(feature).or_default() += change;
        }
    }
}

/// Sums over the clusters.
struct Sums {
    /// Only those that are tested.
    features: HashMap<Feature, FeatureSums>,
    wholes: HashMap<Whole, WholeSums>,
}

#[derive(Clone, Copy, Default)]
struct FeatureSums {
    xx: f64,
    xn: f64,
}

#[derive(Clone, Copy, Default)]
struct WholeSums {
    sizes: Sizes,
    nn: f64,
}

impl Sums {
    fn for_common_features(pool: &Pool, [a, b]: &[Network; 2]) -> Self {
        let patterns = (0..a.counts.len() as Node).map(Feature::Pattern);
        let replies = pool.links.iter().copied().filter_map(Feature::of_link);

        let features = patterns
            .chain(replies)
            .filter(|feature| feature.count_in(a) + feature.count_in(b) >= LEAST_COUNT)
            .map(|feature| (feature, FeatureSums::default()))
            .collect();
        Self { features, wholes: HashMap::default() }
    }

    fn add(&mut self, cluster: ClusterCounts) {
        for (feature, x) in cluster.surpluses {
            if let Some(sums) = self.features.get_mut(&feature) {
                let n = cluster.sizes[&feature.whole()].surplus();
                sums.xx += x * x;
                sums.xn += x * n;
            }
        }

        for (whole, sizes) in cluster.sizes {
            let n = sizes.surplus();
            let sums = self.wholes.entry(whole).or_default();
            sums.sizes.a += sizes.a;
            sums.sizes.b += sizes.b;
            sums.nn += n * n;
        }
    }

    /// In no order, and without their q-values.
    fn into_differences(self, [a, b]: &[Network; 2]) -> Vec<Difference> {
        let mut differences = Vec::with_capacity(self.features.len());
        for (feature, FeatureSums { xx, xn }) in self.features {
            let WholeSums { sizes, nn } = self.wholes[&feature.whole()];
            let count_a = feature.count_in(a);
            let count_b = feature.count_in(b);

            let share = (count_a + count_b) as f64 / (sizes.a + sizes.b);
            let surplus = count_a as f64 - count_b as f64;
            let variance = xx - 2.0 * share * xn + share * share * nn;
            let z = (surplus - share * sizes.surplus()) / variance.max(1e-9).sqrt();

            differences.push(Difference {
                feature,
                count_a,
                count_b,
                share_a: count_a as f64 / sizes.a,
                share_b: count_b as f64 / sizes.b,
                z,
                p_value: two_sided_p(z),
                q_value: 1.0,
            });
        }
        differences
    }
}
