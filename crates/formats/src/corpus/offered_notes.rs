//! The notes that an import has read for records which the corpus holds already.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use foldhash::HashMap;
use moveweave_rules::notes::GameNotes;
use moveweave_rules::{AnnotationLevel, Game};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::fingerprint::{Fingerprint, fingerprint};

const BYTES_IN_MEMORY: usize = 4 << 20;

/// The notes of one input record, which wait in a temporary file.
pub struct NotesOffer {
    /// The number of records with this fingerprint that the corpus has after the matched one.
    pub later_copies: u32,
    pub hash: u64,
    pub level: AnnotationLevel,
    bytes: Range<u64>,
}

pub struct OfferedNotes {
    pub by_record: HashMap<Fingerprint, Vec<NotesOffer>>,
    file: BufWriter<SpooledTempFile>,
    length: u64,
    /// The first error in writing the file, which [`Self::check`] returns.
    error: Option<io::Error>,
}

impl Default for OfferedNotes {
    fn default() -> Self {
        Self {
            by_record: HashMap::default(),
            file: BufWriter::with_capacity(1 << 16, SpooledTempFile::new(BYTES_IN_MEMORY)),
            length: 0,
            error: None,
        }
    }
}

impl OfferedNotes {
    /// Keeps any notes of a record that the corpus holds. See [`NotesOffer::later_copies`].
    pub fn add(&mut self, game: &Game, later_copies: u32) {
        let level = game.identity.annotation;
        if !level.has_notes() {
            return;
        }

        let (packed, hash) = packed_with_hash(game);
        let bytes = self.length..self.length + packed.len() as u64;
        self.length = bytes.end;
        self.error = self.error.take().or(self.file.write_all(&packed).err());
        let offers =
            self.by_record.entry(fingerprint(game)).or_insert_with(|| Vec::with_capacity(1));
        offers.push(NotesOffer { later_copies, hash, level, bytes });
    }

    /// Fails if some notes could not be kept. It must be called before [`Self::notes_of`].
    pub fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or_else(|| self.file.flush(), Err)
    }

    pub fn notes_of(&mut self, offer: &NotesOffer) -> io::Result<Option<Box<GameNotes>>> {
        let mut packed = vec![0; (offer.bytes.end - offer.bytes.start) as usize];
        self.file.get_mut().seek(SeekFrom::Start(offer.bytes.start))?;
        self.file.get_mut().read_exact(&mut packed)?;
        Ok(GameNotes::unpack(&packed).map(Box::new))
    }
}

/// Returns a game's packed notes, and a hash that is equal for games with the same notes.
pub fn packed_with_hash(game: &Game) -> (Vec<u8>, u64) {
    let mut packed = Vec::new();
    game.notes.iter().for_each(|notes| notes.pack(&mut packed));
    let hash = xxh3_64_with_seed(&packed, game.identity.annotation.has_notes().into());
    (packed, hash)
}
