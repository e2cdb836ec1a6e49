//! PageRank and CheiRank.

use moveweave_network::{Network, Node, Pattern, Rankings, falling, places, rank_correlation};
use moveweave_numerics::Slope;

use super::network::slope_guides;
use super::{FEWEST_GAMES, go_paper, has_enough, how_to_read, noun, style_of};
use crate::plot::{Axis, Heat, Plot, Series};
use crate::words::{count, number, percent};
use crate::{Card, Figure, Finding, Section};

pub fn findings(network: &Network, rankings: &Rankings) -> Vec<Finding> {
    let (pattern, top) = (network.definition.pattern, network.commonest(1000));
    let correlation = rank_correlation(&top, &rankings.pagerank, &rankings.cheirank)
        .filter(|_| network.games >= FEWEST_GAMES);
    let finding = correlation.map(|correlation| {
        let verdict = if correlation > 0.7 { "mostly also" } else if correlation > 0.3 { "only in part" } else { "not" };
        let text = format!("The {}s that play leads to (PageRank) are {verdict} those it starts from (CheiRank): among the {} commonest, the two rankings correlate at {correlation:.2}.", noun(pattern), number(top.len()));
        if pattern == Pattern::Move { Finding::new(text) } else { Finding::new(text).beside("Go network paper: strongly but not exactly correlated.") }
    });
    finding.into_iter().collect()
}

/// The last network is the main one.
pub fn section(networks: &[(&Network, &Rankings)]) -> Section {
    let (main, rankings) = networks[networks.len() - 1];
    let (pattern, noun) = (main.definition.pattern, noun(main.definition.pattern));
    let mut section = Section::new("rank", "Rankings", findings(main, rankings));
    section.text(format!("Follow the links at random for a long time. PageRank is the share of that time spent on each {noun}, so it is high where many well-trodden sequences arrive. CheiRank follows the links backwards, and is high where they begin."));
    if !rankings.traps.is_empty() {
        let nodes: usize = rankings.traps.iter().map(|trap| trap.nodes.len()).sum();
        section.note(format!("The {pattern} network has {} of {} in all: rare {noun}s that link only to each other, and would otherwise absorb a whole ranking. The summary lists them.", count(rankings.traps.len(), "trap"), count(nodes, "node")));
    }
    if !has_enough(&mut section, main.games, FEWEST_GAMES, "rankings that mean anything") {
        return section;
    }
    let curves = networks.iter().flat_map(|(network, rankings)| {
        let pattern = network.definition.pattern;
        let curve = |name, values| {
            Series::by_rank(format!("{pattern}, {name}"), style_of(pattern), &falling(values))
        };
        [curve("PageRank", &rankings.pagerank), curve("CheiRank", &rankings.cheirank).dashed()]
    });
    let fits = networks.iter().map(|(network, rankings)| {
        (
            network.definition.pattern,
            Slope::of_ranks(&falling(&rankings.pagerank), network.last_fitted_rank()),
        )
    });
    // A ranking can be zero but for rounding, where no link leads back.
    let least = networks
        .iter()
        .map(|(network, _)| 0.001 / network.links.total().max(network.counts.len() as u64) as f64)
        .fold(1.0, f64::min);
    let plot = Plot::new(Axis::log("Rank"), Axis::log("PageRank or CheiRank").starting_at(least))
        .with(curves)
        .with(slope_guides(fits));
    let caption = format!(
        "Both fall as a power of the rank; the fits are to PageRank. A flat end is the {noun}s that no game has.{}",
        go_paper(pattern, "figure 4")
    );
    section.figure(Figure::plot(
        "ranking-distributions",
        "The two rankings by rank",
        caption,
        plot,
    ));
    let caption = format!(
        "Points off the diagonal are {noun}s that matter more, or less, than their frequency suggests.{}",
        go_paper(pattern, "figure 7")
    );
    section.figure(Figure::plot(
        "rankings-against-frequency",
        "The rankings against frequency",
        caption,
        against_frequency(main, rankings),
    ));
    for (network, rankings) in networks.iter().rev() {
        let pattern = network.definition.pattern;
        let caption = format!(
            "The narrower the band along the diagonal, the more the two rankings agree.{}",
            go_paper(pattern, "figure 5")
        );
        section.figure(Figure::plot(
            format!("pagerank-cheirank-{pattern}"),
            format!("CheiRank against PageRank ({pattern})"),
            caption,
            against_each_other(network, rankings),
        ));
    }
    for (name, values) in [("PageRank", &rankings.pagerank), ("CheiRank", &rankings.cheirank)] {
        let cards = places(values)
            .into_iter()
            .take(30)
            .map(|node| Card::of_node(pattern, node, [percent(values[node as usize])]));
        let caption = format!(
            "With their share of it. {}{}",
            how_to_read(pattern),
            go_paper(pattern, "figure 6")
        );
        section.figure(Figure::gallery(
            format!("top-{}", name.to_lowercase()),
            format!("The {noun}s with the highest {name}"),
            caption,
            cards,
        ));
    }
    section
}

/// Each node's rank, from 1.
fn ranks(order: &[Node], nodes: usize) -> Vec<f64> {
    let mut ranks = vec![f64::NAN; nodes];
    order.iter().enumerate().for_each(|(place, &node)| ranks[node as usize] = place as f64 + 1.0);
    ranks
}

fn against_each_other(network: &Network, rankings: &Rankings) -> Plot {
    let seen = network.commonest(usize::MAX);
    let shown = seen.len().clamp(1, 20_000) as f64;
    let [page, chei] =
        [&rankings.pagerank, &rankings.cheirank].map(|values| ranks(&places(values), values.len()));
    let points = seen
        .iter()
        .map(|&node| (page[node as usize] / shown, chei[node as usize] / shown))
        .filter(|&(x, y)| x <= 1.0 && y <= 1.0);
    let axis = |label| Axis::whole(label).between(0.0, shown);
    Plot::new(axis("Rank by PageRank, K"), axis("Rank by CheiRank, K*"))
        .square()
        .heat(Heat::of_points("Nodes in a cell", 90, points))
}

fn against_frequency(network: &Network, rankings: &Rankings) -> Plot {
    let top = network.commonest(1000);
    let series = [("PageRank", &rankings.pagerank), ("CheiRank", &rankings.cheirank)]
        .into_iter()
        .enumerate()
        .map(|(style, (name, values))| {
            let ranks = ranks(&places(values), values.len());
            Series::points(
                name,
                style,
                top.iter()
                    .enumerate()
                    .map(|(place, &node)| (place as f64 + 1.0, ranks[node as usize])),
            )
        });
    let diagonal = Series::guide("Same rank", [(1.0, 1.0), (1000.0, 1000.0)]);
    Plot::new(Axis::log("Rank by frequency"), Axis::log("Rank by PageRank or CheiRank"))
        .with(series)
        .with([diagonal])
}
