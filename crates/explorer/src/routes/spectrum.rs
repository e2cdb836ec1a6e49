//! `/api/spectrum`: the eigenvalues, and one eigenvector's moves.

use moveweave_network::{Eigenpair, Network, Spectrum};
use moveweave_report::features::spectrum::section::{complex, eigenvalues, is_filling, unit_disk};
use moveweave_report::plot::Series;
use serde::Serialize;

use super::parts::Card;
use crate::Explorer;
use crate::query::{Query, Refusal};

/// The first eigenvector is PageRank, so the second is the first that shows something new.
const DEFAULT_EIGENVECTOR: usize = 2;
const MOST_COMPONENTS: usize = 30;
const EIGENVALUE_DECIMALS: usize = 3;
const COMPONENT_DECIMALS: usize = 2;
/// Of the ring around the chosen eigenvalue, in the complex plane.
const RING_RADIUS: f64 = 0.05;

#[derive(Serialize)]
pub struct SpectrumReply {
    matrix: &'static str,
    plot: String,
    eigenvalues: Vec<Eigenvalue>,
    /// The number of the chosen one, from 1.
    eigenvector: usize,
    components: Vec<Component>,
    fills_territory: bool,
}

#[derive(Serialize)]
struct Eigenvalue {
    re: f64,
    im: f64,
    ipr: f64,
    text: String,
}

#[derive(Serialize)]
struct Component {
    card: Card,
    re: f64,
    im: f64,
    text: String,
}

pub fn spectrum(explorer: &Explorer, query: &Query) -> Result<SpectrumReply, Refusal> {
    query.allow(&["dual", "eigenvector"])?;
    let views = super::network(explorer)?;
    let spectrum = views.spectrum(query.get("dual")?.unwrap_or(false), &explorer.workshop)?;
    let network = views.counted(&explorer.workshop)?.network();

    let count = spectrum.pairs.len();
    let number = query.get("eigenvector")?.unwrap_or(count.min(DEFAULT_EIGENVECTOR));
    if !(1..=count).contains(&number) {
        return Err(Refusal::not_found(format!("the eigenvectors are numbered from 1 to {count}")));
    }
    let chosen = &spectrum.pairs[number - 1];

    Ok(SpectrumReply {
        matrix: spectrum.matrix_name(),
        plot: plot(spectrum, chosen),
        eigenvalues: spectrum.pairs.iter().map(Eigenvalue::of).collect(),
        eigenvector: number,
        components: largest_components(network, chosen),
        fills_territory: is_filling(views.definition.pattern, chosen),
    })
}

impl Eigenvalue {
    fn of(pair: &Eigenpair) -> Self {
        Self {
            re: pair.value.re,
            im: pair.value.im,
            ipr: pair.ipr,
            text: complex(pair.value, EIGENVALUE_DECIMALS),
        }
    }
}

fn largest_components(network: &Network, pair: &Eigenpair) -> Vec<Component> {
    pair.largest
        .iter()
        .take(MOST_COMPONENTS)
        .map(|&(node, value)| Component {
            card: Card::of(network, node),
            re: value.re,
            im: value.im,
            text: complex(value, COMPONENT_DECIMALS),
        })
        .collect()
}

/// The eigenvalues in the unit disk as SVG, each a link to its eigenvector.
fn plot(spectrum: &Spectrum, chosen: &Eigenpair) -> String {
    let mut links = Vec::new();
    for (number, pair) in (1..).zip(&spectrum.pairs) {
        let target = format!("#/spectrum?dual={}&eigenvector={number}", spectrum.dual);
        let title = format!("Eigenvalue {number}: {}", complex(pair.value, EIGENVALUE_DECIMALS));
        links.push((target, title));
    }

    let points = eigenvalues(spectrum.matrix_name(), 0, spectrum).linked(links);
    let plot = unit_disk().with([ring_around(chosen), points]);
    plot.svg("Eigenvalues in the complex plane").into_string()
}

fn ring_around(pair: &Eigenpair) -> Series {
    let centre = pair.value;
    let points = (0..=360).step_by(15).map(|degrees| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        (centre.re + RING_RADIUS * cos, centre.im + RING_RADIUS * sin)
    });
    Series::line("Chosen", 1, points)
}
