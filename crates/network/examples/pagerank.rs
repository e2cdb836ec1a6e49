//! A benchmark that times PageRank alone, from counted links to the finished vector.
//!
//! The input file holds all sources, then all targets, then all counts, as 32-bit numbers.

use std::time::Instant;

use moveweave_network::{
    LinkCounts, LinkMatrices, Network, NetworkDefinition, Node, SurferSettings, falling,
};
use moveweave_progress::Progress;
use moveweave_rules::GameKind;

// The benchmark uses the same allocator as the `moveweave` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: pagerank FILE")?;
    let bytes = std::fs::read(path)?;
    let mut network = Network::empty(NetworkDefinition::usual(GameKind::Go { size: 19 }));
    network.links = LinkCounts::from_counts(network.counts.len(), parse_links(&bytes));
    let surfer = SurferSettings { alpha: 0.85, ..SurferSettings::default() };

    let start = Instant::now();
    let (ranks, _) =
        LinkMatrices::new(&network, &[]).pagerank(&surfer, false, &Progress::default())?;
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
