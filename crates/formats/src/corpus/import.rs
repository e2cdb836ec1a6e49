//! Extending and repairing a corpus. A part is written under a hidden name, announced in the
//! manifest, and then renamed, so a corpus is valid at every moment.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::copies::Copies;
use super::fingerprint::{self, Fingerprint};
use super::folder::{self, LockedFolder, names_in};
use super::gaps::{Gaps, MissingPart, gaps_of, presumed_filled};
use super::group::{EncodedGroup, Group, Sorter};
use super::manifest::{Listing, Manifest, Part};
use super::part_writer::{Draft, PartWriter, io_error};
use super::survey::{self, State, Survey};
use super::{CHANGED, damaged, gap_in_numbers, part_name, part_number};
use crate::{NeededFields, OrderedParallelMap, ReadError};

/// What an import did.
#[derive(Debug, Default)]
pub struct ImportResult {
    /// The games that were new, those put back into lost parts among them.
    pub added: u64,
    pub restored: u64,
    pub already_present: u64,
    /// The games and parts that can be read now.
    pub games: u64,
    pub parts: u64,
    pub last_part: u64,
    /// The parts that are still lost.
    pub missing: Vec<MissingPart>,
    /// Lost parts whose games the new ones are taken to be, though that cannot be shown.
    pub presumed: Vec<MissingPart>,
    /// What showed that a corpus without a list of its parts had lost one.
    pub gap_in_numbers: Option<String>,
    /// Files that were in the way, each with its new name.
    pub set_aside: Vec<(String, String)>,
}

/// A whole part that waits for its name.
struct Waiting {
    draft: Draft,
    list: PathBuf,
}

/// Adds games to a corpus, which it keeps locked against other imports.
pub struct Importer {
    writer: Option<PartWriter>,
    gaps: Gaps,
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
    imported: ImportResult,
    /// Whether the last part that this import added is not full. It is `None` before the first.
    is_last_part_short: Option<bool>,
    /// Whether parts wait for [`Self::finish`], so that a failed import adds nothing.
    pub hold_parts: bool,
}

