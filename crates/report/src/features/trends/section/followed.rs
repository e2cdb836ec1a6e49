//! The part of the trends page on a followed condition: its share over time, and its score.

use std::cmp::Reverse;

use moveweave_analysis::trends::{FollowedTrend, GamesByPeriod, PopularityCurve, Trends};
use moveweave_numerics::IntervalEstimate;
use moveweave_numerics::fit::{LogisticCurve, LogisticFit, LogisticFitError};
use moveweave_store::StrengthLevel;

use super::leaders::{self, share_of_games};
use super::periods::{INTERVALS, estimates, noun, time_axis};
use crate::captions::FEWEST_GAMES;
use crate::features::search::section::card_of;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{color_title, count, list, percent, shortened};
use crate::{Figure, PageSection, ReportFinding, gains};

const BOARDS_DRAWN: usize = 5;
const LEVELS_DRAWN: usize = 4;
/// The number of straight pieces in which a fitted curve is drawn.
const CURVE_PIECES: usize = 200;

/// Returns the followed condition, shortened because a large shape's rows would fill a page.
pub fn name(subject: &FollowedTrend) -> String {
    shortened(&subject.condition, 100)
}

pub fn findings(trends: &Trends, subject: &FollowedTrend) -> Vec<ReportFinding> {
    let total = subject.curve.total();
    if total.count == 0 {
        let games = count(total.of, "dated game");
        return vec![ReportFinding::new(format!("{} is in none of the {games}.", name(subject)))];
    }

    let sentences = [
        Some(trend_sentence(trends, subject)),
        leaders::sentences(trends, subject),
        levels_sentence(subject),
        score_sentences(trends, subject),
    ];
    sentences.into_iter().flatten().map(ReportFinding::new).collect()
}

fn trend_sentence(trends: &Trends, subject: &FollowedTrend) -> String {
    let calendar = &trends.calendar;
    let trend = match subject.curve.fit {
        Ok(fit) => rise_or_fall(calendar, fit),
        Err(cause) => format!("{}. {}", extent(calendar, &subject.curve), no_fit(calendar, cause)),
    };
    format!("{} {trend}.", name(subject))
}

fn rise_or_fall(calendar: &GamesByPeriod, LogisticFit { curve, midpoint }: LogisticFit) -> String {
    let periods = &calendar.periods;
    let [first, last] = [periods[0], periods[periods.len() - 1]].map(|end| curve.at(end.middle()));
    format!(
        "{} from about {} of the games to about {}, and was halfway there at {}",
        if curve.rises() { "rose" } else { "fell" },
        percent(first),
        percent(last),
        when(midpoint),
    )
}

fn extent(calendar: &GamesByPeriod, curve: &PopularityCurve) -> String {
    let total = curve.total();
    let peak = drawn_shares(curve).max_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let peak = peak.map(|(index, _)| {
        let share = share_of_games(curve.shares[index]);
        format!(", and was most common in {} ({share})", calendar.periods[index])
    });
    let games = count(total.count, "game");
    format!("is in {games} ({}){}", percent(total.value()), peak.unwrap_or_default())
}

fn no_fit(calendar: &GamesByPeriod, cause: LogisticFitError) -> String {
    match cause {
        LogisticFitError::TooFewPoints => {
            format!("There are too few {}s to fit a curve", noun(calendar))
        }
        LogisticFitError::TooFewSuccesses => "It has too few uses or players to fit a curve".into(),
        LogisticFitError::Unfinished { rises } => format!(
            "It is {}, but these dates cover too little of the change to find its midpoint",
            if rises { "rising" } else { "falling" }
        ),
        LogisticFitError::OtherShape => "A single rise or fall does not fit its history".into(),
    }
}

/// Formats a time in years with its interval, as in `2018.3 (2018.1 to 2018.5)`.
fn when(IntervalEstimate { value, low, high }: IntervalEstimate) -> String {
    format!("{value:.1} ({low:.1} to {high:.1})")
}

fn levels_sentence(subject: &FollowedTrend) -> Option<String> {
    let rises = subject.curve.fit.ok()?.curve.rises();
    let midpoints = main_levels(subject).into_iter().filter_map(|(level, curve)| {
        let fit = curve.fit.ok().filter(|fit| fit.curve.rises() == rises)?;
        Some(format!("{level} at {}", when(fit.midpoint)))
    });
    let midpoints: Vec<_> = midpoints.collect();
    (midpoints.len() > 1)
        .then(|| format!("The halfway points by rating or rank are {}.", list(&midpoints)))
}

fn score_sentences(trends: &Trends, subject: &FollowedTrend) -> Option<String> {
    let score = subject.score;
    let points = score.points.filter(|_| score.games >= FEWEST_GAMES)?;
    let scorer = match subject.is_a_move {
        true => "Where only one side played it, that side".into(),
        false => format!(
            "In the games that have it, {}",
            color_title(trends.selection.kind().first_player())
        ),
    };
    Some(gains::sentences(&scorer, points.value, score.games, score.gain))
}

