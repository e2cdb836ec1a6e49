//! Communities with what the games say about them.

use super::{Community, Label, Occurrence, Profile, Profiles};
use crate::{Node, Pattern};

const EXAMPLES: usize = 3;

/// A community with its number and what is known of it.
#[derive(Debug, Clone)]
pub struct LabelledCommunity {
    /// From 1.
    pub number: usize,
    pub community: Community,
    pub label: Label,
    /// `None` without games, which also leaves no examples.
    pub profile: Option<Profile>,
    pub examples: Vec<(Node, Occurrence)>,
}

impl LabelledCommunity {
    /// Numbers the communities in their order.
    pub fn all(
        pattern: Pattern,
        communities: Vec<Community>,
        profiles: Option<&Profiles>,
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
        profiles: Option<&Profiles>,
    ) -> Self {
        let members = &community.members;
        Self {
            number,
            label: Label::of(pattern, members, profiles),
            profile: profiles.map(|profiles| profiles.of(members)),
            examples: profiles.map_or_else(Vec::new, |all| all.examples(members, EXAMPLES)),
            community,
        }
    }
}

/// The directed modularity of communities that partition a network; `None` for any others.
pub fn modularity(communities: &[LabelledCommunity]) -> Option<f64> {
    let communities = communities.iter().map(|each| &each.community);
    let is_partition = communities.clone().all(|each| each.method == super::Method::Leiden);
    let terms =
        communities.map(|each| each.outflow * (each.persistence.unwrap_or(0.0) - each.chance));
    (is_partition && terms.len() > 0).then(|| terms.sum())
}
