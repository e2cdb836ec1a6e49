//! What `network` and `merge` print and tabulate.

pub mod graphml;
pub mod per_move;
pub mod section;
mod summary;

pub use summary::{Definition, NetworkSummary, summary};

use std::sync::Arc;

use moveweave_formats::table::{Columns, Table};
use moveweave_network::{Distributions, Link, Network};

use crate::columns::node_columns;
use crate::words::{count, number, percent};
use crate::{Presentation, TextTable};

const PRINTED_NODES: usize = 10;
const LINKS_A_BATCH: usize = 1 << 18;

/// What every merged network is given with.
pub const MERGE_WARNING: &str =
    "repeats across the parts are not found, so a game that is in two of them counts twice";

/// The first line of `merge`, where other commands say what they read.
/// For a network that an earlier run counted.
pub fn finished_headline(network: &Network) -> String {
    let games = count(network.games, "game");
    format!("Using the network of {games} of {}.\n", network.definition.kind)
}

pub fn merge_headline(parts: usize, games: u64) -> String {
    format!("Merged {} of {} in all.\n", count(parts, "network"), count(games, "game"))
}

/// Everything but the [`links_table`], which a report leaves out.
pub fn present(network: &Arc<Network>, distributions: &Arc<Distributions>) -> Presentation {
    let mut presentation = Presentation::default();

    presentation.say_findings(section::findings(network, distributions));
    presentation.say_grid("Most played", &most_played(network));
    if let Some(side) = &network.definition.moves_by
        && network.counted_moves() == 0
    {
        presentation.warn(format!("no move was counted; check `moves_by={side}`"));
    }

    presentation.table(nodes_table(network.clone(), distributions.clone()));
    presentation.table(link_distribution_table(distributions));

    let network = network.clone();
    let distributions = distributions.clone();
    presentation.figures(move || section::section(&[(&network, &distributions)]).into_figures());
    presentation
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

fn nodes_table(network: Arc<Network>, distributions: Arc<Distributions>) -> Table {
    Table::lazy("nodes", move || {
        let totals = &distributions.totals;
        node_columns(network.definition.pattern, &distributions.seen)
            .field("count", |&node| network.counts[node as usize])
            .field("in_links", |&node| totals[node as usize].in_links)
            .field("out_links", |&node| totals[node as usize].out_links)
            .field("in_degree", |&node| totals[node as usize].in_degree)
            .field("out_degree", |&node| totals[node as usize].out_degree)
            .done()
    })
}

/// The nodes that have from `from` links to just under twice as many.
struct DensityRow {
    direction: &'static str,
    from: u64,
    density: f64,
}

fn link_distribution_table(distributions: &Distributions) -> Table {
    let mut rows = Vec::new();
    for (direction, links) in [("in", &distributions.in_links), ("out", &distributions.out_links)] {
        for (from, _, density) in links.doubling_bins() {
            rows.push(DensityRow { direction, from, density });
        }
    }

    let columns = Columns::of(&rows)
        .field("direction", |row| row.direction)
        .field("from", |row| row.from)
        .field("to", |row| 2 * row.from - 1)
        .field("density", |row| row.density);
    Table::ready("link_distribution", columns.done())
}

/// The table `links`, with which a folder can be read back as a network.
pub fn links_table(network: Arc<Network>) -> Table {
    Table::streamed("links", move |sink| {
        let mut links = network.links.iter().peekable();
        // Without links there is still one batch, which names the columns.
        loop {
            let batch: Vec<Link> = links.by_ref().take(LINKS_A_BATCH).collect();
            sink(link_columns(&batch).into_batch())?;
            if links.peek().is_none() {
                return Ok(());
            }
        }
    })
}

fn link_columns(links: &[Link]) -> Columns {
    Columns::of(links)
        .field("source", |link| link.source)
        .field("target", |link| link.target)
        .field("count", |link| link.count)
        .done()
}