/// Adds the figures of a followed condition. `index` makes their ids unique on the page.
pub fn add_to(section: &mut PageSection, index: usize, trends: &Trends, subject: &FollowedTrend) {
    section.heading(&subject.condition);
    if subject.curve.total().count == 0 {
        return section.note("No dated game has it.");
    }

    let sought = subject.query.iter().flat_map(|query| query.alternatives());
    let cards =
        sought.filter_map(|sought| card_of(sought, trends.selection.kind())).take(BOARDS_DRAWN);
    let id = format!("trends-sought-{index}");
    section.figure(Figure::gallery(id, "The tracked line", "", cards).sized(180));

    section.figure(share_figure(index, &trends.calendar, subject));
    section.figure(levels_figure(index, &trends.calendar, subject));

    leaders::add_to(section, trends, subject);
}

/// Returns the index and the share, in percent, of each period that has enough games to draw.
fn drawn_shares(
    curve: &PopularityCurve,
) -> impl Iterator<Item = (usize, IntervalEstimate)> + Clone {
    let shares = curve.shares.iter().enumerate().filter(|(_, share)| share.of >= FEWEST_GAMES);
    shares.filter_map(|(index, _)| Some((index, curve.estimates[index]?.map(|part| 100.0 * part))))
}

/// Returns points of a fitted curve, in percent, over the periods that are drawn.
fn fitted_points(
    calendar: &GamesByPeriod,
    curve: &PopularityCurve,
    fit: LogisticCurve,
) -> Vec<(f64, f64)> {
    let mut times = drawn_shares(curve).map(|(index, _)| calendar.periods[index].middle());
    let (Some(first), Some(last)) = (times.next(), times.last()) else { return Vec::new() };
    let times = (0..=CURVE_PIECES).map(|piece| piece as f64 / CURVE_PIECES as f64);
    times.map(|way| first + way * (last - first)).map(|time| (time, 100.0 * fit.at(time))).collect()
}

fn share_figure(index: usize, calendar: &GamesByPeriod, subject: &FollowedTrend) -> Figure {
    let curve = &subject.curve;
    let fit = curve.fit.ok().map(|LogisticFit { curve: fit, .. }| {
        let name = format!("Logistic fit, halfway at {:.1}", fit.midpoint);
        PlotSeries::guide(name, fitted_points(calendar, curve, fit))
    });
    let plot =
        Plot::new(time_axis(calendar), PlotAxis::linear("Share of the games, %").starting_at(0.0))
            .with([estimates("Games with it", 0, calendar, drawn_shares(curve))])
            .with(fit);
    let caption =
        format!("{INTERVALS} Periods with fewer than {FEWEST_GAMES} games are not drawn.");
    Figure::plot(format!("trends-followed-{index}"), name(subject), caption, plot)
}

/// Returns the levels of players that played the followed condition most, the strongest first.
fn main_levels(subject: &FollowedTrend) -> Vec<&(StrengthLevel, PopularityCurve)> {
    let mut levels: Vec<_> = subject.levels.iter().collect();
    levels.retain(|(_, curve)| curve.total().count > 0 && drawn_shares(curve).count() > 1);
    levels.sort_by_key(|(_, curve)| Reverse(curve.total().count));
    levels.truncate(LEVELS_DRAWN);
    levels.sort_by_key(|(level, _)| Reverse(*level));
    levels
}

/// Returns a time axis around the rise or fall. A century would hide the lag between levels.
fn around_the_fit(calendar: &GamesByPeriod, curve: &PopularityCurve) -> PlotAxis {
    let axis = time_axis(calendar);
    let Ok(LogisticFit { curve: fit, .. }) = curve.fit else { return axis };
    let [(first, _), .., (last, _)] = fitted_points(calendar, curve, fit)[..] else { return axis };
    let period = calendar.length.years();
    let reach = fit.duration() + 3.0 * period;
    axis.between(
        (fit.midpoint - reach).max(first - period),
        (fit.midpoint + reach).min(last + period),
    )
}

fn levels_figure(index: usize, calendar: &GamesByPeriod, subject: &FollowedTrend) -> Figure {
    let levels = Some(main_levels(subject)).filter(|levels| levels.len() > 1).unwrap_or_default();
    let y = PlotAxis::linear("Share of a player's games, %").starting_at(0.0);
    let mut plot = Plot::new(around_the_fit(calendar, &subject.curve), y);
    for (style, (level, curve)) in levels.into_iter().enumerate() {
        let shares = drawn_shares(curve);
        let shares = shares.map(|(index, share)| (calendar.periods[index].middle(), share.value));
        let fit = curve.fit.ok().map(|LogisticFit { curve: fit, .. }| {
            PlotSeries::line(format!("{level}, fitted"), style, fitted_points(calendar, curve, fit))
        });
        plot = plot
            .with([PlotSeries::points(level.to_string(), style, shares)])
            .with(fit.map(|fit| fit.in_legend_as("Fits")));
    }

    let caption = "The plot shows the ratings or ranks that played it most, with a logistic curve \
        where one fits. Each player's rating or rank is taken at the time of the game.";
    Figure::plot(format!("trends-levels-{index}"), "Share by rating or rank", caption, plot)
}
