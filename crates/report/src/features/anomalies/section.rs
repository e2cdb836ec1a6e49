//! The findings and the page section on games that do not look real.

use std::collections::{BTreeMap, HashSet};

use moveweave_network::anomalies::{
    AnomalyCausingLink, AnomalyScore, GameAnomalies, SUSPECT, TrapOrEigenvector,
};
use moveweave_rules::GameKind;
use moveweave_store::Selection;

use crate::captions::FEWEST_GAMES;
use crate::features::communities::section::matrix_name;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, game_source, game_title, number, record_noun};
use crate::{Figure, PageSection, ReportFinding, TextTable};

const ROWS_LISTED: usize = 10;

const INTRODUCTION: &str = "Each game is scored by how unlikely its links are, given all the other \
    games. A high score can mean a fake or garbled record, but also a \
    beginner, a program or a joke. It is a reason to look at the game, and \
    proves nothing.";

pub fn section(selection: &Selection, anomalies: &GameAnomalies) -> PageSection {
    let mut section =
        PageSection::new("anomalies", "Unusual games", findings(selection.kind(), anomalies));
    section.text(INTRODUCTION);
    section.figure(score_figure(&anomalies.game_scores));
    section.text_table("The most unusual games", least_likely_table(selection, anomalies));
    section.text_table(
        "Traps and eigenvectors caused by a few links",
        traced_text_table(selection, &anomalies.traced_links),
    );
    section
}

pub fn findings(kind: GameKind, anomalies: &GameAnomalies) -> Vec<ReportFinding> {
    let noun = record_noun(kind);
    let games = anomalies.game_scores.len();
    if (games as u64) < FEWEST_GAMES {
        return Vec::new();
    }

    let mut text = match anomalies.suspects() {
        0 => format!("None of the {} stands out as suspicious.", count(games, noun)),
        1 => format!("1 {noun} is so unlike the rest that it is worth checking."),
        suspects => format!(
            "{} are so unlike the rest that they are worth checking.",
            count(suspects, noun)
        ),
    };
    let headline = (anomalies.suspects() > 0).then(|| text.clone());
    let traced = anomalies.traced_games();
    if traced > 0 {
        text += &format!(" Some traps or eigenvectors are caused by just {}.", count(traced, noun));
    }

    let paper = "Go network paper: one fake game, found through an eigenvector.";
    vec![
        ReportFinding::new(text)
            .with_paper(paper)
            .with_headline(headline)
            .shown_in("anomaly-scores"),
    ]
}

pub(crate) fn reason(scored: &AnomalyScore) -> &'static str {
    match (scored.has_rare_moves(), scored.has_unusual_order()) {
        (true, true) => "rare moves in an unusual order",
        (true, false) => "rare moves",
        (false, true) => "moves in an unusual order",
        (false, false) => "nothing unusual",
    }
}

/// Names an anomaly of a matrix, as in `trap of G` or `eigenvector 7 of G*`.
pub(crate) fn cause_text(cause: TrapOrEigenvector) -> String {
    match cause {
        TrapOrEigenvector::Trap { dual } => format!("trap of {}", matrix_name(dual)),
        TrapOrEigenvector::Eigenvector { number, dual } => {
            format!("eigenvector {number} of {}", matrix_name(dual))
        }
    }
}

pub(crate) fn least_likely_table(selection: &Selection, anomalies: &GameAnomalies) -> TextTable {
    let rows = anomalies.game_scores.iter().take(ROWS_LISTED).map(|scored| {
        [
            format!("{:.1}", scored.score),
            reason(scored).into(),
            game_title(selection, scored.game),
            number(scored.links),
            game_source(selection, scored.game),
        ]
    });
    TextTable::new(&["Score", "Why", "Game", "Links", "File and index"], rows)
}

/// Lists each game once for each anomaly that was traced to it, at its first traced link.
fn traced_text_table(selection: &Selection, traced: &[AnomalyCausingLink]) -> TextTable {
    let mut listed = HashSet::new();
    let firsts = traced.iter().filter(|link| listed.insert((link.cause, link.at.game)));

    let rows = firsts.take(ROWS_LISTED).map(|link| {
        [
            cause_text(link.cause),
            game_title(selection, link.at.game),
            number(selection.play(link.at.game).move_number(link.at.index as usize)),
            game_source(selection, link.at.game),
        ]
    });
    TextTable::new(&["What", "Game", "Move", "File and index"], rows)
}

fn score_figure(scores: &[AnomalyScore]) -> Figure {
    let bars = PlotSeries::bars("Games, in bins of 0.5", 0, 0.45, score_bins(scores));
    let threshold = PlotSeries::guide("Worth checking", [(SUSPECT, 0.1), (SUSPECT, 1e9)]);

    let x = PlotAxis::linear("Score, in standard deviations");
    let y = PlotAxis::log("Games").starting_at(0.6);
    Figure::plot(
        "anomaly-scores",
        "Scores of all games",
        "Ordinary games form the main peak. Check any games that stand apart to its right.",
        Plot::new(x, y).with([bars, threshold]),
    )
}

/// Returns the middle and the number of games of each bin of scores. A bin is 0.5 wide.
fn score_bins(scores: &[AnomalyScore]) -> Vec<(f64, f64)> {
    let mut bins = BTreeMap::<i64, f64>::new();
    for scored in scores {
        let bin = (2.0 * scored.score).floor() as i64;
        *bins.entry(bin).or_default() += 1.0;
    }
    bins.into_iter().map(|(bin, games)| (bin as f64 / 2.0 + 0.25, games)).collect()
}
