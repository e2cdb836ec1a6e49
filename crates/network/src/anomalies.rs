//! Games that do not look real.

use foldhash::HashMap;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameStore;
use rayon::prelude::*;

use crate::communities::Occurrence;
use crate::{Network, Node, NodeTotals, Spectrum, Trace, Trap};

/// Links are compared with others at the same stage of the game, in bins of this many moves.
const STAGE_MOVES: usize = 10;
const STAGES: usize = 40;
/// An eigenvector whose main nodes are joined by no more links than this rests on a few games.
const HANDFUL: u64 = 10;

/// A game's links, judged by all the other games.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verdict {
    pub game: u32,
    pub links: usize,
    /// The larger of the two below.
    pub score: f64,
    /// In standard deviations among games of its length: how rare its patterns are, and how
    /// little each follows from the move before.
    pub rarity: f64,
    pub disorder: f64,
    /// The mean of minus log2 of each link's chance.
    pub bits_a_link: f64,
}

/// One link's surprise, in bits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surprise {
    /// The index of the move that the link ends on.
    pub index: u16,
    /// Of its target, whatever came before.
    pub rarity: f64,
    /// What knowing the source adds to that; negative where the source made it likelier.
    pub disorder: f64,
}

/// The chance of each link under a network, without the game being judged.
pub struct Judge<'a> {
    network: &'a Network,
    totals: &'a [NodeTotals],
    links: f64,
    targets: f64,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network, totals: &'a [NodeTotals]) -> Self {
        let targets = totals.iter().filter(|node| node.in_links > 0).count() as f64;
        Self { network, totals, links: network.links.total() as f64, targets }
    }

    /// For a game that the network counted.
    pub fn surprises(&self, trace: &Trace) -> Vec<Surprise> {
        let mut own = HashMap::<(Node, Node), u64>::with_capacity_and_hasher(
            trace.links.len(),
            Default::default(),
        );
        trace.node_links().for_each(|link| *own.entry(link).or_default() += 1);
        // For each node, the game's own share of its totals.
        let mut shares = HashMap::<Node, NodeTotals>::with_capacity_and_hasher(
            trace.links.len(),
            Default::default(),
        );
        let in_all = self.network.links.count_each(&own.keys().copied().collect::<Vec<_>>());
        for ((&(source, target), count), in_all) in own.iter_mut().zip(in_all) {
            let others = in_all - *count;
            shares.entry(target).or_default().in_links += *count;
            let share = shares.entry(source).or_default();
            share.out_links += std::mem::replace(count, others);
            share.out_degree += u32::from(others == 0);
        }
        let judge = |((source, target), &(_, index)): ((Node, Node), &(u16, u16))| {
            let (from, to) = (self.totals[source as usize], self.totals[target as usize]);
            let anywhere = ((to.in_links - shares[&target].in_links) as f64 + 0.5)
                / (self.links - trace.links.len() as f64 + 0.5 * self.targets);
            // Witten and Bell's smoothing: a source with many different sequels expects more new ones.
            let novelty = f64::from(from.out_degree - shares[&source].out_degree) + 1.0;
            let here = (own[&(source, target)] as f64 + novelty * anywhere)
                / ((from.out_links - shares[&source].out_links) as f64 + novelty);
            Surprise { index, rarity: -anywhere.log2(), disorder: (anywhere / here).log2() }
        };
        trace.node_links().zip(&trace.links).map(judge).collect()
    }

    /// Every game with a link, worst first.
    pub fn verdicts(
        &self,
        store: &GameStore,
        progress: &Progress,
    ) -> Result<Vec<Verdict>, Cancelled> {
        progress.step("judging games", 0, None)?;
        // For each stage that a game has: its links, and their two sums.
        let sums = |trace: &mut Trace, game: u32| {
            progress.check()?;
            trace.follow_stored(&self.network.definition, store, game);
            let mut stages = vec![[0.0f32; 3]; (trace.nodes.len() / STAGE_MOVES + 1).min(STAGES)];
            for Surprise { index, rarity, disorder } in self.surprises(trace) {
                let stage = &mut stages[(usize::from(index) / STAGE_MOVES).min(STAGES - 1)];
                *stage = [stage[0] + 1.0, stage[1] + rarity as f32, stage[2] + disorder as f32];
            }
            Ok(stages)
        };
        let games: Vec<Vec<[f32; 3]>> = store
            .all()
            .into_par_iter()
            .map_init(Trace::default, sums)
            .collect::<Result<_, Cancelled>>()?;
        let mut usual = [[0.0f64; 3]; STAGES];
        games
            .iter()
            .flat_map(|stages| stages.iter().enumerate())
            .for_each(|(stage, sums)| (0..3).for_each(|i| usual[stage][i] += f64::from(sums[i])));
        let total = |stages: &[[f32; 3]], i: usize| {
            stages.iter().map(|sums| f64::from(sums[i])).sum::<f64>()
        };
        let judged: Vec<(u32, &Vec<[f32; 3]>)> =
            (0..).zip(&games).filter(|(_, stages)| total(stages, 0) > 0.0).collect();
        let [rarity, disorder] = [1, 2].map(|i| {
            let expected = |stages: &[[f32; 3]]| {
                stages
                    .iter()
                    .zip(&usual)
                    .map(|(own, all)| f64::from(own[0]) * all[i] / all[0].max(1.0))
                    .sum::<f64>()
            };
            standardised(
                &judged
                    .iter()
                    .map(|(_, stages)| {
                        (total(stages, 0), (total(stages, i) - expected(stages)) / total(stages, 0))
                    })
                    .collect::<Vec<_>>(),
            )
        });
        let verdict = |(place, &(game, stages)): (usize, &(u32, &Vec<[f32; 3]>))| {
            let (rarity, disorder, links) = (rarity[place], disorder[place], total(stages, 0));
            Verdict {
                game,
                links: links as usize,
                score: rarity.max(disorder),
                rarity,
                disorder,
                bits_a_link: (total(stages, 1) + total(stages, 2)) / links,
            }
        };
        let mut verdicts: Vec<_> = judged.iter().enumerate().map(verdict).collect();
        verdicts.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(verdicts)
    }
}

