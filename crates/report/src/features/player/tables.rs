//! The tables of a player's openings, and of the moves at which games leave a reference.

use std::sync::Arc;

use moveweave_formats::table::{Table, TableColumns};
use moveweave_openings::{
    DepartureFromReference, LineAndPly, Lines, MoveAndResults, OpeningReview, PlayerScoreSummary,
    Repertoire, RepertoireLine,
};
use moveweave_rules::{Move, Position};

use crate::columns::{corner_columns, game_columns, name_columns, with_estimate, with_results};
use crate::gains::with_named_gain;
use crate::lines::side_name;
use crate::words::{joined, moves_text, text_with_start};

pub(super) fn of_repertoire(review: &Arc<OpeningReview>, repertoire: &Repertoire) -> [Table; 4] {
    let lines = &review.played_lines;
    let shared = review.clone();
    let every_choice = Table::lazy("repertoire", move || {
        let choices = shared.repertoire.as_ref().map_or(&[][..], |all| &all.choices);
        choice_columns(&shared.played_lines, choices)
    });
    [
        Table::ready("worst_lines", choice_columns(lines, &repertoire.worst)),
        Table::ready("best_lines", choice_columns(lines, &repertoire.best)),
        Table::ready("line_games", game_list(lines, repertoire)),
        every_choice,
    ]
}

fn choice_columns(lines: &Lines, choices: &[RepertoireLine]) -> TableColumns {
    let examples: Vec<_> = choices.iter().map(|choice| choice.example).collect();
    let scores: Vec<_> = choices.iter().map(|choice| choice.standing).collect();
    let significance = TableColumns::of(choices)
        .field("q_value", |choice| choice.q_value)
        .field("clear", RepertoireLine::is_clear);

    TableColumns::of(choices)
        .field("color", |choice| side_name(lines.line_kind(), choice.side))
        .field("depth", |choice| choice.example.ply)
        .done()
        .beside(line_columns(lines, &examples))
        .beside(with_results(TableColumns::of(choices), |choice| choice.results).done())
        .beside(score_columns(&scores))
        .beside(significance.done())
        .beside(context_columns(lines, &examples))
}

fn score_columns(scores: &[PlayerScoreSummary]) -> TableColumns {
    let if_finished = |own: &PlayerScoreSummary, value: f64| (own.finished > 0).then_some(value);
    let rows = TableColumns::of(scores)
        .field("score", |own| if_finished(own, own.score))
        .field("points_lost", |own| if_finished(own, own.points_lost()))
        .field("predicted", |own| if_finished(own, own.predicted))
        .field("expected", |own| if_finished(own, own.expected));
    with_estimate(rows, ["gain", "gain_low", "gain_high"], |own| Some(own.gain)).done()
}

/// Returns a row for every game of the worst and the best lines.
fn game_list(lines: &Lines, repertoire: &Repertoire) -> TableColumns {
    let choices = repertoire.worst.iter().chain(&repertoire.best);
    let rows: Vec<_> =
        choices.flat_map(|choice| choice.places.iter().map(move |&at| (choice, at))).collect();
    let examples: Vec<_> = rows.iter().map(|(choice, _)| choice.example).collect();
    let games: Vec<_> = rows.iter().map(|(_, place)| lines.game(place.line)).collect();

    let own = TableColumns::of(&rows)
        .field("color", |(choice, _)| side_name(lines.line_kind(), choice.side))
        .field("ply", |&(_, place)| lines.game_ply_at(place))
        .field("points", |(choice, place)| Some(lines.winner(place.line)?.points(choice.side)));
    line_columns(lines, &examples).beside(own.done()).beside(game_columns(&lines.selection, &games))
}

pub(super) fn of_departures(review: &Arc<OpeningReview>) -> [Table; 2] {
    let shared = review.clone();
    [
        Table::lazy("departures", move || by_game(&shared)),
        Table::ready("departure_positions", by_position(review)),
    ]
}

