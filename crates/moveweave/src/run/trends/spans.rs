//! Selects the two spans of games that `--before` and `--after` describe.

use moveweave_analysis::trends::{BeforeAfter, GamesInDateRange};
use moveweave_store::condition::{Condition, ConditionFilter};
use moveweave_store::{GameId, Selection};

use crate::{Error, TrendsOptions};

/// The parsed value of `--before` or `--after`.
pub(super) struct DateSpanOption {
    /// The option with its value, for messages.
    written: String,
    dates: String,
    condition: Condition,
}

pub(super) fn parse(options: &TrendsOptions) -> Result<Option<BeforeAfter<DateSpanOption>>, Error> {
    match (&options.before, &options.after) {
        (None, None) => Ok(None),
        (Some(before), Some(after)) => Ok(Some(BeforeAfter {
            before: DateSpanOption::parse("before", before)?,
            after: DateSpanOption::parse("after", after)?,
        })),
        _ => Err(Error::usage(
            "`before` and `after` must be given together, as in `before=1990..1999` \
             `after=2001..2015`",
        )),
    }
}

pub(super) fn select(
    spans: &BeforeAfter<DateSpanOption>,
    selection: &Selection,
) -> Result<BeforeAfter<GamesInDateRange>, Error> {
    let before = spans.before.select(selection)?;
    let after = spans.after.select(selection)?;

    let date = |game: &GameId| selection.game(*game).facts().date;
    let last_before = before.games.iter().filter_map(date).max();
    let first_after = after.games.iter().filter_map(date).min();
    if first_after <= last_before {
        let BeforeAfter { before, after } = spans;
        let problem = format!("{} must end before {} starts", before.written, after.written);
        return Err(Error::usage(problem));
    }
    Ok(BeforeAfter { before, after })
}

impl DateSpanOption {
    fn parse(option: &str, dates: &str) -> Result<Self, Error> {
        let written = format!("`{option}={dates}`");
        let dates = dates.trim().trim_start_matches("date=");
        let condition = Condition::with_one_value("date", dates).map_err(|problem| {
            Error::usage(format!("{written}: {problem}; write a range such as 1990..1999"))
        })?;
        Ok(Self { written, dates: dates.into(), condition })
    }

    fn select(&self, selection: &Selection) -> Result<GamesInDateRange, Error> {
        let mut filter = ConditionFilter::new(std::slice::from_ref(&self.condition));
        let mut games = selection.ids().to_vec();
        games.retain(|&game| filter.matches(&selection.game(game)));
        if games.is_empty() {
            return Err(Error::input(format!(
                "no selected game has a date within {}",
                self.written
            )));
        }
        Ok(GamesInDateRange { name: self.dates.clone(), games })
    }
}
