use moveweave_rules::{Date, TimeOfDay};

use super::date_order::{DateInterpretations, DayMonthYearOrders, full_year};
use super::digit_runs::{DigitRun, digit_runs, without_time};
use super::values::to_half_width;
use crate::skip::quoted;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// The Japanese eras, each with the year before its first year.
const ERAS: [(&str, u32); 5] =
    [("明治", 1867), ("大正", 1911), ("昭和", 1925), ("平成", 1988), ("令和", 2018)];

/// Returns the first day that a record's header names, as far as it is certain.
pub fn date(text: &str) -> Option<Date> {
    date_in(text, DayMonthYearOrders::default())
}

/// Returns the date in a table's cell, given the orders of day, month and year in its column.
pub fn date_in(text: &str, orders: DayMonthYearOrders) -> Option<Date> {
    if let Some(date) = standard_date(text.as_bytes()) {
        return date;
    }
    if is_before_year_one(text) {
        return None;
    }
    // The first year of an era has a name in place of its number.
    let text = to_half_width(text).replace("元年", "1年");
    let mut parts = without_time(digit_runs(&text));
    let first = parts.next()?;
    if let Some((_, base)) =
        ERAS.iter().find(|(era, _)| text.trim_start().starts_with(era) && first.digits <= 2)
    {
        return year_first(DigitRun { value: base + first.value, ..first }, parts);
    }
    if first.digits == 8 {
        let (year, month) = (first.value / 10_000, first.value / 100 % 100);
        // A date with the year last, such as `12052003`, must not be read as the year 1205.
        return Date::new(year, month, first.value % 100).filter(|_| year >= 1000 && month <= 12);
    }
    let (second, third) = (parts.clone().next(), parts.clone().nth(1));
    let is_numeric = first.digits == 4 && second.is_some() && joins(first.after);
    if !is_numeric && let Some(month) = named_month(&text) {
        let Some(year) = digit_runs(&text).find(|number| number.digits == 4) else {
            // Spreadsheets write `5-Apr-20`, and `Apr-20` for a month.
            let is_month = text.trim_start().starts_with(char::is_alphabetic) && text.contains('-');
            let (day, year) = match second {
                Some(year) => (first.value, year),
                None => (0, Some(first).filter(|_| is_month)?),
            };
            return Date::new(full_year(year.value, year.digits)?, month, day);
        };
        let day = [Some(first), second].into_iter().flatten().find(|day| day.digits <= 2);
        return Date::new(year.value, month, day.map_or(0, |day| day.value));
    }
    if let Some(readings) = DateInterpretations::of(&text) {
        return readings.date(orders);
    }
    match (first.digits, second, third) {
        (3 | 4, ..)
            if !first.after.starts_with('s')
                && (first.digits == 4 || !first.after.starts_with('?')) =>
        {
            year_first(first, parts)
        }
        (1 | 2, Some(year), _) if year.digits == 4 => {
            Date::new(year.value, if joins(first.after) { first.value } else { 0 }, 0)
        }
        (1 | 2, Some(second), Some(year)) if year.digits == 4 => {
            year_last(first, second, year.value)
        }
        _ => None,
    }
}

/// Parses the common forms `2003.04.05` and `2003.??.??` quickly. The outer `None` means neither.
fn standard_date(text: &[u8]) -> Option<Option<Date>> {
    let [a, b, c, d, b'.' | b'-', e, f, b'.' | b'-', g, h] = *text else { return None };
    let number = |digits: &[u8]| match digits {
        [b'?', b'?'] | [b'?', b'?', b'?', b'?'] => Some(0),
        _ => digits.iter().try_fold(0, |n, digit| Some(n * 10 + char::from(*digit).to_digit(10)?)),
    };
    Some(Date::new(number(&[a, b, c, d])?, number(&[e, f])?, number(&[g, h])?))
}

/// Returns whether a separator joins the parts of one date. A `,` or `..` starts another date.
fn joins(separator: &str) -> bool {
    matches!(separator.trim(), "" | "-" | "." | "/" | "_" | "–" | "年" | "月" | "년" | "월")
}

fn year_first<'a>(
    year: DigitRun<'a>,
    mut rest: impl Iterator<Item = DigitRun<'a>>,
) -> Option<Date> {
    let month = rest.next().filter(|month| joins(year.after) && month.digits <= 2);
    let day =
        rest.next().filter(|day| month.is_some_and(|month| joins(month.after)) && day.digits <= 2);
    Date::new(year.value, month.map_or(0, |month| month.value), day.map_or(0, |day| day.value))
}

/// Returns the year, and the month if it is certain, of an impossible date such as `31/02/2003`.
fn year_last(first: DigitRun<'_>, second: DigitRun<'_>, year: u32) -> Option<Date> {
    let month = match (first.value, second.value) {
        (month, 13..) | (13.., month) => month,
        (_, month) if first.after.trim() == "." => month,
        _ => 0,
    };
    Date::new(year, month, 0)
}

/// Returns whether `text` is a date before the year 1, so that `-500` is not read as 500.
fn is_before_year_one(text: &str) -> bool {
    let has_minus = text.trim_start().strip_prefix(['-', '−']);
    has_minus.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || ["BC", "B.C", "公元前", "紀元前"].iter().any(|era| text.contains(era))
}

