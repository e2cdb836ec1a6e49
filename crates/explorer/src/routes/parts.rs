//! The JSON objects that several replies share.

use moveweave_engines::predict::PredictorModel;
use moveweave_network::{Network, Node};
use moveweave_report::diagram::BoardDiagram;
use moveweave_report::words::{printable, shortened};
use moveweave_rules::{AnyBoard, Color, Date, GameKind, GameMoves, Move, Position, Winner};
use moveweave_store::search::chess::{NamedOpening, opening_of};
use moveweave_store::{GameId, Selection};
use serde::Serialize;

/// Headers are cut to this length, because a file can make them any length.
const LONGEST_HEADER: usize = 200;
const MOVES_FORECAST: usize = 5;

/// The main headers of a game.
#[derive(Serialize)]
pub struct GameSummary {
    id: Option<usize>,
    black: Option<String>,
    white: Option<String>,
    black_level: Option<String>,
    white_level: Option<String>,
    date: Option<Date>,
    winner: Option<Winner>,
    event: Option<String>,
    file: String,
    game_index: u64,
}

#[derive(Serialize)]
pub struct GameAtMove {
    pub game: GameSummary,
    #[serde(rename = "move")]
    pub move_number: u32,
    /// The symmetry that shows the game as the position was asked for.
    pub turn: u8,
    /// Whether the game has the position with the colours exchanged.
    pub swapped: bool,
}

/// The position that a game or a line starts from. The fields match the request's parameters.
#[derive(Serialize)]
pub struct StartPosition {
    setup_black: Vec<String>,
    setup_white: Vec<String>,
    first_player: Color,
}

/// A position, for a page to draw.
#[derive(Serialize)]
pub struct PositionReply {
    /// The board as SVG.
    board: String,
    /// The rows of the board from the top, with `.` for an empty point.
    rows: Vec<String>,
    to_move: Color,
    fen: Option<String>,
}

#[derive(Serialize)]
pub struct ForecastMove {
    #[serde(rename = "move")]
    mv: String,
    text: String,
    probability: f32,
}

/// The last named position of a line of chess.
#[derive(Serialize)]
pub struct OpeningName {
    eco: &'static str,
    name: &'static str,
}

/// A node of the network, with its picture.
#[derive(Serialize)]
pub struct PatternCard {
    node: Node,
    pattern: String,
    count: u64,
    board: String,
}

impl GameSummary {
    pub fn of(selection: &Selection, game: GameId) -> Self {
        let stored = selection.game(game);
        let facts = stored.facts();
        let [black, white] = stored.players();
        // A player's level is their rank, or else their rating.
        let level = |side: Color| {
            let rank = facts.ranks[side as usize].map(|rank| rank.to_string());
            rank.or_else(|| facts.elos[side as usize].map(|elo| elo.to_string()))
        };
        Self {
            id: selection.index_of(game),
            black: black.map(shortened_header),
            white: white.map(shortened_header),
            black_level: level(Color::Black),
            white_level: level(Color::White),
            date: facts.date,
            winner: facts.winner,
            event: stored.event_name().map(shortened_header),
            file: shortened_header(stored.file_name()),
            game_index: stored.game_index(),
        }
    }
}

pub fn shortened_header(text: &str) -> String {
    printable(&shortened(text, LONGEST_HEADER))
}

impl OpeningName {
    pub fn of(kind: GameKind, moves: &[Move]) -> Option<Self> {
        opening_of(kind, moves).map(|NamedOpening { eco, name }| Self { eco, name })
    }
}

impl PatternCard {
    pub fn of(network: &Network, node: Node) -> Self {
        let diagram = BoardDiagram::of_node(network.definition.pattern, node);
        let board = diagram.svg().into_string();
        Self { node, pattern: diagram.description, count: network.counts[node as usize], board }
    }
}

impl StartPosition {
    pub fn of(play: GameMoves<'_>) -> Self {
        Self {
            setup_black: move_texts(play.kind, play.setup_black),
            setup_white: move_texts(play.kind, play.setup_white),
            first_player: play.first_player,
        }
    }
}

impl PositionReply {
    /// Returns the position after these moves.
    pub fn of(play: GameMoves<'_>) -> Self {
        let position = Position::after(play);
        Self {
            board: BoardDiagram::of_play(play).svg().into_string(),
            rows: position.to_string().lines().map(String::from).collect(),
            to_move: position.to_move(),
            fen: fen(&position),
        }
    }
}

pub fn fen(position: &Position) -> Option<String> {
    match position.board() {
        AnyBoard::Chess(board) => Some(board.fen()),
        AnyBoard::Go(_) => None,
    }
}

impl ForecastMove {
    /// Returns the likeliest few moves after `play`, or `None` without a model.
    pub fn after(model: Option<&PredictorModel>, play: GameMoves<'_>) -> Option<Vec<Self>> {
        let chances = model?.forecast(play);
        let position = Position::after(play);
        let likeliest = chances.iter().take(MOVES_FORECAST).map(|chance| Self {
            mv: play.kind.move_text(chance.mv),
            text: position.notation(chance.mv),
            probability: chance.probability,
        });
        Some(likeliest.collect())
    }
}

/// Writes moves in the form that the parameter `moves` takes.
pub fn move_texts(kind: GameKind, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| kind.move_text(mv)).collect()
}
