//! Someone's own games, and a reference beside them.

use std::sync::Arc;

use moveweave_openings::{Departure, LineKind, Lines, PlayerLine, Review, players_matching};
use moveweave_rules::{Color, GameStore, Move, Play, Position, TextPattern, line_text};
use moveweave_table::{Columns, Table};

use super::columns::{corner_columns, game_columns, name_columns};
use super::tree::tables::{moves_text, with_results};
use crate::lines::side_name;
use crate::sections::player::{self as page, departures_grid, findings, lines_grid};
use crate::words::{count, list};
use crate::{Presentation, Section};

const ROWS_PRINTED: usize = 10;
const NAMES_LISTED: usize = 5;

/// `name` is the player's as the user gave it, if the review is of a player.
pub fn present(lines: &Arc<Lines>, name: Option<&str>, review: &Arc<Review>) -> Presentation {
    let kind = lines.line_kind();
    let mut presentation = Presentation::default();

    if let (Some(name), Some(repertoire)) = (name, &review.repertoire) {
        presentation.say("\n");
        presentation.say_findings(findings(name, kind, repertoire));
        let worst = lines_grid(kind, repertoire.worst.iter().take(ROWS_PRINTED));
        presentation.say_grid("Worst frequent lines", &worst);

        presentation.table(Table::ready("player_lines", line_columns(kind, &repertoire.lines)));
        presentation.table(Table::ready("worst_lines", line_columns(kind, &repertoire.worst)));
    }

    if let Some(departures) = &review.departures {
        let commonest = departures_grid(lines, departures, ROWS_PRINTED);
        presentation.say_grid("Most often out of the reference", &commonest);
        presentation.table(departures_table(lines.clone(), review.clone()));
    }
    presentation
}

/// The same review as a section of a page.
pub fn section(lines: &Lines, name: Option<&str>, review: &Review) -> Section {
    let player = name.zip(review.repertoire.as_ref());
    page::section(lines, player, review.departures.as_deref().unwrap_or_default())
}

/// A warning, if the name fits more than one player.
pub fn warning_if_pooled(store: &GameStore, name: &str) -> Option<String> {
    if !name.contains('*') {
        return None;
    }
    let fitting = players_matching(store, &TextPattern::new(name));
    if fitting.len() <= 1 {
        return None;
    }

    let mut listed: Vec<_> = fitting.iter().copied().take(NAMES_LISTED).map(quoted).collect();
    if fitting.len() > NAMES_LISTED {
        listed.push(format!("{} more", fitting.len() - NAMES_LISTED));
    }
    let names = count(fitting.len(), "name");
    Some(format!("--player '{name}' fits {names}, whose games are pooled: {}", list(&listed)))
}

fn quoted(name: &str) -> String {
    format!("'{name}'")
}

fn line_columns(kind: LineKind, lines: &[PlayerLine]) -> Columns {
    let rows = Columns::of(lines)
        .field("color", |line| side_name(kind, line.color))
        .field("depth", |line| line.moves.len())
        .field("line", |line| line_text(kind.game, &line.moves));
    with_results(rows, |line| line.results)
        .field("score", PlayerLine::score)
        .field("points_lost", |line| line.points_lost)
        .done()
        .beside(name_columns(kind.game, lines.iter().map(|line| &line.moves[..])))
}

fn departures_table(lines: Arc<Lines>, review: Arc<Review>) -> Table {
    Table::lazy("departures", move || {
        let departures = review.departures.as_deref().unwrap_or_default();
        let games: Vec<_> = departures.iter().map(|row| lines.game(row.line)).collect();
        game_columns(&lines.store, &games)
            .beside(departure_columns(&lines, departures))
            .beside(reference_columns(&lines, departures))
            .beside(name_columns(
                lines.kind(),
                departures.iter().map(|row| row.shared_moves(&lines)),
            ))
            .beside(corner_columns(&lines, departures.iter().map(|row| (row.line, row.depth))))
    })
}

/// Where and how each game leaves.
fn departure_columns(lines: &Lines, departures: &[Departure]) -> Columns {
    let kind = lines.kind();
    Columns::of(departures)
        .field("depth", |row| row.leaves.then_some(row.depth + 1))
        .field("line", |row| line_text(kind, row.shared_moves(lines)))
        .field("move", |row| row.leaving_move(lines).map(|mv| kind.move_text(mv)))
        .field("move_text", |row| row.leaving_move(lines).map(|mv| notation(lines, row, mv)))
        .field("color", |row| {
            row.leaves.then(|| lines.color_in_game(row.line, mover(lines, row)).name())
        })
        .done()
}

/// What the reference plays there.
fn reference_columns(lines: &Lines, departures: &[Departure]) -> Columns {
    let kind = lines.kind();
    Columns::of(departures)
        .field("reference_games", |row| row.reference_games)
        .field("reference_move", |row| Some(kind.move_text(row.alternatives.first()?.mv)))
        .field("reference_move_text", |row| {
            Some(notation(lines, row, row.alternatives.first()?.mv))
        })
        .field("reference_move_games", |row| Some(row.alternatives.first()?.results.games))
        .field("reference_move_score", |row| {
            row.alternatives.first()?.results.score(mover(lines, row))
        })
        .field("other_moves", |row| {
            moves_text(kind, row.alternatives.iter().skip(1).map(|other| other.mv))
        })
        .done()
}

/// The side of its line that is to move where a game leaves.
fn mover(lines: &Lines, departure: &Departure) -> Color {
    lines.as_played(departure.line).mover(departure.depth)
}

/// A move as it is written in the position where a game leaves.
fn notation(lines: &Lines, departure: &Departure, mv: Move) -> String {
    Position::after(Play::from_start(lines.kind(), departure.shared_moves(lines))).notation(mv)
}
