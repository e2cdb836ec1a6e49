//! Plain token sequences, one a line, in place of games.

use std::collections::HashMap;

use moveweave_numerics::random::generator;
use moveweave_records::{Format, for_each_line};
use moveweave_report::words::count;

use crate::options::require;
use crate::output::Reading;
use crate::{Error, Input, InputSummary};

#[derive(Clone)]
struct Place {
    tokens: std::ops::Range<usize>,
    file: usize,
    /// Among its file's sequences.
    index: u64,
}

pub(super) struct Sequences {
    tokens: Vec<u32>,
    places: Vec<Place>,
    files: Vec<String>,
    words: Vec<String>,
    pub reading: Reading,
}

impl Sequences {
    /// Equal lines are all kept: without headers, nothing tells a repeat from a popular sequence.
    pub fn read(input: &Input) -> Result<Self, Error> {
        require(
            input.conditions.is_empty(),
            "--where needs games; plain sequences have no headers",
        )?;
        require(input.sample != Some(0), "--sample must be at least 1")?;
        let mut collector = Collector::default();
        for_each_line(&input.paths, input.named_charset()?, &mut |file, line_index, line| {
            if line_index == 0 {
                collector.start_file(file, line);
            }
            collector.add_line(line);
            input.progress.check().map_err(std::io::Error::other)
        })?;
        let Collector { tokens, mut places, files, words, warnings, .. } = collector;
        if places.is_empty() {
            return Err(Error::input(format!(
                "no sequence in {}: write one a line, with spaces between its tokens",
                input.names()
            )));
        }
        let games = places.len();
        if let Some(size) = input.sample.map(|size| size as usize).filter(|&size| size < games) {
            let mut chosen =
                rand::seq::index::sample(&mut generator(input.seed, 0), games, size).into_vec();
            chosen.sort_unstable();
            places = chosen.into_iter().map(|game| places[game].clone()).collect();
        }
        let summary = InputSummary {
            games: games as u64,
            moves: tokens.len() as u64,
            selected: places.len() as u64,
            files: files.len() as u64,
            ..InputSummary::default()
        };
        let headline = format!("Using {}.\n", count(places.len(), "sequence"));
        Ok(Self {
            tokens,
            places,
            files,
            words,
            reading: Reading { summary, headline, warnings, ..Reading::default() },
        })
    }

    pub fn all(&self) -> Vec<&[u32]> {
        self.places.iter().map(|place| &self.tokens[place.tokens.clone()]).collect()
    }

    /// A sequence's file, and its number there from 0.
    pub fn origin(&self, sequence: u32) -> (&str, u64) {
        let place = &self.places[sequence as usize];
        (&self.files[place.file], place.index)
    }

    /// The first `length` tokens of a sequence.
    pub fn text(&self, sequence: u32, length: usize) -> String {
        let tokens = &self.tokens[self.places[sequence as usize].tokens.clone()][..length];
        tokens
            .iter()
            .map(|&token| self.words[token as usize].as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// The sequences read so far, with a number for each distinct word.
#[derive(Default)]
struct Collector {
    tokens: Vec<u32>,
    places: Vec<Place>,
    files: Vec<String>,
    words: Vec<String>,
    numbers: HashMap<String, u32>,
    sequences_in_file: u64,
    warnings: Vec<String>,
}

impl Collector {
    fn start_file(&mut self, file: &str, first_line: &str) {
        self.files.push(file.to_string());
        self.sequences_in_file = 0;
        let has_games =
            first_line.starts_with(['(', '[']) && Format::detect(first_line.as_bytes()).is_some();
        if has_games && self.warnings.is_empty() {
            self.warnings.push(format!(
                "{file} looks like game records; leave out --sequences to read them as games"
            ));
        }
    }

    fn add_line(&mut self, line: &str) {
        let start = self.tokens.len();
        for word in line.split_whitespace() {
            let token = self.number_of(word);
            self.tokens.push(token);
        }
        if self.tokens.len() > start {
            self.places.push(Place {
                tokens: start..self.tokens.len(),
                file: self.files.len() - 1,
                index: self.sequences_in_file,
            });
            self.sequences_in_file += 1;
        }
    }

    fn number_of(&mut self, word: &str) -> u32 {
        if let Some(&number) = self.numbers.get(word) {
            return number;
        }
        let number = self.words.len() as u32;
        self.words.push(word.to_string());
        self.numbers.insert(word.to_string(), number);
        number
    }
}
