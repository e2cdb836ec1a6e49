//! The part of a review on the player's repertoire: its lapses, gaps and coverage.

use moveweave_review::{Lapse, RepeatedMove, RepertoireCheck};
use moveweave_rules::GameKind;

use super::NamedReview;
use super::advice::{PositionAdvice, gallery};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{
    color_title, count, joined, list, move_number, number, number_or_none, percent,
};
use crate::{Figure, PageSection, ReportFinding, TextTable};

const SHOWN: usize = 4;
const PRINTED: usize = 5;
/// The plies after which a finding states the coverage.
const COVERAGE_PLIES: [usize; 2] = [4, 10];

pub(super) fn section(NamedReview { name, review }: NamedReview<'_>) -> PageSection {
    let mut section = PageSection::new("repertoire", "The repertoire", Vec::new());
    let Some(check) = &review.repertoire else { return section };
    let kind = review.selection.kind();
    let lapses = Vec::from_iter(check.lapses.iter().take(SHOWN).map(lapse_advice));
    let gaps = Vec::from_iter(check.gaps.iter().take(SHOWN).map(gap_advice));

    let games = format!("Of {} as {}", count(check.games, "game"), color_title(check.side));
    let commonest = |advice: &[PositionAdvice]| {
        advice.first().map(|it| format!(" The most common is {}.", it.title)).unwrap_or_default()
    };
    let [with_lapse, with_gap] =
        [check.games_with_a_lapse(), check.games_with_a_gap()].map(number_or_none);
    let lapse = format!("{games}, {name} left the repertoire in {with_lapse}.");
    let gap =
        format!("{games}, the opponent played a move that the repertoire lacks in {with_gap}.");
    let findings = [
        ("lapses", Some(lapse + &commonest(&lapses))),
        ("gaps", Some(gap + &commonest(&gaps))),
        ("coverage", coverage_text(kind, check, review.has_reference)),
    ];
    for (figure, text) in findings {
        section
            .findings
            .extend(text.map(|it| ReportFinding::new(it).with_own_headline().shown_in(figure)));
    }

    let caption = "The most common come first. B was played, and A is in the repertoire.";
    section.figure(gallery(
        kind,
        ["lapses", "Where the player left the repertoire", caption],
        &lapses,
    ));
    let caption = "The most common come first. B is the opponent's move.";
    section.figure(gallery(kind, ["gaps", "Moves that the repertoire lacks", caption], &gaps));
    section.figure(coverage_figure(kind, check, review.has_reference));
    section.tables = vec!["lapses", "gaps", "coverage"];
    section
}

fn whose_games(has_reference: bool) -> &'static str {
    if has_reference { "the reference's games" } else { "games against these opponents" }
}

fn coverage_text(kind: GameKind, check: &RepertoireCheck, has_reference: bool) -> Option<String> {
    let mut plies = Vec::from(COVERAGE_PLIES.map(|ply| ply.min(check.coverage.len())));
    plies.dedup_by_key(|ply| move_number(kind, *ply as u64));
    let stretches = plies.into_iter().map(|ply| {
        let share = percent(*check.coverage.get(ply.checked_sub(1)?)?);
        Some(format!("{share} up to move {}", move_number(kind, ply as u64)))
    });
    let stretches = list(&stretches.collect::<Option<Vec<_>>>()?);
    Some(format!("Of {}, the repertoire would cover {stretches}.", whose_games(has_reference)))
}

fn coverage_figure(kind: GameKind, check: &RepertoireCheck, has_reference: bool) -> Figure {
    let plies_a_move = if kind.is_chess() { 2 } else { 1 };
    let shares = check.coverage.iter().skip(plies_a_move - 1).step_by(plies_a_move);
    let points = (1..).zip(shares).map(|(number, share)| (f64::from(number), 100.0 * share));
    let plot = Plot::new(
        PlotAxis::whole("Move"),
        PlotAxis::linear("Games in the repertoire, %").starting_at(0.0),
    )
    .with([PlotSeries::line("Coverage", 0, points)]);
    let caption = format!(
        "The line is the share of {} that are still in the repertoire, if the player always \
         makes its main move.",
        whose_games(has_reference)
    );
    Figure::plot("coverage", "How far the repertoire reaches", caption, plot)
}

fn described(repeated: &RepeatedMove, is_own: bool) -> PositionAdvice {
    let mut advice = PositionAdvice::of_repeated(repeated, is_own);
    let (games, chances) = (number(repeated.games()), count(repeated.chances, "game"));
    let who = if is_own { "Played" } else { "Opponents played it" };
    advice.add_frequency(format!("{who} in {games} of {chances} with this position."), repeated);
    advice
}

fn prepared_text(advice: &PositionAdvice) -> String {
    joined(advice.better.iter().map(|line| advice.line_text(&[], line)), " or ")
}

pub(super) fn lapse_advice(lapse: &Lapse) -> PositionAdvice {
    let mut advice = described(&lapse.repeated, true);
    advice.better = lapse.prepared.iter().map(|&mv| vec![mv]).collect();
    advice.sentences.push(format!("The repertoire has {}.", prepared_text(&advice)));
    advice
}

pub(super) fn gap_advice(gap: &RepeatedMove) -> PositionAdvice {
    let mut advice = described(gap, false);
    advice.sentences.push("The repertoire has no answer to it.".into());
    advice
}

pub(super) fn text_tables(check: &RepertoireCheck) -> [(&'static str, TextTable); 2] {
    let lapses = check.lapses.iter().take(PRINTED).map(|lapse| {
        let advice = lapse_advice(lapse);
        [advice.title.clone(), number(lapse.repeated.games()), prepared_text(&advice)]
    });
    let gaps =
        check.gaps.iter().take(PRINTED).map(|gap| [gap_advice(gap).title, number(gap.games())]);
    [
        (
            "Where the player left the repertoire",
            TextTable::new(&["Move", "Games", "Prepared"], lapses),
        ),
        ("Moves that the repertoire lacks", TextTable::new(&["Move", "Games"], gaps)),
    ]
}
