//! The table with a row for each move, which `moves`, `network --per-move` and `predict` write.
//!
//! A [`MoveTablePlan`] names the columns. Each module `of_...` fills one group of them.

mod column;
mod of_board;
mod of_headers;
mod of_model;
mod of_network;
mod of_notes;
mod plan;
mod rows;

use std::sync::Arc;

use moveweave_engines::predict::GamePredictions;
use moveweave_formats::table::Table;
use moveweave_formats::table::compact::expanded;
use moveweave_network::NetworkDefinition;
use moveweave_rules::MoveTactic;
use moveweave_store::{ReadCounts, Selection};
use serde::Serialize;

pub use self::column::{HistoryColumn, MoveColumn};
pub use self::plan::MoveTablePlan;
use crate::Presentation;
use crate::words::count;

/// The number of stored games whose rows are made at a time.
const GAMES_AT_ONCE: usize = 512;

/// The size of a table of moves.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MovesSummary {
    /// The number of rows.
    pub rows: u64,
    /// The names of the columns, in order.
    pub columns: Vec<String>,
}

/// Describes a table that has been made from the games that `counts` counted.
pub fn present(
    plan: &MoveTablePlan,
    rows: u64,
    counts: &ReadCounts,
) -> (MovesSummary, Presentation) {
    let columns = Vec::from_iter(plan.columns.iter().map(|(name, _)| name.clone()));
    let mut out = Presentation::default();
    out.say(format!(
        "The table has {} of {}, with the columns {}.",
        count(rows, "move"),
        count(counts.selected, "game"),
        columns.join(", ")
    ));

    if counts.selected == 0 {
        out.warn("no game meets the conditions");
    }
    let has_nodes = plan.has(|column| matches!(column, MoveColumn::Network(_)));
    for &kind in counts.kinds.keys() {
        if let Some(model) = plan.model.as_ref().filter(|model| model.kind() != kind) {
            out.warn(format!(
                "games of {kind} have no probabilities, as the model is for {}",
                model.kind()
            ));
        }
        if has_nodes && (plan.network)(kind).is_none() {
            out.warn(format!("games of {kind} have no nodes, as `pattern` does not suit them"));
        }
    }
    (MovesSummary { rows, columns }, out)
}

/// Returns the warning on games whose earlier games and novelties are unknown, if there are any.
pub fn undated_warning(games: u64) -> Option<String> {
    (games > 0).then(|| {
        format!(
            "the columns on earlier games are left empty for {} without a date; pass `order=input` \
             to use the games in the order read",
            count(games, "game")
        )
    })
}

/// Returns the table `moves` of `network --per-move`, which has a row for every move.
pub fn network_table(selection: Selection, definition: NetworkDefinition) -> Table {
    let mut names = vec![
        ("file", "file"),
        ("game_index", "game_index"),
        ("move_number", "ply"),
        ("color", "side"),
        ("move", "move"),
        ("node", "node"),
        ("linked_move", "linked_ply"),
        ("counted", "counted"),
    ];
    names.extend(MoveTactic::of(selection.kind()).iter().map(|it| (it.name(), it.name())));
    let network = Arc::new(move |_| Some(definition.clone()));
    let plan = MoveTablePlan { network, ..MoveTablePlan::renamed(&names) };

    Table::streamed("moves", move |sink| {
        for ids in selection.ids().chunks(GAMES_AT_ONCE) {
            let games = Vec::from_iter(ids.iter().map(|&id| selection.game(id)));
            plan.batches(&games).try_for_each(|batch| sink(expanded(&batch)))?;
        }
        Ok(())
    })
}

/// Returns the table `plies` of `predict`, which has a row for each move that was predicted.
pub fn prediction_table(review: Arc<GamePredictions>) -> Table {
    let names = [
        "file",
        "game_index",
        "ply",
        "move",
        "probability",
        "rank",
        "move_text",
        "side",
        "likeliest",
        "likeliest_probability",
        "tail",
        "departure",
        "in_training",
    ];
    let plan = MoveTablePlan::renamed(
        &names.map(|name| (name, if name == "rank" { "model_rank" } else { name })),
    );

    Table::streamed("plies", move |sink| {
        review.selection.ids().chunks(GAMES_AT_ONCE).try_for_each(|ids| {
            let games = Vec::from_iter(ids.iter().map(|&id| review.selection.game(id)));
            sink(plan.predicted_rows(&review, &games))
        })
    })
}
