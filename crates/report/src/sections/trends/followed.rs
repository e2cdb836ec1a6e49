//! One thing's share through time, its score, and those who led.

use std::cmp::Reverse;

use moveweave_numerics::fit::{Logistic, LogisticFit, NoLogistic};
use moveweave_numerics::{Estimate, Share};
use moveweave_rules::Level;
use moveweave_trends::{Calendar, Curve, Followed, Trends};

use super::{INTERVALS, estimates, noun, time_axis};
use crate::plot::{Axis, Plot, Series};
use crate::sections::FEWEST_GAMES;
use crate::sections::search::card_of;
use crate::words::{color_title, count, game_date, list, number, percent, shortened};
use crate::{Figure, Finding, Grid, Section};

const LEADERS_NAMED: usize = 3;
const LEADERS_LISTED: usize = 12;
const BOARDS_DRAWN: usize = 5;
const LEVELS_DRAWN: usize = 4;
/// A fitted curve is drawn in so many pieces.
const CURVE_PIECES: usize = 200;

/// A large shape's rows would fill a page.
pub fn name(subject: &Followed) -> String {
    shortened(&subject.condition, 100)
}

pub fn findings(trends: &Trends, subject: &Followed) -> Vec<Finding> {
    let total = subject.curve.total();
    if total.count == 0 {
        let games = count(total.of, "dated game");
        return vec![Finding::new(format!("{} is in none of the {games}.", name(subject)))];
    }

    let course = [Some(course(trends, subject)), leaders(trends, subject)];
    let course = Vec::from_iter(course.into_iter().flatten()).join(" ");
    [Some(course), levels(subject), score(trends, subject)]
        .into_iter()
        .flatten()
        .map(Finding::new)
        .collect()
}

fn course(trends: &Trends, subject: &Followed) -> String {
    let calendar = &trends.calendar;
    let course = match subject.curve.fit {
        Ok(fit) => rise_or_fall(calendar, fit),
        Err(cause) => format!("{}. {}", extent(calendar, &subject.curve), no_fit(calendar, cause)),
    };
    format!("{} {course}.", name(subject))
}

fn rise_or_fall(calendar: &Calendar, LogisticFit { curve, midpoint }: LogisticFit) -> String {
    let periods = &calendar.periods;
    let [first, last] = [periods[0], periods[periods.len() - 1]].map(|end| curve.at(end.middle()));
    format!(
        "{} from {} of the games to {}, and was halfway at {}",
        if curve.rises() { "rose" } else { "fell" },
        percent(first),
        percent(last),
        when(midpoint),
    )
}

fn extent(calendar: &Calendar, curve: &Curve) -> String {
    let total = curve.total();
    let peak = drawn_shares(curve).max_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let peak = peak.map(|(place, _)| {
        let share = share_of_games(curve.shares[place]);
        format!(", and commonest in {} ({share})", calendar.periods[place])
    });
    let games = count(total.count, "game");
    format!("is in {games} ({}){}", percent(total.value()), peak.unwrap_or_default())
}

fn no_fit(calendar: &Calendar, cause: NoLogistic) -> String {
    match cause {
        NoLogistic::TooFewPoints => format!("There are too few {}s for a curve", noun(calendar)),
        NoLogistic::Unfinished { rises } => format!(
            "It is {}, but these dates show too little of that for a midpoint",
            if rises { "rising" } else { "falling" }
        ),
        NoLogistic::OtherShape => "No single rise or fall describes its course".into(),
    }
}

fn leaders(trends: &Trends, subject: &Followed) -> Option<String> {
    let store = &trends.store;
    let leaders = subject.leaders(store).into_iter().take(LEADERS_NAMED);
    let names = leaders.filter_map(|leader| {
        let name = shortened(store.name(leader.player), 40);
        Some(format!("{name} ({})", game_date(store, leader.habit_from?)))
    });
    let names: Vec<_> = names.collect();
    let was = if names.len() == 1 { "was" } else { "were" };
    let sentence = format!("{} {was} {}.", leaders_title(subject, "it"), list(&names));
    (!names.is_empty()).then_some(sentence)
}

