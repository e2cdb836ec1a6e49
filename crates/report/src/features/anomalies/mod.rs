//! What `anomalies` prints and tabulates.

pub mod section;
mod summary;

pub use summary::{AnomaliesSummary, summary};

use std::fmt::Display;
use std::sync::Arc;

use moveweave_formats::table::{Columns, Table};
use moveweave_network::Pattern;
use moveweave_network::anomalies::{Anomalies, AnomalyScore, MatrixAnomaly, TracedLink};
use moveweave_rules::Color;
use moveweave_store::Selection;

use crate::Presentation;
use crate::columns::game_columns;
use crate::features::anomalies::section::{cause_text, findings, least_likely, reason};

pub fn present(
    pattern: Pattern,
    selection: &Selection,
    anomalies: &Arc<Anomalies>,
) -> Presentation {
    let mut out = Presentation::default();
    out.say_findings(findings(anomalies));
    out.say_grid("Least likely", &least_likely(selection, anomalies));

    out.table(verdict_table(selection.clone(), anomalies.clone()));
    out.table(traced_table(pattern, selection, &anomalies.culprits));

    let selection = selection.clone();
    let anomalies = anomalies.clone();
    out.figures(move || section::section(&selection, &anomalies).into_figures());
    out
}

/// The warning for a spectrum that could not be solved.
pub fn untraced_warning(error: impl Display) -> String {
    format!("eigenvectors were not traced: {error}")
}

fn verdict_table(selection: Selection, anomalies: Arc<Anomalies>) -> Table {
    Table::lazy("anomalies", move || {
        let causes = anomalies.causes_by_game();
        Columns::of(&anomalies.verdicts)
            .field("file", |verdict| selection.game(verdict.game).file_name())
            .field("game_index", |verdict| selection.game(verdict.game).game_index())
            .field("score", |verdict| verdict.score)
            .field("reason", |verdict| {
                full_reason(verdict, causes.get(&verdict.game).map_or(&[], Vec::as_slice))
            })
            .field("rarity", |verdict| verdict.rarity)
            .field("disorder", |verdict| verdict.disorder)
            .field("links", |verdict| verdict.links)
            .field("bits_a_link", |verdict| verdict.bits_a_link)
            .field("black", |verdict| selection.game(verdict.game).players()[Color::Black as usize])
            .field("white", |verdict| selection.game(verdict.game).players()[Color::White as usize])
            .done()
    })
}

/// `rare moves; causes trap of G`
fn full_reason(verdict: &AnomalyScore, causes: &[MatrixAnomaly]) -> String {
    let mut text = reason(verdict).to_string();
    for &cause in causes {
        text += &format!("; causes {}", cause_text(cause));
    }
    text
}

fn traced_table(pattern: Pattern, selection: &Selection, culprits: &[TracedLink]) -> Table {
    let links = Columns::of(culprits)
        .field("cause", |culprit| cause_text(culprit.cause))
        .field("move_number", |culprit| culprit.at.index + 1)
        .field("source", |culprit| pattern.catalogue().text(culprit.source))
        .field("target", |culprit| pattern.catalogue().text(culprit.target))
        .done();

    let games: Vec<_> = culprits.iter().map(|culprit| culprit.at.game).collect();
    Table::ready("traced", links.beside(game_columns(selection, &games)))
}
