//! Eigenvalues and eigenvectors.

use moveweave_network::{Eigenpair, Node, Pattern, Spectrum};
use moveweave_numerics::eigen::Complex;

use super::{go_paper, how_to_read, noun, style_of};
use crate::plot::{Axis, Heat, Plot, Series};
use crate::words::{count, decimal, number};
use crate::{Card, Figure, Finding, Grid, Section};

/// One network's spectra.
pub struct Spectra<'a> {
    pub pattern: Pattern,
    pub forward: &'a Spectrum,
    pub dual: &'a Spectrum,
    /// Its nodes by falling PageRank, and by falling CheiRank.
    pub order: [Vec<Node>; 2],
}

const GAP_CAPTION: &str = "The gap is the space between the eigenvalue 1 and the next largest. An empty centre only means that small ones were not computed.";

pub fn complex(value: Complex, decimals: usize) -> String {
    if value.im == 0.0 {
        format!("{:.decimals$}", value.re)
    } else {
        format!("{:.decimals$}{:+.decimals$}i", value.re, value.im)
    }
}

pub fn findings(pattern: Pattern, spectrum: &Spectrum) -> Vec<Finding> {
    let finding = spectrum.gap().zip(spectrum.median_ipr()).map(|(gap, ipr)| {
        let verdict = if gap >= 0.1 { "No group of moves holds play for long" } else { "Some group of moves holds play for long" };
        let text = format!("{verdict}: the spectral gap of {} is {gap:.2}. Its leading eigenvectors each lie on about {}.", spectrum.matrix_name(), count(ipr.round() as u64, noun(pattern)));
        if pattern == Pattern::Diamond { Finding::new(text).beside("Go network paper: a clear gap, and a few dozen patterns.") } else { Finding::new(text) }
    });
    finding.into_iter().collect()
}

/// The complex plane, with the unit circle.
pub fn unit_disk() -> Plot {
    let circle = (0..=120)
        .map(|step| f64::from(3 * step).to_radians())
        .map(|angle| (angle.cos(), angle.sin()));
    let axis = |label| Axis::linear(label).between(-1.08, 1.08);
    Plot::new(axis("Real part"), axis("Imaginary part")).square().with([Series::guide(
        "Unit circle",
        circle,
    )
    .dotted()])
}

pub fn eigenvalues(name: &str, style: usize, spectrum: &Spectrum) -> Series {
    Series::points(
        format!("{name} ({})", number(spectrum.pairs.len())),
        style,
        spectrum.pairs.iter().map(|pair| (pair.value.re, pair.value.im)),
    )
}

/// An eigenvector's largest components as boards.
pub fn component_cards<'a>(
    pattern: Pattern,
    pair: &'a Eigenpair,
    without: &'a [Node],
) -> impl Iterator<Item = Card> + 'a {
    pair.largest
        .iter()
        .filter(|(node, _)| !without.contains(node))
        .map(move |&(node, x)| Card::of_node(pattern, node, [complex(x, 2)]))
}

/// The figures of one matrix, without its dual or its rankings.
pub fn figures(pattern: Pattern, spectrum: &Spectrum) -> Vec<Figure> {
    let name = spectrum.matrix_name();
    vec![
        Figure::plot(
            format!("spectrum-{pattern}"),
            format!("Eigenvalues of {name} ({pattern})"),
            GAP_CAPTION,
            unit_disk().with([eigenvalues(name, usize::from(spectrum.dual), spectrum)]),
        ),
        spread_figure(pattern, spectrum.dual, [(pattern, spectrum)].into_iter()),
    ]
}

