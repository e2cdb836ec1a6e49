//! Games that were skipped as invalid: the reason, the location, and the log of them.

use std::fmt;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use moveweave_rules::named_enum;
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

named_enum! {
    pub enum SkipReason {
        OccupiedPoint = "occupied-point",
        Suicide = "suicide",
        Ko = "ko",
        OffBoard = "off-board",
        MidGameSetup = "mid-game-setup",
        NotGo = "not-go",
        IllegalSan = "illegal-san",
        NullMove = "null-move",
        NonStandardFen = "non-standard-fen",
        Variant = "variant",
        Malformed = "malformed",
        TooLarge = "too-large",
    }
}

/// The reason why a parser refused one game, and where in its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseFailure {
    pub reason: SkipReason,
    /// The byte offset of the problem in the parsed text.
    pub offset: usize,
    /// The ply of the move that has the problem, counted from 1.
    pub move_number: Option<u32>,
    pub detail: String,
}

impl ParseFailure {
    pub fn new(reason: SkipReason, offset: usize, detail: impl Into<String>) -> Self {
        Self { reason, offset, move_number: None, detail: detail.into() }
    }

    pub(crate) fn malformed(offset: usize, detail: impl Into<String>) -> Self {
        Self::new(SkipReason::Malformed, offset, detail)
    }

    pub(crate) fn cut_off(offset: usize) -> Self {
        Self::malformed(offset, "the record is cut off")
    }

    pub(crate) fn too_many(offset: usize, limit: usize, what: &str) -> Self {
        Self::new(SkipReason::TooLarge, offset, format!("more than {limit} {what}"))
    }

    /// Attributes the failure to the move that follows `played` earlier moves.
    pub(crate) fn after(self, played: usize) -> Self {
        Self { move_number: Some(played as u32 + 1), ..self }
    }
}

/// Returns the start of some bytes from a file, quoted and made safe for a message.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 30;
    let more = if bytes.len() > SHOWN { "..." } else { "" };
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]);
    format!("'{}{more}'", start.replace(char::is_control, " "))
}

/// A game that was skipped, with its location in the input and the reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedGame {
    pub file: String,
    pub game_index: u64,
    pub line: u64,
    pub move_number: Option<u32>,
    pub reason: SkipReason,
    pub detail: String,
}

impl fmt::Display for SkippedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {} (game_index {}", self.file, self.line, self.game_index)?;
        if let Some(number) = self.move_number {
            write!(f, ", move {number}")?;
        }
        write!(f, "): {}: {}", self.reason, self.detail)
    }
}

/// The log of all skipped games. It moves to a temporary file as it grows, to bound memory.
#[derive(Debug)]
pub struct SkippedGameLog(Mutex<SpooledTempFile>);

impl Default for SkippedGameLog {
    fn default() -> Self {
        Self(Mutex::new(SpooledTempFile::new(4 << 20)))
    }
}

impl SkippedGameLog {
    pub fn push(&self, skip: &SkippedGame) -> io::Result<()> {
        let mut line = serde_json::to_vec(skip)?;
        line.push(b'\n');
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(&line)
    }

    /// Passes the skipped games to `receive` in input order, in batches of up to 10,000.
    pub fn for_each_batch(
        &self,
        mut receive: impl FnMut(&[SkippedGame]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(0))?;
        let mut skips =
            BufReader::new(&mut *file).lines().map(|line| Ok(serde_json::from_str(&line?)?));
        loop {
            let batch = skips.by_ref().take(10_000).collect::<io::Result<Vec<SkippedGame>>>()?;
            if batch.is_empty() {
                return Ok(());
            }
            receive(&batch)?;
        }
    }
}

impl Serialize for SkippedGameLog {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = Vec::new();
        let gather = |skips: &[SkippedGame]| {
            all.extend_from_slice(skips);
            Ok(())
        };
        self.for_each_batch(gather).map_err(serde::ser::Error::custom)?;
        all.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SkippedGameLog {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (skips, log) = (Vec::<SkippedGame>::deserialize(deserializer)?, Self::default());
        skips.iter().try_for_each(|skip| log.push(skip)).map_err(serde::de::Error::custom)?;
        Ok(log)
    }
}
