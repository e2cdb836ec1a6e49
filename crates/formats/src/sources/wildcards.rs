//! Paths such as `*.pgn`, which the shells of Windows and programs pass on as they are.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, glob_with};

/// Puts the files that match, sorted by name, in place of each path that has `*` or `?`.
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
    // What cannot be listed is kept, so that reading it says why.
    let found = glob_with(&pattern, options).ok()?;
    let found: Vec<_> = found.map(|it| it.unwrap_or_else(|error| error.path().into())).collect();
    (!found.is_empty()).then_some(found)
}
