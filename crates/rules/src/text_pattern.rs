/// Text to match whole, in any case, with `*` for any run of characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextPattern {
    /// The text before, between and after its stars, in lower case.
    parts: Vec<String>,
}

impl TextPattern {
    pub fn new(pattern: &str) -> Self {
        Self { parts: pattern.trim().to_lowercase().split('*').map(String::from).collect() }
    }

    pub fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let [start, middle @ .., end] = &self.parts[..] else { return text == self.parts[0] };
        let inner = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        inner.is_some_and(|inner| has_in_order(inner, middle))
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
    ] {
        assert_eq!(TextPattern::new(pattern).matches(text), expected, "{pattern} {text}");
    }
}
