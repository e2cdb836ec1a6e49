//! Joseki: the opening tree of the corners.

use moveweave_numerics::tree::growth::Growth;
use moveweave_openings::{GrowthHistory, LineKind, Lines, PopularLine, TreeStatistics};
use moveweave_rules::go::PASS;
use moveweave_rules::line_text;

use crate::features::growth::section::{listing_rule, novelty_card};
use crate::features::tree::section::{has_gain, lines_grid, opening_card};
use crate::lines::count_of;
use crate::words::{estimate, number, percent};
use crate::{Figure, Finding, PageSection, gains};

/// The lengths of the lines that are drawn: approaches, short joseki and long ones.
const DEPTHS_DRAWN: [usize; 3] = [3, 6, 10];
const CARDS: usize = 10;

pub fn section(
    lines: &Lines,
    study: &TreeStatistics,
    history: &GrowthHistory,
    remark: &str,
) -> PageSection {
    let kind = lines.line_kind();
    let findings = [commonest_finding(study, kind), growth_finding(&history.growth)];
    let mut section =
        PageSection::new("corners", "Joseki", findings.into_iter().flatten().collect());

    let side = kind.corner.map_or(0, |corner| corner.lines());
    let has_sides = kind.corner.is_some_and(|corner| corner.reach() > side);
    let sides = if has_sides { ", with the pincers and extensions beside them," } else { "" };
    let in_all = count_of(kind, study.games);
    section.text(format!(
        "The moves in the {side} by {side} points of each corner of each game{sides} are one \
         line, and there are {in_all} in all. A handicap stone is a line's first move. Each line \
         is drawn in the upper right, with the side that played there first as Black. A pass \
         says that a side played elsewhere. {remark}"
    ));
    section.grid("The commonest first moves", lines_grid(study, kind, 1, 5));
    for depth in DEPTHS_DRAWN {
        section.figure(joseki_gallery(study, kind, depth));
    }
    section.figure(novelties_gallery(lines, history));
    if !DEPTHS_DRAWN.iter().any(|&depth| joseki(study, depth).next().is_some()) {
        section.note("Too few games for joseki: no sequence of a corner was played twice.");
    }
    section
}

/// Most played first. A line that ends in a pass would look like the one before it.
fn joseki(study: &TreeStatistics, depth: usize) -> impl Iterator<Item = &PopularLine> {
    let repeated = study.openings_at(depth).filter(|opening| opening.results.games > 1);
    repeated.filter(|opening| opening.moves.last() != Some(&PASS))
}

fn commonest_finding(study: &TreeStatistics, kind: LineKind) -> Option<Finding> {
    let (depth, commonest) = DEPTHS_DRAWN[..2]
        .iter()
        .rev()
        .find_map(|&depth| Some((depth, joseki(study, depth).next()?)))?;
    let games = commonest.results.games;
    let finding = Finding::new(format!(
        "The commonest joseki of {depth} moves is {}, in {} corners ({}).",
        line_text(kind.game, &commonest.moves),
        number(games),
        percent(games as f64 / study.games as f64)
    ));
    Some(finding.leading().shown_in(format!("joseki-{depth}")))
}

fn growth_finding(growth: &Growth) -> Option<Finding> {
    let (innovation, saturation) = growth.innovation.zip(growth.saturation)?;
    let nu = estimate(innovation.exponent, growth.errors.nu);
    let b = estimate(saturation.b, growth.errors.b);
    let text = format!("The tree of joseki grows with ν = {nu} and B = {b}.");
    Some(Finding::new(text).beside("Chess innovation paper: ν and B are equal."))
}

fn joseki_gallery(study: &TreeStatistics, kind: LineKind, depth: usize) -> Figure {
    let cards = joseki(study, depth).take(CARDS).map(|opening| opening_card(opening, kind));
    let title = format!("The commonest joseki of {depth} moves");
    let caption = gains::explained(
        "The score is the share of games won by the side that made the last move.",
        joseki(study, depth).take(CARDS).any(has_gain),
    );
    Figure::gallery(format!("joseki-{depth}"), title, caption, cards).sized(180)
}

fn novelties_gallery(lines: &Lines, history: &GrowthHistory) -> Figure {
    let cards = history.influential.iter().map(|novelty| novelty_card(lines, novelty));
    let caption = format!(
        "These new moves, {}, were taken up most often. New means new to these games.",
        listing_rule(lines, history)
    );
    Figure::gallery("joseki-novelties", "The most influential new moves", caption, cards).sized(180)
}
