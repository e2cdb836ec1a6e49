mod tables;

use self::tables::law_tables;
use std::sync::Arc;

use moveweave_openings::{History, Innovation, Lines};
use moveweave_report::Grid;
use moveweave_report::sections::growth::{self as view, last_move_text, novelty_play};
use moveweave_report::words::{count, decimal, game_title, number};
use moveweave_rules::line_text;
use moveweave_table::{Columns, Table};
use moveweave_tree::growth::{Growth, Measures};
use serde::Serialize;

use super::sequences::Sequences;
use super::tree::{DEPTH, left_out, lines_of};
use crate::options::require;
use crate::output::{Draft, Reading, options_json};
use crate::{Error, Input, Order, Outcome, Symmetry};

options! {
    /// The options of [`growth`].
    pub struct GrowthOptions {
        /// Add the games by full date, by year (placing partial dates at random), or as read
        #[flag(value_parser = choices!(Order))]
        order: Order = Order::Date,
        /// Measure down to this many plies
        #[flag(value_name = "PLIES")]
        depth: usize = DEPTH,
        /// Whether Go games that mirror each other are one line
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// Measure each year's diversity on openings of this many plies
        #[flag(value_name = "PLIES")]
        diversity_depth: usize = 4,
        /// Read plain token sequences, one a line and in order, in place of games
        sequences: bool,
    }
}

/// The laws of a tree's growth. A figure is `None` where there are too few games for it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GrowthSummary {
    /// The games added to each tree.
    pub games: u64,
    /// The games left out for want of a date.
    pub games_without_date: u64,
    /// The measured exponent of the chance of a new move, `prefactor * n^-nu`.
    pub nu: Option<f64>,
    /// Its standard error.
    pub nu_error: Option<f64>,
    /// The least and greatest n that it was fitted to.
    pub nu_range: Option<[u64; 2]>,
    /// That chance at n = 1, by the fit.
    pub prefactor: Option<f64>,
    /// Its standard error.
    pub prefactor_error: Option<f64>,
    /// B in `lambda_d = 1 - B^d`.
    pub b: Option<f64>,
    /// Its standard error.
    pub b_error: Option<f64>,
    /// The deepest level that it was fitted to.
    pub b_depth: Option<usize>,
    /// The slope of the logarithm of the crossover against `lambda_d`.
    pub crossover_slope: Option<f64>,
    /// The location of the Gumbel fit to the games' lengths.
    pub gumbel_location: Option<f64>,
    /// Its standard error.
    pub gumbel_location_error: Option<f64>,
    /// The scale of that fit.
    pub gumbel_scale: Option<f64>,
    /// Its standard error.
    pub gumbel_scale_error: Option<f64>,
    /// The largest gap between that fit and the survival curve.
    pub gumbel_distance: Option<f64>,
    /// In a simulation, the nu that the model was given or calibrated to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_nu: Option<f64>,
}

/// How the opening tree grew, in the tables `heaps_fits`, `heaps`, `innovation`, `preference`,
/// `survival`, `novelties` and `years`.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = moveweave::GrowthOptions::default().order(moveweave::Order::Input);
/// let growth = moveweave::growth(&games, &options)?;
/// assert!(growth.summary.nu > Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn growth(input: &Input, options: &GrowthOptions) -> Result<Outcome<GrowthSummary>, Error> {
    require(
        options.depth > 0 && options.diversity_depth > 0,
        "--depth and --diversity-depth must be at least 1",
    )?;
    input.run(|| {
        if options.sequences {
            return of_sequences(input, options);
        }
        let loaded = input.load()?;
        let lines = lines_of(loaded.store, options.symmetry)?;
        let history = lines.history(
            options.order,
            options.depth,
            options.diversity_depth,
            input.seed,
            &input.progress,
        )?;
        if history.growth.measures.games == 0 {
            let has_dates = !lines.in_order(Order::Year, 0).is_empty();
            return Err(Error::input(if has_dates {
                "no game has a full date; use --order year or --order input"
            } else {
                "no game has a date; use --order input"
            }));
        }
        let history = Arc::new(history);
        let mut draft = draft(&lines, &history);
        draft.figures(move || view::section(&lines, &history, "").into_figures());
        Ok(draft.finish(
            "growth",
            options_json(input, options),
            &Reading::of_analysis(&loaded.tally),
        ))
    })
}

fn of_sequences(input: &Input, options: &GrowthOptions) -> Result<Outcome<GrowthSummary>, Error> {
    let sequences = Sequences::read(input)?;
    let (measures, novelties) =
        Measures::of_games(&sequences.all(), options.depth, &input.progress)?;
    let growth = measures.fitted();
    let mut draft = laws(&growth);
    draft.figures(move || view::laws(&growth));
    let mut rows: Vec<_> =
        (0u32..).zip(novelties).filter_map(|(game, novelty)| Some((game, novelty?))).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.1.followers));
    let reading = sequences.reading.clone();
    draft.table(Table::lazy("novelties", move || {
        let place = Columns::of(&rows)
            .field("file", |row| sequences.origin(row.0).0)
            .field("game_index", |row| sequences.origin(row.0).1)
            .field("depth", |row| row.1.depth + 1);
        let line = place.field("line", |row| sequences.text(row.0, row.1.depth as usize + 1));
        line.field("followers", |row| row.1.followers)
            .field("predecessors", |row| row.1.predecessors)
            .done()
    }));
    Ok(draft.finish("growth", options_json(input, &options.clone().order(Order::Input)), &reading))
}

