//! The text and tables on how a tree grew: from games, from plain sequences, or in a simulation.

mod history_tables;
mod law_tables;
pub mod model;
pub mod section;
mod summary;

pub use summary::GrowthSummary;

use std::sync::Arc;

use moveweave_numerics::tree::growth::TreeGrowthLaws;
use moveweave_openings::{Lines, Order, SequenceGrowthHistory, TreeGrowthHistory};
use moveweave_rules::line_text;

use super::novelties::{listing_rule, novelty_play};
use super::tree::left_out;
use crate::lines::{SEQUENCE, count_of, unit};
use crate::words::{count, decimal, game_title, last_move_text, number, opening_name};
use crate::{Presentation, TextTable};

const NOVELTIES_PRINTED: usize = 5;
const DEPTHS_PRINTED: [usize; 7] = [1, 2, 3, 4, 6, 10, 20];

pub fn present(
    lines: &Arc<Lines>,
    history: &Arc<TreeGrowthHistory>,
) -> (GrowthSummary, Presentation) {
    let mut presentation = Presentation::default();
    let remarks = format!("{} {}", left_out(lines.left_out), order_remark(lines, history));
    presentation.say(remarks.trim_start());
    presentation.append(present_laws(&history.growth, unit(lines.line_kind())));

    presentation.say(format!("\n{}", section::novelty_remark(lines, history)));
    let title = format!("The most copied novelties, {}", listing_rule(lines, history));
    presentation.say_table(&title, &novelties_text_table(lines, history));
    presentation.table(history_tables::years(&history.years));
    presentation.table(history_tables::novelties(lines.clone(), history.clone()));

    let games_without_date = history.undated as u64;
    let summary = GrowthSummary { games_without_date, ..GrowthSummary::of(&history.growth) };
    let lines = lines.clone();
    let history = history.clone();
    presentation.figures(move || section::section(&lines, &history, "").into_figures());
    (summary, presentation)
}

pub fn present_sequences(
    lines: &Arc<Lines>,
    history: &Arc<SequenceGrowthHistory>,
) -> (GrowthSummary, Presentation) {
    let SequenceGrowthHistory { order, undated, placed_at_random, ref growth, .. } = **history;
    let mut presentation = Presentation::default();
    if order != Order::Input {
        let sequences = count(growth.measures.games, SEQUENCE);
        presentation.say(placement_remark(&sequences, order, undated, placed_at_random));
    }
    presentation.append(present_laws(growth, SEQUENCE));
    presentation.table(history_tables::sequence_novelties(lines.clone(), history.clone()));
    if !history.years.is_empty() {
        presentation.table(history_tables::years(&history.years));
    }

    let summary = GrowthSummary { games_without_date: undated as u64, ..GrowthSummary::of(growth) };
    let history = history.clone();
    presentation.figures(move || section::laws(&history.growth, SEQUENCE));
    (summary, presentation)
}

pub fn present_simulation(
    growth: TreeGrowthLaws,
    model_nu: Option<f64>,
) -> (GrowthSummary, Presentation) {
    let mut presentation = present_laws(&growth, "game");
    let summary = GrowthSummary { model_nu, ..GrowthSummary::of(&growth) };
    presentation.figures(move || section::laws(&growth, "game"));
    (summary, presentation)
}

/// Returns the text and tables that real and simulated trees share, without any figures.
fn present_laws(growth: &TreeGrowthLaws, unit: &str) -> Presentation {
    let mut presentation = Presentation::default();
    presentation.say_findings(section::findings(growth, unit));
    if growth.innovation.is_none() || growth.saturation.is_none() {
        presentation.say(format!("Too few {unit}s share their openings to fit both ν and B."));
    }
    presentation.say_table("Heaps' law", &heaps_text_table(growth));
    presentation.tables.extend(law_tables::all(growth));
    presentation
}

/// Returns the first line printed for a simulation. `nu` is `None` for a model without it.
pub fn simulation_headline(model: &str, trees: u32, games: u32, nu: Option<f64>) -> String {
    let trees = count(trees, "tree");
    let games = count(games, "game");
    let setting = nu.map(|nu| format!(" at nu = {nu:.3}")).unwrap_or_default();
    format!("Grew {trees} of {games} with the {model} model{setting}.\n")
}

/// Says in which order the games were added to the tree, and how many were left out.
pub fn order_remark(lines: &Lines, history: &TreeGrowthHistory) -> String {
    let games = count_of(lines.line_kind(), history.growth.measures.games);
    placement_remark(&games, history.order, history.undated, history.placed_at_random)
}

fn placement_remark(games: &str, order: Order, undated: usize, placed_at_random: usize) -> String {
    if order == Order::Input {
        return format!("The tree is built from {games} in input order.");
    }
    let lacking = if order == Order::Date { "a full date" } else { "one" };
    let left_out = match undated {
        0 => String::new(),
        undated => format!(", and leaves out {} without {lacking}", number(undated)),
    };
    let at_random = match placed_at_random {
        0 => String::new(),
        partial => format!(
            " Partial dates ({}) are placed at random within their year or month.",
            number(partial)
        ),
    };
    format!("The tree is built from {games} in date order{left_out}.{at_random}")
}

fn heaps_text_table(growth: &TreeGrowthLaws) -> TextTable {
    let fitted = growth.heaps.iter().filter(|fit| fit.line.is_some());
    let rows = fitted.filter(|fit| DEPTHS_PRINTED.contains(&fit.depth)).map(|fit| {
        [
            number(fit.depth),
            number(fit.vertices.round() as u64),
            decimal(fit.exponent(), 3),
            decimal(fit.crossover(), 1),
        ]
    });
    TextTable::new(&["depth", "vertices", "exponent", "crossover"], rows)
}

fn novelties_text_table(lines: &Lines, history: &TreeGrowthHistory) -> TextTable {
    let listed = || history.influential.iter().take(NOVELTIES_PRINTED);
    let rows = listed().map(|innovation| {
        let play = novelty_play(lines, innovation);
        let known_moves = &play.moves[..play.moves.len() - 1];
        [
            number(innovation.novelty.followers),
            last_move_text(play),
            line_text(play.kind, known_moves),
            game_title(&lines.selection, lines.game(innovation.line)),
        ]
    });
    let header_warnings = listed().map(|new| (!new.is_certain).then(|| "uncertain".into()));
    let names = listed().map(|new| opening_name(lines.kind(), novelty_play(lines, new).moves));
    TextTable::new(&["followers", "move", "after", "game"], rows)
        .with_column("first?", header_warnings)
        .with_column("opening", names)
}
