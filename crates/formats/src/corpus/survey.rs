//! What an import finds in a corpus: which parts are sound, which are lost, and what is neither.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::checksum::{self, Checksum, Seal};
use super::fingerprint::{self, Fingerprint};
use super::manifest::{Listing, Part};
use super::{FORMAT_VERSION, Membership, RowGroup, is_part_name, part_number};
use crate::damage::Stop;
use crate::disk::SharedFile;
use crate::{NeededFields, ReadError};

pub struct Surveyed {
    pub part: Part,
    pub state: State,
    /// Its games, as far as they are known.
    pub fingerprints: Vec<Fingerprint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Sound,
    SoundWithoutList,
    Lost,
    /// Nothing says which games it had.
    LostWithoutList,
}

impl State {
    pub fn is_sound(self) -> bool {
        matches!(self, Self::Sound | Self::SoundWithoutList)
    }
}

#[derive(Default)]
pub struct Survey {
    pub parts: Vec<Surveyed>,
    /// Files that look like parts, of which the corpus knows nothing.
    pub strays: Vec<String>,
}

impl Survey {
    pub fn of(folder: &Path, listing: &Listing, names: &[String]) -> Result<Self, ReadError> {
        let mut survey = Self::default();
        match listing {
            Listing::NoCorpus => {}
            Listing::Parts(manifest) => {
                let arrived = manifest.adding.iter().filter(|part| names.contains(&part.name));
                for part in manifest.parts.iter().chain(arrived) {
                    survey.parts.push(Surveyed::listed(folder, part.clone())?);
                }
                let is_stray = |name: &&String| is_part_name(name) && manifest.find(name).is_none();
                survey.strays = names.iter().filter(is_stray).cloned().collect();
            }
            Listing::FirstFormat | Listing::Damaged(_) => {
                let listed = names.iter().filter_map(|name| fingerprint::listed_part(name));
                let all: BTreeSet<_> = names.iter().cloned().chain(listed).collect();
                for name in all.into_iter().filter(|name| is_part_name(name)) {
                    let found = Surveyed::unlisted(folder, name)?;
                    let name = &found.part.name;
                    if found.state != State::LostWithoutList || part_number(name).is_some() {
                        survey.parts.push(found);
                    } else if names.contains(name) {
                        survey.strays.push(found.part.name);
                    }
                }
            }
        }
        Ok(survey)
    }
}

impl Surveyed {
    fn listed(folder: &Path, part: Part) -> Result<Self, ReadError> {
        let path = folder.join(&part.name);
        let is_unchanged = measure(&path)?.is_some_and(|file| file.checksum == part.checksum);
        let list = fingerprint::read_list(folder, &part.name);
        let list = list.filter(|list| fingerprint::sum(list) == part.fingerprints);
        let (state, fingerprints) = match (is_unchanged, list) {
            (true, Some(list)) => (State::Sound, list),
            (true, None) => (
                State::SoundWithoutList,
                decode(&path, RowGroup::fingerprints)?.unwrap_or_default(),
            ),
            (false, Some(list)) => (State::Lost, list),
            (false, None) => (State::LostWithoutList, Vec::new()),
        };
        Ok(Self { part, state, fingerprints })
    }

    /// Without a manifest, a part is sound if all its games decode and agree with any list of them.
    fn unlisted(folder: &Path, name: String) -> Result<Self, ReadError> {
        let path = folder.join(&name);
        let file = measure(&path)?;
        let read_whole = |group: &RowGroup| {
            group.read(NeededFields::ALL, &mut drop).and_then(|()| group.fingerprints())
        };
        let games = if file.is_some() { decode(&path, read_whole)? } else { None };
        let (state, fingerprints) = match (games, fingerprint::read_list(folder, &name)) {
            (Some(games), None) => (State::SoundWithoutList, games),
            (Some(games), Some(list)) if fingerprint::sum(&games) == fingerprint::sum(&list) => {
                (State::Sound, list)
            }
            (_, Some(list)) => (State::Lost, list),
            (None, None) => (State::LostWithoutList, Vec::new()),
        };
        // A lost part is listed with a checksum that no file has.
        let file = file.filter(|_| state.is_sound()).unwrap_or_default();
        let part = Part {
            name,
            format_version: if file.is_sealed { FORMAT_VERSION } else { 1 },
            games: fingerprints.len() as u64,
            bytes: file.bytes,
            checksum: file.checksum,
            fingerprints: fingerprint::sum(&fingerprints),
            continues_import: false,
        };
        Ok(Self { part, state, fingerprints })
    }
}

#[derive(Default)]
struct Measured {
    checksum: Checksum,
    bytes: u64,
    is_sealed: bool,
}

/// `None` if the file is gone or its seal is broken.
fn measure(path: &Path) -> Result<Option<Measured>, ReadError> {
    let measured = SharedFile::open(path).and_then(|file| {
        let is_sealed = Seal::find(&file)?.is_some();
        Ok(checksum::measure(&file)?.map(|checksum| Measured {
            checksum,
            bytes: file.length(),
            is_sealed,
        }))
    });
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
