//! A game as a tree of lines, each with its moves and their notes.

use super::{CommentPart, comment_parts};
use crate::{Color, GameKind, GameMoves, Move};

/// A game's main line and its variations. The lines lie side by side and name each other by index,
/// so nothing recurses, however deeply variations nest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameTree {
    /// The lines, of which the first is the main line.
    pub lines: Vec<AnnotatedLine>,
}

/// The main line of a game, or one of its variations.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AnnotatedLine {
    /// The notes before the first move, none of which is a variation.
    pub introduction: Vec<Note>,
    pub nodes: Vec<TreeNode>,
}

/// A move with the notes that follow it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TreeNode {
    /// The mover and the move. An SGF node may have none. A chess variation may have a
    /// [null move](crate::chess::NULL_MOVE), and a Go variation any move, legal or not.
    pub played: Option<(Color, Move)>,
    /// The notes, in the order of the record.
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// The text of a PGN comment with its commands, or of SGF's `C`.
    Comment(String),
    /// A numeric annotation glyph of PGN, such as 1 for `!`.
    Nag(u8),
    /// Any other SGF property. The values keep SGF's escapes, which tell a `:` from a separator.
    Property { name: String, values: Vec<String> },
    /// The index of a line that is played in place of this node and those after it.
    Variation(usize),
}

impl GameTree {
    /// Returns the tree of a game's moves without any note.
    pub fn of_moves(play: GameMoves<'_>) -> Self {
        let nodes =
            play.moves.iter().enumerate().map(|(index, &mv)| TreeNode::of(play.mover(index), mv));
        Self { lines: vec![AnnotatedLine { introduction: Vec::new(), nodes: nodes.collect() }] }
    }

    pub fn main_line(&self) -> &AnnotatedLine {
        &self.lines[0]
    }

    pub fn has_notes(&self) -> bool {
        self.main_line().has_notes_from(0) || !self.main_line().introduction.is_empty()
    }

    /// Adds a variation of `moves`, of which `side` plays the first, in place of a node of the main
    /// line.
    pub fn add_variation(&mut self, node: usize, side: Color, moves: &[Move]) {
        let line = self.add_line();
        let movers = [side, !side].into_iter().cycle();
        self.lines[line].nodes.extend(movers.zip(moves).map(|(side, &mv)| TreeNode::of(side, mv)));
        self.lines[0].nodes[node].notes.push(Note::Variation(line));
    }

    /// Returns the index in the main line of the node of each move.
    pub fn nodes_of_moves(&self) -> Vec<usize> {
        let nodes = self.main_line().nodes.iter().enumerate();
        nodes.filter_map(|(at, node)| node.played.map(|_| at)).collect()
    }

    /// Adds an empty line, which no node names yet, and returns its index.
    pub fn add_line(&mut self) -> usize {
        self.lines.push(AnnotatedLine::default());
        self.lines.len() - 1
    }
}

impl Default for GameTree {
    fn default() -> Self {
        Self { lines: vec![AnnotatedLine::default()] }
    }
}

impl AnnotatedLine {
    /// Returns the notes to which the next one belongs: the last node's, or else the introduction.
    pub fn last_notes(&mut self) -> &mut Vec<Note> {
        self.nodes.last_mut().map_or(&mut self.introduction, |node| &mut node.notes)
    }

    pub(super) fn has_notes_from(&self, index: usize) -> bool {
        self.nodes[index..].iter().any(|node| !node.notes.is_empty())
    }
}

impl TreeNode {
    pub fn of(mover: Color, mv: Move) -> Self {
        Self { played: Some((mover, mv)), notes: Vec::new() }
    }

    /// Returns the indices of the lines that are played in place of this node.
    pub fn variations(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.notes.iter().filter_map(|note| match note {
            Note::Variation(line) => Some(*line),
            _ => None,
        })
    }
}

impl Note {
    /// Joins the comments among some notes, without PGN's commands.
    pub fn prose(notes: &[Self], kind: GameKind) -> Option<String> {
        let comments = notes.iter().filter_map(Self::as_comment);
        let text = if kind.is_chess() {
            let parts = comments.flat_map(comment_parts).filter_map(|part| match part {
                CommentPart::Prose(text) => Some(text),
                CommentPart::Command { .. } => None,
            });
            Vec::from_iter(parts).join(" ")
        } else {
            Vec::from_iter(comments).join("\n")
        };
        Some(text).filter(|text| !text.is_empty())
    }

    pub fn as_nag(&self) -> Option<u8> {
        if let Self::Nag(nag) = self { Some(*nag) } else { None }
    }

    pub fn as_comment(&self) -> Option<&str> {
        if let Self::Comment(text) = self { Some(text) } else { None }
    }

    /// Returns the name and the escaped values of an SGF property.
    pub fn as_property(&self) -> Option<(&str, &[String])> {
        if let Self::Property { name, values } = self { Some((name, values)) } else { None }
    }

    /// Returns whether this is an SGF property that puts stones on the board or takes them off.
    pub fn sets_up_stones(&self) -> bool {
        matches!(self.as_property(), Some(("AB" | "AW" | "AE", _)))
    }

    /// Returns whether an SGF property holds a list of points, or of things at points.
    pub fn lists_points(property: &str) -> bool {
        const NAMES: [&str; 15] = [
            "AB", "AW", "AE", "CR", "MA", "SL", "SQ", "TR", "DD", "TB", "TW", "VW", "AR", "LN",
            "LB",
        ];
        NAMES.contains(&property)
    }
}
