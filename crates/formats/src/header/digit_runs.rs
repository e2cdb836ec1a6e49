//! Splits the text of a date or a time into its runs of digits.

/// A run of digits in a date or a time, with the text up to the next run.
#[derive(Clone, Copy)]
pub struct DigitRun<'a> {
    pub value: u32,
    pub digits: usize,
    pub after: &'a str,
}

pub fn digit_runs(text: &str) -> impl Iterator<Item = DigitRun<'_>> + Clone {
    let mut rest = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    std::iter::from_fn(move || {
        let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
        let (number, tail) = rest.split_at(digits);
        let (after, next) =
            tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        rest = next;
        (digits > 0).then(|| DigitRun { value: number.parse().unwrap_or(u32::MAX), digits, after })
    })
}

/// Filters out the runs of digits that belong to a time of day, such as `18:30`.
pub fn without_time<'a>(
    digit_runs: impl Iterator<Item = DigitRun<'a>> + Clone,
) -> impl Iterator<Item = DigitRun<'a>> + Clone {
    let mut in_time = false;
    digit_runs.filter(move |number| {
        let follows_colon =
            std::mem::replace(&mut in_time, number.after == ":" && number.digits <= 2);
        !follows_colon && !in_time
    })
}
