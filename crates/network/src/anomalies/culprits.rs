//! Traces traps, and eigenvectors that rest on a handful of links, back to their games.

use foldhash::HashMap;
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use crate::communities::Occurrence;
use crate::{Eigenpair, GameTrace, Network, Node, Spectrum};

/// An eigenvector whose main nodes are joined by no more links than this rests on a few games.
const HANDFUL: u64 = 10;
/// A main node's component is at least this share of the largest.
const MAIN_SHARE: f64 = 0.25;

/// Something of G, or with `dual` of G*, that rests on a few links.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MatrixAnomaly {
    Trap {
        dual: bool,
    },
    /// Numbered from 1.
    Eigenvector {
        number: usize,
        dual: bool,
    },
}

/// A link of some game on which a trap or an eigenvector rests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TracedLink {
    pub cause: MatrixAnomaly,
    /// The move that the link starts from.
    pub at: Occurrence,
    pub source: Node,
    pub target: Node,
}

type CausesByLink = HashMap<(Node, Node), Vec<MatrixAnomaly>>;

pub(super) fn trace_back(
    network: &Network,
    selection: &Selection,
    spectra: &[&Spectrum],
) -> Vec<TracedLink> {
    let causes = causes_by_link(network, spectra);
    if causes.is_empty() {
        return Vec::new();
    }

    let games = selection.ids().par_iter().copied();
    let by_game = games.map_init(GameTrace::default, |trace, game| {
        trace.follow_stored(&network.definition, selection, game);
        culprits_in(game, trace, &causes)
    });
    by_game.flatten_iter().collect()
}

fn culprits_in(game: GameId, trace: &GameTrace, causes: &CausesByLink) -> Vec<TracedLink> {
    let mut culprits = Vec::new();
    for ((source, target), &(index, _)) in trace.node_links().zip(&trace.links) {
        let Some(causes) = causes.get(&(source, target)) else { continue };
        for &cause in causes {
            culprits.push(TracedLink { cause, at: Occurrence { game, index }, source, target });
        }
    }
    culprits
}

/// A link's traps come before its eigenvectors.
fn causes_by_link(network: &Network, spectra: &[&Spectrum]) -> CausesByLink {
    let mut causes = CausesByLink::default();
    for trap in spectra.iter().flat_map(|spectrum| &spectrum.traps) {
        let links = links_among(network, &trap.nodes);
        blame(&mut causes, &links, MatrixAnomaly::Trap { dual: trap.dual });
    }

    for spectrum in spectra {
        for (number, pair) in (1..).zip(&spectrum.pairs) {
            if !crate::communities::is_telling(number, pair) {
                continue;
            }
            let links = links_among(network, &main_nodes(pair));
            if links.iter().map(|link| link.count).sum::<u64>() <= HANDFUL {
                blame(
                    &mut causes,
                    &links,
                    MatrixAnomaly::Eigenvector { number, dual: spectrum.dual },
                );
            }
        }
    }
    causes
}

fn blame(causes: &mut CausesByLink, links: &[CountedLink], cause: MatrixAnomaly) {
    for link in links {
        causes.entry((link.source, link.target)).or_default().push(cause);
    }
}

fn main_nodes(pair: &Eigenpair) -> Vec<Node> {
    let Some((_, largest)) = pair.largest.first() else { return Vec::new() };
    let least = MAIN_SHARE * largest.norm();

    let main = pair.largest.iter().take_while(|(_, component)| component.norm() >= least);
    main.map(|&(node, _)| node).collect()
}

struct CountedLink {
    source: Node,
    target: Node,
    count: u64,
}

fn links_among(network: &Network, nodes: &[Node]) -> Vec<CountedLink> {
    let mut links = Vec::new();
    for &source in nodes {
        for &target in nodes {
            let count = network.links.count(source, target);
            if count > 0 {
                links.push(CountedLink { source, target, count });
            }
        }
    }
    links
}
