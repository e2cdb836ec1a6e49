//! Saying why an input gave no games.

use std::path::Path;

use moveweave_report::features::reading::warnings_on_conditions;
use moveweave_report::words::count;
use moveweave_store::ReadCounts;

use crate::{Error, Input};

const NO_RECORD: &str = "it holds no game record; moveweave reads SGF, GIB, NGF, UGF and PGN, and \
                         tables (CSV, JSON, Parquet) with a column 'moves' or 'movetext', plain or \
                         in archives; if the column has another name, give it with `moves_column`";

impl Input {
    /// Fails unless some game was selected.
    pub(crate) fn require_games(&self, tally: &ReadCounts) -> Result<(), Error> {
        if tally.selected > 0 { Ok(()) } else { Err(self.nothing_usable(tally)) }
    }

    pub(crate) fn nothing_usable(&self, tally: &ReadCounts) -> Error {
        self.nothing_like("the other input", tally)
    }

    /// `other` is what the games must be of one kind with, if anything.
    pub(super) fn nothing_like(&self, other: &str, tally: &ReadCounts) -> Error {
        let cause = if tally.games > 0 {
            self.why_none_selected(other, tally)
        } else {
            self.why_no_games(tally)
        };
        Error::input(format!("no usable game in {}: {cause}", self.names()))
    }

    fn why_none_selected(&self, other: &str, tally: &ReadCounts) -> String {
        let cause = self.unmet_conditions(other, tally);
        [vec![cause], warnings_on_conditions(&tally.remarks)].concat().join("; ")
    }

    fn unmet_conditions(&self, other: &str, tally: &ReadCounts) -> String {
        let games = count(tally.games, "game");
        let conditions = self.spelt_out().conditions;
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

    fn why_no_games(&self, tally: &ReadCounts) -> String {
        if let Some(skip) = &tally.first_skip {
            format!("every game was skipped, the first at {skip}")
        } else if let Some(damage) = tally.damage.first() {
            damage.to_string()
        } else if !self.paths.is_empty() && self.paths.iter().all(|path| is_empty_file(path)) {
            "the file is empty".into()
        } else if tally.files > 0 {
            "it has a header and no rows".into()
        } else if tally.other_files == 0 {
            "there are no files in it".into()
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
