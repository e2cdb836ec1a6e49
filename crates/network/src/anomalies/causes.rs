//! Traces traps, and eigenvectors that rest on a handful of links, back to their games.

use foldhash::HashMap;
use moveweave_store::Selection;
use rayon::prelude::*;

use crate::communities::MoveOccurrence;
use crate::{Eigenpair, GameNodesAndLinks, Link, Network, Node, Spectrum};

/// The most links between an eigenvector's main nodes for the eigenvector to count as an anomaly.
const MOST_LINKS: u64 = 10;
/// The least ratio of a main node's component to the largest component of its eigenvector.
const MAIN_SHARE: f64 = 0.25;

/// A trap or an eigenvector of G (with `dual`, of G*) that is caused by only a few links.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TrapOrEigenvector {
    Trap {
        dual: bool,
    },
    /// An eigenvector, numbered from 1.
    Eigenvector {
        number: usize,
        dual: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AnomalyCausingLink {
    pub cause: TrapOrEigenvector,
    /// The move that the link starts from.
    pub at: MoveOccurrence,
    pub source: Node,
    pub target: Node,
}

type CausesByLink = HashMap<(Node, Node), Vec<TrapOrEigenvector>>;

pub(super) fn trace_to_games(
    network: &Network,
    selection: &Selection,
    spectra: &[&Spectrum],
) -> Vec<AnomalyCausingLink> {
    let causes = causes_by_link(network, spectra);
    if causes.is_empty() {
        return Vec::new();
    }

    let games = selection.ids().par_iter().copied();
    let by_game = games.map_init(GameNodesAndLinks::default, |trace, game| {
        trace.trace_stored(&network.definition, selection, game);
        let mut traced = Vec::new();
        for ((source, target), &(index, _)) in trace.node_links().zip(&trace.links) {
            let at = MoveOccurrence { game, index };
            for &cause in causes.get(&(source, target)).into_iter().flatten() {
                traced.push(AnomalyCausingLink { cause, at, source, target });
            }
        }
        traced
    });
    by_game.flatten_iter().collect()
}

/// Returns the anomalies that each link helps to cause, traps before eigenvectors.
fn causes_by_link(network: &Network, spectra: &[&Spectrum]) -> CausesByLink {
    let mut causes = CausesByLink::default();
    let mut add = |links: Vec<Link>, cause| {
        for link in links {
            causes.entry((link.source, link.target)).or_default().push(cause);
        }
    };
    for trap in spectra.iter().flat_map(|spectrum| &spectrum.traps) {
        add(links_among(network, &trap.nodes), TrapOrEigenvector::Trap { dual: trap.dual });
    }

    for spectrum in spectra {
        for (number, pair) in (1..).zip(&spectrum.pairs) {
            if !pair.can_show_group(number) {
                continue;
            }
            let links = links_among(network, &main_nodes(pair));
            if links.iter().map(|link| link.count).sum::<u64>() <= MOST_LINKS {
                add(links, TrapOrEigenvector::Eigenvector { number, dual: spectrum.dual });
            }
        }
    }
    causes
}

fn main_nodes(pair: &Eigenpair) -> Vec<Node> {
    let Some((_, largest)) = pair.largest.first() else { return Vec::new() };
    let least = MAIN_SHARE * largest.norm();

    let main = pair.largest.iter().take_while(|(_, component)| component.norm() >= least);
    main.map(|&(node, _)| node).collect()
}

fn links_among(network: &Network, nodes: &[Node]) -> Vec<Link> {
    let mut links = Vec::new();
    for &source in nodes {
        for &target in nodes {
            let count = network.links.count(source, target);
            if count > 0 {
                links.push(Link { source, target, count });
            }
        }
    }
    links
}
