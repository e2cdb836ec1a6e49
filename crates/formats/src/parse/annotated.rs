//! Parses the notes that a game holds into its tree, and merges the notes of two copies of a game.

use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::notes::{GameNotes, GameTree, Note, TreeNode};
use moveweave_rules::{Game, GameMoves, RawGameTags};

use super::{pgn, sgf};
use crate::notes::sgf_escapes::{escaped, unescape};
use crate::notes::{self, is_root_note, turned_values};
use crate::{Charset, ParseFailure};

/// Returns a game's tree. In Go, the notes that its root has among the tags introduce the main
/// line.
pub fn game_tree(game: &Game) -> Result<GameTree, ParseFailure> {
    let play = game.play();
    let mut tree = tree_without_root_notes(game)?;

    let in_tags = game.tags.iter().filter(|(name, _)| is_root_note(name) && !play.kind.is_chess());
    tree.lines[0].introduction.extend(in_tags.filter(|(_, it)| !it.trim().is_empty()).map(
        |(name, value)| match name {
            "C" => Note::Comment(value.into()),
            _ => Note::Property { name: name.into(), values: value.lines().map(escaped).collect() },
        },
    ));
    Ok(tree)
}

/// Returns the tree of a game's moves and of the notes that are not among its tags.
pub(crate) fn tree_without_root_notes(game: &Game) -> Result<GameTree, ParseFailure> {
    match game.notes.as_deref() {
        None => Ok(GameTree::of_moves(game.play())),
        Some(notes) => tree_of_notes(game.play(), notes),
    }
}

fn tree_of_notes(play: GameMoves<'_>, notes: &GameNotes) -> Result<GameTree, ParseFailure> {
    match &notes.movetext {
        None => Ok(notes::tree_of_numbers(&notes.measurements, play)),
        Some(text) if !play.kind.is_chess() => sgf::tree_of_nodes(text, play),
        Some(text) => pgn::tree_of_movetext(text.as_bytes(), "", play, Some(Charset::UTF8)),
    }
}

/// Returns the notes on each move of the main line, or nothing if the notes are only numbers. The
/// notes of an SGF node without a move go to the move before it.
pub fn notes_of_moves(play: GameMoves<'_>, notes: &GameNotes) -> Vec<Vec<Note>> {
    let tree = notes.movetext.as_ref().and_then(|_| tree_of_notes(play, notes).ok());
    let mut by_move = Vec::<Vec<Note>>::new();
    for node in tree.into_iter().flat_map(|mut tree| tree.lines.swap_remove(0).nodes) {
        match (node.played, by_move.last_mut()) {
            (Some(_), _) => by_move.push(node.notes),
            (None, Some(last)) => last.extend(node.notes),
            (None, None) => {}
        }
    }
    by_move
}

/// Adds the notes of `copy` to `game`, and returns whether that has changed the game.
pub fn merge_notes(game: &mut Game, copy: &Game) -> Result<bool, ParseFailure> {
    let has_new_summary = merge_tag(game, copy, "GC", "\n");
    let has_new_notes = merge_trees(game, copy)?;
    if has_new_notes {
        merge_tag(game, copy, if game.kind.is_chess() { "Annotator" } else { "AN" }, "; ");
    }
    Ok(has_new_summary || has_new_notes)
}

/// Adds the value that `copy` has for a tag to that of `game`, and returns whether it was new.
fn merge_tag(game: &mut Game, copy: &Game, name: &str, separator: &str) -> bool {
    copy.tags.get(name).is_some_and(|theirs| add_to_tag(game, name, theirs.trim(), separator))
}

/// Adds a text to a game's tag unless the tag contains it, and returns whether it was new.
pub(crate) fn add_to_tag(game: &mut Game, name: &str, text: &str, separator: &str) -> bool {
    let own = game.tags.get(name).unwrap_or_default().trim();
    if text == "?" || own.contains(text) {
        return false;
    }

    let value = if matches!(own, "" | "?") { text.into() } else { [own, text].join(separator) };
    let mut tags = RawGameTags::default();
    let others = game.tags.iter().filter(|(other, _)| !other.eq_ignore_ascii_case(name));
    others.chain([(name, &*value)]).for_each(|(name, value)| tags.push(name, value));
    game.tags = tags;
    true
}

fn merge_trees(game: &mut Game, copy: &Game) -> Result<bool, ParseFailure> {
    let mut theirs = game_tree(copy)?;
    if !theirs.has_notes() {
        return Ok(false);
    }
    if let Some(size) = game.kind.size() {
        turn(&mut theirs, turn_towards(copy.play(), game.play(), size), size);
    }

    let before = game_tree(game)?;
    let mut tree = before.clone();
    tree.merge(&theirs);
    if tree == before {
        return Ok(false);
    }

    let introduction = &mut tree.lines[0].introduction;
    if !game.kind.is_chess() {
        if *introduction != before.main_line().introduction {
            game.tags = with_root_notes(&game.tags, introduction);
        }
        introduction.clear();
    }
    game.notes = notes::of_tree(&tree, game.play());
    game.identity.annotation = game.identity.annotation.max(copy.identity.annotation);
    Ok(true)
}

/// Removes all notes from a game, and from a Go game's tags those of its root.
pub fn remove_notes(game: &mut Game) {
    game.notes = None;
    if !game.kind.is_chess() {
        game.tags = with_root_notes(&game.tags, &[]);
    }
}

/// Returns the tags of a Go game with `notes` in place of the notes among them.
fn with_root_notes(tags: &RawGameTags, notes: &[Note]) -> RawGameTags {
    let mut changed = RawGameTags::default();
    for (name, value) in tags.iter().filter(|(name, _)| !is_root_note(name)) {
        changed.push(name, value);
    }
    for note in notes {
        note.as_comment().into_iter().for_each(|text| changed.push("C", text));
        if let Some((name, values)) = note.as_property() {
            values.iter().for_each(|value| changed.push(name, &unescape(value.into())));
        }
    }
    changed
}

/// Returns the symmetry under which `copy` has the setup and the most first moves of `game`.
fn turn_towards(copy: GameMoves<'_>, game: GameMoves<'_>, size: u8) -> BoardSymmetry {
    let likeness = |turn: &BoardSymmetry| {
        let has_setup = turn.setup_image(copy, size) == [game.setup_black, game.setup_white];
        let pairs = copy.moves.iter().zip(game.moves);
        (has_setup, pairs.take_while(|&(&theirs, &ours)| turn.apply(theirs, size) == ours).count())
    };
    BoardSymmetry::ALL.into_iter().rev().max_by_key(likeness).unwrap_or_default()
}

/// Turns the moves and marks of a Go game. Stored analyses name points that cannot be turned, and
/// get an `X` after their name so that no program shows them in the wrong place.
fn turn(tree: &mut GameTree, turn: BoardSymmetry, size: u8) {
    if turn == BoardSymmetry::default() {
        return;
    }
    let turn_notes = |notes: &mut [Note]| {
        for note in notes {
            match note {
                Note::Property { name, values } if Note::lists_points(name) => {
                    *values = turned_values(name, values, turn, size);
                }
                Note::Property { name, .. } if name == "LZ" || name == "KT" => name.push('X'),
                _ => {}
            }
        }
    };

    for line in &mut tree.lines {
        turn_notes(&mut line.introduction);
        for TreeNode { played, notes } in &mut line.nodes {
            *played = played.map(|(mover, mv)| (mover, turn.apply(mv, size)));
            turn_notes(notes);
        }
    }
}
