//! `/api/notes`: all the lines of one game, with their comments, marks, clocks and evaluations.

use moveweave_formats::notes::{BoardMark, judged_moves, marks, measure, setup_stones};
use moveweave_formats::parse::game_tree;
use moveweave_network::{NO_NODE, Node};
use moveweave_rules::chess::NULL_MOVE;
use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::notes::{AnnotatedLine, GameTree, Judgement, MoveMeasure, Note};
use moveweave_rules::{Color, Game, GameKind, Move};
use serde::Serialize;

use super::game::{chosen_game, chosen_turn};
use super::parts::EvaluationReply;
use crate::ApiRequest;
use crate::network::trace;
use crate::query::{ApiError, QueryParams};

#[derive(Serialize)]
pub struct NotesReply {
    /// The main line, followed by the variations.
    lines: Vec<LineEntry>,
}

#[derive(Serialize)]
struct LineEntry {
    introduction: StepEntry,
    steps: Vec<StepEntry>,
}

/// A move with its notes. An SGF node may have only notes, as the introduction of a line does.
#[derive(Default, Serialize)]
struct StepEntry {
    #[serde(rename = "move")]
    mv: Option<String>,
    side: Option<Color>,
    comment: Option<String>,
    nags: Vec<u8>,
    marks: Vec<BoardMark>,
    /// The points that are set up, each with its new stone.
    setup: Vec<(String, Option<Color>)>,
    /// The indices of the lines that are played in place of this step.
    variations: Vec<usize>,
    clock: Option<f64>,
    /// The evaluation after the move. Only the main line has this field and those below.
    evaluation: Option<EvaluationReply>,
    judgement: Option<Judgement>,
    node: Option<Node>,
}

/// The way in which a game's board is turned for the page.
#[derive(Clone, Copy)]
struct TurnedBoard {
    kind: GameKind,
    turn: BoardSymmetry,
}

pub fn notes(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<NotesReply, ApiError> {
    query.allow(&["id", "turn"])?;
    let id = chosen_game(&explorer.selection, query)?;
    let game = explorer.selection.game(id).to_game();
    let board = TurnedBoard { kind: game.kind, turn: chosen_turn(query)? };
    let tree = game_tree(&game).unwrap_or_else(|_| GameTree::of_moves(game.play()));

    let mut lines = Vec::from_iter(tree.lines.iter().map(|line| board.line(line)));
    let nodes = explorer.network.as_ref().map(|_| trace(&explorer.config, id).nodes);
    describe_main_line(&mut lines[0], &game, &nodes.unwrap_or_default());
    Ok(NotesReply { lines })
}

/// Gives each move of the main line its evaluation, its judgement and its node of the network.
fn describe_main_line(line: &mut LineEntry, game: &Game, nodes: &[Node]) {
    let (play, notes) = (game.play(), game.notes.as_deref());
    let judged = notes.map(|notes| judged_moves(play, notes)).unwrap_or_default();
    for (index, step) in line.steps.iter_mut().filter(|step| step.mv.is_some()).enumerate() {
        let judged = judged.get(index).copied().flatten();
        let stated = notes.and_then(|notes| notes.measurements.evaluation(play, index + 1));
        step.evaluation = stated.or(judged.map(|it| it.played_value)).map(EvaluationReply::of);
        step.judgement = judged.and_then(|it| it.judgement());
        step.node = nodes.get(index).copied().filter(|&node| node != NO_NODE);
    }
}

impl TurnedBoard {
    fn line(self, line: &AnnotatedLine) -> LineEntry {
        let (numbers, mut moves) = (measure(line, self.kind), 0..);
        let steps = line.nodes.iter().map(|node| StepEntry {
            mv: node.played.map(|(_, mv)| self.move_text(mv)),
            side: node.played.map(|(side, _)| side),
            variations: node.variations().collect(),
            clock: node.played.and_then(|_| numbers.get(MoveMeasure::Clock, moves.next()?)),
            ..self.step(&node.notes)
        });
        LineEntry { introduction: self.step(&line.introduction), steps: steps.collect() }
    }

    fn step(self, notes: &[Note]) -> StepEntry {
        let mut marks = marks(notes, self.kind);
        for mark in &mut marks {
            mark.point = self.point(&mark.point);
            mark.end = mark.end.as_deref().map(|end| self.point(end));
        }
        let setup = setup_stones(notes, self.kind).into_iter();
        StepEntry {
            comment: Note::prose(notes, self.kind),
            nags: notes.iter().filter_map(Note::as_nag).collect(),
            marks,
            setup: setup.map(|(point, stone)| (self.point(&point), stone)).collect(),
            ..StepEntry::default()
        }
    }

    /// Writes a move. The null move of chess is `pass`, as in Go.
    fn move_text(self, mv: Move) -> String {
        match self.kind.size() {
            Some(size) => self.kind.move_text(self.turn.apply(mv, size)),
            None if mv == NULL_MOVE => "pass".into(),
            None => self.kind.move_text(mv),
        }
    }

    fn point(self, name: &str) -> String {
        let point = self.kind.size().and_then(|_| self.kind.parse_move(name));
        point.map_or_else(|| name.into(), |point| self.move_text(point))
    }
}
