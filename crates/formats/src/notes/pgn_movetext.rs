//! Writes a chess game's tree as standard PGN movetext, without a result.

use std::fmt::Write;

use moveweave_rules::chess::{Board, NULL_MOVE};
use moveweave_rules::notes::{GameTree, Note, TreeNode};
use moveweave_rules::{Color, GameMoves, Move, Position};

/// A board with the number of the move that is to be played on it.
#[derive(Clone, Copy)]
struct NumberedBoard {
    board: Board,
    move_number: usize,
}

/// What is left to write of a line.
struct OpenLine<'a> {
    nodes: &'a [TreeNode],
    /// The rest of the notes on the last move that was written.
    notes: &'a [Note],
    /// The position before that move, from which its variations start.
    before: NumberedBoard,
    after: NumberedBoard,
}

pub fn write(tree: &GameTree, play: GameMoves<'_>) -> String {
    let open_line = |index: usize, start| {
        let line = &tree.lines[index];
        OpenLine { nodes: &line.nodes, notes: &line.introduction, before: start, after: start }
    };
    let board = *Position::before(play).chess_board();
    let mut open = vec![open_line(0, NumberedBoard { board, move_number: play.move_number(0) })];
    let mut text = String::with_capacity(10 * play.moves.len());
    let mut needs_number = true;

    while let Some(line) = open.last_mut() {
        if let Some(note) = line.notes.split_off_first() {
            match note {
                Note::Nag(nag) => _ = write!(text, "${nag} "),
                Note::Comment(comment) => push_comment(&mut text, comment),
                Note::Variation(index) => {
                    text.push('(');
                    let variation = open_line(*index, line.before);
                    open.push(variation);
                }
                Note::Property { .. } => {}
            }
            needs_number |= !matches!(note, Note::Nag(_));
        } else if let Some(node) = line.nodes.split_off_first() {
            line.notes = &node.notes;
            line.before = line.after;
            if let Some((_, mv)) = node.played {
                line.after.push_move(&mut text, mv, std::mem::take(&mut needs_number));
            }
        } else {
            open.pop();
            text.truncate(text.trim_end_matches(' ').len());
            text += if open.is_empty() { "" } else { ") " };
            needs_number = true;
        }
    }

    text
}

impl NumberedBoard {
    /// Writes a move and plays it.
    fn push_move(&mut self, text: &mut String, mv: Move, needs_number: bool) {
        let is_white = self.board.to_move() == Color::White;
        if is_white || needs_number {
            _ = write!(text, "{}{} ", self.move_number, if is_white { "." } else { "..." });
        }
        self.move_number += usize::from(!is_white);

        if mv == NULL_MOVE {
            *text += "--";
            self.board.pass_turn();
        } else {
            *text += &self.board.san(mv);
            self.board.replay(mv);
        }
        text.push(' ');
    }
}

/// Writes a comment in braces or, since PGN cannot escape a `}`, one that has any after a `;`.
fn push_comment(text: &mut String, comment: &str) {
    if comment.contains('}') {
        comment.lines().for_each(|line| _ = writeln!(text, "; {line}"));
    } else {
        // Readers take one space inside each brace for padding, which Lichess gives its commands.
        let is_padded = comment.starts_with([' ', '[']) || comment.ends_with(' ');
        let padding = if is_padded { " " } else { "" };
        _ = write!(text, "{{{padding}{comment}{padding}}} ");
    }
}