/// `2018.3 (2018.1 to 2018.5)`
fn when(Estimate { value, low, high }: Estimate) -> String {
    format!("{value:.1} ({low:.1} to {high:.1})")
}

fn levels(subject: &Followed) -> Option<String> {
    let rises = subject.curve.fit.ok()?.curve.rises();
    let midpoints = main_levels(subject).into_iter().filter_map(|(level, curve)| {
        let fit = curve.fit.ok().filter(|fit| fit.curve.rises() == rises)?;
        Some(format!("{level} at {}", when(fit.midpoint)))
    });
    let midpoints: Vec<_> = midpoints.collect();
    (midpoints.len() > 1).then(|| format!("Halfway by level: {}.", list(&midpoints)))
}

fn score(trends: &Trends, subject: &Followed) -> Option<String> {
    let score = subject.score();
    let Estimate { value, low, high } = score.estimate().filter(|_| score.games >= FEWEST_GAMES)?;
    let (scorer, others) = match subject.is_a_move {
        true => ("Where only one side played it, that side".into(), "the same colours"),
        false => {
            (format!("With it, {}", color_title(trends.store.kind().first_player())), "that colour")
        }
    };
    let usual = score.usual().map(|usual| {
        let noun = noun(&trends.calendar);
        format!(", against {:.1}% for {others} in those {noun}s' other games", 100.0 * usual)
    });
    Some(format!(
        "{scorer} scores {:.1}% ({:.1}% to {:.1}%) in {}{}.",
        100.0 * value,
        100.0 * low,
        100.0 * high,
        count(score.games, "game"),
        usual.unwrap_or_default(),
    ))
}

/// `place` sets its figures apart from those of other subjects.
pub fn add_to(section: &mut Section, place: usize, trends: &Trends, subject: &Followed) {
    section.heading(&subject.condition);
    if subject.curve.total().count == 0 {
        return section.note("No dated game has it.");
    }

    let sought = subject.query.iter().flat_map(|query| query.alternatives());
    let cards = sought.filter_map(|sought| card_of(sought, trends.store.kind())).take(BOARDS_DRAWN);
    let id = format!("trends-sought-{place}");
    section.figure(Figure::gallery(id, "What was followed", "", cards).sized(180));

    section.figure(share_figure(place, &trends.calendar, subject));
    section.figure(levels_figure(place, &trends.calendar, subject));

    let leaders = leaders_grid(trends, subject, LEADERS_LISTED);
    if !leaders.is_empty() {
        section.grid(leaders_title(subject, "it"), leaders);
        section.text(format!(
            "A habit is dated by the game from which a player's share is clearly higher than it \
             was. {} The busiest players show a habit soonest, and one with few games here may \
             have led unseen.",
            match subject.is_a_move {
                true => "A game counts for the player whose move completed it.",
                false => "A game counts for both its players.",
            }
        ));
    }
}

/// In percent, by the place of each period that has enough games.
fn drawn_shares(curve: &Curve) -> impl Iterator<Item = (usize, Estimate)> + Clone {
    let shares = curve.shares.iter().enumerate().filter(|(_, share)| share.of >= FEWEST_GAMES);
    shares.filter_map(|(place, share)| Some((place, share.estimate()?.map(|part| 100.0 * part))))
}

/// Over the periods that are drawn.
fn fitted_points(calendar: &Calendar, curve: &Curve, fit: Logistic) -> Vec<(f64, f64)> {
    let mut times = drawn_shares(curve).map(|(place, _)| calendar.periods[place].middle());
    let (Some(first), Some(last)) = (times.next(), times.last()) else { return Vec::new() };
    let times = (0..=CURVE_PIECES).map(|piece| piece as f64 / CURVE_PIECES as f64);
    times.map(|way| first + way * (last - first)).map(|time| (time, 100.0 * fit.at(time))).collect()
}

