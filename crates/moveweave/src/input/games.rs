//! Reads, streams or loads the games of an input.

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_analysis::stream::spill_lines;
use moveweave_formats::corpus::is_corpus;
use moveweave_formats::disk::{holds_games, read_summary};
use moveweave_formats::parse::table::SequenceColumns;
use moveweave_formats::{Charset, ReadError};
use moveweave_openings::workers::ThreadWorkers;
use moveweave_openings::{OpeningShardOptions, ShardedOpeningLines};
use moveweave_report::features::reading::ReadingReport;
use moveweave_report::words::count;
use moveweave_rules::GameKind;
use moveweave_store::condition::Condition;
use moveweave_store::{
    DedupAndSampling, FileOrStoredGames, FileSource, GameReader, GameSource, IndexUse, KeptDetail,
    ReadCounts, SampleSettings,
};

use super::Input;
use super::sequences::warning_on_sequences;
use crate::Error;
use crate::error::require;
use crate::memory_input::{MemoryInput, PathOrMemory};
use crate::open_database::SelectionWithOrigin;

/// Reading this many moves from text takes more than a second on two cores.
const MOVES_WORTH_IMPORTING: u64 = 20_000_000;
const ADVICE_TO_IMPORT: &str = "these files are slow to read; import them into a corpus, which \
    opens quickly (moveweave import FILES -o CORPUS)";

/// The purpose for which games are read, which decides what happens to other kinds and to repeats.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ReadPurpose {
    /// An analysis takes one kind of game, and drops repeats unless asked to keep them.
    Analysis,
    /// The command takes every kind of game, and drops repeats unless asked to keep them.
    AllKinds,
    /// A listing takes every game, and drops repeats only if asked to.
    Listing,
}

impl Input {
    /// Returns the games, streamed from files or taken from memory.
    pub(crate) fn source(&self, purpose: ReadPurpose) -> Result<GameSource, Error> {
        self.source_with(self.reader_settings(purpose)?)
    }

    pub(crate) fn source_with(&self, settings: GameReader) -> Result<GameSource, Error> {
        let items = self.game_items()?;
        Ok(match self.database_as_opened(&settings) {
            Some(database) => GameSource::of_selection(database.selection.clone(), settings)?,
            None => GameSource::new(items, settings, KeptDetail::Notes)?,
        })
    }

    /// Returns advice for a user who has waited for files that a corpus would open at once.
    pub(crate) fn advice_to_import(&self, counts: &ReadCounts) -> Option<String> {
        let is_slow = counts.moves >= MOVES_WORTH_IMPORTING && self.held.is_empty();
        (is_slow && !self.paths.iter().any(|path| is_corpus(path))).then(|| ADVICE_TO_IMPORT.into())
    }

    /// Returns the database that is the whole input, unless other aliases change its players.
    fn database_as_opened(&self, settings: &GameReader) -> Option<&Arc<SelectionWithOrigin>> {
        self.sole_database().filter(|database| {
            database.origin.aliases.as_ref().map(|file| &file.aliases) == settings.aliases.as_ref()
        })
    }

    /// Returns the analyses of the selected games, which may be none. A database that no further
    /// condition narrows keeps its analyses from one command to the next.
    fn analyses(&self, detail: KeptDetail) -> Result<(Arc<Analyses>, ReadCounts), Error> {
        let settings = self.reader_settings(ReadPurpose::Analysis)?;
        let database =
            self.database_as_opened(&settings).filter(|_| settings.conditions.is_empty());
        if let Some(database) = database {
            self.require_read_as_asked(database)?;
            return Ok(database.analyses(settings.choice));
        }
        let settings = GameReader { index: IndexUse::Always, ..settings };
        let (games, counts) = self.source_with(settings)?.load(detail)?;
        Ok((Analyses::new(games), counts))
    }

    pub(crate) fn load(&self) -> Result<(Arc<Analyses>, ReadingReport), Error> {
        self.load_with(KeptDetail::Fields)
    }

