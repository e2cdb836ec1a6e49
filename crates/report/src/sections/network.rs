//! How often patterns and links occur.

use moveweave_network::{Distributions, Network, Pattern};
use moveweave_numerics::{Histogram, Slope};

use super::{FEWEST_GAMES, go_paper, has_enough, how_to_read, noun, style_of};
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, number, percent, slope};
use crate::{Card, Figure, Finding, Grid, Section};

pub fn findings(network: &Network, shape: &Distributions) -> Vec<Finding> {
    let pattern = network.definition.pattern;
    let (noun, total) = (noun(pattern), shape.frequencies.iter().sum::<f64>());
    if total == 0.0 {
        return vec![Finding::new("No move was counted.")];
    }
    let half = shape
        .frequencies
        .iter()
        .scan(0.0, |sum, count| Some(std::mem::replace(sum, *sum + count)))
        .take_while(|&before| before < total / 2.0)
        .count();
    let size = format!(
        "The games use {} of the {} possible {}s, and the commonest {} make up half of all play. There are {}, {:.1} a game.",
        number(shape.seen.len()),
        number(network.counts.len()),
        if pattern == Pattern::Move { noun.into() } else { format!("{pattern} {noun}") },
        number(half),
        count(network.links.total(), "link"),
        network.links.total() as f64 / network.games.max(1) as f64,
    );
    let beside = |text: String, paper: &str| {
        if pattern == Pattern::Diamond {
            Finding::new(text).beside(paper)
        } else {
            Finding::new(text)
        }
    };
    let mut findings = vec![beside(
        size,
        "Go network paper: 97,224 patterns in 135,663 games, and 192.5 links a game.",
    )];
    if let Some(fit) = shape.frequency_slope.filter(|_| network.games >= FEWEST_GAMES) {
        let verdict = if (fit.slope + 1.0).abs() <= 0.15 {
            "follows Zipf's law, as words in a text do"
        } else if fit.slope > -1.0 {
            "falls more slowly with its rank than Zipf's law has it"
        } else {
            "falls faster with its rank than Zipf's law has it"
        };
        findings.push(beside(
            format!("How often a {noun} is played {verdict} ({}).", slope(&fit)),
            "Go network paper: -0.94. Zipf's law: -1.",
        ));
    }
    findings
}

/// The last network is the main one.
pub fn section(networks: &[(&Network, &Distributions)]) -> Section {
    let (main, shape) = networks[networks.len() - 1];
    let (pattern, noun) = (main.definition.pattern, noun(main.definition.pattern));
    let mut section = Section::new("network", "The network of moves", findings(main, shape));
    let what = if pattern == Pattern::Move {
        "A node is a piece's move from one square to another, whichever side makes it."
    } else {
        "A node is the pattern of stones around a move, whatever its colour and orientation."
    };
    section.text(format!("{what} Each move links to the first later move that lands within {} of it, so links follow local play.", count(main.definition.distance, "step")));
    let exponent = |fit: Option<Slope>| fit.map_or("-".into(), |fit| format!("{:.2}", fit.slope));
    let rows = networks.iter().map(|(network, shape)| {
        let sizes = [
            network.counts.len() as u64,
            shape.seen.len() as u64,
            network.links.total(),
            network.links.distinct() as u64,
        ]
        .map(number);
        [network.definition.pattern.to_string()]
            .into_iter()
            .chain(sizes)
            .chain([shape.frequency_slope, shape.in_slope, shape.out_slope].map(exponent))
    });
    section.grid(
        "Sizes and slopes",
        Grid::new(
            &[
                "Pattern",
                "Possible",
                "Seen",
                "Links",
                "Distinct links",
                "Frequency slope",
                "In-link slope",
                "Out-link slope",
            ],
            rows,
        ),
    );
    if has_enough(
        &mut section,
        main.games,
        FEWEST_GAMES,
        "the distributions of frequencies and links",
    ) {
        let caption = format!(
            "A straight line is a power law: a few {noun}s are played all the time, and most hardly ever.{}",
            go_paper(pattern, "figure 1")
        );
        section.figure(Figure::plot(
            "frequencies",
            format!("Frequency of {noun}s by rank"),
            caption,
            frequencies(networks),
        ));
        let caption = format!(
            "Where the two kinds of marks coincide, {noun}s are reached as often as they lead on.{}",
            go_paper(pattern, "figure 3")
        );
        section.figure(Figure::plot(
            "link-distributions",
            "Links into and out of a node",
            caption,
            link_distributions(networks),
        ));
    }
    let total: u64 = main.counts.iter().sum();
    let cards = main.commonest(30).into_iter().map(|node| {
        Card::of_node(pattern, node, [percent(main.counts[node as usize] as f64 / total as f64)])
    });
    let caption = format!(
        "With their share of all moves. {}{}",
        how_to_read(pattern),
        go_paper(pattern, "figure 2")
    );
    section.figure(Figure::gallery(
        "commonest-patterns",
        format!("The most played {noun}s"),
        caption,
        cards,
    ));
    section
}

/// The fits of the two largest networks, as the paper draws them.
pub(super) fn slope_guides(
    fits: impl DoubleEndedIterator<Item = (Pattern, Option<Slope>)>,
) -> impl Iterator<Item = Series> {
    let guides = fits
        .rev()
        .take(2)
        .filter_map(|(pattern, fit)| Some(Series::slope(pattern.name(), &fit?, 1.0)));
    guides.enumerate().map(|(i, guide)| if i == 0 { guide } else { guide.dotted() })
}

fn frequencies(networks: &[(&Network, &Distributions)]) -> Plot {
    let curves = networks.iter().map(|(network, shape)| {
        Series::by_rank(
            network.definition.pattern.name(),
            style_of(network.definition.pattern),
            &shape.frequencies,
        )
    });
    let fits = slope_guides(
        networks.iter().map(|(network, shape)| (network.definition.pattern, shape.frequency_slope)),
    );
    Plot::new(Axis::log("Rank"), Axis::log("Times played")).with(curves).with(fits)
}

fn link_distributions(networks: &[(&Network, &Distributions)]) -> Plot {
    let density = |links: &Histogram| {
        links.doubling_bins().into_iter().map(|(_, middle, density)| (middle, density))
    };
    let points = networks.iter().flat_map(|(network, shape)| {
        let pattern = network.definition.pattern;
        [("in", &shape.in_links, 0), ("out", &shape.out_links, 1)].map(|(way, links, marker)| {
            Series::points(format!("{pattern}, {way}"), style_of(pattern), density(links))
                .marker(marker)
        })
    });
    let (main, shape) = networks[networks.len() - 1];
    let fit = |way, fit: Option<Slope>| {
        Some(Series::slope(&format!("{}, {way}", main.definition.pattern), &fit?, 1.0))
    };
    let fits = fit("in", shape.in_slope)
        .into_iter()
        .chain(fit("out", shape.out_slope).map(Series::dotted));
    Plot::new(Axis::log("Links of a node, with repeats"), Axis::log("Density of nodes"))
        .with(points)
        .with(fits)
}
