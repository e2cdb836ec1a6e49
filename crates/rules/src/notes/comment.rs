//! Divides a PGN comment into its prose and its commands, such as `[%clk 0:03:00]`.

/// A piece of a comment, without the blanks around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommentPart<'a> {
    Prose(&'a str),
    Command { name: &'a str, argument: &'a str },
}

/// Returns the parts of a comment in order.
pub fn comment_parts(comment: &str) -> impl Iterator<Item = CommentPart<'_>> {
    let mut rest = comment.trim();
    std::iter::from_fn(move || {
        let (part, after) = match next_command(rest) {
            _ if rest.is_empty() => return None,
            Some((0, end)) => {
                let inside = &rest[2..end];
                let (name, argument) =
                    inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
                (CommentPart::Command { name, argument: argument.trim() }, end + 1)
            }
            Some((start, _)) => (CommentPart::Prose(rest[..start].trim_end()), start),
            None => (CommentPart::Prose(rest), rest.len()),
        };
        rest = rest[after..].trim_start();
        Some(part)
    })
}

/// Returns whether a comment has more than commands.
pub fn has_prose(comment: &str) -> bool {
    comment_parts(comment).any(|part| matches!(part, CommentPart::Prose(_)))
}

/// Returns the offsets of the two brackets of the first command.
fn next_command(text: &str) -> Option<(usize, usize)> {
    let start = text.find("[%")?;
    Some((start, start + text[start..].find(']')?))
}

impl std::fmt::Display for CommentPart<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Prose(text) => f.write_str(text),
            Self::Command { name, argument: "" } => write!(f, "[%{name}]"),
            Self::Command { name, argument } => write!(f, "[%{name} {argument}]"),
        }
    }
}

#[test]
fn commands_may_touch_prose_and_span_lines() {
    let parts = comment_parts("[%thmb][%eval \n+0.38]Equal, [1] says [%clk");
    let written: Vec<_> = parts.map(|part| part.to_string()).collect();
    assert_eq!(written, ["[%thmb]", "[%eval +0.38]", "Equal, [1] says [%clk"]);
}
