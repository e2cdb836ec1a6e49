//! A game's notes: comments, marks, variations, clocks and evaluations.
//!
//! A [`Game`](crate::Game) holds its notes in the compact form [`GameNotes`]. Code that walks or
//! changes them parses that into a [`GameTree`].

mod accuracy;
mod comment;
mod comment_difference;
mod evaluation;
mod judged_move;
mod measurements;
mod merge;
mod tree;

pub use comment::{CommentPart, comment_parts, has_prose};
pub use evaluation::Evaluation;
pub use judged_move::{JudgedMove, Judgement};
pub use measurements::{MoveMeasure, MoveMeasurements};
pub use tree::{AnnotatedLine, GameTree, Note, TreeNode};

/// The notes of one game, as a store, a corpus and a table hold them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GameNotes {
    /// The moves with all their notes, as standard PGN movetext or SGF nodes. The text is left out
    /// where `measurements` hold all of the notes, as in most games from a server.
    pub movetext: Option<String>,
    pub measurements: MoveMeasurements,
}

impl GameNotes {
    /// Returns a measure of how much the notes hold: the bytes of their text, and their numbers.
    pub fn size(&self) -> usize {
        let lists = MoveMeasure::ALL.iter().map(|&measure| self.measurements.steps(measure).len());
        self.movetext.as_ref().map_or(0, String::len) + lists.sum::<usize>()
    }

    /// Appends the notes in a packed form. The layout may change in any release.
    pub fn pack(&self, bytes: &mut Vec<u8>) {
        let text = self.movetext.as_deref().unwrap_or_default();
        bytes.extend((text.len() as u32).to_le_bytes());
        bytes.extend(text.as_bytes());
        self.measurements.pack(bytes);
    }

    /// Unpacks what [`Self::pack`] wrote. Returns `None` for any other bytes, and for none.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let movetext = Self::packed_movetext(bytes);
        let measurements =
            MoveMeasurements::unpack(bytes.get(4 + movetext.map_or(0, str::len)..)?)?;
        Some(Self { movetext: movetext.map(String::from), measurements })
    }

    /// Returns the field `movetext` of packed notes, without unpacking the rest.
    pub fn packed_movetext(bytes: &[u8]) -> Option<&str> {
        let (length, rest) = bytes.split_first_chunk()?;
        let text = rest.get(..u32::from_le_bytes(*length) as usize)?;
        str::from_utf8(text).ok().filter(|text| !text.is_empty())
    }
}
