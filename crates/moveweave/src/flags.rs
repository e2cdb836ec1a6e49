//! Spells the options that a message names as command-line flags.
//!
//! The library writes an option as `` `moves_column` ``, or with a value as `` `order=year` ``,
//! which suits Rust and Python. The command line, and a page that quotes one, show flags.

/// Returns `message` with a flag for each option that it names and that `is_option` knows.
pub(crate) fn with_flags(message: &str, is_option: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('`') {
        text += before;
        let quoted = after.split_once('`').and_then(|(quoted, later)| {
            let (name, value) = quoted.split_once('=').unwrap_or((quoted, ""));
            let space = if quoted.contains('=') { " " } else { "" };
            is_option(name).then(|| (format!("--{}{space}{value}", name.replace('_', "-")), later))
        });
        let (piece, later) = quoted.unwrap_or(("`".into(), after));
        text += &piece;
        rest = later;
    }
    text + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_known_options_become_flags() {
        let message = "it`s `where=rank=7d` and `burn_in`, not `merge` or `";
        let spelt = super::with_flags(message, |name| ["where", "burn_in"].contains(&name));
        assert_eq!(spelt, "it`s --where rank=7d and --burn-in, not `merge` or `");
    }
}
