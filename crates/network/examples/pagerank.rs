//! For the benchmarks: times PageRank alone, from counted links to the finished vector.
//!
//! The file holds every link's source, then every target, then every count, as 32-bit numbers.

use std::time::Instant;

use moveweave_network::{Definition, Graph, Links, Network, Node, Surfer, falling};
use moveweave_progress::Progress;
use moveweave_rules::Kind;

// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: pagerank FILE")?;
    let bytes = std::fs::read(path)?;
    let mut network = Network::empty(Definition::usual(Kind::Go { size: 19 }));
    network.links = Links::from_counts(network.counts.len(), parse_links(&bytes));
    let surfer = Surfer { alpha: 0.85, ..Surfer::default() };

    let start = Instant::now();
    let (ranks, _) = Graph::new(&network, &[]).pagerank(&surfer, false, &Progress::default())?;
    let seconds = start.elapsed().as_secs_f64();

    println!(r#"{{"seconds": {seconds}, "top": {:?}}}"#, &falling(&ranks)[..100]);
    Ok(())
}

fn parse_links(bytes: &[u8]) -> Vec<(Node, Node, u64)> {
    let (numbers, _) = bytes.as_chunks();
    let length = numbers.len() / 3;
    let links = (0..length).map(|link| {
        let source = u32::from_le_bytes(numbers[link]);
        let target = u32::from_le_bytes(numbers[length + link]);
        let count = u32::from_le_bytes(numbers[2 * length + link]);
        (source, target, count.into())
    });
    links.collect()
}
