//! Games that do not look real.

use std::collections::{BTreeMap, HashSet};

use moveweave_network::anomalies::{Anomalies, AnomalyScore, MatrixAnomaly, SUSPECT, TracedLink};
use moveweave_store::Selection;

use crate::captions::FEWEST_GAMES;
use crate::features::communities::section::matrix_name;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, game_source, game_title, move_number, number};
use crate::{Figure, Finding, PageSection, TextTable};

const GRID_ROWS: usize = 10;

const INTRODUCTION: &str = "Each game's links are judged by all the other games. A high score can \
    mean a fake or garbled record, but also a beginner, a program, or a joke; it is a reason to \
    look, not a proof.";

pub fn section(selection: &Selection, anomalies: &Anomalies) -> PageSection {
    let mut section = PageSection::new("anomalies", "Unusual games", findings(anomalies));
    section.text(INTRODUCTION);
    section.figure(score_figure(&anomalies.verdicts));
    section.grid("The least likely games", least_likely(selection, anomalies));
    section.grid(
        "Traps and eigenvectors that rest on a few links",
        culprit_grid(selection, &anomalies.culprits),
    );
    section
}

pub fn findings(anomalies: &Anomalies) -> Vec<Finding> {
    let games = anomalies.verdicts.len();
    if (games as u64) < FEWEST_GAMES {
        return Vec::new();
    }

    let mut text = match anomalies.suspects() {
        0 => format!("None of the {} stands out as unreal.", count(games, "game")),
        1 => "1 game is so unlike the rest that it is worth checking.".into(),
        suspects => format!(
            "{} are so unlike the rest that they are worth checking.",
            count(suspects, "game")
        ),
    };
    let headline = (anomalies.suspects() > 0).then(|| text.clone());
    let traced = anomalies.traced_games();
    if traced > 0 {
        text += &format!(" Some traps or eigenvectors rest on just {}.", count(traced, "game"));
    }

    let paper = "Go network paper: one fake game, found through an eigenvector.";
    vec![Finding::new(text).beside(paper).headlined(headline)]
}

pub(crate) fn reason(verdict: &AnomalyScore) -> &'static str {
    match (verdict.has_rare_moves(), verdict.has_unusual_order()) {
        (true, true) => "rare moves in an unusual order",
        (true, false) => "rare moves",
        (false, true) => "moves in an unusual order",
        (false, false) => "nothing unusual",
    }
}

/// `trap of G`, `eigenvector 7 of G*`
pub(crate) fn cause_text(cause: MatrixAnomaly) -> String {
    match cause {
        MatrixAnomaly::Trap { dual } => format!("trap of {}", matrix_name(dual)),
        MatrixAnomaly::Eigenvector { number, dual } => {
            format!("eigenvector {number} of {}", matrix_name(dual))
        }
    }
}

pub(crate) fn least_likely(selection: &Selection, anomalies: &Anomalies) -> TextTable {
    let rows = anomalies.verdicts.iter().take(GRID_ROWS).map(|verdict| {
        [
            format!("{:.1}", verdict.score),
            reason(verdict).into(),
            game_title(selection, verdict.game),
            number(verdict.links),
            game_source(selection, verdict.game),
        ]
    });
    TextTable::new(&["Score", "Why", "Game", "Links", "File and index"], rows)
}

/// A game is listed once for each cause, at its first link.
fn culprit_grid(selection: &Selection, culprits: &[TracedLink]) -> TextTable {
    let mut listed = HashSet::new();
    let firsts = culprits.iter().filter(|culprit| listed.insert((culprit.cause, culprit.at.game)));

    let rows = firsts.take(GRID_ROWS).map(|culprit| {
        [
            cause_text(culprit.cause),
            game_title(selection, culprit.at.game),
            number(move_number(selection.kind(), u64::from(culprit.at.index) + 1)),
            game_source(selection, culprit.at.game),
        ]
    });
    TextTable::new(&["What", "Game", "Move", "File and index"], rows)
}

fn score_figure(verdicts: &[AnomalyScore]) -> Figure {
    let bars = Series::bars("Games, in bins of 0.5", 0, 0.45, score_bins(verdicts));
    let threshold = Series::guide("Worth a look", [(SUSPECT, 0.1), (SUSPECT, 1e9)]);

    let scores = Axis::linear("Score, in standard deviations");
    let games = Axis::log("Games").starting_at(0.6);
    Figure::plot(
        "anomaly-scores",
        "Scores of all games",
        "Ordinary games make the hill. Look at those that stand apart on its right.",
        Plot::new(scores, games).with([bars, threshold]),
    )
}

/// The middle of each bin of 0.5, and its number of games.
fn score_bins(verdicts: &[AnomalyScore]) -> Vec<(f64, f64)> {
    let mut bins = BTreeMap::<i64, f64>::new();
    for verdict in verdicts {
        let bin = (2.0 * verdict.score).floor() as i64;
        *bins.entry(bin).or_default() += 1.0;
    }
    bins.into_iter().map(|(bin, games)| (bin as f64 / 2.0 + 0.25, games)).collect()
}
