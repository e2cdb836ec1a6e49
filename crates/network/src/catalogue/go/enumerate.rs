//! Builds a Go catalogue by enumerating every pattern. This is part of every run's start-up time.

use moveweave_rules::go::BoardSymmetry;

use super::points::GoPatternPointContent::{Empty, Off, Ours, Theirs};
use super::points::{
    DIAMOND, POINT_STATES, PatternCode, PatternKey, PatternPoints, PointOffset, SQUARE, ataris_in,
    canonical_key, neighbourhood_in, term, with_ataris,
};
use super::{GoPatternCatalogue, ROWS, row_of};
use crate::{NO_NODE, Node, Pattern};

/// The number of subsets of the four nearest stones that could be in atari.
const ATARI_CHOICES: u8 = 16;

impl GoPatternCatalogue {
    pub fn enumerate(pattern: Pattern) -> Self {
        let mut catalogue = Self::empty(pattern);
        let reach = if pattern == Pattern::Diamond { 2 } else { 1 };

        // The upper left corner is enough, since the other corners are its mirror images.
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

    /// Adds every pattern of a move that has this many lines of the board to its left and above.
    fn add_all_with_room(&mut self, room_left: i8, room_above: i8, keys: &mut Vec<PatternKey>) {
        let mut states = [Off; 12];
        let mut on_board = Vec::new();
        for (index, &(right, down)) in self.offsets.iter().enumerate() {
            if right >= -room_left && down >= -room_above {
                states[index] = Empty;
                on_board.push(index);
            }
        }
        // With the far points changing fastest, one row of `nodes` is finished before the next.
        on_board.sort_by_key(|&index| SQUARE.contains(&self.offsets[index]));

        loop {
            self.add_with_ataris(states, keys);

            // The states count up in base three, with the digits empty, theirs and ours.
            let Some(carry) = on_board.iter().position(|&index| states[index] != Ours) else {
                return;
            };
            for &index in &on_board[..carry] {
                states[index] = Empty;
            }
            let digit = &mut states[on_board[carry]];
            *digit = if *digit == Empty { Theirs } else { Ours };
        }
    }

    fn add_with_ataris(&mut self, states: PatternPoints, keys: &mut Vec<PatternKey>) {
        if self.pattern != Pattern::Atari {
            return self.add(&states, keys);
        }
        for ataris in 0..ATARI_CHOICES {
            if let Some(states) = with_ataris(states, ataris) {
                self.add(&states, keys);
            }
        }
    }

    /// Gives a pattern and its mirror images the next number, unless they already have one.
    fn add(&mut self, states: &PatternPoints, keys: &mut Vec<PatternKey>) {
        // Most patterns already have a number, and computing one image is enough to see that.
        let mut first_image = 0;
        for (terms, &state) in self.terms.iter().zip(states) {
            first_image |= terms[state as usize][0];
        }
        let slot = self.make_slot(first_image);
        if self.nodes[slot] != NO_NODE {
            return;
        }

        let images = self.images(states);
        for image in images {
            let slot = self.make_slot(image);
            self.nodes[slot] = keys.len() as Node;
        }
        keys.push(canonical_key(images));
    }

    /// Returns a pattern's index in `nodes`, and adds its row if that is missing.
    #[inline]
    fn make_slot(&mut self, code: PatternCode) -> usize {
        let around = neighbourhood_in(code);
        let row = row_of(around);
        if self.rows[row] == 0 {
            self.rows[row] = self.nodes.len() as u32;
            self.nodes.resize(self.nodes.len() + self.row_length(), NO_NODE);
        }
        self.slot(around, ataris_in(code)) as usize
    }

    /// Renumbers the patterns from the order of their discovery to the order of their keys.
    fn number_in_order(&mut self, keys: Vec<PatternKey>) {
        let mut order: Vec<(PatternKey, usize)> = keys.into_iter().zip(0..).collect();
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

/// Returns what each state of one point adds to the code of each of the eight mirror images.
fn terms_of_point(offsets: &[PointOffset], (right, down): PointOffset) -> [[PatternCode; 8]; 6] {
    POINT_STATES.map(|state| {
        BoardSymmetry::ALL.map(|symmetry| term(offsets, symmetry.offset(right, down), state))
    })
}
