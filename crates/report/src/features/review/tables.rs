//! The tables of a player's review.

use moveweave_formats::table::{Table, TableColumns};
use moveweave_numerics::Proportion;
use moveweave_review::{
    ClockUse, Habit, PlayerReview, RepeatedMove, RepertoireCheck, TIME_LEFT_BANDS,
};
use moveweave_rules::chess::BoardWithCounters;
use moveweave_rules::{GameKind, GameMoves, Move, Position};

use super::advice::continuation_text;
use crate::columns::{game_columns, name_columns};
use crate::lines::{kind_name, side_name};
use crate::words::{joined, moves_text, text_with_start};

pub(super) fn all(review: &PlayerReview) -> Vec<Table> {
    let kind = review.selection.kind();
    let mut tables = vec![Table::ready("habits", habits(kind, &review.habits))];
    tables.push(Table::ready("costly_moves", costly_moves(review)));
    tables.extend(review.repertoire.iter().flat_map(|check| of_repertoire(kind, check)));
    tables.extend(of_clock(&review.clock));
    tables
}

fn fen(play: GameMoves<'_>) -> Option<String> {
    BoardWithCounters::after(play).map(|board| board.fen())
}

fn notation(play: GameMoves<'_>, mv: Move) -> String {
    Position::after(play).notation(mv)
}

/// Returns the columns on the position, the move and its games, around a table's `own` columns.
fn repeated_columns(kind: GameKind, rows: &[&RepeatedMove], own: TableColumns) -> TableColumns {
    let first = TableColumns::of(rows)
        .field("line", |it| text_with_start(it.before()))
        .field("fen", |it| fen(it.before()))
        .field("move", |it| kind.move_text(it.played()))
        .field("move_text", |it| notation(it.before(), it.played()))
        .field("games", |it| it.games());
    let mut last = TableColumns::of(rows)
        .field("reference_share", |it| Some(it.reference?.same_move.value()))
        .field("reference_games", |it| Some(it.reference?.same_move.of))
        .field("position_games", |it| it.chances)
        .field("ply", |it| it.example.ply + 1)
        .field("side", |it| side_name(it.lines.line_kind(), it.side()))
        .field("kind", |it| kind_name(it.lines.line_kind()));
    if !kind.is_chess() {
        last = last
            .field("setup_black", |it| moves_text(kind, it.before().setup_black.iter().copied()));
    }
    let names = name_columns(kind, rows.iter().map(|it| it.before()));
    first.done().beside(own).beside(last.done()).beside(names)
}

fn habits(kind: GameKind, habits: &[Habit]) -> TableColumns {
    let best = |habit: &Habit| habit.better_line().first().copied();
    let own = TableColumns::of(habits)
        .field("best_move", |it| Some(kind.move_text(best(it)?)))
        .field("best_move_text", |it| Some(notation(it.repeated.before(), best(it)?)))
        .field("best_line", |it| {
            best(it).map(|_| continuation_text(it.repeated.before(), &it.better_line()))
        })
        .field("loss", |it| it.verdict.as_ref()?.loss.chance)
        .field("loss_points", |it| it.verdict.as_ref()?.loss.points)
        .field("cost", Habit::cost)
        .field("evidence", |it| match it.verdict.as_ref().map(|verdict| verdict.nodes) {
            Some(Some(_)) => "engine",
            Some(None) => "records",
            None => "reference",
        })
        .field("nodes", |it| it.verdict.as_ref()?.nodes);
    repeated_columns(kind, &Vec::from_iter(habits.iter().map(|it| &it.repeated)), own.done())
}

fn costly_moves(review: &PlayerReview) -> TableColumns {
    let (selection, rows) = (&review.selection, review.judged.costly());
    let kind = selection.kind();
    let own = TableColumns::of(&rows)
        .field("ply", |(mv, _)| mv.index + 1)
        .field("side", |(_, judged)| judged.side.name())
        .field("fen", |(mv, _)| fen(selection.play(mv.game).until(mv.index)))
        .field("move", |(mv, _)| kind.move_text(selection.play(mv.game).moves[mv.index]))
        .field("best_move", |(_, judged)| Some(kind.move_text(judged.best?)))
        .field("loss", |(_, judged)| judged.loss())
        .field("loss_points", |(_, judged)| judged.loss_in_points());
    game_columns(selection, &Vec::from_iter(rows.iter().map(|(mv, _)| mv.game))).beside(own.done())
}

fn of_repertoire(kind: GameKind, check: &RepertoireCheck) -> [Table; 3] {
    let prepared = TableColumns::of(&check.lapses)
        .field("prepared", |it| moves_text(kind, it.prepared.iter().copied()))
        .field("prepared_text", |it| {
            joined(it.prepared.iter().map(|&mv| notation(it.repeated.before(), mv)), " ")
        });
    let lapses = Vec::from_iter(check.lapses.iter().map(|lapse| &lapse.repeated));
    let coverage = TableColumns::default()
        .with("ply", 1..=check.coverage.len())
        .with("coverage", check.coverage.iter().copied());
    [
        Table::ready("lapses", repeated_columns(kind, &lapses, prepared.done())),
        Table::ready(
            "gaps",
            repeated_columns(kind, &Vec::from_iter(&check.gaps), TableColumns::default()),
        ),
        Table::ready("coverage", coverage),
    ]
}

fn of_clock(clock: &ClockUse) -> [Table; 3] {
    let speeds = Vec::from_iter(&clock.by_speed);
    let results = TableColumns::of(&speeds)
        .field("speed", |(speed, _)| speed.map(|it| it.name()))
        .field("games", |(_, it)| it.games)
        .field("losses", |(_, it)| it.losses.of)
        .field("losses_on_time", |(_, it)| it.losses.count)
        .field("wins", |(_, it)| it.wins.of)
        .field("wins_on_time", |(_, it)| it.wins.count);

    let moves = Vec::from_iter(clock.own.iter().enumerate().filter(|(_, own)| own.games > 0));
    let by_move = TableColumns::of(&moves)
        .field("own_move", |(index, _)| index + 1)
        .field("games", |(_, own)| own.games)
        .field("time_left", |(_, own)| own.time_left())
        .field("seconds_spent", |(_, own)| own.seconds_spent())
        .field("opponent_time_left", |&(index, _)| Some(clock.opponents.get(index)?.time_left()))
        .field("opponent_seconds_spent", |&(index, _)| clock.opponents.get(index)?.seconds_spent());

    let bands: Vec<(f64, Proportion)> =
        TIME_LEFT_BANDS.into_iter().zip(clock.costly_moves).collect();
    let by_time_left = TableColumns::of(&bands)
        .field("least_time_left", |&(least, _)| least)
        .field("moves", |(_, band)| band.of)
        .field("costly_moves", |(_, band)| band.count);
    [
        Table::ready("clock", results.done()),
        Table::ready("clock_by_move", by_move.done()),
        Table::ready("costly_moves_by_time_left", by_time_left.done()),
    ]
}
