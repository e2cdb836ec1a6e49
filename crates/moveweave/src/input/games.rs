//! From an input to its games.

use std::sync::Arc;

use moveweave_database::stream::spill_lines;
use moveweave_database::{Games, Supply};
use moveweave_openings::workers::Threads;
use moveweave_openings::{Gathering, Partition};
use moveweave_records::{Charset, Choice, Condition, ReadError, Reader, Sample, Source, Tally};
use moveweave_report::words::count;
use moveweave_rules::{KeepTags, Kind};
use serde_json::Value;

use super::held::Item;
use super::{Held, Input};
use crate::options::require;
use crate::output::{Reading, read_summary};
use crate::{Database, Error};

/// What the games are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// It takes one kind of game, and drops repeats unless asked to keep them.
    Analysis,
    /// It takes every kind of game, and drops repeats unless asked to keep them.
    Survey,
    /// A listing takes every game, and drops repeats only if asked to.
    Listing,
}

/// The games of an analysis, in memory.
pub(crate) struct Loaded {
    pub games: Arc<Games>,
    pub reading: Reading,
}

impl Input {
    /// A database answers from memory, unless its players are to be others. Anything else is read.
    pub(crate) fn supply(&self, purpose: Purpose) -> Result<Supply, Error> {
        let reader = self.reader(purpose)?;
        let has_these_players = |database: &&Database| {
            database.origin().aliases.as_ref().map(|file| &file.aliases) == reader.aliases.as_ref()
        };
        let Some(database) = self.sole_database().filter(has_these_players) else {
            return Ok(Supply::Stream(reader));
        };
        Ok(Supply::Stored {
            selection: database.selection_meeting(&reader.conditions)?,
            choice: reader.choice,
            progress: reader.progress,
        })
    }

    pub(crate) fn load(&self) -> Result<Loaded, Error> {
        self.load_with(KeepTags::No)
    }

    /// The games of the kind that a model is for, whether or not that is the commonest.
    pub(crate) fn load_for_model(&self, kind: Kind) -> Result<Loaded, Error> {
        let of_kind = Self { kind: Some(kind), ..self.clone() };
        let chosen = of_kind.supply(Purpose::Analysis)?.for_analysis(KeepTags::No)?;
        let tally = &chosen.tally;
        let games = chosen.games.clone().ok_or_else(|| of_kind.nothing_like("the model", tally))?;

        let mut reading = Reading::of_analysis(tally);
        if self.conditions.is_empty() && self.held.is_empty() && tally.matching < tally.games {
            let others = count(tally.games - tally.matching, "game");
            reading.warnings.push(format!("left out {others}, as the model is for {kind}"));
        }
        Ok(Loaded { games, reading })
    }

    pub(crate) fn load_with(&self, keep_tags: KeepTags) -> Result<Loaded, Error> {
        let chosen = self.supply(Purpose::Analysis)?.for_analysis(keep_tags)?;
        let games = chosen.games.clone().ok_or_else(|| self.nothing_usable(&chosen.tally))?;
        Ok(Loaded { games, reading: Reading::of_analysis(&chosen.tally) })
    }

    /// The kind of game that an analysis of this reading takes.
    pub(crate) fn commonest_kind(&self, tally: &Tally) -> Result<Kind, Error> {
        tally.commonest_kind().ok_or_else(|| self.nothing_usable(tally))
    }

    /// Runs `work` on the lines of files, which stay in temporary files if they are many.
    pub(crate) fn with_partition<T>(
        &self,
        gathering: Gathering,
        work: impl FnOnce(&Partition<'_>, &Reading) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (shares, tally) = spill_lines(&self.reader(Purpose::Analysis)?, gathering)?;
        let workers = Threads::new(&self.progress);
        let partition =
            Partition::new(&workers, shares, self.commonest_kind(&tally)?, gathering.plan);
        work(&partition, &Reading::of_analysis(&tally))
    }

    pub(crate) fn reader(&self, purpose: Purpose) -> Result<Reader, Error> {
        let sample = self.checked_sample()?;
        let choice = match purpose {
            Purpose::Analysis => Choice { keep_repeats: self.keep_repeats, sample, one_kind: true },
            Purpose::Survey => Choice { keep_repeats: self.keep_repeats, sample, one_kind: false },
            Purpose::Listing => {
                Choice { keep_repeats: !self.drops_repeats, sample, one_kind: false }
            }
        };

        let items = self.items();
        require(!items.is_empty(), "no input was given")?;
        let mut sources = Vec::new();
        for item in items {
            sources.extend(self.sources(item)?);
        }

        let mut conditions = self.parse_conditions("--where", &self.conditions)?;
        conditions.extend(self.kind.map(Condition::of_kind));
        Ok(Reader {
            sources,
            conditions,
            aliases: self.alias_file()?.map(|file| file.aliases),
            choice,
            strict: self.strict,
            charset: self.named_charset()?,
            moves_column: self.moves_column.as_deref().map(Arc::from),
            progress: self.progress.clone(),
            ..Reader::default()
        })
    }

    pub(crate) fn checked_sample(&self) -> Result<Option<Sample>, Error> {
        require(self.sample != Some(0), "--sample must be at least 1")?;
        Ok(self.sample.map(|size| Sample { size, seed: self.seed }))
    }

    pub(super) fn named_charset(&self) -> Result<Option<Charset>, Error> {
        let Some(name) = &self.charset else { return Ok(None) };
        name.parse().map(Some).map_err(Error::in_option(&format!("--charset {name}")))
    }

    fn sources(&self, item: Item<'_>) -> Result<Vec<Source>, Error> {
        match item {
            Item::Path(path)
                if read_summary(path).is_some_and(|summary| !holds_games(&summary)) =>
            {
                let folder = path.display();
                Err(Error::input(format!(
                    "{folder} is a result folder, and this command needs games"
                )))
            }
            Item::Path(path) => {
                let saved = self.saved_pipes.iter().find(|pipe| pipe.path() == path).cloned();
                Ok(vec![saved.map_or_else(|| Source::Path(path.into()), Source::Saved)])
            }
            Item::Held(Held::File { name, bytes }) => {
                Ok(vec![Source::Bytes { name: name.clone(), bytes: bytes.clone() }])
            }
            Item::Held(Held::Games(database)) => {
                self.require_read_as_asked(database)?;
                Ok(vec![database.selection().source()])
            }
            Item::Held(Held::Network(_)) => {
                Err(Error::input("this command needs games, and was given a network"))
            }
        }
    }

    /// A database cannot be read again, so it must have been read as this call would read it.
    fn require_read_as_asked(&self, database: &Database) -> Result<(), Error> {
        let origin = database.origin();
        // In a second input, the charset may be meant for the first.
        let is_second = self.kind.is_some();
        let has_only_decoded_text =
            self.sole_database().is_some() && !is_second && !origin.inputs.is_empty();
        require(
            !has_only_decoded_text || self.charset.is_none() || self.charset == origin.charset,
            "these games have been read already; give the charset when they are opened",
        )?;

        let tally = database.selection().tally_of_reading();
        match (&tally.first_skip, tally.damage.first()) {
            (Some(skip), _) if self.strict => Err(ReadError::Skipped(skip.clone()).into()),
            (_, Some(damage)) if self.strict => Err(ReadError::Damaged(damage.clone()).into()),
            _ => Ok(()),
        }
    }
}

/// Returns whether the result folder with this summary holds games.
pub(super) fn holds_games(summary: &Value) -> bool {
    summary["command"] == "clean"
}
