//! The tables of the laws of growth, for a real or a simulated tree.

use moveweave_formats::table::{Table, TableColumns};
use moveweave_numerics::Histogram;
use moveweave_numerics::tree::growth::{TreeGrowthLaws, TreeGrowthMeasures};

use super::section::plots::survival_curve;
use crate::columns::send_in_batches;
use crate::features::tree::tables::ratio_columns;

pub(super) fn all(growth: &TreeGrowthLaws) -> [Table; 6] {
    let measures = &growth.measures;
    [
        Table::ready("heaps_fits", heaps_fit_columns(growth)),
        Table::ready("heaps", heaps_columns(measures)),
        innovation_table(measures.clone()),
        Table::ready("preference", preference_columns(measures)),
        Table::ready("child_choice", child_choice_columns(&measures.children_taken)),
        Table::ready("survival", survival_columns(measures)),
    ]
}

fn preference_columns(measures: &TreeGrowthMeasures) -> TableColumns {
    let of_all = &measures.ratios_of_all;
    ratio_columns(&[("steps", &measures.ratios)])
        .with("all_steps", of_all.bins.iter().copied().chain([of_all.whole]))
}

fn heaps_fit_columns(growth: &TreeGrowthLaws) -> TableColumns {
    TableColumns::of(&growth.heaps)
        .field("depth", |fit| fit.depth)
        .field("heaps_exponent", |fit| fit.exponent())
        .field("crossover", |fit| fit.crossover())
        .field("error", |fit| growth.errors.heaps_exponent(fit.depth))
        .field("fitted_from", |fit| fit.line.map(|_| (fit.games as f64 / 10.0).round() as u64))
        .field("games", |fit| fit.games)
        .field("vertices", |fit| fit.vertices)
        .field("used_for_b", |fit| fit.is_past_crossover())
        .done()
}

fn heaps_columns(measures: &TreeGrowthMeasures) -> TableColumns {
    let mut rows = Vec::new();
    for (depth, curve) in (1usize..).zip(&measures.heaps) {
        for &(games, vertices) in curve {
            let mean_vertices = vertices as f64 / measures.trees as f64;
            rows.push((depth, games, mean_vertices));
        }
    }

    TableColumns::of(&rows)
        .field("depth", |&(depth, _, _)| depth)
        .field("games", |&(_, games, _)| games)
        .field("vertices", |&(_, _, mean_vertices)| mean_vertices)
        .done()
}

/// Returns the table `innovation`. It has up to a row a game, so it is made lazily in batches.
fn innovation_table(measures: TreeGrowthMeasures) -> Table {
    const ROWS_A_BATCH: usize = 100_000;
    Table::streamed("innovation", move |sink| {
        send_in_batches(sink, measures.innovation(), ROWS_A_BATCH, innovation_columns)
    })
}

fn innovation_columns(rows: &[(u64, u64, u64)]) -> TableColumns {
    TableColumns::of(rows)
        .field("n", |&(seen, _, _)| seen)
        .field("arrivals", |&(_, arrivals, _)| arrivals)
        .field("new_branches", |&(_, _, opened)| opened)
        .field("probability", |&(_, arrivals, opened)| opened as f64 / arrivals as f64)
        .done()
}

fn child_choice_columns(children_taken: &Histogram) -> TableColumns {
    let all_steps = children_taken.total() as f64;
    let rows: Vec<_> = children_taken.iter().collect();
    TableColumns::of(&rows)
        .field("parent_games", |_| TreeGrowthMeasures::PARENT_GAMES)
        .field("child_games", |&(child_games, _)| child_games)
        .field("steps", |&(_, steps)| steps)
        .field("probability", |&(_, steps)| steps as f64 / all_steps)
        .done()
}

/// Returns, for the first `games` games, the share in which a quantity exceeds each depth.
fn survival_columns(measures: &TreeGrowthMeasures) -> TableColumns {
    let mut rows = Vec::new();
    for first in &measures.survival {
        let games = first.games;
        for (depth, survival) in survival_curve(&first.branching, first.unbranched) {
            rows.push(("branching_depth", games, depth, survival));
        }
        for (depth, survival) in survival_curve(&first.lengths, 0) {
            rows.push(("game_length", games, depth, survival));
        }
    }

    TableColumns::of(&rows)
        .field("quantity", |&(quantity, _, _, _)| quantity)
        .field("games", |&(_, games, _, _)| games)
        .field("depth", |&(_, _, depth, _)| depth)
        .field("survival", |&(_, _, _, survival)| survival)
        .done()
}
