//! Each share is imported into a corpus of its own, whose parts then join the real one in order.

use std::path::{Path, PathBuf};

use moveweave_records::Reader;
use moveweave_records::corpus::Importer;

use super::repeats::{self, Share};
use super::{Request, total};
use crate::Error;
use crate::bindings::Results;
use crate::commands::import::{self, add_all};

/// Refuses a folder that cannot become a corpus.
pub fn check(request: &Request) -> Result<(), Error> {
    Ok(Importer::check(&request.required_output()?)?)
}

/// A second attempt finds the parts that the first finished, and adds only the rest.
///
/// The client makes `staging`, so a task that outlives a failed import has nowhere to write.
pub fn stage(request: &Request, staging: &Path, shards: usize) -> Result<Share, Error> {
    repeats::read(request, &[], shards, |reader| {
        let reader = Reader { keep_repeats: true, one_kind: false, ..reader.clone() };
        let mut importer = Importer::open_existing(staging)?;
        let tally = add_all(&reader, &mut importer, staging)?;
        importer.finish().map_err(Error::at(staging))?;
        Ok(((), tally))
    })
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    staged: &[PathBuf],
) -> Result<Results, Error> {
    let (input, corpus, mut tally) =
        (request.input()?, request.required_output()?, total(tallies)?);
    tally.repeats += repeats;
    tally.selected = tally.matching;
    let mut importer = Importer::open(&corpus)?;
    importer.hold_parts = true;
    for (done, staging) in (0..).zip(staged) {
        input.progress.step("joining the parts", done, Some(staged.len() as u64))?;
        importer.adopt(staging)?;
    }
    import::finish(&input, &request.options()?, importer, &corpus, &tally).map(Results::of)
}
