//! The Leiden method, which needs no eigenvector.

use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig, LeidenError};

use super::community::measure_all;
use super::{Community, Method};
use crate::LinkMatrices;

/// Partitions the weighted, directed network by modularity, the most linked community first.
pub fn leiden(
    graph: &LinkMatrices,
    dual: bool,
    resolution: f64,
    seed: u64,
) -> Result<Vec<Community>, LeidenError> {
    // The state that the unlinked nodes share is left out.
    let (states, out_of) = (graph.nodes.len(), graph.incoming(true));
    let links = (0..states).flat_map(|from| out_of.row(from).map(move |(to, it)| (from, to, it)));
    let membership = membership(states, links, resolution, seed)?;

    let mut communities = Vec::new();
    for states in connected_components(graph, &membership) {
        let members = states.iter().map(|&state| graph.nodes[state]).collect();
        communities.push(Community::new(Method::Leiden, dual, members));
    }

    measure_all(graph, &mut communities);
    communities.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(communities)
}

/// Returns the community number of each vertex of a graph, given its links with their weights.
pub(crate) fn membership(
    vertices: usize,
    links: impl Iterator<Item = (usize, usize, f64)>,
    resolution: f64,
    seed: u64,
) -> Result<Vec<usize>, LeidenError> {
    let mut builder = GraphDataBuilder::new(vertices).directed();
    for (source, target, weight) in links {
        builder.add_edge(source, target, weight)?;
    }

    let config = LeidenConfig { resolution, seed: Some(seed), ..LeidenConfig::default() };
    let partition = Leiden::new(config).run(&builder.build()?)?.partition;
    Ok(partition.as_slice().to_vec())
}

/// Returns the states of each community, split into weakly connected components.
///
/// The Leiden method promises connected communities, but `leiden-rs` may stop on a level where they
/// are not. Splitting a community cuts no link, and so can only raise the modularity.
fn connected_components(graph: &LinkMatrices, membership: &[usize]) -> Vec<Vec<usize>> {
    let mut is_placed = vec![false; membership.len()];
    let mut components = Vec::new();
    for (first, community) in membership.iter().enumerate() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }

        let mut component = vec![first];
        let mut followed = 0;
        while let Some(&state) = component.get(followed) {
            let sources = graph.incoming(false).columns(state);
            let targets = graph.incoming(true).columns(state);
            for neighbour in sources.iter().chain(targets).map(|&state| state as usize) {
                if membership.get(neighbour) == Some(community) && !is_placed[neighbour] {
                    is_placed[neighbour] = true;
                    component.push(neighbour);
                }
            }
            followed += 1;
        }

        component.sort_unstable();
        components.push(component);
    }
    components
}
