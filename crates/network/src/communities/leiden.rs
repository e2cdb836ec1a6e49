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
    let membership = membership(graph, resolution, seed)?;

    let mut communities = Vec::new();
    for states in connected_components(graph, &membership) {
        let members = states.iter().map(|&state| graph.nodes[state]).collect();
        communities.push(Community::new(Method::Leiden, dual, members));
    }

    measure_all(graph, &mut communities);
    communities.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(communities)
}

/// Returns each state's community number. The state that the unlinked nodes share has none.
fn membership(graph: &LinkMatrices, resolution: f64, seed: u64) -> Result<Vec<usize>, LeidenError> {
    let out_of = graph.incoming(true);
    let mut builder = GraphDataBuilder::new(graph.nodes.len()).directed();
    for source in 0..graph.nodes.len() {
        for (target, weight) in out_of.row(source) {
            builder.add_edge(source, target, weight)?;
        }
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
