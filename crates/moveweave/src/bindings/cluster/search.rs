//! Each share is searched as it is read. Only the games that have a hit go to the client.

use moveweave_database::stream::{Catch, Finds};

use super::repeats::{self, Share};
use super::{Request, decode, encode, total};
use crate::bindings::Results;
use crate::run::search::{hits_of_catch, outcome, query};
use crate::{Error, SearchOptions};

/// Refuses what cannot be sought, before any file is read.
pub fn check(request: &Request) -> Result<(), Error> {
    query(&request.input()?, &request.options::<SearchOptions>()?.conditions).map(drop)
}

pub fn read(request: &Request, copies: &[&[u8]], shards: usize) -> Result<Share, Error> {
    let query = query(&request.input()?, &request.options::<SearchOptions>()?.conditions)?;
    repeats::read(request, copies, shards, |reader| {
        let mut all = Vec::new();
        let tally = Finds::read(reader, &query, &mut |finds| all.push(finds))?;
        Ok((encode(&all)?, tally))
    })
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    shares: &[&[u8]],
) -> Result<Results, Error> {
    let input = request.input()?;
    let options: SearchOptions = request.options()?;
    let query = query(&input, &options.conditions)?;
    let tally = total(request, tallies, repeats)?;

    let mut catch = Catch::default();
    for share in shares {
        decode::<Vec<Finds>>(share)?.into_iter().for_each(|finds| catch.add(finds));
    }
    request.deliver(|| {
        let (hits, reading) = input.run(|| hits_of_catch(&input, &query, catch, &tally))?;
        Ok(outcome(&input, &options, hits, &reading))
    })
}
