//! Someone's own games, and a reference beside them.

mod departure_tables;
mod repertoire_tables;
pub mod section;

use std::sync::Arc;

use moveweave_formats::table::Columns;
use moveweave_openings::{FEWEST_FOR_ADVICE, LinePly, Lines, OpeningReview, players_matching};
use moveweave_rules::{TextPattern, line_text};
use moveweave_store::Selection;

use super::tree::tables::moves_text;
use crate::Presentation;
use crate::columns::name_columns;
use crate::features::player::section::{choices_grid, exits_grid, findings};
use crate::words::{count, list};

const ROWS_PRINTED: usize = 8;
const NAMES_LISTED: usize = 5;

/// `name` is the player's as the user gave it, if the review is of a player.
pub fn present(name: Option<&str>, review: &Arc<OpeningReview>) -> Presentation {
    let plays = &review.plays;
    let mut presentation = Presentation::default();
    let findings = findings(name, review);
    if !findings.is_empty() {
        presentation.say("\n");
        presentation.say_findings(findings);
    }

    if let Some(repertoire) = &review.repertoire {
        for (title, choices) in [("Worst", &repertoire.worst), ("Best", &repertoire.best)] {
            let grid = choices_grid(plays, choices.iter().take(ROWS_PRINTED));
            presentation.say_grid(&format!("{title} against what was expected"), &grid);
        }
        if !repertoire.worst.is_empty() || !repertoire.best.is_empty() {
            presentation.say("\nThese gains are shrunk towards 0 where the games are few.");
        }
        presentation.tables.extend(repertoire_tables::all(review, repertoire));
    }

    if let Some(departures) = &review.departures {
        if review.exits.is_empty() && !departures.is_empty() {
            presentation.say(format!(
                "\nNo position at which {FEWEST_FOR_ADVICE} games leave the reference has a move \
                 that it plays as often. The table departures has each game."
            ));
        }
        presentation.say_grid("Out of the reference", &exits_grid(review, ROWS_PRINTED));
        presentation.tables.extend(departure_tables::all(review));
    }
    presentation
}

/// The moves that lead to some places.
fn line_columns(plays: &Lines, places: &[LinePly]) -> Columns {
    let kind = plays.kind();
    Columns::of(places).field("line", |&place| line_text(kind, plays.until(place).moves)).done()
}

/// In chess the openings of some places, and in Go the stones that their games start from.
fn context_columns(plays: &Lines, places: &[LinePly]) -> Columns {
    let kind = plays.kind();
    if kind.size().is_none() {
        return name_columns(kind, places.iter().map(|&place| plays.until(place).moves));
    }
    let stones = |place: &LinePly| plays.as_played(place.line).setup_black.iter().copied();
    Columns::of(places).field("setup_black", |place| moves_text(kind, stones(place))).done()
}

/// Returns a warning if the reference had `copies` of the reviewed games, besides `others`.
pub fn warning_on_copies(copies: usize, others: usize) -> Option<String> {
    let copies = count(Some(copies).filter(|&copies| copies > 0)?, "game");
    Some(match others {
        0 => format!("the reference has only the {copies} under review, so none can be compared"),
        _ => format!("left out of the reference: {copies} that it shares with those under review"),
    })
}

/// A warning, if the name fits more than one player.
pub fn warning_if_pooled(selection: &Selection, name: &str) -> Option<String> {
    if !name.contains('*') {
        return None;
    }
    let fitting = players_matching(selection, &TextPattern::new(name));
    if fitting.len() <= 1 {
        return None;
    }

    let mut listed: Vec<_> = fitting.iter().copied().take(NAMES_LISTED).map(quoted).collect();
    if fitting.len() > NAMES_LISTED {
        listed.push(format!("{} more", fitting.len() - NAMES_LISTED));
    }
    let names = count(fitting.len(), "name");
    Some(format!("`player` '{name}' fits {names}, whose games are pooled: {}", list(&listed)))
}

fn quoted(name: &str) -> String {
    format!("'{name}'")
}
