//! The tables of a player's openings.

use std::sync::Arc;

use moveweave_formats::table::{ColumnBuilder, Columns, Table};
use moveweave_openings::{Lines, OpeningReview, Repertoire, RepertoireLine, ScoreSummary};

use super::{context_columns, line_columns};
use crate::columns::{game_columns, with_estimate};
use crate::features::tree::tables::with_results;
use crate::lines::side_name;

pub(super) fn all(review: &Arc<OpeningReview>, repertoire: &Repertoire) -> [Table; 4] {
    let plays = &review.plays;
    let shared = review.clone();
    let every_choice = Table::lazy("repertoire", move || {
        let choices = shared.repertoire.as_ref().map_or(&[][..], |all| &all.choices);
        choice_columns(&shared.plays, choices)
    });
    [
        Table::ready("worst_lines", choice_columns(plays, &repertoire.worst)),
        Table::ready("best_lines", choice_columns(plays, &repertoire.best)),
        Table::ready("line_games", game_list(plays, repertoire)),
        every_choice,
    ]
}

fn choice_columns(plays: &Lines, choices: &[RepertoireLine]) -> Columns {
    let examples: Vec<_> = choices.iter().map(|choice| choice.example).collect();
    let standings: Vec<_> = choices.iter().map(|choice| choice.standing).collect();
    let verdicts = Columns::of(choices)
        .field("q_value", |choice| choice.q_value)
        .field("clear", RepertoireLine::is_clear);

    Columns::of(choices)
        .field("color", |choice| side_name(plays.line_kind(), choice.side))
        .field("depth", |choice| choice.example.ply)
        .done()
        .beside(line_columns(plays, &examples))
        .beside(with_results(Columns::of(choices), |choice| choice.results).done())
        .beside(standing_columns(&standings))
        .beside(verdicts.done())
        .beside(context_columns(plays, &examples))
}

pub(super) fn standing_columns(standings: &[ScoreSummary]) -> Columns {
    let if_finished = |own: &ScoreSummary, value: f64| (own.finished > 0).then_some(value);
    let rows = Columns::of(standings)
        .field("score", |own| if_finished(own, own.score))
        .field("points_lost", |own| if_finished(own, own.points_lost()))
        .field("predicted", |own| if_finished(own, own.predicted))
        .field("expected", |own| if_finished(own, own.expected));
    with_shrunk_gain(rows, |&own| own).done()
}

fn with_shrunk_gain<'a, T>(
    rows: ColumnBuilder<'a, T>,
    standing: impl Fn(&T) -> ScoreSummary,
) -> ColumnBuilder<'a, T> {
    with_estimate(rows, ["gain", "gain_low", "gain_high"], |row| Some(standing(row).gain))
}

/// Every game of the worst and the best lines.
fn game_list(plays: &Lines, repertoire: &Repertoire) -> Columns {
    let choices = repertoire.worst.iter().chain(&repertoire.best);
    let rows: Vec<_> =
        choices.flat_map(|choice| choice.places.iter().map(move |&at| (choice, at))).collect();
    let examples: Vec<_> = rows.iter().map(|(choice, _)| choice.example).collect();
    let games: Vec<_> = rows.iter().map(|(_, place)| plays.game(place.line)).collect();

    let own = Columns::of(&rows)
        .field("color", |(choice, _)| side_name(plays.line_kind(), choice.side))
        .field("ply", |&(_, place)| plays.game_ply_at(place))
        .field("points", |(choice, place)| Some(plays.winner(place.line)?.points(choice.side)));
    line_columns(plays, &examples).beside(own.done()).beside(game_columns(&plays.selection, &games))
}
