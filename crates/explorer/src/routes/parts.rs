//! The parts that several replies have.

use moveweave_engines::predict::PredictorModel;
use moveweave_network::{Network, Node};
use moveweave_report::diagram::Diagram;
use moveweave_report::words::{printable, shortened};
use moveweave_rules::{
    Board, Color, Date, GameHeaders, GameKind, GameMoves, Move, Position, Winner,
};
use moveweave_store::search::chess::{NamedOpening, opening_of};
use moveweave_store::{GameId, Selection};
use serde::Serialize;

/// A file can make a header any length.
const LONGEST_HEADER: usize = 200;
const MOVES_FORECAST: usize = 5;

/// A game in brief.
#[derive(Serialize)]
pub struct Headers {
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

/// A game at one of its moves.
#[derive(Serialize)]
pub struct GameAtMove {
    pub game: Headers,
    #[serde(rename = "move")]
    pub move_number: u32,
    /// The symmetry that shows the game as the position was asked for.
    pub turn: u8,
    /// Whether the game has it with the colours exchanged.
    pub swapped: bool,
}

/// Where a game or a line starts from, as the parameters of the same names say it.
#[derive(Serialize)]
pub struct Start {
    setup_black: Vec<String>,
    setup_white: Vec<String>,
    first_player: Color,
}

/// A position, for a page to draw.
#[derive(Serialize)]
pub struct Diagrammed {
    /// As SVG.
    board: String,
    /// From the top, with `.` for an empty point.
    rows: Vec<String>,
    to_move: Color,
    fen: Option<String>,
}

/// A move that the predictor expects.
#[derive(Serialize)]
pub struct Forecast {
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
pub struct Card {
    node: Node,
    pattern: String,
    count: u64,
    board: String,
}

impl Headers {
    pub fn of(selection: &Selection, game: GameId) -> Self {
        let shelved = selection.game(game);
        let [black, white] = selection.game(game).players();
        Self {
            id: selection.index_of(game),
            black: black.map(brief),
            white: white.map(brief),
            black_level: level(&shelved.facts(), Color::Black),
            white_level: level(&shelved.facts(), Color::White),
            date: shelved.facts().date,
            winner: shelved.facts().winner,
            event: shelved.event_name().map(brief),
            file: brief(selection.game(game).file_name()),
            game_index: shelved.game_index(),
        }
    }
}

pub fn brief(text: &str) -> String {
    printable(&shortened(text, LONGEST_HEADER))
}

/// A player's rank, or else rating.
fn level(facts: &GameHeaders, side: Color) -> Option<String> {
    match facts.ranks[side as usize] {
        Some(rank) => Some(rank.to_string()),
        None => facts.elos[side as usize].map(|elo| elo.to_string()),
    }
}

impl OpeningName {
    pub fn of(kind: GameKind, moves: &[Move]) -> Option<Self> {
        opening_of(kind, moves).map(|NamedOpening { eco, name }| Self { eco, name })
    }
}

impl Card {
    pub fn of(network: &Network, node: Node) -> Self {
        let diagram = Diagram::of_node(network.definition.pattern, node);
        let board = diagram.svg().into_string();
        Self { node, pattern: diagram.description, count: network.counts[node as usize], board }
    }
}

impl GameAtMove {
    pub fn as_played(selection: &Selection, game: GameId, move_number: u32) -> Self {
        Self { game: Headers::of(selection, game), move_number, turn: 0, swapped: false }
    }
}

impl Start {
    pub fn of(play: GameMoves<'_>) -> Self {
        Self {
            setup_black: move_texts(play.kind, play.setup_black),
            setup_white: move_texts(play.kind, play.setup_white),
            first_player: play.first_player,
        }
    }
}

impl Diagrammed {
    /// After these moves.
    pub fn of(play: GameMoves<'_>) -> Self {
        let position = Position::after(play);
        Self {
            board: Diagram::of_play(play).svg().into_string(),
            rows: position.to_string().lines().map(String::from).collect(),
            to_move: position.to_move(),
            fen: fen(&position),
        }
    }
}

pub fn fen(position: &Position) -> Option<String> {
    match position.board() {
        Board::Chess(board) => Some(board.fen()),
        Board::Go(_) => None,
    }
}

impl Forecast {
    /// The likeliest few after these moves. `None` without a model.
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

/// Moves in the form that the parameter `moves` takes.
pub fn move_texts(kind: GameKind, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| kind.move_text(mv)).collect()
}
