//! What an import finds in a corpus: which parts are sound, which are lost, and what is neither.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::checksum::{self, Checksum};
use super::fingerprint::{self, Fingerprint};
use super::manifest::{Listing, Manifest, Part};
use super::{Membership, RowGroup, is_part_name};
use crate::ReadError;
use crate::sources::{SharedFile, Stop};

pub struct Surveyed {
    pub part: Part,
    pub is_sound: bool,
    /// Its games. They are unknown only if the part and its list are both lost.
    pub fingerprints: Option<Vec<Fingerprint>>,
    /// Whether its list has to be written again.
    pub lacks_list: bool,
}

#[derive(Default)]
pub struct Survey {
    pub parts: Vec<Surveyed>,
    /// Files that look like parts, of which the corpus knows nothing.
    pub strays: Vec<String>,
}

impl Survey {
    pub fn of(folder: &Path, listing: &Listing, names: &[String]) -> Result<Self, ReadError> {
        match listing {
            Listing::NoCorpus => Ok(Self::default()),
            Listing::Parts(manifest) => Self::by_manifest(folder, manifest, names),
            Listing::FirstFormat | Listing::Damaged(_) => Self::by_files(folder, names),
        }
    }

    fn by_manifest(
        folder: &Path,
        manifest: &Manifest,
        names: &[String],
    ) -> Result<Self, ReadError> {
        let arrived = manifest.adding.iter().filter(|part| names.contains(&part.name));
        let mut parts = Vec::new();
        for part in manifest.parts.iter().chain(arrived) {
            let path = folder.join(&part.name);
            let is_sound = measure(&path)?.is_some_and(|(checksum, _)| checksum == part.checksum);
            let list = fingerprint::read_list(folder, &part.name);
            let list = list.filter(|list| fingerprint::sum(list) == part.fingerprints);
            let lacks_list = is_sound && list.is_none();
            let fingerprints =
                if lacks_list { decode(&path, RowGroup::fingerprints)? } else { list };
            parts.push(Surveyed { part: part.clone(), is_sound, fingerprints, lacks_list });
        }
        let strays =
            names.iter().filter(|name| is_part_name(name) && manifest.find(name).is_none());
        Ok(Self { parts, strays: strays.cloned().collect() })
    }

    /// Without a manifest, a part is sound if all its games decode and match their fingerprints.
    fn by_files(folder: &Path, names: &[String]) -> Result<Self, ReadError> {
        let listed = names.iter().filter_map(|name| fingerprint::listed_part(name));
        let all: BTreeSet<_> =
            names.iter().cloned().chain(listed).filter(|name| is_part_name(name)).collect();
        let mut survey = Self::default();
        for name in all {
            let path = folder.join(&name);
            let list = fingerprint::read_list(folder, &name);
            let checked = |group: &RowGroup| group.read().and_then(|_| group.fingerprints());
            let found = match measure(&path)? {
                Some(measured) => decode(&path, checked)?.map(|games| (measured, games)),
                None => None,
            };
            let agrees = |games: &[Fingerprint]| {
                list.as_ref().is_none_or(|list| fingerprint::sum(list) == fingerprint::sum(games))
            };
            let found = found.filter(|(_, games)| agrees(games));
            let is_sound = found.is_some();
            let lacks_list = list.is_none();
            match found.or(list.map(|list| (Default::default(), list))) {
                Some(((checksum, bytes), games)) => {
                    let fingerprints = fingerprint::sum(&games);
                    let part =
                        Part { name, games: games.len() as u64, bytes, checksum, fingerprints };
                    survey.parts.push(Surveyed {
                        part,
                        is_sound,
                        fingerprints: Some(games),
                        lacks_list,
                    });
                }
                None if names.contains(&name) => survey.strays.push(name),
                None => {}
            }
        }
        Ok(survey)
    }
}

/// A file's checksum and size, unless it is gone or its seal is broken.
fn measure(path: &Path) -> Result<Option<(Checksum, u64)>, ReadError> {
    let measured = SharedFile::open(path)
        .and_then(|file| Ok(checksum::measure(&file)?.map(|sum| (sum, file.length()))));
    match measured {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidInput) =>
        {
            Ok(None)
        }
        other => other.map_err(ReadError::at(path)),
    }
}

pub fn row_groups(path: &Path) -> Result<Option<Vec<RowGroup>>, ReadError> {
    let file = SharedFile::open(path).map_err(ReadError::at(path))?;
    match RowGroup::all(&path.display().to_string(), &file, &Membership::Unchecked) {
        Err(Stop::Fatal(error)) => Err(error),
        groups => Ok(groups.ok().flatten()),
    }
}

/// The fingerprints of a part, or `None` if it is damaged.
fn decode<E>(
    path: &Path,
    read: impl Fn(&RowGroup) -> Result<Vec<Fingerprint>, E>,
) -> Result<Option<Vec<Fingerprint>>, ReadError> {
    let lists = row_groups(path)?
        .and_then(|groups| groups.iter().map(read).collect::<Result<Vec<_>, _>>().ok());
    Ok(lists.map(|lists| lists.concat()))
}
