//! Formats gains for text and tables. A gain is a score less what ratings and colour predict.

use moveweave_formats::table::ItemTableBuilder;
use moveweave_store::scores::Gain;

use crate::words::count;

/// A gain is shown only if at least one in this many of the finished games is rated.
const SPARSEST_RATED: u64 = 4;

pub(crate) const EXPLANATION: &str = "The gain is the score minus the score expected from the \
    players' ratings and colours, in the rated games. Its 95% \
    confidence interval allows for one player's games being \
    alike.";

/// Formats a share as a signed percentage, such as `−4.4%`.
fn signed(share: f64) -> String {
    format!("{:+.1}%", 100.0 * share).replace("-0.0", "+0.0").replace('-', "−")
}

/// Formats a gain with its interval, as in `−4.4% (−12.3% to +3.5%)`.
pub(crate) fn with_interval(value: f64, low: f64, high: f64) -> String {
    format!("{} ({} to {})", signed(value), signed(low), signed(high))
}

/// Returns the gain if enough of the `finished` games are rated for it to represent them.
pub fn if_representative(gain: Option<Gain>, finished: u64) -> Option<Gain> {
    gain.filter(|gain| SPARSEST_RATED * gain.games >= finished)
}

/// Formats a gain for a table cell or a label. Returns `None` if too few games are rated.
pub(crate) fn text(gain: Option<Gain>, finished: u64) -> Option<String> {
    let gain = if_representative(gain, finished)?;
    Some(match gain.low.zip(gain.high) {
        Some((low, high)) => with_interval(gain.value, low, high),
        None => format!("{} (mostly one player)", signed(gain.value)),
    })
}

/// Returns `caption`, followed by the explanation of gains if the figure shows any.
pub(crate) fn explained(caption: &str, has_gains: bool) -> String {
    if has_gains { format!("{caption} {EXPLANATION}") } else { caption.into() }
}

/// Says how `scorer` did in the `finished` games, where the plain score is `score`.
pub(crate) fn sentences(scorer: &str, score: f64, finished: u64, gain: Option<Gain>) -> String {
    let Some(gain) = if_representative(gain, finished) else {
        return format!(
            "{scorer} scores {:.1}% in {}. Too few of them are rated to separate the move's effect \
             from the players' strength.",
            100.0 * score,
            count(finished, "finished game"),
        );
    };
    let verdict = match gain.low.zip(gain.high) {
        None => {
            "One player has most of these games, so this says little about the move itself".into()
        }
        Some((low, high)) => format!(
            "The gain of {} {}",
            with_interval(gain.value, low, high),
            if gain.is_clear() { "is statistically significant" } else { "may be due to chance" },
        ),
    };
    format!(
        "{scorer} scores {:.1}% in {}, where ratings and colour predict {:.1}%. {verdict}.",
        100.0 * gain.score,
        count(gain.games, "rated game"),
        100.0 * gain.expected,
    )
}

/// Adds the three columns of a gain under these names.
pub(crate) fn with_named_gain<'a, T>(
    rows: ItemTableBuilder<'a, T>,
    [value, low, high]: [&str; 3],
    gain: impl Fn(&T) -> Option<Gain>,
) -> ItemTableBuilder<'a, T> {
    rows.field(value, |row| gain(row).map(|gain| gain.value))
        .field(low, |row| gain(row)?.low)
        .field(high, |row| gain(row)?.high)
}

/// Adds the columns of a gain, with its number of rated games and their expected score.
pub(crate) fn with_gain<'a, T>(
    rows: ItemTableBuilder<'a, T>,
    gain: impl Fn(&T) -> Option<Gain>,
) -> ItemTableBuilder<'a, T> {
    with_named_gain(rows, ["gain", "gain_low", "gain_high"], &gain)
        .field("rated_games", |row| gain(row).map_or(0, |gain| gain.games))
        .field("expected", |row| gain(row).map(|gain| gain.expected))
}