/// Each game's mean excess, in standard deviations for its number of links.
///
/// The variance is `a + b / links`: games truly differ, and short ones scatter by chance too. The
/// fit ignores the furthest games, so that fakes do not widen the scale that exposes them.
fn standardised(games: &[(f64, f64)]) -> Vec<f64> {
    let start = games.iter().map(|(_, excess)| excess * excess).sum::<f64>() / games.len() as f64;
    let (mut a, mut b) = (start.max(1e-12), 10.0 * start);
    for _ in 0..20 {
        let mut sums = [0.0; 5];
        for &(links, excess) in games {
            let (x, variance) = (links.recip(), a + b / links);
            let (y, weight) = ((excess * excess).min(9.0 * variance), variance.powi(-2));
            sums.iter_mut()
                .zip([1.0, x, x * x, y, x * y])
                .for_each(|(sum, term)| *sum += weight * term);
        }
        let [n, x, xx, y, xy] = sums;
        b = Some((n * xy - x * y) / (n * xx - x * x))
            .filter(|b| b.is_finite())
            .unwrap_or(0.0)
            .min(y / x)
            .max(0.0);
        a = ((y - b * x) / n).max(1e-12);
    }
    games.iter().map(|(links, excess)| excess / (a + b / links).sqrt()).collect()
}

/// A link of some game on which a trap or an eigenvector rests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Culprit {
    /// Such as `trap of G` or `eigenvector 7 of G*`.
    pub cause: String,
    pub at: Occurrence,
    pub link: (Node, Node),
}

/// Traces traps, and eigenvectors that rest on a handful of links, back to their games.
pub fn culprits(
    network: &Network,
    store: &GameStore,
    traps: &[Trap],
    spectra: &[&Spectrum],
) -> Vec<Culprit> {
    let among = |nodes: &[Node]| -> Vec<(Node, Node, u64)> {
        let pairs = nodes.iter().flat_map(|&source| {
            nodes.iter().map(move |&target| (source, target, network.links.count(source, target)))
        });
        pairs.filter(|link| link.2 > 0).collect()
    };
    let mut causes = HashMap::<(Node, Node), Vec<String>>::default();
    let mut blame = |links: Vec<(Node, Node, u64)>, cause: String| {
        links
            .into_iter()
            .for_each(|link| causes.entry((link.0, link.1)).or_default().push(cause.clone()))
    };
    traps.iter().for_each(|trap| {
        blame(among(&trap.nodes), format!("trap of {}", if trap.dual { "G*" } else { "G" }))
    });
    for spectrum in spectra {
        for (number, pair) in (1..)
            .zip(&spectrum.pairs)
            .skip(1)
            .filter(|(_, pair)| pair.value.im >= 0.0 && pair.value.norm() > 1e-6)
        {
            let main: Vec<Node> = pair
                .largest
                .iter()
                .take_while(|(_, x)| x.norm() >= 0.25 * pair.largest[0].1.norm())
                .map(|component| component.0)
                .collect();
            let links = among(&main);
            if links.iter().map(|link| link.2).sum::<u64>() <= HANDFUL {
                blame(links, format!("eigenvector {number} of {}", spectrum.matrix_name()));
            }
        }
    }
    let find = |trace: &mut Trace, game: u32| {
        trace.follow_stored(&network.definition, store, game);
        let blamed = trace
            .node_links()
            .zip(&trace.links)
            .filter_map(|(link, &(index, _))| Some((link, index, causes.get(&link)?)));
        blamed
            .flat_map(|(link, index, causes)| {
                causes.iter().map(move |cause| Culprit {
                    cause: cause.clone(),
                    at: Occurrence { game, index },
                    link,
                })
            })
            .collect::<Vec<_>>()
    };
    let games = if causes.is_empty() { Vec::new() } else { store.all() };
    games.into_par_iter().map_init(Trace::default, find).flatten_iter().collect()
}
