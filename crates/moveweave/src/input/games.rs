//! From an input to its games.

use std::sync::Arc;

use moveweave_database::{Games, Supply};
use moveweave_records::{
    Charset, Choice, Condition, ReadError, Reader, Sample, Source, with_shape_files,
};
use moveweave_rules::{KeepTags, Kind};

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
    /// It takes every game.
    Listing,
}

/// The games of an analysis, in memory.
pub(crate) struct Loaded {
    pub games: Arc<Games>,
    pub reading: Reading,
}

impl Input {
    /// A database answers from memory. Anything else is read.
    pub(crate) fn supply(&self, purpose: Purpose) -> Result<Supply, Error> {
        let reader = self.reader(purpose)?;
        let Some(database) = self.sole_database() else { return Ok(Supply::Stream(reader)) };
        Ok(Supply::Stored {
            selection: database.selection_meeting(&reader.conditions),
            choice: reader.choice,
            progress: reader.progress,
        })
    }

    pub(crate) fn load(&self) -> Result<Loaded, Error> {
        self.load_with(KeepTags::No)
    }

    pub(crate) fn load_with(&self, keep_tags: KeepTags) -> Result<Loaded, Error> {
        let chosen = self.supply(Purpose::Analysis)?.for_analysis(keep_tags)?;
        let games = chosen.games.clone().ok_or_else(|| self.nothing_usable(&chosen.tally))?;
        Ok(Loaded { games, reading: Reading::of_analysis(&chosen.tally) })
    }

    pub(crate) fn reader(&self, purpose: Purpose) -> Result<Reader, Error> {
        let sample = self.checked_sample()?;
        let choice = match purpose {
            Purpose::Analysis => Choice { keep_repeats: self.keep_repeats, sample, one_kind: true },
            Purpose::Listing => Choice { keep_repeats: true, sample, one_kind: false },
        };

        let items = self.items();
        require(!items.is_empty(), "no input was given")?;
        let sources = items.into_iter().map(|item| self.source(item)).collect::<Result<_, _>>()?;

        let mut conditions = self.conditions.clone();
        conditions.extend(self.kind.map(Kind::condition));
        Ok(Reader {
            sources,
            conditions: parse_conditions("--where", &conditions)?,
            choice,
            strict: self.strict,
            charset: self.named_charset()?,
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

    fn source(&self, item: Item<'_>) -> Result<Source, Error> {
        match item {
            Item::Path(path) if read_summary(path).is_some() => Err(Error::input(format!(
                "{} is a result folder, and this command needs games",
                path.display()
            ))),
            Item::Path(path) => Ok(Source::Path(path.into())),
            Item::Held(Held::File { name, bytes }) => {
                Ok(Source::Bytes { name: name.clone(), bytes: bytes.clone() })
            }
            Item::Held(Held::Games(database)) => {
                self.require_read_as_asked(database)?;
                Ok(database.selection().source())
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

/// `option` is the one that gave them, for the message.
pub(crate) fn parse_conditions(option: &str, texts: &[String]) -> Result<Vec<Condition>, Error> {
    let parsed = texts.iter().map(|text| {
        let condition = with_shape_files(text).and_then(|text| text.parse());
        condition.map_err(Error::in_option(&format!("{option} {text}")))
    });
    parsed.collect()
}
