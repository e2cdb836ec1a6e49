//! `_corpus.json`: the file that makes a folder a corpus, and lists its parts.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::checksum::Checksum;
use super::{CHANGED, FORMAT_VERSION, accept_version, fingerprint, is_corpus, is_part_name};
use crate::ReadError;

pub const MANIFEST: &str = "_corpus.json";
pub const DRAFT: &str = ".unfinished.json";
const FULL_PART_GAMES: u64 = 131_072;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub format_version: u64,
    pub games: u64,
    pub bytes: u64,
    pub checksum: Checksum,
    /// The sum of its games' fingerprints.
    pub fingerprints: Checksum,
    /// Whether the import that wrote the part before this one wrote this one too. After a full
    /// part that goes without saying.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues_import: bool,
}

impl Part {
    pub fn is_full(&self) -> bool {
        self.games >= FULL_PART_GAMES
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub parts: Vec<Part>,
    /// Parts that an import is giving their names. Each counts if its file is there.
    pub adding: Vec<Part>,
}

/// What a folder says about its parts.
pub enum Listing {
    NoCorpus,
    /// Format 1 lists nothing.
    FirstFormat,
    Parts(Manifest),
    Damaged(&'static str),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    format_version: u64,
    parts: Vec<Part>,
    adding: Vec<Part>,
    checksum: Checksum,
}

impl Listing {
    /// `names` are the folder's entries, which show a corpus that has lost its manifest.
    pub fn read(folder: &Path, names: &[String]) -> Result<Self, ReadError> {
        if !is_corpus(folder) {
            let has_lists = names.iter().any(|name| fingerprint::is_list(folder, name));
            return Ok(if has_lists { Self::Damaged("it is missing") } else { Self::NoCorpus });
        }
        let path = folder.join(MANIFEST);
        let text = fs::read(&path).map_err(ReadError::at(&path))?;
        let json: Value = serde_json::from_slice(&text).unwrap_or_default();
        let version = json["format_version"].as_u64();
        match (Stored::deserialize(&json).ok().and_then(Stored::checked), version) {
            (Some(manifest), Some(FORMAT_VERSION)) => Ok(Self::Parts(manifest)),
            (Some(_), _) => Ok(Self::Damaged(CHANGED)),
            (None, Some(1)) if json.get("checksum").is_none() => Ok(Self::FirstFormat),
            (None, _) => {
                accept_version(&path.display().to_string(), version.unwrap_or(0))?;
                Ok(Self::Damaged(CHANGED))
            }
        }
    }
}

impl Stored {
    fn checked(self) -> Option<Manifest> {
        let manifest = Manifest { parts: self.parts, adding: self.adding };
        // An import renames files by these names, so none may lead out of the folder.
        let is_plain = |part: &Part| is_part_name(&part.name) && !part.name.contains(['/', '\\']);
        (manifest.checksum() == self.checksum && manifest.all().all(is_plain)).then_some(manifest)
    }
}

impl Manifest {
    fn all(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().chain(&self.adding)
    }

    pub fn find(&self, name: &str) -> Option<&Part> {
        self.all().find(|part| part.name == name)
    }

    /// Counts the imports before the one that wrote this part.
    pub fn imports_before(&self, name: &str) -> u16 {
        let up_to_it = self.all().zip(self.all().skip(1)).take_while(|(last, _)| last.name != name);
        let starts = up_to_it.filter(|(last, part)| !last.is_full() && !part.continues_import);
        starts.count().try_into().unwrap_or(u16::MAX)
    }

    /// Returns the manifest that this text is, if it is a sound one of the current format.
    pub fn parse(text: &[u8]) -> Option<Self> {
        serde_json::from_slice(text).ok().and_then(Stored::checked)
    }

    /// It covers the version, so a changed one is told from that of a later release.
    fn checksum(&self) -> Checksum {
        let json = serde_json::to_vec(&(FORMAT_VERSION, &self.parts, &self.adding));
        Checksum(xxh3_128(&json.unwrap_or_default()))
    }

    /// Replaces the folder's manifest in one step, after all that was renamed before is durable.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let stored = Stored {
            format: "moveweave corpus".into(),
            format_version: FORMAT_VERSION,
            parts: self.parts.clone(),
            adding: self.adding.clone(),
            checksum: self.checksum(),
        };
        let draft = folder.join(DRAFT);
        let mut file = File::create_new(&draft)?;
        file.write_all((serde_json::to_string_pretty(&stored)? + "\n").as_bytes())?;
        file.sync_all()?;
        sync(folder);
        fs::rename(draft, folder.join(MANIFEST))?;
        sync(folder);
        Ok(())
    }
}

/// Not every system can sync a folder; there a rename is as durable as it gets.
fn sync(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}
