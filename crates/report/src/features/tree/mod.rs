//! The statistics of an opening tree, of games or of plain sequences.

pub mod book;
pub mod corners;
pub mod section;
mod summary;
pub(super) mod tables;

pub use summary::TreeSummary;

use std::sync::Arc;

use moveweave_numerics::tree::DepthLaws;
use moveweave_openings::{ExcludedLines, LineKind, SequenceOpening, Sequences, TreeStatistics};
use moveweave_rules::GameKind;

use crate::features::tree::section::{findings, lines_grid};
use crate::lines::{SEQUENCE, unit};
use crate::words::{count, decimal, list, number};
use crate::{Presentation, TextTable};

const LINES_PRINTED: usize = 10;
/// The deepest level is printed too.
const DEPTHS_PRINTED: [usize; 7] = [1, 2, 3, 4, 6, 10, 20];

pub fn present(study: &Arc<TreeStatistics>, kind: LineKind, unused: ExcludedLines) -> Presentation {
    let mut presentation = Presentation::default();
    presentation.say(left_out(unused));
    presentation.append(present_statistics(study, Some(kind)));

    let plies = if kind.game == GameKind::Chess || kind.corner.is_some() { 4 } else { 2 };
    let most_played = lines_grid(study, kind, study.depth().min(plies), LINES_PRINTED);
    presentation.say_grid("Most played", &most_played);
    presentation.table(tables::openings(study, kind.game));

    let study = study.clone();
    presentation.figures(move || section::section(&study, kind, "").into_figures());
    presentation
}

pub fn present_sequences(study: &TreeStatistics, openings: &[SequenceOpening]) -> Presentation {
    let mut presentation = present_statistics(study, None);
    presentation.table(tables::sequence_openings(openings));
    presentation
}

/// The first line printed for plain sequences.
pub fn sequences_headline(sequences: &Sequences) -> String {
    format!("Using {}.\n", count(sequences.len(), "sequence"))
}

/// A sentence on the games or corners that a tree cannot use; empty if there are none.
pub fn left_out(games: ExcludedLines) -> String {
    let (noun, setup) = match games.are_corners {
        true => ("corner", "several setup stones"),
        false => ("game", "handicap or setup stones"),
    };
    let mut reasons = Vec::new();
    if games.with_setup > 0 {
        reasons.push(format!("{} with {setup}", count(games.with_setup, noun)));
    }
    if games.without_moves > 0 {
        reasons.push(format!("{} without moves", count(games.without_moves, noun)));
    }

    if reasons.is_empty() {
        return String::new();
    }
    format!("The tree leaves out {}.", list(&reasons))
}

/// What games and plain sequences share.
fn present_statistics(study: &TreeStatistics, kind: Option<LineKind>) -> Presentation {
    let mut presentation = Presentation::default();
    presentation.say_findings(findings(study, kind));
    presentation.say_grid("By depth", &depths_grid(study, kind.map_or(SEQUENCE, unit)));
    presentation.tables.extend(tables::statistics(study));
    presentation
}

fn depths_grid(study: &TreeStatistics, unit: &str) -> TextTable {
    let levels = study.laws.depths.iter();
    let printed = levels
        .filter(|level| DEPTHS_PRINTED.contains(&level.depth) || level.depth == study.depth());
    TextTable::new(
        &["depth", &format!("{unit}s"), "vertices", "exponent", "pooled"],
        printed.map(depth_row),
    )
}

fn depth_row(level: &DepthLaws) -> [String; 5] {
    [
        number(level.depth),
        number(level.popularity.sum()),
        number(level.popularity.total()),
        decimal(level.law.map(|law| law.fit.exponent), 2),
        decimal(level.pooled.map(|law| law.fit.exponent), 2),
    ]
}
