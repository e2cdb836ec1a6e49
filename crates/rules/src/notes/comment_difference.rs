//! Finds what a comment adds to others, however each program has broken them into lines.

use super::{CommentPart, comment_parts};

/// Returns `comment` without the commands and the text that the `known` comments have already, or
/// `None` if nothing is left.
pub fn what_is_new<'a>(comment: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut commands = Vec::new();
    let mut lines = Vec::new();
    for part in known.flat_map(comment_parts) {
        match part {
            CommentPart::Prose(text) => {
                lines.extend(text.lines().map(words).filter(|it| !it.is_empty()))
            }
            CommentPart::Command { .. } => commands.push(words(&part.to_string()).concat()),
        }
    }

    let parts = Vec::from_iter(comment_parts(comment));
    let new = Vec::from_iter(parts.iter().filter_map(|&part| match part {
        CommentPart::Prose(text) => {
            Some(after_known_text(text, &lines)).filter(|it| !it.is_empty()).map(CommentPart::Prose)
        }
        CommentPart::Command { .. } => {
            (!commands.contains(&words(&part.to_string()).concat())).then_some(part)
        }
    }));

    if new == parts {
        return Some(comment.into());
    }
    new.iter().map(ToString::to_string).reduce(|all, next| all + " " + &next)
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// Removes from the start of `text` each run of whole known lines. If the rest is how some known
/// line begins, nothing is left. A word in the middle of a line proves nothing: `not good` does not
/// contain the comment `good`.
fn after_known_text<'a>(mut text: &'a str, lines: &[Vec<&str>]) -> &'a str {
    loop {
        let own = words(text);
        let mut longest = 0;
        for first in 0..lines.len() {
            let mut matched = 0;
            for line in &lines[first..] {
                if line.starts_with(&own[matched..]) {
                    return "";
                }
                if !own[matched..].starts_with(line) {
                    break;
                }
                matched += line.len();
            }
            longest = longest.max(matched);
        }

        if longest == 0 {
            return text;
        }
        for word in &own[..longest] {
            text = text[word.len()..].trim_start();
        }
    }
}

#[test]
fn only_what_is_new_is_left() {
    for (known, comment, new) in [
        (&["A long\ncomment"][..], "A long comment", None),
        (&["Good.", "Best by test."], "Good. Best\nby test.", None),
        (&["Good. Best by test."], "Good.", None),
        (&["a: hi\nb: gl\n"], "a: hi\nb: gl\nc: see\nhere", Some("c: see\nhere")),
        (&["[%eval \n0.3] not good"], "[%eval 0.3] good [%clk 0:01]", Some("good [%clk 0:01]")),
        (&["one"], " two  ", Some(" two  ")),
    ] {
        assert_eq!(what_is_new(comment, known.iter().copied()).as_deref(), new, "{comment}");
    }
}
