//! Writes the opening book of `tree --book`.

use std::path::Path;

use moveweave_analysis::OpeningTreeAnalyses;
use moveweave_openings::polyglot;
use moveweave_report::features::tree::book;
use moveweave_rules::GameKind;

use crate::error::require;
use crate::output::{DraftOutcome, OverwriteGuard};
use crate::{Error, GameFormat, Input, TreeOptions, TreeSummary};

pub(super) struct OpeningBookFile<'a> {
    path: &'a Path,
    is_polyglot: bool,
}

impl<'a> OpeningBookFile<'a> {
    /// Chooses the format. Fails if the extension names a format that the games cannot have.
    pub fn at(path: &'a Path, kind: GameKind) -> Result<Self, Error> {
        let is_polyglot = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bin"));
        let format = if kind.is_chess() { GameFormat::Pgn } else { GameFormat::Sgf };
        let suits = match is_polyglot {
            true => kind == GameKind::Chess,
            false => GameFormat::by_extension(path).is_none_or(|named| named == format),
        };
        let name = path.display();
        require(
            !is_polyglot || kind != GameKind::Chess960,
            &format!("{name}: Polyglot books are for ordinary chess; end its name in .{format}"),
        )?;
        require(
            suits,
            &format!("{name}: a book of {kind} is {format}; end its name in .{format}"),
        )?;
        Ok(Self { path, is_polyglot })
    }

    pub fn write(
        &self,
        input: &Input,
        options: &TreeOptions,
        tree: &OpeningTreeAnalyses,
        draft: &mut DraftOutcome<TreeSummary>,
    ) -> Result<(), Error> {
        let target = OverwriteGuard::of(input, options).file(self.path)?;
        let TreeOptions { depth, min_games, .. } = *options;
        let lines = tree.lines();

        let (bytes, is_empty) = if self.is_polyglot {
            let bytes = polyglot::book(&lines.selection, depth, min_games);
            let is_empty = bytes.is_empty();
            (bytes, is_empty)
        } else {
            let sorted = tree.sorted();
            let text = book::text(lines, &sorted, depth, min_games);
            (text.into_bytes(), book::is_empty(lines, &sorted, min_games))
        };
        draft.named_file(self.path, target, |out| out.write_all(&bytes))?;
        if is_empty {
            draft.presentation.warn(book::emptiness_warning(min_games));
        }
        Ok(())
    }
}
