//! Adds the notes of one tree to another tree of the same game.

use super::comment_difference::what_is_new;
use super::{AnnotatedLine, GameTree, Note, TreeNode};

/// A node of a tree, or the place after the last node of a line.
#[derive(Clone, Copy)]
struct NodeAddress {
    line: usize,
    index: usize,
}

impl GameTree {
    /// Adds every note of `other` that this tree lacks, and changes none of the main line's moves.
    ///
    /// Where the main line of `other` goes another way or goes on, and has notes there, it becomes
    /// a variation. Merging the same tree a second time changes nothing.
    pub fn merge(&mut self, other: &Self) {
        if self == other {
            return;
        }
        add_notes(&mut self.lines[0].introduction, &other.lines[0].introduction);

        let mut pending = vec![(NodeAddress { line: 0, index: 0 }, 0)];
        while let Some((at, line)) = pending.pop() {
            let first_found = pending.len();
            self.merge_line(at, other, line, &mut pending);
            pending[first_found..].reverse();
        }
    }

    /// Follows a line of `other` from `at`, and lists its variations in `pending`.
    fn merge_line(
        &mut self,
        mut at: NodeAddress,
        other: &Self,
        line: usize,
        pending: &mut Vec<(NodeAddress, usize)>,
    ) {
        let theirs = &other.lines[line];
        for (index, node) in theirs.nodes.iter().enumerate() {
            let starts_variation = line != 0 && index == 0;
            at = match self.find(at, &theirs.nodes[index..], starts_variation) {
                Some(found) => found,
                None if line == 0 && !theirs.has_notes_from(index) => return,
                None if is_remark(node) && index + 1 < theirs.nodes.len() && at.index > 0 => {
                    add_notes(&mut self.lines[at.line].nodes[at.index - 1].notes, &node.notes);
                    pending.extend(node.variations().map(|variation| (at, variation)));
                    continue;
                }
                None => self.add_node(at, node),
            };

            let own = &mut self.lines[at.line];
            if starts_variation {
                let is_first = at.index == 0 && at.line != 0;
                let notes =
                    if is_first { &mut own.introduction } else { &mut own.nodes[at.index].notes };
                add_notes(notes, &theirs.introduction);
            }
            add_notes(&mut own.nodes[at.index].notes, &node.notes);
            pending.extend(node.variations().map(|variation| (at, variation)));
            at.index += 1;
        }
    }

    /// Returns the node at `at`, or the first of one of its variations, that goes furthest along
    /// `nodes`. Of equal ones, a variation is preferred if `nodes` are a variation too.
    fn find(&self, at: NodeAddress, nodes: &[TreeNode], is_variation: bool) -> Option<NodeAddress> {
        let mut candidates = Vec::new();
        let mut places = vec![at];
        while let Some(place) = places.pop() {
            let Some(own) = self.lines[place.line].nodes.get(place.index) else { continue };
            if is_same_step(own, &nodes[0]) {
                candidates.push(place);
            } else if is_remark(own) {
                places.push(NodeAddress { index: place.index + 1, ..place });
            }
            places.extend(own.variations().rev().map(|line| NodeAddress { line, index: 0 }));
        }

        let is_along_the_line = |place: &NodeAddress| place.line == at.line;
        if !is_variation && let Some(&along) = candidates.first().filter(|it| is_along_the_line(it))
        {
            return Some(along);
        }
        candidates.into_iter().rev().max_by_key(|place| {
            let own = &self.lines[place.line].nodes[place.index..];
            let common = own.iter().zip(nodes).take_while(|(own, node)| is_same_step(own, node));
            (common.count(), !is_along_the_line(place))
        })
    }

    /// Adds the move of `node` at `at`, as a variation unless a variation ends there.
    fn add_node(&mut self, at: NodeAddress, node: &TreeNode) -> NodeAddress {
        let own = &self.lines[at.line].nodes;
        let is_at_the_end = at.index == own.len();
        let mut nodes = vec![TreeNode { played: node.played, notes: Vec::new() }];
        if is_at_the_end && (at.line != 0 || is_remark(node)) {
            self.lines[at.line].nodes.append(&mut nodes);
            return at;
        }

        // Moves after the end of the game can only be a variation that repeats the last move.
        let last_move = own.iter().rposition(|own| own.played.is_some());
        let replaced = if is_at_the_end { last_move } else { Some(at.index) };
        let Some(replaced) = replaced else {
            self.lines[0].nodes.push(TreeNode::default());
            return self.add_node(at, node);
        };
        if is_at_the_end {
            let repeated = TreeNode { played: own[replaced].played, notes: Vec::new() };
            nodes.insert(0, repeated);
            let repeats = |&line: &usize| {
                let start = self.lines[line].nodes.get(..2);
                start.is_some_and(|start| {
                    start[0].played == nodes[0].played && start[1].played == node.played
                })
            };
            if let Some(line) = own[replaced].variations().find(repeats) {
                return NodeAddress { line, index: 1 };
            }
        }

        let added = NodeAddress { line: self.lines.len(), index: nodes.len() - 1 };
        self.lines.push(AnnotatedLine { introduction: Vec::new(), nodes });
        self.lines[at.line].nodes[replaced].notes.push(Note::Variation(added.line));
        added
    }
}

/// Returns whether an SGF node leaves the board as it is.
fn is_remark(node: &TreeNode) -> bool {
    node.played.is_none() && !node.notes.iter().any(Note::sets_up_stones)
}

fn is_same_step(one: &TreeNode, other: &TreeNode) -> bool {
    let [ours, theirs] = [one, other].map(|it| it.notes.iter().filter(|it| it.sets_up_stones()));
    one.played == other.played && ours.eq(theirs)
}

/// Adds those of `more` that `notes` lack, except for variations.
fn add_notes(notes: &mut Vec<Note>, more: &[Note]) {
    for note in more {
        match note {
            Note::Variation(_) => {}
            _ if notes.contains(note) => {}
            Note::Nag(_) => notes.insert(before_variations(notes), note.clone()),
            Note::Comment(text) => {
                let new = what_is_new(text, notes.iter().filter_map(Note::as_comment));
                new.into_iter()
                    .for_each(|new| notes.insert(before_variations(notes), Note::Comment(new)));
            }
            Note::Property { name, values } => add_property(notes, name, values),
        }
    }
}

fn before_variations(notes: &[Note]) -> usize {
    notes.iter().position(|note| matches!(note, Note::Variation(_))).unwrap_or(notes.len())
}

/// Adds values to a list of points. Another property has room for one value, so a second one goes
/// under its name with an `X`.
fn add_property(notes: &mut Vec<Note>, name: &str, more: &[String]) {
    let index_of = |notes: &[Note], name: &str| {
        notes.iter().position(|note| note.as_property().is_some_and(|(own, _)| own == name))
    };
    let takes_more = Note::lists_points(name) || name.ends_with('X');
    let name = if takes_more || index_of(notes, name).is_none() {
        name.into()
    } else {
        format!("{name}X")
    };

    match index_of(notes, &name).map(|index| &mut notes[index]) {
        Some(Note::Property { values, .. }) => {
            let new = Vec::from_iter(more.iter().filter(|it| !values.contains(it)).cloned());
            values.extend(new);
        }
        _ => notes.insert(before_variations(notes), Note::Property { name, values: more.to_vec() }),
    }
}
