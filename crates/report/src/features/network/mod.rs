//! The text and tables of the `network` and `merge` commands.

pub mod graphml;
pub mod map;
pub mod section;
mod summary;

pub use summary::{Definition, NetworkSummary};

use std::sync::Arc;

use moveweave_formats::table::{Table, TableColumns};
use moveweave_network::{Link, Network, NetworkDistributions, Pattern};

use self::summary::summary;
use crate::columns::{node_columns, send_in_batches};
use crate::words::{count, games_of, number, percent, record_noun};
use crate::{Presentation, TextTable};

const PRINTED_NODES: usize = 10;
const LINKS_A_BATCH: usize = 1 << 18;

pub const MERGE_WARNING: &str =
    "duplicates across the parts are not detected, so a game that is in two of them counts twice";

/// Returns the first line printed for a network that an earlier run counted.
pub fn stored_network_headline(network: &Network) -> String {
    match network.definition.pattern {
        Pattern::Label => format!("Using a network of {}.\n", count(network.counts.len(), "node")),
        _ => {
            format!("Using the network of {}.\n", games_of(network.games, network.definition.kind))
        }
    }
}

pub fn merge_headline(parts: usize, total: &Network) -> String {
    let games = count(total.games, record_noun(total.definition.kind));
    format!("Merged {} of {games} in all.\n", count(parts, "network"))
}

/// Presents a network, but without the [`links_table`], which a report leaves out.
pub fn present(
    network: &Arc<Network>,
    distributions: &Arc<NetworkDistributions>,
) -> (NetworkSummary, Presentation) {
    let mut presentation = Presentation::default();

    presentation.say_findings(section::findings(network, distributions));
    let title =
        if network.definition.pattern.is_labelled() { "Most common" } else { "Most played" };
    presentation.say_table(title, &most_played(network));
    if let Some(side) = &network.definition.moves_by
        && network.counted_moves() == 0
    {
        presentation.warn(format!("no move was counted; check `moves_by={side}`"));
    }

    presentation.table(nodes_table(network.clone(), distributions.clone()));
    presentation.table(link_distribution_table(distributions));

    let summary = summary(network, distributions);
    let network = network.clone();
    let distributions = distributions.clone();
    presentation.figures(move || section::section(&[(&network, &distributions)]).into_figures());
    (summary, presentation)
}

fn most_played(network: &Network) -> TextTable {
    let total = network.counted_moves();
    let rows = network.commonest(PRINTED_NODES).into_iter().map(|node| {
        let count = network.counts[node as usize];
        [
            node.to_string(),
            network.catalogue().text(node),
            number(count),
            percent(count as f64 / total as f64),
        ]
    });
    TextTable::new(&["node", "pattern", "count", "share"], rows)
}

fn nodes_table(network: Arc<Network>, distributions: Arc<NetworkDistributions>) -> Table {
    Table::lazy("nodes", move || {
        let totals = &distributions.totals;
        node_columns(&network.catalogue(), &distributions.seen)
            .field("count", |&node| network.counts[node as usize])
            .field("in_links", |&node| totals[node as usize].in_links)
            .field("out_links", |&node| totals[node as usize].out_links)
            .field("in_degree", |&node| totals[node as usize].in_degree)
            .field("out_degree", |&node| totals[node as usize].out_degree)
            .done()
    })
}

/// Returns the density of nodes by their number of links, in bins that double in width.
fn link_distribution_table(distributions: &NetworkDistributions) -> Table {
    let mut rows = Vec::new();
    for (direction, links) in [("in", &distributions.in_links), ("out", &distributions.out_links)] {
        for (from, _, density) in links.doubling_bins() {
            rows.push((direction, from, density));
        }
    }

    let columns = TableColumns::of(&rows)
        .field("direction", |&(direction, _, _)| direction)
        .field("from", |&(_, from, _)| from)
        .field("to", |&(_, from, _)| 2 * from - 1)
        .field("density", |&(_, _, density)| density);
    Table::ready("link_distribution", columns.done())
}

/// Returns the table `links`, from which a result folder can be read back as a network. Links
/// between labels have those too.
pub fn links_table(network: Arc<Network>) -> Table {
    Table::streamed("links", move |sink| {
        let links = network.links.iter().enumerate();
        send_in_batches(sink, links, LINKS_A_BATCH, |links| link_columns(&network, links))
    })
}

/// Returns the columns of some links, each of which comes with its index among all links.
fn link_columns(network: &Network, links: &[(usize, Link)]) -> TableColumns {
    let ends = TableColumns::of(links)
        .field("source", |(_, link)| link.source)
        .field("target", |(_, link)| link.target);
    let columns = match &network.weights {
        Some(weights) => ends.field("count", |&(index, _)| weights[index]),
        None => ends.field("count", |(_, link)| link.count),
    };
    let catalogue = network.catalogue();
    match catalogue.pattern.is_labelled() {
        true => columns
            .field("source_pattern", |(_, link)| catalogue.text(link.source))
            .field("target_pattern", |(_, link)| catalogue.text(link.target))
            .done(),
        false => columns.done(),
    }
}
