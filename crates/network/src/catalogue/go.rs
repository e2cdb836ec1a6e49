//! The Go plaquettes, by enumeration.

use moveweave_rules::go::{Board, Cell, Neighbourhood, Symmetry};
use moveweave_rules::{Color, Move};

use super::{Node, Pattern};
use crate::NO_NODE;

/// What a point of a pattern holds, in the byte order of its letter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Off,
    Empty,
    Theirs,
    Ours,
    TheirsInAtari,
    OursInAtari,
}

use Mark::*;

const MARKS: [Mark; 6] = [Off, Empty, Theirs, Ours, TheirsInAtari, OursInAtari];
const LETTERS: &[u8; 6] = b"#.OXox";
const SQUARE: [(i8, i8); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const DIAMOND: [(i8, i8); 12] = [
    (0, -2),
    (-1, -1),
    (0, -1),
    (1, -1),
    (-2, 0),
    (-1, 0),
    (1, 0),
    (2, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
    (0, 2),
];
/// The places in [`SQUARE`] of the four nearest points.
const NEAREST: [usize; 4] = [1, 3, 4, 6];
/// The places in [`SQUARE`] going round, so that neighbours in it touch on the board.
const RING: [usize; 8] = [1, 2, 4, 7, 6, 5, 3, 0];

/// The marks of a pattern in reading order, three bits each, so that keys sort as their texts do.
type Key = u64;

/// A pattern's key, above its [`Neighbourhood`], above four bits for the stones in atari.
type Code = u64;
const KEY_SHIFT: u32 = 28;

pub struct GoCatalogue {
    pattern: Pattern,
    offsets: &'static [(i8, i8)],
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
    pub fn enumerate(pattern: Pattern) -> Self {
        let offsets: &[_] = if pattern == Pattern::Diamond { &DIAMOND } else { &SQUARE };
        let terms = offsets.iter().map(|&(dx, dy)| {
            let image = |symmetry: Symmetry, mark| term(offsets, symmetry.offset(dx, dy), mark);
            MARKS.map(|mark| Symmetry::ALL.map(|symmetry| image(symmetry, mark)))
        });
        let mut catalogue = Self {
            pattern,
            offsets,
            terms: terms.collect(),
            keys: Vec::new(),
            rows: vec![0; 1 << 16],
            nodes: Vec::new(),
        };
        // Row 0 takes the neighbourhoods that no board has.
        catalogue.nodes.resize(catalogue.row_length(), NO_NODE);
        let mut found = Vec::new();
        let reach = if pattern == Pattern::Diamond { 2 } else { 1 };
        // One corner is enough: the others are its images.
        for (room_left, room_above) in
            (0..=reach).flat_map(|left| (0..=left).map(move |above| (left, above)))
        {
            let mut on_board: Vec<_> = (0..offsets.len())
                .filter(|&i| offsets[i].0 >= -room_left && offsets[i].1 >= -room_above)
                .collect();
            // With the far points changing fastest, one row of `nodes` is finished before the next.
            on_board.sort_by_key(|&i| SQUARE.contains(&offsets[i]));
            let mut marks = [Off; 12];
            on_board.iter().for_each(|&i| marks[i] = Empty);
            loop {
                catalogue.add_with_ataris(marks, &mut found);
                // Counts in base three.
                let Some(carry) = on_board.iter().position(|&i| marks[i] != Ours) else { break };
                on_board[..carry].iter().for_each(|&i| marks[i] = Empty);
                marks[on_board[carry]] =
                    if marks[on_board[carry]] == Empty { Theirs } else { Ours };
            }
        }
        catalogue.number_in_order(found);
        catalogue
    }

    fn row_length(&self) -> usize {
        match self.pattern {
            Pattern::Diamond => 256,
            Pattern::Atari => 16,
            _ => 1,
        }
    }

    fn add_with_ataris(&mut self, marks: [Mark; 12], found: &mut Vec<Key>) {
        if self.pattern != Pattern::Atari {
            return self.add(&marks, found);
        }
        for ataris in 0..16 {
            let mut marks = marks;
            let mut all_are_stones = true;
            for place in (0..4).filter(|bit| ataris >> bit & 1 == 1).map(|bit| NEAREST[bit]) {
                all_are_stones &= matches!(marks[place], Ours | Theirs);
                marks[place] = if marks[place] == Ours { OursInAtari } else { TheirsInAtari };
            }
            if all_are_stones && ataris_are_possible(&marks) && !is_suicide(&marks) {
                self.add(&marks, found);
            }
        }
    }

    /// Gives a pattern and its images the next number, unless one of them has been met.
    fn add(&mut self, marks: &[Mark; 12], found: &mut Vec<Key>) {
        let own = self
            .terms
            .iter()
            .zip(marks)
            .fold(0, |sum, (terms, &mark)| sum | terms[mark as usize][0]);
        let slot = self.make_slot(own);
        if self.nodes[slot] != NO_NODE {
            return;
        }
        let codes = self.codes(marks);
        for code in codes {
            let slot = self.make_slot(code);
            self.nodes[slot] = found.len() as Node;
        }
        found.push(canonical_key(codes));
    }

    fn number_in_order(&mut self, found: Vec<Key>) {
        let mut order: Vec<_> = found.into_iter().zip(0..).collect();
        order.sort_unstable();
        let mut renumbered = vec![0; order.len()];
        for (node, &(_, first_number)) in (0..).zip(&order) {
            renumbered[first_number] = node;
        }
        self.nodes
            .iter_mut()
            .filter(|node| **node != NO_NODE)
            .for_each(|node| *node = renumbered[*node as usize]);
        self.keys = order.into_iter().map(|(key, _): (Key, usize)| key).collect();
    }

    fn codes(&self, marks: &[Mark; 12]) -> [Code; 8] {
        self.terms.iter().zip(marks).fold([0; 8], |sums, (terms, &mark)| {
            std::array::from_fn(|image| sums[image] | terms[mark as usize][image])
        })
    }

    /// Where in `nodes` a pattern stands. Adds its row if need be.
    #[inline]
    fn make_slot(&mut self, code: Code) -> usize {
        let around = Neighbourhood((code >> 4) as u32 & 0xff_ffff);
        let row = around.0 as usize & 0xffff;
        if self.rows[row] == 0 {
            self.rows[row] = self.nodes.len() as u32;
            self.nodes.resize(self.nodes.len() + self.row_length(), NO_NODE);
        }
        self.slot(around, code as u8 & 0xf) as usize
    }

    pub fn size(&self) -> usize {
        self.keys.len()
    }

    /// Where to look up the node of a legal move that `mover` is about to play.
    ///
    /// Looking up a whole game's slots afterwards lets the cache misses overlap.
    #[inline(always)]
    pub fn slot_on(&self, board: &Board, mover: Color, mv: Move) -> u32 {
        let ataris = if self.pattern == Pattern::Atari { board.neighbours_in_atari(mv) } else { 0 };
        self.slot(board.neighbourhood(mv).seen_by(mover), ataris)
    }

    /// The same for a move of Black's. `ataris` must be 0 unless the pattern tells them.
    #[inline(always)]
    pub fn slot(&self, Neighbourhood(bits): Neighbourhood, ataris: u8) -> u32 {
        let column = if self.pattern == Pattern::Diamond { bits >> 16 } else { ataris.into() };
        self.rows[bits as usize & 0xffff] + column
    }

    /// Slot 0 has no node.
    #[inline]
    pub fn node_in(&self, slot: u32) -> Node {
        self.nodes[slot as usize]
    }

    pub fn text(&self, node: Node) -> String {
        let key = self.keys[node as usize];
        let mut letters = (0..self.offsets.len())
            .rev()
            .map(|i| char::from(LETTERS[(key >> (3 * i) & 7) as usize]));
        self.template()
            .chars()
            .filter_map(|c| if c == '_' { letters.next() } else { Some(c) })
            .collect()
    }

    pub fn find(&self, text: &str) -> Option<Node> {
        let template = self.template();
        let fits = text.len() == template.len()
            && text
                .bytes()
                .zip(template.bytes())
                .all(|(byte, wanted)| wanted == b'_' || byte == wanted);
        let letters = text.bytes().zip(template.bytes()).filter(|&(_, wanted)| wanted == b'_');
        let mut marks = [Off; 12];
        for (mark, (letter, _)) in marks.iter_mut().zip(letters) {
            *mark = MARKS[LETTERS.iter().position(|&known| known == letter)?];
        }
        self.keys
            .binary_search(&canonical_key(self.codes(&marks)))
            .ok()
            .filter(|_| fits)
            .map(|node| node as Node)
    }

    fn template(&self) -> &'static str {
        if self.pattern == Pattern::Diamond { "_/___/__*__/___/_" } else { "___/_*_/___" }
    }
}

/// What one point adds to a pattern's code.
fn term(offsets: &[(i8, i8)], offset: (i8, i8), mark: Mark) -> Code {
    const FAR: [(i8, i8); 4] = [(0, -2), (-2, 0), (2, 0), (0, 2)];
    let later = offsets.iter().rev().take_while(|&&known| known != offset).count();
    let place = SQUARE.iter().chain(&FAR).take_while(|&&known| known != offset).count();
    let cell = match mark {
        Off => Cell::Off,
        Empty => Cell::Empty,
        Ours | OursInAtari => Cell::Black,
        Theirs | TheirsInAtari => Cell::White,
    };
    let nearest = NEAREST.iter().position(|&near| near == place);
    let atari = nearest.filter(|_| matches!(mark, OursInAtari | TheirsInAtari));
    (mark as Code) << (3 * later) << KEY_SHIFT
        | (cell as Code) << (2 * place + 4)
        | atari.map_or(0, |bit| 1 << bit)
}

fn canonical_key(images: [Code; 8]) -> Key {
    images.into_iter().fold(Code::MAX, Code::min) >> KEY_SHIFT
}

/// Stones joined inside the square share a status, and a chain with a liberty there is not in atari.
fn ataris_are_possible(marks: &[Mark; 12]) -> bool {
    (0..8).step_by(2).all(|start| {
        let stone = match marks[RING[start]] {
            OursInAtari => Ours,
            TheirsInAtari => Theirs,
            _ => return true,
        };
        [1, 7].into_iter().all(|turn| {
            let (corner, beyond) =
                (marks[RING[(start + turn) % 8]], marks[RING[(start + 2 * turn) % 8]]);
            corner != Empty && (corner != stone || beyond != Empty && beyond != stone)
        })
    })
}

fn is_suicide(marks: &[Mark; 12]) -> bool {
    NEAREST.iter().all(|&place| matches!(marks[place], Off | Theirs | OursInAtari))
}
