//! Each share counts its own networks, and they are added up.

use std::collections::BTreeMap;

use moveweave_network::Network;
use moveweave_rules::GameKind;

use super::repeats::{self, Share};
use super::{Message, Request, decode, encode, total};
use crate::bindings::CommandResult;
use crate::run::network::outcome;
use crate::{DefinitionOptions, Error, NetworkOptions};

type Networks = BTreeMap<GameKind, Network>;

pub fn read(request: &Request, copies: &[&[u8]], shards: usize) -> Result<Share, Error> {
    let options: DefinitionOptions = request.options()?;
    let input = request.input()?;
    repeats::read(request, copies, shards, |reader| {
        let (networks, tally) = input.count_stream(&options, reader.clone())?;
        Ok((encode(&networks)?, tally))
    })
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
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let options: NetworkOptions = request.options()?;
    let tally = total(request, tallies, repeats)?;
    request.deliver(|| {
        outcome(
            &input,
            &options,
            input.commonest_network(&options.definition, decode(sum)?, &tally)?,
        )
    })
}
