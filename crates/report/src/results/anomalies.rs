//! What `anomalies` prints and tabulates.

use std::fmt::Display;
use std::sync::Arc;

use moveweave_network::Pattern;
use moveweave_network::anomalies::{Anomalies, Cause, Culprit, Verdict};
use moveweave_rules::{Color, GameStore};
use moveweave_table::{Columns, Table};

use super::columns::game_columns;
use crate::Presentation;
use crate::sections::anomalies::{cause_text, findings, least_likely, reason, section};

pub fn present(
    pattern: Pattern,
    store: &Arc<GameStore>,
    anomalies: &Arc<Anomalies>,
) -> Presentation {
    let mut out = Presentation::default();
    out.say_findings(findings(anomalies));
    out.say_grid("Least likely", &least_likely(store, anomalies));

    out.table(verdict_table(store.clone(), anomalies.clone()));
    out.table(traced_table(pattern, store, &anomalies.culprits));

    let store = store.clone();
    let anomalies = anomalies.clone();
    out.figures(move || section(&store, &anomalies).into_figures());
    out
}

/// The warning for a spectrum that could not be solved.
pub fn untraced_warning(error: impl Display) -> String {
    format!("eigenvectors were not traced: {error}")
}

fn verdict_table(store: Arc<GameStore>, anomalies: Arc<Anomalies>) -> Table {
    Table::lazy("anomalies", move || {
        let causes = anomalies.causes_by_game();
        Columns::of(&anomalies.verdicts)
            .field("file", |verdict| store.file(verdict.game))
            .field("game_index", |verdict| store.view(verdict.game).game_index())
            .field("score", |verdict| verdict.score)
            .field("reason", |verdict| {
                full_reason(verdict, causes.get(&verdict.game).map_or(&[], Vec::as_slice))
            })
            .field("rarity", |verdict| verdict.rarity)
            .field("disorder", |verdict| verdict.disorder)
            .field("links", |verdict| verdict.links)
            .field("bits_a_link", |verdict| verdict.bits_a_link)
            .field("black", |verdict| store.players(verdict.game)[Color::Black as usize])
            .field("white", |verdict| store.players(verdict.game)[Color::White as usize])
            .done()
    })
}

/// `rare moves; causes trap of G`
fn full_reason(verdict: &Verdict, causes: &[Cause]) -> String {
    let mut text = reason(verdict).to_string();
    for &cause in causes {
        text += &format!("; causes {}", cause_text(cause));
    }
    text
}

fn traced_table(pattern: Pattern, store: &GameStore, culprits: &[Culprit]) -> Table {
    let links = Columns::of(culprits)
        .field("cause", |culprit| cause_text(culprit.cause))
        .field("move_number", |culprit| culprit.at.index + 1)
        .field("source", |culprit| pattern.catalogue().text(culprit.source))
        .field("target", |culprit| pattern.catalogue().text(culprit.target))
        .done();

    let games: Vec<_> = culprits.iter().map(|culprit| culprit.at.game).collect();
    Table::ready("traced", links.beside(game_columns(store, &games)))
}
