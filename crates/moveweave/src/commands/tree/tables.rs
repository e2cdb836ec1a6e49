use std::cmp::Reverse;

use moveweave_numerics::Histogram;
use moveweave_openings::{Results, Study};
use moveweave_rules::Kind;
use moveweave_rules::line_text;
use moveweave_table::{Columns, Rows, Table};
use moveweave_tree::{Law, RatioHistogram, Tree};

use crate::commands::sequences::Sequences;

pub fn statistics(study: &Study) -> [Table; 6] {
    let (depths, shape) = (&study.laws.depths, &study.shape);
    let widths = Columns::of(depths)
        .field("depth", |level| level.depth)
        .field("games", |level| level.popularity.sum())
        .field("vertices", |level| level.popularity.total())
        .field("exponent", |level| level.law.map(|law| law.fit.exponent))
        .field("pooled_exponent", |level| level.pooled.map(|law| law.fit.exponent))
        .field("exponent_error", |level| level.law.map(|law| law.fit.error))
        .field("x_min", |level| level.law.map(|law| law.fit.x_min))
        .field("pooled_exponent_error", |level| level.pooled.map(|law| law.fit.error))
        .field("pooled_x_min", |level| level.pooled.map(|law| law.fit.x_min))
        .field("low_exponent", |level| level.two_regimes.map(|fit| fit.low_exponent))
        .field("low_exponent_error", |level| level.two_regimes.map(|fit| fit.errors[0]))
        .field("high_exponent", |level| level.two_regimes.map(|fit| fit.high_exponent))
        .field("high_exponent_error", |level| level.two_regimes.map(|fit| fit.errors[1]))
        .field("regime_crossover", |level| level.two_regimes.map(|fit| fit.crossover));
    let levels: Vec<_> = depths
        .iter()
        .flat_map(|level| {
            level.popularity.iter().map(|(games, vertices)| (level.depth, games, vertices))
        })
        .collect();
    let popularity = Columns::of(&levels)
        .field("depth", |row| row.0)
        .field("popularity", |row| row.1)
        .field("vertices", |row| row.2);
    let histogram = |sample: &Histogram, value, count| {
        Columns::default()
            .with(value, sample.iter().map(|row| row.0))
            .with(count, sample.iter().map(|row| row.1))
    };
    [
        Table::ready("depths", widths.done()),
        Table::ready("popularity", popularity.done()),
        Table::ready("out_degree", histogram(&shape.out_degree, "out_degree", "vertices")),
        Table::ready(
            "branching",
            ratio_columns(&[("edges", &shape.ratios_per_edge), ("games", &shape.ratios_per_game)]),
        ),
        Table::ready("uniqueness", histogram(&shape.uniqueness, "depth", "games")),
        Table::ready("fits", fits(study)),
    ]
}

/// The bins of some ratios, and a last row for the ratio 1.
pub fn ratio_columns(histograms: &[(&str, &RatioHistogram)]) -> Columns {
    const BINS: usize = RatioHistogram::BINS;
    let bins: Vec<usize> = (0..=BINS).collect();
    let edges = Columns::of(&bins)
        .field("ratio_from", |&bin| bin as f64 / BINS as f64)
        .field("ratio_to", |&bin| (bin + 1).min(BINS) as f64 / BINS as f64);
    let counts = histograms.iter().fold(edges, |columns, (name, ratios)| {
        let columns =
            columns.field(name, |&bin| ratios.bins.get(bin).copied().unwrap_or(ratios.whole));
        columns.field(&format!("{name}_density"), |&bin| (bin < BINS).then(|| ratios.density(bin)))
    });
    counts.field("arcsine", |&bin| (bin < BINS).then(|| RatioHistogram::arcsine(bin))).done()
}

fn fits(study: &Study) -> Columns {
    let by_depth = study.laws.depths.iter().flat_map(|level| {
        [("popularity", Some(level.depth), level.law), ("pooled", Some(level.depth), level.pooled)]
    });
    let all = by_depth.chain([("out_degree", None, study.out_degree_law)]);
    let laws: Vec<(&str, Option<usize>, Law)> =
        all.filter_map(|(of, depth, law)| Some((of, depth, law?))).collect();
    Columns::of(&laws)
        .field("distribution", |row| row.0)
        .field("depth", |row| row.1)
        .field("exponent", |row| row.2.fit.exponent)
        .field("error", |row| row.2.fit.error)
        .field("x_min", |row| row.2.fit.x_min)
        .field("x_max", |row| row.2.fit.x_max)
        .field("tail", |row| row.2.fit.tail)
        .field("ks_distance", |row| row.2.fit.distance)
        .field("lognormal_ratio", |row| row.2.against_log_normal.map(|test| test.ratio))
        .field("lognormal_p", |row| row.2.against_log_normal.map(|test| test.p_value))
        .field("bootstrap_p", |row| row.2.bootstrap_p)
        .done()
}

pub fn with_results<'a, T>(rows: Rows<'a, T>, results: impl Fn(&T) -> Results) -> Rows<'a, T> {
    let rows = rows
        .field("games", |row| results(row).games)
        .field("black_wins", |row| results(row).black_wins);
    rows.field("white_wins", |row| results(row).white_wins).field("draws", |row| results(row).draws)
}

pub fn openings(study: &Study, kind: Kind) -> Table {
    let rows = Columns::of(&study.openings)
        .field("depth", |opening| opening.moves.len())
        .field("line", |opening| line_text(kind, &opening.moves));
    let rows = rows.field("moves", |opening| {
        opening.moves.iter().map(|&mv| kind.move_text(mv)).collect::<Vec<_>>().join(" ")
    });
    Table::ready("openings", with_results(rows, |opening| opening.results).done())
}

pub(super) fn sequence_openings(
    sequences: &Sequences,
    tree: &Tree,
    depth: usize,
    top: usize,
) -> Table {
    let mut shared = Vec::new();
    tree.for_each_shared(depth, |branch, _| shared.extend((branch.depth > 0).then_some(branch)));
    shared.sort_by_key(|branch| (branch.depth, Reverse(branch.games())));
    let listed: Vec<_> = shared
        .chunk_by(|a, b| a.depth == b.depth)
        .flat_map(|level| level.iter().take(top))
        .collect();
    let rows = Columns::of(&listed)
        .field("depth", |branch| branch.depth)
        .field("line", |branch| sequences.text(tree.games_of(branch)[0], branch.depth));
    Table::ready("openings", rows.field("games", |branch| branch.games()).done())
}
