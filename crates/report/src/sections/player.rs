//! One player's openings.

use std::collections::BTreeMap;

use moveweave_openings::{Departure, Lines, PlayerLine, Repertoire};
use moveweave_rules::{Color, Kind, Move, Play, line_text};

use super::growth::last_move_text;
use crate::diagram::Diagram;
use crate::words::{count, list, number, percent};
use crate::{Card, Figure, Finding, Grid, Section};

fn score(line: &PlayerLine) -> String {
    line.results.score(line.color).map_or("-".into(), percent)
}

pub fn findings(name: &str, kind: Kind, repertoire: &Repertoire) -> Vec<Finding> {
    let sides = [kind.first_player(), !kind.first_player()].into_iter().filter_map(|color| {
        let results = repertoire.total(color);
        Some(format!(
            "{} as {color} ({})",
            percent(results.score(color)?),
            count(results.games, "game")
        ))
    });
    let scores = list(&sides.collect::<Vec<_>>());
    let overall = Finding::new(if scores.is_empty() {
        format!("No game of {name} has a result.")
    } else {
        format!("{name} scores {scores}.")
    });
    let worst = repertoire.worst.first().map(|line| {
        Finding::new(format!(
            "The worst frequent line is {} as {}: {} from {}.",
            line_text(kind, &line.moves),
            line.color,
            score(line),
            count(line.results.games, "game")
        ))
    });
    [overall].into_iter().chain(worst).collect()
}

pub fn lines_grid<'a>(kind: Kind, lines: impl Iterator<Item = &'a PlayerLine>) -> Grid {
    let rows = lines.map(|line| {
        [
            line_text(kind, &line.moves),
            line.color.to_string(),
            number(line.results.games),
            score(line),
            format!("{:+.1}", 0.0 - line.points_lost),
        ]
    });
    Grid::new(&["Line", "As", "Games", "Score", "Points against usual"], rows)
}

/// The moves with which games most often leave the reference.
pub fn departures_grid(lines: &Lines, departures: &[Departure], most: usize) -> Grid {
    let mut groups = BTreeMap::<&[Move], Vec<&Departure>>::new();
    for departure in departures.iter().filter(|departure| departure.leaves) {
        groups.entry(&lines.moves(departure.line)[..=departure.depth]).or_default().push(departure);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse((group.len(), group[0].reference_games)));
    let rows = groups.iter().take(most).map(|group| {
        let (kind, first) = (lines.kind(), group[0]);
        let (known, rest) =
            lines.store.play(lines.games[first.line as usize]).moves.split_at(first.depth);
        let after = |mv| last_move_text(Play::from_start(kind, &[known, &[mv]].concat()));
        let instead: Vec<_> = first
            .alternatives
            .iter()
            .map(|other| format!("{} ({})", after(other.mv), number(other.results.games)))
            .collect();
        [line_text(kind, known), after(rest[0]), number(group.len()), instead.join(", ")]
    });
    Grid::new(&["After", "Played", "Games", "The reference plays"], rows)
}

pub fn section(
    lines: &Lines,
    player: Option<(&str, &Repertoire)>,
    departures: &[Departure],
) -> Section {
    let kind = lines.kind();
    let title = player
        .map_or("Against the reference".into(), |(name, _)| format!("The openings of {name}"));
    let mut section = Section::new(
        "player",
        title,
        player.map_or_else(Vec::new, |(name, repertoire)| findings(name, kind, repertoire)),
    );
    if let Some((_, repertoire)) = player {
        section.text("A score is points a game, a draw being half. Among many lines some do badly by chance alone, so trust those with many games.");
        let cards = repertoire.worst.iter().take(10).map(|line| {
            let facts = format!(
                "as {}: {} from {}",
                line.color,
                score(line),
                count(line.results.games, "game")
            );
            Card::new(
                Diagram::of_play(Play::from_start(kind, &line.moves)),
                [line_text(kind, &line.moves), facts],
            )
        });
        let caption = "Lines with at least five finished games, ordered by how surely they fall below the player's usual score with that colour.";
        section.figure(
            Figure::gallery("worst-lines", "The worst frequent lines", caption, cards).sized(180),
        );
        for &color in Color::ALL {
            let at_depth = |depth| {
                repertoire
                    .lines
                    .iter()
                    .filter(move |line| line.color == color && line.moves.len() == depth)
                    .take(5)
            };
            section.grid(
                format!("Most played as {color}"),
                lines_grid(kind, at_depth(2).chain(at_depth(4))),
            );
        }
    }
    section.grid(
        "Where the games most often leave the reference",
        departures_grid(lines, departures, 15),
    );
    section
}
