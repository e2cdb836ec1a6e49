use std::collections::BTreeMap;

use moveweave_network::Network;
use moveweave_records::{Reader, Tally};
use moveweave_rules::Kind;

use super::DefinitionOptions;
use crate::Error;

pub(crate) fn count_each_kind(
    reader: &Reader,
    options: &DefinitionOptions,
    seed: u64,
) -> Result<(BTreeMap<Kind, Network>, Tally), Error> {
    Ok(moveweave_database::count_each_kind(reader, |kind| options.resolve(kind, seed).ok())?)
}