fn share_figure(place: usize, calendar: &Calendar, subject: &Followed) -> Figure {
    let curve = &subject.curve;
    let fit = curve.fit.ok().map(|LogisticFit { curve: fit, .. }| {
        let name = format!("Logistic fit, halfway at {:.1}", fit.midpoint);
        Series::guide(name, fitted_points(calendar, curve, fit))
    });
    let plot =
        Plot::new(time_axis(calendar), Axis::linear("Share of the games, %").starting_at(0.0))
            .with([estimates("Games with it", 0, calendar, drawn_shares(curve))])
            .with(fit);
    let caption = format!("{INTERVALS} Those with fewer than {FEWEST_GAMES} games are not drawn.");
    Figure::plot(format!("trends-followed-{place}"), name(subject), caption, plot)
}

/// Those with the most uses, the strongest first.
fn main_levels(subject: &Followed) -> Vec<&(Level, Curve)> {
    let mut levels: Vec<_> = subject.levels.iter().collect();
    levels.retain(|(_, curve)| curve.total().count > 0 && drawn_shares(curve).count() > 1);
    levels.sort_by_key(|(_, curve)| Reverse(curve.total().count));
    levels.truncate(LEVELS_DRAWN);
    levels.sort_by_key(|(level, _)| Reverse(*level));
    levels
}

/// Levels differ by a part of a rise, which a century's axis would hide.
fn around_the_fit(calendar: &Calendar, curve: &Curve) -> Axis {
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

fn levels_figure(place: usize, calendar: &Calendar, subject: &Followed) -> Figure {
    let levels = Some(main_levels(subject)).filter(|levels| levels.len() > 1).unwrap_or_default();
    let y = Axis::linear("Share of a player's games, %").starting_at(0.0);
    let mut plot = Plot::new(around_the_fit(calendar, &subject.curve), y);
    for (style, (level, curve)) in levels.into_iter().enumerate() {
        let shares = drawn_shares(curve);
        let shares = shares.map(|(place, share)| (calendar.periods[place].middle(), share.value));
        let fit = curve.fit.ok().map(|LogisticFit { curve: fit, .. }| {
            Series::line(format!("{level}, fitted"), style, fitted_points(calendar, curve, fit))
        });
        plot = plot
            .with([Series::points(level.to_string(), style, shares)])
            .with(fit.map(Series::unlisted));
    }

    let caption = "For the levels that played it most, with a logistic fit where one holds. A \
                   level is the player's own at the time of the game.";
    Figure::plot(format!("trends-levels-{place}"), "The same by level", caption, plot)
}

/// `called` is what it is called.
pub fn leaders_title(subject: &Followed, called: &str) -> String {
    match subject.rose_since {
        Some(year) => format!(
            "The first to make a habit of {called} that lasted beyond {}",
            year.saturating_sub(1)
        ),
        None => format!("The first to make a habit of {called}"),
    }
}

pub fn leaders_grid(trends: &Trends, subject: &Followed, most: usize) -> Grid {
    let store = &trends.store;
    let mut leaders = subject.leaders(store);
    leaders.truncate(most);
    let rows = leaders.iter().map(|leader| {
        [
            shortened(store.name(leader.player), 40),
            game_date(store, leader.habit_from.unwrap_or(leader.first_game)),
            share_of_games(leader.shares.before),
            share_of_games(leader.shares.after),
            game_date(store, leader.first_game),
        ]
    });
    Grid::new(&["Player", "From", "Before", "After", "First use"], rows).with_column(
        "Level",
        leaders.iter().map(|leader| leader.level.map(|level| level.to_string())),
    )
}

fn share_of_games(share: Share) -> String {
    match share.of {
        0 => "no games".into(),
        games => format!("{} of {}", percent(share.value()), number(games)),
    }
}
