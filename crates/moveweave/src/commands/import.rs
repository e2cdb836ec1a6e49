use std::path::Path;

use moveweave_records::corpus::{FORMAT_VERSION, Importer};
use moveweave_records::{ReadError, Reader, Tally};
use moveweave_report::words::{count, number};
use serde::Serialize;

use crate::output::{Draft, Reading, options_json, skipped_table, write_file};
use crate::{Error, Input, Outcome};

options! {
    /// The options of [`import_games`]. It has none beyond its [`Input`].
    pub struct ImportOptions {}
}

/// What an import did.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImportSummary {
    /// The games that were new.
    pub added: u64,
    /// The games that the corpus had already.
    pub already_present: u64,
    /// The games in the corpus now.
    pub corpus_games: u64,
    /// Its Parquet files.
    pub parts: u64,
    /// The version of its format.
    pub corpus_format_version: u64,
}

/// Makes or extends a corpus. Stopped at any moment, it leaves one that opens with all it had.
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
    let reader = Reader { output: Some(corpus.into()), ..input.plain_reader()? };
    input.progress.step("opening the corpus", 0, None)?;
    let mut importer = Importer::open(corpus)?;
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
    let last_part = importer.finish().map_err(Error::at(corpus))?;
    let reading = Reading::of_all(tally);
    if let Some(skipped) = skipped_table(&reading.tallies).filter(|_| importer.added > 0) {
        write_file(&corpus.join(format!("_skipped-{last_part:07}.csv")), &[], |out| {
            skipped.write_csv(out)
        })?;
    }
    let (added, corpus_games) = (importer.added, importer.games_before + importer.added);
    let already_present = tally.selected - added;
    let mut draft = Draft::new(ImportSummary {
        added,
        already_present,
        corpus_games,
        parts: importer.parts,
        corpus_format_version: FORMAT_VERSION,
    });
    let present = if already_present > 0 {
        format!(" ({} it had already)", number(already_present))
    } else {
        Default::default()
    };
    draft.say(format!(
        "Added {} to {}{present}. It now holds {}.",
        count(added, "game"),
        corpus.display(),
        count(corpus_games, "game")
    ));
    Ok(draft.finish("import", options_json(input, options), &reading))
}
