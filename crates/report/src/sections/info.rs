//! What the games are.

use std::collections::BTreeMap;

use moveweave_rules::{Kind, Level, Overview, Winner};

use super::FEWEST_GAMES;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, list, number, percent};
use crate::{Figure, Finding, Grid, Section};

pub fn findings(overview: &Overview) -> Vec<Finding> {
    let kinds: Vec<_> = overview
        .kinds
        .iter()
        .map(|(kind, &games)| format!("{} of {kind}", count(games, "game")))
        .collect();
    let period = match overview.dates {
        Some((first, last)) if first.year() == last.year() => format!(", from {}", first.year()),
        Some((first, last)) => format!(", from {} to {}", first.year(), last.year()),
        None => ", without dates".into(),
    };
    let mut text = format!("{}, with {}{period}.", list(&kinds), count(overview.moves, "move"));
    let finished: u64 = overview.winners.values().sum();
    let share = |winner| {
        percent(overview.winners.get(&winner).copied().unwrap_or(0) as f64 / finished as f64)
    };
    if finished >= FEWEST_GAMES {
        text += &format!(
            " Black won {} of those with a result and White {}.",
            share(Winner::Black),
            share(Winner::White)
        );
    }
    vec![Finding::new(text)]
}

/// The games by each of their traits.
pub fn traits(overview: &Overview) -> Vec<[String; 2]> {
    fn shares<K: ToString>(counts: &BTreeMap<K, u64>, total: u64) -> String {
        let mut falling: Vec<_> = counts.iter().collect();
        falling.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        falling
            .iter()
            .take(6)
            .map(|&(key, &games)| {
                format!("{} {}", key.to_string(), percent(games as f64 / total as f64))
            })
            .collect::<Vec<_>>()
            .join(", ")
    }
    let share = |games: u64| {
        format!("{} ({})", number(games), percent(games as f64 / overview.games as f64))
    };
    let is_go = overview.kinds.keys().any(|&kind| kind != Kind::Chess);
    let rows = [
        ("Moves a game", format!("{:.1}", overview.moves as f64 / overview.games as f64)),
        (
            "Dates",
            overview.dates.map(|(first, last)| format!("{first} to {last}")).unwrap_or_default(),
        ),
        ("With a full date", share(overview.full_dates)),
        ("With a handicap", if is_go { share(overview.handicap_games) } else { String::new() }),
        ("Winners", shares(&overview.winners, overview.winners.values().sum())),
        ("Commonest levels", shares(&overview.player_levels, 2 * overview.games)),
        ("Speeds", shares(&overview.speeds, overview.games)),
    ];
    rows.into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| [name.into(), value])
        .collect()
}

/// `reading` says what was read and left out; `players` are the most active, with their games.
pub fn section(
    overview: &Overview,
    reading: Vec<[String; 2]>,
    players: &[(String, u64)],
    warnings: &[String],
) -> Section {
    let mut section = Section::new("info", "The games", findings(overview));
    let players = players
        .iter()
        .map(|(name, games)| format!("{} ({})", crate::words::shortened(name, 40), number(*games)))
        .collect::<Vec<_>>()
        .join("; ");
    let rows = reading
        .into_iter()
        .chain(traits(overview))
        .chain((!players.is_empty()).then(|| ["Most games".into(), players]));
    section.grid("What was analysed", Grid::new(&["Trait", "Value"], rows));
    warnings.iter().for_each(|warning| section.note(warning));
    if overview.games < FEWEST_GAMES {
        return section;
    }
    let games = || Axis::whole("Games").starting_at(0.0);
    let mut lengths = BTreeMap::<usize, u64>::new();
    overview
        .lengths
        .iter()
        .for_each(|(length, games)| *lengths.entry(length / 10).or_default() += games);
    let bars = Series::bars(
        "Games, in bins of 10 moves",
        0,
        9.0,
        lengths.iter().map(|(&bin, &games)| (10.0 * bin as f64 + 5.0, games as f64)),
    );
    let plot = Plot::new(Axis::whole("Moves in the game, by both sides").starting_at(0.0), games())
        .with([bars]);
    section.figure(Figure::plot(
        "game-lengths",
        "Length of the games",
        "A peak near zero means games that were abandoned or recorded only in part.",
        plot,
    ));
    if overview.years.len() > 1 {
        let bars = Series::bars(
            "Games with a date",
            0,
            0.85,
            overview.years.iter().map(|(&year, &games)| (year.into(), games as f64)),
        );
        let caption = "Gaps and peaks here shape whatever is said below about change over time.";
        section.figure(Figure::plot(
            "games-by-year",
            "Games by year",
            caption,
            Plot::new(Axis::years(), games()).with([bars]),
        ));
    }
    if overview.player_levels.len() > 1 {
        let name = |level: &Level| {
            if let Level::Elo(low) = level { low.to_string() } else { level.to_string() }
        };
        let axis = Axis::named(
            "Level (a rank, or 200 Elo points from this rating)",
            overview.player_levels.keys().map(name).collect(),
        );
        let bars = Series::bars(
            "Each game counts for both players",
            0,
            0.85,
            overview.player_levels.values().enumerate().map(|(i, &games)| (i as f64, games as f64)),
        );
        section.figure(Figure::plot(
            "levels",
            "Strength of the players",
            "The findings hold for players of these levels.",
            Plot::new(axis, games()).with([bars]),
        ));
    }
    section
}
