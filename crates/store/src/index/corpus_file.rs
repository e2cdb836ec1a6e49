//! The file that holds what spans the parts: the players, the copies, and the default sums.

use std::io::Write;
use std::sync::Arc;

use moveweave_formats::ReadError;
use moveweave_formats::corpus::{FileStamp, ListedCorpusPart};
use moveweave_progress::Progress;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folder::IndexFolder;
use super::part_file::{IndexedPart, PartVersion};
use crate::columns::{ColumnFileReader, ColumnFileWriter, Columns, RebuildFile};
use crate::copies::StoredCopies;
use crate::player_table::PlayerTable;
use crate::segment::Segment;
use crate::totals::DefaultSelectionSums;
use crate::{DedupAndSampling, GameStore, InputFileSummary, ReadCounts, Selection};

#[derive(Clone, Serialize, Deserialize)]
struct CorpusFileDescription {
    /// The parts that the file covers, each with the stamp that it had when it was last checked.
    parts: Vec<(PartVersion, FileStamp)>,
    segments: usize,
    default_sums: DefaultSelectionSums,
}

/// The contents of the file.
#[derive(Clone)]
struct CorpusTables {
    description: CorpusFileDescription,
    players: Arc<PlayerTable>,
    copies: Arc<StoredCopies>,
}

/// The mapped segments of a corpus's parts, and the tables of all or of the first of those parts.
pub(super) struct IndexedCorpus {
    parts: Vec<ListedCorpusPart>,
    segments: Vec<Arc<Segment>>,
    reading: ReadCounts,
    tables: Option<CorpusTables>,
}

impl IndexedCorpus {
    /// Joins the files of the parts, and maps the corpus's file if it covers the first parts.
    pub fn open(
        folder: &IndexFolder,
        parts: &[ListedCorpusPart],
        files: Vec<IndexedPart>,
        progress: &Progress,
    ) -> Self {
        let mut reading = ReadCounts::default();
        for (part, file) in parts.iter().zip(&files) {
            let (path, games) = (part.path.clone(), part.games);
            reading.inputs.push(InputFileSummary { path, games, digest: 0 });
            reading.files += 1;
            reading.games += games;
            reading.matching += games;
            reading.moves += file.description.moves;
        }
        let segments: Vec<_> =
            files.into_iter().flat_map(|file| file.segments).map(Arc::new).collect();
        for (kind, rows) in segments.iter().flat_map(|segment| segment.moves.kinds()) {
            *reading.kinds.entry(kind).or_default() += rows.len() as u64;
            reading.remarks.kinds.insert(kind);
        }
        let tables = CorpusTables::open(folder, parts, &segments, progress);
        Self { parts: parts.to_vec(), segments, reading, tables }
    }

    /// Returns whether the tables cover all parts, and no part's file has been touched since.
    pub fn is_current(&self) -> bool {
        self.tables.as_ref().is_some_and(|it| it.description.parts == versions_of(&self.parts))
    }

    /// Checks the parts that have been touched, and extends the tables to all parts.
    pub fn completed(self) -> Result<Self, ReadError> {
        let checked = self.tables.as_ref().map_or(&[][..], |tables| &tables.description.parts);
        let parts = versions_of(&self.parts);
        self.parts.par_iter().enumerate().try_for_each(|(number, part)| {
            let is_untouched = checked.get(number) == Some(&parts[number]);
            if is_untouched { Ok(()) } else { part.row_groups().map(drop) }
        })?;
        let tables = CorpusTables::of(&self.segments, parts, self.tables);
        Ok(Self { tables: Some(tables), ..self })
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<(), ReadError> {
        self.tables.iter().try_for_each(|tables| tables.write(out))
    }

    /// Returns the corpus's games. The tables must cover all parts.
    pub fn into_store(self) -> GameStore {
        let CorpusTables { description, players, copies } = self.tables.expect("there are tables");
        let mut store = GameStore::new(self.segments, players, self.reading);
        store.copies = copies.into();
        store.default_sums = Some(description.default_sums);
        store
    }
}

fn versions_of(parts: &[ListedCorpusPart]) -> Vec<(PartVersion, FileStamp)> {
    parts.iter().map(|part| (PartVersion::of(part), part.stamp)).collect()
}

impl CorpusTables {
    /// Makes the tables of `segments`, which extend the `earlier` tables of the first of them.
    fn of(
        segments: &[Arc<Segment>],
        parts: Vec<(PartVersion, FileStamp)>,
        earlier: Option<Self>,
    ) -> Self {
        if let Some(mut same) =
            earlier.clone().filter(|it| it.description.parts.len() == parts.len())
        {
            same.description.parts = parts;
            return same;
        }

        let players = Arc::new(PlayerTable::of(segments, earlier.as_ref().map(|it| &*it.players)));
        let mut store = GameStore::new(segments.to_vec(), players.clone(), ReadCounts::default());
        let copies = Arc::new(match earlier {
            Some(Self { description, copies, .. }) => {
                copies.updated(&store, &store.ids_from_segment(description.segments))
            }
            None => StoredCopies::of(&store),
        });
        store.copies = copies.clone().into();
        let (chosen, _) = Selection::from(store).choose(DedupAndSampling::DEFAULT_OF_ANALYSES);
        let default_sums =
            DefaultSelectionSums { totals: chosen.totals(), first_moves: chosen.first_moves() };
        let description = CorpusFileDescription { parts, segments: segments.len(), default_sums };
        Self { description, players, copies }
    }

    fn open(
        folder: &IndexFolder,
        parts: &[ListedCorpusPart],
        segments: &[Arc<Segment>],
        progress: &Progress,
    ) -> Option<Self> {
        let path = folder.corpus_files(parts).into_iter().rfind(|path| path.exists())?;
        let rebuild_of = |description: &CorpusFileDescription| {
            let covered = description.parts.iter().map(|(version, _)| *version);
            let listed = parts.get(..covered.len())?.iter().map(PartVersion::of);
            let (folder, path, progress) = (folder.clone(), path.clone(), progress.clone());
            let segments = segments.get(..description.segments)?.to_vec();
            let parts = description.parts.clone();
            let rebuild: RebuildFile = Box::new(move || {
                _ = progress.step("repairing the index", 0, None);
                folder.replace(&path, |out| Self::of(&segments, parts.clone(), None).write(out))
            });
            covered.eq(listed).then_some(rebuild)
        };
        let (description, mut reader) = ColumnFileReader::open(&path, rebuild_of)?;
        let players = PlayerTable::read(&mut reader)?.into();
        Some(Self { description, players, copies: StoredCopies::read(&mut reader)?.into() })
    }

    fn write(&self, out: &mut dyn Write) -> Result<(), ReadError> {
        let mut writer = ColumnFileWriter::new(out);
        let written = self.players.write(&mut writer).and_then(|()| self.copies.write(&mut writer));
        written.and_then(|()| writer.finish(&self.description)).map_err(ReadError::Output)
    }
}