/// The last network is the main one.
pub fn section(networks: &[Spectra<'_>]) -> Section {
    let main = &networks[networks.len() - 1];
    let (pattern, noun) = (main.pattern, noun(main.pattern));
    let mut section = Section::new("spectrum", "Spectra", findings(pattern, main.forward));
    section.text(format!("The Google matrix G is one step along the links, and G* one step back. An eigenvalue near the unit circle marks a group of {noun}s in which play lingers, and its eigenvector says which they are. A negative one marks two groups that answer each other."));
    let rows = networks
        .iter()
        .flat_map(|network| {
            [network.forward, network.dual].map(|spectrum| (network.pattern, spectrum))
        })
        .map(|(pattern, spectrum)| {
            let residual = spectrum.pairs.iter().map(|pair| pair.residual).fold(0.0, f64::max);
            [
                format!("{pattern}, {}", spectrum.matrix_name()),
                number(spectrum.pairs.len()),
                decimal(spectrum.gap(), 3),
                decimal(spectrum.median_ipr(), 1),
                format!("{residual:.0e}"),
            ]
        });
    section.grid(
        "Gaps and spread",
        Grid::new(&["Matrix", "Eigenpairs", "Gap", "Median IPR", "Largest residual"], rows),
    );
    for network in networks.iter().rev() {
        let pattern = network.pattern;
        let caption = format!("{GAP_CAPTION}{}", go_paper(pattern, "figure 8"));
        let disk = unit_disk()
            .with([eigenvalues("G", 0, network.forward), eigenvalues("G*", 1, network.dual)]);
        section.figure(Figure::plot(
            format!("spectrum-{pattern}"),
            format!("Eigenvalues ({pattern})"),
            caption,
            disk,
        ));
        let caption = format!(
            "Each row is an eigenvector of G. Vertical streaks are {noun}s that many of them share.{}",
            go_paper(pattern, "figure 9")
        );
        section.figure(Figure::plot(
            format!("eigenvector-map-{pattern}"),
            format!("Map of the eigenvectors ({pattern})"),
            caption,
            map(network),
        ));
    }
    for dual in [false, true] {
        let spectra = networks
            .iter()
            .map(|network| (network.pattern, if dual { network.dual } else { network.forward }));
        section.figure(spread_figure(pattern, dual, spectra));
    }
    for (spectrum, order, figures) in [
        (main.forward, &main.order[0], ["figure 11", "figure 13"]),
        (main.dual, &main.order[1], ["figure 12", "figure 14"]),
    ] {
        let has_common = |pair: &Eigenpair| {
            pair.largest.iter().take(20).any(|(node, _)| order[..30].contains(node))
        };
        let Some((number, pair)) = (1..)
            .zip(&spectrum.pairs)
            .skip(1)
            .find(|(_, pair)| pair.value.re < 0.0 && pair.ipr >= 5.0 && has_common(pair))
            .or(spectrum.pairs.get(1).map(|pair| (2, pair)))
        else {
            continue;
        };
        let title = format!(
            "Eigenvector {number} of {}, with eigenvalue {}",
            spectrum.matrix_name(),
            complex(pair.value, 3)
        );
        let id = format!("eigenvector{}", if spectrum.dual { "-dual" } else { "" });
        let caption = format!(
            "Its largest components. {}{}",
            how_to_read(pattern),
            go_paper(pattern, figures[0])
        );
        section.figure(Figure::gallery(
            &id,
            &title,
            caption,
            component_cards(pattern, pair, &[]).take(20),
        ));
        let caption = format!(
            "Without the 30 highest in the ranking, which are in every eigenvector, what is special to this one remains.{}",
            go_paper(pattern, figures[1])
        );
        section.figure(Figure::gallery(
            format!("{id}-filtered"),
            format!("{title}, filtered"),
            caption,
            component_cards(pattern, pair, &order[..30]).take(if has_common(pair) {
                20
            } else {
                0
            }),
        ));
    }
    section
}

fn map(network: &Spectra<'_>) -> Plot {
    const SIDE: usize = 200;
    let rows = network.forward.pairs.len().min(SIDE);
    let values = (0..rows)
        .flat_map(|index| {
            network.forward.components(index, network.order[0][..SIDE].iter().copied())
        })
        .map(|x| x.norm())
        .collect();
    let axis = |label, last: usize| Axis::whole(label).between(0.5, last as f64 + 0.5);
    Plot::new(axis("Node, by PageRank", SIDE), axis("Eigenvector", rows)).square().heat(Heat {
        label: "Size of the component".into(),
        columns: SIDE,
        values,
        range: (1e-3, 1.0),
    })
}

fn spread<'a>(spectra: impl Iterator<Item = (Pattern, &'a Spectrum)>) -> Plot {
    let histograms = spectra.map(|(pattern, spectrum)| {
        let iprs: Vec<f64> = spectrum.telling().map(|pair| pair.ipr).collect();
        let bin = |ipr: f64| (2.0 * ipr.log2()) as i32;
        let bins = 0..=iprs.iter().map(|&ipr| bin(ipr)).max().unwrap_or(-1);
        let steps = bins.flat_map(|each| {
            let share =
                iprs.iter().filter(|&&ipr| bin(ipr) == each).count() as f64 / iprs.len() as f64;
            [each, each + 1].map(|edge| (2f64.powf(f64::from(edge) / 2.0), share))
        });
        Series::line(
            format!("{pattern} ({})", count(iprs.len(), "vector")),
            style_of(pattern),
            steps,
        )
    });
    Plot::new(
        Axis::log("Inverse participation ratio"),
        Axis::linear("Share of the eigenvectors").starting_at(0.0),
    )
    .with(histograms)
}

fn spread_figure<'a>(
    main: Pattern,
    dual: bool,
    spectra: impl Iterator<Item = (Pattern, &'a Spectrum)>,
) -> Figure {
    let (id, matrix) = if dual { ("ipr-dual", "G*") } else { ("ipr", "G") };
    let caption = format!(
        "The inverse participation ratio is about the number of {}s that a vector lies on; a random one would lie on a third of them all.{}",
        noun(main),
        go_paper(main, "figure 10")
    );
    Figure::plot(id, format!("Spread of the eigenvectors of {matrix}"), caption, spread(spectra))
}
