//! Reads plain token sequences, one per line, in place of games.

use moveweave_formats::parse::RecordFormat;
use moveweave_formats::sources::for_each_line;
use moveweave_openings::{TextSequences, TextSequencesBuilder};
use moveweave_report::features::reading::ReadingReport;
use moveweave_report::features::tree::sequences_headline;

use crate::error::require;
use crate::options::refuse_ignored;
use crate::{Error, Input, InputSummary};

const LOOKS_LIKE_GAMES: &str =
    "looks like game records; leave out `sequences` to read them as games";

impl Input {
    pub(crate) fn read_sequences(&self) -> Result<(TextSequences, ReadingReport), Error> {
        require(
            self.conditions.is_empty(),
            "`where` needs games; plain sequences have no headers",
        )?;
        require(self.aliases.is_none(), "`aliases` needs games; plain sequences have no players")?;
        require(self.held.is_empty(), "`sequences` reads files, not games or tables in memory")?;
        refuse_ignored(self, &["moves_column"], "on plain sequences")?;
        let sample = self.checked_sample()?;

        let mut builder = TextSequencesBuilder::default();
        let mut warnings = Vec::new();
        for_each_line(&self.paths, self.named_charset()?, &mut |file, line_index, line| {
            if line_index == 0 {
                builder.start_file(file);
                if warnings.is_empty() && starts_game_record(line) {
                    warnings.push(format!("{file} {LOOKS_LIKE_GAMES}"));
                }
            }
            builder.add_line(line);
            self.progress.check().map_err(std::io::Error::other)
        })?;

        let mut sequences = builder.finish();
        if sequences.is_empty() {
            return Err(Error::input(format!(
                "no sequence in {}: write one a line, with spaces between its tokens",
                self.names()
            )));
        }

        let sequences_read = sequences.len();
        if let Some(sample) = sample {
            sequences.keep_sample(sample.size as usize, sample.seed);
        }

        let mut summary = InputSummary::default();
        summary.games = sequences_read as u64;
        summary.moves = sequences.tokens_read() as u64;
        summary.selected = sequences.len() as u64;
        summary.files = sequences.files_read() as u64;
        let headline = sequences_headline(&sequences);
        Ok((sequences, ReadingReport { summary, headline, warnings, ..ReadingReport::default() }))
    }
}

fn starts_game_record(line: &str) -> bool {
    line.starts_with(['(', '[']) && RecordFormat::detect(line.as_bytes()).is_some()
}
