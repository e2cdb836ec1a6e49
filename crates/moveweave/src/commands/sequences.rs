//! Plain token sequences, one a line, in place of games.

use std::collections::HashMap;

use moveweave_numerics::random::generator;
use moveweave_records::Format;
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
        let (mut tokens, mut places, mut words, mut numbers) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        let (mut files, mut index, mut warnings) = (Vec::new(), 0, Vec::new());
        moveweave_records::for_each_line(
            &input.paths,
            input.named_charset()?,
            &mut |file, line_index, line| {
                if line_index == 0 {
                    files.push(file.to_string());
                    index = 0;
                    if warnings.is_empty()
                        && line.starts_with(['(', '['])
                        && Format::detect(line.as_bytes()).is_some()
                    {
                        warnings.push(format!("{file} looks like game records; leave out --sequences to read them as games"));
                    }
                }
                let start = tokens.len();
                for word in line.split_whitespace() {
                    tokens.push(numbers.get(word).copied().unwrap_or_else(|| {
                        words.push(word.to_string());
                        *numbers.entry(word.to_string()).or_insert(words.len() as u32 - 1)
                    }));
                }
                if tokens.len() > start {
                    places.push(Place {
                        tokens: start..tokens.len(),
                        file: files.len() - 1,
                        index,
                    });
                    index += 1;
                }
                input.progress.check().map_err(std::io::Error::other)
            },
        )?;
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
