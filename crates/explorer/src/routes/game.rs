//! `/api/game`: one game, at one move.

use moveweave_network::{NO_NODE, Node};
use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{Game, GameMoves};
use moveweave_store::{GameId, Selection};
use serde::Serialize;

use super::parts::{
    ForecastMove, GameSummary, OpeningName, PositionReply, StartPosition, move_texts,
    shortened_header,
};
use crate::ApiRequest;
use crate::network::{SurprisingMove, trace};
use crate::novelty::novelty;
use crate::query::{ApiError, QueryParams};

const MOST_SURPRISES: usize = 5;
const MOST_TAGS: usize = 40;

#[derive(Serialize)]
pub struct GameReply {
    game: GameSummary,
    /// The name and value of every header, as they were written.
    tags: Vec<[String; 2]>,
    opening: Option<OpeningName>,
    moves: Vec<String>,
    /// The moves as people write them.
    texts: Vec<String>,
    #[serde(rename = "move")]
    move_number: usize,
    #[serde(flatten)]
    position: PositionReply,
    start: StartPosition,
    forecast: Option<Vec<ForecastMove>>,
    /// The node of the move that is shown.
    node: Option<Node>,
    /// Whether the game starts from the usual position.
    from_start: bool,
    novelty: Option<u32>,
    /// Whether the dates prove that no other game reached the novelty's position earlier.
    novelty_is_certain: Option<bool>,
    /// The number of plies within which a novelty is sought.
    novelty_depth: usize,
    surprises: Vec<SurprisingMove>,
}

pub fn game(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<GameReply, ApiError> {
    query.allow(&["id", "move", "turn", "surprises"])?;
    let selection = &explorer.selection;
    let game = chosen_game(selection, query)?;
    let turned = turned(selection.play(game), chosen_turn(query)?);
    let play = turned.play();
    let move_number = chosen_move(play, query)?;
    let shown = play.until(move_number);
    let wants_surprises = query.get("surprises")?.unwrap_or(true);

    let mut node = None;
    let mut surprises = Vec::new();
    if let Some(analyses) = &explorer.network {
        let trace = trace(&explorer.config, game);
        let index = move_number.checked_sub(1);
        node = index.and_then(|index| trace.nodes.get(index).copied()).filter(|&it| it != NO_NODE);
        if wants_surprises {
            surprises = analyses.counted(&explorer.tasks)?.surprising_moves(&trace);
            surprises.truncate(MOST_SURPRISES);
        }
    }

    let novelty = novelty(explorer, game)?;
    let tags = selection.game(game).tags().take(MOST_TAGS);
    Ok(GameReply {
        game: GameSummary::of(selection, game),
        tags: tags.map(|(name, value)| [name, value].map(shortened_header)).collect(),
        opening: OpeningName::of(play),
        moves: move_texts(play.kind, play.moves),
        texts: play.text().split_whitespace().map(String::from).collect(),
        move_number,
        position: PositionReply::of(shown),
        start: StartPosition::of(play),
        forecast: ForecastMove::after(explorer.config.model.as_deref(), shown),
        node,
        from_start: play.has_usual_start(),
        novelty: novelty.map(|found| found.novelty.depth + 1),
        novelty_is_certain: novelty.map(|found| found.is_certain),
        novelty_depth: explorer.config.novelty_depth,
        surprises,
    })
}

pub fn chosen_turn(query: &QueryParams) -> Result<BoardSymmetry, ApiError> {
    let number: usize = query.get("turn")?.unwrap_or(0);
    let symmetry = BoardSymmetry::ALL.get(number).copied();
    symmetry.ok_or_else(|| ApiError::bad_parameter("turn", "the orientation must be from 0 to 7"))
}

/// Applies a symmetry to a Go game. A chess game is returned unchanged.
fn turned(play: GameMoves<'_>, turn: BoardSymmetry) -> Game {
    let Some(size) = play.kind.size() else { return Game::of(play) };
    let [setup_black, setup_white] = turn.setup_image(play, size);
    let moves = play.moves.iter().map(|&mv| turn.apply(mv, size)).collect();
    Game {
        first_player: play.first_player,
        setup_black,
        setup_white,
        ..Game::new(play.kind, moves)
    }
}

pub fn chosen_game(selection: &Selection, query: &QueryParams) -> Result<GameId, ApiError> {
    let Some(index) = query.get::<u32>("id")? else {
        return Err(ApiError::bad_parameter("id", "name a game by its number"));
    };
    selection.id_at(index as usize).ok_or_else(|| {
        ApiError::not_found(format!("the games are numbered from 0 to {}", selection.len() - 1))
    })
}

/// Reads the number of the move to show. Moves are numbered from 1, and 0 is the start.
fn chosen_move(play: GameMoves<'_>, query: &QueryParams) -> Result<usize, ApiError> {
    let number = query.get("move")?.unwrap_or(0);
    let length = play.moves.len();
    if number > length {
        return Err(ApiError::bad_parameter("move", format!("this game has {length} moves")));
    }
    Ok(number)
}
