//! A buffer for the part of a file's text that has been read but not yet split into chunks.

use std::io::{self, Read};

use super::stream::{leading_nuls, too_much_padding};
use crate::limits::MAX_PADDING_BYTES;
use crate::parse::LOOKAHEAD;

/// A run of NUL bytes this long is a hole or padding, and is reduced to one byte, read as a blank.
const LONG_RUN: usize = 4096;

pub struct SlidingTextBuffer<'a> {
    pub text: Vec<u8>,
    bytes: &'a mut dyn Read,
    /// The outcome of reading the file, once its end or an error has been reached.
    ending: Option<io::Result<()>>,
    padding: u64,
}

impl<'a> SlidingTextBuffer<'a> {
    /// Reads enough text to detect the format, starting after any padding.
    pub fn new(bytes: &'a mut dyn Read) -> Self {
        let mut window = Self { text: Vec::with_capacity(4096), bytes, ending: None, padding: 0 };
        while window.fill(LOOKAHEAD) && leading_nuls(&window.text) >= LONG_RUN {
            window.text.drain(1..leading_nuls(&window.text));
        }
        window
    }

    /// Reads until the text has `length` bytes. Returns whether the file may have more.
    pub fn fill(&mut self, length: usize) -> bool {
        while self.has_more() && self.text.len() < length {
            let wanted = length - self.text.len();
            if length > LOOKAHEAD {
                self.text.reserve_exact(wanted + 32);
            }
            match self.bytes.take(wanted as u64).read_to_end(&mut self.text) {
                Ok(read) if read == wanted => self.drop_padding(),
                outcome => self.ending = Some(outcome.map(drop)),
            }
        }
        self.has_more()
    }

    fn drop_padding(&mut self) {
        let blocks = self.text.rchunks_exact(LONG_RUN);
        let run = LONG_RUN * blocks.take_while(|block| leading_nuls(block) == LONG_RUN).count();
        self.text.truncate(self.text.len() - run.saturating_sub(1));
        self.padding += run as u64;
        if self.padding > MAX_PADDING_BYTES {
            self.ending = Some(Err(too_much_padding()));
        }
    }

    pub fn has_more(&self) -> bool {
        self.ending.is_none()
    }

    /// Returns the length of the text that is followed by all the lookahead that a parser may need.
    pub fn decidable_length(&self) -> usize {
        self.text.len().saturating_sub(if self.has_more() { LOOKAHEAD } else { 0 })
    }

    pub fn is_all_nul(&self) -> bool {
        !self.text.is_empty() && leading_nuls(&self.text) == self.text.len()
    }

    /// Removes and returns the first `length` bytes.
    pub fn take(&mut self, length: usize) -> Vec<u8> {
        let rest = self.text.split_off(length);
        std::mem::replace(&mut self.text, rest)
    }

    /// Returns the error at which the file broke off, if any.
    pub fn finish(self) -> io::Result<()> {
        self.ending.unwrap_or(Ok(()))
    }
}
