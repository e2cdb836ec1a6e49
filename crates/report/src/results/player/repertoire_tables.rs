//! The tables of a player's openings.

use std::sync::Arc;

use moveweave_openings::{Choice, LineKind, PlayerLine, Plays, Repertoire, Review, Standing};
use moveweave_rules::line_text;
use moveweave_table::{Columns, Rows, Table};

use super::{context_columns, line_columns};
use crate::lines::side_name;
use crate::results::columns::{game_columns, name_columns, with_estimate};
use crate::results::tree::tables::with_results;

pub(super) fn all(review: &Arc<Review>, repertoire: &Repertoire) -> [Table; 4] {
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

pub(super) fn sequence_columns(kind: LineKind, lines: &[PlayerLine]) -> Columns {
    let rows = Columns::of(lines)
        .field("color", |line| side_name(kind, line.color))
        .field("depth", |line| line.moves.len())
        .field("line", |line| line_text(kind.game, &line.moves));
    with_results(rows, |line| line.results)
        .field("score", PlayerLine::score)
        .field("points_lost", |line| line.points_lost)
        .done()
        .beside(name_columns(kind.game, lines.iter().map(|line| &line.moves[..])))
        .beside(with_shrunk_gain(Columns::of(lines), |line| line.standing).done())
}

fn choice_columns(plays: &Plays, choices: &[Choice]) -> Columns {
    let examples: Vec<_> = choices.iter().map(|choice| choice.example).collect();
    let standings: Vec<_> = choices.iter().map(|choice| choice.standing).collect();
    let verdicts = Columns::of(choices)
        .field("q_value", |choice| choice.q_value)
        .field("clear", Choice::is_clear);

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

pub(super) fn standing_columns(standings: &[Standing]) -> Columns {
    let if_finished = |own: &Standing, value: f64| (own.finished > 0).then_some(value);
    let rows = Columns::of(standings)
        .field("score", |own| if_finished(own, own.score))
        .field("points_lost", |own| if_finished(own, own.points_lost()))
        .field("predicted", |own| if_finished(own, own.predicted))
        .field("expected", |own| if_finished(own, own.expected));
    with_shrunk_gain(rows, |&own| own).done()
}

fn with_shrunk_gain<'a, T>(rows: Rows<'a, T>, standing: impl Fn(&T) -> Standing) -> Rows<'a, T> {
    with_estimate(rows, ["gain", "gain_low", "gain_high"], |row| Some(standing(row).gain))
}

/// Every game of the worst and the best lines.
fn game_list(plays: &Plays, repertoire: &Repertoire) -> Columns {
    let choices = repertoire.worst.iter().chain(&repertoire.best);
    let rows: Vec<_> =
        choices.flat_map(|choice| choice.places.iter().map(move |&at| (choice, at))).collect();
    let examples: Vec<_> = rows.iter().map(|(choice, _)| choice.example).collect();
    let games: Vec<_> = rows.iter().map(|(_, place)| plays.game(place.play)).collect();

    let own = Columns::of(&rows)
        .field("color", |(choice, _)| side_name(plays.line_kind(), choice.side))
        .field("ply", |&(_, place)| plays.ply_in_game(place))
        .field("points", |(choice, place)| Some(plays.winner(place.play)?.points(choice.side)));
    line_columns(plays, &examples).beside(own.done()).beside(game_columns(plays.store(), &games))
}
