//! `/api/spectrum`: the eigenvalues, and one eigenvector's moves.

use axum::http::StatusCode;
use moveweave_network::{Eigenpair, Spectrum};
use moveweave_report::features::spectrum::section::{complex, eigenvalues, is_filling, unit_disk};
use moveweave_report::plot::PlotSeries;
use serde::Serialize;

use super::parts::PatternCard;
use crate::ApiRequest;
use crate::network::NetworkScope;
use crate::query::{ApiError, QueryParams};

/// The eigenvector to show at first. Number 1 is PageRank, which shows nothing new.
const DEFAULT_EIGENVECTOR: usize = 2;
const MOST_COMPONENTS: usize = 30;
const EIGENVALUE_DECIMALS: usize = 3;
const COMPONENT_DECIMALS: usize = 2;
/// The radius of the ring around the chosen eigenvalue, in the complex plane.
const RING_RADIUS: f64 = 0.05;

#[derive(Serialize)]
pub struct SpectrumReply {
    matrix: &'static str,
    plot: String,
    eigenvalues: Vec<Eigenvalue>,
    /// The number of the chosen eigenvector, counted from 1.
    eigenvector: usize,
    components: Vec<EigenvectorComponent>,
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
struct EigenvectorComponent {
    card: PatternCard,
    re: f64,
    im: f64,
    text: String,
}

pub fn spectrum(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<SpectrumReply, ApiError> {
    query.allow(&NetworkScope::parameters_and(&["dual", "eigenvector"]))?;
    let analyses = explorer.network(query)?;
    let spectrum = analyses.spectrum(query.get("dual")?.unwrap_or(false), &explorer.tasks)?;
    let network = analyses.counted(&explorer.tasks)?.network();

    let count = spectrum.pairs.len();
    let number = query.get("eigenvector")?.unwrap_or(count.min(DEFAULT_EIGENVECTOR));
    require_eigenvector(spectrum, number)?;
    let chosen = &spectrum.pairs[number - 1];

    let eigenvalues = spectrum.pairs.iter().map(|pair| Eigenvalue {
        re: pair.value.re,
        im: pair.value.im,
        ipr: pair.ipr,
        text: complex(pair.value, EIGENVALUE_DECIMALS),
    });
    let components =
        chosen.largest.iter().take(MOST_COMPONENTS).map(|&(node, value)| EigenvectorComponent {
            card: PatternCard::of(network, node),
            re: value.re,
            im: value.im,
            text: complex(value, COMPONENT_DECIMALS),
        });
    Ok(SpectrumReply {
        matrix: spectrum.matrix_name(),
        plot: plot(spectrum, chosen),
        eigenvalues: eigenvalues.collect(),
        eigenvector: number,
        components: components.collect(),
        fills_territory: is_filling(explorer.config.definition.pattern, chosen),
    })
}

pub fn require_eigenvector(spectrum: &Spectrum, number: usize) -> Result<(), ApiError> {
    let count = spectrum.pairs.len();
    if (1..=count).contains(&number) {
        return Ok(());
    }
    let problem = format!("the eigenvectors are numbered from 1 to {count}");
    let mut error = ApiError::bad_parameter("eigenvector", problem);
    error.status = StatusCode::NOT_FOUND;
    Err(error)
}

/// Draws the eigenvalues in the unit disk as SVG, each as a link to its eigenvector.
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

fn ring_around(pair: &Eigenpair) -> PlotSeries {
    let centre = pair.value;
    let points = (0..=360).step_by(15).map(|degrees| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        (centre.re + RING_RADIUS * cos, centre.im + RING_RADIUS * sin)
    });
    PlotSeries::line("Chosen", 1, points)
}
