//! The findings and the page section on eigenvalues and eigenvectors.

use moveweave_network::{Eigenpair, Node, Pattern, Spectrum};
use moveweave_numerics::eigen::Complex;

use crate::captions::{cite_go_paper, how_to_read, nodes_name, noun, style_of};
use crate::plot::{HeatMap, Plot, PlotAxis, PlotSeries};
use crate::words::{count, decimal, list, number};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable};

/// The spectra of one network's Google matrix G and of its dual G*.
pub struct NetworkSpectra<'a> {
    pub pattern: Pattern,
    pub forward: &'a Spectrum,
    pub dual: &'a Spectrum,
    /// The network's nodes sorted by descending PageRank, and by descending CheiRank.
    pub order: [Vec<Node>; 2],
}

const GAP_CAPTION: &str = "The gap is the distance from the eigenvalue 1 to the next largest. An \
    empty centre only means that small eigenvalues were not computed.";

/// The spectral gap from which the finding says that no group of moves holds play for long.
const CLEAR_GAP: f64 = 0.1;
pub(crate) const GALLERY_COMPONENTS: usize = 20;
/// The number of top-ranked nodes, which are in every eigenvector, that a filtered gallery omits.
const TOP_RANKED: usize = 30;
/// The least inverse participation ratio (about the number of nodes) of a good example vector.
const LEAST_EXAMPLE_IPR: f64 = 5.0;
/// The number of leading eigenvectors among which an example is chosen.
const CANDIDATES: usize = 50;
/// The number of territory-filling moves in its gallery from which an eigenvector is passed over.
const FILLING_COMPONENTS: usize = 5;
pub const FILLING_NOTE: &str = "Many of the moves there fill the mover's own territory, as some \
    programs do at the end of a game, and say little about Go.";
/// The number of nodes, and the most eigenvectors, in the heat map of the eigenvectors.
const MAP_SIDE: usize = 200;

pub fn complex(value: Complex, decimals: usize) -> String {
    // A part that rounds to zero is written without a minus sign.
    let least = 0.5 / 10_f64.powi(decimals as i32);
    let [re, im] = [value.re, value.im].map(|part| if part.abs() < least { 0.0 } else { part });
    if value.im == 0.0 {
        format!("{re:.decimals$}")
    } else {
        format!("{re:.decimals$}{im:+.decimals$}i")
    }
}

pub fn findings(pattern: Pattern, spectrum: &Spectrum) -> Vec<ReportFinding> {
    let Some(gap) = spectrum.gap() else { return Vec::new() };
    let Some(ipr) = spectrum.median_ipr() else { return Vec::new() };

    let which = if gap >= CLEAR_GAP {
        "does not stay long in any one group"
    } else {
        "stays for a long time in some groups"
    };
    let meaning = if pattern.is_labelled() {
        format!("A random walk {which} of {}s", noun(pattern))
    } else {
        format!("Play {which} of moves")
    };
    let finding = ReportFinding::new(format!(
        "{meaning}: the spectral gap of {} is {gap:.2}. A typical leading eigenvector is \
         concentrated on about {}.",
        spectrum.matrix_name(),
        count(ipr.round() as u64, noun(pattern))
    ));
    let paper = "Go network paper: a clear gap, and a few dozen patterns.";
    vec![finding.with_paper_if(pattern == Pattern::Diamond, paper)]
}

/// Returns a plot of the complex plane with only the unit circle.
pub fn unit_disk() -> Plot {
    let angles = (0..=360).step_by(3).map(|degrees| f64::from(degrees).to_radians());
    let circle = PlotSeries::guide("Unit circle", angles.map(|angle| (angle.cos(), angle.sin())));

    let x = PlotAxis::linear("Real part").between(-1.08, 1.08);
    let y = PlotAxis::linear("Imaginary part").between(-1.08, 1.08);
    Plot::new(x, y).square().with([circle.dotted()])
}

pub fn eigenvalues(name: &str, style: usize, spectrum: &Spectrum) -> PlotSeries {
    let points = spectrum.pairs.iter().map(|pair| (pair.value.re, pair.value.im));
    let legend = format!("{}, {name}", count(spectrum.pairs.len(), "eigenvalue"));
    PlotSeries::points(format!("{name} ({})", number(spectrum.pairs.len())), style, points)
        .in_legend_as(&legend)
}

/// Returns a card for each of an eigenvector's largest components, except those in `without`.
pub fn component_cards<'a>(
    pattern: Pattern,
    pair: &'a Eigenpair,
    without: &'a [Node],
) -> impl Iterator<Item = BoardCard> + 'a {
    pair.largest
        .iter()
        .filter(|(node, _)| !without.contains(node))
        .map(move |&(node, x)| BoardCard::of_node(&pattern.into(), node, [complex(x, 2)]))
}

