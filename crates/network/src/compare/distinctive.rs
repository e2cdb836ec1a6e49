//! The patterns and replies that set two groups apart.

use foldhash::HashMap;
use moveweave_numerics::fit::two_sided_p;

use super::Side;
use super::pool::Pool;
use super::shuffle::Cluster;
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
    /// Positive where the first group has more.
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

    /// What it is a share of: the links from a node, or else all moves.
    fn whole(self) -> Option<Node> {
        if let Self::Reply(source, _) = self { Some(source) } else { None }
    }
}

/// The number of features tested, and those that differ.
///
/// Moves of one game or player are not independent, so the variance is that of whole clusters. With
/// X a cluster's count of a feature in the first group less that in the second, and N the same for
/// what the feature is a share of, z is the sum of X - share * N over the root of its sum of squares.
pub fn find(
    pool: &Pool,
    networks: &[Network; 2],
    clusters: &[Cluster],
) -> (usize, Vec<Difference>) {
    let counts = |feature| {
        networks.each_ref().map(|network| match feature {
            Feature::Pattern(node) => network.counts[node as usize],
            Feature::Reply(source, target) => network.links.count(source, target),
        })
    };
    let patterns = (0..networks[0].counts.len() as Node).map(Feature::Pattern);
    let replies =
        pool.links.iter().filter_map(|&(source, target)| Some(Feature::Reply(source, target?)));
    // The sums of X squared and of X times N.
    let mut tested: HashMap<Feature, [f64; 2]> = patterns
        .chain(replies)
        .filter(|&feature| counts(feature).iter().sum::<u64>() >= LEAST_COUNT)
        .map(|feature| (feature, [0.0; 2]))
        .collect();
    // Each whole's size in the two groups, and the sum of N squared.
    let mut wholes = HashMap::<Option<Node>, [f64; 3]>::default();
    for cluster in clusters {
        let (mut features, mut sizes) =
            (HashMap::<Feature, f64>::default(), HashMap::<Option<Node>, [f64; 2]>::default());
        for (side, unit) in (0..2)
            .flat_map(|side| cluster.units[side].iter().map(move |&unit| (side, &pool.units[unit])))
        {
            let links = unit.links.iter().map(|&link| pool.links[link as usize]);
            let replies = links.map(|(source, target)| {
                (Some(source), target.map(|target| Feature::Reply(source, target)))
            });
            for (whole, feature) in
                unit.nodes.iter().map(|&node| (None, Some(Feature::Pattern(node)))).chain(replies)
            {
                sizes.entry(whole).or_default()[side] += 1.0;
                feature
                    .into_iter()
                    .for_each(|feature| *features.entry(feature).or_default() += [1.0, -1.0][side]);
            }
        }
        for (feature, x) in features {
            let [a, b] = sizes[&feature.whole()];
            tested
                .get_mut(&feature)
                .into_iter()
                .for_each(|sums| *sums = [sums[0] + x * x, sums[1] + x * (a - b)]);
        }
        for (whole, [a, b]) in sizes {
            let sums = wholes.entry(whole).or_default();
            *sums = [sums[0] + a, sums[1] + b, sums[2] + (a - b) * (a - b)];
        }
    }
    let judge = |(feature, [xx, xn]): (Feature, [f64; 2])| {
        let (counts, [a, b, nn]) = (counts(feature), wholes[&feature.whole()]);
        let (share, x) =
            ((counts[0] + counts[1]) as f64 / (a + b), counts[0] as f64 - counts[1] as f64);
        let z =
            (x - share * (a - b)) / (xx - 2.0 * share * xn + share * share * nn).max(1e-9).sqrt();
        Difference {
            feature,
            count_a: counts[0],
            count_b: counts[1],
            share_a: counts[0] as f64 / a,
            share_b: counts[1] as f64 / b,
            z,
            p_value: two_sided_p(z),
            q_value: 1.0,
        }
    };
    let mut all: Vec<_> = tested.into_iter().map(judge).collect();
    all.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()).then(a.feature.cmp(&b.feature)));
    // Benjamini and Hochberg.
    let (tests, mut least) = (all.len(), 1.0f64);
    for (place, difference) in all.iter_mut().enumerate().rev() {
        least = least.min(difference.p_value * tests as f64 / (place + 1) as f64);
        difference.q_value = least;
    }
    all.retain(|difference| difference.q_value <= FALSE_DISCOVERY_RATE);
    (tests, all)
}
