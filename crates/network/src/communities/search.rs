//! The methods that find groups in eigenvectors.

use foldhash::HashSet;
use moveweave_numerics::eigen::Complex;
use rayon::prelude::*;

use super::ancestry::Ancestry;
use super::community::measure_all;
use super::{Community, Method};
use crate::{Eigenpair, LinkGraph, Node, Spectrum};

/// The components of an eigenvector that the methods need: 100 after dropping up to 30.
pub const COMPONENTS: usize = 130;
/// The size of `top` and `filtered` groups, and of the ranking's head that is filtered out.
pub const TOP: usize = 30;
const CANDIDATES: usize = 100;
/// Of the largest candidate.
const LEAST_SHARE: f64 = 0.05;
/// How far a component may point from its group's largest one.
const ANGLE_DEGREES: f64 = 7.5;
/// Groups that share this much of their union are one.
const NEAR_IDENTICAL: f64 = 0.7;

type Component = (Node, Complex);

/// What the methods that read eigenvectors share.
pub struct CommunitySearch<'a> {
    pub graph: &'a LinkGraph,
    pub spectrum: &'a Spectrum,
    /// The nodes highest in the same matrix's ranking.
    pub head: &'a [Node],
    /// Search only the eigenvector of this number, from 1.
    pub eigenvector: Option<usize>,
    /// For ancestry: the share of predecessors that two nodes must have in common.
    pub epsilon: Option<f64>,
    /// For ancestry: give only the group that grows from this node.
    pub start: Option<Node>,
}

/// One eigenvector's groups.
struct Grouping {
    eigenvector: usize,
    /// The one that ancestry used.
    epsilon: Option<f64>,
    groups: Vec<Vec<Node>>,
}

impl CommunitySearch<'_> {
    pub fn find(&self, method: Method) -> Vec<Community> {
        let numbers = self.eigenvector_numbers();
        let groupings = numbers.par_iter().map(|&number| self.grouping(method, number)).collect();

        let mut communities = self.merge(method, groupings);
        measure_all(self.graph, &mut communities);
        communities
    }

    fn eigenvector_numbers(&self) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (number, pair) in (1..).zip(&self.spectrum.pairs) {
            let is_wanted = match self.eigenvector {
                Some(asked) => asked == number,
                None => is_telling(number, pair),
            };
            if is_wanted {
                numbers.push(number);
            }
        }
        numbers
    }

    fn grouping(&self, method: Method, eigenvector: usize) -> Grouping {
        let pair = &self.spectrum.pairs[eigenvector - 1];
        let largest = pair.largest.iter().copied();
        let beyond_head = largest.clone().filter(|(node, _)| !self.head.contains(node));

        let groups = match method {
            Method::Top => vec![nodes_of(largest.take(TOP))],
            Method::Filtered => vec![nodes_of(beyond_head.take(TOP))],
            Method::Ancestry => {
                return self.by_ancestry(eigenvector, nodes_of(candidates(beyond_head)));
            }
            Method::Angle if pair.value.im != 0.0 => by_angle(candidates(largest)),
            Method::Angle | Method::Leiden => Vec::new(),
        };
        Grouping { eigenvector, epsilon: None, groups }
    }

    fn by_ancestry(&self, eigenvector: usize, mut nodes: Vec<Node>) -> Grouping {
        // The first group grows from the first node.
        if let Some(start) = self.start {
            nodes.retain(|&node| node != start);
            nodes.insert(0, start);
        }

        let ancestry = Ancestry::new(self.graph, self.spectrum.dual, nodes);
        let epsilon = self.epsilon.unwrap_or_else(|| ancestry.dividing_epsilon());
        let mut groups = ancestry.groups(epsilon);
        if self.start.is_some() {
            groups.truncate(1);
        }
        Grouping { eigenvector, epsilon: Some(epsilon), groups }
    }

    /// Makes one community of the groups that several eigenvectors have in common.
    fn merge(&self, method: Method, groupings: Vec<Grouping>) -> Vec<Community> {
        let mut communities = Vec::<Community>::new();
        // Each community's members as they were first seen.
        let mut originals = Vec::<HashSet<Node>>::new();

        for Grouping { eigenvector, epsilon, groups } in groupings {
            for members in groups {
                if members.len() < 2 && self.start.is_none() {
                    continue;
                }

                let Some(earlier) = originals.iter().position(|set| are_alike(set, &members))
                else {
                    originals.push(members.iter().copied().collect());
                    let community = Community::new(method, self.spectrum.dual, members);
                    let eigenvectors = vec![eigenvector];
                    communities.push(Community { eigenvectors, epsilon, ..community });
                    continue;
                };

                // One eigenvector may show only part of a group that another shows whole.
                let community = &mut communities[earlier];
                if members.len() > community.members.len() {
                    community.eigenvectors.insert(0, eigenvector);
                    community.members = members;
                    community.epsilon = epsilon;
                } else {
                    community.eigenvectors.push(eigenvector);
                }
            }
        }
        communities
    }
}

/// Whether the eigenvector of this number, from 1, can show a group. The first is the ranking
/// itself, and a conjugate repeats its partner.
pub(crate) fn is_telling(number: usize, pair: &Eigenpair) -> bool {
    number > 1 && pair.value.im >= 0.0 && pair.value.norm() > 1e-6
}

fn are_alike(set: &HashSet<Node>, members: &[Node]) -> bool {
    let shared = members.iter().filter(|member| set.contains(member)).count();
    let union = set.len() + members.len() - shared;
    shared as f64 >= NEAR_IDENTICAL * union as f64
}

fn nodes_of(components: impl IntoIterator<Item = Component>) -> Vec<Node> {
    components.into_iter().map(|(node, _)| node).collect()
}

/// The leading components, as far as they are not small beside the first.
fn candidates(components: impl Iterator<Item = Component>) -> Vec<Component> {
    let mut leading: Vec<_> = components.take(CANDIDATES).collect();
    let least = leading.first().map_or(0.0, |(_, first)| LEAST_SHARE * first.norm());
    leading.retain(|(_, value)| value.norm() >= least);
    leading
}

fn by_angle(mut ungrouped: Vec<Component>) -> Vec<Vec<Node>> {
    let mut groups = Vec::new();
    while let Some(&(_, direction)) = ungrouped.first() {
        let aligned = ungrouped.extract_if(.., |(_, value)| points_along(*value, direction));
        groups.push(nodes_of(aligned));
    }

    // Any two points lie along some direction, so a group takes three.
    groups.retain(|group| group.len() >= 3);
    groups
}

fn points_along(value: Complex, direction: Complex) -> bool {
    let angle = (value * direction.conj()).arg();
    angle.abs().to_degrees() <= ANGLE_DEGREES
}
