//! The Leiden method, which needs no eigenvector.

use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig, LeidenError};

use super::{Community, Method, measure};
use crate::Graph;

/// The partition of the weighted, directed network by modularity, the busiest community first.
pub fn leiden(
    graph: &Graph,
    dual: bool,
    resolution: f64,
    seed: u64,
) -> Result<Vec<Community>, LeidenError> {
    let mut builder = GraphDataBuilder::new(graph.nodes.len()).directed();
    for source in 0..graph.nodes.len() {
        for (target, weight) in graph.incoming(true).row(source) {
            builder.add_edge(source, target, weight)?;
        }
    }
    let config = LeidenConfig { resolution, seed: Some(seed), ..LeidenConfig::default() };
    let partition = Leiden::new(config).run(&builder.build()?)?.partition;
    let community = |states: Vec<usize>| {
        Community::new(
            Method::Leiden,
            dual,
            states.iter().map(|&state| graph.nodes[state]).collect(),
        )
    };
    let mut found: Vec<_> =
        connected_pieces(graph, partition.as_slice()).into_iter().map(community).collect();
    measure(graph, &mut found);
    found.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(found)
}

/// The states of each community, split where no link in either direction joins them.
///
/// The method promises connected communities, but `leiden-rs` may stop on a level where they are
/// not. Splitting one cuts no link, and so can only raise the modularity.
fn connected_pieces(graph: &Graph, communities: &[usize]) -> Vec<Vec<usize>> {
    let mut is_placed = vec![false; communities.len()];
    let mut pieces = Vec::new();
    for first in 0..communities.len() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }
        let mut piece = vec![first];
        let mut followed = 0;
        while let Some(&state) = piece.get(followed) {
            let neighbours =
                [false, true].into_iter().flat_map(|dual| graph.incoming(dual).columns(state));
            for neighbour in neighbours.map(|&neighbour| neighbour as usize) {
                if communities.get(neighbour) == Some(&communities[first]) && !is_placed[neighbour]
                {
                    is_placed[neighbour] = true;
                    piece.push(neighbour);
                }
            }
            followed += 1;
        }
        piece.sort_unstable();
        pieces.push(piece);
    }
    pieces
}
