use std::path::Path;

use moveweave_records::corpus::{FORMAT_VERSION, Imported, Importer, Missing};
use moveweave_records::{ReadError, Reader, Tally};
use moveweave_report::words::{count, number};
use serde::Serialize;

use crate::output::{Destinations, Draft, FileTarget, Reading, options_json, skipped_table};
use crate::{Error, Input, Outcome};

options! {
    /// The options of [`import_games`]. It has none beyond its [`Input`].
    pub struct ImportOptions {}
}

/// What an import did.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImportSummary {
    /// The games that were new, or had been lost.
    pub added: u64,
    /// Those of them that had been lost with a damaged part.
    pub restored: u64,
    /// The games that the corpus had already.
    pub already_present: u64,
    /// The games in the corpus now.
    pub corpus_games: u64,
    /// Its Parquet files.
    pub parts: u64,
    /// The version of its format.
    pub corpus_format_version: u64,
}

/// Makes, extends or repairs a corpus. Stopped at any moment, it leaves one that opens with all it
/// had.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// # let folder = tempfile::tempdir()?;
/// # let corpus = folder.path().join("corpus");
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// assert_eq!(moveweave::import_games(&games, &Default::default(), &corpus)?.summary.added, 150);
/// assert_eq!(moveweave::import_games(&games, &Default::default(), &corpus)?.summary.added, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn import_games(
    input: &Input,
    options: &ImportOptions,
    corpus: impl AsRef<Path>,
) -> Result<Outcome<ImportSummary>, Error> {
    let corpus = corpus.as_ref();
    let folder = Destinations::corpus(corpus)?;
    let reader = Reader { output: Some(folder.clone()), ..input.plain_reader()? };
    input.progress.step("opening the corpus", 0, None)?;
    let mut importer = Importer::open(&folder)?;
    // A strict import adds all or nothing, so its parts wait until everything has been read.
    importer.hold_parts = input.strict;
    let tally = input.run(|| add_all(&reader, &mut importer, corpus))?;
    finish(input, options, importer, corpus, &tally)
}

pub(crate) fn add_all(
    reader: &Reader,
    importer: &mut Importer,
    corpus: &Path,
) -> Result<Tally, Error> {
    reader.for_each(|record| importer.add(record)).map_err(|error| match error {
        ReadError::Output(error) => Error::at(corpus)(error),
        other => other.into(),
    })
}

pub(crate) fn finish(
    input: &Input,
    options: &ImportOptions,
    mut importer: Importer,
    corpus: &Path,
    tally: &Tally,
) -> Result<Outcome<ImportSummary>, Error> {
    input.require_games(tally)?;
    importer.close_part().map_err(Error::at(corpus))?;
    if let Some(missing) = importer.first_missing().filter(|_| input.strict) {
        return Err(still_missing(corpus, &missing));
    }
    let imported = importer.finish().map_err(Error::at(corpus))?;
    let reading = Reading::of_all(tally);
    if let Some(skipped) =
        skipped_table(&reading.tallies).filter(|_| imported.added > imported.restored)
    {
        let name = format!("_skipped-{:07}.csv", imported.last_part);
        FileTarget::File(importer.folder().join(name)).write(|out| skipped.write_csv(out))?;
    }
    if let Some(missing) = imported.missing.first() {
        return Err(still_missing(corpus, missing));
    }
    Ok(draft(corpus, &imported).finish("import", options_json(input, options), &reading))
}

fn draft(corpus: &Path, imported: &Imported) -> Draft<ImportSummary> {
    let mut draft = Draft::new(ImportSummary {
        added: imported.added,
        restored: imported.restored,
        already_present: imported.already_present,
        corpus_games: imported.games,
        parts: imported.parts,
        corpus_format_version: FORMAT_VERSION,
    });
    let aside = |games: u64, what: &str| match games {
        0 => String::new(),
        _ => format!(" ({} {what})", number(games)),
    };
    draft.say(format!(
        "Added {}{} to {}{}. It now holds {}.",
        count(imported.added, "game"),
        aside(imported.restored, "that it had lost"),
        corpus.display(),
        aside(imported.already_present, "it had already"),
        count(imported.games, "game")
    ));
    for (name, new_name) in &imported.set_aside {
        let file = corpus.join(name);
        let file = file.display();
        draft
            .warnings
            .push(format!("{file} was no sound part of the corpus, and is now {new_name}"));
    }
    for part in &imported.presumed {
        draft.warnings.push(format!(
            "{}; the new games are taken for the rest, so import any other sources that it had",
            lost_part(corpus, part)
        ));
    }
    draft
        .warnings
        .extend(imported.gap_in_numbers.iter().map(|gap| format!("{}: {gap}", corpus.display())));
    draft
}

fn still_missing(corpus: &Path, part: &Missing) -> Error {
    Error::input(format!(
        "{}; the corpus cannot be read until one import has them all, so give all its sources \
         together, or import into a new folder",
        lost_part(corpus, part)
    ))
}

fn lost_part(corpus: &Path, Missing { name, games, found }: &Missing) -> String {
    let share = match games {
        Some(games) => {
            format!("this input matches {} of its {}", number(*found), count(*games, "game"))
        }
        None => "nothing says which games it had".into(),
    };
    format!("{} is damaged or missing, and {share}", corpus.join(name).display())
}
