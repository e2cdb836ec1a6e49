//! The corpus: checked games as a folder of Parquet parts. `docs/corpus.md` describes the format.
//!
//! Reading starts at [`check_folder`] and [`RowGroup`], and writing at [`Importer`].

mod annotations;
mod archived;
mod checksum;
mod columns;
mod copies;
mod fingerprint;
mod folder;
mod gaps;
mod group;
mod import;
mod manifest;
mod pages;
mod part_writer;
mod read;
mod schema;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(crate) use archived::ArchivedCorpora;
pub use gaps::MissingPart;
pub use import::{ImportResult, Importer};
pub use read::RowGroup;
pub use schema::GameColumns;

use self::checksum::Checksum;
use self::manifest::{Listing, MANIFEST, Manifest};
use crate::{DamageKind, FileDamage, ReadError};

pub const FORMAT_VERSION: u64 = 2;
/// The key under which each part states its format version.
const VERSION_KEY: &str = "moveweave.corpus.format_version";
/// The cause of damage where a checksum does not match.
const CHANGED: &str = "it has changed since it was written";

pub fn is_corpus(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// Whether a file of this name in a corpus holds no games. Readers of Parquet folders agree.
pub(crate) fn is_bookkeeping(name: &str) -> bool {
    name.starts_with(['_', '.'])
}

/// Whether other tools would take a file of this name in a corpus for a part.
pub(crate) fn is_part_name(name: &str) -> bool {
    name.ends_with(".parquet") && !is_bookkeeping(name)
}

fn part_name(number: u64) -> String {
    format!("part-{number:07}.parquet")
}

/// The number in a name such as `part-0000001.parquet`.
fn part_number(name: &str) -> Option<u64> {
    name.strip_prefix("part-")?.strip_suffix(".parquet")?.parse().ok()
}

/// All that shows a lost part in format 1, whose parts are numbered from 1.
pub(crate) fn gap_in_numbers(names: &[String]) -> Option<String> {
    let numbers: BTreeSet<_> = names.iter().filter_map(|name| part_number(name)).collect();
    let last = *numbers.last()?;
    let lacking = (1..last).find(|number| !numbers.contains(number))?;
    Some(format!(
        "it has no {}; import the games of that part again if you have not",
        part_name(lacking)
    ))
}

/// The format version of a folder with these entries, if it is a corpus. One that has other parts
/// than it lists is refused; their bytes are checked as they are read.
pub(crate) fn check_folder(folder: &Path, names: &[String]) -> Result<Option<u64>, ReadError> {
    let manifest = match Listing::read(folder, names)? {
        Listing::NoCorpus => return Ok(None),
        Listing::FirstFormat => return Ok(Some(1)),
        Listing::Damaged(cause) => return Err(damaged(&folder.join(MANIFEST), cause)),
        Listing::Parts(manifest) => manifest,
    };
    for part in &manifest.parts {
        let path = folder.join(&part.name);
        match path.metadata() {
            Ok(metadata) if metadata.is_file() && metadata.len() == part.bytes => {}
            Ok(_) => return Err(damaged(&path, "it has another size than it was written with")),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let folder = folder.display().to_string();
                return Err(ReadError::DamagedCorpus(missing_part(&folder, &part.name)));
            }
            Err(error) => return Err(ReadError::at(&path)(error)),
        }
    }
    match names.iter().find(|name| is_part_name(name) && manifest.find(name).is_none()) {
        Some(stray) => {
            Err(damaged(&folder.join(stray), "it is none of the parts that the corpus lists"))
        }
        None => Ok(Some(FORMAT_VERSION)),
    }
}

/// Returns the damage if these files are all the parts that a corpus has left, as a shell makes
/// them of `corpus/*.parquet`, and it lists another.
pub(crate) fn missing_beside(files: &[&Path]) -> Result<Option<FileDamage>, ReadError> {
    let mut named = BTreeMap::<&Path, BTreeSet<&str>>::new();
    for (folder, name) in
        files.iter().filter_map(|file| file.parent().zip(file.file_name()?.to_str()))
    {
        if is_part_name(name) {
            named.entry(folder).or_default().insert(name);
        }
    }
    for (folder, names) in named {
        let Listing::Parts(manifest) = Listing::read(folder, &[])? else { continue };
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
    let file = if corpus.is_empty() { "the corpus" } else { corpus }.into();
    FileDamage {
        file,
        fault: DamageKind::BrokenCorpus,
        cause: format!("its part {part} is missing"),
    }
}

fn damaged(path: &Path, cause: &str) -> ReadError {
    let file = path.display().to_string();
    ReadError::DamagedCorpus(FileDamage {
        file,
        fault: DamageKind::BrokenCorpus,
        cause: cause.into(),
    })
}

/// What the folder around a file says of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Membership {
    None,
    /// A part of a corpus that keeps no checksums.
    Unchecked,
    Listed {
        checksum: Checksum,
        /// How many imports came before the one that wrote the part.
        import: u16,
    },
}

impl Membership {
    pub fn of(path: &Path) -> Result<Self, ReadError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(folder) = path.parent().filter(|_| is_part_name(&name)) else {
            return Ok(Self::None);
        };
        Ok(match Listing::read(folder, &[])? {
            Listing::Parts(manifest) => Self::in_manifest(&manifest, &name),
            Listing::FirstFormat if part_number(&name).is_some() => Self::Unchecked,
            _ => Self::None,
        })
    }

    fn in_manifest(manifest: &Manifest, name: &str) -> Self {
        let import = manifest.imports_before(name);
        manifest
            .find(name)
            .map_or(Self::None, |part| Self::Listed { checksum: part.checksum, import })
    }

    /// Returns how many imports came before the part's own. Without a list, its number must do.
    fn import(&self, file: &str) -> u16 {
        if let Self::Listed { import, .. } = self {
            return *import;
        }
        let number = file.rsplit(['/', '\\']).next().and_then(part_number).unwrap_or(0);
        number.saturating_sub(1).try_into().unwrap_or(u16::MAX)
    }
}

fn accept_version(path: &str, version: u64) -> Result<(), ReadError> {
    if version <= FORMAT_VERSION {
        return Ok(());
    }
    let problem = format!(
        "this corpus has format version {version}, and this moveweave reads up to version \
         {FORMAT_VERSION}; upgrade moveweave"
    );
    Err(ReadError::Corpus { path: path.into(), problem })
}
