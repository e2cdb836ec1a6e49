//! The Go plaquettes: finding a move's node, and a node's text.

mod enumerate;
mod marks;

use marks::{Code, Key, LETTERS, MARKS, Mark, Marks, Offset, canonical_key, letter_in};
use moveweave_rules::go::{Board, Neighbourhood};
use moveweave_rules::{Color, Move};

use super::{Node, Pattern};

/// A slot that has no node, for a pass.
pub const NO_SLOT: u32 = 0;

/// The eight neighbours take two bits each.
const ROWS: usize = 1 << 16;
/// Stands for a point in the template of a pattern's text.
const BLANK: u8 = b'_';

pub struct GoCatalogue {
    pattern: Pattern,
    offsets: &'static [Offset],
    /// What each mark at each place adds to the code of each of the eight images.
    terms: Vec<[[Code; 8]; 6]>,
    /// The canonical keys, sorted.
    keys: Vec<Key>,
    /// For the bits of the eight neighbours, where their row of `nodes` starts.
    rows: Vec<u32>,
    /// Rows of 1, 16 or 256 nodes: by nothing, by the atari bits, or by the four far points.
    nodes: Vec<Node>,
}

impl GoCatalogue {
    pub fn size(&self) -> usize {
        self.keys.len()
    }

    /// Where to look up the node of a legal move that `mover` is about to play.
    #[inline(always)]
    pub fn slot_on(&self, board: &Board, mover: Color, mv: Move) -> u32 {
        let ataris = if self.pattern == Pattern::Atari { board.neighbours_in_atari(mv) } else { 0 };
        self.slot(board.neighbourhood(mv).seen_by(mover), ataris)
    }

    /// The same for a move of Black's. `ataris` must be 0 unless the pattern tells them.
    #[inline(always)]
    pub fn slot(&self, around: Neighbourhood, ataris: u8) -> u32 {
        let far_points = around.0 >> 16;
        let column = if self.pattern == Pattern::Diamond { far_points } else { ataris.into() };
        self.rows[row_of(around)] + column
    }

    #[inline]
    pub fn node_in(&self, slot: u32) -> Node {
        self.nodes[slot as usize]
    }

    /// Looking up a whole game's slots after its replay lets the cache misses overlap.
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

    /// The node of a pattern's text, in any orientation.
    pub fn find(&self, text: &str) -> Option<Node> {
        let key = canonical_key(self.images(&self.parse(text)?));
        self.keys.binary_search(&key).ok().map(|node| node as Node)
    }

    fn parse(&self, text: &str) -> Option<Marks> {
        if text.len() != self.template().len() {
            return None;
        }
        let mut marks = [Mark::Off; 12];
        let mut place = 0;
        for (byte, wanted) in text.bytes().zip(self.template().bytes()) {
            if wanted == BLANK {
                marks[place] = MARKS[LETTERS.iter().position(|&letter| letter == byte)?];
                place += 1;
            } else if byte != wanted {
                return None;
            }
        }
        Some(marks)
    }

    /// The codes of a pattern in its eight orientations.
    #[inline]
    fn images(&self, marks: &Marks) -> [Code; 8] {
        self.terms.iter().zip(marks).fold([0; 8], |sums, (terms, &mark)| {
            std::array::from_fn(|image| sums[image] | terms[mark as usize][image])
        })
    }

    fn template(&self) -> &'static str {
        if self.pattern == Pattern::Diamond { "_/___/__*__/___/_" } else { "___/_*_/___" }
    }
}

/// The bits of the eight neighbours.
#[inline(always)]
fn row_of(around: Neighbourhood) -> usize {
    around.0 as usize % ROWS
}
