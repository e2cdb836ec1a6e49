//! Writes the parts of a corpus again: in the current format, and with the notes that an import has
//! found for their games. A part keeps its name, its games and their order.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use moveweave_progress::Progress;
use moveweave_rules::Game;

use super::fingerprint::{self, Fingerprint};
use super::group::{GROUP_GAMES, UnencodedRowGroup};
use super::manifest::{CHANGED, FORMAT_VERSION, ManifestPartEntry};
use super::offered_notes::{NotesOffer, OfferedNotes, packed_with_hash};
use super::part_writer::{CorpusPartWriter, HiddenCorpusPart};
use super::{RowGroup, damaged, inspect};
use crate::parquet_pages::io_error;
use crate::parse::merge_notes;
use crate::{GameRecord, NeededFields, ReadError, RecordBuffer};

pub struct CorpusPartRewriter<'a> {
    folder: &'a Path,
    offered: OfferedNotes,
    /// The notes that are new to the corpus, by the name of the part and the row of their game.
    new_notes: HashMap<String, HashMap<usize, NotesOffer>>,
    progress: &'a Progress,
    /// The number of games that have gained notes.
    pub annotated: u64,
}

impl<'a> CorpusPartRewriter<'a> {
    /// Finds the games that the offered notes belong to. `parts` must be those of the corpus before
    /// the import, as the matching of records counted in them. The `lost` ones cannot be read.
    pub fn new(
        folder: &'a Path,
        parts: &[ManifestPartEntry],
        lost: &[String],
        mut offered: OfferedNotes,
        progress: &'a Progress,
    ) -> Result<Self, ReadError> {
        offered.check().map_err(ReadError::at(&std::env::temp_dir()))?;
        let mut offers = std::mem::take(&mut offered.by_record);
        let mut places = HashMap::<Fingerprint, Vec<(&str, usize)>>::default();

        for part in if offers.is_empty() { &[] } else { parts } {
            let list = fingerprint::read_list(folder, &part.name).unwrap_or_default();
            let rows =
                Vec::from_iter((0..list.len()).filter(|&row| offers.contains_key(&list[row])));
            rows.iter()
                .for_each(|&row| places.entry(list[row]).or_default().push((&part.name, row)));

            // Notes that the corpus has already are not offered to another copy of their record.
            if part.format_version >= 3 && !rows.is_empty() && !lost.contains(&part.name) {
                let fields = NeededFields { notes: true, ..NeededFields::default() };
                let has_offer =
                    |group: &[Fingerprint]| group.iter().any(|it| offers.contains_key(it));
                let mut held = Vec::new();
                read_part(
                    &folder.join(&part.name),
                    fields,
                    progress,
                    |rows| list.get(rows).is_some_and(has_offer),
                    |row, record| {
                        held.push((list[row], packed_with_hash(&record.game).1));
                        Ok(())
                    },
                )?;
                for (record, hash) in held {
                    offers.entry(record).and_modify(|all| all.retain(|offer| offer.hash != hash));
                }
            }
        }

        let mut new_notes = HashMap::<String, HashMap<_, _>>::default();
        for (record, offers) in offers {
            for offer in offers {
                let place = places
                    .get(&record)
                    .and_then(|all| all.iter().rev().nth(offer.later_copies as usize));
                if let Some(&(part, row)) = place {
                    new_notes.entry(part.into()).or_default().insert(row, offer);
                }
            }
        }
        Ok(Self { folder, offered, new_notes, progress, annotated: 0 })
    }

    /// Returns whether a part is of an earlier format, or may gain notes.
    pub fn may_change(&self, part: &ManifestPartEntry) -> bool {
        part.format_version < FORMAT_VERSION || self.new_notes.contains_key(&part.name)
    }

    /// Writes the new version of a part to `draft`. Returns `None` if nothing in it has changed.
    pub fn rewrite(
        &mut self,
        part: &ManifestPartEntry,
        draft: PathBuf,
    ) -> Result<Option<HiddenCorpusPart>, ReadError> {
        let failed = ReadError::at(self.folder);
        let offers = self.new_notes.remove(&part.name).unwrap_or_default();
        let annotated_before = self.annotated;
        let mut writer = CorpusPartWriter::create(draft).map_err(&failed)?;
        let mut write = |records: Vec<GameRecord>| {
            let group = UnencodedRowGroup::of(records).encode().map_err(io_error);
            group.and_then(|group| writer.append(group)).map_err(&failed)
        };

        let path = self.folder.join(&part.name);
        let mut buffer = RecordBuffer::of(GROUP_GAMES);
        read_part(
            &path,
            NeededFields::ALL,
            self.progress,
            |_| true,
            |row, mut record| {
                if let Some(offer) = offers.get(&row) {
                    self.annotated += u64::from(self.add_notes(&mut record.game, offer, &path)?);
                }
                buffer.push(record).map_or(Ok(()), &mut write)
            },
        )?;
        Some(buffer.take()).filter(|rest| !rest.is_empty()).map_or(Ok(()), write)?;

        let (mut new, _) = writer.finish().map_err(&failed)?;
        if new.part.fingerprints != part.fingerprints {
            return Err(damaged(&path, "its games do not match their fingerprints"));
        }
        new.part.name.clone_from(&part.name);
        new.part.continues_import = part.continues_import;
        new.part.was_format_1 = part.was_format_1 || part.format_version == 1;
        let has_changed = part.format_version < FORMAT_VERSION || self.annotated > annotated_before;
        Ok(has_changed.then_some(new))
    }

    /// Merges offered notes into a game's own, and returns whether the game has gained any.
    fn add_notes(
        &mut self,
        game: &mut Game,
        offer: &NotesOffer,
        part: &Path,
    ) -> Result<bool, ReadError> {
        let notes = self.offered.notes_of(offer).map_err(ReadError::at(&std::env::temp_dir()))?;
        let level = &mut game.identity.annotation;
        let had_notes = std::mem::replace(level, offer.level.max(*level)).has_notes();
        if game.notes.is_none() {
            game.notes = notes;
            return Ok(game.notes.is_some() || !had_notes);
        }

        merge_notes(game, &Game { notes, ..Game::of(game.play()) }).map_err(|failure| {
            let problem = format!("the annotations of a game cannot be merged: {}", failure.detail);
            ReadError::Corpus { path: part.display().to_string(), problem }
        })
    }
}

/// Gives `receive` each game of a part with its row, in the row groups whose rows `is_wanted`
/// takes.
fn read_part(
    path: &Path,
    fields: NeededFields,
    progress: &Progress,
    is_wanted: impl Fn(std::ops::Range<usize>) -> bool,
    mut receive: impl FnMut(usize, GameRecord) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let groups: Vec<RowGroup> = inspect::row_groups(path)?.ok_or_else(|| damaged(path, CHANGED))?;
    let mut end = 0;
    for group in groups {
        progress.check()?;
        let rows = end..end + group.games() as usize;
        end = rows.end;
        if is_wanted(rows.clone()) {
            let mut records = Vec::new();
            group
                .read(fields, &mut |record| records.push(record))
                .map_err(ReadError::DamagedCorpus)?;
            rows.zip(records).try_for_each(|(row, record)| receive(row, record))?;
        }
    }
    Ok(())
}
