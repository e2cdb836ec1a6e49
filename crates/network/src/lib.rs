//! Networks of moves: patterns, links, and what can be learnt from them.
//!
//! Start with [`NetworkDefinition`], which says what is counted. A [`GameTrace`] turns one game into nodes of
//! a [`Catalogue`] and links between them, and [`count_selection`] adds those up to a [`Network`]. Its
//! [`LinkGraph`] is the Google matrix, which gives [`Rankings`] and a [`Spectrum`]. The public modules
//! are analyses built on these.

pub mod anomalies;
mod catalogue;
pub mod communities;
pub mod compare;
mod counter;
mod definition;
mod google;
mod links;
mod network;
mod occurrences;
mod ranking;
mod sequels;
mod spectrum;
mod trace;
mod traps;

pub use catalogue::{Catalogue, ChessCatalogue, ChessMove, GoCatalogue, Node, Pattern};
pub use counter::{NetworkCounter, NetworkTotal, count_selection};
pub use definition::{MovesBy, NetworkDefinition, Phase};
pub use google::{Google, LinkGraph, RandomSurfer};
pub use links::{Link, Links};
pub use network::{Distributions, Network, NodeTotals};
pub use occurrences::occurrences;
pub use ranking::{RankStatistics, Rankings, falling, places, rank_correlation};
pub use spectrum::{Eigenpair, Spectrum};
pub use trace::{GameTrace, NO_NODE};
pub use traps::Trap;
