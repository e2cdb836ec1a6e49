//! The text and tables of the `anomalies` command, which finds games that do not look real.

pub mod section;
mod summary;

pub use summary::AnomaliesSummary;

use std::fmt::Display;
use std::sync::Arc;

use moveweave_formats::table::{Table, TableColumns};
use moveweave_network::anomalies::{AnomalyCausingLink, AnomalyScore, GameAnomalies};
use moveweave_network::{NetworkDefinition, NodeCatalogue};
use moveweave_rules::Color;
use moveweave_store::Selection;

use self::section::{cause_text, findings, least_likely_table, reason};
use self::summary::summary;
use crate::Presentation;
use crate::columns::game_columns;

pub fn present(
    definition: &NetworkDefinition,
    selection: &Selection,
    anomalies: &Arc<GameAnomalies>,
) -> (AnomaliesSummary, Presentation) {
    let mut out = Presentation::default();
    out.say_findings(findings(selection.kind(), anomalies));
    out.say_table("Most unusual", &least_likely_table(selection, anomalies));

    out.table(score_table(selection.clone(), anomalies.clone()));
    out.table(traced_table(&definition.catalogue(), selection, &anomalies.traced_links));

    let summary = summary(definition, anomalies);
    let selection = selection.clone();
    let anomalies = anomalies.clone();
    out.figures(move || section::section(&selection, &anomalies).into_figures());
    (summary, out)
}

/// Returns the warning that eigenvectors were not traced because the solver failed.
pub fn untraced_warning(error: impl Display) -> String {
    format!("the eigenvectors were not traced back to games: {error}")
}

fn score_table(selection: Selection, anomalies: Arc<GameAnomalies>) -> Table {
    Table::lazy("anomalies", move || {
        let causes = anomalies.causes_by_game();
        let full_reason = |scored: &AnomalyScore| {
            let causes = causes.get(&scored.game).into_iter().flatten();
            let causes = causes.map(|&cause| format!("; causes {}", cause_text(cause)));
            reason(scored).to_string() + &String::from_iter(causes)
        };
        TableColumns::of(&anomalies.game_scores)
            .field("file", |scored| selection.game(scored.game).file_name())
            .field("game_index", |scored| selection.game(scored.game).game_index())
            .field("score", |scored| scored.score)
            .field("reason", full_reason)
            .field("rarity", |scored| scored.rarity)
            .field("disorder", |scored| scored.disorder)
            .field("links", |scored| scored.links)
            .field("bits_a_link", |scored| scored.bits_a_link)
            .field("black", |scored| selection.game(scored.game).players()[Color::Black as usize])
            .field("white", |scored| selection.game(scored.game).players()[Color::White as usize])
            .done()
    })
}

fn traced_table(
    catalogue: &NodeCatalogue,
    selection: &Selection,
    traced: &[AnomalyCausingLink],
) -> Table {
    let links = TableColumns::of(traced)
        .field("cause", |link| cause_text(link.cause))
        .field("move_number", |link| link.at.index + 1)
        .field("source", |link| catalogue.text(link.source))
        .field("target", |link| catalogue.text(link.target))
        .done();

    let games: Vec<_> = traced.iter().map(|link| link.at.game).collect();
    Table::ready("traced", links.beside(game_columns(selection, &games)))
}
