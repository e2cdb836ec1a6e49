use crate::names::fold;

/// Text to match whole, whatever its case and accents, with `*` for any run of characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextPattern {
    /// For each alternative, the folded text before, between and after its stars.
    alternatives: Vec<Vec<String>>,
}

impl TextPattern {
    /// `A|B` matches `A` or `B`, and also a text that has the bar itself.
    pub fn new(pattern: &str) -> Self {
        let parts = pattern.split('|').filter(|_| pattern.contains('|'));
        let split = |text: &str| fold(text.trim()).split('*').map(String::from).collect();
        Self { alternatives: parts.chain([pattern]).map(split).collect() }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matches_folded(&fold(text))
    }

    pub(crate) fn matches_folded(&self, text: &str) -> bool {
        self.alternatives.iter().any(|parts| {
            let [start, middle @ .., end] = &parts[..] else { return text == parts[0] };
            let inner = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
            inner.is_some_and(|inner| has_in_order(inner, middle))
        })
    }
}

fn has_in_order(mut text: &str, parts: &[String]) -> bool {
    for part in parts {
        let Some((_, rest)) = text.split_once(part) else { return false };
        text = rest;
    }
    true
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
        assert_eq!(TextPattern::new(pattern).matches(text), expected, "{pattern} {text}");
    }
}
