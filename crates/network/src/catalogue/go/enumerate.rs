//! Building a Go catalogue by going through every pattern. Each run waits for this.

use moveweave_rules::go::Symmetry;

use super::marks::Mark::{Empty, Off, Ours, Theirs};
use super::marks::{
    Code, DIAMOND, Key, MARKS, Marks, Offset, SQUARE, ataris_in, canonical_key, neighbourhood_in,
    term, with_ataris,
};
use super::{GoCatalogue, ROWS, row_of};
use crate::{NO_NODE, Node, Pattern};

/// The ways to choose among the four nearest stones.
const ATARI_CHOICES: u8 = 16;

impl GoCatalogue {
    pub fn enumerate(pattern: Pattern) -> Self {
        let mut catalogue = Self::empty(pattern);
        let reach = if pattern == Pattern::Diamond { 2 } else { 1 };

        // One corner is enough: the others are its images.
        let mut keys = Vec::new();
        for room_left in 0..=reach {
            for room_above in 0..=room_left {
                catalogue.add_all_with_room(room_left, room_above, &mut keys);
            }
        }

        catalogue.number_in_order(keys);
        catalogue
    }

    fn empty(pattern: Pattern) -> Self {
        let offsets: &[_] = if pattern == Pattern::Diamond { &DIAMOND } else { &SQUARE };
        let mut catalogue = Self {
            pattern,
            offsets,
            terms: offsets.iter().map(|&offset| terms_of_point(offsets, offset)).collect(),
            keys: Vec::new(),
            rows: vec![0; ROWS],
            nodes: Vec::new(),
        };
        // Row 0 takes the neighbourhoods that no board has.
        catalogue.nodes.resize(catalogue.row_length(), NO_NODE);
        catalogue
    }

    fn row_length(&self) -> usize {
        match self.pattern {
            Pattern::Diamond => 256,
            Pattern::Atari => ATARI_CHOICES.into(),
            _ => 1,
        }
    }

    /// Adds every pattern of a move with so many lines of the board to its left and above it.
    fn add_all_with_room(&mut self, room_left: i8, room_above: i8, keys: &mut Vec<Key>) {
        let mut marks = [Off; 12];
        let mut on_board = Vec::new();
        for (place, &(right, down)) in self.offsets.iter().enumerate() {
            if right >= -room_left && down >= -room_above {
                marks[place] = Empty;
                on_board.push(place);
            }
        }
        // With the far points changing fastest, one row of `nodes` is finished before the next.
        on_board.sort_by_key(|&place| SQUARE.contains(&self.offsets[place]));

        loop {
            self.add_with_ataris(marks, keys);

            // Counts in base three, with the digits empty, theirs and ours.
            let Some(carry) = on_board.iter().position(|&place| marks[place] != Ours) else {
                return;
            };
            for &place in &on_board[..carry] {
                marks[place] = Empty;
            }
            let digit = &mut marks[on_board[carry]];
            *digit = if *digit == Empty { Theirs } else { Ours };
        }
    }

    fn add_with_ataris(&mut self, marks: Marks, keys: &mut Vec<Key>) {
        if self.pattern != Pattern::Atari {
            return self.add(&marks, keys);
        }
        for ataris in 0..ATARI_CHOICES {
            if let Some(marks) = with_ataris(marks, ataris) {
                self.add(&marks, keys);
            }
        }
    }

    /// Gives a pattern and its images the next number, unless one of them has been met.
    fn add(&mut self, marks: &Marks, keys: &mut Vec<Key>) {
        // Most have been met, which the first image alone shows.
        let mut first_image = 0;
        for (terms, &mark) in self.terms.iter().zip(marks) {
            first_image |= terms[mark as usize][0];
        }
        let slot = self.make_slot(first_image);
        if self.nodes[slot] != NO_NODE {
            return;
        }

        let images = self.images(marks);
        for image in images {
            let slot = self.make_slot(image);
            self.nodes[slot] = keys.len() as Node;
        }
        keys.push(canonical_key(images));
    }

    /// Where in `nodes` a pattern stands. Adds its row if need be.
    #[inline]
    fn make_slot(&mut self, code: Code) -> usize {
        let around = neighbourhood_in(code);
        let row = row_of(around);
        if self.rows[row] == 0 {
            self.rows[row] = self.nodes.len() as u32;
            self.nodes.resize(self.nodes.len() + self.row_length(), NO_NODE);
        }
        self.slot(around, ataris_in(code)) as usize
    }

    /// The patterns have been numbered as they were met, and are now numbered by their keys.
    fn number_in_order(&mut self, keys: Vec<Key>) {
        let mut order: Vec<(Key, usize)> = keys.into_iter().zip(0..).collect();
        order.sort_unstable();

        let mut renumbered = vec![0; order.len()];
        for (node, &(_, first_number)) in (0..).zip(&order) {
            renumbered[first_number] = node;
        }
        for node in &mut self.nodes {
            if *node != NO_NODE {
                *node = renumbered[*node as usize];
            }
        }
        self.keys = order.into_iter().map(|(key, _)| key).collect();
    }
}

/// What each mark on one point adds to the code of each image.
fn terms_of_point(offsets: &[Offset], (right, down): Offset) -> [[Code; 8]; 6] {
    MARKS
        .map(|mark| Symmetry::ALL.map(|symmetry| term(offsets, symmetry.offset(right, down), mark)))
}
