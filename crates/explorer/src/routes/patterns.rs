//! `/api/patterns` and `/api/pattern`: the nodes of the network.

use std::cmp::Reverse;

use moveweave_network::communities::{LabelledCommunity, Method};
use moveweave_network::{Network, Node, PatternCatalogue, Rankings};
use moveweave_rules::Color;
use moveweave_rules::chess::SanMove;
use serde::Serialize;

use super::parts::{GameAtMove, PatternCard};
use crate::ApiRequest;
use crate::network::{EXAMPLES_A_PAGE, NetworkScope, NetworkWithRankings};
use crate::query::{ApiError, QueryParams};

const MOST_READINGS: usize = 8;
const MOST_PATTERNS: usize = 40;
const MOST_NEIGHBOURS: usize = 12;
const MOST_COMMUNITIES: usize = 4;
const MOST_MEMBERS: usize = 12;

#[derive(Serialize)]
pub struct PatternsReply {
    patterns: Vec<PatternCard>,
}

#[derive(Serialize)]
pub struct PatternReply {
    card: PatternCard,
    readings: Vec<TypedMoveCandidate>,
    ranks: PatternCentralities,
    communities: Vec<CommunityEntry>,
    before: Vec<NeighbourEntry>,
    after: Vec<NeighbourEntry>,
    games: Vec<GameAtMove>,
    has_more_games: bool,
}

#[derive(Serialize)]
struct PatternCentralities {
    frequency: ValueAndRank,
    pagerank: ValueAndRank,
    cheirank: ValueAndRank,
    hub: ValueAndRank,
    authority: ValueAndRank,
}

#[derive(Serialize)]
struct ValueAndRank {
    value: f64,
    /// The rank, counted from 1. Equal values share a rank.
    rank: usize,
}

#[derive(Serialize)]
struct CommunityEntry {
    community: usize,
    method: Method,
    label: String,
    size: usize,
    members: Vec<PatternCard>,
}

#[derive(Serialize)]
struct NeighbourEntry {
    card: PatternCard,
    links: u64,
    /// The neighbour's share of all the node's links in this direction.
    share: f64,
}

/// A node that a typed chess move may mean.
#[derive(Serialize)]
struct TypedMoveCandidate {
    card: PatternCard,
    /// The side whose move it would be. Black's moves are mirrored.
    mover: Color,
}

