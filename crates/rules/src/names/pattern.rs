use super::fold;

/// A pattern that matches a whole text, ignoring case and accents, with `*` for any characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WildcardPattern {
    /// The folded pieces of text before, between and after the stars of each alternative.
    alternatives: Vec<Vec<String>>,
}

impl WildcardPattern {
    /// Parses a pattern. `A|B` matches `A` or `B`, and also the literal text `A|B`.
    pub fn new(pattern: &str) -> Self {
        let parts = pattern.split('|').filter(|_| pattern.contains('|'));
        let split = |text: &str| fold(text.trim()).split('*').map(String::from).collect();
        Self { alternatives: parts.chain([pattern]).map(split).collect() }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matches_folded(&fold(text))
    }

    /// Tests a text that [`fold`] has returned.
    pub fn matches_folded(&self, text: &str) -> bool {
        self.alternatives.iter().any(|parts| {
            let [start, middle @ .., end] = &parts[..] else { return text == parts[0] };
            let inner = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
            inner.is_some_and(|inner| has_in_order(inner, middle))
        })
    }
}

fn has_in_order(text: &str, parts: &[String]) -> bool {
    parts.iter().try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn stars_match_any_run() {
    for (pattern, text, expected) in [
        ("go seigen", "Go Seigen", true),
        ("Go", "Go Seigen", false),
        ("*/2016*", "kgs/2016-01/a.sgf", true),
        ("a*b*c", "acbc", true),
        ("a*b*c", "acc", false),
        ("ab*ba", "aba", false),
        ("JÖRG*", "jörg l.", true),
        ("Erable, Zoe", "E\u{301}rable, Zoé", true),
        ("Ash | Birch", "birch", true),
        ("Ash|Birch", "Ash|Birch", true),
    ] {
        assert_eq!(WildcardPattern::new(pattern).matches(text), expected, "{pattern} {text}");
    }
}
