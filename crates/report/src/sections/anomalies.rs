//! Games that do not look real.

use std::collections::{BTreeMap, BTreeSet};

use moveweave_network::anomalies::{Culprit, Verdict};
use moveweave_rules::GameStore;

use super::FEWEST_GAMES;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, game_title, number};
use crate::{Figure, Finding, Grid, Section};

/// The score from which a game is worth a look.
pub const SUSPECT: f64 = 5.0;

pub fn reason(verdict: &Verdict) -> &'static str {
    match (verdict.rarity >= 3.0, verdict.disorder >= 3.0) {
        (true, true) => "rare moves in an unusual order",
        (true, false) => "rare moves",
        (false, true) => "moves in an unusual order",
        (false, false) => "nothing unusual",
    }
}

pub fn findings(verdicts: &[Verdict], culprits: &[Culprit]) -> Vec<Finding> {
    if (verdicts.len() as u64) < FEWEST_GAMES {
        return Vec::new();
    }
    let mut text = match verdicts.iter().filter(|verdict| verdict.score >= SUSPECT).count() {
        0 => format!("None of the {} stands out as unreal.", count(verdicts.len(), "game")),
        1 => "1 game is so unlike the rest that it is worth checking.".into(),
        suspects => format!(
            "{} are so unlike the rest that they are worth checking.",
            count(suspects, "game")
        ),
    };
    let traced: BTreeSet<_> = culprits.iter().map(|culprit| culprit.at.game).collect();
    text += &if traced.is_empty() {
        String::new()
    } else {
        format!(" Some traps or eigenvectors rest on just {}.", count(traced.len(), "game"))
    };
    vec![
        Finding::new(text).beside("Go network paper: one fake game, found through an eigenvector."),
    ]
}

/// The file's own name and the game's place in it.
fn place(store: &GameStore, game: u32) -> String {
    format!(
        "{} #{}",
        store.file(game).rsplit(['/', '\\']).next().unwrap_or_default(),
        store.game(game).game_index
    )
}

pub fn worst(store: &GameStore, verdicts: &[Verdict]) -> Grid {
    let rows = verdicts.iter().take(10).map(|verdict| {
        [
            format!("{:.1}", verdict.score),
            reason(verdict).into(),
            game_title(store, verdict.game),
            number(verdict.links),
            place(store, verdict.game),
        ]
    });
    Grid::new(&["Score", "Why", "Game", "Links", "File and index"], rows)
}

pub fn section(store: &GameStore, verdicts: &[Verdict], culprits: &[Culprit]) -> Section {
    let mut section = Section::new("anomalies", "Unusual games", findings(verdicts, culprits));
    section.text("Each game's links are judged by all the other games. A high score can mean a fake or garbled record, but also a beginner, a program, or a joke; it is a reason to look, not a proof.");
    let bin = |score: f64| (2.0 * score).floor() as i64;
    let mut bins = BTreeMap::<i64, f64>::new();
    verdicts.iter().for_each(|verdict| *bins.entry(bin(verdict.score)).or_default() += 1.0);
    let bars = Series::bars(
        "Games, in bins of 0.5",
        0,
        0.45,
        bins.into_iter().map(|(bin, games)| (bin as f64 / 2.0 + 0.25, games)),
    );
    let plot = Plot::new(
        Axis::linear("Score, in standard deviations"),
        Axis::log("Games").starting_at(0.6),
    )
    .with([bars, Series::guide("Worth a look", [(SUSPECT, 0.1), (SUSPECT, 1e9)])]);
    section.figure(Figure::plot(
        "anomaly-scores",
        "Scores of all games",
        "Ordinary games make the hill. Look at those that stand apart on its right.",
        plot,
    ));
    section.grid("The least likely games", worst(store, verdicts));
    let mut seen = BTreeSet::new();
    let rows =
        culprits.iter().filter(|culprit| seen.insert((&culprit.cause, culprit.at.game))).take(10);
    let rows = rows.map(|Culprit { cause, at, .. }| {
        [cause.clone(), game_title(store, at.game), number(at.index + 1), place(store, at.game)]
    });
    section.grid(
        "Traps and eigenvectors that rest on a few links",
        Grid::new(&["What", "Game", "Move", "File and index"], rows),
    );
    section
}
