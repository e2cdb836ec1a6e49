//! The corpus: checked games as a folder of Parquet parts. The manual describes the format.
//!
//! Reading starts at `check_folder` and [`RowGroup`], and writing at [`CorpusImporter`].

mod annotations;
mod archived;
mod checksum;
mod columns;
mod fingerprint;
mod fingerprint_counts;
mod folder;
mod group;
mod import;
mod inspect;
mod listed_part;
mod manifest;
mod matching;
mod offered_notes;
mod part_writer;
mod read;
mod repair;
mod rewrite;
mod schema;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(crate) use archived::CorpusFilesInArchive;
pub use import::{CorpusImporter, ImportResult};
pub use listed_part::{FileStamp, ListedCorpusPart, files_beside_parts};
pub use manifest::{FORMAT_VERSION, is_corpus};
pub(crate) use manifest::{is_bookkeeping, is_part_name};
pub use read::RowGroup;
pub use repair::MissingCorpusPart;
pub use schema::GameColumns;

use self::checksum::Checksum;
use self::manifest::{CorpusManifest, MANIFEST, ManifestStatus};
use crate::{DamageKind, FileDamage, ReadError};

/// The folder in a corpus that holds its index, which is only a cache.
pub const INDEX_FOLDER: &str = "_index";
/// The key under which each part states its format version.
const VERSION_KEY: &str = "moveweave.corpus.format_version";

fn part_name(number: u64) -> String {
    format!("part-{number:07}.parquet")
}

/// Returns the number in a name such as `part-0000001.parquet`.
fn part_number(name: &str) -> Option<u64> {
    name.strip_prefix("part-")?.strip_suffix(".parquet")?.parse().ok()
}

/// Describes the first gap in the part numbers, which is the only sign of a lost part in format 1.
pub(crate) fn gap_in_numbers(names: &[String]) -> Option<String> {
    let numbers: BTreeSet<_> = names.iter().filter_map(|name| part_number(name)).collect();
    let last = *numbers.last()?;
    let lacking = (1..last).find(|number| !numbers.contains(number))?;
    Some(format!(
        "it has no {}; import the games of that part again if you have not",
        part_name(lacking)
    ))
}

/// Returns a folder's format version, if it is a corpus. Fails if the parts among `names` differ
/// from those that the manifest lists. The bytes of a part are checked when it is read.
pub(crate) fn check_folder(folder: &Path, names: &[String]) -> Result<Option<u64>, ReadError> {
    let manifest = match ManifestStatus::read(folder, names)? {
        ManifestStatus::NoCorpus => return Ok(None),
        ManifestStatus::FirstFormat => return Ok(Some(1)),
        ManifestStatus::Damaged(cause) => return Err(damaged(&folder.join(MANIFEST), cause)),
        ManifestStatus::Parts(manifest) => manifest,
    };
    for part in &manifest.parts {
        let path = folder.join(&part.name);
        match path.metadata() {
            Ok(metadata)
                if metadata.is_file()
                    && manifest.versions_of(part).iter().any(|it| it.bytes == metadata.len()) => {}
            Ok(_) => return Err(damaged(&path, "its size has changed since it was written")),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let folder = folder.display().to_string();
                return Err(ReadError::DamagedCorpus(missing_part(&folder, &part.name)));
            }
            Err(error) => return Err(ReadError::at(&path)(error)),
        }
    }
    match names.iter().find(|name| is_part_name(name) && manifest.find(name).is_none()) {
        Some(stray) => {
            Err(damaged(&folder.join(stray), "it is not one of the parts that the corpus lists"))
        }
        None => Ok(Some(manifest.format_version)),
    }
}

/// Returns the damage if `files` are all the remaining parts of a corpus that lists more, as
/// happens when a shell expands `corpus/*.parquet`.
pub(crate) fn missing_beside(files: &[&Path]) -> Result<Option<FileDamage>, ReadError> {
    let mut named = BTreeMap::<&Path, BTreeSet<&str>>::new();
    let paths = files.iter().filter_map(|file| file.parent().zip(file.file_name()?.to_str()));
    for (folder, name) in paths.filter(|(_, name)| is_part_name(name)) {
        named.entry(folder).or_default().insert(name);
    }
    for (folder, names) in named {
        let ManifestStatus::Parts(manifest) = ManifestStatus::read(folder, &[])? else {
            continue;
        };
        let others = manifest.parts.iter().filter(|part| !names.contains(&*part.name));
        if let Some(lost) = others.clone().next()
            && others.clone().all(|part| !folder.join(&part.name).exists())
        {
            return Ok(Some(missing_part(&folder.display().to_string(), &lost.name)));
        }
    }
    Ok(None)
}

fn missing_part(corpus: &str, part: &str) -> FileDamage {
    let file = if corpus.is_empty() { "the corpus" } else { corpus };
    FileDamage::new(file, DamageKind::BrokenCorpus, format!("its part {part} is missing"))
}

fn damaged(path: &Path, cause: &str) -> ReadError {
    ReadError::DamagedCorpus(FileDamage::new(path.display(), DamageKind::BrokenCorpus, cause))
}

/// Whether a file is a part of the corpus around it, and what the manifest says about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileCorpusMembership {
    None,
    /// The file is a part of a corpus that keeps no checksums.
    Unchecked,
    Listed {
        /// The part's checksum, and that of the version that an import is putting in its place.
        checksums: [Checksum; 2],
        /// The number of imports before the one that wrote the part.
        import: u16,
    },
}

impl FileCorpusMembership {
    pub fn of(path: &Path) -> Result<Self, ReadError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(folder) = path.parent().filter(|_| is_part_name(&name)) else {
            return Ok(Self::None);
        };
        Ok(match ManifestStatus::read(folder, &[])? {
            ManifestStatus::Parts(manifest) => Self::in_manifest(&manifest, &name),
            ManifestStatus::FirstFormat if part_number(&name).is_some() => Self::Unchecked,
            _ => Self::None,
        })
    }

    fn in_manifest(manifest: &CorpusManifest, name: &str) -> Self {
        let Some(part) = manifest.find(name) else { return Self::None };
        Self::Listed {
            checksums: manifest.versions_of(part).map(|it| it.checksum),
            import: manifest.imports_before(name),
        }
    }

    /// Counts the imports before the one that wrote the part. Without a manifest, each part is one.
    fn import(&self, file: &str) -> u16 {
        if let Self::Listed { import, .. } = self {
            return *import;
        }
        let number = file.rsplit(['/', '\\']).next().and_then(part_number).unwrap_or(0);
        number.saturating_sub(1).try_into().unwrap_or(u16::MAX)
    }
}
