//! From `--before` and `--after` to two spans of games.

use moveweave_records::{Condition, Sieve};
use moveweave_rules::GameStore;
use moveweave_trends::{Span, Spans};

use crate::{Error, TrendsOptions};

pub(super) struct NamedSpans(Spans<NamedSpan>);

struct NamedSpan {
    /// The option with its value, for messages.
    written: String,
    dates: String,
    condition: Condition,
}

impl NamedSpans {
    pub fn parse(options: &TrendsOptions) -> Result<Option<Self>, Error> {
        match (&options.before, &options.after) {
            (None, None) => Ok(None),
            (Some(before), Some(after)) => Ok(Some(Self(Spans {
                before: NamedSpan::parse("--before", before)?,
                after: NamedSpan::parse("--after", after)?,
            }))),
            _ => Err(Error::usage(
                "--before and --after go together, as in --before 1990..1999 --after 2001..2015",
            )),
        }
    }

    pub fn among(&self, store: &GameStore) -> Result<Spans<Span>, Error> {
        let before = self.0.before.among(store)?;
        let after = self.0.after.among(store)?;

        let date = |game: &u32| store.view(*game).facts().date;
        let last_before = before.games.iter().filter_map(date).max();
        let first_after = after.games.iter().filter_map(date).min();
        if first_after <= last_before {
            let Spans { before, after } = &self.0;
            let problem = format!("{} must end before {} starts", before.written, after.written);
            return Err(Error::usage(problem));
        }
        Ok(Spans { before, after })
    }
}

impl NamedSpan {
    fn parse(option: &str, dates: &str) -> Result<Self, Error> {
        let written = format!("{option} {dates}");
        let dates = dates.trim().trim_start_matches("date=");
        let condition = Condition::with_one_value("date", dates).map_err(|problem| {
            Error::usage(format!("{written}: {problem}; a span is written as 1990..1999"))
        })?;
        Ok(Self { written, dates: dates.into(), condition })
    }

    fn among(&self, store: &GameStore) -> Result<Span, Error> {
        let mut sieve = Sieve::new(std::slice::from_ref(&self.condition));
        let mut games = store.all();
        games.retain(|&game| sieve.keeps(&store.view(game)));
        if games.is_empty() {
            return Err(Error::input(format!(
                "no selected game has a date within {}",
                self.written
            )));
        }
        Ok(Span { name: self.dates.clone(), games })
    }
}
