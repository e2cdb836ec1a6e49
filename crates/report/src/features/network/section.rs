//! The findings and the page section on how often a network's patterns and links occur.

use moveweave_network::{LeadingPatterns, Network, NetworkDistributions, Pattern};
use moveweave_numerics::Slope;

use super::map::NetworkMap;
use crate::captions::{
    FEWEST_GAMES, cite_go_paper, has_few_games, how_to_read, nodes_name, noun, occurrence_noun,
    require_games, style_of,
};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{self, count, number, percent, slope};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable};

/// The greatest distance from -1 at which a slope is still called Zipf's law.
const ZIPF_TOLERANCE: f64 = 0.15;
const GALLERY_NODES: usize = 30;

pub fn findings(network: &Network, distributions: &NetworkDistributions) -> Vec<ReportFinding> {
    if distributions.frequencies.is_empty() {
        return vec![ReportFinding::new("No move was counted.")];
    }

    let mut findings = vec![size_finding(network, distributions)];
    if let Some(fit) = &distributions.frequency_slope
        && !has_few_games(&network.definition, network.games)
        && network.definition.pattern != Pattern::Label
    {
        findings.push(zipf_finding(network.definition.pattern, fit));
    }
    findings
}

fn size_finding(network: &Network, distributions: &NetworkDistributions) -> ReportFinding {
    let pattern = network.definition.pattern;
    let nodes = match pattern {
        Pattern::Token | Pattern::Label => return labelled_size_finding(network, distributions),
        Pattern::Move => "moves".into(),
        _ => format!("{pattern} patterns"),
    };
    let finding = ReportFinding::new(format!(
        "The games use {seen} of the {possible} possible {nodes}, and the {half} most common make \
         up half of all moves. There are {links}, {links_a_game:.1} a game.",
        seen = number(distributions.seen.len()),
        possible = number(network.counts.len()),
        half = number(distributions.nodes_in_half_of_play()),
        links = count(network.links.total(), "link"),
        links_a_game = network.links_a_game(),
    ));
    let paper = "Go network paper: 97,224 patterns in 135,663 games, and 192.5 links a game.";
    finding.with_paper_if(pattern == Pattern::Diamond, paper)
}

fn labelled_size_finding(network: &Network, distributions: &NetworkDistributions) -> ReportFinding {
    let nodes = count(distributions.seen.len(), noun(network.definition.pattern));
    let links = count(network.links.distinct(), "distinct link");
    ReportFinding::new(match network.definition.pattern {
        Pattern::Label => format!("The network has {nodes} and {links}."),
        _ => format!(
            "The network has {nodes} and {links}. The {} most common make up half of all tokens.",
            number(distributions.nodes_in_half_of_play())
        ),
    })
}

fn zipf_finding(pattern: Pattern, fit: &Slope) -> ReportFinding {
    let verdict = if (fit.slope + 1.0).abs() <= ZIPF_TOLERANCE {
        "follows Zipf's law, as words in a text do"
    } else if fit.slope > -1.0 {
        "falls more slowly with its rank than Zipf's law predicts"
    } else {
        "falls faster with its rank than Zipf's law predicts"
    };
    let noun = noun(pattern);
    let is_used = if pattern.is_labelled() { "occurs" } else { "is played" };
    let finding =
        ReportFinding::new(format!("How often a {noun} {is_used} {verdict} ({}).", slope(fit)));
    finding.with_paper_if(pattern == Pattern::Diamond, "Go network paper: -0.94. Zipf's law: -1.")
}

/// Returns the section on one or more networks, of which the last is the main one.
pub fn section(networks: &[(&Network, &NetworkDistributions)]) -> PageSection {
    let (main, distributions) = networks[networks.len() - 1];
    let pattern = main.definition.pattern;

    let mut section =
        PageSection::new("network", "The network of moves", findings(main, distributions));
    section.text(introduction(pattern, main.definition.distance));
    section.text_table("Sizes and slopes", sizes_and_slopes(networks));

    let what = "the distributions of frequencies and links";
    if pattern.is_labelled() || require_games(&mut section, main.games, FEWEST_GAMES, what) {
        section.figure(frequencies_figure(pattern, networks));
        section.figure(links_figure(networks));
    }
    section.figure(commonest_figure(main));
    section
}

/// Adds the map of the main network to its section.
pub fn add_map(section: &mut PageSection, leading: LeadingPatterns) {
    let (figure, finding) = NetworkMap::in_report(leading);
    section.findings.extend(finding);
    section.cover = Some(figure);
}

fn introduction(pattern: Pattern, distance: u32) -> String {
    let what_a_node_is = if pattern == Pattern::Move {
        "A node is a piece's move from one square to another, whichever side makes it."
    } else {
        "A node is the pattern of stones around a move, whatever its colour and orientation."
    };
    format!(
        "{what_a_node_is} Each move links to the first later move that lands within {} of it, \
         so links follow local play.",
        count(distance, "step")
    )
}

