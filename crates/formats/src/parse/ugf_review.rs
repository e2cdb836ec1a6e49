//! Reads the review in a UGI file: a second list of the moves with variations, and its comments.

use foldhash::HashMap;
use moveweave_rules::notes::{GameTree, Note, TreeNode};
use moveweave_rules::{Color, Game, go};

use super::scan::parse_number;
use crate::charset::TextDecoder;
use crate::limits::MAX_TREE_ITEMS;
use crate::notes;

/// Returns the tree of the lines `NODE,id,colour,x,y`, or `None` if there are too many. A block
/// from `VARIATION` to `VARIATIONEND` is played in place of the node after it.
pub fn tree(
    nodes: &[(usize, &[u8])],
    comments: &[(usize, &[u8])],
    decoder: &TextDecoder<'_>,
    size: u8,
    rows_from_bottom: bool,
) -> Option<GameTree> {
    if nodes.len() + comments.len() > MAX_TREE_ITEMS {
        return None;
    }
    let mut comments = comments_by_node(comments, decoder);
    let mut tree = GameTree::default();
    // Each open line has the variations that wait for its next node.
    let mut open = vec![(0, Vec::new())];

    for (_, line) in nodes {
        let fields = Vec::from_iter(line.split(|&byte| byte == b',').take(5));
        match fields[..] {
            [b"VARIATION", ..] => open.push((tree.add_line(), Vec::new())),
            [b"VARIATIONEND", ..] if open.len() > 1 => close(&mut tree, &mut open),
            [b"NODE", id, color, x, y] => {
                let mover = [Color::Black, Color::White]
                    .get(parse_number::<usize>(color).unwrap_or(0).wrapping_sub(1));
                let [x, y] = [x, y].map(|it| parse_number(it).filter(|it| (1..=size).contains(it)));
                let row = y.map(|y| if rows_from_bottom { size - y } else { y - 1 });
                let mv = x.zip(row).map_or(go::PASS, |(x, row)| go::point(x - 1, row));

                let (line, waiting) = open.last_mut()?;
                let mut notes = Vec::from_iter(comments.remove(id).map(Note::Comment));
                if let Some(&mover) = mover {
                    notes.append(waiting);
                    tree.lines[*line].nodes.push(TreeNode { played: Some((mover, mv)), notes });
                } else {
                    tree.lines[*line].last_notes().append(&mut notes);
                }
            }
            _ => {}
        }
    }

    while !open.is_empty() {
        close(&mut tree, &mut open);
    }
    let mut without_node = Vec::from_iter(comments);
    without_node.sort();
    tree.lines[0]
        .last_notes()
        .extend(without_node.into_iter().map(|(_, text)| Note::Comment(text)));
    Some(tree)
}

/// Ends the innermost line. Variations after its last move get an empty node to hang on.
fn close(tree: &mut GameTree, open: &mut Vec<(usize, Vec<Note>)>) {
    let Some((index, waiting)) = open.pop() else { return };
    let line = &mut tree.lines[index];
    if !waiting.is_empty() {
        line.nodes.push(TreeNode { played: None, notes: waiting });
    }
    // SGF has no place for notes before a line but a node of their own.
    if !line.introduction.is_empty() {
        line.nodes
            .insert(0, TreeNode { played: None, notes: std::mem::take(&mut line.introduction) });
    }
    if let Some((_, waiting)) = open.last_mut().filter(|_| !line.nodes.is_empty()) {
        waiting.push(Note::Variation(index));
    }
}

/// Returns the text after each line `.Comment,id`, by the node's id.
fn comments_by_node<'a>(
    lines: &[(usize, &'a [u8])],
    decoder: &TextDecoder<'_>,
) -> HashMap<&'a [u8], String> {
    let mut comments = HashMap::<_, String>::default();
    let mut id = &b""[..];
    for &(_, line) in lines {
        if let Some(next) = line.strip_prefix(b".Comment,") {
            id = next;
        } else {
            let text = comments.entry(id).or_default();
            text.extend([if text.is_empty() { "" } else { "\n" }, &decoder.decode(line)]);
        }
    }
    comments
}

/// Gives a game the notes of its review. Where the two lists of moves differ, the game's count.
pub fn add_to(game: &mut Game, review: GameTree) {
    let mut tree = GameTree::of_moves(game.play());
    if review.main_line().nodes.first().is_some_and(|node| node.played.is_none()) {
        tree.lines[0].nodes.insert(0, TreeNode::default());
    }
    tree.merge(&review);
    game.notes = notes::of_tree(&tree, game.play());
}
