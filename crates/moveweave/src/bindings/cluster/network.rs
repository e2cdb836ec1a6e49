//! `network` on a cluster. Each share of the input is counted alone, and the networks are summed.

use std::collections::BTreeMap;

use moveweave_network::{Network, count_selection};
use moveweave_rules::GameKind;
use moveweave_store::{GameSource, KeptDetail, ReadCounts};

use super::repeats::{self, ShareResult};
use super::{ClusterMessage, Request, decode, encode, total_counts};
use crate::bindings::CommandResult;
use crate::run::network::outcome;
use crate::{DefinitionOptions, Error, Input, NetworkOptions};

type NetworksByKind = BTreeMap<GameKind, Network>;

/// Counts a network for each kind of game in one share of the input.
pub fn read(request: &Request, copies: &[&[u8]], shards: usize) -> Result<ShareResult, Error> {
    let options: DefinitionOptions = request.options()?;
    let input = request.input()?;
    repeats::read(request, copies, shards, |games| {
        let (networks, counts) = match games {
            GameSource::Files(reader) => input.count_stream(&options, reader)?,
            share => count_indexed(&input, &options, &share)?,
        };
        Ok((encode(&networks)?, counts))
    })
}

fn count_indexed(
    input: &Input,
    options: &DefinitionOptions,
    share: &GameSource,
) -> Result<(NetworksByKind, ReadCounts), Error> {
    let (games, mut counts) = share.load(KeptDetail::Fields)?;
    counts.keep_input_files();
    if let Some(mover) = input.mover(options)?.filter(|_| counts.games > 0) {
        counts.remarks.sought_players.extend(games.store().player_names().seek(&[&mover]));
    }
    // The client reports options that do not suit the games.
    let Ok(definition) = input.definition(options, games.kind()) else {
        return Ok((NetworksByKind::new(), counts));
    };
    let network = count_selection(&definition, &games, games.ids(), &input.progress)?;
    Ok((NetworksByKind::from([(games.kind(), network)]), counts))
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
