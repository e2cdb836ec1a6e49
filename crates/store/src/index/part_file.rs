//! The file that holds the segments of one Parquet part.

use std::io::Write;

use moveweave_formats::corpus::{ListedCorpusPart, RowGroup};
use moveweave_formats::{NeededFields, ReadError};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::names::PlayerAliases;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folder::IndexFolder;
use crate::columns::{ColumnFileReader, ColumnFileWriter, Columns, RebuildFile};
use crate::segment::{SEGMENT_GAMES, Segment};
use crate::{GameStore, GameStoreBuilder, KeptDetail, ReadCounts};

/// All that decides which games a part gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PartVersion {
    checksum: u128,
    import: u16,
}

impl PartVersion {
    pub fn of(part: &ListedCorpusPart) -> Self {
        Self { checksum: part.checksum, import: part.import }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct PartFileDescription {
    version: PartVersion,
    pub segments: usize,
    pub moves: u64,
}

pub(super) struct IndexedPart {
    pub description: PartFileDescription,
    pub segments: Vec<Segment>,
}

/// Maps a part's file. Returns `None` if the file is missing, unreadable or out of date.
pub(super) fn open(
    folder: &IndexFolder,
    part: &ListedCorpusPart,
    progress: &Progress,
) -> Option<IndexedPart> {
    let path = folder.file_of_part(part);
    let rebuild_of = |description: &PartFileDescription| {
        let (folder, path) = (folder.clone(), path.clone());
        let (own, progress) = (part.with_absolute_path(), progress.clone());
        let rebuild: RebuildFile = Box::new(move || {
            // A reader that outlives its command, as a database does, must not be cancelled.
            let report = |_| {
                _ = progress.step("repairing the index", 0, None);
                Ok(())
            };
            folder.replace(&path, |out| write(&own, out, &report))
        });
        (description.version == PartVersion::of(part)).then_some(rebuild)
    };
    let (description, mut reader) = ColumnFileReader::open(&path, rebuild_of)?;
    let segments = (0..description.segments).map(|_| Segment::read(&mut reader));
    Some(IndexedPart { description, segments: segments.collect::<Option<_>>()? })
}

/// Decodes a part and writes its file. `advance` gets the number of games after each segment.
pub(super) fn write(
    part: &ListedCorpusPart,
    out: &mut dyn Write,
    advance: &(dyn Fn(u64) -> Result<(), Cancelled> + Sync),
) -> Result<(), ReadError> {
    advance(0)?;
    let groups = part.row_groups()?;
    let mut writer = ColumnFileWriter::new(out);
    let mut description =
        PartFileDescription { version: PartVersion::of(part), segments: 0, moves: 0 };
    for runs in runs_of_one_segment(&groups).chunks(rayon::current_num_threads()) {
        let stores = runs.par_iter().map(|groups| {
            let store = indexed_store(groups)?;
            advance(store.len() as u64)?;
            Ok(store)
        });
        for store in stores.collect::<Result<Vec<_>, ReadError>>()? {
            for segment in store.segments.iter() {
                segment.write(&mut writer).map_err(ReadError::Output)?;
                description.segments += 1;
                description.moves += segment.plays().map(|it| it.moves.len() as u64).sum::<u64>();
            }
        }
    }
    writer.finish(&description).map_err(ReadError::Output)
}

/// Divides row groups into runs that each fill a segment as far as whole groups can.
fn runs_of_one_segment(mut groups: &[RowGroup]) -> Vec<&[RowGroup]> {
    let mut runs = Vec::new();
    while !groups.is_empty() {
        let mut games = 0;
        let fitting = groups.iter().take_while(|group| {
            games += group.games();
            games <= SEGMENT_GAMES as u64
        });
        runs.extend(groups.split_off(..fitting.count().max(1)));
    }
    runs
}

/// Returns the games of some row groups, with all the columns that a store makes on first use.
fn indexed_store(groups: &[RowGroup]) -> Result<GameStore, ReadError> {
    let mut builder = GameStoreBuilder::new(KeptDetail::Notes);
    let no_aliases = PlayerAliases::default();
    for group in groups {
        let read = group.read(NeededFields::ALL, &mut |mut record| {
            no_aliases.apply(&mut record.game);
            builder.push(&record);
        });
        read.map_err(ReadError::DamagedCorpus)?;
    }

    let store = builder.finish(ReadCounts::default());
    for (number, segment) in store.segments.iter().enumerate() {
        store.signatures(number);
        segment.build_prefilter();
        segment.position_index(false);
        segment.position_index(true);
    }
    Ok(store)
}
