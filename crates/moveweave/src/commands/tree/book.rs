//! The tree as one game with variations, most played first.

use std::path::Path;

use moveweave_openings::Lines;
use moveweave_report::results::book as view;
use moveweave_rules::Kind;
use moveweave_tree::Tree;

use super::{TreeOptions, TreeSummary};
use crate::options::require;
use crate::output::{Destinations, Draft, FileKind, head};
use crate::{Error, GameFormat, Input};

pub const FILE: FileKind = FileKind { name: "book", is_one: is_book };

pub fn write(
    path: &Path,
    input: &Input,
    options: &TreeOptions,
    lines: &Lines,
    tree: &Tree,
    draft: &mut Draft<TreeSummary>,
) -> Result<(), Error> {
    let (kind, name) = (lines.kind(), path.display());
    let format = if kind == Kind::Chess { GameFormat::Pgn } else { GameFormat::Sgf };
    require(
        GameFormat::by_extension(path).is_none_or(|named| named == format),
        &format!("{name}: a book of {kind} is {format}; end its name in .{format}"),
    )?;
    let target = Destinations::of(input, options).file(path, FILE)?;
    let book = view::text(lines, tree, options.depth, options.min_games);
    draft.named_file(path, target, |out| out.write_all(book.as_bytes()))?;
    draft.warnings.extend(view::warning_if_empty(lines, tree, options.min_games));
    Ok(())
}

/// A book looks like a file of games, and games may have been added to one.
fn is_book(path: &Path) -> bool {
    let start = head(path, 100);
    let Some(format) = view::format_of(&String::from_utf8_lossy(&start)) else { return false };
    std::fs::read(path).is_ok_and(|text| format.parse(&text, false).len() == 1)
}
