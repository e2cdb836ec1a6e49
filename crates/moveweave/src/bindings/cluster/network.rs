//! Each share counts its own networks, and they are added up.

use std::collections::BTreeMap;

use moveweave_network::Network;
use moveweave_rules::Kind;

use super::repeats::{self, Share};
use super::{Message, Request, decode, encode, total};
use crate::bindings::Results;
use crate::commands::network::{Counted, count_each_kind, outcome};
use crate::{DefinitionOptions, Error, NetworkOptions};

type Networks = BTreeMap<Kind, Network>;

pub fn read(request: &Request, earlier: &[&[u8]], shards: usize) -> Result<Share, Error> {
    let options: DefinitionOptions = request.options()?;
    let seed = request.input()?.seed;
    repeats::read(request, earlier, shards, |reader| count_each_kind(reader, &options, seed))
}

pub fn merge(parts: &[&[u8]]) -> Result<Message, Error> {
    let mut sum = Networks::new();
    for part in parts {
        for (kind, network) in decode::<Networks>(part)? {
            sum.entry(kind)
                .or_insert_with(|| Network::empty(network.definition.clone()))
                .add(network);
        }
    }
    encode(&sum)
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    sum: &[u8],
) -> Result<Results, Error> {
    let (input, options, mut tally) =
        (request.input()?, request.options::<NetworkOptions>()?, total(tallies)?);
    tally.repeats += repeats;
    request.deliver(|| {
        let counted =
            Counted::of_commonest_kind(&input, &options.definition, decode(sum)?, &tally)?;
        Ok(outcome(&input, &options, counted)?.untyped())
    })
}
