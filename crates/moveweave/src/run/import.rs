use std::path::Path;

use moveweave_formats::ReadError;
use moveweave_formats::corpus::CorpusImporter;
use moveweave_formats::sources::files_on_disk;
use moveweave_report::features::import::{ImportSummary, present, still_missing};
use moveweave_report::features::reading::{ReadingReport, skipped_table};
use moveweave_store::{GameReader, GameSource, IndexUse, ReadCounts, update_index};

use crate::input::ReadPurpose;
use crate::output::{CheckedOutputPath, DraftOutcome, OverwriteGuard, RecordedCommand};
use crate::{Error, ImportOptions, Input, Outcome};

/// Makes, extends or repairs a corpus. An interrupted import leaves a corpus that opens with all
/// the games that it had before.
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
    let settings =
        input.run(|| input.game_items().and(input.reader_settings(ReadPurpose::Listing)))?;
    if input.force {
        // The inputs are checked first, so that a mistyped one does not cost the existing result.
        files_on_disk(&input.paths, None)?;
    }
    OverwriteGuard::of(input, options).clear_for_corpus(corpus)?;
    let folder = OverwriteGuard::corpus(corpus)?;
    let settings = GameReader {
        output: Some(folder.clone()),
        salvages: true,
        index: IndexUse::Never,
        ..settings
    };
    let games = input.run(|| input.source_with(settings))?;

    input.progress.step("opening the corpus", 0, None)?;
    let mut importer = input.run(|| Ok(CorpusImporter::open(&folder)?))?;
    // A strict import adds all or nothing, so its parts wait until everything has been read.
    importer.hold_parts = input.strict;
    let counts = input.run(|| add_all(&games, &mut importer, corpus))?;
    finish(input, options, importer, corpus, &counts)
}

pub(crate) fn add_all(
    games: &GameSource,
    importer: &mut CorpusImporter,
    corpus: &Path,
) -> Result<ReadCounts, Error> {
    games.import(importer).map_err(|error| match error {
        ReadError::Output(error) => Error::at(corpus)(error),
        other => other.into(),
    })
}

pub(crate) fn finish(
    input: &Input,
    options: &ImportOptions,
    mut importer: CorpusImporter,
    corpus: &Path,
    counts: &ReadCounts,
) -> Result<Outcome<ImportSummary>, Error> {
    input.require_games(counts)?;
    importer.close_part().map_err(Error::at(corpus))?;
    if let Some(missing) = importer.first_missing().filter(|_| input.strict) {
        return Err(Error::input(still_missing(corpus, &missing)));
    }
    let imported = importer.finish(&input.progress)?;

    let reading = ReadingReport::of_all(counts);
    let has_new_games = imported.added > imported.restored;
    if let Some(skipped) = skipped_table(&reading.read_counts).filter(|_| has_new_games) {
        let name = format!("_skipped-{:07}.csv", imported.last_part);
        CheckedOutputPath::File { path: importer.folder().join(name), may_differ: true }
            .write(|out| skipped.write_csv(out))?;
    }
    if let Some(missing) = imported.missing.first() {
        return Err(Error::input(still_missing(corpus, missing)));
    }

    let mut draft = DraftOutcome::from(present(corpus, &imported));
    if !options.no_index {
        match input.run(|| Ok(update_index(importer.folder(), &input.progress)))? {
            Err(cancelled @ ReadError::Cancelled(_)) => return Err(cancelled.into()),
            Err(error) => draft.presentation.warn(format!(
                "the corpus is complete, but its index could not be written, so it will open \
                 slowly: {error}"
            )),
            Ok(()) => {}
        }
    }
    Ok(draft.finish(RecordedCommand::new("import", input, options), &reading))
}
