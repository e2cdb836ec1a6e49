//! The opening tree as it stands.

pub(super) mod figures;

use moveweave_openings::{Opening, Study};
use moveweave_rules::{Color, Kind, Play, line_text};

use super::{FEWEST_GAMES, has_enough};
use crate::diagram::Diagram;
use crate::words::{count, estimate, number, percent};
use crate::{Card, Figure, Finding, Grid, Section};

const ZIPF_EXPONENT: f64 = 2.0;
/// An exponent within this of Zipf's counts as close to it.
const ZIPF_TOLERANCE: f64 = 0.2;

pub fn findings(study: &Study) -> Vec<Finding> {
    [uniqueness_finding(study), popularity_finding(study)].into_iter().flatten().collect()
}

pub fn section(study: &Study, kind: Kind, remark: &str) -> Section {
    let mut section = Section::new("tree", "The opening tree", findings(study));
    section.text(format!(
        "Every sequence of opening moves is a vertex of a tree, and its popularity is the number \
         of games that began that way. {remark}"
    ));
    section.figure(openings_gallery(study, kind));
    section.grid("The most played first two plies", lines_grid(study, kind, 2, 8));

    if !has_enough(&mut section, study.games as u64, FEWEST_GAMES, "the statistics of the tree") {
        return section;
    }
    for figure in figures::all(study) {
        section.figure(figure);
    }
    if study.laws.pooled_law().is_none() {
        section.note(
            "Too few openings are shared by several games to fit an exponent to their popularity.",
        );
    }
    section
}

/// The most played lines at one depth.
pub fn lines_grid(study: &Study, kind: Kind, depth: usize, most: usize) -> Grid {
    let first = kind.first_player();
    let first_wins = format!("{} wins", side_name(first));
    let second_wins = format!("{} wins", side_name(!first));

    let rows = study.openings_at(depth).take(most).map(|Opening { moves, results }| {
        let finished = results.finished() as f64;
        [
            line_text(kind, moves),
            number(results.games),
            percent(results.games as f64 / study.games as f64),
            percent(results.wins(first) as f64 / finished),
            percent(results.draws as f64 / finished),
            percent(results.wins(!first) as f64 / finished),
        ]
    });
    Grid::new(&["Line", "Games", "Share", &first_wins, "Draws", &second_wins], rows)
}

fn uniqueness_finding(study: &Study) -> Option<Finding> {
    if (study.games as u64) < FEWEST_GAMES {
        return None;
    }

    let depth = study.median_uniqueness()?;
    let games = count(study.games, "game");
    let text = format!(
        "Half of the {games} in the opening tree have left every other game's path by ply {depth} \
         (a ply is one side's move)."
    );
    Some(Finding::new(text).beside("Weiqi tree paper: this depth has a single peak."))
}

fn popularity_finding(study: &Study) -> Option<Finding> {
    let fit = study.laws.pooled_law()?.fit;
    let is_close = (fit.exponent - ZIPF_EXPONENT).abs() <= ZIPF_TOLERANCE;

    let depth = study.depth();
    let exponent = estimate(fit.exponent, fit.error);
    let least = count(fit.x_min, "game");
    let verdict = if is_close { "close to" } else { "not close to" };
    let text = format!(
        "The popularity of openings down to ply {depth} falls with exponent {exponent} \
         (from {least}), which is {verdict} Zipf's law."
    );
    Some(Finding::new(text).beside("Chess and Weiqi papers: 2, which is Zipf's law."))
}

fn openings_gallery(study: &Study, kind: Kind) -> Figure {
    let plies = if kind == Kind::Chess { 6 } else { 4 };
    let depth = study.depth().min(plies);
    let cards = study.openings_at(depth).take(10).map(|opening| opening_card(opening, kind));

    let title = format!("The most played openings after {depth} plies");
    Figure::gallery("openings", title, "A draw counts as half a point.", cards).sized(180)
}

fn opening_card(opening: &Opening, kind: Kind) -> Card {
    let Opening { moves, results } = opening;
    let first = kind.first_player();

    let mut label = vec![line_text(kind, moves), count(results.games, "game")];
    if let Some(score) = results.score(first) {
        label.push(format!("{} scores {}", side_name(first), percent(score)));
    }
    Card::new(Diagram::of_play(Play::from_start(kind, moves)), label)
}

fn side_name(side: Color) -> &'static str {
    match side {
        Color::Black => "Black",
        Color::White => "White",
    }
}
