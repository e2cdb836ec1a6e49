//! Writes a Go game's tree as the SGF nodes that follow its root.

use moveweave_rules::notes::{GameTree, Note, TreeNode};
use moveweave_rules::{Color, go};

use super::sgf_escapes::escaped;

/// The header properties that some programs write after the first move.
pub const LATE_HEADERS: [&[u8]; 9] =
    [b"RE", b"PB", b"PW", b"BR", b"WR", b"DT", b"KM", b"EV", b"HA"];

enum PendingText<'a> {
    /// Some nodes in a row. With `true`, the variations of the first have been dealt with.
    Nodes(&'a [TreeNode], bool),
    Bracket(char),
}

/// Writes the nodes. If the first move has variations, an empty node stands for the root, so that
/// the text cannot be taken for whole games.
pub fn write(tree: &GameTree) -> String {
    use PendingText::{Bracket, Nodes};

    let mut text = String::new();
    let mut pending = vec![Nodes(&tree.main_line().nodes, false)];
    let mut is_on_main_line = true;
    while let Some(next) = pending.pop() {
        match next {
            Bracket(bracket) => {
                is_on_main_line &= bracket != ')';
                text.push(bracket);
            }
            Nodes([], _) => {}
            Nodes(nodes @ [node, ..], false) if node.variations().next().is_some() => {
                // Branches follow a node, so those at the start of a variation become its siblings.
                let is_first = text.ends_with('(') && matches!(pending.last(), Some(Bracket(')')));
                if is_first {
                    text.pop();
                    pending.pop();
                } else if text.is_empty() {
                    text.push(';');
                }

                let others =
                    node.variations().rev().map(|line| Nodes(&tree.lines[line].nodes, false));
                for branch in others.chain([Nodes(nodes, true)]) {
                    pending.extend([Bracket(')'), branch, Bracket('(')]);
                }
            }
            Nodes([node, later @ ..], _) => {
                push_node(&mut text, node, is_on_main_line);
                pending.push(Nodes(later, false));
            }
        }
    }
    text
}

fn push_node(text: &mut String, node: &TreeNode, is_on_main_line: bool) {
    text.push(';');
    if let Some((mover, mv)) = node.played {
        text.extend([if mover == Color::Black { "B[" } else { "W[" }, &go::sgf_text(mv), "]"]);
    }

    // A node may have a property only once, so its comments become the lines of one.
    let mut comments = Some(Vec::from_iter(node.notes.iter().filter_map(Note::as_comment)));
    for note in &node.notes {
        match note {
            Note::Comment(_) if let Some(all) = comments.take() => {
                text.extend(["C[", &escaped(&all.join("\n")), "]"]);
            }
            Note::Property { name, values } => {
                // A note that was merged from a variation must not be read back as a header.
                let is_header = is_on_main_line && LATE_HEADERS.contains(&name.as_bytes());
                let suffix = if is_header { "X" } else { "" };
                text.extend([name.as_str(), suffix, "[", &values.join("]["), "]"]);
            }
            Note::Comment(_) | Note::Nag(_) | Note::Variation(_) => {}
        }
    }
}
