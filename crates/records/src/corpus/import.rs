//! Extending and repairing a corpus. A part is written under a hidden name, announced in the
//! manifest, and then renamed, so a corpus is valid at every moment.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::copies::{Claim, Copies};
use super::fingerprint::{self, Fingerprint, fingerprint};
use super::folder::{self, LockedFolder, names_in};
use super::manifest::{Listing, Manifest, Part};
use super::part_writer::{Draft, PartWriter};
use super::survey::{self, Survey};
use super::{damaged, part_number};
use crate::{ReadError, Record};

/// What an import did.
#[derive(Debug, Default)]
pub struct Imported {
    /// The games that were new, those put back into lost parts among them.
    pub added: u64,
    pub restored: u64,
    pub already_present: u64,
    /// The games and parts that can be read now.
    pub games: u64,
    pub parts: u64,
    pub last_part: u64,
    /// The parts that are still lost.
    pub missing: Vec<Missing>,
    /// Files that were in the way, each with its new name.
    pub set_aside: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Missing {
    pub name: String,
    pub games: u64,
    /// How many of them this import had.
    pub found: u64,
}

/// A part that the corpus lists and cannot read.
#[derive(Default)]
struct Gap {
    writer: Option<PartWriter>,
    found: u64,
}

/// A whole part that waits for its name.
struct Waiting {
    draft: Draft,
    list: PathBuf,
}

/// Adds games to a corpus, which it keeps locked against other imports.
pub struct Importer {
    writer: Option<PartWriter>,
    /// By the index of their parts.
    gaps: BTreeMap<usize, Gap>,
    /// After the writers, so that their files are closed before it removes them.
    folder: LockedFolder,
    manifest: Manifest,
    /// The manifest as it is on disk, if there is a sound one.
    written: Option<Manifest>,
    copies: Copies,
    waiting: Vec<Waiting>,
    /// Lists of fingerprints that sound parts lacked, each with its part's name.
    lists: Vec<(PathBuf, String)>,
    strays: Vec<String>,
    imported: Imported,
    /// Whether parts wait for [`Self::finish`], so that a failed import adds nothing.
    pub hold_parts: bool,
}

impl Importer {
    /// Waits until no other import has the folder. It becomes a corpus when the first part is whole.
    pub fn open(folder: &Path) -> Result<Self, ReadError> {
        let was_made = !folder.exists();
        fs::create_dir_all(folder).map_err(ReadError::at(folder))?;
        LockedFolder::take(folder, was_made)?.map_or_else(|| Self::open(folder), Self::new)
    }

    /// As [`Self::open`], but a folder that has gone is not made again.
    pub fn open_existing(folder: &Path) -> Result<Self, ReadError> {
        LockedFolder::take(folder, false)?.map_or_else(|| Self::open_existing(folder), Self::new)
    }

    /// Refuses a folder that cannot be made a corpus or extended.
    pub fn check(folder: &Path) -> Result<(), ReadError> {
        folder::check(folder)
    }

    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    fn new(mut folder: LockedFolder) -> Result<Self, ReadError> {
        let names = names_in(&folder.path)?;
        let listing = Listing::read(&folder.path, &names)?;
        let Survey { mut parts, strays } = Survey::of(&folder.path, &listing, &names)?;
        let mut lists = Vec::new();
        for found in parts.iter().filter(|found| found.lacks_list) {
            let path = folder.draft();
            fingerprint::write_list(&path, found.fingerprints.as_deref().unwrap_or_default())
                .map_err(ReadError::at(&folder.path))?;
            lists.push((path, found.part.name.clone()));
        }
        let lost = parts.iter().enumerate().filter(|(_, found)| !found.is_sound);
        let numbers = parts.iter().filter_map(|found| part_number(&found.part.name));
        Ok(Self {
            writer: None,
            gaps: lost.map(|(index, _)| (index, Gap::default())).collect(),
            folder,
            imported: Imported { last_part: numbers.max().unwrap_or(0), ..Imported::default() },
            copies: Copies::of(&mut parts),
            manifest: Manifest {
                parts: parts.into_iter().map(|found| found.part).collect(),
                adding: Vec::new(),
            },
            written: if let Listing::Parts(manifest) = listing { Some(manifest) } else { None },
            waiting: Vec::new(),
            lists,
            strays,
            hold_parts: false,
        })
    }

    /// Adds a record, unless it matches a copy that the corpus held and no earlier record matched.
    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        let claim = if self.copies.is_empty() {
            Claim::New
        } else {
            self.copies.claim(&fingerprint(&record.game))
        };
        match claim {
            Claim::Held => self.imported.already_present += 1,
            Claim::Lost(index) => self.restore(index, record)?,
            Claim::New => {
                let writer = started(&mut self.writer, &mut self.folder)?;
                writer.push(record)?;
                if writer.is_full() {
                    self.close_part()?;
                }
            }
        }
        Ok(())
    }

    /// Adds the games of another corpus, which stays as it is. A part that is all new is not decoded.
    pub fn adopt(&mut self, other: &Path) -> Result<(), ReadError> {
        let folder = self.folder.path.clone();
        let failed = ReadError::at(&folder);
        let names = names_in(other)?;
        for found in Survey::of(other, &Listing::read(other, &names)?, &names)?.parts {
            let path = other.join(&found.part.name);
            let changed = || damaged(&path, "it has changed since it was written");
            let fingerprints = found.fingerprints.filter(|_| found.is_sound).ok_or_else(changed)?;
            if !fingerprints.iter().any(|each| self.copies.has(each)) {
                self.link_part(&path, found.part, &fingerprints).map_err(&failed)?;
                continue;
            }
            for group in survey::row_groups(&path)?.ok_or_else(changed)? {
                let records = group.read().map_err(ReadError::DamagedCorpus)?;
                records.iter().try_for_each(|record| self.add(record)).map_err(&failed)?;
            }
        }
        Ok(())
    }

