//! The steps of a command that runs on a cluster. Each step is a pure function of its arguments, so
//! a scheduler may run it again, and steps exchange only bytes.
//!
//! The input is cut into shares: runs of consecutive files. A share's request lists only its files.
//! An indexed corpus is cut into runs of games instead, whose copies are marked already.

pub mod evaluate;
pub mod import;
pub mod indexed;
pub mod lines;
pub mod moves;
pub mod network;
pub mod repeats;
pub mod search;

use std::path::PathBuf;

use moveweave_formats::sources::files_on_disk;
use moveweave_store::ReadCounts;
use moveweave_store::condition::{require_suited, with_shape_files};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Request;
use crate::input::ReadPurpose;
use crate::{Error, ErrorKind, VERSION};

/// The bytes that one step on a cluster passes to another.
pub type ClusterMessage = Vec<u8>;

fn encode(value: &impl Serialize) -> Result<ClusterMessage, Error> {
    postcard::to_stdvec(&(VERSION, value))
        .map_err(|error| Error::new(ErrorKind::Io, error.to_string()))
}

/// Makes a message by putting the program's version before bytes that are already encoded.
fn with_version(payload: Vec<u8>) -> Result<ClusterMessage, Error> {
    Ok([encode(&())?, payload].concat())
}

fn payload_of(message: &[u8]) -> Result<&[u8], Error> {
    let parts = postcard::take_from_bytes::<&str>(message).ok().filter(|head| head.0 == VERSION);
    parts.map(|(_, payload)| payload).ok_or_else(other_version)
}

fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(payload_of(message)?).map_err(|_| other_version())
}

fn other_version() -> Error {
    Error::usage(format!(
        "moveweave {VERSION} cannot read what another machine sent; install the same version on \
         every machine"
    ))
}

/// Returns the files of a request's inputs, in the order in which one process would read them.
pub fn files(request: &Request) -> Result<Vec<PathBuf>, Error> {
    let input = request.input()?;
    input.reader(ReadPurpose::Analysis)?;
    Ok(files_on_disk(&input.paths, request.required_output().ok().as_deref())?)
}

/// Replaces each shape file in a condition with its contents, as workers may not see the file.
pub fn self_contained(condition: &str) -> Result<String, Error> {
    with_shape_files(condition).map_err(Error::in_option(condition))
}

/// Adds up the read counts of all shares, in order. `repeats` is the number of duplicates that were
/// found across shares, which the read counts do not include.
fn total_counts(
    request: &Request,
    read_counts: &[&[u8]],
    repeats: u64,
) -> Result<ReadCounts, Error> {
    let mut total_counts = ReadCounts::default();
    total_counts.repeats = repeats;
    for counts in read_counts {
        total_counts.append(decode(counts)?)?;
    }
    // Only all shares together show whether a condition suits some kind of game.
    let conditions = request.input()?.reader(ReadPurpose::Analysis)?.conditions;
    let kinds = Vec::from_iter(total_counts.remarks.kinds.iter().copied());
    require_suited(&conditions, &kinds).map_err(Error::usage)?;
    Ok(total_counts)
}
