//! The note that names the engine's move, with its value and that of the move played.
//!
//! In PGN it is `[%best g1f3,0.41,-0.35]`, and in SGF `BEST[pd][55.1:1.3][48.2:-0.5]`. The values
//! are written as those of `%eval`, or of `SBKV` and `SBKS`. A last field `marked` says that the
//! move's mark, such as `?`, was added with this note.

use moveweave_rules::notes::{
    CommentPart, Evaluation, GameNotes, JudgedMove, MoveMeasure, Note, comment_parts,
};
use moveweave_rules::{Color, GameKind, GameMoves, Move, Position, go};

use super::chess_numbers::eval_command;
use crate::parse::notes_of_moves;

pub(super) const PGN_COMMAND: &str = "best";
pub(super) const SGF_PROPERTY: &str = "BEST";
const MARKED: &str = "marked";

/// Judges each move of a game by its notes. A move is judged by its note on the engine's move, or
/// else by the evaluations before and after it. The list is empty if the game has neither.
pub fn judged_moves(play: GameMoves<'_>, notes: &GameNotes) -> Vec<Option<JudgedMove>> {
    let marker = if play.kind.is_chess() { "[%best " } else { "BEST[" };
    let names_best = notes.movetext.as_ref().is_some_and(|text| text.contains(marker));
    if !names_best && !notes.measurements.has_evaluations() {
        return Vec::new();
    }
    let by_evaluations = |index| notes.measurements.judged_move(play, index);
    let mut all = Vec::from_iter((0..play.moves.len()).map(by_evaluations));
    if names_best {
        let by_move = notes_of_moves(play, notes);
        Position::replay(play, |position, _| {
            let stated = by_move.get(position.ply()).and_then(|notes| read(notes, position));
            all[position.ply()] = stated.or(all[position.ply()]);
        });
    }
    all
}

/// Reads the note among those on a move from `position`, unless it names an illegal move.
pub(super) fn read(notes: &[Note], position: &Position) -> Option<JudgedMove> {
    let (kind, side) = (position.kind(), position.to_move());
    let (best, best_value, played_value) = match kind.size() {
        None => read_pgn(notes, kind, side)?,
        Some(size) => read_sgf(notes, size)?,
    };
    position.is_legal(best).then_some(JudgedMove {
        side,
        best: Some(best),
        best_value,
        played_value,
    })
}

/// Returns the fields of the note among those on a move, or none if the move lacks it.
fn fields(notes: &[Note]) -> Vec<&str> {
    let mut parts = notes.iter().filter_map(Note::as_comment).flat_map(comment_parts);
    let of_pgn = parts.find_map(|part| match part {
        CommentPart::Command { name: PGN_COMMAND, argument } => {
            Some(argument.split(',').map(str::trim).collect())
        }
        _ => None,
    });
    let of_sgf = notes.iter().filter_map(Note::as_property).find(|(name, _)| *name == SGF_PROPERTY);
    of_sgf
        .map(|(_, values)| values.iter().map(String::as_str).collect())
        .or(of_pgn)
        .unwrap_or_default()
}

/// Returns whether a move's mark was added together with its note.
pub(super) fn has_added_mark(notes: &[Note]) -> bool {
    fields(notes).get(3) == Some(&MARKED)
}

fn read_pgn(notes: &[Note], kind: GameKind, side: Color) -> Option<(Move, Evaluation, Evaluation)> {
    let mut fields = fields(notes).into_iter();
    let best = kind.parse_move(fields.next()?)?;
    let mut value = || match eval_command(fields.next()?)? {
        (MoveMeasure::EvalMate, 0.0) => Some(Evaluation::Mate { winner: side, moves: 0 }),
        (MoveMeasure::EvalMate, moves) => Some(Evaluation::mate_in(moves as i32)),
        (_, centipawns) => Some(Evaluation::Centipawns(centipawns.round() as i32)),
    };
    Some((best, value()?, value()?))
}

fn read_sgf(notes: &[Note], size: u8) -> Option<(Move, Evaluation, Evaluation)> {
    let [point, best, played, ..] = fields(notes)[..] else { return None };
    let point = match *point.as_bytes() {
        [] => go::PASS,
        [x, y] if [x, y].iter().all(|line| (b'a'..b'a' + size).contains(line)) => {
            go::point(x - b'a', y - b'a')
        }
        _ => return None,
    };
    let value = |text: &str| {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let (percent, lead) = text.split_once(':')?;
        let rate = number(percent).map(|it| it / 100.0).filter(|it| (0.0..=1.0).contains(it));
        Some(Evaluation::Go { black_win_rate: rate, black_lead: number(lead) })
    };
    Some((point, value(best)?, value(played)?))
}

/// Returns an evaluation as `0.35` or `#-4`, or in Go as Black's percentage and lead: `55.1:1.3`.
pub(super) fn value_text(value: Evaluation) -> String {
    match value {
        Evaluation::Centipawns(white) => format!("{:.2}", f64::from(white) / 100.0),
        Evaluation::Mate { winner: Color::Black, moves: moves @ 1.. } => format!("#-{moves}"),
        Evaluation::Mate { moves, .. } => format!("#{moves}"),
        Evaluation::Go { black_win_rate, black_lead } => {
            let numbers = [black_win_rate.map(|rate| 100.0 * rate), black_lead];
            numbers.map(|number| number.map(|it| format!("{it:.2}")).unwrap_or_default()).join(":")
        }
    }
}

/// Returns the note on a judged move: a comment with one command in chess, and a property in Go.
pub(super) fn note(kind: GameKind, best: Move, judged: &JudgedMove, adds_mark: bool) -> Note {
    let best = if kind.is_chess() { kind.move_text(best) } else { go::sgf_text(best) };
    let mut values = vec![best, value_text(judged.best_value), value_text(judged.played_value)];
    values.extend(adds_mark.then(|| MARKED.into()));
    match kind.is_chess() {
        true => Note::Comment(format!("[%{PGN_COMMAND} {}]", values.join(","))),
        false => Note::Property { name: SGF_PROPERTY.into(), values },
    }
}