/// Returns the most played patterns.
pub fn patterns(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<PatternsReply, ApiError> {
    query.allow(&NetworkScope::parameters_and(&[]))?;

    let analyses = explorer.network(query)?;
    let network = analyses.counted(&explorer.tasks)?.network();
    let commonest = network.commonest(MOST_PATTERNS);
    Ok(PatternsReply { patterns: cards(network, &commonest) })
}

/// Returns the ranks, communities, neighbours and example games of one pattern.
pub fn pattern(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<PatternReply, ApiError> {
    query.allow(&NetworkScope::parameters_and(&["node", "communities", "offset"]))?;
    let Some(asked) = query.text("node") else {
        return Err(ApiError::bad_parameter("node", "give an id or a pattern"));
    };
    let (selection, tasks) = (&explorer.selection, &explorer.tasks);
    let analyses = explorer.network(query)?;
    let network = analyses.counted(tasks)?.network();

    let readings = readings(network, asked);
    let likeliest = |problem| readings.first().map(|&(node, _)| node).ok_or(problem);
    let node = network.catalogue().find(asked).or_else(likeliest).map_err(ApiError::not_found)?;

    let wants_communities = query.get("communities")?.unwrap_or(true);
    let all = if wants_communities { analyses.communities(tasks)? } else { &[] };
    let own = all.iter().filter(|labelled| labelled.community.members.contains(&node));
    let ranked = analyses.ranked(tasks)?;
    let offset = query.paging()?.offset;
    let examples = analyses.examples(node, offset.saturating_add(EXAMPLES_A_PAGE + 1), tasks)?;
    let games = examples.iter().skip(offset).take(EXAMPLES_A_PAGE).map(|at| {
        // A pattern is drawn as a move of the side that usually opens.
        let mover = selection.play(at.game).mover(at.index as usize);
        let swapped = mover != selection.kind().first_player();
        GameAtMove { swapped, ..GameAtMove::new(selection, at.game, at.index as usize + 1) }
    });
    let candidate =
        |(node, mover)| TypedMoveCandidate { card: PatternCard::of(network, node), mover };
    Ok(PatternReply {
        card: PatternCard::of(network, node),
        readings: readings.into_iter().map(candidate).collect(),
        ranks: PatternCentralities::of(network, &ranked.rankings, node),
        communities: own.take(MOST_COMMUNITIES).map(|it| CommunityEntry::of(network, it)).collect(),
        before: neighbours(network, ranked, node, false),
        after: neighbours(network, ranked, node, true),
        games: games.collect(),
        has_more_games: examples.len().saturating_sub(offset) > EXAMPLES_A_PAGE,
    })
}

/// Returns the nodes that a typed chess move may mean, the most played first. A move number says
/// whose move it is, as in `2.Nf3` and `2...Nc6`.
fn readings(network: &Network, typed: &str) -> Vec<(Node, Color)> {
    let PatternCatalogue::Chess(catalogue) = network.definition.pattern.catalogue() else {
        return Vec::new();
    };
    let written = typed.rsplit(['.', '…']).next().unwrap_or(typed);
    let number = &typed[..typed.len() - written.len()];
    let movers = match number.trim_start_matches(char::is_numeric).trim() {
        "" => &[Color::White, Color::Black][..],
        "." => &[Color::White],
        _ => &[Color::Black],
    };
    let Ok(san) = SanMove::parse(written.trim().as_bytes()) else { return Vec::new() };

    let by_mover =
        movers.iter().map(|&mover| catalogue.readings(san, mover).map(move |node| (node, mover)));
    let mut readings: Vec<_> = by_mover.flatten().collect();
    readings.sort_by_key(|&(node, _)| (Reverse(network.counts[node as usize]), node));
    readings.dedup_by_key(|&mut (node, _)| node);
    readings.truncate(MOST_READINGS);
    readings
}

impl PatternCentralities {
    fn of(network: &Network, rankings: &Rankings, node: Node) -> Self {
        let counts: Vec<f64> = network.counts.iter().map(|&count| count as f64).collect();
        let among = |values: &[f64]| {
            let value = values[node as usize];
            ValueAndRank { value, rank: 1 + values.iter().filter(|&&other| other > value).count() }
        };
        Self {
            frequency: among(&counts),
            pagerank: among(&rankings.pagerank),
            cheirank: among(&rankings.cheirank),
            hub: among(&rankings.hub),
            authority: among(&rankings.authority),
        }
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

fn cards(network: &Network, nodes: &[Node]) -> Vec<PatternCard> {
    nodes.iter().map(|&node| PatternCard::of(network, node)).collect()
}

/// Returns the nodes with the most links to `node`, or from it if `outgoing`, in that order.
fn neighbours(
    network: &Network,
    ranked: &NetworkWithRankings,
    node: Node,
    outgoing: bool,
) -> Vec<NeighbourEntry> {
    let graph = ranked.matrix.graph();
    // The links that leave a node are those that reach it in the dual graph.
    let mut row: Vec<_> = graph.incoming(outgoing).row(graph.state(node)).collect();
    let total: f64 = row.iter().map(|&(_, links)| links).sum();

    row.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let entries = row.into_iter().take(MOST_NEIGHBOURS).map(|(state, links)| NeighbourEntry {
        card: PatternCard::of(network, graph.nodes[state]),
        links: links as u64,
        share: links / total,
    });
    entries.collect()
}