fn sizes_and_slopes(networks: &[(&Network, &NetworkDistributions)]) -> TextTable {
    let heads = [
        "Pattern",
        "Possible",
        "Seen",
        "Links",
        "Distinct links",
        "Frequency slope",
        "In-link slope",
        "Out-link slope",
    ];
    let rows = networks.iter().map(|(network, distributions)| {
        [
            network.definition.pattern.to_string(),
            number(network.counts.len()),
            number(distributions.seen.len()),
            number(network.links.total()),
            number(network.links.distinct()),
            exponent(distributions.frequency_slope),
            exponent(distributions.in_slope),
            exponent(distributions.out_slope),
        ]
    });
    TextTable::new(&heads, rows)
}

fn exponent(fit: Option<Slope>) -> String {
    fit.map_or("-".into(), |fit| format!("{:.2}", fit.slope))
}

fn frequencies_figure(main: Pattern, networks: &[(&Network, &NetworkDistributions)]) -> Figure {
    let mut curves = Vec::new();
    let mut fits = Vec::new();
    for (network, distributions) in networks {
        let pattern = network.definition.pattern;
        let curve =
            PlotSeries::by_rank(pattern.name(), style_of(pattern), &distributions.frequencies);
        curves.push(curve.in_legend_as(&format!("Frequency of {}", nodes_name(pattern))));
        fits.push((pattern, distributions.frequency_slope));
    }
    let (times, used) =
        if main.is_labelled() { ("Occurrences", "occur") } else { ("Times played", "are played") };
    let plot = Plot::new(PlotAxis::log("Rank"), PlotAxis::log(times))
        .with(curves)
        .with(slope_guides(&fits));

    let noun = noun(main);
    let title = format!("Frequency of {noun}s by rank");
    let caption = format!(
        "A straight line is a power law: a few {noun}s {used} all the time, \
         and most hardly ever.{}",
        cite_go_paper(main, "figure 1")
    );
    Figure::plot("frequencies", title, caption, plot)
}

/// Returns guides for the fits of the last two networks, the largest, as in the Go network paper.
pub(crate) fn slope_guides(fits: &[(Pattern, Option<Slope>)]) -> Vec<PlotSeries> {
    let mut guides = Vec::new();
    for (pattern, fit) in fits.iter().rev().take(2) {
        let Some(fit) = fit else { continue };
        let guide = PlotSeries::slope(pattern.name(), fit)
            .in_legend_as(&fit_name(&nodes_name(*pattern), fit));
        guides.push(if guides.is_empty() { guide } else { guide.dotted() });
    }
    guides
}

fn fit_name(what: &str, fit: &Slope) -> String {
    format!("Fit to {what}: {}", words::slope(fit))
}

fn links_figure(networks: &[(&Network, &NetworkDistributions)]) -> Figure {
    let mut series = Vec::new();
    for (network, distributions) in networks {
        let pattern = network.definition.pattern;
        let density = |direction, links| {
            let preposition = if direction == "in" { "into" } else { "out of" };
            PlotSeries::density(format!("{pattern}, {direction}"), style_of(pattern), links)
                .in_legend_as(&format!("Links {preposition} {}", nodes_name(pattern)))
        };
        series.push(density("in", &distributions.in_links).marker(0));
        series.push(density("out", &distributions.out_links).marker(1));
    }

    let (main, distributions) = networks[networks.len() - 1];
    let pattern = main.definition.pattern;
    let guide = |direction, fit| {
        let legend = fit_name(&format!("{pattern} links {direction}"), &fit);
        PlotSeries::slope(&format!("{pattern}, {direction}"), &fit).in_legend_as(&legend)
    };
    series.extend(distributions.in_slope.map(|fit| guide("in", fit)));
    series.extend(distributions.out_slope.map(|fit| guide("out", fit).dotted()));

    let x = PlotAxis::log("Links of a node, counting every occurrence");
    let plot = Plot::new(x, PlotAxis::log("Density of nodes")).with(series);

    let title = "Links into and out of a node";
    let caption = format!(
        "Where the two kinds of marks coincide, {}s have as many links in as out.{}",
        noun(pattern),
        cite_go_paper(pattern, "figure 3")
    );
    Figure::plot("link-distributions", title, caption, plot)
}

fn commonest_figure(network: &Network) -> Figure {
    let pattern = network.definition.pattern;
    let total = network.counted_moves();
    let cards = network.commonest(GALLERY_NODES).into_iter().map(|node| {
        let share = network.counts[node as usize] as f64 / total as f64;
        BoardCard::of_node(&network.catalogue(), node, [percent(share)])
    });

    let title = format!(
        "The {} {}s",
        if pattern.is_labelled() { "most common" } else { "most played" },
        noun(pattern)
    );
    let caption = format!(
        "Each is shown with its share of all {}s. {}{}",
        occurrence_noun(pattern),
        how_to_read(pattern),
        cite_go_paper(pattern, "figure 2")
    );
    Figure::gallery("commonest-patterns", title, caption, cards)
}
