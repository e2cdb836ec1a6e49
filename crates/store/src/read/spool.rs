//! The temporary file in which games wait until it is known which of them are copies.
//!
//! The best copy of a game may be the last record of the input, and a pipe can be read only once.
//! So the selected games are written here as they are read, and come back without the copies.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use moveweave_formats::{GameRecord, ReadError};
use moveweave_progress::Progress;
use tempfile::SpooledTempFile;

use super::pipeline::{self, ReadPipelineStages, RecordConsumer};
use crate::copies::{DuplicateCandidate, DuplicateFinder, FoundDuplicates};
use crate::encoding::{self, RecordDecoder};
use crate::lock::lock;

/// An input of up to this size needs no file.
const BYTES_IN_MEMORY: usize = 4 << 20;
/// The size of the write buffer. The system allocates for one large write faster than for many.
const BYTES_PER_WRITE: usize = 2 << 20;

/// Consecutive games that one thread encoded, and that one thread decodes.
struct TempFileGameBlock {
    bytes: Range<u64>,
    /// The numbers of the block's games.
    numbers: Range<u32>,
}

pub struct GameSpoolFile {
    file: Mutex<BufWriter<SpooledTempFile>>,
    blocks: Vec<TempFileGameBlock>,
}

impl Default for GameSpoolFile {
    fn default() -> Self {
        let file = BufWriter::with_capacity(BYTES_PER_WRITE, SpooledTempFile::new(BYTES_IN_MEMORY));
        Self { file: file.into(), blocks: Vec::new() }
    }
}

impl GameSpoolFile {
    /// Returns the offset at which the next block will start.
    pub fn end(&self) -> u64 {
        self.blocks.last().map_or(0, |block| block.bytes.end)
    }

    /// Appends a block of encoded games. All blocks must be pushed before any is read.
    pub fn push(&mut self, bytes: &[u8], numbers: Range<u32>) -> Result<(), ReadError> {
        if !bytes.is_empty() {
            lock(&self.file).write_all(bytes).map_err(spool_error)?;
            let start = self.end();
            self.blocks
                .push(TempFileGameBlock { bytes: start..start + bytes.len() as u64, numbers });
        }
        Ok(())
    }

    /// Finds the copies among the signatures in `finder`, whose locations are offsets in the spool.
    pub fn find_copies(&self, finder: DuplicateFinder) -> Result<FoundDuplicates, ReadError> {
        finder.finish(&|start| Ok(DuplicateCandidate::of(&self.record(start)?)))
    }

    /// Decodes the games on all threads, and gives `take` all but the copies, in input order.
    pub fn replay(
        &self,
        copies: &FoundDuplicates,
        progress: &Progress,
        take: RecordConsumer<'_, '_>,
    ) -> Result<(), ReadError> {
        let stages = ReadPipelineStages {
            can_start_early: &[true],
            produce: &|_, submit| {
                self.blocks.iter().try_for_each(|block| {
                    progress.step("counting", block.bytes.start, Some(self.end()))?;
                    submit(block, (block.bytes.end - block.bytes.start) as usize)
                })
            },
            parse: &|block: &TempFileGameBlock| self.games_of(block, copies),
            commit: &mut |records| take(records?).map_err(ReadError::Output),
        };
        pipeline::run(rayon::current_num_threads(), stages)
    }

    fn games_of(
        &self,
        block: &TempFileGameBlock,
        copies: &FoundDuplicates,
    ) -> Result<Vec<GameRecord>, ReadError> {
        let bytes = self.read(block.bytes.clone())?;
        let mut decoder = RecordDecoder::new(&bytes);
        let first = copies.dropped.partition_point(|copy| copy.number < block.numbers.start);
        let mut dropped = copies.dropped[first..].iter().peekable();
        let mut records = Vec::with_capacity(block.numbers.len());
        for number in block.numbers.clone() {
            match dropped.next_if(|copy| copy.number == number) {
                Some(_) => decoder.skip().map_err(spool_error)?,
                None => records.push(decoder.record().map_err(spool_error)?),
            }
        }
        Ok(records)
    }

    fn read(&self, span: Range<u64>) -> Result<Vec<u8>, ReadError> {
        let mut bytes = vec![0; (span.end - span.start) as usize];
        let mut file = lock(&self.file);
        let read = file
            .seek(SeekFrom::Start(span.start))
            .and_then(|_| file.get_mut().read_exact(&mut bytes));
        read.map(|()| bytes).map_err(spool_error)
    }

    /// Returns the record that starts at this offset. The record may lack the name of its file.
    fn record(&self, start: u64) -> Result<GameRecord, ReadError> {
        const USUAL_BYTES: u64 = 1024;
        let mut bytes = self.read(start..self.end().min(start + USUAL_BYTES))?;
        let length = encoding::length_of(&bytes);
        if length > bytes.len() {
            bytes = self.read(start..start + length as u64)?;
        }
        RecordDecoder::new(&bytes).record().map_err(spool_error)
    }
}

fn spool_error(error: io::Error) -> ReadError {
    let path = format!(
        "a temporary file in {} (the variable TMPDIR, or TMP on Windows, chooses the folder)",
        std::env::temp_dir().display()
    );
    ReadError::Io { path, source: error }
}
