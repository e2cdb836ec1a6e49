//! Networks whose nodes are patterns of moves, and the analyses of those networks.
//!
//! Start with [`NetworkDefinition`], which says what is counted. A [`GameTrace`] turns one game
//! into nodes of a [`Catalogue`] and links between them, and [`count_selection`] adds up the traces
//! to a [`Network`]. A [`LinkGraph`] holds the network as a matrix, which gives [`Rankings`] and a
//! [`Spectrum`]. The public modules are further analyses of a network.
//!
//! G is the Google matrix of a network, and G* that of the network with its links reversed.
//! Throughout the crate, `dual` chooses G*.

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
mod pattern;
mod ranking;
mod replies;
mod spectrum;
mod trace;

pub use catalogue::{Catalogue, ChessCatalogue, ChessMove, GoCatalogue};
pub use counter::{NetworkCounter, NetworkTotal, count_selection};
pub use definition::{MovesBy, NetworkDefinition, Phase};
pub use google::{GoogleChain, LinkGraph, MatrixTrap, RandomSurfer};
pub use links::{Link, Links};
pub use network::{Distributions, Network, NodeTotals};
pub use occurrences::occurrences;
pub use pattern::{NO_NODE, Node, Pattern};
pub use ranking::{RankStatistics, Rankings, falling, places, rank_correlation};
pub use spectrum::{Eigenpair, Spectrum};
pub use trace::GameTrace;
