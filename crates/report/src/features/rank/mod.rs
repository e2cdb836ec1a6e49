//! The text and table of the `rank` command.

pub mod section;
mod summary;

pub use summary::{RankSummary, Trap};

use std::sync::Arc;

use moveweave_formats::table::Table;
use moveweave_network::{Network, NodeCatalogue, PageRankStatistics, RandomSurferTrap, Rankings};

use self::summary::summary;
use crate::columns::node_columns;
use crate::words::count;
use crate::{Presentation, TextTable};

const PRINTED_NODES: usize = 10;

pub fn present(network: &Arc<Network>, rankings: &Arc<Rankings>) -> (RankSummary, Presentation) {
    let stats = rankings.standings(network);
    let summary = summary(network, rankings, &stats);
    let catalogue = &network.catalogue();
    let mut presentation = Presentation::default();

    presentation.say_findings(section::findings(network, rankings));
    presentation.say(remark_on_traps(catalogue, &rankings.traps));
    presentation.say_table("Highest PageRank", &leaders(catalogue, rankings, &stats));

    presentation.table(ranks_table(network.clone(), rankings.clone(), stats));

    let network = network.clone();
    let rankings = rankings.clone();
    presentation.figures(move || section::section(&[(&network, &rankings)]).into_figures());
    (summary, presentation)
}

/// Returns a sentence on the traps that were found, or an empty string if there are none.
pub(super) fn remark_on_traps(catalogue: &NodeCatalogue, traps: &[RandomSurferTrap]) -> String {
    let Some(first) = traps.first() else { return String::new() };
    let fate = if first.is_kept {
        "which the rankings include, as requested"
    } else {
        "which the rankings ignore; pass --keep-traps to include traps"
    };
    format!(
        "Found {} (nodes that link only to each other, such as {} in {}), {fate}.",
        count(traps.len(), "trap"),
        catalogue.text(first.nodes[0]),
        first.matrix_name()
    )
}

fn leaders(
    catalogue: &NodeCatalogue,
    rankings: &Rankings,
    stats: &PageRankStatistics,
) -> TextTable {
    let rows = stats.seen.iter().take(PRINTED_NODES).map(|&node| {
        [
            node.to_string(),
            catalogue.text(node),
            format!("{:.6}", rankings.pagerank[node as usize]),
            format!("{:.6}", rankings.pagerank[node as usize] / (1.0 - stats.unseen_pagerank)),
            format!("{:.6}", rankings.cheirank[node as usize]),
            format!("{:.6}", rankings.hub[node as usize]),
            format!("{:.6}", rankings.authority[node as usize]),
        ]
    });
    let heads = ["node", "pattern", "pagerank", "among seen", "cheirank", "hub", "authority"];
    TextTable::new(&heads, rows)
}

fn ranks_table(network: Arc<Network>, rankings: Arc<Rankings>, stats: PageRankStatistics) -> Table {
    Table::lazy("ranks", move || {
        let PageRankStatistics { seen, unseen_pagerank, unseen_cheirank, .. } = &stats;
        node_columns(&network.catalogue(), seen)
            .field("count", |&node| network.counts[node as usize])
            .field("pagerank", |&node| rankings.pagerank[node as usize])
            .field("cheirank", |&node| rankings.cheirank[node as usize])
            .field("hub", |&node| rankings.hub[node as usize])
            .field("authority", |&node| rankings.authority[node as usize])
            .field("pagerank_seen", |&node| {
                rankings.pagerank[node as usize] / (1.0 - unseen_pagerank)
            })
            .field("cheirank_seen", |&node| {
                rankings.cheirank[node as usize] / (1.0 - unseen_cheirank)
            })
            .done()
    })
}