impl Importer {
    /// Waits until no other import has the folder. It becomes a corpus when the first part is
    /// whole.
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
        for found in parts.iter().filter(|found| found.state == State::SoundWithoutList) {
            let path = folder.draft();
            fingerprint::write_list(&path, &found.fingerprints)
                .map_err(ReadError::at(&folder.path))?;
            lists.push((path, found.part.name.clone()));
        }
        let known: Vec<_> = parts.iter().map(|found| found.part.name.clone()).collect();
        let gap_in_numbers =
            gap_in_numbers(&known).filter(|_| !matches!(listing, Listing::Parts(_)));
        let numbers = parts.iter().filter_map(|found| part_number(&found.part.name));
        Ok(Self {
            writer: None,
            gaps: gaps_of(&parts),
            folder,
            imported: ImportResult {
                last_part: numbers.max().unwrap_or(0),
                gap_in_numbers,
                ..ImportResult::default()
            },
            copies: Copies::of(&mut parts),
            manifest: Manifest {
                parts: parts.into_iter().map(|found| found.part).collect(),
                adding: Vec::new(),
            },
            written: if let Listing::Parts(manifest) = listing { Some(manifest) } else { None },
            waiting: Vec::new(),
            lists,
            strays,
            is_last_part_short: None,
            hold_parts: false,
        })
    }

    /// Adds the games that `read` passes through the relay, but for those that the corpus has.
    pub fn add<T>(
        &mut self,
        read: impl FnOnce(
            OrderedParallelMap<'_, Group, io::Result<EncodedGroup>>,
        ) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let encode = |group: Group| group.encode().map_err(io_error);
        let mut sorter = Sorter::new(std::mem::take(&mut self.copies));
        let outcome = read(OrderedParallelMap {
            gather: &mut |records| sorter.full_groups(records),
            work: &encode,
            receive: &mut |group| self.append(group?),
        })?;
        for group in sorter.last_groups() {
            encode(group).and_then(|group| self.append(group)).map_err(ReadError::Output)?;
        }
        self.imported.already_present += sorter.already_present;
        self.copies = sorter.copies;
        Ok(outcome)
    }

    fn append(&mut self, group: EncodedGroup) -> io::Result<()> {
        if let Some(index) = group.gap {
            return self.restore(index, group);
        }
        let writer = started(&mut self.writer, &mut self.folder)?;
        writer.append(group)?;
        if writer.is_full() { self.close_part() } else { Ok(()) }
    }

    /// Adds the games of another corpus, which stays as it is. A part that is all new is not
    /// decoded.
    pub fn adopt(&mut self, other: &Path) -> Result<(), ReadError> {
        let folder = self.folder.path.clone();
        let failed = ReadError::at(&folder);
        let names = names_in(other)?;
        for found in Survey::of(other, &Listing::read(other, &names)?, &names)?.parts {
            let path = other.join(&found.part.name);
            let changed = || damaged(&path, CHANGED);
            if !found.state.is_sound() {
                return Err(changed());
            }
            let fingerprints = found.fingerprints;
            if !fingerprints.iter().any(|each| self.copies.has(each)) {
                self.link_part(&path, found.part, &fingerprints).map_err(&failed)?;
                continue;
            }
            let groups = survey::row_groups(&path)?.ok_or_else(changed)?;
            let added = self.add(|mut relay| {
                groups.iter().try_for_each(|group| {
                    let mut records = Vec::new();
                    let read = group.read(NeededFields::ALL, &mut |record| records.push(record));
                    read.map_err(ReadError::DamagedCorpus)?;
                    relay.pass(records).map_err(ReadError::Output)
                })
            });
            added.map_err(|error| match error {
                ReadError::Output(error) => failed(error),
                other => other,
            })?;
        }
        Ok(())
    }

    /// The first lost part whose games the records so far have not all matched.
    pub fn first_missing(&self) -> Option<MissingPart> {
        let mut gaps = self.gaps.values();
        let open =
            gaps.find(|gap| !self.waiting.iter().any(|each| gap.is_filled_by(&each.draft.part)));
        open.map(|gap| gap.missing())
    }

    /// Writes the part in hand. It is published at once, unless parts are held.
    pub fn close_part(&mut self) -> io::Result<()> {
        self.writer.take().map_or(Ok(()), |writer| self.close(writer))
    }

    /// Publishes what is left. The corpus stays locked until the importer is dropped.
    pub fn finish(&mut self) -> io::Result<ImportResult> {
        self.close_part()?;
        self.publish()?;
        self.close_vague_gaps()?;
        let sound = self
            .manifest
            .parts
            .iter()
            .filter(|part| self.gaps.values().all(|gap| gap.lost != **part));
        Ok(ImportResult {
            games: sound.clone().map(|part| part.games).sum(),
            parts: sound.count() as u64,
            missing: self.gaps.values().map(|gap| gap.missing()).collect(),
            ..std::mem::take(&mut self.imported)
        })
    }

    /// What was found of each takes its place. If that is nothing, the corpus stops listing it.
    fn close_vague_gaps(&mut self) -> io::Result<()> {
        let mut emptied = Vec::new();
        for index in presumed_filled(&self.gaps, self.imported.added - self.imported.restored) {
            let Some(gap) = self.gaps.get_mut(&index) else { continue };
            self.imported.presumed.push(gap.missing());
            if let Some(writer) = gap.writer.take() {
                let (draft, fingerprints) = writer.finish()?;
                gap.lost.games = draft.part.games;
                gap.lost.fingerprints = draft.part.fingerprints;
                self.hand_in(draft, &fingerprints)?;
            } else {
                emptied.extend(self.gaps.remove(&index).map(|gap| gap.lost.name));
            }
        }
        self.publish()?;
        for name in &emptied {
            self.set_aside(name)?;
            _ = fs::remove_file(fingerprint::list_path(&self.folder.path, name));
        }
        self.manifest.parts.retain(|part| !emptied.contains(&part.name));
        self.write_manifest()
    }

    fn restore(&mut self, index: usize, group: EncodedGroup) -> io::Result<()> {
        let Some(gap) = self.gaps.get_mut(&index) else { return Ok(()) };
        gap.found += group.fingerprints.len() as u64;
        started(&mut gap.writer, &mut self.folder)?.append(group)?;
        let is_whole = gap.found == gap.lost.games;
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
        let filled = self.gaps.iter().find(|(_, gap)| gap.is_filled_by(part));
        if let Some((&index, _)) = filled {
            part.name.clone_from(&self.manifest.parts[index].name);
            part.continues_import = self.manifest.parts[index].continues_import;
            self.manifest.parts[index] = part.clone();
            self.gaps.remove(&index);
            self.imported.restored += part.games;
        } else {
            self.imported.last_part += 1;
            part.name = part_name(self.imported.last_part);
            part.continues_import = self.is_last_part_short.replace(!part.is_full()) == Some(true);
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

fn started<'a>(
    writer: &'a mut Option<PartWriter>,
    folder: &mut LockedFolder,
) -> io::Result<&'a mut PartWriter> {
    Ok(match writer {
        Some(writer) => writer,
        None => writer.insert(PartWriter::create(folder.draft())?),
    })
}
