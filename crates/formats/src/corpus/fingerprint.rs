//! The fingerprints that identify records in a corpus, and the list of them beside each part.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use moveweave_rules::Game;
use xxhash_rust::xxh3::xxh3_128;

use super::checksum::Checksum;
use crate::disk::open_regular;

/// The first bytes of a fingerprint list. The NULs keep it from being read as text in an archive.
const HEAD: &[u8; 24] = b"moveweave\0fingerprints\0\n";

pub type Fingerprint = [u8; 16];

/// Hashes a record's moves and headers, not its origin. Corpora store this, so it must not change.
pub fn fingerprint(game: &Game) -> Fingerprint {
    let mut bytes = Vec::with_capacity(1024);
    bytes.extend([game.kind.code(), game.first_player as u8]);
    bytes.extend(game.play().fen().unwrap_or_default().bytes());
    for moves in [&game.setup_black, &game.setup_white, &game.moves] {
        bytes.extend((moves.len() as u32).to_le_bytes());
        bytes.extend(moves.iter().flat_map(|mv| mv.0.to_le_bytes()));
    }
    for text in game.tags.iter().flat_map(|(name, value)| [name, value]) {
        bytes.extend(text.as_bytes());
        bytes.push(0xff);
    }
    // Without tags, the marker after the moves is all that says who won.
    bytes.push(game.facts.winner.map_or(0, |winner| 1 + winner as u8));
    xxh3_128(&bytes).to_be_bytes()
}

/// Returns a checksum of some fingerprints that does not depend on their order.
pub fn sum(fingerprints: &[Fingerprint]) -> Checksum {
    Checksum(fingerprints.iter().map(|&each| u128::from_be_bytes(each)).fold(0, u128::wrapping_add))
}

pub fn list_path(folder: &Path, part: &str) -> PathBuf {
    folder.join(format!("_{}.fingerprints", part.trim_end_matches(".parquet")))
}

/// Returns the name of the part whose fingerprint list has this file name.
pub fn listed_part(name: &str) -> Option<String> {
    Some(format!("{}.parquet", name.strip_prefix('_')?.strip_suffix(".fingerprints")?))
}

pub fn is_list(folder: &Path, name: &str) -> bool {
    let mut head = [0; HEAD.len()];
    listed_part(name).is_some()
        && open_regular(&folder.join(name)).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head == *HEAD
}

pub fn write_list(path: &Path, fingerprints: &[Fingerprint]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    let checksum = sum(fingerprints).0.to_be_bytes();
    file.write_all(&[HEAD, fingerprints.as_flattened(), &checksum].concat())?;
    file.sync_all()
}

/// Reads a part's fingerprint list. Returns `None` if the list is missing or damaged.
pub fn read_list(folder: &Path, part: &str) -> Option<Vec<Fingerprint>> {
    let mut bytes = Vec::new();
    open_regular(&list_path(folder, part)).ok()?.read_to_end(&mut bytes).ok()?;
    let (all, []) = bytes.strip_prefix(HEAD)?.as_chunks() else { return None };
    let (stated, fingerprints) = all.split_last()?;
    (sum(fingerprints).0.to_be_bytes() == *stated).then(|| fingerprints.to_vec())
}
