//! What `compare` prints and tabulates, and its page.

pub mod section;
mod summary;

pub use summary::{CompareSummary, summary};

use moveweave_analysis::contrast::{Feature, FeatureDifference};
use moveweave_formats::table::{Columns, Table};
use moveweave_network::Pattern;
use moveweave_network::compare::NodeDifference;
use moveweave_rules::line_text;
use moveweave_store::ReadCounts;
use moveweave_store::search::chess::opening_of;

use crate::columns::node_columns;
use crate::features::compare::section::{GroupComparison, groups_grid, lines_grid, tests_grid};
use crate::lines::kind_name;
use crate::words::count;
use crate::{Page, Presentation};

const LINES_PRINTED: usize = 8;

/// The numbers of games that were kept out of the groups.
#[derive(Debug, Clone, Copy, Default)]
pub struct ExcludedGames {
    /// Of both, for belonging to both.
    pub in_both_groups: usize,
    /// Of B, for repeating a game of A's input.
    pub in_both_inputs: usize,
    pub in_neither_group: usize,
}

impl ExcludedGames {
    /// With those that the readings of the inputs left out, each by its cause.
    pub fn causes(self, readings: &[ReadCounts]) -> Vec<(&'static str, u64)> {
        let total = |games: fn(&ReadCounts) -> u64| readings.iter().map(games).sum();
        vec![
            ("Unreadable", total(|tally| tally.skipped.values().sum())),
            ("Not selected by --where", total(|tally| tally.games - tally.matching)),
            ("Repeats", total(ReadCounts::dropped_repeats) + self.in_both_inputs as u64),
            (
                "Of another game or board size",
                total(|tally| tally.kinds.values().sum::<u64>() - of_its_kind(tally)),
            ),
            ("Not drawn by --sample", total(|tally| of_its_kind(tally) - tally.selected)),
            ("In neither group", self.in_neither_group as u64),
            ("In both groups", self.in_both_groups as u64),
        ]
    }
}

fn of_its_kind(tally: &ReadCounts) -> u64 {
    tally.commonest_kind().map_or(0, |kind| tally.kinds[&kind])
}

pub fn present(compared: &GroupComparison, left_out: ExcludedGames) -> Presentation {
    let GroupComparison { pattern, comparison, contrast, .. } = compared;
    let mut out = Presentation::default();
    out.say(format!("\n{}\n{}", groups_grid(compared).text(), tests_grid(compared).text()));
    out.say_grid("The lines that differ most", &lines_grid(contrast, LINES_PRINTED));
    out.say(format!("\n{}", compared.verdict()));

    if left_out.in_both_groups > 0 {
        let games = count(left_out.in_both_groups, "game");
        out.warn(format!("left out {games} that would be in both groups"));
    }
    if left_out.in_both_inputs > 0 {
        let games = count(left_out.in_both_inputs, "game");
        out.warn(format!("left {games} out of group B that group A has too"));
    }

    out.table(node_table(*pattern, &comparison.nodes));
    out.table(distinctive_table(*pattern, &contrast.distinctive));
    out.table(lines_table(&contrast.distinctive));
    out
}

pub fn page(
    compared: &GroupComparison,
    left_out: &[(&str, u64)],
    provenance: Vec<(&'static str, String)>,
) -> Page {
    let [a, b] = &compared.names;
    Page {
        title: format!("{a} against {b}"),
        sections: vec![section::section("compare", "The two groups", compared, left_out)],
        provenance,
    }
}

fn node_table(pattern: Pattern, differences: &[NodeDifference]) -> Table {
    let rows: Vec<_> = differences.iter().filter(|row| row.r.is_some()).collect();
    let nodes: Vec<_> = rows.iter().map(|row| row.node).collect();

    let values = Columns::of(&rows).field("r", |row| row.r).field("r_null", |row| row.r_null);
    Table::ready("node_differences", node_columns(pattern, &nodes).done().beside(values.done()))
}

fn distinctive_table(pattern: Pattern, differences: &[FeatureDifference]) -> Table {
    let of_network = differences.iter().filter_map(|row| match row.feature {
        Feature::Pattern(node) => Some(((node, None), row)),
        Feature::Reply(node, reply) => Some(((node, Some(reply)), row)),
        Feature::Line(..) => None,
    });
    let (nodes, rows): (Vec<_>, Vec<_>) = of_network.unzip();

    let catalogue = pattern.catalogue();
    let features = Columns::of(&nodes)
        .field("kind", |(_, reply)| if reply.is_some() { "reply" } else { "pattern" })
        .field("node", |&(node, _)| node)
        .field("pattern", |&(node, _)| catalogue.text(node))
        .field("reply_node", |&(_, reply)| reply)
        .field("reply_pattern", |&(_, reply)| reply.map(|reply| catalogue.text(reply)));
    Table::ready("distinctive", features.done().beside(test_columns(&rows)))
}

fn lines_table(differences: &[FeatureDifference]) -> Table {
    let of_lines = differences.iter().filter_map(|row| match &row.feature {
        Feature::Line(kind, moves) => Some(((*kind, &moves[..]), row)),
        _ => None,
    });
    let (lines, rows): (Vec<_>, Vec<_>) = of_lines.unzip();

    let features = Columns::of(&lines)
        .field("kind", |&(kind, _)| kind_name(kind))
        .field("line", |&(kind, moves)| line_text(kind.game, moves));
    let openings: Vec<_> =
        lines.iter().map(|&(kind, moves)| opening_of(kind.game, moves)).collect();
    let names = Columns::of(&openings)
        .field("eco", |opening| opening.map(|opening| opening.eco))
        .field("opening_name", |opening| opening.map(|opening| opening.name));
    Table::ready(
        "distinctive_lines",
        features.done().beside(test_columns(&rows)).beside(names.done()),
    )
}

fn test_columns(rows: &[&FeatureDifference]) -> Columns {
    Columns::of(rows)
        .field("more_in", |row| row.more_in().name())
        .field("count_a", |row| row.a.count)
        .field("count_b", |row| row.b.count)
        .field("share_a", |row| row.a.share)
        .field("share_b", |row| row.b.share)
        .field("z", |row| row.z)
        .field("p_value", |row| row.p_value)
        .field("q_value", |row| row.q_value)
        .field("of_a", |row| row.a.of)
        .field("of_b", |row| row.b.of)
        .field("votes_a", |row| row.a.voters)
        .field("votes_b", |row| row.b.voters)
        .done()
}
