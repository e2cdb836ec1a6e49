//! Finds copies across the parts of an input that the workers of a cluster read.
//!
//! Each part sends its games to shards by their openings, so all copies of a game meet in one
//! shard, and no machine sees all games.

use std::io;

use super::finder::DuplicateFinder;
use super::rule::DuplicateCandidate;
use super::signature::{DuplicateSignature, DuplicateSignatureHasher};
use crate::encoding::RecordDecoder;

/// Appends a game's number and encoded record to the bytes that one part sends to its shard.
pub(crate) fn add_to_shard(shards: &mut [Vec<u8>], signature: DuplicateSignature, record: &[u8]) {
    // The low bits are skipped, since they choose the bucket in a `DuplicateFinder`.
    let shard = (signature.opening >> 8) as usize % shards.len();
    shards[shard].extend(signature.number.to_le_bytes());
    shards[shard].extend_from_slice(record);
}

/// Takes what each part sent to one shard, and returns the numbers of each part's dropped copies.
pub fn find_in_shard(parts: &[&[u8]]) -> io::Result<Vec<Vec<u32>>> {
    let mut finder = DuplicateFinder::default();
    let mut hasher = DuplicateSignatureHasher::default();
    // Each item holds a game's part, its number within that part, and its bytes.
    let mut games = Vec::new();
    for (part, mut rest) in parts.iter().copied().enumerate() {
        while let Some((&number, record)) = rest.split_first_chunk() {
            let mut decoder = RecordDecoder::new(record);
            let game = decoder.record()?;
            if let Some(signature) = hasher.signature_of(&game) {
                let index = games.len() as u32;
                finder.add(signature.with_location(index, index.into()));
                games.push((part, u32::from_le_bytes(number), record));
            }
            rest = decoder.rest();
        }
    }

    let copies = finder.finish(&|index| {
        let game = RecordDecoder::new(games[index as usize].2).record()?;
        io::Result::Ok(DuplicateCandidate::of(&game))
    })?;
    let mut dropped = vec![Vec::new(); parts.len()];
    for copy in copies.dropped {
        let (part, number, _) = games[copy.number as usize];
        dropped[part].push(number);
    }
    Ok(dropped)
}
