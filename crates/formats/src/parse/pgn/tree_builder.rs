//! The visitor that builds a chess game's tree.

use moveweave_rules::notes::{GameTree, Note, TreeNode};
use moveweave_rules::{Color, Move};

use super::boundary::comment_end;
use super::visitor::MovetextVisitor;
use crate::ParseFailure;
use crate::charset::{TextDecoder, with_line_feeds};
use crate::limits::MAX_TREE_ITEMS;

pub struct PgnTreeBuilder<'a> {
    decoder: TextDecoder<'a>,
    tree: GameTree,
    /// The indices of the variations that are open.
    open: Vec<usize>,
    items: usize,
}

impl<'a> PgnTreeBuilder<'a> {
    pub fn new(decoder: TextDecoder<'a>) -> Self {
        Self { decoder, tree: GameTree::default(), open: Vec::new(), items: 0 }
    }

    /// Returns the tree, or fails at `offset` if it has grown too large.
    pub fn finish(self, offset: usize) -> Result<GameTree, ParseFailure> {
        if self.items > MAX_TREE_ITEMS {
            return Err(ParseFailure::too_many(offset, MAX_TREE_ITEMS, "moves and annotations"));
        }
        Ok(self.tree)
    }

    /// Counts one more item, and returns whether the tree has room for it.
    fn has_room(&mut self) -> bool {
        self.items += 1;
        self.items <= MAX_TREE_ITEMS
    }

    fn add(&mut self, note: Note) {
        if self.has_room() {
            self.tree.lines[self.open.last().copied().unwrap_or(0)].last_notes().push(note);
        }
    }

    /// Adds a comment unless it is blank. Control characters become spaces, as a terminal that
    /// shows the game would obey them.
    fn add_comment(&mut self, text: &str) {
        let is_harmful = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
        let mut text = with_line_feeds(text).replace(is_harmful, " ");
        // A line that starts with a tag and is followed by a `{` would be read back as a new game.
        if text.contains('{') && comment_end(format!("{{{text}}}").as_bytes(), 0).is_err() {
            text = text.replace('{', "(");
        }
        // One space inside each brace is padding, and any others are the author's.
        let text = text.strip_prefix(' ').unwrap_or(&text);
        if !text.trim().is_empty() {
            self.add(Note::Comment(text.strip_suffix(' ').unwrap_or(text).into()));
        }
    }
}

impl MovetextVisitor for PgnTreeBuilder<'_> {
    fn played(&mut self, mover: Color, mv: Move) {
        if self.has_room() {
            self.tree.lines[self.open.last().copied().unwrap_or(0)]
                .nodes
                .push(TreeNode::of(mover, mv));
        }
    }

    fn comment(&mut self, text: &[u8]) {
        self.add_comment(&self.decoder.decode(text));
    }

    fn remark(&mut self, text: &[u8]) {
        self.add_comment(&self.decoder.decode(text).trim().replace('{', "(").replace('}', ")"));
    }

    fn nag(&mut self, nag: u8) {
        self.add(Note::Nag(nag));
    }

    fn begin_variation(&mut self) -> bool {
        let has_room = self.has_room();
        if has_room {
            self.open.push(self.tree.add_line());
        }
        has_room
    }

    /// Gives the variation to its move. One without a legal move is only a comment in brackets.
    fn end_variation(&mut self) {
        let Some(line) = self.open.pop() else { return };
        if !self.tree.lines[line].nodes.is_empty() {
            return self.add(Note::Variation(line));
        }

        let notes = self.tree.lines.drain(line..).flat_map(|line| line.introduction);
        let words = Vec::from_iter(notes.map(|note| match note {
            Note::Nag(nag) => format!("${nag}"),
            other => other.as_comment().unwrap_or_default().replace('}', ")"),
        }));
        if !words.is_empty() {
            self.add(Note::Comment(format!("({})", words.join(" "))));
        }
    }
}
