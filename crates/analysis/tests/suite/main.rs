//! The tests of the analyses, on made-up games whose truth is known.

mod coverage;
mod growth;
mod plans;
mod trends;
