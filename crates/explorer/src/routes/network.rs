//! `/api/network`: the map of the leading patterns.

use moveweave_network::{Node, Spectrum};
use moveweave_report::features::network::map::{MapEmphasis, NetworkMap};
use serde::Serialize;

use super::parts::PatternCard;
use super::spectrum::require_eigenvector;
use crate::ApiRequest;
use crate::network::NetworkScope;
use crate::query::{ApiError, QueryParams};

const USUAL_PATTERNS: usize = 30;
const MOST_PATTERNS: usize = 100;
/// A smaller share of an eigenvector than this may be no more than the error of the solver.
const ROUNDING_ERROR: f64 = 1e-14;

#[derive(Serialize)]
pub struct NetworkReply {
    games: u64,
    /// The map as SVG.
    map: String,
    /// The patterns of the map, by falling PageRank.
    patterns: Vec<MappedPattern>,
    communities: Vec<MappedCommunity>,
    /// The share of the chosen eigenvector that lies on the patterns of the map.
    eigenvector_share: Option<f64>,
}

#[derive(Serialize)]
struct MappedPattern {
    card: PatternCard,
    pagerank: f64,
    /// The index in `communities`.
    community: usize,
    /// The chosen eigenvector's component, from -1 to 1.
    component: Option<f64>,
}

#[derive(Serialize)]
struct MappedCommunity {
    label: String,
    color: &'static str,
}

pub fn network(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<NetworkReply, ApiError> {
    query.allow(&NetworkScope::parameters_and(&["size", "columns", "node", "eigenvector"]))?;
    let count = |name, usual: usize| match query.get(name)?.unwrap_or(usual) {
        count @ 1..=MOST_PATTERNS => Ok(count),
        _ => Err(ApiError::bad_parameter(name, format!("it must be from 1 to {MOST_PATTERNS}"))),
    };
    let size = count("size", USUAL_PATTERNS)?;
    let columns = count("columns", (size * 5 / 4).isqrt())?;
    let chosen: Option<Node> = query.get("node")?;

    let (analyses, tasks) = (explorer.network(query)?, &explorer.tasks);
    let (network, map) = (analyses.counted(tasks)?.network(), analyses.map(size, columns, tasks)?);
    let nodes = Vec::from_iter(map.leading.patterns.iter().map(|pattern| pattern.node));
    let vector = query.get("eigenvector")?.map(|number| {
        let spectrum = analyses.spectrum(false, tasks)?;
        require_eigenvector(spectrum, number)
            .map(|()| MappedEigenvector::of(spectrum, number, &nodes))
    });
    let vector = vector.transpose()?;

    let addresses = Vec::from_iter(nodes.iter().map(|node| format!("#/network?node={node}")));
    let emphasis = MapEmphasis {
        chosen: nodes.iter().position(|&node| Some(node) == chosen),
        shades: vector.as_ref().map(|it| &it.shades[..]),
        addresses: Some(&addresses),
    };
    let patterns = map.leading.patterns.iter().enumerate().map(|(index, it)| MappedPattern {
        card: PatternCard::of(network, it.node),
        pagerank: it.pagerank,
        community: it.community,
        component: vector.as_ref().map(|it| it.shades[index]),
    });
    let communities = map.leading.communities.iter().enumerate().map(|(index, label)| {
        MappedCommunity { label: label.clone(), color: NetworkMap::community_color(index) }
    });
    Ok(NetworkReply {
        games: network.games,
        map: map.svg(&emphasis).into_string(),
        patterns: patterns.collect(),
        communities: communities.collect(),
        eigenvector_share: vector.map(|it| it.share),
    })
}

/// An eigenvector on the patterns of a map.
struct MappedEigenvector {
    /// The real parts of the components, once they are divided by the largest of them.
    shades: Vec<f64>,
    /// The patterns' share of the vector's squared length.
    share: f64,
}

impl MappedEigenvector {
    fn of(spectrum: &Spectrum, number: usize, nodes: &[Node]) -> Self {
        let components = spectrum.components(number - 1, nodes.iter().copied());
        let share = components.iter().map(|it| it.norm_sqr()).sum();
        let largest = components.iter().max_by(|a, b| a.norm_sqr().total_cmp(&b.norm_sqr()));
        let largest = largest.filter(|_| share > ROUNDING_ERROR);
        let shades = components.iter().map(|it| largest.map_or(0.0, |largest| (it / largest).re));
        Self { shades: shades.collect(), share }
    }
}
