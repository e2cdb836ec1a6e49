//! One module for each feature, with all the text, tables and figures of its result.
//!
//! A feature's `present` returns its typed summary with its printed text and its tables, and its
//! `section` makes its findings and its part of a page.

pub mod anomalies;
pub mod clean;
pub mod communities;
pub mod compare;
pub mod evaluate;
pub mod games;
pub mod growth;
pub mod import;
pub mod info;
pub mod moves;
pub mod network;
mod novelties;
pub mod player;
pub mod player_errors;
pub mod players;
pub mod predict;
pub mod priors;
pub mod rank;
pub mod reading;
pub mod review;
pub mod search;
pub mod spectrum;
pub mod tree;
pub mod trends;
