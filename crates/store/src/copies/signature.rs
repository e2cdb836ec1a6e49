//! The few hashes by which possible copies find each other.

use moveweave_rules::names::Stem;
use moveweave_rules::{Color, Move};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::rule::{OPENING_PLIES, SHORT_GAME_PLIES};
use super::upright::Upright;
use crate::read::spool::push_moves;
use crate::{GameView, Text};

/// Hashes of one record. Signatures sort so that possible copies are neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// All copies of a game have the same value here.
    pub(super) opening: u32,
    /// Copies that have the same moves have the same value here.
    pub(super) moves: u64,
    /// Records that are equal here and in `moves` are copies, and none of them is preferred.
    pub(super) headers: u32,
    /// The record's place in the input order.
    pub number: u32,
    /// Cut-short and near copies have the same value here. It is 0 if the record can have none.
    pub(super) pairing: u32,
    /// Where the whole record can be fetched from.
    pub(super) location: u64,
}

impl Signature {
    /// Returns the signature with its record's number and location.
    #[must_use]
    pub fn placed(self, number: u32, location: u64) -> Self {
        Self { number, location, ..self }
    }
}

/// Makes signatures, and keeps its buffers from one game to the next.
#[derive(Default)]
pub struct Signer {
    moves: Vec<Move>,
    bytes: Vec<u8>,
}

impl Signer {
    /// Returns `None` for a record that is never a copy. The number and location are left at 0.
    pub fn sign(&mut self, game: &impl GameView) -> Option<Signature> {
        let play = game.play();
        let plies = play.moves.len();
        let names = [Color::Black, Color::White].map(|side| game.player(side).map(Text::value));
        let stems = match names.map(|name| Stem::of(name?)) {
            [Some(black), Some(white)] => {
                Some(xxh3_64([black, white].map(Stem::bytes).as_flattened()))
            }
            _ if plies < SHORT_GAME_PLIES => return None,
            _ => None,
        };

        let upright = Upright::of(play);
        upright.copy_moves(&mut self.moves);
        self.bytes.clear();
        push_moves(&mut self.bytes, &self.moves);
        let short_game = stems.filter(|_| plies < SHORT_GAME_PLIES).unwrap_or(0);
        let seed = upright.start ^ short_game ^ u64::from(game.identity().headers);
        let moves = xxh3_64_with_seed(&self.bytes, seed);
        let opening = self
            .bytes
            .get(..2 * OPENING_PLIES)
            .map(|bytes| xxh3_64_with_seed(bytes, upright.start));

        Some(Signature {
            opening: opening.unwrap_or(moves) as u32,
            moves,
            headers: self.hash_headers(game, names),
            number: 0,
            pairing: opening.zip(stems).map_or(0, |(opening, stems)| (opening ^ stems) as u32 | 1),
            location: 0,
        })
    }

    fn hash_headers(&mut self, game: &impl GameView, [black, white]: [Option<&str>; 2]) -> u32 {
        let facts = game.facts();
        let bytes = &mut self.bytes;
        bytes.clear();
        for text in [black, white, game.event().map(Text::value)] {
            bytes.extend_from_slice(text.unwrap_or_default().as_bytes());
            bytes.push(0xff);
        }
        bytes.extend(facts.date.map_or(0, |date| date.ordinal()).to_le_bytes());
        bytes.extend(facts.time.map_or(u32::MAX, |time| time.seconds()).to_le_bytes());
        bytes.push(facts.winner.is_some().into());
        bytes.extend(game.identity().to_bytes());
        xxh3_64(bytes) as u32
    }
}
