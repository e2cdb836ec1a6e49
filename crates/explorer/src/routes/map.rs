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

#[derive(Serialize)]
pub struct NetworkReply {
    games: u64,
    /// The map as SVG.
    map: String,
    /// The patterns of the map, by falling PageRank.
    patterns: Vec<MappedPattern>,
    communities: Vec<MappedCommunity>,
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
        _ => Err(ApiError::bad_parameter(name, format!("it is from 1 to {MOST_PATTERNS}"))),
    };
    let size = count("size", USUAL_PATTERNS)?;
    let columns = count("columns", (size * 5 / 4).isqrt())?;
    let chosen: Option<Node> = query.get("node")?;

    let (analyses, tasks) = (explorer.network(query)?, &explorer.tasks);
    let (network, map) = (analyses.counted(tasks)?.network(), analyses.map(size, columns, tasks)?);
    let nodes = Vec::from_iter(map.leading.patterns.iter().map(|pattern| pattern.node));
    let shades = query.get("eigenvector")?.map(|number| {
        let spectrum = analyses.spectrum(false, tasks)?;
        require_eigenvector(spectrum, number).map(|()| shades(spectrum, number, &nodes))
    });
    let shades = shades.transpose()?;

    let addresses = Vec::from_iter(nodes.iter().map(|node| format!("#/network?node={node}")));
    let emphasis = MapEmphasis {
        chosen: nodes.iter().position(|&node| Some(node) == chosen),
        shades: shades.as_deref(),
        addresses: Some(&addresses),
    };
    let patterns = map.leading.patterns.iter().enumerate().map(|(index, it)| MappedPattern {
        card: PatternCard::of(network, it.node),
        pagerank: it.pagerank,
        community: it.community,
        component: shades.as_ref().map(|shades| shades[index]),
    });
    let communities = map.leading.communities.iter().enumerate().map(|(index, label)| {
        MappedCommunity { label: label.clone(), color: NetworkMap::community_color(index) }
    });
    Ok(NetworkReply {
        games: network.games,
        map: map.svg(&emphasis).into_string(),
        patterns: patterns.collect(),
        communities: communities.collect(),
    })
}

/// Returns the real parts of an eigenvector on some nodes, once it has been divided by its largest
/// component. A vector that lies on other nodes is therefore near 0 on these.
fn shades(spectrum: &Spectrum, number: usize, nodes: &[Node]) -> Vec<f64> {
    let largest = spectrum.pairs[number - 1].largest.first().map(|&(_, component)| component);
    let components = spectrum.components(number - 1, nodes.iter().copied()).into_iter();
    components.map(|it| largest.map_or(0.0, |largest| (it / largest).re)).collect()
}
