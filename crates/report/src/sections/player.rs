//! One player's openings.

use moveweave_openings::{Departure, LineKind, Lines, PlayerLine, Repertoire};
use moveweave_rules::{Color, Kind, Move, Play, line_text};

use super::growth::last_move_text;
use crate::lines::{card, count_of, side_name};
use crate::words::{list, number, opening_name, percent};
use crate::{Figure, Finding, Grid, Section};

pub fn findings(name: &str, kind: LineKind, repertoire: &Repertoire) -> Vec<Finding> {
    let mut findings = vec![overall_finding(name, kind, repertoire)];
    if let Some(worst) = repertoire.worst.first() {
        let line = line_text(kind.game, &worst.moves);
        let name = opening_name(kind.game, &worst.moves).map(|name| format!(" ({name})"));
        let name = name.unwrap_or_default();
        let record = record(kind, worst);
        findings.push(Finding::new(format!("The worst frequent line is {line}{name} {record}.")));
    }
    findings
}

/// `player` is a name with its repertoire. Without one, only the departures are shown.
pub fn section(
    lines: &Lines,
    player: Option<(&str, &Repertoire)>,
    departures: &[Departure],
) -> Section {
    let mut section = match player {
        Some((name, repertoire)) => repertoire_section(name, lines.line_kind(), repertoire),
        None => Section::new("player", "Against the reference", Vec::new()),
    };

    let commonest = departures_grid(lines, departures, 15);
    section.grid("Where the games most often leave the reference", commonest);
    section
}

pub fn lines_grid<'a>(kind: LineKind, lines: impl Iterator<Item = &'a PlayerLine>) -> Grid {
    let lines: Vec<_> = lines.collect();
    let rows = lines.iter().map(|line| {
        // Negating a zero would print as -0.0.
        let points_gained = 0.0 - line.points_lost;
        [
            line_text(kind.game, &line.moves),
            side_name(kind, line.color).into(),
            number(line.results.games),
            score(line),
            format!("{points_gained:+.1}"),
        ]
    });
    Grid::new(&["Line", "As", "Games", "Score", "Points against usual"], rows)
        .with_column("Opening", lines.iter().map(|line| opening_name(kind.game, &line.moves)))
}

/// The moves with which games most often leave the reference.
pub fn departures_grid(lines: &Lines, departures: &[Departure], most: usize) -> Grid {
    let groups = Departure::grouped(lines, departures);
    let listed = groups.iter().take(most);
    let rows = listed.clone().map(|group| departure_row(lines, group[0], group.len()));
    let names = listed.map(|group| opening_name(lines.kind(), group[0].shared_moves(lines)));
    Grid::new(&["After", "Played", "Games", "The reference plays"], rows)
        .with_column("Opening", names)
}

fn departure_row(lines: &Lines, departure: &Departure, games: usize) -> [String; 4] {
    let kind = lines.kind();
    let shared = departure.shared_moves(lines);
    let played = departure.leaving_move(lines).map(|mv| move_after(kind, shared, mv));

    let mut alternatives = Vec::new();
    for alternative in &departure.alternatives {
        let text = move_after(kind, shared, alternative.mv);
        alternatives.push(format!("{text} ({})", number(alternative.results.games)));
    }
    [line_text(kind, shared), played.unwrap_or_default(), number(games), alternatives.join(", ")]
}

/// A move with its number, as it is written after `earlier` ones.
fn move_after(kind: Kind, earlier: &[Move], mv: Move) -> String {
    let moves = [earlier, &[mv]].concat();
    last_move_text(Play::from_start(kind, &moves))
}

fn overall_finding(name: &str, kind: LineKind, repertoire: &Repertoire) -> Finding {
    let mut scores = Vec::new();
    for color in [kind.game.first_player(), !kind.game.first_player()] {
        let results = repertoire.total(color);
        if let Some(score) = results.score(color) {
            let games = count_of(kind, results.games);
            scores.push(format!("{} as {} ({games})", percent(score), side_name(kind, color)));
        }
    }

    if scores.is_empty() {
        Finding::new(format!("No game of {name} has a result."))
    } else {
        Finding::new(format!("{name} scores {}.", list(&scores)))
    }
}

fn repertoire_section(name: &str, kind: LineKind, repertoire: &Repertoire) -> Section {
    let title = format!("The openings of {name}");
    let mut section = Section::new("player", title, findings(name, kind, repertoire));
    section.text(
        "A score is points a game, a draw being half. Among many lines some do badly by chance \
         alone, so trust those with many games.",
    );
    section.figure(worst_lines_gallery(kind, repertoire));

    for &color in Color::ALL {
        let short = repertoire.lines_at(color, 2).take(5);
        let longer = repertoire.lines_at(color, 4).take(5);
        let title = format!("Most played as {}", side_name(kind, color));
        section.grid(title, lines_grid(kind, short.chain(longer)));
    }
    section
}

fn worst_lines_gallery(kind: LineKind, repertoire: &Repertoire) -> Figure {
    let cards = repertoire.worst.iter().take(10).map(|line| {
        card(kind, &line.moves, [line_text(kind.game, &line.moves), record(kind, line)])
    });

    let caption = "Lines with at least five finished games, ordered by how surely they fall below \
                   the player's usual score with that colour.";
    Figure::gallery("worst-lines", "The worst frequent lines", caption, cards).sized(180)
}

/// `as white: 25% from 8 games`
fn record(kind: LineKind, line: &PlayerLine) -> String {
    let side = side_name(kind, line.color);
    format!("as {side}: {} from {}", score(line), count_of(kind, line.results.games))
}

fn score(line: &PlayerLine) -> String {
    line.score().map_or("-".into(), percent)
}
