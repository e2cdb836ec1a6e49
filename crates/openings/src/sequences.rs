//! Plain token sequences, in place of games.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use moveweave_numerics::random::generator;
use moveweave_numerics::tree::growth::{FirstNewVertex, Growth, GrowthMeasures};
use moveweave_numerics::tree::{Halves, Tree};
use moveweave_progress::{Cancelled, Progress};

use crate::Innovation;
use crate::history::most_followed_first;

/// Sequences of words, numbered from 0. Equal ones are all kept: without headers, nothing tells a
/// repeat from a popular sequence.
#[derive(Debug, Clone, Default)]
pub struct Sequences {
    /// All sequences end to end, each word by its index in `words`.
    tokens: Vec<u32>,
    places: Vec<Place>,
    files: Vec<String>,
    words: Vec<String>,
}

/// Where a sequence is kept, and where it came from.
#[derive(Debug, Clone)]
struct Place {
    tokens: Range<usize>,
    file: usize,
    index_in_file: u64,
}

/// A beginning that several sequences share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SequenceOpening {
    pub depth: usize,
    pub text: String,
    pub sequences: usize,
}

/// How the tree of some sequences grew, as they were added in their order.
#[derive(Debug, Clone)]
pub struct SequenceHistory {
    pub growth: Growth,
    /// Most followed first.
    pub innovations: Vec<Innovation>,
}

impl Sequences {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Counts those of sequences that a sample has left out too.
    pub fn tokens_read(&self) -> usize {
        self.tokens.len()
    }

    pub fn files_read(&self) -> usize {
        self.files.len()
    }

    /// Keeps at most `size` sequences, chosen at random, in their order.
    pub fn keep_sample(&mut self, size: usize, seed: u64) {
        if size >= self.len() {
            return;
        }

        let mut rng = generator(seed, 0);
        let mut chosen = rand::seq::index::sample(&mut rng, self.len(), size).into_vec();
        chosen.sort_unstable();
        self.places = chosen.into_iter().map(|sequence| self.places[sequence].clone()).collect();
    }

    pub fn file(&self, sequence: u32) -> &str {
        &self.files[self.places[sequence as usize].file]
    }

    /// A sequence's number among those of its file, from 0.
    pub fn index_in_file(&self, sequence: u32) -> u64 {
        self.places[sequence as usize].index_in_file
    }

    /// The first `length` words of a sequence.
    pub fn text(&self, sequence: u32, length: usize) -> String {
        let tokens = &self.tokens_at(&self.places[sequence as usize])[..length];
        let words: Vec<&str> = tokens.iter().map(|&token| &*self.words[token as usize]).collect();
        words.join(" ")
    }

    pub fn tree(&self) -> Tree {
        Tree::new(&self.all())
    }

    /// The `top` most shared beginnings of each length from 1 to `depth`.
    pub fn openings(&self, tree: &Tree, depth: usize, top: usize) -> Vec<SequenceOpening> {
        let mut shared = Vec::new();
        tree.for_each_shared(depth, |branch, _| {
            if branch.depth > 0 {
                shared.push(branch);
            }
        });
        shared.sort_by_key(|branch| (branch.depth, Reverse(branch.games())));

        shared
            .chunk_by(|a, b| a.depth == b.depth)
            .flat_map(|level| level.iter().take(top))
            .map(|branch| SequenceOpening {
                depth: branch.depth,
                text: self.text(tree.games_of(branch)[0], branch.depth),
                sequences: branch.games(),
            })
            .collect()
    }

    /// Returns random halves of the sequences, which nothing shows to be alike.
    pub fn halves(&self, seed: u64) -> Halves {
        Halves::of_independent(self.len(), seed)
    }

    pub fn history(
        &self,
        depth: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<SequenceHistory, Cancelled> {
        let tree = self.tree();
        let arrivals = Vec::from_iter(0..self.len() as u32);
        let mut innovations = Vec::new();
        let note = &mut |line, novelty: FirstNewVertex| {
            if (novelty.depth as usize) < depth {
                innovations.push(Innovation { line, novelty, is_certain: true });
            }
        };
        let growth = GrowthMeasures::of_tree(&tree, &arrivals, depth, note, progress)?.fitted();
        let growth = growth.with_errors(&tree, &arrivals, &self.halves(seed), progress)?;

        innovations.sort_unstable_by_key(|innovation| innovation.line);
        most_followed_first(&mut innovations);
        Ok(SequenceHistory { growth, innovations })
    }

    fn all(&self) -> Vec<&[u32]> {
        self.places.iter().map(|place| self.tokens_at(place)).collect()
    }

    fn tokens_at(&self, place: &Place) -> &[u32] {
        &self.tokens[place.tokens.clone()]
    }
}

/// Takes the lines of some files, each a sequence of words with spaces between them.
#[derive(Debug, Default)]
pub struct SequencesBuilder {
    sequences: Sequences,
    token_by_word: HashMap<String, u32>,
    sequences_in_file: u64,
}

impl SequencesBuilder {
    /// Must come before the file's first line.
    pub fn start_file(&mut self, name: &str) {
        self.sequences.files.push(name.to_string());
        self.sequences_in_file = 0;
    }

    /// A blank line is no sequence.
    pub fn add_line(&mut self, line: &str) {
        let start = self.sequences.tokens.len();
        for word in line.split_whitespace() {
            let token = self.token_of(word);
            self.sequences.tokens.push(token);
        }

        let tokens = start..self.sequences.tokens.len();
        if tokens.is_empty() {
            return;
        }
        self.sequences.places.push(Place {
            tokens,
            file: self.sequences.files.len() - 1,
            index_in_file: self.sequences_in_file,
        });
        self.sequences_in_file += 1;
    }

    pub fn finish(self) -> Sequences {
        self.sequences
    }

    fn token_of(&mut self, word: &str) -> u32 {
        if let Some(&token) = self.token_by_word.get(word) {
            return token;
        }

        let token = self.sequences.words.len() as u32;
        self.sequences.words.push(word.to_string());
        self.token_by_word.insert(word.to_string(), token);
        token
    }
}
