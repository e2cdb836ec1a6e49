//! `/api/game`: one game, at one move.

use moveweave_network::{GameTrace, NO_NODE, Node};
use moveweave_rules::go::Symmetry;
use moveweave_rules::{Game, GameMoves, line_text};
use moveweave_store::{GameId, Selection};
use serde::Serialize;

use super::parts::{Diagrammed, Forecast, Headers, OpeningName, Start, brief, move_texts};
use crate::Explorer;
use crate::network::{Counted, trace};
use crate::novelty::novelty;
use crate::query::{Query, Refusal};

const MOST_SURPRISES: usize = 5;
const MOST_TAGS: usize = 40;

#[derive(Serialize)]
pub struct GameReply {
    game: Headers,
    /// Every header as it was written, as its name and its value.
    tags: Vec<[String; 2]>,
    opening: Option<OpeningName>,
    moves: Vec<String>,
    /// The moves as people write them.
    texts: Vec<String>,
    #[serde(rename = "move")]
    move_number: usize,
    #[serde(flatten)]
    position: Diagrammed,
    start: Start,
    forecast: Option<Vec<Forecast>>,
    /// The node of the move that is shown.
    node: Option<Node>,
    /// Whether it has the usual start.
    from_start: bool,
    novelty: Option<u32>,
    /// Whether the dates prove that no other game with its position was earlier.
    novelty_is_certain: Option<bool>,
    /// A novelty is sought within so many plies.
    novelty_depth: usize,
    surprises: Vec<Surprise>,
}

#[derive(Serialize)]
struct Surprise {
    #[serde(rename = "move")]
    move_number: u16,
    bits: f64,
}

pub fn game(explorer: &Explorer, query: &Query) -> Result<GameReply, Refusal> {
    query.allow(&["id", "move", "turn"])?;
    let selection = &explorer.selection;
    let game = chosen_game(selection, query)?;
    let turned = turned(selection.play(game), chosen_turn(query)?);
    let play = turned.play();
    let move_number = chosen_move(play, query)?;
    let shown = GameMoves { moves: &play.moves[..move_number], ..play };

    let mut node = None;
    let mut surprises = Vec::new();
    if let Some(views) = &explorer.network {
        let trace = trace(&views.definition, selection, game);
        node = node_of_move(&trace, move_number);
        surprises = greatest_surprises(views.counted(&explorer.workshop)?, &trace);
    }

    let novelty = novelty(explorer, game)?;
    Ok(GameReply {
        game: Headers::of(selection, game),
        tags: selection
            .game(game)
            .tags()
            .take(MOST_TAGS)
            .map(|(name, value)| [name, value].map(brief))
            .collect(),
        opening: OpeningName::of(play.kind, play.moves),
        moves: move_texts(play.kind, play.moves),
        texts: line_text(play.kind, play.moves).split_whitespace().map(String::from).collect(),
        move_number,
        position: Diagrammed::of(shown),
        start: Start::of(play),
        forecast: Forecast::after(explorer.model.as_deref(), shown),
        node,
        from_start: play.has_usual_start(),
        novelty: novelty.map(|found| found.novelty.depth + 1),
        novelty_is_certain: novelty.map(|found| found.is_certain),
        novelty_depth: explorer.novelty_depth,
        surprises,
    })
}

fn chosen_turn(query: &Query) -> Result<Symmetry, Refusal> {
    let number: usize = query.get("turn")?.unwrap_or(0);
    let symmetry = Symmetry::ALL.get(number).copied();
    symmetry.ok_or_else(|| Refusal::bad_parameter("turn", "a board turns in eight ways, 0 to 7"))
}

/// A chess board stays as it is.
fn turned(play: GameMoves<'_>, turn: Symmetry) -> Game {
    let Some(size) = play.kind.size() else { return Game::new(play.kind, play.moves.to_vec()) };
    let [setup_black, setup_white] = turn.setup_image(play, size);
    let moves = play.moves.iter().map(|&mv| turn.apply(mv, size)).collect();
    Game {
        first_player: play.first_player,
        setup_black,
        setup_white,
        ..Game::new(play.kind, moves)
    }
}

fn chosen_game(selection: &Selection, query: &Query) -> Result<GameId, Refusal> {
    let Some(index) = query.get::<u32>("id")? else {
        return Err(Refusal::bad_parameter("id", "name a game by its number"));
    };
    selection.ids().get(index as usize).copied().ok_or_else(|| {
        Refusal::not_found(format!("the games are numbered from 0 to {}", selection.len() - 1))
    })
}

/// Moves are numbered from 1, and 0 is the start.
fn chosen_move(play: GameMoves<'_>, query: &Query) -> Result<usize, Refusal> {
    let number = query.get("move")?.unwrap_or(0);
    let length = play.moves.len();
    if number > length {
        return Err(Refusal::bad_parameter("move", format!("this game has {length} moves")));
    }
    Ok(number)
}

fn node_of_move(trace: &GameTrace, move_number: usize) -> Option<Node> {
    let index = move_number.checked_sub(1)?;
    trace.nodes.get(index).copied().filter(|&node| node != NO_NODE)
}

fn greatest_surprises(counted: &Counted, trace: &GameTrace) -> Vec<Surprise> {
    counted
        .surprising_moves(trace)
        .iter()
        .take(MOST_SURPRISES)
        .map(|mv| Surprise { move_number: mv.number, bits: mv.bits })
        .collect()
}
