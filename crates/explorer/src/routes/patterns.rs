//! `/api/patterns` and `/api/pattern`: the nodes of the network.

use moveweave_network::communities::{LabelledCommunity, Method};
use moveweave_network::{Network, Node};
use moveweave_rules::GameStore;
use serde::Serialize;

use super::parts::{Card, Headers, Place};
use crate::network::{Direction, NetworkViews, rank_of};
use crate::query::{Query, Refusal};

const MOST_PATTERNS: usize = 40;
const MOST_NEIGHBOURS: usize = 12;
const MOST_COMMUNITIES: usize = 4;
const MOST_MEMBERS: usize = 12;

#[derive(Serialize)]
pub struct PatternsReply {
    patterns: Vec<Card>,
}

#[derive(Serialize)]
pub struct PatternReply {
    card: Card,
    ranks: Ranks,
    communities: Vec<CommunityEntry>,
    before: Vec<NeighbourEntry>,
    after: Vec<NeighbourEntry>,
    games: Vec<Place>,
}

#[derive(Serialize)]
struct Ranks {
    frequency: Standing,
    pagerank: Standing,
    cheirank: Standing,
    hub: Standing,
    authority: Standing,
}

#[derive(Serialize)]
struct Standing {
    value: f64,
    rank: usize,
}

#[derive(Serialize)]
struct CommunityEntry {
    community: usize,
    method: Method,
    label: String,
    size: usize,
    members: Vec<Card>,
}

#[derive(Serialize)]
struct NeighbourEntry {
    card: Card,
    links: u64,
    share: f64,
}

/// The most played patterns.
pub fn patterns(views: &NetworkViews, query: &Query) -> Result<PatternsReply, Refusal> {
    query.allow(&[])?;

    let network = &views.network;
    let commonest = network.commonest(MOST_PATTERNS);
    Ok(PatternsReply { patterns: cards(network, &commonest) })
}

/// All that is known of one pattern.
pub fn pattern(
    views: &NetworkViews,
    store: &GameStore,
    query: &Query,
) -> Result<PatternReply, Refusal> {
    query.allow(&["node"])?;
    let Some(asked) = query.text("node") else {
        return Err(Refusal::bad_parameter("node", "give an id or a pattern"));
    };
    let network = &views.network;
    let node = network.catalogue().find(asked).map_err(Refusal::not_found)?;

    let communities = views.communities_of(node).take(MOST_COMMUNITIES);
    Ok(PatternReply {
        card: Card::of(network, node),
        ranks: Ranks::of(views, node),
        communities: communities.map(|labelled| CommunityEntry::of(network, labelled)).collect(),
        before: neighbours(views, node, Direction::Incoming),
        after: neighbours(views, node, Direction::Outgoing),
        games: places(views, store, node),
    })
}

impl Ranks {
    fn of(views: &NetworkViews, node: Node) -> Self {
        let counts: Vec<f64> = views.network.counts.iter().map(|&count| count as f64).collect();
        let rankings = &views.rankings;
        Self {
            frequency: Standing::of(node, &counts),
            pagerank: Standing::of(node, &rankings.pagerank),
            cheirank: Standing::of(node, &rankings.cheirank),
            hub: Standing::of(node, &rankings.hub),
            authority: Standing::of(node, &rankings.authority),
        }
    }
}

impl Standing {
    fn of(node: Node, values: &[f64]) -> Self {
        Self { value: values[node as usize], rank: rank_of(node, values) }
    }
}

impl CommunityEntry {
    fn of(network: &Network, labelled: &LabelledCommunity) -> Self {
        let members = &labelled.community.members;
        Self {
            community: labelled.number,
            method: labelled.community.method,
            label: labelled.label.to_string(),
            size: members.len(),
            members: cards(network, &members[..members.len().min(MOST_MEMBERS)]),
        }
    }
}

fn cards(network: &Network, nodes: &[Node]) -> Vec<Card> {
    nodes.iter().map(|&node| Card::of(network, node)).collect()
}

fn neighbours(views: &NetworkViews, node: Node, direction: Direction) -> Vec<NeighbourEntry> {
    views
        .neighbours(node, direction, MOST_NEIGHBOURS)
        .iter()
        .map(|neighbour| NeighbourEntry {
            card: Card::of(&views.network, neighbour.node),
            links: neighbour.links,
            share: neighbour.share,
        })
        .collect()
}

fn places(views: &NetworkViews, store: &GameStore, node: Node) -> Vec<Place> {
    views.occurrences[node as usize]
        .iter()
        .map(|occurrence| Place {
            game: Headers::of(store, occurrence.game),
            move_number: u32::from(occurrence.index) + 1,
        })
        .collect()
}