    /// Loads the games of the kind that a model is for, whether or not that kind is the commonest.
    pub(crate) fn load_for_model(
        &self,
        kind: GameKind,
    ) -> Result<(Arc<Analyses>, ReadingReport), Error> {
        let of_kind = Self { kind: Some(kind), ..self.clone() };
        let (games, counts) = of_kind.analyses(KeptDetail::Fields)?;
        if counts.selected == 0 {
            return Err(of_kind.no_games_like("the model", &counts));
        }

        let mut reading = ReadingReport::of_analysis(&counts);
        if self.conditions.is_empty() && self.held.is_empty() && counts.matching < counts.games {
            let others = count(counts.games - counts.matching, "game");
            reading.warnings.push(format!("left out {others}, as the model is for {kind}"));
        }
        Ok((games, reading))
    }

    pub(crate) fn load_with(
        &self,
        detail: KeptDetail,
    ) -> Result<(Arc<Analyses>, ReadingReport), Error> {
        let (games, counts) = self.analyses(detail)?;
        self.require_games(&counts)?;
        let mut reading = ReadingReport::of_analysis(&counts);
        reading.warnings.extend(warning_on_sequences(games.selection()));
        Ok((games, reading))
    }

    /// Does the same as [`Self::load`] for a source that has been made from this input already.
    pub(crate) fn load_from(
        &self,
        source: &GameSource,
    ) -> Result<(Arc<Analyses>, ReadingReport), Error> {
        let (games, counts) = source.load(KeptDetail::Fields)?;
        self.require_games(&counts)?;
        Ok((Analyses::new(games), ReadingReport::of_analysis(&counts)))
    }

    /// Returns the kind of game that an analysis takes, or fails if no game was selected.
    pub(crate) fn commonest_kind(&self, counts: &ReadCounts) -> Result<GameKind, Error> {
        counts.commonest_kind().ok_or_else(|| self.no_usable_games(counts))
    }