    /// The lost parts that the records so far would not make whole.
    pub fn missing(&self) -> Vec<Missing> {
        let missing = self.gaps.iter().filter_map(|(&index, gap)| {
            let part = &self.manifest.parts[index];
            let is_whole =
                self.waiting.iter().any(|waiting| has_games_of(&waiting.draft.part, part));
            (!is_whole).then(|| Missing {
                name: part.name.clone(),
                games: part.games,
                found: gap.found,
            })
        });
        missing.collect()
    }

    /// Writes the part in hand. It is published at once, unless parts are held.
    pub fn close_part(&mut self) -> io::Result<()> {
        self.writer.take().map_or(Ok(()), |writer| self.close(writer))
    }

    /// Publishes what is left. The corpus stays locked until the importer is dropped.
    pub fn finish(&mut self) -> io::Result<Imported> {
        self.close_part()?;
        self.publish()?;
        let sound = self
            .manifest
            .parts
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.gaps.contains_key(index));
        Ok(Imported {
            games: sound.clone().map(|(_, part)| part.games).sum(),
            parts: sound.count() as u64,
            missing: self.missing(),
            ..std::mem::take(&mut self.imported)
        })
    }

    fn restore(&mut self, index: usize, record: &Record) -> io::Result<()> {
        let gap = self.gaps.entry(index).or_default();
        started(&mut gap.writer, &mut self.folder)?.push(record)?;
        gap.found += 1;
        let is_whole = gap.found == self.manifest.parts[index].games;
        gap.writer.take_if(|_| is_whole).map_or(Ok(()), |writer| self.close(writer))
    }

    fn link_part(
        &mut self,
        source: &Path,
        part: Part,
        fingerprints: &[Fingerprint],
    ) -> io::Result<()> {
        self.close_part()?;
        let path = self.folder.draft();
        fs::hard_link(source, &path).or_else(|_| {
            fs::copy(source, &path)?;
            File::options().write(true).open(&path)?.sync_all()
        })?;
        self.hand_in(Draft { path, part }, fingerprints)
    }

    fn close(&mut self, writer: PartWriter) -> io::Result<()> {
        let (draft, fingerprints) = writer.finish()?;
        self.hand_in(draft, &fingerprints)
    }

    fn hand_in(&mut self, draft: Draft, fingerprints: &[Fingerprint]) -> io::Result<()> {
        let list = self.folder.draft();
        fingerprint::write_list(&list, fingerprints)?;
        self.imported.added += draft.part.games;
        self.waiting.push(Waiting { draft, list });
        if self.hold_parts { Ok(()) } else { self.publish() }
    }

    fn publish(&mut self) -> io::Result<()> {
        for name in std::mem::take(&mut self.strays) {
            self.set_aside(&name)?;
        }
        for (list, name) in self.lists.drain(..) {
            fs::rename(list, fingerprint::list_path(&self.folder.path, &name))?;
        }
        let mut waiting = std::mem::take(&mut self.waiting);
        for each in &mut waiting {
            self.announce(&mut each.draft.part);
        }
        self.write_manifest()?;

        for Waiting { draft, list } in waiting {
            self.set_aside(&draft.part.name)?;
            fs::rename(list, fingerprint::list_path(&self.folder.path, &draft.part.name))?;
            fs::rename(draft.path, self.folder.path.join(&draft.part.name))?;
        }
        self.manifest.parts.append(&mut self.manifest.adding);
        self.write_manifest()
    }

    /// Names a part, and lists it: in the place of a lost one that had its games, or else last.
    fn announce(&mut self, part: &mut Part) {
        let lost = self.gaps.keys().find(|&&index| has_games_of(part, &self.manifest.parts[index]));
        if let Some(&index) = lost {
            part.name.clone_from(&self.manifest.parts[index].name);
            self.manifest.parts[index] = part.clone();
            self.gaps.remove(&index);
            self.imported.restored += part.games;
        } else {
            self.imported.last_part += 1;
            part.name = format!("part-{:07}.parquet", self.imported.last_part);
            self.manifest.adding.push(part.clone());
        }
    }

    fn set_aside(&mut self, name: &str) -> io::Result<()> {
        if self.folder.path.join(name).symlink_metadata().is_ok() {
            self.imported.set_aside.push((name.into(), self.folder.set_aside(name)?));
        }
        Ok(())
    }

    fn write_manifest(&mut self) -> io::Result<()> {
        if self.written.as_ref() != Some(&self.manifest) {
            self.manifest.write(&self.folder.path)?;
            self.written = Some(self.manifest.clone());
        }
        Ok(())
    }
}

fn has_games_of(part: &Part, other: &Part) -> bool {
    part.games == other.games && part.fingerprints == other.fingerprints
}

fn started<'a>(
    writer: &'a mut Option<PartWriter>,
    folder: &mut LockedFolder,
) -> io::Result<&'a mut PartWriter> {
    Ok(match writer {
        Some(writer) => writer,
        None => writer.insert(PartWriter::create(folder.draft())?),
    })
}