/// A sentence on the order of the games, and those that it leaves out.
pub(super) fn order_remark(history: &History) -> String {
    let (games, undated) = (count(history.growth.measures.games, "game"), number(history.undated));
    match history.order {
        Order::Input => format!("The tree takes {games} in input order."),
        Order::Date if history.undated > 0 => {
            format!("The tree takes {games} by date, and leaves out {undated} without a full date.")
        }
        _ if history.undated > 0 => {
            format!("The tree takes {games} by date, and leaves out {undated} without one.")
        }
        _ => format!("The tree takes {games} by date."),
    }
}

pub(super) fn draft(lines: &Arc<Lines>, history: &Arc<History>) -> Draft<GrowthSummary> {
    let mut draft = laws(&history.growth);
    draft.summary.games_without_date = history.undated as u64;
    draft.contents.text.insert_str(
        0,
        format!("{} {}\n", left_out(lines.left_out), order_remark(history)).trim_start(),
    );
    let rows = history.influential().take(5).map(|innovation| {
        let play = novelty_play(lines, innovation);
        let title = game_title(&lines.store, lines.games[innovation.line as usize]);
        [
            number(innovation.novelty.followers),
            last_move_text(play),
            line_text(play.kind, &play.moves[..play.moves.len() - 1]),
            title,
        ]
    });
    draft.say_grid(
        "Most followed novelties",
        &Grid::new(&["followers", "move", "after", "game"], rows),
    );
    let years = Columns::of(&history.years)
        .field("year", |year| year.year)
        .field("games", |year| year.games);
    draft.table(Table::ready(
        "years",
        years
            .field("mean_novelty_depth", |year| year.novelty_ply)
            .field("diversity", |year| year.diversity)
            .done(),
    ));
    let (lines, history) = (lines.clone(), history.clone());
    draft.table(Table::streamed("novelties", move |sink| {
        history
            .innovations
            .chunks(50_000)
            .try_for_each(|rows| sink(novelty_columns(&lines, rows).into_batch()))
    }));
    draft
}

fn novelty_columns(lines: &Lines, rows: &[Innovation]) -> Columns {
    use rayon::prelude::*;
    let games: Vec<_> = rows.iter().map(|row| lines.games[row.line as usize]).collect();
    let texts: Vec<_> = rows
        .par_iter()
        .map(|row| line_text(lines.kind(), novelty_play(lines, row).moves))
        .collect();
    let mover = |row: &Innovation| {
        lines.store.play(lines.games[row.line as usize]).mover(row.novelty.depth as usize)
    };
    let own = Columns::of(rows)
        .field("depth", |row| row.novelty.depth + 1)
        .field("move", |row| {
            lines.kind().move_text(lines.moves(row.line)[row.novelty.depth as usize])
        })
        .field("player", |row| {
            lines.store.players(lines.games[row.line as usize])[mover(row) as usize]
        })
        .field("followers", |row| row.novelty.followers)
        .field("predecessors", |row| row.novelty.predecessors);
    own.done()
        .with("line", texts)
        .beside(moveweave_report::results::columns::game_columns(&lines.store, &games))
}

/// What real and simulated games share.
pub(super) fn laws(growth: &Growth) -> Draft<GrowthSummary> {
    let Growth { innovation, saturation, gumbel, .. } = *growth;
    let mut draft = Draft::new(GrowthSummary {
        games: growth.measures.games as u64,
        games_without_date: 0,
        nu: innovation.map(|fit| fit.exponent),
        nu_error: innovation.map(|fit| fit.error),
        nu_range: innovation.map(|fit| [fit.from, fit.to]),
        prefactor: innovation.map(|fit| fit.prefactor),
        prefactor_error: innovation.map(|fit| fit.prefactor_error),
        b: saturation.map(|fit| fit.b),
        b_error: saturation.map(|fit| fit.error),
        b_depth: saturation.map(|fit| fit.deepest),
        crossover_slope: growth.crossovers.map(|line| line.slope),
        gumbel_location: gumbel.map(|fit| fit.location),
        gumbel_location_error: gumbel.map(|fit| fit.location_error),
        gumbel_scale: gumbel.map(|fit| fit.scale),
        gumbel_scale_error: gumbel.map(|fit| fit.scale_error),
        gumbel_distance: gumbel.map(|fit| fit.distance),
        model_nu: None,
    });
    draft.say_findings(view::findings(growth));
    if innovation.is_none() || saturation.is_none() {
        draft.say("Too few games share their openings to fit both nu and B.");
    }
    let shown = growth
        .heaps
        .iter()
        .filter(|fit| [1, 2, 3, 4, 6, 10, 20].contains(&fit.depth) && fit.line.is_some());
    let rows = shown.map(|fit| {
        [
            number(fit.depth),
            number(fit.vertices.round() as u64),
            decimal(fit.exponent(), 3),
            decimal(fit.crossover(), 1),
        ]
    });
    draft.say_grid("Heaps' law", &Grid::new(&["depth", "vertices", "exponent", "crossover"], rows));
    law_tables(growth).into_iter().for_each(|table| draft.table(table));
    draft
}