    /// Runs `work` on the lines of the input's games, which spill to temporary files if too many.
    pub(crate) fn with_sharded_lines<T>(
        &self,
        shard_options: OpeningShardOptions,
        work: impl FnOnce(&ShardedOpeningLines<'_>, &ReadingReport) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (shares, counts) = spill_lines(&self.source(ReadPurpose::Analysis)?, shard_options)?;
        let workers = ThreadWorkers::new(&self.progress);
        let kind = self.commonest_kind(&counts)?;
        let lines = ShardedOpeningLines::new(&workers, shares, kind, shard_options.plan);
        work(&lines, &ReadingReport::of_analysis(&counts))
    }

    /// Returns a reader for an input that has only files.
    pub(crate) fn reader(&self, purpose: ReadPurpose) -> Result<GameReader, Error> {
        match self
            .source_with(GameReader { index: IndexUse::Never, ..self.reader_settings(purpose)? })?
        {
            GameSource::Files(reader) => Ok(reader),
            GameSource::Memory { .. } => Err(Error::usage("this needs files, not a database")),
        }
    }

    pub(crate) fn game_items(&self) -> Result<Vec<FileOrStoredGames>, Error> {
        require(!self.is_empty(), "no input was given")?;
        self.items().into_iter().map(|item| self.game_item(item)).collect()
    }

    /// Returns the settings for reading and selecting games, as a reader without sources.
    pub(crate) fn reader_settings(&self, purpose: ReadPurpose) -> Result<GameReader, Error> {
        let sample = self.checked_sample()?;
        let keep_repeats = match purpose {
            _ if self.sequences.is_some() => true,
            ReadPurpose::Analysis | ReadPurpose::AllKinds => self.keep_repeats,
            ReadPurpose::Listing => !self.drops_repeats,
        };

        let mut conditions = self.parse_conditions("where", &self.conditions)?;
        conditions.extend(self.kind.map(Condition::of_kind));
        Ok(GameReader {
            conditions,
            aliases: self.alias_file()?.map(|file| file.aliases),
            choice: DedupAndSampling {
                keep_repeats,
                sample,
                one_kind: purpose == ReadPurpose::Analysis,
            },
            strict: self.strict,
            charset: self.named_charset()?,
            moves_column: self.moves_column.as_deref().map(Arc::from),
            sequences: self.sequences.clone(),
            index: IndexUse::IfPresent,
            progress: self.progress.clone(),
            ..GameReader::default()
        })
    }

    pub(crate) fn checked_sample(&self) -> Result<Option<SampleSettings>, Error> {
        require(self.sample != Some(0), "`sample` must be at least 1")?;
        Ok(self.sample.map(|size| SampleSettings { size, seed: self.seed }))
    }

    pub(super) fn named_charset(&self) -> Result<Option<Charset>, Error> {
        let Some(name) = &self.charset else { return Ok(None) };
        name.parse().map(Some).map_err(Error::in_option(&format!("charset={name}")))
    }

    fn game_item(&self, item: PathOrMemory<'_>) -> Result<FileOrStoredGames, Error> {
        match item {
            PathOrMemory::Path(path)
                if read_summary(path).is_some_and(|summary| !holds_games(&summary)) =>
            {
                let folder = path.display();
                Err(Error::input(format!(
                    "{folder} is a result folder, and this command needs games"
                )))
            }
            PathOrMemory::Path(path) if self.sequences.is_some() && is_corpus(path) => {
                let folder = path.display();
                Err(Error::usage(format!("{folder} is a corpus of games; leave out `sequences`")))
            }
            PathOrMemory::Path(path) => {
                let saved = self.saved_pipes.iter().find(|pipe| pipe.path() == path).cloned();
                let file = saved.map_or_else(|| FileSource::Path(path.into()), FileSource::Saved);
                Ok(FileOrStoredGames::File(file))
            }
            PathOrMemory::Memory(MemoryInput::File { name, bytes }) => {
                let file = FileSource::Bytes { name: name.clone(), bytes: bytes.clone() };
                Ok(FileOrStoredGames::File(file))
            }
            PathOrMemory::Memory(MemoryInput::Games(database)) => {
                self.require_read_as_asked(database)?;
                Ok(FileOrStoredGames::Stored(database.selection.clone()))
            }
            PathOrMemory::Memory(MemoryInput::Network(_)) => {
                Err(Error::input("this command needs games, and was given a network"))
            }
        }
    }

    /// Fails unless a database was read as this input would read it, since it cannot be read again.
    fn require_read_as_asked(&self, database: &SelectionWithOrigin) -> Result<(), Error> {
        let origin = &database.origin;
        match (&self.sequences, &origin.sequences) {
            (Some(_), None) => {
                return Err(Error::usage(
                    "this needs sequences, and was given a database of games",
                ));
            }
            (None, Some(_)) => {
                return Err(Error::usage("this needs games, and was given sequences"));
            }
            (asked, read) => require(
                asked == read || *asked == Some(SequenceColumns::default()),
                "these sequences have been read already; name their columns when you open them",
            )?,
        }

        // In a second input, the charset may be meant for the first.
        let is_second = self.kind.is_some();
        let has_only_decoded_text =
            self.sole_database().is_some() && !is_second && !origin.inputs.is_empty();
        require(
            !has_only_decoded_text || self.charset.is_none() || self.charset == origin.charset,
            "these games have been read already; give `charset` when you open them",
        )?;

        let counts = database.selection.store().reading();
        match (&counts.first_skip, counts.damage.first()) {
            (Some(skip), _) if self.strict => Err(ReadError::Skipped(skip.clone()).into()),
            (_, Some(damage)) if self.strict => Err(ReadError::Damaged(damage.clone()).into()),
            _ => Ok(()),
        }
    }
}
