//! What each command prints and tabulates: one module a result, whose `present` makes its
//! [`Presentation`](crate::Presentation).

pub mod anomalies;
pub mod book;
pub mod clean;
pub mod columns;
pub mod communities;
pub mod compare;
pub mod games;
pub mod graphml;
pub mod growth;
pub mod import;
pub mod info;
pub mod network;
pub mod npy;
pub mod per_move;
pub mod player;
pub mod player_errors;
pub mod players;
pub mod predict;
pub mod priors;
pub mod rank;
pub mod reading;
pub mod search;
pub mod spectrum;
pub mod tree;
pub mod trends;
