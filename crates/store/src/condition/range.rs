use moveweave_rules::Date;

use crate::condition::key::PlayerSides;

/// An inclusive range, either end of which may be open.
#[derive(Debug, Clone, PartialEq)]
pub struct ValueRange<T> {
    pub low: Option<T>,
    pub high: Option<T>,
}

impl<T: PartialOrd> ValueRange<T> {
    /// Parses `LOW..HIGH`, or one value, which is then both ends. A text that is neither may be
    /// `LOW-HIGH` or `LOW+`.
    pub fn parse(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let between = |low: &str, high: &str| {
            let [low, high] = [low, high].map(|end| Some(end.trim()).filter(|end| !end.is_empty()));
            Ok(Self { low: low.map(&read).transpose()?, high: high.map(&read).transpose()? })
        };
        if let Some((low, high)) = text.split_once("..") {
            return between(low, high);
        }
        between(text, text).or_else(|problem| {
            let at_dashes = text
                .match_indices(['-', '–'])
                .map(|(at, dash)| (&text[..at], &text[at + dash.len()..]));
            let closed = at_dashes.filter(|(_, high)| !high.trim().is_empty());
            let splits = closed.chain(text.strip_suffix('+').map(|low| (low, "")));
            let mut ranges = splits.filter_map(|(low, high)| between(low, high).ok());
            // A date has dashes of its own, so a range counts only if it is the one reading.
            let only = ranges.next().filter(|it| it.low.is_some() && ranges.next().is_none());
            only.ok_or(problem)
        })
    }

    /// Refuses a range that runs backwards. `text` is the range as it was written.
    pub fn ordered(self, text: &str) -> Result<Self, String> {
        match (&self.low, &self.high) {
            (Some(low), Some(high)) if low > high => {
                Err(format!("the range '{text}' is empty; put the lower end first"))
            }
            _ => Ok(self),
        }
    }

    /// Returns whether each of these sides has a value that lies in the range.
    #[inline]
    pub fn contains_each<V: Copy + Into<T>>(
        &self,
        sides: PlayerSides,
        values: [Option<V>; 2],
    ) -> bool {
        let mut values = sides.iter().map(|&side| values[side as usize]);
        values.all(|value| value.is_some_and(|value| self.contains(&value.into())))
    }

    #[inline]
    pub fn contains(&self, value: &T) -> bool {
        self.low.as_ref().is_none_or(|low| low <= value)
            && self.high.as_ref().is_none_or(|high| value <= high)
    }
}

/// Parses a whole number, or a range of whole numbers.
pub fn numbers(text: &str) -> Result<ValueRange<u32>, String> {
    ValueRange::parse(text, |end| {
        end.parse().map_err(|_| format!("'{end}' is not a whole number"))
    })?
    .ordered(text)
}

/// Parses a date or a range of dates, and returns its first and its last day.
pub fn days(text: &str) -> Result<ValueRange<Date>, String> {
    let read = |end: &str| match end.parse::<Date>()? {
        // Otherwise `06-2003` would be the range from the year 6 to 2003.
        date if date.year() < 100 && !text.contains("..") => {
            Err(format!("'{end}' does not start with a whole year, as 2003-04-05 does"))
        }
        date => Ok(date),
    };
    let ValueRange { low, high } = ValueRange::parse(text, read)?;
    ValueRange { low: low.map(Date::first_day), high: high.map(Date::last_day) }.ordered(text)
}

#[test]
fn a_range_may_be_typed_with_a_dash_or_a_plus() {
    assert_eq!(numbers("2000 – 2200"), numbers("2000..2200"));
    assert_eq!(numbers("2700+"), numbers("2700.."));
    assert_eq!(days("2000-2010"), days("2000..2010"));
    assert_eq!(days("2000-10"), days("2000-10..2000-10"));
    assert_eq!(days("2000-03-2010-05"), days("2000-03..2010-05"));
    for unclear in ["-5", "2700-", "+", "1-2-3", "2200-2000"] {
        assert!(numbers(unclear).is_err(), "{unclear}");
    }
}

#[test]
fn a_mistyped_date_is_not_read_as_a_range() {
    for wrong in ["2000-13", "2000-02-30", "06-2003", "05-06-2003", "5.6.2003-2010", "95-99"] {
        assert!(days(wrong).unwrap_err().contains("is not a date such as"), "{wrong}");
    }
    assert!(days("05-06-03").unwrap_err().contains("does not start with a whole year"));
    assert!(days("1..2003").is_ok());
}
