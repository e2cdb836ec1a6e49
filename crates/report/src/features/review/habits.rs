//! The part of a review on the habits that cost most.

use moveweave_review::{
    FEWEST_GAMES_OF_A_HABIT, Habit, MoveLoss, PlayerReview, RAREST_USUAL_SHARE, RepeatedMove,
};
use moveweave_rules::Color;
use moveweave_rules::notes::Judgement;

use super::NamedReview;
use super::advice::{PositionAdvice, gallery, loss_text};
use crate::features::evaluate::budget_text;
use crate::words::{color_title, count, number, number_or_none, percent};
use crate::{PageSection, ReportFinding, TextTable};

const SHOWN: usize = 6;
const PRINTED: usize = 10;

pub(super) fn section(named: NamedReview<'_>) -> PageSection {
    let review = named.review;
    let mut section = PageSection::new("habits", "Habits", findings(named));
    let habit = format!(
        "A habit is a move that the player made in the same position in at least \
         {FEWEST_GAMES_OF_A_HABIT} games."
    );
    let (shown, title, caption) = match (&review.habits[..], review.has_reference) {
        ([], false) => (&review.typical_habits[..], "The most played lines", "B is the habit."),
        ([], true) => (
            &review.typical_habits[..],
            "Where play differs most from the reference",
            "These habits are not necessarily bad. B is the habit, and A the reference's main \
             move.",
        ),
        (all, _) => (
            &all[..SHOWN.min(all.len())],
            "The habits to work on",
            "B is the habit, and A the better move.",
        ),
    };
    let caption = format!("{habit} {caption}");
    let advice = Vec::from_iter(shown.iter().map(|habit| advice(review, habit)));
    section.figure(gallery(review.selection.kind(), ["habits", title, &caption], &advice));
    if let Some(method) = method(review) {
        section.text(method);
    }
    section.tables = vec!["habits"];
    section
}

/// Says who judged the habits, and how many of them.
fn method(review: &PlayerReview) -> Option<String> {
    let judge = match &review.engine {
        Some((name, nodes)) => format!(
            "{name}, at {} and more deeply for the costliest,",
            budget_text(review.selection.kind(), *nodes)
        ),
        None => "The evaluations in the records".into(),
    };
    let which = if review.habits_judged < review.habits_found && review.engine.is_some() {
        ", starting with the most common"
    } else {
        ""
    };
    let (judged, found) = (number(review.habits_judged), count(review.habits_found, "habit"));
    (review.habits_judged > 0).then(|| {
        format!(
            "{judge} assessed {judged} of {found}{which}. A habit's cost is its loss times its \
             number of games."
        )
    })
}

fn findings(NamedReview { name, review }: NamedReview<'_>) -> Vec<ReportFinding> {
    let found = count(review.habits_found, "habit");
    let mut texts =
        Vec::from_iter(review.habits.first().map(|first| first_habit_text(review, first)));
    if review.habits_found == 0 {
        texts.push(format!(
            "{name} has no habits yet: no move was made in the same position in \
             {FEWEST_GAMES_OF_A_HABIT} games."
        ));
    } else if review.habits_judged > 0 {
        let bad = review.habits.iter().filter(|habit| habit.verdict.is_some()).count();
        let least = loss_text(review.threshold(MoveLoss::OF_A_BAD_HABIT));
        let (judged, verb) = (
            count(review.habits_judged, "evaluated habit"),
            if bad > 1 { "lose" } else { "loses" },
        );
        texts.push(format!("Of {judged}, {} {verb} {least} or more.", number_or_none(bad)));
    } else if !review.has_reference {
        texts.push(format!(
            "{name} has {found}, but the games have no evaluations. To learn which habits are bad, \
             run 'moveweave review' with an --engine, or with stronger players' games as a \
             --reference."
        ));
    } else if review.habits.is_empty() {
        let rare = 100.0 * RAREST_USUAL_SHARE;
        texts.push(format!(
            "Of {found}, none is clearly rare in the reference (played in under {rare:.0}% of its \
             games)."
        ));
    }
    texts
        .into_iter()
        .map(|text| ReportFinding::new(text).with_own_headline().shown_in("habits"))
        .collect()
}

