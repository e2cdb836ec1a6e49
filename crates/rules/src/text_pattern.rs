/// Text to match whole, in any case, with `*` for any run of characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextPattern(String);

impl TextPattern {
    pub fn new(pattern: &str) -> Self {
        Self(pattern.trim().to_lowercase())
    }

    pub fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let Some((start, rest)) = self.0.split_once('*') else { return text == self.0 };
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
        inner
            .and_then(|inner| {
                middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))
            })
            .is_some()
    }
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
