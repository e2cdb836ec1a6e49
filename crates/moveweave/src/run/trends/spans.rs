//! From `--before` and `--after` to two spans of games.

use moveweave_analysis::trends::{BeforeAfter, DateSpan};
use moveweave_store::condition::{Condition, ConditionFilter};
use moveweave_store::{GameId, Selection};

use crate::{Error, TrendsOptions};

pub(super) struct NamedSpans(BeforeAfter<NamedSpan>);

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
            (Some(before), Some(after)) => Ok(Some(Self(BeforeAfter {
                before: NamedSpan::parse("before", before)?,
                after: NamedSpan::parse("after", after)?,
            }))),
            _ => Err(Error::usage(
                "`before` and `after` go together, as in `before=1990..1999` `after=2001..2015`",
            )),
        }
    }

    pub fn among(&self, selection: &Selection) -> Result<BeforeAfter<DateSpan>, Error> {
        let before = self.0.before.among(selection)?;
        let after = self.0.after.among(selection)?;

        let date = |game: &GameId| selection.game(*game).facts().date;
        let last_before = before.games.iter().filter_map(date).max();
        let first_after = after.games.iter().filter_map(date).min();
        if first_after <= last_before {
            let BeforeAfter { before, after } = &self.0;
            let problem = format!("{} must end before {} starts", before.written, after.written);
            return Err(Error::usage(problem));
        }
        Ok(BeforeAfter { before, after })
    }
}

impl NamedSpan {
    fn parse(option: &str, dates: &str) -> Result<Self, Error> {
        let written = format!("`{option}={dates}`");
        let dates = dates.trim().trim_start_matches("date=");
        let condition = Condition::with_one_value("date", dates).map_err(|problem| {
            Error::usage(format!("{written}: {problem}; a span is written as 1990..1999"))
        })?;
        Ok(Self { written, dates: dates.into(), condition })
    }

    fn among(&self, selection: &Selection) -> Result<DateSpan, Error> {
        let mut filter = ConditionFilter::new(std::slice::from_ref(&self.condition));
        let mut games = selection.ids().to_vec();
        games.retain(|&game| filter.matches(&selection.game(game)));
        if games.is_empty() {
            return Err(Error::input(format!(
                "no selected game has a date within {}",
                self.written
            )));
        }
        Ok(DateSpan { name: self.dates.clone(), games })
    }
}
