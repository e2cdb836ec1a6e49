//! The opening, the middle game and the ending, each as a network of its own.

use moveweave_network::{Network, Pattern, Spectrum};

use super::spectrum::{complex, component_cards, eigenvalues, unit_disk};
use super::{go_paper, how_to_read};
use crate::words::{decimal, list, number};
use crate::{Figure, Finding, Grid, Section};

/// `phases` has each one's name, such as `first 50 moves`.
pub fn section(
    pattern: Pattern,
    phases: &[(String, &Network, &Spectrum)],
    whole: &Spectrum,
) -> Section {
    let gaps: Vec<_> = phases
        .iter()
        .map(|(name, _, spectrum)| format!("{} in the {name}", decimal(spectrum.gap(), 2)))
        .collect();
    let finding = Finding::new(format!(
        "The spectral gap is {}; the smaller it is, the longer play stays among one group of moves.",
        list(&gaps)
    ));
    let finding = if pattern == Pattern::Move {
        finding
    } else {
        finding.beside("Go network paper: smallest in the opening.")
    };
    let mut section = Section::new("phases", "Phases of the game", vec![finding]);
    let rows = phases.iter().map(|(name, network, spectrum)| {
        let (links, last) =
            (network.links.total(), spectrum.pairs.last().map(|pair| pair.value.norm()));
        [
            name.clone(),
            format!("{:.1}", links as f64 / network.games as f64),
            number(network.links.distinct()),
            decimal(spectrum.gap(), 3),
            decimal(last, 3),
        ]
    });
    section.grid(
        "The three networks",
        Grid::new(&["Phase", "Links a game", "Distinct links", "Gap", "Least modulus found"], rows),
    );
    let series = phases
        .iter()
        .enumerate()
        .map(|(style, (name, _, spectrum))| eigenvalues(name, style, spectrum));
    let disk = unit_disk().with([eigenvalues("whole game", 6, whole).marker(3)]).with(series);
    let caption = format!(
        "A wider cloud means more groups of moves in which play lingers.{}",
        go_paper(pattern, "figure 20")
    );
    section.figure(Figure::plot(
        "phase-spectra",
        "The largest eigenvalues of G in each phase",
        caption,
        disk,
    ));
    for (name, pair) in
        phases.iter().filter_map(|(name, _, spectrum)| Some((name, spectrum.pairs.get(3)?)))
    {
        let id = format!("phase-{}", name.split(' ').next().unwrap_or_default());
        let caption = format!(
            "Its largest components; the eigenvalue is {}. {}{}",
            complex(pair.value, 3),
            how_to_read(pattern),
            go_paper(pattern, "figure 21")
        );
        section.figure(Figure::gallery(
            id,
            format!("Eigenvector 4 in the {name}"),
            caption,
            component_cards(pattern, pair, &[]).take(20),
        ));
    }
    section
}
