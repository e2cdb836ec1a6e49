//! `_corpus.json`: the file that makes a folder a corpus, and lists its parts.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::checksum::Checksum;
use super::fingerprint;
use crate::ReadError;

pub const FORMAT_VERSION: u64 = 3;
/// The cause of damage that is reported when a checksum does not match.
pub const CHANGED: &str = "it has changed since it was written";
pub const MANIFEST: &str = "_corpus.json";
pub const DRAFT: &str = ".unfinished.json";
const FULL_PART_GAMES: u64 = 131_072;

pub fn is_corpus(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// Returns whether a file name in a corpus is hidden from Parquet readers, and so holds no games.
pub fn is_bookkeeping(name: &str) -> bool {
    name.starts_with(['_', '.'])
}

/// Returns whether other tools would take a file of this name in a corpus for a part.
pub fn is_part_name(name: &str) -> bool {
    name.ends_with(".parquet") && !is_bookkeeping(name)
}

/// Refuses a format version that is newer than this program reads.
pub fn accept_version(path: &str, version: u64) -> Result<(), ReadError> {
    if version <= FORMAT_VERSION {
        return Ok(());
    }
    let problem = format!(
        "this corpus has format version {version}, and this moveweave reads up to version \
         {FORMAT_VERSION}; upgrade moveweave"
    );
    Err(ReadError::Corpus { path: path.into(), problem })
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManifestPartEntry {
    pub name: String,
    pub format_version: u64,
    pub games: u64,
    pub bytes: u64,
    pub checksum: Checksum,
    /// The sum of the fingerprints of the part's games.
    pub fingerprints: Checksum,
    /// Whether the same import wrote this part and the one before. After a full part this is
    /// implied, and the field is false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues_import: bool,
    /// Whether the part's games were imported in format 1, and have been written again since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_format_1: bool,
    /// The bytes of `movetext` plus the entries of the lists, by which a repair sees lost notes.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub notes: u64,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl ManifestPartEntry {
    pub fn is_full(&self) -> bool {
        self.games >= FULL_PART_GAMES
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorpusManifest {
    pub format_version: u64,
    pub parts: Vec<ManifestPartEntry>,
    /// The parts that an import is renaming into place. Each one counts only if its file exists.
    pub adding: Vec<ManifestPartEntry>,
    /// The new version of a part that an import is renaming into place. The file may be either.
    pub replacing: Option<ManifestPartEntry>,
}

/// The result of reading a folder's manifest: whether it is a corpus, and which parts it lists.
pub enum ManifestStatus {
    NoCorpus,
    /// A corpus of format 1, which does not list its parts.
    FirstFormat,
    Parts(CorpusManifest),
    Damaged(&'static str),
}

#[derive(Serialize, Deserialize)]
struct ManifestFile {
    format: String,
    format_version: u64,
    parts: Vec<ManifestPartEntry>,
    adding: Vec<ManifestPartEntry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replacing: Option<ManifestPartEntry>,
    checksum: Checksum,
}

impl ManifestStatus {
    /// Reads a folder's manifest. `names`, the folder's entries, reveal a corpus that has lost it.
    pub fn read(folder: &Path, names: &[String]) -> Result<Self, ReadError> {
        if !is_corpus(folder) {
            let has_lists = names.iter().any(|name| fingerprint::is_list(folder, name));
            return Ok(if has_lists { Self::Damaged("it is missing") } else { Self::NoCorpus });
        }
        let path = folder.join(MANIFEST);
        let text = fs::read(&path).map_err(ReadError::at(&path))?;
        let json: Value = serde_json::from_slice(&text).unwrap_or_default();
        let version = json["format_version"].as_u64();
        match (ManifestFile::deserialize(&json).ok().and_then(ManifestFile::checked), version) {
            (Some(manifest), _) if manifest.format_version <= FORMAT_VERSION => {
                Ok(Self::Parts(manifest))
            }
            (None, Some(1)) if json.get("checksum").is_none() => Ok(Self::FirstFormat),
            (None, Some(_)) if ManifestFile::has_only_a_wrong_version(&json) => {
                Ok(Self::Damaged(CHANGED))
            }
            _ => {
                accept_version(&path.display().to_string(), version.unwrap_or(0))?;
                Ok(Self::Damaged(CHANGED))
            }
        }
    }
}

impl ManifestFile {
    /// Returns whether a manifest has the checksum of a known format, but states another one.
    fn has_only_a_wrong_version(json: &Value) -> bool {
        let with_version =
            |format_version| Self { format_version, ..Self::deserialize(json).ok()? }.checked();
        (2..=FORMAT_VERSION).any(|version| with_version(version).is_some())
    }

    fn checked(self) -> Option<CorpusManifest> {
        let Self { format_version, parts, adding, replacing, .. } = self;
        let manifest = CorpusManifest { format_version, parts, adding, replacing };
        // An import renames files by these names, so none may lead out of the folder.
        let is_plain =
            |part: &ManifestPartEntry| is_part_name(&part.name) && !part.name.contains(['/', '\\']);
        (manifest.checksum() == self.checksum && manifest.all().all(is_plain)).then_some(manifest)
    }
}

impl CorpusManifest {
    fn all(&self) -> impl Iterator<Item = &ManifestPartEntry> {
        self.parts.iter().chain(&self.adding)
    }

    pub fn find(&self, name: &str) -> Option<&ManifestPartEntry> {
        self.all().find(|part| part.name == name)
    }

    /// Returns a part's entry, and then that of its new version or else the same again.
    pub fn versions_of<'a>(&'a self, part: &'a ManifestPartEntry) -> [&'a ManifestPartEntry; 2] {
        [part, self.replacing.as_ref().filter(|new| new.name == part.name).unwrap_or(part)]
    }

    /// Counts the imports before the one that wrote this part.
    pub fn imports_before(&self, name: &str) -> u16 {
        let up_to_it = self.all().zip(self.all().skip(1)).take_while(|(last, _)| last.name != name);
        let starts = up_to_it.filter(|(last, part)| !last.is_full() && !part.continues_import);
        starts.count().try_into().unwrap_or(u16::MAX)
    }

    /// Parses a manifest. Returns `None` unless it is undamaged and lists its parts.
    pub fn parse(text: &[u8]) -> Option<Self> {
        serde_json::from_slice(text).ok().and_then(ManifestFile::checked)
    }

    /// Hashes the manifest with its version, so a corrupt version is not taken for a later one.
    fn checksum(&self) -> Checksum {
        let adding = Vec::from_iter(self.adding.iter().chain(&self.replacing));
        let json = serde_json::to_vec(&(self.format_version, &self.parts, adding));
        Checksum(xxh3_128(&json.unwrap_or_default()))
    }

    /// Replaces the folder's manifest atomically, after making all earlier renames durable.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let stored = ManifestFile {
            format: "moveweave corpus".into(),
            format_version: self.format_version,
            parts: self.parts.clone(),
            adding: self.adding.clone(),
            replacing: self.replacing.clone(),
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

/// Syncs a folder to disk. Errors are ignored, as not every system can sync a folder.
fn sync(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}
