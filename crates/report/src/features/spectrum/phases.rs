//! The page section on the opening, middle game and ending, each as a network of its own.

use moveweave_network::{Network, Pattern, Phase, Spectrum};

use super::section::{
    FILLING_NOTE, GALLERY_COMPONENTS, complex, component_cards, eigenvalues, is_filling, unit_disk,
};
use crate::captions::{cite_go_paper, how_to_read};
use crate::words::{decimal, list, number};
use crate::{Figure, PageSection, ReportFinding, TextTable};

/// The number, from 1, of the eigenvector shown for each phase, unless it only fills territory.
const SHOWN_EIGENVECTOR: usize = 4;
/// The style of the whole game's eigenvalues: grey, to stand apart from those of the phases.
const WHOLE_GAME_STYLE: usize = 6;
const WHOLE_GAME_MARKER: usize = 3;

/// A phase's name, such as `first 50 moves`, with its network and that network's spectrum.
type PhaseSpectrum<'a> = (String, &'a Network, &'a Spectrum);

pub fn section(pattern: Pattern, phases: &[PhaseSpectrum<'_>], whole: &Spectrum) -> PageSection {
    let findings = vec![gaps_finding(pattern, phases)];
    let mut section = PageSection::new("phases", "Phases of the game", findings);
    section.text_table("The three networks", sizes_and_gaps(phases));
    section.figure(disk_figure(pattern, phases, whole));
    section.add_figures(phases.iter().filter_map(|phase| eigenvector_figure(pattern, phase)));
    section
}

fn gaps_finding(pattern: Pattern, phases: &[PhaseSpectrum<'_>]) -> ReportFinding {
    let gaps: Vec<_> = phases
        .iter()
        .map(|(name, _, spectrum)| format!("{} in the {name}", decimal(spectrum.gap(), 2)))
        .collect();
    let finding = ReportFinding::new(format!(
        "The spectral gap is {}. The smaller the gap, the longer play stays within one group of \
         moves.",
        list(&gaps)
    ));
    finding.with_paper_if(pattern != Pattern::Move, "Go network paper: smallest in the opening.")
}

fn sizes_and_gaps(phases: &[PhaseSpectrum<'_>]) -> TextTable {
    let rows = phases.iter().map(|(name, network, spectrum)| {
        let least_modulus = spectrum.pairs.last().map(|pair| pair.value.norm());
        [
            name.clone(),
            format!("{:.1}", network.links_a_game()),
            number(network.links.distinct()),
            decimal(spectrum.gap(), 3),
            decimal(least_modulus, 3),
        ]
    });
    TextTable::new(
        &["Phase", "Links a game", "Distinct links", "Gap", "Smallest modulus found"],
        rows,
    )
}

fn disk_figure(pattern: Pattern, phases: &[PhaseSpectrum<'_>], whole: &Spectrum) -> Figure {
    let mut series =
        vec![eigenvalues("whole game", WHOLE_GAME_STYLE, whole).marker(WHOLE_GAME_MARKER)];
    for (style, (name, _, spectrum)) in phases.iter().enumerate() {
        series.push(eigenvalues(name, style, spectrum));
    }

    let title = "The largest eigenvalues of G in each phase";
    let caption = format!(
        "A wider cloud means more groups of moves in which play lingers.{}",
        cite_go_paper(pattern, "figure 20")
    );
    Figure::plot("phase-spectra", title, caption, unit_disk().with(series))
}

fn eigenvector_figure(pattern: Pattern, phase: &PhaseSpectrum<'_>) -> Option<Figure> {
    let (name, network, spectrum) = phase;
    let mut from_usual = (1..).zip(&spectrum.pairs).skip(SHOWN_EIGENVECTOR - 1);
    let (number, pair): (usize, _) = from_usual.find(|(_, pair)| !is_filling(pattern, pair))?;

    let id = match network.definition.phase? {
        Phase::First(_) => "phase-first",
        Phase::Middle(_) => "phase-middle",
        _ => "phase-last",
    };
    let title = format!("Eigenvector {number} in the {name}");
    let passed_over = match number {
        SHOWN_EIGENVECTOR => String::new(),
        _ => format!(
            " Earlier eigenvectors, from number {SHOWN_EIGENVECTOR}, are skipped. {FILLING_NOTE}"
        ),
    };
    let caption = format!(
        "These are its largest components. The eigenvalue is {}.{passed_over} {}{}",
        complex(pair.value, 3),
        how_to_read(pattern),
        cite_go_paper(pattern, "figure 21")
    );
    let cards = component_cards(pattern, pair, &[]).take(GALLERY_COMPONENTS);
    Some(Figure::gallery(id, title, caption, cards))
}
