//! The text and tables of a review of someone's games, alone or against a reference database.

pub mod section;
mod tables;

use std::sync::Arc;

use moveweave_openings::{FEWEST_FOR_ADVICE, OpeningReview, players_matching};
use moveweave_rules::{AnnotationLevel, WildcardPattern};
use moveweave_store::{GameView, Selection, StoredGame};

use self::section::{departures, findings, repertoire};
use crate::Presentation;
use crate::words::{count, list};

const ROWS_PRINTED: usize = 8;
const NAMES_LISTED: usize = 5;
/// A reference with this many games is not taken for a repertoire.
const MOST_CHAPTERS: usize = 500;

/// Presents a review. `name` is the reviewed player's name as the user gave it, if any.
pub fn present(name: Option<&str>, review: &Arc<OpeningReview>) -> Presentation {
    let lines = &review.played_lines;
    let mut presentation = Presentation::default();
    let findings = findings(name, review);
    if !findings.is_empty() {
        presentation.say("\n");
        presentation.say_findings(findings);
    }

    if let Some(repertoire) = &review.repertoire {
        for (title, choices) in [("Worst", &repertoire.worst), ("Best", &repertoire.best)] {
            let text_table = repertoire::text_table(lines, choices.iter().take(ROWS_PRINTED));
            presentation.say_table(
                &format!("{title} results compared with the expected score"),
                &text_table,
            );
        }
        if !repertoire.worst.is_empty() || !repertoire.best.is_empty() {
            presentation.say(
                "\nWhere there are few games, the gain is an estimate that is pulled towards 0, \
                 since part of such a result is probably luck.",
            );
        }
        presentation.tables.extend(tables::of_repertoire(review, repertoire));
    }

    if let Some(departures) = &review.departures {
        if review.departure_positions.is_empty() && !departures.is_empty() {
            presentation.say(format!(
                "\nThe reference gives no advice. That needs a position where {FEWEST_FOR_ADVICE} \
                 games leave it, and where it plays one move at least as often. The table \
                 'departures' lists each game."
            ));
        }
        presentation.say_table(
            "Where the games leave the reference",
            &departures::text_table(review, ROWS_PRINTED),
        );
        presentation.tables.extend(tables::of_departures(review));
    }
    presentation
}

/// Returns a warning if the reference had `copies` of the reviewed games, besides `others`.
pub fn warning_on_copies(copies: usize, others: usize) -> Option<String> {
    let copies = count(Some(copies).filter(|&copies| copies > 0)?, "game");
    Some(match others {
        0 => format!("the reference has only the {copies} under review, so none can be compared"),
        _ => format!("left out of the reference: {copies} that it shares with those under review"),
    })
}

/// Returns a warning if a reference looks like a repertoire: a few games that are mostly annotated.
pub fn warning_if_a_repertoire(reference: &Selection) -> Option<String> {
    let is_annotated =
        |game: &StoredGame<'_>| game.identity().annotation == AnnotationLevel::Written;
    let annotated = reference.iter().take(MOST_CHAPTERS).filter(is_annotated).count();
    (reference.len() < MOST_CHAPTERS && 2 * annotated > reference.len()).then(|| {
        "only the main lines of a reference count; if it is a repertoire with variations, use \
         'moveweave review --repertoire'"
            .into()
    })
}

/// Returns a warning if `name` is a pattern that matches more than one player.
pub fn warning_if_pooled(selection: &Selection, name: &str) -> Option<String> {
    if !name.contains('*') {
        return None;
    }
    let fitting = players_matching(selection, &WildcardPattern::new(name));
    if fitting.len() <= 1 {
        return None;
    }

    let quoted = fitting.iter().map(|name| format!("'{name}'"));
    let mut listed: Vec<_> = quoted.take(NAMES_LISTED).collect();
    if fitting.len() > NAMES_LISTED {
        listed.push(format!("{} more", fitting.len() - NAMES_LISTED));
    }
    let names = count(fitting.len(), "name");
    Some(format!("`player` '{name}' matches {names}, whose games are combined: {}", list(&listed)))
}
