//! Encodes a record as bytes, in a form that only this build of the program reads.
//!
//! Every game that is read is encoded, so the moves are copied in bulk, which a serialiser that
//! visits each field cannot do.

use std::io;
use std::sync::Arc;

use moveweave_formats::{GameRecord, NeededFields};
use moveweave_rules::chess::ChessStart;
use moveweave_rules::go::GoPointNeighbourhood;
use moveweave_rules::notes::GameNotes;
use moveweave_rules::{Color, DuplicateEvidence, Game, GameHeaders, GameKind, Move};

/// A record starts with its length in four bytes, and then its `game_index` in eight.
const GAME_INDEX_BYTES: std::ops::Range<usize> = 4..12;

/// Writes consecutive records. The name of a file is written only where it changes.
#[derive(Default)]
pub struct RecordEncoder {
    pub bytes: Vec<u8>,
    last_file: Option<Arc<str>>,
}

impl RecordEncoder {
    /// Adds a record, with its tags, notes and neighbourhoods if `fields` asks for them.
    pub fn push(&mut self, record: &GameRecord, fields: NeededFields) {
        let GameRecord { file, game_index, game } = record;
        let bytes = &mut self.bytes;
        let start = bytes.len();
        bytes.extend([0; GAME_INDEX_BYTES.start]);
        bytes.extend(game_index.to_le_bytes());
        if self.last_file.as_ref().is_some_and(|last| Arc::ptr_eq(last, file) || last == file) {
            push_text(bytes, None);
        } else {
            push_text(bytes, Some(file));
            self.last_file = Some(file.clone());
        }

        bytes.extend([
            game.kind.code(),
            game.first_player as u8,
            game.chess_start.is_some().into(),
        ]);
        if let Some(start) = &game.chess_start {
            bytes.extend(start.to_bytes());
        }
        bytes.extend(game.facts.to_bytes());
        bytes.extend(game.identity.to_bytes());
        for moves in [&game.setup_black, &game.setup_white, &game.moves] {
            push_count(bytes, moves.len());
            push_moves(bytes, moves);
        }
        let [black, white] = game.known_as.each_ref().map(Option::as_deref);
        for text in
            [game.black.as_deref(), game.white.as_deref(), black, white, game.event.as_deref()]
        {
            push_text(bytes, text);
        }

        let neighbourhoods = if fields.neighbourhoods { &game.neighbourhoods[..] } else { &[] };
        push_count(bytes, neighbourhoods.len());
        push_all(bytes, neighbourhoods, |each| each.0.to_le_bytes());
        for (name, value) in game.tags.iter().take_while(|_| fields.tags) {
            push_text(bytes, Some(name));
            push_text(bytes, Some(value));
        }
        push_text(bytes, None);
        game.notes.iter().filter(|_| fields.notes).for_each(|notes| notes.pack(bytes));

        let length = (bytes.len() - start) as u32;
        bytes[start..][..GAME_INDEX_BYTES.start].copy_from_slice(&length.to_le_bytes());
    }
}

/// Returns the length of the record that `bytes` starts with.
pub fn length_of(bytes: &[u8]) -> usize {
    bytes.first_chunk().map_or(0, |&length| u32::from_le_bytes(length) as usize)
}

pub fn record_at(bytes: &[u8], start: usize) -> &[u8] {
    &bytes[start..][..length_of(&bytes[start..])]
}

/// Changes the `game_index` of the record that `record` starts with.
pub fn set_game_index(record: &mut [u8], game_index: u64) {
    record[GAME_INDEX_BYTES].copy_from_slice(&game_index.to_le_bytes());
}

#[inline]
pub fn push_moves(bytes: &mut Vec<u8>, moves: &[Move]) {
    push_all(bytes, moves, |mv| mv.0.to_le_bytes());
}

#[inline]
pub fn push_all<T, const N: usize>(
    bytes: &mut Vec<u8>,
    items: &[T],
    encode: impl Fn(&T) -> [u8; N],
) {
    let start = bytes.len();
    bytes.resize(start + N * items.len(), 0);
    for (slot, item) in bytes[start..].as_chunks_mut().0.iter_mut().zip(items) {
        *slot = encode(item);
    }
}

