//! Finding copies across the shares of a cluster's input.
//!
//! Each share sends its games to shards by their openings, so all copies of a game meet in one
//! shard, and no machine sees all games.

use std::io;

use super::finder::CopyFinder;
use super::rule::Candidate;
use super::signature::{Signature, Signer};
use crate::read::spool::Decoder;

/// A share's games on their way to the shards. Each is its number and then its spooled bytes.
pub(crate) struct Shards(pub Vec<Vec<u8>>);

impl Shards {
    pub fn add(&mut self, signature: Signature, record: &[u8]) {
        // The low bits choose a finder's bucket.
        let shard = (signature.opening >> 8) as usize % self.0.len();
        self.0[shard].extend(signature.number.to_le_bytes());
        self.0[shard].extend_from_slice(record);
    }
}

/// Takes what each share sent to one shard, and returns the numbers of each share's dropped copies.
pub fn find_in_shard(shares: &[&[u8]]) -> io::Result<Vec<Vec<u32>>> {
    let mut finder = CopyFinder::default();
    let mut signer = Signer::default();
    // The share, the number within it, and the bytes of each game.
    let mut games = Vec::new();
    for (share, mut rest) in shares.iter().copied().enumerate() {
        while let Some((&number, record)) = rest.split_first_chunk() {
            let mut decoder = Decoder::new(record);
            let game = decoder.record()?;
            if let Some(signature) = signer.sign(&game) {
                let place = games.len() as u32;
                finder.add(signature.placed(place, place.into()));
                games.push((share, u32::from_le_bytes(number), record));
            }
            rest = decoder.rest();
        }
    }

    let copies = finder.finish(&|place| {
        let game = Decoder::new(games[place as usize].2).record()?;
        io::Result::Ok(Candidate::of(&game))
    })?;
    let mut dropped = vec![Vec::new(); shares.len()];
    for copy in copies.dropped {
        let (share, number, _) = games[copy.number as usize];
        dropped[share].push(number);
    }
    Ok(dropped)
}
