//! For the benchmarks: times PageRank alone, from counted links to the finished vector.
//!
//! The file holds every link's source, then every target, then every count, as 32-bit numbers.

use moveweave_network::{Definition, Graph, Links, Network, Surfer, falling};
use moveweave_rules::Kind;

// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("usage: pagerank FILE")?)?;
    let (numbers, links) = (bytes.as_chunks().0, bytes.len() / 12);
    let number = |column: usize, link: usize| u32::from_le_bytes(numbers[column * links + link]);
    let mut network = Network::empty(Definition::usual(Kind::Go { size: 19 }));
    network.links = Links::from_counts(
        network.counts.len(),
        (0..links).map(|link| (number(0, link), number(1, link), number(2, link).into())).collect(),
    );
    let start = std::time::Instant::now();
    let (ranks, _) = Graph::new(&network, &[]).pagerank(
        &Surfer { alpha: 0.85, ..Surfer::default() },
        false,
        &Default::default(),
    )?;
    println!(
        r#"{{"seconds": {}, "top": {:?}}}"#,
        start.elapsed().as_secs_f64(),
        &falling(&ranks)[..100]
    );
    Ok(())
}
