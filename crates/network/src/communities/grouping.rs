//! The methods that find groups in an eigenvector.

use moveweave_numerics::eigen::Complex;

use super::{Method, Search, TOP};
use crate::{Eigenpair, Node};

const CANDIDATES: usize = 100;
/// Of the largest candidate.
const LEAST_SHARE: f64 = 0.05;
/// How far a component may point from its group's largest one.
const ANGLE_DEGREES: f64 = 7.5;

type Groups = Vec<Vec<Node>>;

impl Search<'_> {
    /// One eigenvector's groups, and the epsilon that ancestry used.
    pub(super) fn groups(&self, method: Method, pair: &Eigenpair) -> (Option<f64>, Groups) {
        let filtered = pair.largest.iter().copied().filter(|(node, _)| !self.head.contains(node));
        match method {
            Method::Top => {
                (None, vec![pair.largest.iter().take(TOP).map(|component| component.0).collect()])
            }
            Method::Filtered => {
                (None, vec![filtered.take(TOP).map(|component| component.0).collect()])
            }
            Method::Ancestry => self.by_ancestry(
                candidates(filtered).into_iter().map(|component| component.0).collect(),
            ),
            Method::Angle if pair.value.im != 0.0 => {
                (None, by_angle(candidates(pair.largest.iter().copied())))
            }
            Method::Angle | Method::Leiden => (None, Vec::new()),
        }
    }

    fn by_ancestry(&self, mut nodes: Vec<Node>) -> (Option<f64>, Groups) {
        if let Some(start) = self.start {
            nodes.retain(|&node| node != start);
            nodes.insert(0, start);
        }
        let into = self.graph.incoming(self.spectrum.dual);
        let ancestors = |&node: &Node| {
            let mut bits = vec![0u64; self.graph.size().div_ceil(64)];
            into.columns(self.graph.state(node))
                .iter()
                .for_each(|&state| bits[state as usize / 64] |= 1 << (state % 64));
            bits
        };
        let sets: Vec<_> = nodes.iter().map(ancestors).collect();
        let common = |a: &[u64], b: &[u64]| {
            f64::from(a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum::<u32>())
        };
        let shared: Vec<Vec<f64>> = (0..sets.len())
            .map(|i| sets[..=i].iter().map(|other| common(&sets[i], other)).collect())
            .collect();
        let groups_at = |epsilon: f64| {
            let (mut left, mut groups): (Vec<usize>, Groups) =
                ((0..nodes.len()).collect(), Vec::new());
            while !left.is_empty() {
                let (mut group, mut checked) = (vec![left.remove(0)], 0);
                while let Some(&a) = group.get(checked) {
                    group.extend(left.extract_if(.., |&mut b| {
                        epsilon * shared[a][a].min(shared[b][b]) < shared[a.max(b)][a.min(b)]
                    }));
                    checked += 1;
                }
                group.sort_unstable();
                groups.push(group.into_iter().map(|index| nodes[index]).collect());
            }
            groups
        };
        let is_divided =
            |&epsilon: &f64| groups_at(epsilon).iter().all(|group| 2 * group.len() <= nodes.len());
        let epsilon = self
            .epsilon
            .or_else(|| (6..=14).map(|twentieths| f64::from(twentieths) / 20.0).find(is_divided))
            .unwrap_or(0.7);
        let mut groups = groups_at(epsilon);
        groups.truncate(if self.start.is_some() { 1 } else { usize::MAX });
        (Some(epsilon), groups)
    }
}

fn candidates(components: impl Iterator<Item = (Node, Complex)>) -> Vec<(Node, Complex)> {
    let mut largest: Vec<_> = components.take(CANDIDATES).collect();
    let least = largest.first().map_or(0.0, |first| LEAST_SHARE * first.1.norm());
    largest.retain(|component| component.1.norm() >= least);
    largest
}

/// Any two points lie along some direction, so a group takes three.
fn by_angle(mut left: Vec<(Node, Complex)>) -> Groups {
    let mut groups = Groups::new();
    while let Some(&(_, direction)) = left.first() {
        let aligned = left.extract_if(.., |(_, x)| {
            (*x * direction.conj()).arg().abs().to_degrees() <= ANGLE_DEGREES
        });
        groups.push(aligned.map(|component| component.0).collect());
    }
    groups.retain(|group| group.len() >= 3);
    groups
}
