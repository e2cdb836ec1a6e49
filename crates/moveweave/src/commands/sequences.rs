//! Plain token sequences, one a line, in place of games.

use moveweave_openings::{Sequences, SequencesBuilder};
use moveweave_records::{Format, for_each_line};
use moveweave_report::results::tree::sequences_headline;

use crate::options::require;
use crate::output::Reading;
use crate::{Error, Input, InputSummary};

pub(super) fn read(input: &Input) -> Result<(Sequences, Reading), Error> {
    require(input.conditions.is_empty(), "--where needs games; plain sequences have no headers")?;
    require(input.sample != Some(0), "--sample must be at least 1")?;

    let mut builder = SequencesBuilder::default();
    let mut warnings = Vec::new();
    for_each_line(&input.paths, input.named_charset()?, &mut |file, line_index, line| {
        if line_index == 0 {
            builder.start_file(file);
            if warnings.is_empty() && starts_game_record(line) {
                warnings.push(format!(
                    "{file} looks like game records; leave out --sequences to read them as games"
                ));
            }
        }
        builder.add_line(line);
        input.progress.check().map_err(std::io::Error::other)
    })?;

    let mut sequences = builder.finish();
    if sequences.is_empty() {
        return Err(Error::input(format!(
            "no sequence in {}: write one a line, with spaces between its tokens",
            input.names()
        )));
    }

    let sequences_read = sequences.len();
    if let Some(size) = input.sample {
        sequences.keep_sample(size as usize, input.seed);
    }

    let summary = InputSummary {
        games: sequences_read as u64,
        moves: sequences.tokens_read() as u64,
        selected: sequences.len() as u64,
        files: sequences.files_read() as u64,
        ..InputSummary::default()
    };
    let headline = sequences_headline(&sequences);
    Ok((sequences, Reading { summary, headline, warnings, ..Reading::default() }))
}

fn starts_game_record(line: &str) -> bool {
    line.starts_with(['(', '[']) && Format::detect(line.as_bytes()).is_some()
}