fn by_game(review: &OpeningReview) -> TableColumns {
    let lines = &review.played_lines;
    let departures = review.departures.as_deref().unwrap_or_default();
    let places: Vec<_> = departures.iter().map(|row| row.place).collect();
    let games: Vec<_> = places.iter().map(|place| lines.game(place.line)).collect();
    let depths = TableColumns::of(departures)
        .field("depth", |row| row.leaving_move.map(|_| row.place.ply + 1));

    let moves = places.iter().map(|place| (place.line, place.ply.into()));
    let columns = game_columns(&lines.selection, &games)
        .beside(depths.done())
        .beside(line_columns(lines, &places))
        .beside(leaving_columns(lines, departures))
        .beside(reference_columns(lines, departures))
        .beside(context_columns(lines, &places))
        .beside(corner_columns(lines, moves));
    let Some(record) = &review.record else { return columns };
    columns.beside(
        TableColumns::of(departures).field("by_player", |row| row.is_by(lines, record)).done(),
    )
}

fn leaving_columns(lines: &Lines, departures: &[DepartureFromReference]) -> TableColumns {
    TableColumns::of(departures)
        .field("move", |row| row.leaving_move.map(|mv| lines.kind().move_text(mv)))
        .field("move_text", |row| row.leaving_move.map(|mv| notation(lines, row.place, mv)))
        .field("color", |row| {
            row.leaving_move.map(|_| lines.color_in_game(row.place.line, row.side(lines)).name())
        })
        .done()
}

/// Returns the columns on what the reference plays at each departure.
fn reference_columns(lines: &Lines, departures: &[DepartureFromReference]) -> TableColumns {
    let kind = lines.kind();
    let rows = TableColumns::of(departures)
        .field("reference_games", |row| row.reference_games)
        .field("reference_move", |row| Some(kind.move_text(row.alternatives.first()?.mv)))
        .field("reference_move_text", |row| {
            Some(notation(lines, row.place, row.alternatives.first()?.mv))
        })
        .field("reference_move_games", |row| Some(row.alternatives.first()?.results.games))
        .field("reference_move_score", |row| {
            row.alternatives.first()?.results.score(row.side(lines))
        })
        .field("other_moves", |row| {
            moves_text(kind, row.alternatives.iter().skip(1).map(|other| other.mv))
        });
    let names = ["reference_move_gain", "reference_move_gain_low", "reference_move_gain_high"];
    with_named_gain(rows, names, |row| row.reference_gain).done()
}

fn by_position(review: &OpeningReview) -> TableColumns {
    let OpeningReview { played_lines: lines, departure_positions, .. } = review;
    let examples: Vec<_> = departure_positions.iter().map(|exit| exit.example).collect();
    let texts = |place: LineAndPly, moves: &[MoveAndResults]| {
        joined(moves.iter().map(|known| notation(lines, place, known.mv)), " ")
    };

    let moves = TableColumns::of(departure_positions)
        .field("color", |exit| side_name(lines.line_kind(), exit.side))
        .field("games", |exit| exit.places.len())
        .field("moves", |exit| texts(exit.example, &exit.played))
        .field("reference_moves", |exit| texts(exit.example, &exit.advice))
        .field("reference_move_games", |exit| exit.advice[0].results.games);
    let mut columns = line_columns(lines, &examples).beside(moves.done());
    if review.record.is_some() {
        let scores: Vec<_> = departure_positions.iter().filter_map(|exit| exit.standing).collect();
        let costs = TableColumns::of(&scores).field("cost", |own| own.cost());
        columns = columns.beside(score_columns(&scores)).beside(costs.done());
    }
    columns.beside(context_columns(lines, &examples))
}

fn notation(lines: &Lines, place: LineAndPly, mv: Move) -> String {
    Position::after(lines.until(place)).notation(mv)
}

/// Returns the column `line`, with the moves that lead to each of `places`.
fn line_columns(lines: &Lines, places: &[LineAndPly]) -> TableColumns {
    TableColumns::of(places).field("line", |&place| text_with_start(lines.until(place))).done()
}

/// Returns the opening names of `places` in chess, or their games' handicap stones in Go.
fn context_columns(lines: &Lines, places: &[LineAndPly]) -> TableColumns {
    let kind = lines.kind();
    if kind.size().is_none() {
        return name_columns(kind, places.iter().map(|&place| lines.until(place)));
    }
    let stones = |place: &LineAndPly| lines.as_played(place.line).setup_black.iter().copied();
    TableColumns::of(places).field("setup_black", |place| moves_text(kind, stones(place))).done()
}
