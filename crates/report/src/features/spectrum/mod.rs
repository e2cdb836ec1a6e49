//! The text and tables of the `spectrum` command.

pub mod npy;
pub mod phases;
pub mod section;
mod summary;

pub use summary::SpectrumSummary;

use std::sync::Arc;

use moveweave_formats::table::{Table, TableColumns};
use moveweave_network::{Eigenpair, NetworkDefinition, NodeCatalogue, Spectrum};

use self::section::{complex, figures, findings};
use super::rank::remark_on_traps;
use crate::captions::{FEWEST_GAMES, has_few_games};
use crate::{Presentation, TextTable};

const PRINTED_PAIRS: usize = 12;

/// Presents a network's spectrum. Its table has at most `components` rows for each eigenvector.
pub fn present(
    definition: &NetworkDefinition,
    games: u64,
    spectrum: &Arc<Spectrum>,
    components: usize,
) -> (SpectrumSummary, Presentation) {
    let pattern = definition.pattern;
    let (summary, mut presentation) = present_in_report(definition, spectrum, components);

    if has_few_games(definition, games) {
        presentation.warn(format!(
            "with under {FEWEST_GAMES} games, a spectrum describes only those games, not how \
             people play in general"
        ));
    }

    let spectrum = spectrum.clone();
    presentation.figures(move || figures(pattern, &spectrum));
    (summary, presentation)
}

/// Presents a spectrum without figures, which would keep the whole eigenvectors in memory.
pub fn present_in_report(
    definition: &NetworkDefinition,
    spectrum: &Spectrum,
    components: usize,
) -> (SpectrumSummary, Presentation) {
    let catalogue = definition.catalogue();
    let mut presentation = Presentation::default();

    presentation.say_findings(findings(definition.pattern, spectrum));
    presentation.say(remark_on_traps(&catalogue, &spectrum.traps));
    presentation
        .say_table("Largest eigenvalues", &largest_eigenvalues(&catalogue, &spectrum.pairs));

    presentation.table(eigenvalues_table(&spectrum.pairs));
    presentation.table(eigenvectors_table(catalogue, spectrum.pairs.clone(), components));
    (SpectrumSummary::of(definition, spectrum), presentation)
}

fn largest_eigenvalues(catalogue: &NodeCatalogue, pairs: &[Eigenpair]) -> TextTable {
    let rows = (1..=PRINTED_PAIRS).zip(pairs).map(|(number, pair)| {
        let largest = pair.largest.first().map(|&(node, _)| catalogue.text(node));
        [
            number.to_string(),
            complex(pair.value, 6),
            format!("{:.1}", pair.ipr),
            format!("{:.0e}", pair.residual),
            largest.unwrap_or_default(),
        ]
    });
    TextTable::new(&["number", "eigenvalue", "ipr", "residual", "largest component"], rows)
}

fn eigenvalues_table(pairs: &[Eigenpair]) -> Table {
    let numbers = TableColumns::default().with("eigenvector", 1..=pairs.len());
    let values = TableColumns::of(pairs)
        .field("re", |pair| pair.value.re)
        .field("im", |pair| pair.value.im)
        .field("modulus", |pair| pair.value.norm())
        .field("ipr", |pair| pair.ipr)
        .field("residual", |pair| pair.residual);
    Table::ready("eigenvalues", numbers.beside(values.done()))
}

fn eigenvectors_table(catalogue: NodeCatalogue, pairs: Vec<Eigenpair>, components: usize) -> Table {
    Table::lazy("eigenvectors", move || {
        let mut rows = Vec::new();
        for (eigenvector, pair) in (1usize..).zip(&pairs) {
            for &(node, value) in pair.largest.iter().take(components) {
                rows.push((eigenvector, node, value));
            }
        }

        TableColumns::of(&rows)
            .field("eigenvector", |&(eigenvector, _, _)| eigenvector)
            .field("node", |&(_, node, _)| node)
            .field("pattern", |&(_, node, _)| catalogue.text(node))
            .field("re", |&(_, _, value)| value.re)
            .field("im", |&(_, _, value)| value.im)
            .done()
    })
}
