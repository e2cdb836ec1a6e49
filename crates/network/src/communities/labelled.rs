//! Communities with what the games say about them.

use std::collections::HashSet;

use super::{Community, Label, Method, Occurrence, TacticalProfile, TacticalProfiles};
use crate::{Node, Pattern};

const EXAMPLES: usize = 3;
/// A community is drawn as its first members.
pub const MEMBERS_SHOWN: usize = 20;

/// A community with its number and what is known of it.
#[derive(Debug, Clone)]
pub struct LabelledCommunity {
    /// From 1.
    pub number: usize,
    pub community: Community,
    pub label: Label,
    /// `None` without games, which also leaves no examples.
    pub profile: Option<TacticalProfile>,
    /// The profile that its label goes by.
    pub typical: Option<TacticalProfile>,
    pub examples: Vec<(Node, Occurrence)>,
}

impl LabelledCommunity {
    /// Numbers the communities in their order.
    pub fn all(
        pattern: Pattern,
        communities: Vec<Community>,
        profiles: Option<&TacticalProfiles>,
    ) -> Vec<Self> {
        let numbered = (1..).zip(communities);
        numbered
            .map(|(number, community)| Self::new(number, pattern, community, profiles))
            .collect()
    }

    fn new(
        number: usize,
        pattern: Pattern,
        community: Community,
        profiles: Option<&TacticalProfiles>,
    ) -> Self {
        let members = &community.members;
        // An eigenvector's first members are often rare, and a few common ones further down would
        // give them a label that fits none. Those of a partition are its most played.
        let is_partition = community.method == Method::Leiden;
        let telling =
            if is_partition { members } else { &members[..members.len().min(MEMBERS_SHOWN)] };
        let typical =
            profiles.map(|all| if is_partition { all.of(telling) } else { all.evenly(telling) });
        Self {
            number,
            label: Label::of(pattern, telling, typical.zip(profiles)),
            typical,
            profile: profiles.map(|profiles| profiles.of(members)),
            examples: profiles.map_or_else(Vec::new, |all| all.examples(members, EXAMPLES)),
            community,
        }
    }

    /// Persistence beyond chance, marked down for groups that are tiny or have no character.
    fn distinction(&self) -> f64 {
        let size = self.community.members.len().min(8) as f64;
        let character = if self.label.says_little() { 0.3 } else { 1.0 };
        self.community.persistence_beyond_chance() * size.powi(2) * character
    }
}

/// The most distinct communities, one of each label before any label comes twice.
pub fn highlights(communities: &[LabelledCommunity], most: usize) -> Vec<&LabelledCommunity> {
    let mut ranked: Vec<_> = communities.iter().collect();
    ranked.sort_by(|a, b| b.distinction().total_cmp(&a.distinction()));

    let mut labels = HashSet::new();
    let mut leading = Vec::new();
    let mut others = Vec::new();
    for labelled in ranked {
        let can_lead = labelled.community.members.len() >= 4 && labelled.distinction() > 0.0;
        if can_lead && labels.insert(&labelled.label) {
            leading.push(labelled);
        } else {
            others.push(labelled);
        }
    }
    leading.into_iter().chain(others).take(most).collect()
}

/// The directed modularity of communities that partition a network; `None` for any others.
pub fn modularity(communities: &[LabelledCommunity]) -> Option<f64> {
    let parts = communities.iter().map(|labelled| &labelled.community);
    if communities.is_empty() || parts.clone().any(|part| part.method != Method::Leiden) {
        return None;
    }
    Some(parts.map(|part| part.outflow * part.persistence_beyond_chance()).sum())
}
