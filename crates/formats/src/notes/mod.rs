//! Turns a game's tree into the movetext and the numbers that a game holds, and back into text.

mod best_move;
mod chess_numbers;
mod engine_notes;
mod go_numbers;
mod marks;
mod pgn_movetext;
pub(crate) mod sgf_escapes;
mod sgf_nodes;
mod time_spent;

use std::borrow::Cow;

use moveweave_rules::notes::MoveMeasure::{self, EvalCp, EvalMate};
use moveweave_rules::notes::{
    AnnotatedLine, GameNotes, GameTree, MoveMeasurements, Note, TreeNode,
};
use moveweave_rules::{AnnotationLevel, Game, GameKind, GameMoves};

pub use self::best_move::judged_moves;
pub(crate) use self::chess_numbers::standard_clock;
pub use self::engine_notes::{
    EarlierEvaluations, EngineVerdict, add_verdicts, judgement_mark, recorded_best_line,
};
pub use self::marks::{BoardMark, MarkShape, marks, setup_stones};
pub(crate) use self::marks::{is_root_note, turned_values};
pub use self::sgf_escapes::unescape as unescape_sgf;
pub(crate) use self::sgf_nodes::LATE_HEADERS;
pub use self::time_spent::time_spent;

/// Returns the notes of `tree`, whose main line has the moves of `play`, or `None` if it has none.
pub fn of_tree(tree: &GameTree, play: GameMoves<'_>) -> Option<Box<GameNotes>> {
    if !tree.has_notes() {
        return None;
    }
    let measurements = measure(tree.main_line(), play.kind);
    let is_only_numbers = tree.lines.len() == 1
        && tree.main_line().nodes.iter().all(|node| node.notes.len() <= 4)
        && tree_of_numbers(&measurements, play) == *tree;

    let movetext = (!is_only_numbers).then(|| write(tree, play));
    Some(GameNotes { movetext, measurements }.into())
}

/// Returns a game's moves with all their notes, or `None` if it has no notes.
pub fn movetext(game: &Game) -> Option<Cow<'_, str>> {
    let GameNotes { movetext, measurements } = game.notes.as_deref()?;
    let written = || write(&tree_of_numbers(measurements, game.play()), game.play()).into();
    Some(movetext.as_ref().map_or_else(written, Cow::from))
}

/// Gives a game one comment in place of any other notes, to keep a text that cannot be read. The
/// game is marked as annotated even if `keeps_notes` is false.
pub(crate) fn add_as_last_comment(game: &mut Game, text: &str, keeps_notes: bool) {
    game.identity.annotation = AnnotationLevel::Written;
    if !keeps_notes {
        return;
    }

    let mut tree = GameTree::of_moves(game.play());
    let mut text = String::from_iter(sgf_escapes::printable(text.trim()));
    if game.kind.is_chess() {
        text = text.replace('{', "(").replace('}', ")");
    } else if game.moves.is_empty() {
        tree.lines[0].nodes.push(TreeNode::default());
    }
    tree.lines[0].last_notes().push(Note::Comment(text));
    game.notes = of_tree(&tree, game.play());
}

/// Returns the clocks and evaluations that the notes of a line give for each of its moves.
pub fn measure(line: &AnnotatedLine, kind: GameKind) -> MoveMeasurements {
    let mut measurements = MoveMeasurements::default();
    let moves = line.nodes.iter().filter_map(|node| Some((node.played?.0, &node.notes)));
    for (index, (mover, notes)) in moves.enumerate() {
        if kind.is_chess() {
            for comment in notes.iter().filter_map(Note::as_comment) {
                // A move has one evaluation, in centipawns or as a mate.
                let add = &mut |measure: MoveMeasure, value| {
                    let is_judged =
                        [EvalCp, EvalMate].iter().any(|&it| measurements.get(it, index).is_some());
                    if !(is_judged && measure.is_whole()) {
                        measurements.add(measure, index, value);
                    }
                };
                chess_numbers::read(comment, mover, add);
            }
        } else {
            go_numbers::read(notes, mover, index, &mut measurements);
        }
    }
    measurements
}

/// Returns the tree whose only notes are these numbers, in the form that servers write.
pub(crate) fn tree_of_numbers(measurements: &MoveMeasurements, play: GameMoves<'_>) -> GameTree {
    let mut tree = GameTree::of_moves(play);
    for (index, node) in tree.lines[0].nodes.iter_mut().enumerate() {
        let value = |measure| measurements.get(measure, index);
        node.notes = match play.kind.is_chess() {
            true => Vec::from_iter(chess_numbers::comment(value).map(Note::Comment)),
            false => go_numbers::properties(play.mover(index), value),
        };
    }
    tree
}

/// Writes a tree on one line, apart from the line breaks in its comments.
pub(crate) fn write(tree: &GameTree, play: GameMoves<'_>) -> String {
    if play.kind.is_chess() { pgn_movetext::write(tree, play) } else { sgf_nodes::write(tree) }
}
