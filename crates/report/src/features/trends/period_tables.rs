//! The tables of the periods, the turning points, and the lines that rose or fell.

use moveweave_analysis::MeanLosses;
use moveweave_analysis::trends::{
    LinePopularityChange, OpeningSeries, PeriodOpeningChange, PeriodPlayersAndEvents,
    RisersAndFallers, TrendFindings, Trends,
};
use moveweave_formats::table::{Table, TableColumns};
use moveweave_rules::GameMoves;

use crate::columns::{EstimateColumns, name_columns, with_estimate};
use crate::lines::kind_name;

const DIVERSITY: EstimateColumns = ["diversity", "diversity_low", "diversity_high"];
const NOVELTY: EstimateColumns = ["novelty_depth", "novelty_depth_low", "novelty_depth_high"];
const CHANGE: EstimateColumns = ["change", "change_low", "change_high"];
const STEADY: EstimateColumns = ["steady_change", "steady_change_low", "steady_change_high"];
const LOSS: EstimateColumns = ["mean_loss", "mean_loss_low", "mean_loss_high"];
const LOSS_POINTS: EstimateColumns =
    ["mean_loss_points", "mean_loss_points_low", "mean_loss_points_high"];
const AGREEMENT: EstimateColumns = ["agreement", "agreement_low", "agreement_high"];
const CORNER_DIVERSITY: EstimateColumns =
    ["corner_diversity", "corner_diversity_low", "corner_diversity_high"];
const CORNER_NOVELTY: EstimateColumns =
    ["corner_novelty_depth", "corner_novelty_depth_low", "corner_novelty_depth_high"];
const OPENING_CHANGE: EstimateColumns =
    ["opening_change", "opening_change_low", "opening_change_high"];

pub fn periods(trends: &Trends) -> Table {
    let calendar = &trends.calendar;
    let indexes: Vec<_> = (0..calendar.periods.len()).collect();
    let openings = trends.openings();
    let main = trends.main_series();

    let mut rows = TableColumns::of(&indexes)
        .field("period", |&index| calendar.periods[index].to_string())
        .field("games", |&index| calendar.games[index].len());
    rows = with_estimate(rows, DIVERSITY, |&index| Some(openings.in_period(index)?.diversity));
    rows = with_estimate(rows, NOVELTY, |&index| openings.in_period(index)?.departure_depth);
    rows = with_estimate(rows, CHANGE, |&index| Some(change(main, index)?.divergence.excess));
    rows = rows.field("since", |&index| {
        change(main, index).map(|change| calendar.periods[change.since].to_string())
    });
    rows = with_estimate(rows, STEADY, |&index| Some(change(main, index)?.steady?.change));

    if let Some(corners) = trends.corners() {
        let measures = |index: &usize| corners.in_period(*index);
        rows = with_estimate(rows, CORNER_DIVERSITY, |index| Some(measures(index)?.diversity));
        rows = with_estimate(rows, CORNER_NOVELTY, |index| measures(index)?.departure_depth);
        rows = with_estimate(rows, OPENING_CHANGE, |&index| {
            Some(change(openings, index)?.divergence.excess)
        });
    }
    let rows = rows.field("middle", |&index| calendar.periods[index].middle());
    let columns = rows.done().beside(composition_columns(&trends.compositions));
    Table::ready("periods", columns.beside(loss_columns(&trends.losses)))
}

/// Returns the columns on each period's losses, or none if no game has evaluations.
fn loss_columns(periods: &[MeanLosses]) -> TableColumns {
    if periods.iter().all(|period| period.moves() == 0) {
        return TableColumns::default();
    }
    let mut rows = TableColumns::of(periods).field("judged_moves", MeanLosses::moves);
    rows = with_estimate(rows, LOSS, MeanLosses::loss);
    rows = with_estimate(rows, LOSS_POINTS, MeanLosses::loss_in_points);
    with_estimate(rows, AGREEMENT, MeanLosses::agreement).done()
}

fn change(series: &OpeningSeries, period: usize) -> Option<&PeriodOpeningChange> {
    series.in_period(period)?.change.as_ref()
}

