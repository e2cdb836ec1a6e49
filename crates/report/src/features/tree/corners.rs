//! The page section on joseki, which are the lines of the opening tree of the corners.

use moveweave_numerics::tree::growth::TreeGrowthLaws;
use moveweave_openings::{
    Lines, OpeningLineKind, PopularOpening, TreeGrowthHistory, TreeStatistics,
};
use moveweave_rules::go::PASS;
use moveweave_rules::line_text;

use super::section::{has_gain, opening_card, popular_table};
use crate::features::novelties::{listing_rule, novelty_card};
use crate::lines::count_of;
use crate::words::{estimate, number, percent};
use crate::{Figure, PageSection, ReportFinding, gains};

/// The lengths of the lines that are drawn: approaches, short joseki and long ones.
const DEPTHS_DRAWN: [usize; 3] = [3, 6, 10];
const CARDS: usize = 10;

pub fn section(
    lines: &Lines,
    stats: &TreeStatistics,
    history: &TreeGrowthHistory,
    remark: &str,
) -> PageSection {
    let kind = lines.line_kind();
    let findings = [commonest_finding(stats, kind), growth_finding(&history.growth)];
    let mut section =
        PageSection::new("corners", "Joseki", findings.into_iter().flatten().collect());

    let side = kind.corner.map_or(0, |corner| corner.lines());
    let has_sides = kind.corner.is_some_and(|corner| corner.reach() > side);
    let sides = if has_sides { ", with the pincers and extensions beside them," } else { "" };
    let in_all = count_of(kind, stats.games);
    section.text(format!(
        "The moves in the {side} by {side} points of each corner of each game{sides} form one \
         line, and there are {in_all} in all. A handicap stone counts as a line's first move. Each \
         line is drawn in the upper right, with the side that played there first as Black. A pass \
         means that a side played elsewhere. {remark}"
    ));
    section.text_table("The most common first moves", popular_table(stats, kind, 1, 5));
    section.add_figures(DEPTHS_DRAWN.map(|depth| joseki_gallery(stats, kind, depth)));
    section.figure(novelties_gallery(lines, history));
    if !DEPTHS_DRAWN.iter().any(|&depth| joseki(stats, depth).next().is_some()) {
        section.note("Too few games for joseki: no corner sequence was played twice.");
    }
    section
}

/// Returns the repeated lines of one length, most played first. Lines that end in a pass are left
/// out, since each would look like the line before it.
fn joseki(stats: &TreeStatistics, depth: usize) -> impl Iterator<Item = &PopularOpening> {
    let repeated = stats.openings_at(depth).filter(|opening| opening.results.games > 1);
    repeated.filter(|opening| opening.moves.last() != Some(&PASS))
}

fn commonest_finding(stats: &TreeStatistics, kind: OpeningLineKind) -> Option<ReportFinding> {
    let (depth, commonest) = DEPTHS_DRAWN[..2]
        .iter()
        .rev()
        .find_map(|&depth| Some((depth, joseki(stats, depth).next()?)))?;
    let games = commonest.results.games;
    let finding = ReportFinding::new(format!(
        "The most common joseki of {depth} moves is {}, in {} corners ({}).",
        line_text(kind.game, &commonest.moves),
        number(games),
        percent(games as f64 / stats.games as f64)
    ));
    Some(finding.with_own_headline().shown_in(format!("joseki-{depth}")))
}

fn growth_finding(growth: &TreeGrowthLaws) -> Option<ReportFinding> {
    let (innovation, saturation) = growth.innovation.zip(growth.saturation)?;
    let nu = estimate(innovation.exponent, growth.errors.nu);
    let b = estimate(saturation.b, growth.errors.b);
    let text = format!("The tree of joseki grows with ν = {nu} and B = {b}.");
    Some(ReportFinding::new(text).with_paper("Chess innovation paper: ν and B are equal."))
}

fn joseki_gallery(stats: &TreeStatistics, kind: OpeningLineKind, depth: usize) -> Figure {
    let cards = joseki(stats, depth).take(CARDS).map(|opening| opening_card(opening, kind));
    let title = format!("The most common joseki of {depth} moves");
    let caption = gains::explained(
        "The score is the share of games won by the side that made the last move.",
        joseki(stats, depth).take(CARDS).any(has_gain),
    );
    Figure::gallery(format!("joseki-{depth}"), title, caption, cards).sized(180)
}

fn novelties_gallery(lines: &Lines, history: &TreeGrowthHistory) -> Figure {
    let cards = history.influential.iter().map(|novelty| novelty_card(lines, novelty));
    let caption = format!(
        "These new moves, {}, were copied most often. A move is only known to be new within these \
         games.",
        listing_rule(lines, history)
    );
    Figure::gallery("joseki-novelties", "The most influential new moves", caption, cards).sized(180)
}
