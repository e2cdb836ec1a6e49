//! Networks whose nodes are patterns of moves, and the analyses of those networks.
//!
//! Start with [`NetworkDefinition`], which says what is counted. [`GameNodesAndLinks`] turns one
//! game into nodes of a [`PatternCatalogue`] and links between them, and [`count_selection`] adds
//! up many games to a [`Network`]. [`LinkMatrices`] holds the network as matrices, which give
//! [`Rankings`] and a [`Spectrum`]. The public modules are further analyses of a network.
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
mod labelled;
mod leading;
mod links;
mod network;
mod occurrences;
mod pattern;
mod ranking;
mod replies;
mod spectrum;
mod trace;

pub use catalogue::{
    ChessMovePattern, ChessPatternCatalogue, GoPatternCatalogue, NodeCatalogue, NodeLabels,
    PatternCatalogue,
};
pub use counter::{NodeAndLinkCounter, SharedLinkCounts, count_selection};
pub use definition::{MovesBy, NetworkDefinition, Phase};
pub use google::{GoogleMarkovChain, LinkMatrices, RandomSurferTrap, SurferSettings};
pub use leading::{LeadingLink, LeadingPattern, LeadingPatterns};
pub use links::{Link, LinkCounts};
pub use network::{Network, NetworkDistributions, NodeLinkTotals};
pub use occurrences::{last_occurrences, occurrences};
pub use pattern::{NO_NODE, Node, Pattern};
pub use ranking::{PageRankStatistics, Rankings, falling, places, rank_correlation};
pub use spectrum::{Eigenpair, Spectrum};
pub use trace::GameNodesAndLinks;