/// Appends a count, which takes one byte below 255, and otherwise five.
#[inline]
fn push_count(bytes: &mut Vec<u8>, count: usize) {
    bytes.push(count.min(u8::MAX.into()) as u8);
    if count >= u8::MAX.into() {
        bytes.extend((count as u32).to_le_bytes());
    }
}

#[inline]
fn push_text(bytes: &mut Vec<u8>, text: Option<&str>) {
    push_count(bytes, text.map_or(0, |text| text.len() + 1));
    bytes.extend_from_slice(text.unwrap_or_default().as_bytes());
}

/// Reads the consecutive records that a [`RecordEncoder`] wrote.
pub struct RecordDecoder<'a> {
    rest: &'a [u8],
    file: Option<Arc<str>>,
}

impl<'a> RecordDecoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, file: None }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn record(&mut self) -> io::Result<GameRecord> {
        let (game_index, mut fields) = self.head().ok_or_else(damaged)?;
        let game = fields.game().ok_or_else(damaged)?;
        Ok(GameRecord { file: self.file.clone().unwrap_or_default(), game_index, game })
    }

    pub fn skip(&mut self) -> io::Result<()> {
        self.head().map(drop).ok_or_else(damaged)
    }

    /// Takes the next record, and returns its `game_index` and the bytes of its game.
    fn head(&mut self) -> Option<(u64, RecordByteCursor<'a>)> {
        let mut record = RecordByteCursor(self.rest.split_off(..length_of(self.rest))?);
        record.array::<{ GAME_INDEX_BYTES.start }>()?;
        let game_index = u64::from_le_bytes(record.array()?);
        if let Some(file) = record.text()? {
            self.file = Some(file.into());
        }
        Some((game_index, record))
    }
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "a game was damaged in transfer")
}

/// The unread bytes of one record. Each method returns `None` if the bytes are damaged.
struct RecordByteCursor<'a>(&'a [u8]);

impl<'a> RecordByteCursor<'a> {
    fn game(&mut self) -> Option<Game> {
        let [kind, first_player, has_chess_start] = self.array()?;
        let chess_start = if has_chess_start == 1 { Some(self.array()?) } else { None };
        let mut game = Game {
            first_player: *Color::ALL.get(usize::from(first_player))?,
            chess_start: chess_start.map(|bytes| ChessStart::from_bytes(bytes).into()),
            facts: GameHeaders::from_bytes(self.array()?),
            identity: DuplicateEvidence::from_bytes(self.array()?),
            setup_black: self.moves()?,
            setup_white: self.moves()?,
            moves: self.moves()?,
            black: self.text()?.map(String::from),
            white: self.text()?.map(String::from),
            known_as: [self.text()?.map(Arc::from), self.text()?.map(Arc::from)],
            event: self.text()?.map(String::from),
            neighbourhoods: self.list(|bytes| GoPointNeighbourhood(u32::from_le_bytes(bytes)))?,
            ..Game::new(GameKind::from_code(kind), Vec::new())
        };
        while let Some(name) = self.text()? {
            game.tags.push(name, self.text()??);
        }
        game.notes = GameNotes::unpack(self.0).map(Box::new);
        Some(game)
    }

    fn moves(&mut self) -> Option<Vec<Move>> {
        self.list(|bytes| Move(u16::from_le_bytes(bytes)))
    }

    #[inline]
    fn list<T, const N: usize>(&mut self, decode: impl Fn([u8; N]) -> T) -> Option<Vec<T>> {
        let count = self.count()?;
        let (items, _) = self.0.split_off(..N * count)?.as_chunks();
        Some(items.iter().copied().map(decode).collect())
    }

    #[inline]
    fn text(&mut self) -> Option<Option<&'a str>> {
        let Some(length) = self.count()?.checked_sub(1) else { return Some(None) };
        str::from_utf8(self.0.split_off(..length)?).ok().map(Some)
    }

    #[inline]
    fn count(&mut self) -> Option<usize> {
        match self.array()? {
            [u8::MAX] => Some(u32::from_le_bytes(self.array()?) as usize),
            [count] => Some(count.into()),
        }
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.first_chunk().copied()
    }
}
