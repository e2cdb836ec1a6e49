//! The events of PGN movetext, and the visitor that reads nothing but clocks.

use moveweave_rules::notes::{GameNotes, MoveMeasure, MoveMeasurements};
use moveweave_rules::{Color, Move};

use crate::notes::standard_clock;

/// Receives the moves and notes of a game in the order of its text. Every method does nothing by
/// default, so a reader that needs only the main line passes `()` and pays for nothing else.
pub trait MovetextVisitor {
    /// Receives a legal move, or the null move of a variation.
    #[inline(always)]
    fn played(&mut self, _mover: Color, _mv: Move) {}

    /// Receives the text of a comment, without its braces or its `;`.
    #[inline(always)]
    fn comment(&mut self, _text: &[u8]) {}

    /// Receives text among the moves that is neither a legal move nor a note in standard form.
    fn remark(&mut self, _text: &[u8]) {}

    fn nag(&mut self, _nag: u8) {}

    /// Announces a variation on the last move, and returns whether to read it.
    fn begin_variation(&mut self) -> bool {
        false
    }

    /// Ends a variation that was read.
    fn end_variation(&mut self) {}

    /// Receives a move as it is written, if the fast path has not read it.
    #[inline(always)]
    fn move_spelling(&mut self, _written: &[u8]) {}

    /// Notes something that is tolerated, but that strict readers refuse.
    #[inline(always)]
    fn irregularity(&mut self) {}
}

impl MovetextVisitor for () {}

/// Collects the clocks of a game, which saves building a tree if it has no other notes.
#[derive(Default)]
pub struct ClockCollector {
    milliseconds: Vec<i64>,
    plies: usize,
    has_other_notes: bool,
}

impl ClockCollector {
    /// Returns the notes, or `None` if the game has more than a standard clock after some moves.
    pub fn finish(self) -> Option<Box<GameNotes>> {
        // The copy has no spare room, which counts while thousands of games wait to be written.
        let mut measurements = MoveMeasurements::default();
        measurements.set_steps(MoveMeasure::Clock, self.milliseconds.clone());
        let is_complete = !self.has_other_notes && !measurements.is_empty();
        is_complete.then(|| GameNotes { movetext: None, measurements }.into())
    }
}

impl MovetextVisitor for ClockCollector {
    #[inline(always)]
    fn played(&mut self, _: Color, _: Move) {
        self.plies += 1;
    }

    #[inline(always)]
    fn comment(&mut self, text: &[u8]) {
        match standard_clock(text) {
            Some(left) if self.milliseconds.len() < self.plies => {
                if self.milliseconds.is_empty() {
                    self.milliseconds.reserve(256);
                }
                while self.milliseconds.len() + 1 < self.plies {
                    self.milliseconds.push(MoveMeasurements::UNKNOWN);
                }
                self.milliseconds.push(left);
            }
            _ => self.has_other_notes = true,
        }
    }

    fn remark(&mut self, _: &[u8]) {
        self.has_other_notes = true;
    }

    fn nag(&mut self, _: u8) {
        self.has_other_notes = true;
    }

    fn begin_variation(&mut self) -> bool {
        self.has_other_notes = true;
        false
    }
}
