//! What an import did to its corpus.

mod summary;

pub use summary::{ImportSummary, summary};

use std::path::Path;

use moveweave_formats::corpus::{ImportResult, MissingPart};

use crate::Presentation;
use crate::words::{count, number};

pub fn present(corpus: &Path, imported: &ImportResult) -> Presentation {
    let mut presentation = Presentation::default();
    presentation.say(format!(
        "Added {}{} to {}{}. It now holds {}.",
        count(imported.added, "game"),
        aside(imported.restored, "that it had lost"),
        corpus.display(),
        aside(imported.already_present, "it had already"),
        count(imported.games, "game")
    ));

    for (name, new_name) in &imported.set_aside {
        presentation.warn(format!(
            "{} was no sound part of the corpus, and is now {new_name}",
            corpus.join(name).display()
        ));
    }
    for part in &imported.presumed {
        presentation.warn(format!(
            "{}; the new games are taken for the rest, so import any other sources that it had",
            lost_part(corpus, part)
        ));
    }
    if let Some(gap) = &imported.gap_in_numbers {
        presentation.warn(format!("{}: {gap}", corpus.display()));
    }
    presentation
}

pub fn still_missing(corpus: &Path, part: &MissingPart) -> String {
    format!(
        "{}; the corpus cannot be read until one import has them all, so give all its sources \
         together, or import into a new folder",
        lost_part(corpus, part)
    )
}

fn aside(games: u64, what: &str) -> String {
    if games == 0 { String::new() } else { format!(" ({} {what})", number(games)) }
}

fn lost_part(corpus: &Path, MissingPart { name, games, found }: &MissingPart) -> String {
    let share = match games {
        Some(games) => {
            format!("this input matches {} of its {}", number(*found), count(*games, "game"))
        }
        None => "nothing says which games it had".into(),
    };
    format!("{} is damaged or missing, and {share}", corpus.join(name).display())
}
