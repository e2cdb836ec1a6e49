//! Games on their way into a corpus: sorted into row groups, which any thread can encode.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use moveweave_rules::{Game, GameKind, Move};
use parquet::arrow::ArrowSchemaConverter;
use parquet::errors::ParquetError;
use parquet::schema::types::SchemaDescriptor;

use super::copies::{Claim, Copies};
use super::fingerprint::{Fingerprint, fingerprint};
use super::pages::{ChunkEncoder, EncodedChunk};
use super::schema::{COLUMNS, Cells};
use super::{GameColumns, annotations};
use crate::{Record, RecordBuffer};

const GROUP_GAMES: usize = 4096;

static SCHEMA: LazyLock<SchemaDescriptor> = LazyLock::new(|| {
    let arrow = GameColumns(&[]).to_batch().schema();
    ArrowSchemaConverter::new().convert(&arrow).expect("Parquet has all these types")
});

/// The games of a row group.
pub struct Group {
    /// The index of the lost part that they belong in. `None` for new games.
    gap: Option<usize>,
    records: Vec<Record>,
}

pub struct EncodedGroup {
    pub(super) gap: Option<usize>,
    pub(super) chunks: Vec<EncodedChunk>,
    pub(super) fingerprints: Vec<Fingerprint>,
    pub(super) annotations: String,
}

/// Gathers the records that a corpus lacks.
pub struct Sorter {
    pub copies: Copies,
    pub already_present: u64,
    by_gap: BTreeMap<Option<usize>, RecordBuffer>,
}

impl Sorter {
    pub fn new(copies: Copies) -> Self {
        Self { copies, already_present: 0, by_gap: BTreeMap::new() }
    }

    /// Drops each record that matches a copy which the corpus held and no earlier record matched.
    pub fn full_groups(&mut self, records: Vec<Record>) -> Vec<Group> {
        let mut full = Vec::new();
        for record in records {
            let gap = match self.claim(&record.game) {
                Claim::New => None,
                Claim::Lost(index) => Some(index),
                Claim::Held => {
                    self.already_present += 1;
                    continue;
                }
            };
            let batch = self.by_gap.entry(gap).or_insert_with(|| RecordBuffer::of(GROUP_GAMES));
            full.extend(batch.push(record).map(|records| Group { gap, records }));
        }
        full
    }

    pub fn last_groups(&mut self) -> Vec<Group> {
        let groups = self.by_gap.iter_mut().map(|(&gap, rest)| Group { gap, records: rest.take() });
        groups.filter(|group| !group.records.is_empty()).collect()
    }

    fn claim(&mut self, game: &Game) -> Claim {
        if self.copies.is_empty() { Claim::New } else { self.copies.claim(&fingerprint(game)) }
    }
}

impl Group {
    pub(super) fn encode(self) -> Result<EncodedGroup, ParquetError> {
        let mut encoders: Vec<_> =
            SCHEMA.columns().iter().cloned().map(ChunkEncoder::new).collect();
        let mut move_indices: [MoveIndices; COLUMNS.len()] = Default::default();
        let mut fingerprints = Vec::with_capacity(self.records.len());

        // Game by game, so that each comes from memory once.
        for record @ Record { game, .. } in &self.records {
            let mut encoders = encoders.iter_mut();
            let mut next = || encoders.next().expect("the schema has these columns");
            for ((_, cells), known) in COLUMNS.iter().zip(&mut move_indices) {
                let column = next();
                match *cells {
                    Cells::Text(field) => {
                        column.push_row(field(record).as_deref().map(str::as_bytes))
                    }
                    Cells::GameIndex => column.push_plain_row(&record.game_index.to_le_bytes()),
                    Cells::Number(field) => {
                        push_number(column, field(game).map(|n| i32::from(n).to_le_bytes()));
                    }
                    Cells::Komi => {
                        push_number(column, GameColumns::komi(game).map(f64::to_le_bytes))
                    }
                    Cells::Moves(field) => known.push_row(column, game.kind, field(game)),
                    Cells::Tags => push_tags([column, next()], game),
                    Cells::Fingerprint => {
                        let fingerprint = fingerprint(game);
                        column.push_plain_row(&fingerprint);
                        fingerprints.push(fingerprint);
                    }
                }
            }
        }
        let chunks = encoders.into_iter().map(ChunkEncoder::finish).collect::<Result<_, _>>()?;
        Ok(EncodedGroup {
            gap: self.gap,
            chunks,
            fingerprints,
            annotations: annotations::digits_of(&self.records),
        })
    }
}

fn push_number<const BYTES: usize>(column: &mut ChunkEncoder, number: Option<[u8; BYTES]>) {
    column.push_row(number.as_ref().map(|bytes| &bytes[..]));
}

fn push_tags([names, values]: [&mut ChunkEncoder; 2], game: &Game) {
    let mut tags = 0;
    for (name, value) in game.tags.iter() {
        names.push(name.as_bytes());
        values.push(value.as_bytes());
        tags += 1;
    }
    names.end_row(tags);
    values.end_row(tags);
}

/// For each kind of game and each move, its index in a column's dictionary plus 1, or else 0.
#[derive(Default)]
struct MoveIndices(HashMap<GameKind, Vec<u32>>);

impl MoveIndices {
    fn push_row(&mut self, column: &mut ChunkEncoder, kind: GameKind, moves: &[Move]) {
        if !moves.is_empty() {
            let known = &mut self.0.entry(kind).or_insert_with(|| vec![0; 1 << 16])[..1 << 16];
            for &mv in moves {
                if known[usize::from(mv.0)] == 0 {
                    known[usize::from(mv.0)] = 1 + column.index_of(kind.move_text(mv).as_bytes());
                }
            }
            column.push_indices(moves.iter().map(|mv| known[usize::from(mv.0)] - 1));
        }
        column.end_row(moves.len());
    }
}
