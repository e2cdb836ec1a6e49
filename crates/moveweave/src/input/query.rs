//! From the conditions of a search to its query.

use moveweave_report::features::reading::InputReport;
use moveweave_rules::GameKind;
use moveweave_rules::names::Aliases;
use moveweave_store::condition::Condition;
use moveweave_store::search::Query;

use super::aliases::parse_conditions;
use crate::Error;

pub(crate) fn parse_query(conditions: &[String], aliases: &Aliases) -> Result<Query, Error> {
    let conditions = parse_conditions("for", conditions, aliases)?;
    Condition::query_of_all(&conditions).map_err(Error::in_option("for"))
}

/// The reading's warnings say what other kinds of game there are, and how to choose them.
pub(crate) fn require_suited_query(
    query: &Query,
    kind: GameKind,
    reading: &InputReport,
) -> Result<(), Error> {
    let error =
        |problem| Error::input([vec![problem], reading.warnings.clone()].concat().join("; "));
    query.require_suited_to(kind).map_err(error)
}
