//! What `compare` prints and tabulates, and its page.

use moveweave_network::Pattern;
use moveweave_network::compare::{Comparison, Difference, Feature, NodeDifference};
use moveweave_table::{Columns, Table};

use super::columns::node_columns;
use crate::sections::compare::{measures, section, verdict};
use crate::words::count;
use crate::{Page, Presentation};

/// The numbers of games that were kept out of the groups.
#[derive(Debug, Clone, Copy, Default)]
pub struct LeftOut {
    /// Of both, for belonging to both.
    pub in_both_groups: usize,
    /// Of B, for repeating a game of A's input.
    pub in_both_inputs: usize,
}

pub fn present(
    pattern: Pattern,
    comparison: &Comparison,
    names: &[String; 2],
    left_out: LeftOut,
) -> Presentation {
    let mut out = Presentation::default();
    out.say(format!("\n{}\n{}", measures(comparison).text(), verdict(comparison, names)));

    if left_out.in_both_groups > 0 {
        let games = count(left_out.in_both_groups, "game");
        out.warn(format!("left out {games} that would be in both groups"));
    }
    if left_out.in_both_inputs > 0 {
        let games = count(left_out.in_both_inputs, "game");
        out.warn(format!("left {games} out of group B that group A has too"));
    }

    out.table(node_table(pattern, &comparison.nodes));
    out.table(distinctive_table(pattern, &comparison.distinctive));
    out
}

pub fn page(
    pattern: Pattern,
    comparison: &Comparison,
    names: &[String; 2],
    provenance: Vec<(&'static str, String)>,
) -> Page {
    let [a, b] = names;
    Page {
        title: format!("{a} against {b}"),
        sections: vec![section("compare", "The two groups", pattern, comparison, names)],
        provenance,
    }
}

fn node_table(pattern: Pattern, differences: &[NodeDifference]) -> Table {
    let rows: Vec<_> = differences.iter().filter(|row| row.r.is_some()).collect();
    let nodes: Vec<_> = rows.iter().map(|row| row.node).collect();

    let values = Columns::of(&rows).field("r", |row| row.r).field("r_null", |row| row.r_null);
    Table::ready("node_differences", node_columns(pattern, &nodes).done().beside(values.done()))
}

fn distinctive_table(pattern: Pattern, differences: &[Difference]) -> Table {
    let catalogue = pattern.catalogue();
    let rows = Columns::of(differences)
        .field("kind", |row| match row.feature {
            Feature::Pattern(_) => "pattern",
            Feature::Reply(..) => "reply",
        })
        .field("node", |row| row.feature.node())
        .field("pattern", |row| catalogue.text(row.feature.node()))
        .field("reply_node", |row| row.feature.reply())
        .field("reply_pattern", |row| row.feature.reply().map(|reply| catalogue.text(reply)))
        .field("more_in", |row| row.more_in().name())
        .field("count_a", |row| row.count_a)
        .field("count_b", |row| row.count_b)
        .field("share_a", |row| row.share_a)
        .field("share_b", |row| row.share_b)
        .field("z", |row| row.z)
        .field("p_value", |row| row.p_value)
        .field("q_value", |row| row.q_value);
    Table::ready("distinctive", rows.done())
}
