//! `network` on a cluster. Each share of the input is counted alone, and the networks are summed.

use std::collections::BTreeMap;

use moveweave_network::Network;
use moveweave_rules::GameKind;

use super::repeats::{self, ShareResult};
use super::{ClusterMessage, Request, decode, encode, total_counts};
use crate::bindings::CommandResult;
use crate::run::network::outcome;
use crate::{DefinitionOptions, Error, NetworkOptions};

type NetworksByKind = BTreeMap<GameKind, Network>;

/// Counts a network for each kind of game in one share of the input.
pub fn read(request: &Request, copies: &[&[u8]], shards: usize) -> Result<ShareResult, Error> {
    let options: DefinitionOptions = request.options()?;
    let input = request.input()?;
    repeats::read(request, copies, shards, |reader| {
        let (networks, counts) = input.count_stream(&options, reader.clone())?;
        Ok((encode(&networks)?, counts))
    })
}

/// Adds up the encoded networks of several shares.
pub fn merge(parts: &[&[u8]]) -> Result<ClusterMessage, Error> {
    let mut sum = NetworksByKind::new();
    for part in parts {
        for (kind, network) in decode::<NetworksByKind>(part)? {
            sum.entry(kind)
                .or_insert_with(|| Network::empty(network.definition.clone()))
                .add(network);
        }
    }
    encode(&sum)
}

/// Makes the result from the summed networks. `repeats` counts the duplicates found across shares.
pub fn finish(
    request: &Request,
    read_counts: &[&[u8]],
    repeats: u64,
    sum: &[u8],
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let options: NetworkOptions = request.options()?;
    let counts = total_counts(request, read_counts, repeats)?;
    let network = input.commonest_network(&options.definition, decode(sum)?, &counts)?;
    request.deliver(outcome(&input, &options, network)?)
}
