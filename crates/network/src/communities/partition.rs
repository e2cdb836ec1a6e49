//! The Leiden method, which needs no eigenvector.

use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig, LeidenError};

use super::community::measure_all;
use super::{Community, Method};
use crate::LinkGraph;

/// The partition of the weighted, directed network by modularity, the busiest community first.
pub fn leiden(
    graph: &LinkGraph,
    dual: bool,
    resolution: f64,
    seed: u64,
) -> Result<Vec<Community>, LeidenError> {
    let membership = membership(graph, resolution, seed)?;

    let mut communities = Vec::new();
    for states in connected_pieces(graph, &membership) {
        let members = states.iter().map(|&state| graph.nodes[state]).collect();
        communities.push(Community::new(Method::Leiden, dual, members));
    }

    measure_all(graph, &mut communities);
    communities.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(communities)
}

/// The number of each state's community. The state that the unlinked nodes share has none.
fn membership(graph: &LinkGraph, resolution: f64, seed: u64) -> Result<Vec<usize>, LeidenError> {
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

/// The states of each community, split where no link in either direction joins them.
///
/// The method promises connected communities, but `leiden-rs` may stop on a level where they are
/// not. Splitting one cuts no link, and so can only raise the modularity.
fn connected_pieces(graph: &LinkGraph, membership: &[usize]) -> Vec<Vec<usize>> {
    let mut is_placed = vec![false; membership.len()];
    let mut pieces = Vec::new();
    for first in 0..membership.len() {
        if !is_placed[first] {
            pieces.push(piece_around(first, graph, membership, &mut is_placed));
        }
    }
    pieces
}

/// The states that can be reached from `first` without leaving its community, rising.
fn piece_around(
    first: usize,
    graph: &LinkGraph,
    membership: &[usize],
    is_placed: &mut [bool],
) -> Vec<usize> {
    let mut piece = vec![first];
    is_placed[first] = true;

    let mut followed = 0;
    while let Some(&state) = piece.get(followed) {
        let sources = graph.incoming(false).columns(state);
        let targets = graph.incoming(true).columns(state);
        for &neighbour in sources.iter().chain(targets) {
            let neighbour = neighbour as usize;
            let is_fellow = membership.get(neighbour) == Some(&membership[first]);
            if is_fellow && !is_placed[neighbour] {
                is_placed[neighbour] = true;
                piece.push(neighbour);
            }
        }
        followed += 1;
    }

    piece.sort_unstable();
    piece
}
