//! The text, tables and page of the `compare` command.

pub mod section;
mod summary;

pub use summary::CompareSummary;

use moveweave_analysis::contrast::{PatternReplyOrLine, PlayRateDifference};
use moveweave_formats::table::{Table, TableColumns};
use moveweave_network::NodeCatalogue;
use moveweave_network::compare::OutLinkDifference;
use moveweave_rules::GameMoves;
use moveweave_store::ReadCounts;

use self::section::{GameGroupTestResults, groups_text_table, lines_text_table, tests_text_table};
use self::summary::summary;
use crate::columns::{node_columns, opening_columns};
use crate::lines::kind_name;
use crate::words::count;
use crate::{Presentation, ReportPage};

const LINES_PRINTED: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
pub struct ExcludedGameCounts {
    /// The number of games left out of both groups because they would belong to both.
    pub in_both_groups: usize,
    /// The number of games left out of group B because the input of group A has them too.
    pub in_both_inputs: usize,
    pub in_neither_group: usize,
}

impl ExcludedGameCounts {
    /// Returns the number of games left out for each cause, including those dropped in reading.
    pub fn causes(self, readings: &[ReadCounts]) -> Vec<(&'static str, u64)> {
        let total = |games: fn(&ReadCounts) -> u64| readings.iter().map(games).sum();
        let of_other_kinds =
            |counts: &ReadCounts| counts.kinds.values().sum::<u64>() - of_main_kind(counts);
        vec![
            ("Unreadable", total(|counts| counts.skipped.values().sum())),
            ("Not selected by --where", total(|counts| counts.games - counts.matching)),
            ("Duplicates", total(ReadCounts::dropped_repeats) + self.in_both_inputs as u64),
            ("Another game or board size", total(of_other_kinds)),
            ("Not drawn by --sample", total(|counts| of_main_kind(counts) - counts.selected)),
            ("In neither group", self.in_neither_group as u64),
            ("In both groups", self.in_both_groups as u64),
        ]
    }
}

fn of_main_kind(counts: &ReadCounts) -> u64 {
    counts.commonest_kind().map_or(0, |kind| counts.kinds[&kind])
}

pub fn present(
    compared: &GameGroupTestResults,
    left_out: ExcludedGameCounts,
) -> (CompareSummary, Presentation) {
    let GameGroupTestResults { catalogue, comparison, contrast, .. } = compared;
    let mut out = Presentation::default();
    let (groups, tests) = (groups_text_table(compared), tests_text_table(compared));
    out.say(format!("\n{}\n{}", groups.text(), tests.text()));
    out.say_table("The lines that differ most", &lines_text_table(contrast, LINES_PRINTED));
    out.say(format!("\n{}", compared.verdict()));

    if left_out.in_both_groups > 0 {
        let games = count(left_out.in_both_groups, "game");
        out.warn(format!("left out {games} that would be in both groups"));
    }
    if left_out.in_both_inputs > 0 {
        let games = count(left_out.in_both_inputs, "game");
        out.warn(format!("left {games} out of group B that are also in group A"));
    }

    out.table(node_table(catalogue, &comparison.nodes));
    out.table(distinctive_table(catalogue, &contrast.distinctive));
    out.table(lines_table(&contrast.distinctive));
    (summary(compared), out)
}

pub fn page(
    compared: &GameGroupTestResults,
    left_out: &[(&str, u64)],
    provenance: Vec<(&'static str, String)>,
) -> ReportPage {
    let [a, b] = &compared.names;
    ReportPage {
        title: format!("{a} against {b}"),
        sections: vec![section::section("compare", "The two groups", compared, left_out)],
        provenance,
    }
}

fn node_table(catalogue: &NodeCatalogue, differences: &[OutLinkDifference]) -> Table {
    let rows: Vec<_> = differences.iter().filter(|row| row.r.is_some()).collect();
    let nodes: Vec<_> = rows.iter().map(|row| row.node).collect();

    let values = TableColumns::of(&rows).field("r", |row| row.r).field("r_null", |row| row.r_null);
    Table::ready("node_differences", node_columns(catalogue, &nodes).done().beside(values.done()))
}

fn distinctive_table(catalogue: &NodeCatalogue, differences: &[PlayRateDifference]) -> Table {
    let of_network = differences.iter().filter_map(|row| match row.feature {
        PatternReplyOrLine::Pattern(node) => Some(((node, None), row)),
        PatternReplyOrLine::Reply(node, reply) => Some(((node, Some(reply)), row)),
        PatternReplyOrLine::Line(..) => None,
    });
    let (nodes, rows): (Vec<_>, Vec<_>) = of_network.unzip();

    let features = TableColumns::of(&nodes)
        .field("kind", |(_, reply)| if reply.is_some() { "reply" } else { "pattern" })
        .field("node", |&(node, _)| node)
        .field("pattern", |&(node, _)| catalogue.text(node))
        .field("reply_node", |&(_, reply)| reply)
        .field("reply_pattern", |&(_, reply)| reply.map(|reply| catalogue.text(reply)));
    Table::ready("distinctive", features.done().beside(test_columns(&rows)))
}

fn lines_table(differences: &[PlayRateDifference]) -> Table {
    let of_lines = differences.iter().filter_map(|row| match &row.feature {
        PatternReplyOrLine::Line(line) => Some((line, row)),
        _ => None,
    });
    let (lines, rows): (Vec<_>, Vec<_>) = of_lines.unzip();

    let features = TableColumns::of(&lines)
        .field("kind", |line| kind_name(line.kind))
        .field("line", |line| line.text.as_str());
    let names = opening_columns(
        lines.iter().map(|line| GameMoves::from_start(line.kind.game, &line.moves)),
    );
    Table::ready("distinctive_lines", features.done().beside(test_columns(&rows)).beside(names))
}

fn test_columns(rows: &[&PlayRateDifference]) -> TableColumns {
    TableColumns::of(rows)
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
