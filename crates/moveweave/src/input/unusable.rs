//! Explains why an input gave no usable games.

use std::path::Path;

use moveweave_report::features::reading::warnings_on_conditions;
use moveweave_report::words::count;
use moveweave_store::ReadCounts;

use crate::{Error, Input};

const NO_RECORD: &str = "it holds no game record. moveweave reads SGF, GIB, NGF, UGF and PGN, and \
    tables (CSV, JSON, Parquet) with a column 'moves' or 'movetext', also \
    inside archives. Pass `moves_column` if the column has another name, \
    `sequences` for other tokens, or `links` for a graph";

impl Input {
    /// Fails unless some game was selected.
    pub(crate) fn require_games(&self, counts: &ReadCounts) -> Result<(), Error> {
        if counts.selected > 0 { Ok(()) } else { Err(self.no_usable_games(counts)) }
    }

    /// Fails if the input has no games. Conditions that match nothing are no error, just as in
    /// grep.
    pub(crate) fn require_some_game(&self, counts: &ReadCounts) -> Result<(), Error> {
        if counts.games > 0 { Ok(()) } else { Err(self.no_usable_games(counts)) }
    }

    pub(crate) fn no_usable_games(&self, counts: &ReadCounts) -> Error {
        self.no_games_like("the other input", counts)
    }

    /// Returns the error for an input without usable games. `other` names what the games had to
    /// match in kind, such as "the model".
    pub(super) fn no_games_like(&self, other: &str, counts: &ReadCounts) -> Error {
        let cause = if counts.games > 0 {
            let unmet = self.unmet_conditions(other, counts);
            [vec![unmet], warnings_on_conditions(&counts.remarks)].concat().join("; ")
        } else {
            self.why_no_games(counts)
        };
        let record = if self.sequences.is_some() { "sequence" } else { "usable game" };
        Error::input(format!("no {record} in {}: {cause}", self.names()))
    }

    fn unmet_conditions(&self, other: &str, counts: &ReadCounts) -> String {
        let games = count(counts.games, "game");
        let conditions = self.as_file_input().conditions;
        let Some(kind) = self.kind else {
            return format!(
                "it has {games}, but none meets `where={}`",
                conditions.join("` `where=")
            );
        };
        let met: String =
            conditions.iter().map(|text| format!(" and meets `where={text}`")).collect();
        format!("it has {games}, but none that is {kind} like {other}{met}")
    }

    fn why_no_games(&self, counts: &ReadCounts) -> String {
        if let Some(skip) = &counts.first_skip {
            format!("every game was skipped, the first at {skip}")
        } else if let Some(damage) = counts.damage.first() {
            damage.to_string()
        } else if !self.paths.is_empty() && self.paths.iter().all(|path| is_empty_file(path)) {
            "the file is empty".into()
        } else if counts.files > 0 {
            "it has a header and no rows".into()
        } else if counts.other_files == 0 {
            "there are no files in it".into()
        } else if self.sequences.is_some() {
            let column = self.moves_column.as_deref().unwrap_or("tokens");
            format!(
                "it is not plain text, or it is a table without a column '{column}'; name the \
                 column of tokens with `moves_column`"
            )
        } else if let Some(column) = &self.moves_column {
            format!("it holds no game record, and no table with moves in a column '{column}'")
        } else {
            NO_RECORD.into()
        }
    }
}

fn is_empty_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0)
}
