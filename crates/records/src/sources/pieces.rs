//! Cutting files into pieces of whole games, and gathering pieces into jobs of even size.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_rules::Game;

use super::{Stop, Visitor, stream};
use crate::corpus::{PartFile, RowGroup};
use crate::formats::{LOOKAHEAD, line_break};
use crate::limits::MAX_GAME_BYTES;
use crate::{Damage, Format, ReadError};

/// Small enough to stay in a core's cache from unpacking to parsing.
const JOB_BYTES: usize = 192 << 10;

/// Something that can be parsed without looking at anything else.
pub enum Piece {
    /// What follows lies in this file on disk, which may be an archive.
    Input(PathBuf),
    /// What follows is in this file, until the next such piece.
    File(Arc<str>),
    Text {
        file: Arc<str>,
        format: Format,
        text: Vec<u8>,
        is_cut_off: bool,
    },
    /// A game past the size limit, which was passed over.
    TooLarge {
        lines: u64,
    },
    Rows(RowGroup),
    Games {
        file: Arc<str>,
        games: Vec<Game>,
    },
    OtherFile(String),
    Damage(Damage),
}

/// Turns files into pieces, and hands them on a job at a time.
pub struct Pieces<'a> {
    submit: &'a mut dyn FnMut(Vec<Piece>) -> Result<(), ReadError>,
    job: Vec<Piece>,
    job_bytes: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(submit: &'a mut dyn FnMut(Vec<Piece>) -> Result<(), ReadError>) -> Self {
        Self { submit, job: Vec::new(), job_bytes: 0 }
    }

    pub fn push(&mut self, piece: Piece) -> Result<(), ReadError> {
        self.job_bytes += match &piece {
            Piece::Text { text, .. } => text.len(),
            Piece::Rows(_) | Piece::Games { .. } => JOB_BYTES,
            _ => 100,
        };
        self.job.push(piece);
        if self.job_bytes >= JOB_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<(), ReadError> {
        self.job_bytes = 0;
        (self.submit)(std::mem::take(&mut self.job))
    }

    /// Drops text up to the next game's start. Returns whether the file has more to read.
    fn pass_over_game(
        &mut self,
        format: Format,
        text: &mut Vec<u8>,
        bytes: &mut dyn Read,
    ) -> Result<io::Result<bool>, ReadError> {
        let (mut lines, mut more) = (0, Ok(true));
        // The games that could be cut off have been, so any start before here is this game's own.
        let mut from = text.len().saturating_sub(LOOKAHEAD);
        loop {
            let next_game = format.resume(&text[from..]).map(|at| from + at);
            let is_last = !matches!(more, Ok(true));
            let dropped = next_game.unwrap_or(if is_last {
                text.len()
            } else {
                text.len().saturating_sub(64)
            });
            lines += memchr::memchr_iter(line_break(text), &text[..dropped]).count() as u64;
            *text = text[dropped..].to_vec();
            if next_game.is_some() || is_last {
                return self.push(Piece::TooLarge { lines }).map(|()| more);
            }
            self.flush()?;
            (from, more) = (0, fill(text, bytes, JOB_BYTES));
        }
    }
}

/// Reads until `text` has `length` bytes. Returns whether the file may have more.
fn fill(text: &mut Vec<u8>, bytes: &mut dyn Read, length: usize) -> io::Result<bool> {
    bytes.take(length.saturating_sub(text.len()) as u64).read_to_end(text)?;
    Ok(text.len() >= length)
}

impl Visitor for Pieces<'_> {
    fn input(&mut self, path: &Path) -> Result<(), ReadError> {
        self.push(Piece::Input(path.into()))
    }

    fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), Stop> {
        let bytes = &mut *stream::as_utf8(bytes);
        let mut text = Vec::with_capacity(4096);
        let mut more = fill(&mut text, bytes, LOOKAHEAD);
        let Some(format) = Format::detect(&text) else {
            more?;
            if !text.is_empty() && text.iter().all(|&byte| byte == 0) {
                return Err(Stop::Damaged("it holds only NUL bytes".into()));
            }
            return Ok(self.push(Piece::OtherFile(name.into()))?);
        };
        let file: Arc<str> = name.into();
        self.push(Piece::File(file.clone()))?;
        let piece = |text, is_cut_off| Piece::Text { file: file.clone(), format, text, is_cut_off };
        let mut wanted = JOB_BYTES + 2 * LOOKAHEAD;
        while matches!(more, Ok(true)) {
            text.reserve_exact(wanted.saturating_sub(text.len()) + 32);
            more = fill(&mut text, bytes, wanted);
            if !matches!(more, Ok(true)) {
                break;
            }
            if let Some(cut) = format.cut(&text) {
                let rest = text.split_off(cut);
                self.push(piece(std::mem::replace(&mut text, rest), false))?;
                wanted = text.len() + JOB_BYTES + LOOKAHEAD;
            } else if text.len() >= MAX_GAME_BYTES + LOOKAHEAD {
                more = self.pass_over_game(format, &mut text, bytes)?;
                wanted = text.len() + JOB_BYTES + LOOKAHEAD;
            } else {
                wanted = (4 * text.len()).min(MAX_GAME_BYTES + LOOKAHEAD);
            }
        }
        self.push(piece(text, more.is_err()))?;
        Ok(more.map(drop)?)
    }

    fn parquet(&mut self, name: &str, part: PartFile) -> Result<(), Stop> {
        let Some(groups) = RowGroup::all(name, part)? else {
            return Ok(self.push(Piece::OtherFile(name.into()))?);
        };
        self.push(Piece::File(name.into()))?;
        Ok(groups.into_iter().try_for_each(|group| self.push(Piece::Rows(group)))?)
    }

    fn damage(&mut self, damage: Damage) -> Result<(), ReadError> {
        self.push(Piece::Damage(damage))
    }
}
