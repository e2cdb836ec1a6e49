//! The tables of where games leave a reference.

use std::sync::Arc;

use moveweave_formats::table::{Columns, Table};
use moveweave_openings::{Departure, LinePly, Lines, MoveResults, OpeningReview};
use moveweave_rules::{Move, Position};

use super::repertoire_tables::standing_columns;
use super::{context_columns, line_columns};
use crate::columns::{corner_columns, game_columns};
use crate::features::tree::tables::moves_text;
use crate::gains::with_named_gain;
use crate::lines::side_name;

pub(super) fn all(review: &Arc<OpeningReview>) -> [Table; 2] {
    let shared = review.clone();
    [
        Table::lazy("departures", move || by_game(&shared)),
        Table::ready("departure_positions", by_position(review)),
    ]
}

fn by_game(review: &OpeningReview) -> Columns {
    let plays = &review.plays;
    let departures = review.departures.as_deref().unwrap_or_default();
    let places: Vec<_> = departures.iter().map(|row| row.place).collect();
    let games: Vec<_> = places.iter().map(|place| plays.game(place.line)).collect();
    let depths =
        Columns::of(departures).field("depth", |row| row.leaving_move.map(|_| row.place.ply + 1));

    let mut columns = game_columns(&plays.selection, &games)
        .beside(depths.done())
        .beside(line_columns(plays, &places))
        .beside(leaving_columns(plays, departures))
        .beside(reference_columns(plays, departures))
        .beside(context_columns(plays, &places));
    if plays.are_corners() {
        let lines = plays;
        let moves = places.iter().map(|place| (place.line, place.ply.into()));
        columns = columns.beside(corner_columns(lines, moves));
    }
    let Some(record) = &review.record else { return columns };
    columns
        .beside(Columns::of(departures).field("by_player", |row| row.is_by(plays, record)).done())
}

fn leaving_columns(plays: &Lines, departures: &[Departure]) -> Columns {
    Columns::of(departures)
        .field("move", |row| row.leaving_move.map(|mv| plays.kind().move_text(mv)))
        .field("move_text", |row| row.leaving_move.map(|mv| notation(plays, row.place, mv)))
        .field("color", |row| {
            row.leaving_move.map(|_| plays.color_in_game(row.place.line, row.side(plays)).name())
        })
        .done()
}

/// What the reference plays there.
fn reference_columns(plays: &Lines, departures: &[Departure]) -> Columns {
    let kind = plays.kind();
    let rows = Columns::of(departures)
        .field("reference_games", |row| row.reference_games)
        .field("reference_move", |row| Some(kind.move_text(row.alternatives.first()?.mv)))
        .field("reference_move_text", |row| {
            Some(notation(plays, row.place, row.alternatives.first()?.mv))
        })
        .field("reference_move_games", |row| Some(row.alternatives.first()?.results.games))
        .field("reference_move_score", |row| {
            row.alternatives.first()?.results.score(row.side(plays))
        })
        .field("other_moves", |row| {
            moves_text(kind, row.alternatives.iter().skip(1).map(|other| other.mv))
        });
    let names = ["reference_move_gain", "reference_move_gain_low", "reference_move_gain_high"];
    with_named_gain(rows, names, |row| row.reference_gain).done()
}

fn by_position(review: &OpeningReview) -> Columns {
    let OpeningReview { plays, exits, .. } = review;
    let examples: Vec<_> = exits.iter().map(|exit| exit.example).collect();
    let texts = |place: LinePly, moves: &[MoveResults]| {
        Vec::from_iter(moves.iter().map(|known| notation(plays, place, known.mv))).join(" ")
    };

    let moves = Columns::of(exits)
        .field("color", |exit| side_name(plays.line_kind(), exit.side))
        .field("games", |exit| exit.places.len())
        .field("moves", |exit| texts(exit.example, &exit.played))
        .field("reference_moves", |exit| texts(exit.example, &exit.advice))
        .field("reference_move_games", |exit| exit.advice[0].results.games);
    let mut columns = line_columns(plays, &examples).beside(moves.done());
    if review.record.is_some() {
        let standings: Vec<_> = exits.iter().filter_map(|exit| exit.standing).collect();
        let costs = Columns::of(&standings).field("cost", |own| own.cost());
        columns = columns.beside(standing_columns(&standings)).beside(costs.done());
    }
    columns.beside(context_columns(plays, &examples))
}

fn notation(plays: &Lines, place: LinePly, mv: Move) -> String {
    Position::after(plays.until(place)).notation(mv)
}
