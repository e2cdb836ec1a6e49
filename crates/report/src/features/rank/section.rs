//! The findings and the page section on PageRank and CheiRank.

use moveweave_network::{
    Network, Pattern, RandomSurferTrap, Rankings, falling, places, rank_correlation,
};

use crate::captions::{
    FEWEST_GAMES, cite_go_paper, has_few_games, how_to_read, is_of_go, nodes_name, noun,
    require_games, style_of,
};
use crate::features::network::section::slope_guides;
use crate::plot::{HeatMap, Plot, PlotAxis, PlotSeries};
use crate::words::{count, number, percent};
use crate::{BoardCard, Figure, PageSection, ReportFinding};

/// The number of commonest nodes over which rankings are compared, also with frequency.
const COMPARED_NODES: usize = 1000;
const LEAST_UNSEEN_NOTED: f64 = 0.01;
const GALLERY_NODES: usize = 30;
/// The greatest rank that the heat map of CheiRank against PageRank shows.
const LAST_MAPPED_RANK: usize = 20_000;
const CELLS_A_SIDE: usize = 90;

pub fn findings(network: &Network, rankings: &Rankings) -> Vec<ReportFinding> {
    let pattern = network.definition.pattern;
    let commonest = network.commonest(COMPARED_NODES);
    let agreement = rank_correlation(&commonest, &rankings.pagerank, &rankings.cheirank)
        .filter(|_| !has_few_games(&network.definition, network.games))
        .map(|correlation| agreement_finding(pattern, commonest.len(), correlation));
    agreement.into_iter().chain(unseen_finding(network, rankings)).collect()
}

/// Says how much of PageRank lies on nodes that no game has, if that is enough to matter.
fn unseen_finding(network: &Network, rankings: &Rankings) -> Option<ReportFinding> {
    let unseen = rankings.unseen_share(network, &rankings.pagerank);
    (unseen >= LEAST_UNSEEN_NOTED).then(|| {
        ReportFinding::new(format!(
            "{} of PageRank goes to {1}s that never occur in these games. To compare selections, \
             use the columns pagerank_seen and cheirank_seen, which are shares among the {1}s that \
             do occur.",
            percent(unseen),
            noun(network.definition.pattern),
        ))
    })
}

fn agreement_finding(pattern: Pattern, nodes: usize, correlation: f64) -> ReportFinding {
    let verdict = if correlation > 0.7 {
        "mostly"
    } else if correlation > 0.3 {
        "only partly"
    } else {
        "not"
    };
    let walk = if pattern.is_labelled() { "a random walk" } else { "play" };
    let finding = ReportFinding::new(format!(
        "The {}s that {walk} leads to (PageRank) are {verdict} the same as those it starts from \
         (CheiRank): among the {} most common, the two rankings have a correlation of \
         {correlation:.2}.",
        noun(pattern),
        number(nodes)
    ));
    let paper = "Go network paper: strongly but not exactly correlated.";
    finding.with_paper_if(is_of_go(pattern), paper)
}

/// Returns the section on the rankings of some networks, of which the last is the main one.
pub fn section(networks: &[(&Network, &Rankings)]) -> PageSection {
    let (main, rankings) = networks[networks.len() - 1];
    let pattern = main.definition.pattern;

    let mut section = PageSection::new("rank", "Rankings", findings(main, rankings));
    section.text(introduction(pattern));
    if !rankings.traps.is_empty() {
        section.note(note_on_traps(pattern, &rankings.traps));
    }
    if !pattern.is_labelled()
        && !require_games(&mut section, main.games, FEWEST_GAMES, "meaningful rankings")
    {
        return section;
    }

    section.figure(by_rank_figure(pattern, networks));
    section.figure(against_frequency_figure(main, rankings));
    for (network, rankings) in networks.iter().rev() {
        section.figure(against_each_other_figure(network, rankings));
    }
    section.figure(leaders_figure(main, rankings, "PageRank", &rankings.pagerank));
    section.figure(leaders_figure(main, rankings, "CheiRank", &rankings.cheirank));
    section
}

fn introduction(pattern: Pattern) -> String {
    format!(
        "Imagine following the links at random for a long time. PageRank is the share of that time \
         spent on each {}, so it is high where many common sequences arrive. CheiRank follows the \
         links backwards, and is high where such sequences begin.",
        noun(pattern)
    )
}

fn note_on_traps(pattern: Pattern, traps: &[RandomSurferTrap]) -> String {
    let nodes: usize = traps.iter().map(|trap| trap.nodes.len()).sum();
    format!(
        "The {pattern} network has {} of {} in all: rare {}s that link only to each other, \
         and would otherwise absorb a whole ranking. The summary lists them.",
        count(traps.len(), "trap"),
        count(nodes, "node"),
        noun(pattern)
    )
}

