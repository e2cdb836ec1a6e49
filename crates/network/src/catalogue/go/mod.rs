//! The catalogue of Go patterns, which finds a move's node and a node's text.

mod enumerate;
mod points;

use moveweave_rules::go::{Board, GoPointNeighbourhood};
use moveweave_rules::{Color, Move};
use moveweave_store::MoveSurroundings;
use points::{
    GoPatternPointContent, LETTERS, POINT_STATES, PatternCode, PatternKey, PatternPoints,
    PointOffset, canonical_key, letter_in,
};

use crate::{Node, Pattern};

/// The slot of a pass, which holds no node.
pub const NO_SLOT: u32 = 0;

/// The number of states of the eight neighbours, at two bits each.
const ROWS: usize = 1 << 16;
/// The placeholder for a point in the template of a pattern's text.
const BLANK: u8 = b'_';

pub struct GoPatternCatalogue {
    pattern: Pattern,
    offsets: &'static [PointOffset],
    /// The bits that each state of each point adds to the code of each of the eight mirror images.
    terms: Vec<[[PatternCode; 8]; 6]>,
    /// The canonical keys of all patterns, sorted. A key's index is its node.
    keys: Vec<PatternKey>,
    /// The offset of a row in `nodes` for each state of the eight neighbours.
    rows: Vec<u32>,
    /// The nodes, in rows of 1 (square), 16 (by atari flags) or 256 (by the diamond's far points).
    nodes: Vec<Node>,
}

impl GoPatternCatalogue {
    pub fn size(&self) -> usize {
        self.keys.len()
    }

    /// Returns the index in the node table for a legal move that `mover` is about to play.
    #[inline(always)]
    pub fn slot_on(&self, board: &Board, mover: Color, mv: Move) -> u32 {
        let ataris = if self.pattern == Pattern::Atari { board.neighbours_in_atari(mv) } else { 0 };
        self.slot(board.neighbourhood(mv).seen_by(mover), ataris)
    }

    /// Returns the index in the node table for a move in these surroundings.
    #[inline(always)]
    pub fn slot_in(&self, around: MoveSurroundings) -> u32 {
        let ataris = if self.pattern == Pattern::Atari { around.ataris() } else { 0 };
        self.slot(around.neighbourhood(), ataris)
    }

    /// Returns the index in the node table for a black move. Only atari patterns may set `ataris`.
    #[inline(always)]
    pub fn slot(&self, around: GoPointNeighbourhood, ataris: u8) -> u32 {
        let far_points = around.0 >> 16;
        let column = if self.pattern == Pattern::Diamond { far_points } else { ataris.into() };
        self.rows[row_of(around)] + column
    }

    #[inline]
    pub fn node_in(&self, slot: u32) -> Node {
        self.nodes[slot as usize]
    }

    /// Looks up a whole game's slots after its replay, which lets the cache misses overlap.
    #[inline]
    pub fn replace_slots_by_nodes(&self, slots: &mut [u32]) {
        for slot in slots {
            *slot = self.node_in(*slot);
        }
    }

    pub fn text(&self, node: Node) -> String {
        let key = self.keys[node as usize];
        let mut later_points = self.offsets.len();
        let mut text = String::with_capacity(self.template().len());
        for byte in self.template().bytes() {
            if byte == BLANK {
                later_points -= 1;
                text.push(letter_in(key, later_points));
            } else {
                text.push(char::from(byte));
            }
        }
        text
    }

    pub fn fills_own_territory(&self, node: Node) -> bool {
        let key = self.keys[node as usize];
        let points = self.offsets.iter().rev().enumerate();
        let neighbours = points.filter(|(_, (dx, dy))| dx.abs() <= 1 && dy.abs() <= 1);
        let letters = neighbours.map(|(later, _)| letter_in(key, later).to_ascii_uppercase());
        let count = |wanted| letters.clone().filter(|&letter| letter == wanted).count();
        count('O') == 0 && count('X') >= 2 && count('X') + count('#') >= 5
    }

    /// Returns the node of a pattern's text, in any orientation.
    pub fn find(&self, text: &str) -> Option<Node> {
        let key = canonical_key(self.images(&self.parse(text)?));
        self.keys.binary_search(&key).ok().map(|node| node as Node)
    }

    fn parse(&self, text: &str) -> Option<PatternPoints> {
        if text.len() != self.template().len() {
            return None;
        }
        let mut states = [GoPatternPointContent::Off; 12];
        let mut index = 0;
        for (byte, wanted) in text.bytes().zip(self.template().bytes()) {
            if wanted == BLANK {
                states[index] = POINT_STATES[LETTERS.iter().position(|&letter| letter == byte)?];
                index += 1;
            } else if byte != wanted {
                return None;
            }
        }
        Some(states)
    }

    /// Returns the codes of a pattern in its eight orientations.
    #[inline]
    fn images(&self, states: &PatternPoints) -> [PatternCode; 8] {
        self.terms.iter().zip(states).fold([0; 8], |sums, (terms, &state)| {
            std::array::from_fn(|image| sums[image] | terms[state as usize][image])
        })
    }

    fn template(&self) -> &'static str {
        if self.pattern == Pattern::Diamond { "_/___/__*__/___/_" } else { "___/_*_/___" }
    }
}

/// Returns the bits of the eight neighbours.
#[inline(always)]
fn row_of(around: GoPointNeighbourhood) -> usize {
    around.0 as usize % ROWS
}
