//! How often patterns and links occur.

use moveweave_network::{Distributions, Network, Pattern};
use moveweave_numerics::{Histogram, Slope};

use crate::captions::{FEWEST_GAMES, go_paper, has_enough, how_to_read, noun, style_of};
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, number, percent, slope};
use crate::{Card, Figure, Finding, PageSection, TextTable};

/// A slope within this of -1 is called Zipf's law.
const ZIPF_TOLERANCE: f64 = 0.15;
const GALLERY_NODES: usize = 30;

pub fn findings(network: &Network, distributions: &Distributions) -> Vec<Finding> {
    if distributions.frequencies.is_empty() {
        return vec![Finding::new("No move was counted.")];
    }

    let mut findings = vec![size_finding(network, distributions)];
    if let Some(fit) = &distributions.frequency_slope
        && network.games >= FEWEST_GAMES
    {
        findings.push(zipf_finding(network.definition.pattern, fit));
    }
    findings
}

fn size_finding(network: &Network, distributions: &Distributions) -> Finding {
    let pattern = network.definition.pattern;
    let nodes = match pattern {
        Pattern::Move => "moves".into(),
        _ => format!("{pattern} patterns"),
    };
    let finding = Finding::new(format!(
        "The games use {seen} of the {possible} possible {nodes}, and the commonest {half} \
         make up half of all play. There are {links}, {links_a_game:.1} a game.",
        seen = number(distributions.seen.len()),
        possible = number(network.counts.len()),
        half = number(distributions.nodes_in_half_of_play()),
        links = count(network.links.total(), "link"),
        links_a_game = network.links_a_game(),
    ));

    if pattern != Pattern::Diamond {
        return finding;
    }
    finding.beside("Go network paper: 97,224 patterns in 135,663 games, and 192.5 links a game.")
}

fn zipf_finding(pattern: Pattern, fit: &Slope) -> Finding {
    let verdict = if (fit.slope + 1.0).abs() <= ZIPF_TOLERANCE {
        "follows Zipf's law, as words in a text do"
    } else if fit.slope > -1.0 {
        "falls more slowly with its rank than Zipf's law has it"
    } else {
        "falls faster with its rank than Zipf's law has it"
    };
    let noun = noun(pattern);
    let finding = Finding::new(format!("How often a {noun} is played {verdict} ({}).", slope(fit)));

    if pattern != Pattern::Diamond {
        return finding;
    }
    finding.beside("Go network paper: -0.94. Zipf's law: -1.")
}

/// The last network is the main one.
pub fn section(networks: &[(&Network, &Distributions)]) -> PageSection {
    let (main, distributions) = networks[networks.len() - 1];
    let pattern = main.definition.pattern;

    let mut section =
        PageSection::new("network", "The network of moves", findings(main, distributions));
    section.text(introduction(pattern, main.definition.distance));
    section.grid("Sizes and slopes", sizes_and_slopes(networks));

    let what = "the distributions of frequencies and links";
    if has_enough(&mut section, main.games, FEWEST_GAMES, what) {
        section.figure(frequencies_figure(pattern, networks));
        section.figure(links_figure(pattern, networks));
    }
    section.figure(commonest_figure(main));
    section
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

fn sizes_and_slopes(networks: &[(&Network, &Distributions)]) -> TextTable {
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

fn frequencies_figure(main: Pattern, networks: &[(&Network, &Distributions)]) -> Figure {
    let noun = noun(main);
    let title = format!("Frequency of {noun}s by rank");
    let caption = format!(
        "A straight line is a power law: a few {noun}s are played all the time, \
         and most hardly ever.{}",
        go_paper(main, "figure 1")
    );
    Figure::plot("frequencies", title, caption, frequencies_plot(networks))
}

fn frequencies_plot(networks: &[(&Network, &Distributions)]) -> Plot {
    let mut curves = Vec::new();
    let mut fits = Vec::new();
    for (network, distributions) in networks {
        let pattern = network.definition.pattern;
        curves.push(Series::by_rank(pattern.name(), style_of(pattern), &distributions.frequencies));
        fits.push((pattern, distributions.frequency_slope));
    }
    Plot::new(Axis::log("Rank"), Axis::log("Times played")).with(curves).with(slope_guides(&fits))
}

/// The fits of the two largest networks, as the paper draws them.
pub(crate) fn slope_guides(fits: &[(Pattern, Option<Slope>)]) -> Vec<Series> {
    let mut guides = Vec::new();
    for (pattern, fit) in fits.iter().rev().take(2) {
        let Some(fit) = fit else { continue };
        let guide = Series::slope(pattern.name(), fit, 1.0);
        guides.push(if guides.is_empty() { guide } else { guide.dotted() });
    }
    guides
}

fn links_figure(main: Pattern, networks: &[(&Network, &Distributions)]) -> Figure {
    let title = "Links into and out of a node";
    let caption = format!(
        "Where the two kinds of marks coincide, {}s are reached as often as they lead on.{}",
        noun(main),
        go_paper(main, "figure 3")
    );
    Figure::plot("link-distributions", title, caption, links_plot(networks))
}

fn links_plot(networks: &[(&Network, &Distributions)]) -> Plot {
    let mut series = Vec::new();
    for (network, distributions) in networks {
        let pattern = network.definition.pattern;
        series.push(link_density(pattern, "in", &distributions.in_links).marker(0));
        series.push(link_density(pattern, "out", &distributions.out_links).marker(1));
    }

    let (main, distributions) = networks[networks.len() - 1];
    let pattern = main.definition.pattern;
    if let Some(fit) = &distributions.in_slope {
        series.push(Series::slope(&format!("{pattern}, in"), fit, 1.0));
    }
    if let Some(fit) = &distributions.out_slope {
        series.push(Series::slope(&format!("{pattern}, out"), fit, 1.0).dotted());
    }

    Plot::new(Axis::log("Links of a node, with repeats"), Axis::log("Density of nodes"))
        .with(series)
}

fn link_density(pattern: Pattern, direction: &str, links: &Histogram) -> Series {
    let points = links.doubling_bins().into_iter().map(|(_, middle, density)| (middle, density));
    Series::points(format!("{pattern}, {direction}"), style_of(pattern), points)
}

fn commonest_figure(network: &Network) -> Figure {
    let pattern = network.definition.pattern;
    let total = network.counted_moves();
    let cards = network.commonest(GALLERY_NODES).into_iter().map(|node| {
        let share = network.counts[node as usize] as f64 / total as f64;
        Card::of_node(pattern, node, [percent(share)])
    });

    let title = format!("The most played {}s", noun(pattern));
    let caption = format!(
        "With their share of all moves. {}{}",
        how_to_read(pattern),
        go_paper(pattern, "figure 2")
    );
    Figure::gallery("commonest-patterns", title, caption, cards)
}
