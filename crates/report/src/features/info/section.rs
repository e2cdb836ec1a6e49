//! The findings and the page section that describe the games: dates, lengths, levels, winners.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;

use moveweave_rules::Winner;
use moveweave_store::{GameCountBreakdown, StrengthLevel};

use crate::captions::FEWEST_GAMES;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, joined, list, number, percent, shortened};
use crate::{Figure, PageSection, ReportFinding, TextTable};

/// The most values that are listed for one trait of the games, such as their speed.
const VALUES_LISTED: usize = 6;
const MOVES_A_BIN: usize = 10;

pub fn findings(overview: &GameCountBreakdown) -> Vec<ReportFinding> {
    let kinds: Vec<_> = overview
        .kinds
        .iter()
        .map(|(kind, &games)| format!("{} of {kind}", count(games, "game")))
        .collect();
    let moves = match has_chess(overview) {
        true => count(overview.moves, "half-move"),
        false => count(overview.moves, "move"),
    };
    let mut text = format!("{}, with {moves}, {}.", list(&kinds), period(overview));

    if finished_games(overview) >= FEWEST_GAMES {
        let black = percent(share_won(overview, Winner::Black));
        let white = percent(share_won(overview, Winner::White));
        text += &format!(" Of the games with a result, Black won {black} and White {white}");
        text += &match share_won(overview, Winner::Draw) {
            0.0 => ".".into(),
            drawn => format!(", and {} were drawn.", percent(drawn)),
        };
    }
    let figure = if overview.years.len() > 1 { "games-by-year" } else { "game-lengths" };
    vec![ReportFinding::new(text).with_own_headline().shown_in(figure)]
}

/// Describes the games by dates, winners and other traits, as rows of a name and a value.
pub fn traits(overview: &GameCountBreakdown) -> Vec<[String; 2]> {
    let mean_length = overview.moves as f64 / overview.games as f64;
    let title = if has_chess(overview) { "Half-moves" } else { "Moves" };
    let mut rows = vec![row(&format!("{title} a game"), format!("{mean_length:.1}"))];

    if let Some((first, last)) = overview.dates {
        rows.push(row("Dates", format!("{first} to {last}")));
    }
    rows.push(row("With a full date", with_share(overview.full_dates, overview.games)));

    let has_go = overview.kinds.keys().any(|&kind| !kind.is_chess());
    if has_go {
        rows.push(row("With a handicap", with_share(overview.handicap_games, overview.games)));
    }

    if !overview.winners.is_empty() {
        rows.push(row("Winners", commonest(&overview.winners, finished_games(overview))));
    }
    if !overview.player_levels.is_empty() {
        let players = 2 * overview.games;
        rows.push(row("Ratings or ranks", commonest(&overview.player_levels, players)));
    }
    if !overview.speeds.is_empty() {
        rows.push(row("Speeds", commonest(&overview.speeds, overview.games)));
    }
    rows
}

/// Returns the section on the games. `reading` has rows on what was read and left out, and
/// `players` has the most active players with their numbers of games.
pub fn section(
    overview: &GameCountBreakdown,
    reading: Vec<[String; 2]>,
    players: &[(String, u64)],
    warnings: &[String],
) -> PageSection {
    let mut section = PageSection::new("info", "The games", findings(overview));

    let mut rows = reading;
    rows.extend(traits(overview));
    if !players.is_empty() {
        rows.push(row("Most games", players_text(players)));
    }
    section.text_table("What was analysed", TextTable::new(&["Property", "Value"], rows));

    for warning in warnings {
        section.note(warning);
    }

    if overview.games < FEWEST_GAMES {
        return section;
    }
    section.figure(lengths_figure(&overview.lengths));
    if overview.years.len() > 1 {
        section.figure(years_figure(&overview.years));
    }
    if overview.player_levels.len() > 1 {
        section.figure(levels_figure(&overview.player_levels));
    }
    section
}

fn has_chess(overview: &GameCountBreakdown) -> bool {
    overview.kinds.keys().any(|kind| kind.is_chess())
}

