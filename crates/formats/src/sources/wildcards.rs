//! Expansion of paths such as `*.pgn`, which Windows shells and other programs pass on unexpanded.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, glob_with};

/// Replaces each path that has `*` or `?` with the files that match it, sorted by name.
///
/// A path that exists, or that matches nothing, stays as it is.
pub fn expand_wildcards(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().flat_map(|path| matches(&path).unwrap_or_else(|| vec![path])).collect()
}

fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    let text = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists())?;
    // Brackets are common in the names of downloads, and mean nothing to the shells of Windows.
    let pattern = Pattern::escape(text).replace("[*]", "*").replace("[?]", "?");
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // A path that cannot be listed is kept, so that reading it reports the reason.
    let found = glob_with(&pattern, options).ok()?;
    let found: Vec<_> = found.map(|it| it.unwrap_or_else(|error| error.path().into())).collect();
    (!found.is_empty()).then_some(found)
}
