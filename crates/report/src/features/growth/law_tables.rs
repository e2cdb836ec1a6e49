//! The tables that any growing tree has, a simulated one too.

use moveweave_formats::table::{Columns, Table};
use moveweave_numerics::Histogram;
use moveweave_numerics::tree::growth::{Growth, GrowthMeasures};

use crate::features::tree::tables::ratio_columns;

pub(super) fn all(growth: &Growth) -> [Table; 6] {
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

fn preference_columns(measures: &GrowthMeasures) -> Columns {
    let of_all = &measures.ratios_of_all;
    ratio_columns(&[("steps", &measures.ratios)])
        .with("all_steps", of_all.bins.iter().copied().chain([of_all.whole]))
}

fn heaps_fit_columns(growth: &Growth) -> Columns {
    Columns::of(&growth.heaps)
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

struct HeapsRow {
    depth: usize,
    games: u64,
    mean_vertices: f64,
}

fn heaps_columns(measures: &GrowthMeasures) -> Columns {
    let mut rows = Vec::new();
    for (depth, curve) in (1..).zip(&measures.heaps) {
        for &(games, vertices) in curve {
            let mean_vertices = vertices as f64 / measures.trees as f64;
            rows.push(HeapsRow { depth, games, mean_vertices });
        }
    }

    Columns::of(&rows)
        .field("depth", |row| row.depth)
        .field("games", |row| row.games)
        .field("vertices", |row| row.mean_vertices)
        .done()
}

/// It has up to a row for each game, so it is made only when asked for, and in batches.
fn innovation_table(measures: GrowthMeasures) -> Table {
    const ROWS_A_BATCH: usize = 100_000;
    Table::streamed("innovation", move |sink| {
        let mut rows = measures.innovation().peekable();
        loop {
            sink(
                innovation_columns(&Vec::from_iter(rows.by_ref().take(ROWS_A_BATCH))).into_batch(),
            )?;
            if rows.peek().is_none() {
                return Ok(());
            }
        }
    })
}

fn innovation_columns(rows: &[(u64, u64, u64)]) -> Columns {
    Columns::of(rows)
        .field("n", |&(seen, _, _)| seen)
        .field("arrivals", |&(_, arrivals, _)| arrivals)
        .field("new_branches", |&(_, _, opened)| opened)
        .field("probability", |&(_, arrivals, opened)| opened as f64 / arrivals as f64)
        .done()
}

fn child_choice_columns(children_taken: &Histogram) -> Columns {
    let all_steps = children_taken.total() as f64;
    let rows: Vec<_> = children_taken.iter().collect();
    Columns::of(&rows)
        .field("parent_games", |_| GrowthMeasures::PARENT_GAMES)
        .field("child_games", |&(child_games, _)| child_games)
        .field("steps", |&(_, steps)| steps)
        .field("probability", |&(_, steps)| steps as f64 / all_steps)
        .done()
}

/// The share of the first so many games in which a quantity is greater than `depth`.
struct SurvivalRow {
    quantity: &'static str,
    games: usize,
    depth: u64,
    survival: f64,
}

fn survival_columns(measures: &GrowthMeasures) -> Columns {
    let mut rows = Vec::new();
    for first in &measures.survival {
        let games = first.games;
        for (depth, survival) in survival_curve(&first.branching, first.unbranched) {
            rows.push(SurvivalRow { quantity: "branching_depth", games, depth, survival });
        }
        for (depth, survival) in survival_curve(&first.lengths, 0) {
            rows.push(SurvivalRow { quantity: "game_length", games, depth, survival });
        }
    }

    Columns::of(&rows)
        .field("quantity", |row| row.quantity)
        .field("games", |row| row.games)
        .field("depth", |row| row.depth)
        .field("survival", |row| row.survival)
        .done()
}

/// Each depth, with the share of games that go deeper. `beyond` more games outlast every depth.
fn survival_curve(depths: &Histogram, beyond: u64) -> Vec<(u64, f64)> {
    let total = depths.total() + beyond;
    let mut left = total;
    let mut curve = Vec::new();
    for (depth, games) in depths.iter() {
        left -= games;
        curve.push((depth, left as f64 / total as f64));
    }
    curve
}