/// Returns the figures that need only one matrix's spectrum, and not its dual or its rankings.
pub fn figures(pattern: Pattern, spectrum: &Spectrum) -> Vec<Figure> {
    let matrix = spectrum.matrix_name();
    let title = format!("Eigenvalues of {matrix} ({pattern})");
    let disk = unit_disk().with([eigenvalues(matrix, usize::from(spectrum.dual), spectrum)]);
    vec![
        Figure::plot(format!("spectrum-{pattern}"), title, GAP_CAPTION, disk),
        spread_figure(&[(pattern, spectrum)]),
    ]
}

/// Returns the section on the spectra of some networks, of which the last is the main one.
pub fn section(networks: &[NetworkSpectra<'_>]) -> PageSection {
    let main = &networks[networks.len() - 1];
    let pattern = main.pattern;

    let mut section = PageSection::new("spectrum", "Spectra", findings(pattern, main.forward));
    section.text(introduction(pattern));
    section.text_table("Gaps and spread", gaps_and_spread(networks));

    for network in networks.iter().rev() {
        section.figure(disk_figure(network));
        section.figure(map_figure(network));
    }

    let forward: Vec<_> =
        networks.iter().map(|network| (network.pattern, network.forward)).collect();
    let dual: Vec<_> = networks.iter().map(|network| (network.pattern, network.dual)).collect();
    section.figure(spread_figure(&forward));
    section.figure(spread_figure(&dual));

    let [by_pagerank, by_cheirank] = &main.order;
    add_example(&mut section, pattern, main.forward, &by_pagerank[..TOP_RANKED]);
    add_example(&mut section, pattern, main.dual, &by_cheirank[..TOP_RANKED]);
    section
}

fn introduction(pattern: Pattern) -> String {
    format!(
        "The Google matrix G is one step along the links, and G* one step back. An eigenvalue \
         near the unit circle marks a group of {}s in which play lingers, and its eigenvector \
         says which they are. A negative one marks two groups that answer each other.",
        noun(pattern)
    )
}

fn gaps_and_spread(networks: &[NetworkSpectra<'_>]) -> TextTable {
    let mut rows = Vec::new();
    for network in networks {
        for spectrum in [network.forward, network.dual] {
            rows.push([
                format!("{}, {}", network.pattern, spectrum.matrix_name()),
                number(spectrum.pairs.len()),
                decimal(spectrum.gap(), 3),
                decimal(spectrum.median_ipr(), 1),
                format!("{:.0e}", spectrum.max_residual()),
            ]);
        }
    }
    TextTable::new(&["Matrix", "Eigenpairs", "Gap", "Median IPR", "Largest residual"], rows)
}

fn disk_figure(network: &NetworkSpectra<'_>) -> Figure {
    let pattern = network.pattern;
    let caption = format!("{GAP_CAPTION}{}", cite_go_paper(pattern, "figure 8"));
    let disk = unit_disk()
        .with([eigenvalues("G", 0, network.forward), eigenvalues("G*", 1, network.dual)]);
    Figure::plot(format!("spectrum-{pattern}"), format!("Eigenvalues ({pattern})"), caption, disk)
}

fn map_figure(network: &NetworkSpectra<'_>) -> Figure {
    let pattern = network.pattern;
    let title = format!("Map of the eigenvectors ({pattern})");
    let caption = format!(
        "Each row is an eigenvector of G. Vertical streaks are {}s that many of them share.{}",
        noun(pattern),
        cite_go_paper(pattern, "figure 9")
    );
    let [by_pagerank, _] = &network.order;
    let plot = map_plot(network.forward, &by_pagerank[..MAP_SIDE]);
    Figure::plot(format!("eigenvector-map-{pattern}"), title, caption, plot)
}

fn map_plot(spectrum: &Spectrum, nodes: &[Node]) -> Plot {
    let columns = nodes.len();
    let rows = spectrum.pairs.len().min(MAP_SIDE);
    let values = (0..rows)
        .flat_map(|index| spectrum.components(index, nodes.iter().copied()))
        .map(|component| component.norm())
        .collect();
    let heat =
        HeatMap { label: "Size of the component".into(), columns, values, range: (1e-3, 1.0) };

    let x = PlotAxis::whole("Node, by PageRank").between(0.5, columns as f64 + 0.5);
    let y = PlotAxis::whole("Eigenvector").between(0.5, rows as f64 + 0.5);
    Plot::new(x, y).square().heat_map(heat)
}

/// Plots how many nodes eigenvectors lie on. All spectra are of G or all of G*, the main last.
fn spread_figure(spectra: &[(Pattern, &Spectrum)]) -> Figure {
    let (pattern, main) = spectra[spectra.len() - 1];
    let id = if main.dual { "ipr-dual" } else { "ipr" };
    let title = format!("Spread of the eigenvectors of {}", main.matrix_name());
    let caption = format!(
        "The inverse participation ratio (IPR) is roughly the number of {}s on which a vector is \
         concentrated. A random vector would cover a third of them all.{}",
        noun(pattern),
        cite_go_paper(pattern, "figure 10")
    );

    let x = PlotAxis::log("Inverse participation ratio");
    let y = PlotAxis::linear("Share of the eigenvectors").starting_at(0.0);
    let histograms = spectra.iter().map(|&(pattern, spectrum)| ipr_histogram(pattern, spectrum));
    Figure::plot(id, title, caption, Plot::new(x, y).with(histograms))
}

/// Returns a step histogram of inverse participation ratios, with two bins for each doubling.
fn ipr_histogram(pattern: Pattern, spectrum: &Spectrum) -> PlotSeries {
    let bins: Vec<i32> =
        spectrum.informative_pairs().map(|pair| (2.0 * pair.ipr.log2()) as i32).collect();
    let last_bin = bins.iter().copied().max().unwrap_or(-1);

    let mut steps = Vec::new();
    for bin in 0..=last_bin {
        let share = bins.iter().filter(|&&other| other == bin).count() as f64 / bins.len() as f64;
        for edge in [bin, bin + 1] {
            steps.push((2f64.powf(f64::from(edge) / 2.0), share));
        }
    }
    PlotSeries::line(
        format!("{pattern} ({})", count(bins.len(), "vector")),
        style_of(pattern),
        steps,
    )
    .in_legend_as(&format!("{} of {}", count(bins.len(), "eigenvector"), nodes_name(pattern)))
}

/// Adds a gallery of one eigenvector, and another without the top-ranked `leaders` if it has any.
fn add_example(section: &mut PageSection, pattern: Pattern, spectrum: &Spectrum, leaders: &[Node]) {
    if let Some(note) = filling_note(pattern, spectrum) {
        section.note(note);
    }
    let Some(index) = choose_example(pattern, &spectrum.pairs, leaders) else { return };
    let pair = &spectrum.pairs[index];
    let id = if spectrum.dual { "eigenvector-dual" } else { "eigenvector" };
    let title = format!(
        "Eigenvector {} of {}, with eigenvalue {}",
        index + 1,
        spectrum.matrix_name(),
        complex(pair.value, 3)
    );

    let caption = format!(
        "These are its largest components. {}{}",
        how_to_read(pattern),
        cite_go_paper(pattern, if spectrum.dual { "figure 12" } else { "figure 11" })
    );
    let cards = component_cards(pattern, pair, &[]).take(GALLERY_COMPONENTS);
    section.figure(Figure::gallery(id, &title, caption, cards));

    if shows_a_leader(pair, leaders) {
        let title = format!("{title}, filtered");
        let caption = format!(
            "The {TOP_RANKED} highest-ranked nodes appear in every eigenvector. They are left out \
             here, to show what is special about this one.{}",
            cite_go_paper(pattern, if spectrum.dual { "figure 14" } else { "figure 13" })
        );
        let cards = component_cards(pattern, pair, leaders).take(GALLERY_COMPONENTS);
        section.figure(Figure::gallery(format!("{id}-filtered"), title, caption, cards));
    }
}

/// Returns whether an eigenvector lies largely on moves inside the mover's own territory.
pub fn is_filling(pattern: Pattern, pair: &Eigenpair) -> bool {
    let drawn = pair.largest.iter().take(GALLERY_COMPONENTS);
    let filling = drawn.filter(|&&(node, _)| pattern.catalogue().fills_own_territory(node));
    filling.count() >= FILLING_COMPONENTS
}

fn filling_note(pattern: Pattern, spectrum: &Spectrum) -> Option<String> {
    let leading = (1..).zip(&spectrum.pairs).take(CANDIDATES).skip(1);
    let filling = leading.filter(|(_, pair)| is_filling(pattern, pair));
    let numbers: Vec<_> = filling.map(|(number, _): (usize, _)| number.to_string()).collect();
    (!numbers.is_empty()).then(|| {
        let matrix = spectrum.matrix_name();
        format!("These eigenvectors of {matrix} are skipped: {}. {FILLING_NOTE}", list(&numbers))
    })
}

/// Returns the index of the best example among the eigenvectors of real play. The best lies on
/// enough nodes, changes when filtered, and has two groups that answer each other.
fn choose_example(pattern: Pattern, pairs: &[Eigenpair], leaders: &[Node]) -> Option<usize> {
    let real = (1..pairs.len().min(CANDIDATES)).filter(|&at| !is_filling(pattern, &pairs[at]));
    real.min_by_key(|&index| {
        let pair = &pairs[index];
        (pair.ipr < LEAST_EXAMPLE_IPR, !shows_a_leader(pair, leaders), pair.value.re >= 0.0)
    })
}

fn shows_a_leader(pair: &Eigenpair, leaders: &[Node]) -> bool {
    pair.largest.iter().take(GALLERY_COMPONENTS).any(|(node, _)| leaders.contains(node))
}
