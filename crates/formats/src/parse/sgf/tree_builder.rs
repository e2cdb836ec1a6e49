//! The visitor that builds a Go game's tree, and fits its main line to the game's checked moves.

use moveweave_rules::notes::{GameTree, Note, TreeNode};
use moveweave_rules::{Color, GameMoves, Move, go};

use super::tree::{self, SgfVisitor, marks_a_root, places_stones};
use super::value::{point, without_blanks};
use crate::ParseFailure;
use crate::charset::TextDecoder;
use crate::limits::MAX_TREE_ITEMS;
use crate::notes::LATE_HEADERS;
use crate::notes::sgf_escapes::{printable, standard_escapes, unescape};
use crate::parse::game_start::SgfPropertyName;
use crate::parse::go_record::color_of_letter;

/// Whether a game's tags already hold the properties that its reader takes for headers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeadersInTags {
    Yes,
    No,
}

/// Returns the tree of the SGF game that `text` starts with, and whose checked moves are `play`.
pub fn build(
    text: &[u8],
    play: GameMoves<'_>,
    decoder: &TextDecoder<'_>,
    headers: HeadersInTags,
) -> Result<GameTree, ParseFailure> {
    let mut builder = SgfTreeBuilder {
        decoder,
        size: play.kind.size().unwrap_or(19),
        headers,
        tree: GameTree::default(),
        open: vec![OpenSequence::default()],
        items: 0,
    };
    tree::walk(text, 0, &mut builder);
    if builder.items > MAX_TREE_ITEMS {
        return Err(ParseFailure::too_many(0, MAX_TREE_ITEMS, "moves and annotations"));
    }

    while !builder.open.is_empty() {
        builder.close();
    }
    let mut tree = builder.tree;
    let first_move = fit_main_line(&mut tree, play, headers);
    remove_setup(&mut tree, first_move);
    Ok(tree)
}

struct SgfTreeBuilder<'a> {
    decoder: &'a TextDecoder<'a>,
    size: u8,
    headers: HeadersInTags,
    tree: GameTree,
    open: Vec<OpenSequence>,
    items: usize,
}

/// The nodes after a `(` that has not been closed.
#[derive(Clone, Copy, Default)]
struct OpenSequence {
    line: usize,
    /// The index in the line of the sequence's first node.
    start: usize,
    /// The index in the line at which the first branch began, if the sequence has branched.
    branch: Option<usize>,
    /// Whether the sequence holds nodes that follow a branch without a `(` of their own.
    is_implied: bool,
}

impl SgfTreeBuilder<'_> {
    /// Counts one more item, and returns the innermost sequence if the tree has room for it.
    fn sequence_with_room(&mut self) -> Option<OpenSequence> {
        self.items += 1;
        self.open.last().copied().filter(|_| self.items <= MAX_TREE_ITEMS)
    }

    /// Starts a branch. The first continues its line, and any other is a variation on the first.
    fn branch(&mut self, is_implied: bool) {
        let Some(OpenSequence { mut line, branch, .. }) = self.sequence_with_room() else { return };
        let mut start = self.tree.lines[line].nodes.len();
        if let Some(first) = branch {
            let variation = self.tree.add_line();
            self.tree.lines[line].nodes[first].notes.push(Note::Variation(variation));
            (line, start) = (variation, 0);
        } else if let Some(parent) = self.open.last_mut() {
            parent.branch = Some(start);
        }
        self.open.push(OpenSequence { line, start, branch: None, is_implied });
    }

    fn add_node(&mut self, node: TreeNode) {
        if self.open.last().is_some_and(|sequence| sequence.branch.is_some()) {
            self.branch(true);
        }
        if let Some(sequence) = self.sequence_with_room() {
            self.tree.lines[sequence.line].nodes.push(node);
        }
    }

    /// Returns the line and the node that a value belongs to. The node's `;` may be missing.
    fn current_node(&mut self) -> Option<(usize, &mut TreeNode)> {
        let OpenSequence { line, start, branch, .. } = *self.open.last()?;
        if branch.is_some() || self.tree.lines[line].nodes.len() == start {
            self.node();
        }
        let line = self.sequence_with_room()?.line;
        Some((line, self.tree.lines[line].nodes.last_mut()?))
    }

    /// Returns the move that a value of `B` or `W` names, if it is on the board or a pass.
    fn move_at(&self, coordinates: Option<(u8, u8)>) -> Option<Move> {
        match coordinates {
            Some((x, y)) if x.max(y) < self.size => Some(go::point(x, y)),
            None | Some((19, 19)) => Some(go::PASS),
            Some(_) => None,
        }
    }

    fn add_move(&mut self, mover: Color, mv: Move) {
        let is_in_root = self.tree.lines.len() == 1 && self.tree.lines[0].nodes.len() <= 1;
        let has_headers = is_in_root && self.headers == HeadersInTags::Yes;
        // The headers and the setup of the game leave the tree, so its first move may not share
        // them.
        let has_setup =
            |line, node: &TreeNode| line == 0 && node.notes.iter().any(Note::sets_up_stones);
        match self.current_node() {
            Some((line, node))
                if node.played.is_none() && !has_headers && !has_setup(line, node) =>
            {
                node.played = Some((mover, mv));
            }
            _ => self.add_node(TreeNode::of(mover, mv)),
        }
    }
}

impl SgfVisitor<'_> for SgfTreeBuilder<'_> {
    const READS_VARIATIONS: bool = true;

    fn open(&mut self) {
        self.branch(false);
    }

