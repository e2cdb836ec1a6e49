//! What each command prints and tabulates: one module a result, whose `present` makes its
//! [`Presentation`](crate::Presentation).

pub mod anomalies;
pub mod columns;
pub mod communities;
pub mod compare;
pub mod graphml;
pub mod network;
pub mod npy;
pub mod per_move;
pub mod priors;
pub mod rank;
pub mod spectrum;