fn composition_columns(periods: &[PeriodPlayersAndEvents]) -> TableColumns {
    TableColumns::of(periods)
        .field("players", |period| period.players)
        .field("effective_players", |period| period.effective_players)
        .field("newcomers", |period| period.newcomers.value())
        .field("median_level", |period| period.median_level.map(|level| level.to_string()))
        .field("events", |period| period.events)
        .field("main_event", |period| period.main_event.as_ref().map(|(name, _)| name.as_str()))
        .field("main_event_share", |period| period.main_event.as_ref().map(|event| event.1.value()))
        .field("handicap_share", |period| period.handicap.value())
        .done()
}

pub fn turning_points(trends: &Trends) -> Table {
    let periods = &trends.calendar.periods;
    let mut rows = TableColumns::of(&trends.turning_points)
        .field("period", |(point, _)| periods[point.period].to_string());
    rows = with_estimate(rows, CHANGE, |(point, _)| Some(point.change))
        .field("p_value", |(point, _)| point.p_value)
        .field("kind", |(point, _)| kind_name(point.kind))
        .field("since", |(point, _)| periods[point.since].to_string())
        .field("usual_change", |(point, _)| point.usual);
    rows = with_estimate(rows, STEADY, |(point, _)| Some(point.steady?.change))
        .field("steady_p_value", |(point, _)| point.steady.map(|steady| steady.p_value))
        .field("steady_games", |(point, _)| point.steady.map(|steady| steady.games))
        .field("holds", |(point, _)| point.holds())
        .field("risers", |(_, shifts)| shifts.risers.len())
        .field("fallers", |(_, shifts)| shifts.fallers.len())
        .field("is_marginal", |(point, _)| point.is_marginal());
    Table::ready("turning_points", rows.done())
}

struct OpeningShiftRow<'a> {
    period: String,
    between: &'a RisersAndFallers,
    shift: &'a LinePopularityChange,
    rank: usize,
}

pub fn changes(result: &TrendFindings) -> Table {
    let mut rows = Vec::new();
    for (period, between) in result.all_shifts() {
        for (rank, shift) in (1..).zip(&between.risers).chain((1..).zip(&between.fallers)) {
            rows.push(OpeningShiftRow { period: period.clone(), between, shift, rank });
        }
    }

    let game = result.trends.selection.kind();
    let columns = TableColumns::of(&rows)
        .field("period", |row| row.period.as_str())
        .field("kind", |row| kind_name(row.shift.line.kind))
        .field("line", |row| row.shift.line.text.clone())
        .field("before", |row| row.shift.shares.before.value())
        .field("after", |row| row.shift.shares.after.value())
        .field("z", |row| row.shift.z)
        .field("q_value", |row| row.shift.q_value)
        .field("direction", |row| if row.shift.z > 0.0 { "riser" } else { "faller" })
        .field("rank", |row| row.rank)
        .field("count_before", |row| row.shift.shares.before.count)
        .field("count_after", |row| row.shift.shares.after.count)
        .field("of_before", |row| row.shift.shares.before.of)
        .field("of_after", |row| row.shift.shares.after.of)
        .field("lines_before", |row| row.shift.lines.before)
        .field("lines_after", |row| row.shift.lines.after)
        .field("steady_before", |row| row.shift.steady_shares.map(|shares| shares.before))
        .field("steady_after", |row| row.shift.steady_shares.map(|shares| shares.after))
        .field("p_value", |row| row.shift.p_value)
        .field("units", |row| row.between.unit.name())
        .field("span_before", |row| row.between.names.before.as_str())
        .field("span_after", |row| row.between.names.after.as_str())
        .field("condition", |row| {
            // A token's `|` would be read as the mark between a condition's alternatives.
            row.shift.condition().ok().map(|it| it.to_string()).filter(|it| !it.contains('|'))
        });
    let names = name_columns(
        game,
        rows.iter().map(|row| GameMoves::from_start(game, &row.shift.line.moves)),
    );
    Table::ready("changes", columns.done().beside(names))
}
