//! `/api/game`: one game, at one move.

use moveweave_network::{NO_NODE, Node, Trace};
use moveweave_rules::{GameStore, Play, line_text};
use serde::Serialize;

use super::parts::{Headers, OpeningName, board, move_texts};
use crate::Explorer;
use crate::network::NetworkViews;
use crate::query::{Query, Refusal};

const MOST_SURPRISES: usize = 5;

#[derive(Serialize)]
pub struct GameReply {
    game: Headers,
    opening: Option<OpeningName>,
    moves: Vec<String>,
    /// The moves as people write them.
    texts: Vec<String>,
    #[serde(rename = "move")]
    move_number: usize,
    board: String,
    /// The node of the move that is shown.
    node: Option<Node>,
    /// Whether the opening explorer can follow this game.
    from_start: bool,
    /// The first move that no earlier game has.
    novelty: Option<u32>,
    surprises: Vec<Surprise>,
}

#[derive(Serialize)]
struct Surprise {
    #[serde(rename = "move")]
    move_number: u16,
    bits: f64,
}

pub fn game(explorer: &Explorer, query: &Query) -> Result<GameReply, Refusal> {
    query.allow(&["id", "move"])?;
    let store = &explorer.store;
    let game = chosen_game(store, query)?;
    let play = store.play(game);
    let move_number = chosen_move(play, query)?;

    let mut node = None;
    let mut surprises = Vec::new();
    if let Some(views) = &explorer.network {
        let trace = views.trace(store, game);
        node = node_of_move(&trace, move_number);
        surprises = greatest_surprises(views, &trace);
    }

    Ok(GameReply {
        game: Headers::of(store, game),
        opening: OpeningName::of(play.kind, play.moves),
        moves: move_texts(play.kind, play.moves),
        texts: line_text(play.kind, play.moves).split_whitespace().map(String::from).collect(),
        move_number,
        board: board(Play { moves: &play.moves[..move_number], ..play }),
        node,
        from_start: !play.has_setup() && play.first_player == play.kind.first_player(),
        novelty: explorer.novelties[game as usize].map(|shared_moves| shared_moves + 1),
        surprises,
    })
}

fn chosen_game(store: &GameStore, query: &Query) -> Result<u32, Refusal> {
    let Some(game) = query.get::<u32>("id")? else {
        return Err(Refusal::bad_parameter("id", "name a game by its number"));
    };
    if game as usize >= store.len() {
        let last = store.len() - 1;
        return Err(Refusal::not_found(format!("the games are numbered from 0 to {last}")));
    }
    Ok(game)
}

/// Moves are numbered from 1, and 0 is the start.
fn chosen_move(play: Play<'_>, query: &Query) -> Result<usize, Refusal> {
    let number = query.get("move")?.unwrap_or(0);
    let length = play.moves.len();
    if number > length {
        return Err(Refusal::bad_parameter("move", format!("this game has {length} moves")));
    }
    Ok(number)
}

fn node_of_move(trace: &Trace, move_number: usize) -> Option<Node> {
    let index = move_number.checked_sub(1)?;
    trace.nodes.get(index).copied().filter(|&node| node != NO_NODE)
}

fn greatest_surprises(views: &NetworkViews, trace: &Trace) -> Vec<Surprise> {
    views
        .surprising_moves(trace)
        .iter()
        .take(MOST_SURPRISES)
        .map(|mv| Surprise { move_number: mv.number, bits: mv.bits })
        .collect()
}
