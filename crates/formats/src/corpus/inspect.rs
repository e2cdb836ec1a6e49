//! The check of a corpus before an import, which finds intact parts, lost parts and stray files.

use std::collections::BTreeSet;
use std::io::ErrorKind::{InvalidInput, NotFound};
use std::path::Path;

use rayon::prelude::*;

use super::checksum::{self, Checksum};
use super::fingerprint::{self, Fingerprint};
use super::manifest::{ManifestPartEntry, ManifestStatus};
use super::{FileCorpusMembership, RowGroup, is_part_name, part_number};
use crate::disk::SharedFileHandle;
use crate::error::FileError;
use crate::{NeededFields, ReadError};

pub struct InspectedCorpusPart {
    pub part: ManifestPartEntry,
    pub state: CorpusPartIntegrity,
    /// The fingerprints of the part's games, as far as they are known.
    pub fingerprints: Vec<Fingerprint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CorpusPartIntegrity {
    Intact,
    IntactWithoutList,
    Lost,
    /// The part and its fingerprint list are both lost, so its games are unknown.
    LostWithoutList,
}

impl CorpusPartIntegrity {
    pub fn is_intact(self) -> bool {
        matches!(self, Self::Intact | Self::IntactWithoutList)
    }
}

#[derive(Default)]
pub struct CorpusInspection {
    pub parts: Vec<InspectedCorpusPart>,
    /// The files that look like parts, but that the corpus does not know.
    pub strays: Vec<String>,
}

impl CorpusInspection {
    pub fn of(folder: &Path, status: &ManifestStatus, names: &[String]) -> Result<Self, ReadError> {
        let mut inspection = Self::default();
        match status {
            ManifestStatus::NoCorpus => {}
            ManifestStatus::Parts(manifest) => {
                let arrived = manifest.adding.iter().filter(|part| names.contains(&part.name));
                let parts = Vec::from_iter(manifest.parts.iter().chain(arrived)).into_par_iter();
                let inspect =
                    |part| InspectedCorpusPart::listed(folder, manifest.versions_of(part));
                inspection.parts = parts.map(inspect).collect::<Result<_, _>>()?;
                let is_stray = |name: &&String| is_part_name(name) && manifest.find(name).is_none();
                inspection.strays = names.iter().filter(is_stray).cloned().collect();
            }
            ManifestStatus::FirstFormat | ManifestStatus::Damaged(_) => {
                let listed = names.iter().filter_map(|name| fingerprint::listed_part(name));
                let all: BTreeSet<_> = names.iter().cloned().chain(listed).collect();
                for name in all.into_iter().filter(|name| is_part_name(name)) {
                    let found = InspectedCorpusPart::unlisted(folder, name)?;
                    let name = &found.part.name;
                    if found.state != CorpusPartIntegrity::LostWithoutList
                        || part_number(name).is_some()
                    {
                        inspection.parts.push(found);
                    } else if names.contains(name) {
                        inspection.strays.push(found.part.name);
                    }
                }
            }
        }
        Ok(inspection)
    }
}

impl InspectedCorpusPart {
    /// Inspects a part, which may have been replaced by its new version when an import was killed.
    fn listed(folder: &Path, versions: [&ManifestPartEntry; 2]) -> Result<Self, ReadError> {
        let path = folder.join(&versions[0].name);
        let checksum = measure(&path)?.map(|file| file.checksum);
        let on_disk = versions.into_iter().find(|part| Some(part.checksum) == checksum);
        let is_unchanged = on_disk.is_some();
        let part = on_disk.unwrap_or(versions[0]).clone();

        let list = fingerprint::read_list(folder, &part.name);
        let list = list.filter(|list| fingerprint::sum(list) == part.fingerprints);
        let rebuild_list = || decode(&path, RowGroup::fingerprints).map(Option::unwrap_or_default);
        let (state, fingerprints) = match (is_unchanged, list) {
            (true, Some(list)) => (CorpusPartIntegrity::Intact, list),
            (true, None) => (CorpusPartIntegrity::IntactWithoutList, rebuild_list()?),
            (false, Some(list)) => (CorpusPartIntegrity::Lost, list),
            (false, None) => (CorpusPartIntegrity::LostWithoutList, Vec::new()),
        };
        Ok(Self { part, state, fingerprints })
    }

    /// Inspects a part without a manifest. It is intact if its games decode and match any list.
    fn unlisted(folder: &Path, name: String) -> Result<Self, ReadError> {
        let path = folder.join(&name);
        let file = measure(&path)?;
        let read_whole = |group: &RowGroup| {
            group.read(NeededFields::ALL, &mut drop).and_then(|()| group.fingerprints())
        };
        let games = if file.is_some() { decode(&path, read_whole)? } else { None };
        let (state, fingerprints) = match (games, fingerprint::read_list(folder, &name)) {
            (Some(games), None) => (CorpusPartIntegrity::IntactWithoutList, games),
            (Some(games), Some(list)) if fingerprint::sum(&games) == fingerprint::sum(&list) => {
                (CorpusPartIntegrity::Intact, list)
            }
            (_, Some(list)) => (CorpusPartIntegrity::Lost, list),
            (None, None) => (CorpusPartIntegrity::LostWithoutList, Vec::new()),
        };
        // A lost part is listed with a checksum that no file has.
        let file = file.filter(|_| state.is_intact()).unwrap_or_default();
        let groups = if state.is_intact() { row_groups(&path)? } else { None };
        let format_version =
            groups.iter().flatten().map(RowGroup::format_version).next().unwrap_or(1);
        let part = ManifestPartEntry {
            name,
            format_version,
            games: fingerprints.len() as u64,
            bytes: file.bytes,
            checksum: file.checksum,
            fingerprints: fingerprint::sum(&fingerprints),
            continues_import: false,
            was_format_1: false,
            notes: 0,
        };
        Ok(Self { part, state, fingerprints })
    }
}

#[derive(Default)]
struct FileChecksumAndSize {
    checksum: Checksum,
    bytes: u64,
}

/// Measures a part. Returns `None` if the file is gone or its embedded checksum is wrong.
fn measure(path: &Path) -> Result<Option<FileChecksumAndSize>, ReadError> {
    let measured = SharedFileHandle::open(path).and_then(|file| {
        let Some(checksum) = checksum::measure(&file)? else { return Ok(None) };
        Ok(Some(FileChecksumAndSize { checksum, bytes: file.length() }))
    });
    match measured {
        Err(error) if matches!(error.kind(), NotFound | InvalidInput) => Ok(None),
        other => other.map_err(ReadError::at(path)),
    }
}

pub fn row_groups(path: &Path) -> Result<Option<Vec<RowGroup>>, ReadError> {
    let file = SharedFileHandle::open(path).map_err(ReadError::at(path))?;
    match RowGroup::all(&path.display().to_string(), &file, &FileCorpusMembership::Unchecked) {
        Err(FileError::Fatal(error)) => Err(error),
        groups => Ok(groups.ok().flatten()),
    }
}

/// Returns the fingerprints of a part, or `None` if the part is damaged.
fn decode<E>(
    path: &Path,
    read: impl Fn(&RowGroup) -> Result<Vec<Fingerprint>, E>,
) -> Result<Option<Vec<Fingerprint>>, ReadError> {
    let lists = row_groups(path)?
        .and_then(|groups| groups.iter().map(read).collect::<Result<Vec<_>, _>>().ok());
    Ok(lists.map(|lists| lists.concat()))
}