fn first_habit_text(review: &PlayerReview, habit: &Habit) -> String {
    let advice = advice(review, habit);
    let games = count(habit.repeated.games(), "game");
    let better = better_move_text(habit);
    match &habit.verdict {
        Some(verdict) => {
            let better = better.map(|it| format!(", and {it} is better")).unwrap_or_default();
            format!(
                "The costliest habit is {}, in {games}. It loses {}{better}.",
                advice.title,
                loss_text(verdict.loss)
            )
        }
        None => {
            let share = percent(habit.repeated.reference.map_or(0.0, |it| it.same_move.value()));
            let better = better.map(|it| format!(", and prefers {it}")).unwrap_or_default();
            format!(
                "The most unusual habit is {}, in {games}. The reference plays it in {share} of \
                 its games{better}.",
                advice.title
            )
        }
    }
}

/// Says how often a move of the player is made, and how it scores.
fn frequency_text(review: &PlayerReview, repeated: &RepeatedMove) -> String {
    let side = match (repeated.lines.are_corners(), repeated.side()) {
        (false, side) => format!("as {}", color_title(side)),
        (true, Color::Black) => "as the first side in the corner".into(),
        (true, Color::White) => "as the second side in the corner".into(),
    };
    let standing = review.score_with(repeated);
    let score = (standing.finished > 0).then(|| format!(", scoring {}", percent(standing.score)));
    let (games, chances) = (number(repeated.games()), count(repeated.chances, "game"));
    format!(
        "Played {side} in {games} of {chances} with this position{}.",
        score.unwrap_or_default()
    )
}

pub(super) fn advice(review: &PlayerReview, habit: &Habit) -> PositionAdvice {
    let mut advice = PositionAdvice::of_repeated(&habit.repeated, true);
    let mut introduction = habit.repeated.reference.map_or_else(String::new, |it| {
        format!("The reference's main move, with {}, is", percent(it.main_move.1.value()))
    });
    if let Some(verdict) = &habit.verdict {
        let boards = match verdict.boards {
            _ if !habit.is_joseki() => " each time".into(),
            boards => format!(", evaluated on the whole board in {}", count(boards, "game")),
        };
        advice.sentences.push(format!("It loses {}{boards}.", loss_text(verdict.loss)));
        advice.mark =
            verdict.loss.chance.and_then(Judgement::of_loss).or(Some(Judgement::Inaccuracy));
        if let Some(&best) = verdict.best_line.first() {
            introduction = "A better move is".into();
            advice.show_whole_board_for(best);
        }
    }
    let reply = habit.verdict.as_ref().map_or(&[][..], |verdict| &verdict.reply);
    advice.add_lines(&introduction, habit.better_line(), reply);
    advice.add_frequency(frequency_text(review, &habit.repeated), &habit.repeated);
    advice
}

/// Names the better move alone. In a joseki, that may be to play elsewhere.
fn better_move_text(habit: &Habit) -> Option<String> {
    let better = *habit.better_line().first()?;
    Some(PositionAdvice::of_repeated(&habit.repeated, true).line_text(&[], &[better]))
}

pub(super) fn text_table(review: &PlayerReview) -> TextTable {
    let habits = review.habits.iter().take(PRINTED);
    let rows = habits.clone().map(|habit| {
        let advice = advice(review, habit);
        let better = better_move_text(habit);
        [advice.title, number(habit.repeated.games()), better.unwrap_or_default()]
    });
    TextTable::new(&["Habit", "Games", "Better"], rows)
        .with_column(
            "Loss",
            habits.clone().map(|it| Some(format!("{:.1}", it.verdict.as_ref()?.loss.size()))),
        )
        .with_column(
            "In the reference",
            habits.map(|it| Some(percent(it.repeated.reference?.same_move.value()))),
        )
}