fn finished_games(overview: &GameCountBreakdown) -> u64 {
    overview.winners.values().sum()
}

fn share_won(overview: &GameCountBreakdown, winner: Winner) -> f64 {
    let won = overview.winners.get(&winner).copied().unwrap_or(0);
    won as f64 / finished_games(overview) as f64
}

fn period(overview: &GameCountBreakdown) -> String {
    match overview.dates {
        Some((first, last)) if first.year() == last.year() => format!("from {}", first.year()),
        Some((first, last)) => format!("from {} to {}", first.year(), last.year()),
        None => "without dates".into(),
    }
}

fn row(name: &str, value: String) -> [String; 2] {
    [name.into(), value]
}

/// Formats a count with its share of `total`, as in `1,200 (40%)`.
fn with_share(games: u64, total: u64) -> String {
    format!("{} ({})", number(games), percent(games as f64 / total as f64))
}

/// Lists the commonest values with their shares, as in `white 40%, draw 35%, black 25%`.
fn commonest(counts: &BTreeMap<impl Display, u64>, total: u64) -> String {
    let mut falling: Vec<_> = counts.iter().collect();
    falling.sort_by_key(|&(_, games)| Reverse(games));

    let listed = falling.into_iter().take(VALUES_LISTED);
    let share = |games: u64| percent(games as f64 / total as f64);
    joined(listed.map(|(value, &games)| format!("{value} {}", share(games))), ", ")
}

/// Lists players with their numbers of games, as in `Ash (120); Birch (98)`.
fn players_text(players: &[(String, u64)]) -> String {
    let entry = |name, games: u64| format!("{} ({})", shortened(name, 40), number(games));
    joined(players.iter().map(|(name, games)| entry(name, *games)), "; ")
}

fn games_axis() -> PlotAxis {
    PlotAxis::whole("Games").starting_at(0.0)
}

fn lengths_figure(lengths: &BTreeMap<usize, u64>) -> Figure {
    let mut games_by_middle = BTreeMap::<usize, u64>::new();
    for (length, games) in lengths {
        let middle_of_bin = length - length % MOVES_A_BIN + MOVES_A_BIN / 2;
        *games_by_middle.entry(middle_of_bin).or_default() += games;
    }

    let bars = games_by_middle.into_iter().map(|(middle, games)| (middle as f64, games as f64));
    let series = PlotSeries::bars(format!("Games, in bins of {MOVES_A_BIN} moves"), 0, 9.0, bars);
    let x = PlotAxis::whole("Moves in the game, by both sides").starting_at(0.0);
    let plot = Plot::new(x, games_axis()).with([series]);

    let caption = "A peak near zero means games that were abandoned or recorded only in part.";
    Figure::plot("game-lengths", "Length of the games", caption, plot)
}

fn years_figure(years: &BTreeMap<u16, u64>) -> Figure {
    let bars = years.iter().map(|(&year, &games)| (year.into(), games as f64));
    let series = PlotSeries::bars("Games with a date", 0, 0.85, bars);
    let plot = Plot::new(PlotAxis::years(), games_axis()).with([series]);

    let caption = "Gaps and peaks here affect any finding below about change over time.";
    Figure::plot("games-by-year", "Games by year", caption, plot)
}

fn levels_figure(levels: &BTreeMap<StrengthLevel, u64>) -> Figure {
    let bars = levels.values().enumerate().map(|(place, &games)| (place as f64, games as f64));
    let series = PlotSeries::bars("Each game counts for both players", 0, 0.85, bars);
    let names = levels.keys().map(short_level_name).collect();
    let x = PlotAxis::named("Rank, or rating in bands of 200 Elo", names);
    let plot = Plot::new(x, games_axis()).with([series]);

    let caption = "The findings apply to players of this strength.";
    Figure::plot("levels", "Strength of the players", caption, plot)
}

/// Returns a level's name for an axis. A band of ratings is named by its lowest rating.
fn short_level_name(level: &StrengthLevel) -> String {
    match level {
        StrengthLevel::Elo(lowest) => lowest.to_string(),
        _ => level.to_string(),
    }
}