    fn close(&mut self) {
        while let Some(OpenSequence { line, start, is_implied, .. }) = self.open.pop() {
            let nodes = &mut self.tree.lines[line].nodes;
            nodes.resize(nodes.len().max(start + 1), TreeNode::default());
            if !is_implied {
                break;
            }
        }
    }

    fn plain_move(&mut self, color: Color, x: u8, y: u8, offset: usize) {
        self.node();
        let letter = if color == Color::Black { b"B" } else { b"W" };
        self.value(SgfPropertyName::read(letter), &[b'a' + x, b'a' + y], offset);
    }

    fn node(&mut self) {
        self.add_node(TreeNode::default());
    }

    fn value(&mut self, name: SgfPropertyName, written: &[u8], _: usize) {
        if name.as_bytes().is_empty() {
            return;
        }
        let letters = if places_stones(name) { without_blanks(written) } else { Vec::new() };
        if let [letter @ (b'B' | b'W')] = *name.as_bytes()
            && (point(&letters).is_some()
                || letters.is_empty()
                || letters.eq_ignore_ascii_case(b"pass"))
            && let Some(mv) = self.move_at(point(&letters))
        {
            return self.add_move(color_of_letter(letter), mv);
        }

        let is_late_header =
            self.headers == HeadersInTags::Yes && LATE_HEADERS.contains(&name.as_bytes());
        let text = self.decoder.decode(if places_stones(name) { &letters } else { written });
        let Some((line, node)) = self.current_node() else { return };
        match &*String::from_utf8_lossy(name.as_bytes()) {
            _ if is_late_header && line == 0 => {}
            // Under their own names, these would be read back as a move or as another game.
            name if matches!(name, "B" | "W") || marks_a_root(name.as_bytes()) => {
                add_value(&mut node.notes, &format!("{name}X"), standard_escapes(&text))
            }
            "C" if text.trim().is_empty() => {}
            "C" => node.notes.push(Note::Comment(printable(&unescape(text)).collect())),
            name => add_value(&mut node.notes, name, standard_escapes(&text)),
        }
    }
}

/// Adds a value to a node's property. Only the last few are searched, to bound the time.
fn add_value(notes: &mut Vec<Note>, name: &str, value: String) {
    let mut latest = notes.iter_mut().rev().take(100);
    match latest.find(|note| note.as_property().is_some_and(|(own, _)| own == name)) {
        Some(Note::Property { values, .. }) => values.push(value),
        _ => notes.push(Note::Property { name: name.into(), values: vec![value] }),
    }
}

/// Makes the moves of the main line those of `play`, and returns the index of the first of them.
///
/// Checking a game adds the passes that its record omits, and makes setup stones of the moves that
/// place a handicap. The headers before the first move are removed, if the tags have them.
fn fit_main_line(tree: &mut GameTree, play: GameMoves<'_>, headers: HeadersInTags) -> usize {
    let mut recorded = std::mem::take(&mut tree.lines[0].nodes);
    if headers == HeadersInTags::Yes {
        for node in recorded.iter_mut().take_while(|node| node.played.is_none()) {
            node.notes.retain(|note| matches!(note, Note::Variation(_)) || note.sets_up_stones());
        }
    }

    let mut reversed = Vec::with_capacity(recorded.len());
    for (index, &mv) in play.moves.iter().enumerate().rev() {
        let played = Some((play.mover(index), mv));
        let last_move = recorded.iter().rposition(|node| node.played.is_some());
        match last_move.filter(|&last| recorded[last].played == played) {
            Some(last) => reversed.extend(recorded.drain(last..).rev()),
            None => reversed.push(TreeNode { played, notes: Vec::new() }),
        }
    }

    let first_move = recorded.len();
    recorded.extend(reversed.into_iter().rev());
    tree.lines[0].nodes = recorded;
    first_move
}

/// Removes the stones that the nodes before `first_move` set up, which the game holds itself, and
/// any node that has no other notes.
///
/// A variation that branches off before some of those stones then has to take them off again.
fn remove_setup(tree: &mut GameTree, first_move: usize) {
    let mut before = Vec::from_iter(tree.lines[0].nodes.drain(..first_move));
    let mut later_stones = Vec::new();
    let mut variations = Vec::new();
    let mut remarks = Vec::new();

    while let Some(TreeNode { played, mut notes }) = before.pop() {
        later_stones.extend(played.map(|(_, mv)| go::sgf_text(mv)).filter(|it| !it.is_empty()));
        for note in notes.extract_if(.., |note| note.sets_up_stones()) {
            if let Some(("AB" | "AW", points)) = note.as_property() {
                later_stones.extend(points.iter().filter(|point| !point.is_empty()).cloned());
            }
        }
        later_stones.sort_unstable();
        later_stones.dedup();

        for note in notes.extract_if(.., |note| matches!(note, Note::Variation(_))) {
            if let Note::Variation(line) = note
                && !later_stones.is_empty()
            {
                let cleared = Note::Property { name: "AE".into(), values: later_stones.clone() };
                tree.lines[line].nodes.insert(0, TreeNode { played: None, notes: vec![cleared] });
            }
            variations.push(note);
        }
        remarks.extend((!notes.is_empty()).then_some(TreeNode { played: None, notes }));
    }

    let nodes = &mut tree.lines[0].nodes;
    if nodes.is_empty() && !variations.is_empty() {
        nodes.push(TreeNode::default());
    }
    if let Some(first) = nodes.first_mut() {
        first.notes.append(&mut variations);
    }
    nodes.splice(..0, remarks.into_iter().rev());
}
