use crate::commands::tree::tables::ratio_columns;
use moveweave_table::{Columns, Table};
use moveweave_tree::growth::{Growth, Measures};
use std::sync::Arc;

pub(super) fn law_tables(growth: &Growth) -> [Table; 6] {
    let measures = Arc::new(growth.measures.clone());
    let fits = Columns::of(&growth.heaps)
        .field("depth", |fit| fit.depth)
        .field("heaps_exponent", |fit| fit.exponent())
        .field("crossover", |fit| fit.crossover())
        .field("error", |fit| fit.line.map(|line| line.error))
        .field("fitted_from", |fit| fit.line.map(|_| (fit.games as f64 / 10.0).round() as u64))
        .field("games", |fit| fit.games)
        .field("vertices", |fit| fit.vertices)
        .field("used_for_b", |fit| fit.is_past_crossover());
    let points: Vec<_> = (1usize..)
        .zip(&measures.heaps)
        .flat_map(|(depth, curve)| curve.iter().map(move |point| (depth, point)))
        .collect();
    let heaps = Columns::of(&points)
        .field("depth", |row| row.0)
        .field("games", |row| row.1.0)
        .field("vertices", |row| row.1.1 as f64 / measures.trees as f64);
    let (taken, total) = (
        measures.children_taken.iter().collect::<Vec<_>>(),
        measures.children_taken.total() as f64,
    );
    let choices = Columns::of(&taken)
        .field("parent_games", |_| Measures::PARENT_GAMES)
        .field("child_games", |row| row.0)
        .field("steps", |row| row.1);
    let mut survival = Vec::new();
    for first in &measures.survival {
        for (quantity, sample, mut left) in [
            ("branching_depth", &first.branching, first.unbranched),
            ("game_length", &first.lengths, 0),
        ] {
            left += sample.total();
            let total = left as f64;
            for (depth, games) in sample.iter() {
                left -= games;
                survival.push((quantity, first.games, depth, left as f64 / total));
            }
        }
    }
    let survival = Columns::of(&survival)
        .field("quantity", |row| row.0)
        .field("games", |row| row.1)
        .field("depth", |row| row.2)
        .field("survival", |row| row.3);
    let counted = measures.clone();
    [
        Table::ready("heaps_fits", fits.done()),
        Table::ready("heaps", heaps.done()),
        Table::lazy("innovation", move || {
            let rows = counted.innovation();
            let counts = Columns::of(&rows)
                .field("n", |row| row.0)
                .field("arrivals", |row| row.1)
                .field("new_branches", |row| row.2);
            counts.field("probability", |row| row.2 as f64 / row.1 as f64).done()
        }),
        Table::ready("preference", ratio_columns(&[("steps", &measures.ratios)])),
        Table::ready(
            "child_choice",
            choices.field("probability", |row| row.1 as f64 / total).done(),
        ),
        Table::ready("survival", survival.done()),
    ]
}
