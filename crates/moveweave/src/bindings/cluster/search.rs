//! Each share is searched as it is read. Only the games that have a hit go to the client.

use moveweave_analysis::stream::{SearchFold, SearchPart, SearchTotal};
use moveweave_store::GameSource;
use moveweave_store::search::Query;

use super::repeats::{self, Share};
use super::{Request, decode, encode, total};
use crate::bindings::CommandResult;
use crate::input::parse_query;
use crate::run::search::{outcome, streamed_hits};
use crate::{Error, SearchOptions};

/// Refuses what cannot be sought, before any file is read.
pub fn check(request: &Request) -> Result<(), Error> {
    query(request).map(drop)
}

pub fn read(request: &Request, copies: &[&[u8]], shards: usize) -> Result<Share, Error> {
    let query = query(request)?;
    repeats::read(request, copies, shards, |reader| {
        let source = GameSource::Files(reader.clone());
        let mut all = Vec::new();
        let tally = source.fold(&SearchFold(&query), &mut |part| {
            all.push(part);
            Ok(())
        })?;
        Ok((encode(&all)?, tally))
    })
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    shares: &[&[u8]],
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let options: SearchOptions = request.options()?;
    let query = query(request)?;
    let tally = total(request, tallies, repeats)?;

    let mut sum = SearchTotal::default();
    for share in shares {
        decode::<Vec<SearchPart>>(share)?.into_iter().for_each(|part| sum.add(part));
    }
    request.deliver(|| {
        let (hits, reading) = input.run(|| streamed_hits(&input, &query, sum, &tally))?;
        Ok(outcome(&input, &options, hits, &reading))
    })
}

fn query(request: &Request) -> Result<Query, Error> {
    let options: SearchOptions = request.options()?;
    parse_query(&options.conditions, &*request.input()?.aliases_in_force()?)
}
