//! The tables on each followed condition: its share by period and by level, and who adopted it.

use moveweave_analysis::trends::{FollowedTrend, Period, PopularityCurve, TrendFindings};
use moveweave_formats::table::{ItemTableBuilder, Table, TableColumns};
use moveweave_numerics::Proportion;
use moveweave_store::{GameId, StrengthLevel};

use crate::columns::{EstimateColumns, with_estimate};
use crate::gains::with_gain;

const MIDPOINT: EstimateColumns = ["midpoint", "midpoint_low", "midpoint_high"];

struct TrendCurvePoint<'a> {
    subject: &'a FollowedTrend,
    level: Option<StrengthLevel>,
    curve: &'a PopularityCurve,
    index: usize,
    period: Period,
}

impl TrendCurvePoint<'_> {
    fn share(&self) -> Proportion {
        self.curve.shares[self.index]
    }
}

/// Returns each followed condition's overall curve, which has no level, and its curves by level.
fn curves(
    result: &TrendFindings,
) -> impl Iterator<Item = (&FollowedTrend, Option<StrengthLevel>, &PopularityCurve)> {
    result.followed.iter().flat_map(|subject| {
        let levels =
            subject.levels.iter().map(move |(level, curve)| (subject, Some(*level), curve));
        [(subject, None, &subject.curve)].into_iter().chain(levels)
    })
}

fn points(result: &TrendFindings, by_level: bool) -> Vec<TrendCurvePoint<'_>> {
    let mut points = Vec::new();
    for (subject, level, curve) in curves(result).filter(|curve| curve.1.is_some() == by_level) {
        for (index, &period) in result.trends.calendar.periods.iter().enumerate() {
            points.push(TrendCurvePoint { subject, level, curve, index, period });
        }
    }
    points.retain(|point| point.share().of > 0);
    points
}

fn with_shares<'a, 'b>(
    rows: ItemTableBuilder<'a, TrendCurvePoint<'b>>,
) -> ItemTableBuilder<'a, TrendCurvePoint<'b>> {
    let rows = rows
        .field("period", |point| point.period.to_string())
        .field("games", |point| point.share().count)
        .field("of", |point| point.share().of);
    with_estimate(rows, ["share", "low", "high"], |point| point.curve.estimates[point.index])
        .field("fitted", |point| {
            point.curve.fit.ok().map(|fit| fit.curve.at(point.period.middle()))
        })
}

pub fn followed(result: &TrendFindings) -> Table {
    let points = points(result, false);
    let score = |point: &TrendCurvePoint<'_>| point.subject.scores[point.index];
    let rows =
        TableColumns::of(&points).field("condition", |point| point.subject.condition.as_str());
    let rows = with_estimate(with_shares(rows), ["score", "score_low", "score_high"], |point| {
        score(point).points
    });
    let rows = rows
        .field("scored_games", |point| score(point).games)
        .field("usual_score", |point| score(point).usual);
    let rows = with_gain(rows, |point| score(point).gain);
    Table::ready("followed", rows.done())
}

pub fn levels(result: &TrendFindings) -> Table {
    let points = points(result, true);
    let rows = TableColumns::of(&points)
        .field("condition", |point| point.subject.condition.as_str())
        .field("level", |point| point.level.map(|level| level.to_string()));
    Table::ready("followed_levels", with_shares(rows).done())
}

pub fn fits(result: &TrendFindings) -> Table {
    let curves: Vec<_> = curves(result).collect();
    let rows = TableColumns::of(&curves)
        .field("condition", |(subject, ..)| subject.condition.as_str())
        .field("level", |(_, level, _)| level.map(|level| level.to_string()))
        .field("games", |(.., curve)| curve.total().count)
        .field("of", |(.., curve)| curve.total().of);
    let rows = with_estimate(rows, MIDPOINT, |(.., curve)| Some(curve.fit.ok()?.midpoint))
        .field("years", |(.., curve)| curve.fit.ok().map(|fit| fit.curve.duration()))
        .field("from", |(.., curve)| curve.fit.ok().map(|fit| fit.curve.from))
        .field("to", |(.., curve)| curve.fit.ok().map(|fit| fit.curve.to));
    Table::ready("logistic_fits", rows.done())
}

pub fn adopters(result: &TrendFindings) -> Table {
    let selection = &result.trends.selection;
    let date = |game: GameId| selection.game(game).facts().date.map(|date| date.to_string());
    let mut adopters = Vec::new();
    for subject in &result.followed {
        adopters.extend(subject.adopters.iter().map(|adopter| (&subject.condition, adopter)));
    }

    let rows = TableColumns::of(&adopters)
        .field("condition", |(condition, _)| condition.as_str())
        .field("player", |(_, adopter)| selection.store().player_name(adopter.player))
        .field("first_date", |(_, adopter)| date(adopter.first_game))
        .field("habit_date", |(_, adopter)| Some(adopter.habit?.latest.to_string()))
        .field("before", |(_, adopter)| adopter.shares.before.value())
        .field("after", |(_, adopter)| adopter.shares.after.value())
        .field("count_before", |(_, adopter)| adopter.shares.before.count)
        .field("count_after", |(_, adopter)| adopter.shares.after.count)
        .field("of_before", |(_, adopter)| adopter.shares.before.of)
        .field("of_after", |(_, adopter)| adopter.shares.after.of)
        .field("last_date", |(_, adopter)| adopter.last_date.to_string())
        .field("level", |(_, adopter)| adopter.level.map(|level| level.to_string()))
        .field("file", |(_, adopter)| selection.game(adopter.first_game).file_name())
        .field("game_index", |(_, adopter)| selection.game(adopter.first_game).game_index())
        .field("habit_date_low", |(_, adopter)| Some(adopter.habit?.earliest.to_string()));
    Table::ready("adopters", rows.done())
}
