//! The summary and text of the `import` command, which adds games to a corpus.

use std::path::Path;

use moveweave_formats::corpus::{FORMAT_VERSION, ImportResult, MissingCorpusPart};
use serde::Serialize;

use crate::Presentation;
use crate::words::{count, number};

/// The numbers of games that an import added, and the size of the corpus afterwards.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImportSummary {
    /// The number of games added, whether they were new or had been lost.
    pub added: u64,
    /// The number of added games that had been lost with a damaged part of the corpus.
    pub restored: u64,
    /// The number of input games that the corpus had already.
    pub already_present: u64,
    /// The number of games that the corpus had already, and that have gained notes.
    pub annotated: u64,
    /// The number of games in the corpus after the import.
    pub corpus_games: u64,
    /// The number of Parquet files in the corpus.
    pub parts: u64,
    /// The version of the corpus's format.
    pub corpus_format_version: u64,
}

fn summary(imported: &ImportResult) -> ImportSummary {
    ImportSummary {
        added: imported.added,
        restored: imported.restored,
        already_present: imported.already_present,
        annotated: imported.annotated,
        corpus_games: imported.games,
        parts: imported.parts,
        corpus_format_version: FORMAT_VERSION,
    }
}

pub fn present(corpus: &Path, imported: &ImportResult) -> (ImportSummary, Presentation) {
    let mut presentation = Presentation::default();
    presentation.say(format!(
        "Added {}{} to {}{}. It now holds {}.",
        count(imported.added, "game"),
        parenthetical(imported.restored, "that it had lost"),
        corpus.display(),
        parenthetical(imported.already_present, "already there"),
        count(imported.games, "game")
    ));

    if imported.annotated > 0 {
        presentation.say(format!(
            "Added annotations to {} that it already had.",
            count(imported.annotated, "game")
        ));
    }
    if imported.upgraded_parts > 0 {
        let parts = count(imported.upgraded_parts, "part");
        presentation.say(format!("Converted {parts} to format {FORMAT_VERSION}."));
    }

    for (name, new_name) in &imported.set_aside {
        presentation.warn(format!(
            "{} was not a valid part of the corpus, and was renamed to {new_name}",
            corpus.join(name).display()
        ));
    }
    for name in &imported.with_fewer_notes {
        presentation.warn(format!(
            "{} has all its games again, but fewer annotations than before; also import the files \
             that its later annotations came from, one at a time",
            corpus.join(name).display()
        ));
    }
    for part in &imported.presumed {
        presentation.warn(format!(
            "{}; the new games are assumed to replace the rest, so import any other sources that \
             it had",
            lost_part(corpus, part)
        ));
    }
    if let Some(gap) = &imported.gap_in_numbers {
        presentation.warn(format!("{}: {gap}", corpus.display()));
    }
    (summary(imported), presentation)
}

pub fn still_missing(corpus: &Path, part: &MissingCorpusPart) -> String {
    format!(
        "{}; the corpus cannot be read until a single import restores them all, so give all its \
         sources together, or import into a new folder",
        lost_part(corpus, part)
    )
}

fn parenthetical(games: u64, what: &str) -> String {
    if games == 0 { String::new() } else { format!(" ({} {what})", number(games)) }
}

fn lost_part(
    corpus: &Path,
    MissingCorpusPart { name, games, found }: &MissingCorpusPart,
) -> String {
    let share = match games {
        Some(games) => {
            format!("this input matches {} of its {}", number(*found), count(*games, "game"))
        }
        None => "there is no record of which games it had".into(),
    };
    format!("{} is damaged or missing, and {share}", corpus.join(name).display())
}
