//! Matches the name of an opening as a user types it.

use deunicode::deunicode;
use moveweave_rules::WildcardPattern;

use super::{NamedOpening, openings};

/// Returns a test of an opening's whole name, with `*` for any text, that ignores case and accents.
pub(super) fn fits(text: &str) -> impl Fn(&NamedOpening) -> bool {
    let pattern = WildcardPattern::new(&deunicode(text));
    move |opening| pattern.matches(&deunicode(opening.name))
}

/// Returns the error for an unknown name, which suggests a name that contains the text.
pub(super) fn no_such_name(text: &str) -> String {
    let longest_word = text.split([' ', '*', ':', ',']).max_by_key(|word| word.len());
    for part in [text.trim_matches('*'), longest_word.unwrap_or_default()] {
        let wider = format!("*{part}*");
        let is_fitting = fits(&wider);
        let fitting = openings::all().iter().filter(|opening| is_fitting(opening));
        if let Some(shortest) = fitting.min_by_key(|opening| opening.name.len()) {
            return format!("no opening is named '{text}'; '{wider}' matches '{}'", shortest.name);
        }
    }
    format!("no opening is named '{text}'; use Lichess's names, with * to match any text")
}

/// Warns that a family's name, such as Ruy Lopez, misses the many games that reach a variation.
pub(super) fn advice(text: &str) -> Option<String> {
    let has_variations = |mark| openings::all().iter().any(fits(&format!("{text}{mark}*")));
    (!text.ends_with('*') && [':', ','].into_iter().any(has_variations)).then(|| {
        format!(
            "'{text}' leaves out the games that reach a named variation; write '{text}*' to \
             include them"
        )
    })
}
