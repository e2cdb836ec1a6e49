//! `/api/patterns` and `/api/pattern`: the nodes of the network.

use std::cmp::Reverse;

use moveweave_network::communities::{LabelledCommunity, Method};
use moveweave_network::{Catalogue, Network, Node, Rankings};
use moveweave_rules::Color;
use moveweave_rules::chess::San;
use moveweave_store::Selection;
use serde::Serialize;

use super::parts::{Card, GameAtMove};
use crate::Explorer;
use crate::network::{Direction, Ranked, rank_of};
use crate::query::{Query, Refusal};

const MOST_READINGS: usize = 8;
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
    readings: Vec<Reading>,
    ranks: Ranks,
    communities: Vec<CommunityEntry>,
    before: Vec<NeighbourEntry>,
    after: Vec<NeighbourEntry>,
    games: Vec<GameAtMove>,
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

/// A node that a typed chess move may mean.
#[derive(Serialize)]
struct Reading {
    card: Card,
    /// The side whose move it would be. Black's are mirrored.
    mover: Color,
}

/// The most played patterns.
pub fn patterns(explorer: &Explorer, query: &Query) -> Result<PatternsReply, Refusal> {
    query.allow(&[])?;

    let network = super::network(explorer)?.counted(&explorer.workshop)?.network();
    let commonest = network.commonest(MOST_PATTERNS);
    Ok(PatternsReply { patterns: cards(network, &commonest) })
}

/// All that is known of one pattern.
pub fn pattern(explorer: &Explorer, query: &Query) -> Result<PatternReply, Refusal> {
    query.allow(&["node", "communities"])?;
    let Some(asked) = query.text("node") else {
        return Err(Refusal::bad_parameter("node", "give an id or a pattern"));
    };
    let Explorer { selection, workshop, .. } = explorer;
    let views = super::network(explorer)?;
    let network = views.counted(workshop)?.network();

    let readings = readings(network, asked);
    let likeliest = |problem| readings.first().map(|&(node, _)| node).ok_or(problem);
    let node = network.catalogue().find(asked).or_else(likeliest).map_err(Refusal::not_found)?;

    let wants_communities = query.get("communities")?.unwrap_or(true);
    let all = if wants_communities { views.communities(workshop)? } else { &[] };
    let own = all.iter().filter(|labelled| labelled.community.members.contains(&node));
    let ranked = views.ranked(workshop)?;
    Ok(PatternReply {
        card: Card::of(network, node),
        readings: Vec::from_iter(
            readings.iter().map(|&(node, mover)| Reading { card: Card::of(network, node), mover }),
        ),
        ranks: Ranks::of(network, &ranked.rankings, node),
        communities: own.take(MOST_COMMUNITIES).map(|it| CommunityEntry::of(network, it)).collect(),
        before: neighbours(network, ranked, node, Direction::Incoming),
        after: neighbours(network, ranked, node, Direction::Outgoing),
        games: places(ranked, selection, node),
    })
}

/// What a chess move as people write it may be, the most played first. Its number says whose it
/// is, as in `2.Nf3` and `2...Nc6`.
fn readings(network: &Network, typed: &str) -> Vec<(Node, Color)> {
    let Catalogue::Chess(catalogue) = network.catalogue() else { return Vec::new() };
    let written = typed.rsplit(['.', '…']).next().unwrap_or(typed);
    let number = &typed[..typed.len() - written.len()];
    let movers = match number.trim_start_matches(char::is_numeric).trim() {
        "" => &[Color::White, Color::Black][..],
        "." => &[Color::White],
        _ => &[Color::Black],
    };
    let Ok(san) = San::parse(written.trim().as_bytes()) else { return Vec::new() };

    let by_mover =
        movers.iter().map(|&mover| catalogue.readings(san, mover).map(move |node| (node, mover)));
    let mut readings: Vec<_> = by_mover.flatten().collect();
    readings.sort_by_key(|&(node, _)| (Reverse(network.counts[node as usize]), node));
    readings.dedup_by_key(|&mut (node, _)| node);
    readings.truncate(MOST_READINGS);
    readings
}

impl Ranks {
    fn of(network: &Network, rankings: &Rankings, node: Node) -> Self {
        let counts: Vec<f64> = network.counts.iter().map(|&count| count as f64).collect();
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

fn neighbours(
    network: &Network,
    ranked: &Ranked,
    node: Node,
    direction: Direction,
) -> Vec<NeighbourEntry> {
    ranked
        .neighbours(node, direction, MOST_NEIGHBOURS)
        .iter()
        .map(|neighbour| NeighbourEntry {
            card: Card::of(network, neighbour.node),
            links: neighbour.links,
            share: neighbour.share,
        })
        .collect()
}

fn places(ranked: &Ranked, selection: &Selection, node: Node) -> Vec<GameAtMove> {
    let occurrences = ranked.occurrences[node as usize].iter();
    occurrences
        .map(|at| GameAtMove::as_played(selection, at.game, u32::from(at.index) + 1))
        .collect()
}
