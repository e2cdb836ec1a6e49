//! Trees of plain sequences of words, in place of games.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use moveweave_numerics::random::generator;
use moveweave_numerics::tree::growth::{TreeExitPoint, TreeGrowthLaws, TreeGrowthMeasures};
use moveweave_numerics::tree::{PrefixTree, RandomGameHalves};
use moveweave_progress::{Cancelled, Progress};

use crate::{LineId, OpeningNovelty};

/// Sequences of words, numbered from 0. Equal sequences are all kept, because without headers
/// nothing tells a duplicate from a popular sequence.
#[derive(Debug, Clone, Default)]
pub struct TextSequences {
    /// The words of all sequences, concatenated, each as its index in `words`.
    tokens: Vec<u32>,
    spans: Vec<TextSequenceLocation>,
    files: Vec<String>,
    words: Vec<String>,
}

#[derive(Debug, Clone)]
struct TextSequenceLocation {
    tokens: Range<usize>,
    file: usize,
    index_in_file: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedTextPrefix {
    pub depth: usize,
    pub text: String,
    pub sequences: usize,
}

/// How the tree of [`TextSequences`], which are words and not games, grew in input order.
#[derive(Debug, Clone)]
pub struct TextTreeGrowthHistory {
    pub growth: TreeGrowthLaws,
    /// The novelties of the sequences, most followed first.
    pub innovations: Vec<OpeningNovelty>,
}

impl TextSequences {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Counts the words that were read, including those of sequences that a sample has left out.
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
        self.spans = chosen.into_iter().map(|sequence| self.spans[sequence].clone()).collect();
    }

    pub fn file(&self, sequence: LineId) -> &str {
        &self.files[self.spans[sequence as usize].file]
    }

    /// Returns a sequence's index in its file, from 0.
    pub fn index_in_file(&self, sequence: LineId) -> u64 {
        self.spans[sequence as usize].index_in_file
    }

    /// Returns the first `length` words of a sequence.
    pub fn text(&self, sequence: LineId, length: usize) -> String {
        let tokens = &self.tokens[self.spans[sequence as usize].tokens.clone()][..length];
        let words: Vec<&str> = tokens.iter().map(|&token| &*self.words[token as usize]).collect();
        words.join(" ")
    }

    pub fn tree(&self) -> PrefixTree {
        let sequences = self.spans.iter().map(|span| &self.tokens[span.tokens.clone()]);
        PrefixTree::new(&Vec::from_iter(sequences))
    }

    /// Returns the `top` most shared prefixes of each length from 1 to `depth`.
    pub fn openings(&self, tree: &PrefixTree, depth: usize, top: usize) -> Vec<SharedTextPrefix> {
        let mut shared = Vec::new();
        tree.for_each_shared(depth, |vertex, _| {
            if vertex.depth > 0 {
                shared.push(vertex);
            }
        });
        shared.sort_by_key(|vertex| (vertex.depth, Reverse(vertex.games())));

        shared
            .chunk_by(|a, b| a.depth == b.depth)
            .flat_map(|level| level.iter().take(top))
            .map(|vertex| SharedTextPrefix {
                depth: vertex.depth,
                text: self.text(tree.games_of(vertex)[0], vertex.depth),
                sequences: vertex.games(),
            })
            .collect()
    }

    /// Returns random halves of the sequences, which are taken to be independent.
    pub fn halves(&self, seed: u64) -> RandomGameHalves {
        RandomGameHalves::of_independent(self.len(), seed)
    }

    pub fn history(
        &self,
        depth: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<TextTreeGrowthHistory, Cancelled> {
        let tree = self.tree();
        let arrivals = Vec::from_iter(0..self.len() as LineId);
        let mut innovations = Vec::new();
        let note = &mut |line, novelty: TreeExitPoint| {
            if (novelty.depth as usize) < depth {
                innovations.push(OpeningNovelty { line, novelty, is_certain: true });
            }
        };
        let growth = TreeGrowthMeasures::of_tree(&tree, &arrivals, depth, note, progress)?.fitted();
        let growth = growth.with_errors(&tree, &arrivals, &self.halves(seed), progress)?;

        innovations.sort_unstable_by_key(|it| (Reverse(it.novelty.followers), it.line));
        Ok(TextTreeGrowthHistory { growth, innovations })
    }
}

/// A builder that reads each line of some text files as a sequence of space-separated words.
#[derive(Debug, Default)]
pub struct TextSequencesBuilder {
    sequences: TextSequences,
    token_by_word: HashMap<String, u32>,
    sequences_in_file: u64,
}

impl TextSequencesBuilder {
    /// Starts a new file. This call must come before the file's first line is added.
    pub fn start_file(&mut self, name: &str) {
        self.sequences.files.push(name.to_string());
        self.sequences_in_file = 0;
    }

    /// Adds a line of text as a sequence, unless the line is blank.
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
        self.sequences.spans.push(TextSequenceLocation {
            tokens,
            file: self.sequences.files.len() - 1,
            index_in_file: self.sequences_in_file,
        });
        self.sequences_in_file += 1;
    }

    pub fn finish(self) -> TextSequences {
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
