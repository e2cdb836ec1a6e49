//! Checks that the searches for communities find planted groups.

use std::collections::BTreeSet;

use moveweave_network::communities::{COMPONENTS, CommunitySearch, Method, leiden};
use moveweave_network::{
    LinkCounts, LinkMatrices, Network, NetworkDefinition, Node, SurferSettings,
};
use moveweave_numerics::random::generator;
use moveweave_rules::GameKind;
use rand::prelude::*;

/// Plants five groups of 16 beside a busy core. Each node links to `density` of its group.
fn assert_planted_groups_are_recovered(density: f64, epsilon: Option<f64>) {
    let (mut rng, mut links) = (generator(0, 0), Vec::<(Node, Node, u64)>::new());
    links.extend((0..20_000).map(|_| (rng.random_range(0..1000), rng.random_range(0..1000), 20)));
    let planted: BTreeSet<BTreeSet<Node>> =
        (0..5).map(|group| (1000 + 20 * group..1016 + 20 * group).collect()).collect();
    for (leak, group) in (3..).zip(&planted) {
        for &node in group {
            links.extend(
                group.iter().filter(|_| rng.random_bool(density)).map(|&other| (node, other, 30)),
            );
            links.extend((0..leak).map(|_| (node, rng.random_range(0..1000), 20)));
            links.extend((0..3).map(|_| (rng.random_range(0..1000), node, 2)));
        }
    }
    let mut network = Network::empty(NetworkDefinition::usual(GameKind::Chess));
    network.links = LinkCounts::from_counts(network.counts.len(), links);
    let graph = LinkMatrices::new(&network, &[]);
    let spectrum = graph
        .spectrum(&SurferSettings::default(), false, 7, COMPONENTS, u64::MAX, &Default::default())
        .unwrap();
    let search = CommunitySearch {
        graph: &graph,
        spectrum: &spectrum,
        head: &[],
        eigenvector: None,
        epsilon,
        start: None,
    };
    // Leiden must put every node somewhere, and modularity may gain by adding one of the core's.
    for (found, strays) in
        [(search.find(Method::Ancestry), 0), (leiden(&graph, false, 1.0, 0).unwrap(), 1)]
    {
        for group in &planted {
            let same: Vec<_> = found
                .iter()
                .filter(|community| {
                    group.iter().all(|node| community.members.contains(node))
                        && community.members.len() <= group.len() + strays
                })
                .collect();
            assert!(
                same.len() == 1 && same[0].persistence.unwrap() > 0.5 && same[0].chance < 0.03,
                "{group:?} in {found:?}"
            );
        }
    }
}

#[test]
fn planted_groups_are_recovered() {
    assert_planted_groups_are_recovered(1.0, None);
    // The default raises epsilon until no group has half the candidates, which breaks up a loose
    // group that is all of them.
    assert_planted_groups_are_recovered(0.7, Some(0.3));
}
