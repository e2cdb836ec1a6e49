//! Adds an engine's verdicts to a game's notes, in the forms that Lichess and Sabaki write.

use moveweave_rules::notes::{Evaluation, GameTree, JudgedMove, Judgement, Note, has_prose};
use moveweave_rules::{Game, GameKind, GameMoves, Move, Position};

use super::best_move::{self, PGN_COMMAND, SGF_PROPERTY, value_text};
use crate::ParseFailure;
use crate::parse::{add_to_tag, tree_without_root_notes};

/// The words after the better move in a comment on a bad move, here and on Lichess.
const WAS_BEST: &str = " was best.";

/// An engine's verdict on one move of a game.
#[derive(Debug, Clone)]
pub struct EngineVerdict {
    pub judged: JudgedMove,
    /// The engine's move and the play that it expects after it. The line is never empty.
    pub best_line: Vec<Move>,
    /// The play that the engine expects after the move that was played.
    pub reply: Vec<Move>,
    /// The evaluation of the position after the move that was played.
    pub after: Evaluation,
}

/// What becomes of an evaluation that a move has already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EarlierEvaluations {
    /// The earlier evaluation goes on counting, and no other is written.
    Count,
    /// The earlier evaluation is kept under its name with an `X`, and the new one counts.
    AreSuperseded,
}

/// Adds verdicts, each with the index of its move, and names the `engine` in a header.
pub fn add_verdicts(
    game: &mut Game,
    verdicts: &[(usize, EngineVerdict)],
    engine: &str,
    earlier: EarlierEvaluations,
) -> Result<(), ParseFailure> {
    if verdicts.is_empty() {
        return Ok(());
    }
    let play = game.play();
    let mut tree = tree_without_root_notes(game)?;
    let nodes = tree.nodes_of_moves();
    for (index, verdict) in verdicts {
        let node = nodes[*index];
        let notes = &mut tree.lines[0].nodes[node].notes;
        let stated = game.notes.as_ref().and_then(|it| it.measurements.evaluation(play, index + 1));
        if earlier == EarlierEvaluations::AreSuperseded {
            remove_own_advice(notes, &Position::after(play.until(*index)));
            supersede(notes);
        }
        // No program gives a position of mate an evaluation.
        let is_mate = matches!(verdict.after, Evaluation::Mate { moves: 0, .. });
        let is_wanted = stated.is_none() || earlier == EarlierEvaluations::AreSuperseded;
        let after = Some(verdict.after).filter(|_| is_wanted && !is_mate);
        let judgement = verdict.judged.judgement();
        let mark = judgement.filter(|_| !notes.iter().any(is_mark_of_a_move));
        add_values(notes, play.kind, after, verdict, mark.is_some());
        notes.splice(..0, mark.map(|mark| judgement_mark(play.kind, mark)));
        if let Some(judgement) = judgement {
            add_advice(&mut tree, node, play.until(*index), judgement, &verdict.best_line);
        }
    }
    game.notes = super::of_tree(&tree, play);
    add_to_tag(game, if game.kind.is_chess() { "EvaluatedBy" } else { "EVBY" }, engine, "; ");
    Ok(())
}

/// Removes the mark and the comment that an earlier verdict added, which a new one may contradict.
fn remove_own_advice(notes: &mut Vec<Note>, position: &Position) {
    let earlier = best_move::read(notes, position);
    let Some((judgement, best)) = earlier.and_then(|it| it.judgement().zip(it.best)) else {
        return;
    };
    let mark = best_move::has_added_mark(notes).then(|| judgement_mark(position.kind(), judgement));
    let advice = advice_text(judgement, &position.notation(best));
    notes.retain_mut(|note| match note {
        Note::Comment(text) if text.contains(&advice) => {
            *text = text.replace(&advice, "").trim().into();
            !text.is_empty()
        }
        note => mark.as_ref() != Some(note),
    });
}

/// Puts an `X` after the name of each evaluation that a new one would clash with.
fn supersede(notes: &mut [Note]) {
    let names = notes.iter().filter_map(Note::as_property).map(|(name, _)| name.to_string());
    let taken = Vec::from_iter(names);
    for note in notes {
        match note {
            Note::Comment(text) => {
                for command in ["eval", PGN_COMMAND] {
                    for blank in [" ", "\n"] {
                        *text =
                            text.replace(&format!("[%{command}{blank}"), &format!("[%{command}X "));
                    }
                }
            }
            Note::Property { name, .. }
                if ["SBKV", "SBKS", SGF_PROPERTY].contains(&name.as_str()) =>
            {
                while taken.contains(name) {
                    name.push('X');
                }
            }
            _ => {}
        }
    }
}