fn by_rank_figure(main: Pattern, networks: &[(&Network, &Rankings)]) -> Figure {
    let mut curves = Vec::new();
    let mut fits = Vec::new();
    for (network, rankings) in networks {
        let pattern = network.definition.pattern;
        curves.push(curve(pattern, "PageRank", &rankings.pagerank));
        curves.push(curve(pattern, "CheiRank", &rankings.cheirank).dashed());
        fits.push((pattern, network.slope_of_ranking(&rankings.pagerank)));
    }

    let least = networks.iter().map(|(network, _)| least_shown(network)).fold(1.0, f64::min);
    let plot =
        Plot::new(PlotAxis::log("Rank"), PlotAxis::log("PageRank or CheiRank").starting_at(least))
            .with(curves)
            .with(slope_guides(&fits));

    let title = "The two rankings by rank";
    let caption = match main.is_labelled() {
        true => "A straight line is a power law; the fit is to PageRank.".into(),
        false => format!(
            "Both fall as a power of the rank, and the fits are to PageRank. A flat tail consists \
             of {}s that occur in no game.{}",
            noun(main),
            cite_go_paper(main, "figure 4")
        ),
    };
    Figure::plot("ranking-distributions", title, caption, plot)
}

fn curve(pattern: Pattern, name: &str, ranking: &[f64]) -> PlotSeries {
    PlotSeries::by_rank(format!("{pattern}, {name}"), style_of(pattern), &falling(ranking))
        .in_legend_as(&format!("{name} of {}", nodes_name(pattern)))
}

/// Returns the low end of a ranking's axis. A node that no link reaches can have almost zero.
fn least_shown(network: &Network) -> f64 {
    0.001 / network.links.total().max(network.counts.len() as u64) as f64
}

fn against_frequency_figure(network: &Network, rankings: &Rankings) -> Figure {
    let pattern = network.definition.pattern;
    let commonest = network.commonest(COMPARED_NODES);
    let both = [("PageRank", &rankings.pagerank), ("CheiRank", &rankings.cheirank)];

    let mut series = Vec::new();
    for (style, (name, ranking)) in both.into_iter().enumerate() {
        let ranks = ranks(ranking);
        let points = (1..)
            .zip(&commonest)
            .map(|(by_frequency, &node)| (f64::from(by_frequency), ranks[node as usize]));
        series.push(PlotSeries::points(name, style, points));
    }
    let last = COMPARED_NODES.min(network.counts.len()) as f64;
    series.push(PlotSeries::guide("Same rank", [(1.0, 1.0), (last, last)]));

    let plot = Plot::new(
        PlotAxis::log("Rank by frequency"),
        PlotAxis::log("Rank by PageRank or CheiRank"),
    )
    .with(series);

    let title = "The rankings against frequency";
    let caption = format!(
        "Points off the diagonal are {}s that matter more, or less, than their frequency \
         suggests.{}",
        noun(pattern),
        cite_go_paper(pattern, "figure 7")
    );
    Figure::plot("rankings-against-frequency", title, caption, plot)
}

fn against_each_other_figure(network: &Network, rankings: &Rankings) -> Figure {
    let pattern = network.definition.pattern;
    let played = network.commonest(usize::MAX);
    let last = played.len().clamp(1, LAST_MAPPED_RANK) as f64;
    let by_pagerank = ranks(&rankings.pagerank);
    let by_cheirank = ranks(&rankings.cheirank);
    // In a small network each rank has a cell of its own, and lies in its middle.
    let cells = CELLS_A_SIDE.min(last as usize);
    let share = |rank: f64| if cells < CELLS_A_SIDE { (rank - 0.5) / last } else { rank / last };
    let points = played
        .iter()
        .map(|&node| (share(by_pagerank[node as usize]), share(by_cheirank[node as usize])))
        .filter(|&(x, y)| x <= 1.0 && y <= 1.0);

    let x = PlotAxis::whole("Rank by PageRank, K").between(0.0, last);
    let y = PlotAxis::whole("Rank by CheiRank, K*").between(0.0, last);
    let heat_map = HeatMap::of_points("Nodes in a cell", cells, points);
    let plot = Plot::new(x, y).square().heat_map(heat_map);

    let id = format!("pagerank-cheirank-{pattern}");
    let title = format!("CheiRank against PageRank ({pattern})");
    let caption = format!(
        "The narrower the band along the diagonal, the more the two rankings agree.{}",
        cite_go_paper(pattern, "figure 5")
    );
    Figure::plot(id, title, caption, plot)
}

/// Returns each node's rank, from 1.
fn ranks(ranking: &[f64]) -> Vec<f64> {
    let mut ranks = vec![f64::NAN; ranking.len()];
    for (rank, node) in (1..).zip(places(ranking)) {
        ranks[node as usize] = f64::from(rank);
    }
    ranks
}

fn leaders_figure(network: &Network, rankings: &Rankings, name: &str, ranking: &[f64]) -> Figure {
    let pattern = network.definition.pattern;
    let seen = 1.0 - rankings.unseen_share(network, ranking);
    let leaders = places(ranking).into_iter().take(GALLERY_NODES);
    let cards = leaders.map(|node| {
        BoardCard::of_node(&network.catalogue(), node, [percent(ranking[node as usize] / seen)])
    });

    let id = format!("top-{}", name.to_lowercase());
    let title = format!("The {}s with the highest {name}", noun(pattern));
    let caption = format!(
        "Each is shown with its share among the {}s that occur. {}{}",
        noun(pattern),
        how_to_read(pattern),
        cite_go_paper(pattern, "figure 6")
    );
    Figure::gallery(id, title, caption, cards)
}
