//! The steps of a command that is spread over machines. Each is a pure function of its arguments,
//! so a scheduler may run it again, and what passes between them is bytes.
//!
//! The input is cut into shares of consecutive files. A share's request has only its own files.

pub mod import;
pub mod lines;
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
use crate::input::Purpose;
use crate::{Error, ErrorKind, VERSION};

pub type Message = Vec<u8>;

fn encode(value: &impl Serialize) -> Result<Message, Error> {
    postcard::to_stdvec(&(VERSION, value))
        .map_err(|error| Error::new(ErrorKind::Io, error.to_string()))
}

/// Makes a message of bytes that need no encoding.
fn with_version(payload: Vec<u8>) -> Result<Message, Error> {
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
        "another machine sent what moveweave {VERSION} cannot read; install one version on all"
    ))
}

fn decode_all<T: DeserializeOwned>(messages: &[&[u8]]) -> Result<Vec<T>, Error> {
    messages.iter().map(|message| decode(message)).collect()
}

/// The files of a request's inputs, in the order in which one process would read them.
pub fn files(request: &Request) -> Result<Vec<PathBuf>, Error> {
    let input = request.input()?;
    input.reader(Purpose::Analysis)?;
    Ok(files_on_disk(&input.paths, request.required_output().ok().as_deref())?)
}

/// A condition with the rows of each shape file in place of its name, which workers may not see.
pub fn self_contained(condition: &str) -> Result<String, Error> {
    with_shape_files(condition).map_err(Error::in_option(condition))
}

/// The tallies of all shares, in order, as one. `repeats` are those that the tallies do not know
/// of.
fn total(request: &Request, tallies: &[&[u8]], repeats: u64) -> Result<ReadCounts, Error> {
    let mut total = ReadCounts { repeats, ..ReadCounts::default() };
    for tally in tallies {
        total.append(decode(tally)?)?;
    }
    // Only all shares together show whether a condition suits some kind of game.
    let conditions = request.input()?.reader(Purpose::Analysis)?.conditions;
    let kinds = Vec::from_iter(total.remarks.kinds.iter().copied());
    require_suited(&conditions, &kinds).map_err(Error::usage)?;
    Ok(total)
}