/// Adds the numbers before all other notes but the glyphs, because a move's first value counts.
fn add_values(
    notes: &mut Vec<Note>,
    kind: GameKind,
    after: Option<Evaluation>,
    verdict: &EngineVerdict,
    adds_mark: bool,
) {
    let first = notes.iter().take_while(|note| note.as_nag().is_some()).count();
    let after = after.map(value_text);
    match best_move::note(kind, verdict.best_line[0], &verdict.judged, adds_mark) {
        Note::Comment(best) => {
            let commands =
                after.map(|value| format!("[%eval {value}] ")).unwrap_or_default() + &best;
            match notes.get_mut(first) {
                Some(Note::Comment(text)) if !has_prose(text) => {
                    *text = format!("{commands} {text}")
                }
                _ => notes.insert(first, Note::Comment(commands)),
            }
        }
        best => {
            let values = after.iter().flat_map(|values| values.split(':'));
            let named = ["SBKV", "SBKS"].into_iter().zip(values).filter(|(_, it)| !it.is_empty());
            let properties = named.map(|(name, value)| property(name, value));
            notes.splice(first..first, properties.chain([best]));
        }
    }
}

fn property(name: &str, value: &str) -> Note {
    Note::Property { name: name.into(), values: vec![value.into()] }
}

/// Returns the mark of a bad move: a glyph such as `?` in chess, and `DO` or `BM` in Go.
pub fn judgement_mark(kind: GameKind, judgement: Judgement) -> Note {
    match (kind.is_chess(), judgement) {
        (true, Judgement::Inaccuracy) => Note::Nag(6),
        (true, Judgement::Mistake) => Note::Nag(2),
        (true, Judgement::Blunder) => Note::Nag(4),
        (false, Judgement::Inaccuracy) => property("DO", ""),
        (false, Judgement::Mistake) => property("BM", "1"),
        (false, Judgement::Blunder) => property("BM", "2"),
    }
}

fn is_mark_of_a_move(note: &Note) -> bool {
    matches!(note, Note::Nag(1..=6))
        || matches!(note.as_property(), Some(("BM" | "DO" | "TE" | "IT", _)))
}

/// Returns a comment such as `Mistake. Nf3 was best.`
fn advice_text(judgement: Judgement, best: &str) -> String {
    let (initial, rest) = judgement.name().split_at(1);
    format!("{}{rest}. {best}{WAS_BEST}", initial.to_uppercase())
}

/// Names the better move, and adds its line unless a variation starts with that move.
fn add_advice(
    tree: &mut GameTree,
    node: usize,
    before: GameMoves<'_>,
    judgement: Judgement,
    best_line: &[Move],
) {
    let position = Position::after(before);
    let notes = &mut tree.lines[0].nodes[node].notes;
    let advice = advice_text(judgement, &position.notation(best_line[0]));
    if !notes.iter().filter_map(Note::as_comment).any(|text| text.contains(&advice)) {
        let end = notes.iter().position(|note| matches!(note, Note::Variation(_)));
        notes.insert(end.unwrap_or(notes.len()), Note::Comment(advice));
    }
    if !variations(tree, node).any(|line| line.first() == best_line.first()) {
        tree.add_variation(node, position.to_move(), best_line);
    }
}

/// Returns the moves of each variation that is played in place of a node of the main line.
fn variations(tree: &GameTree, node: usize) -> impl Iterator<Item = Vec<Move>> {
    tree.main_line().nodes[node]
        .variations()
        .map(|line| tree.lines[line].nodes.iter().filter_map(|node| Some(node.played?.1)).collect())
}

/// Returns the best move at `index` with any variation that a record gives for it. The move is
/// `best`, or else the one that a comment calls the best.
pub fn recorded_best_line(game: &Game, index: usize, best: Option<Move>) -> Vec<Move> {
    let position = Position::after(game.play().until(index));
    let variation = || {
        let tree = tree_without_root_notes(game).ok()?;
        let node = *tree.nodes_of_moves().get(index)?;
        let prose = Note::prose(&tree.main_line().nodes[node].notes, game.kind).unwrap_or_default();
        let is_named = |mv| prose.contains(&format!(" {}{WAS_BEST}", position.notation(mv)));
        let is_best = |&mv: &Move| best.map_or_else(|| is_named(mv), |best| best == mv);
        let mut lines = variations(&tree, node).map(|line| position.legal_prefix(line));
        lines.find(|line| line.first().is_some_and(is_best))
    };
    variation().unwrap_or_else(|| Vec::from_iter(best))
}