/// Returns a warning if `date`, which was parsed from `text`, is less precise than the text.
pub fn date_doubt(text: &str, date: Option<Date>) -> Option<String> {
    if date.is_some_and(|date| date.month().is_some()) || standard_date(text.as_bytes()).is_some() {
        return None;
    }
    let problem = match () {
        () if is_before_year_one(text) && date.is_none() => "lies before the year 1",
        () if DateInterpretations::of(&to_half_width(text)).is_none() => return None,
        () if date.is_some() => "may have the day or the month first; write dates as 2003-04-05",
        () => "may have the day, the month or the year first; write dates as 2003-04-05",
    };
    Some(format!("the date {} {problem}", quoted(text.as_bytes())))
}

/// Returns whether `text` means `date` in some order of day, month and year.
pub fn may_be_date(text: &str, date: Date) -> bool {
    DateInterpretations::of(text).is_some_and(|readings| readings.includes(date))
}

fn named_month(text: &str) -> Option<u32> {
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() >= 3);
    let month = words
        .map(str::to_ascii_lowercase)
        .find_map(|word| MONTHS.iter().position(|month| month.starts_with(&word)));
    month.map(|index| index as u32 + 1)
}

/// Parses the first `hours:minutes` in `text`, with its seconds if it has any.
pub fn time(text: &str) -> Option<TimeOfDay> {
    if !text.contains(':') {
        return None;
    }
    let mut parts = digit_runs(text).skip_while(|number| number.after != ":" || number.digits > 2);
    let (hour, minute) = (parts.next()?, parts.next()?);
    let second = parts.next().filter(|_| minute.after == ":");
    let hour = match half_of_day(text, second.unwrap_or(minute).after) {
        Some(start) if hour.value <= 12 => start + hour.value % 12,
        _ => hour.value,
    };
    TimeOfDay::new(hour, minute.value, second.map_or(0, |second| second.value))
}

/// Returns 0 for a.m. and 12 for p.m. `after` is the part of `text` that follows the time's digits.
fn half_of_day(text: &str, after: &str) -> Option<u32> {
    if text.bytes().all(|byte| byte <= b':') {
        return None;
    }
    let text = text.to_ascii_lowercase().replace(". m", "m").replace('.', "");
    let has_word =
        |wanted: &str| text.split(|c: char| !c.is_alphabetic()).any(|word| word == wanted);
    let halves =
        [(0, "am", ["上午", "午前", "오전", "凌晨"]), (12, "pm", ["下午", "午後", "오후", "晚上"])];
    let half = halves.into_iter().find(|(_, latin, others)| {
        has_word(latin)
            || after.trim().eq_ignore_ascii_case(&latin[..1])
            || others.iter().any(|word| text.contains(word))
    });
    half.map(|(start, ..)| start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn date_spellings() {
        for (text, expected) in [
            ("5 April 2003", "2003-04-05"),
            ("April 5th, 2003", "2003-04-05"),
            ("Sat Apr 5 18:30:00 2003", "2003-04-05"),
            ("2003-Apr-05", "2003-04-05"),
            ("Sept. 2003", "2003-09"),
            ("Sept 2003 10:15", "2003-09"),
            ("05.04.2003", "2003-04-05"),
            ("25/04/2003", "2003-04-25"),
            ("04/25/2003", "2003-04-25"),
            ("04/05/2003", "2003"),
            ("20030405 [10:00]", "2003-04-05"),
            ("2003. 4. 5", "2003-04-05"),
            ("２００３年４月５日", "2003-04-05"),
            ("2003년 4월 5일", "2003-04-05"),
            ("平成15年4月5日", "2003-04-05"),
            ("平成元年4月5日", "1989-04-05"),
            ("2003-04,05", "2003-04"),
            ("2003-04..06", "2003-04"),
            ("2003-04 10:15", "2003-04"),
            ("2003.??.05", "2003"),
            ("1998-1999", "1998"),
            ("ca. 1700", "1700"),
            ("2000.02.31", "2000-02"),
            ("31/02/2000", "2000-02"),
            ("5-Apr-20", "2020-04-05"),
            ("Apr 5, 98", "1998-04-05"),
            ("Apr-20", "2020-04"),
            ("96-05-06", "1996-05-06"),
            ("4/5/03", "2003"),
        ] {
            assert_eq!(
                date(text).map(|date| date.to_string()).as_deref(),
                Some(expected),
                "{text}"
            );
        }
        for text in [
            "",
            "19??.??.??",
            "199?.??.??",
            "????.04.05",
            "1700s",
            "0000.00.00",
            "03.04.05",
            "-500",
            "-0500-04-05",
            "500 BC",
            "1-Jan",
            "12052003",
            "Not played",
        ] {
            assert_eq!(date(text), None, "{text}");
        }
    }

    #[test]
    fn time_spellings() {
        for (text, expected) in [
            ("2003-04-05T18:30:07.000Z", "18:30:07"),
            ("6:30 PM", "18:30:00"),
            ("6:30:07\u{202f}p. m.", "18:30:07"),
            ("12:30 P.M.", "12:30:00"),
            ("6:30:07.123 PM", "18:30:07"),
            ("PM 6:30", "18:30:00"),
            ("6:30p", "18:30:00"),
            ("12:30am", "00:30:00"),
            ("下午 6:30", "18:30:00"),
            ("18:30 Amsterdam", "18:30:00"),
            ("20150607 [20:10]", "20:10:00"),
        ] {
            assert_eq!(time(text).unwrap().to_string(), expected);
        }
        assert_eq!(time("??:??:??"), None);
    }
}
