//! The JSON objects that several replies share.

use moveweave_engines::predict::PredictorModel;
use moveweave_formats::header::web_address;
use moveweave_network::{Network, Node};
use moveweave_report::diagram::BoardDiagram;
use moveweave_report::words::{printable, shortened};
use moveweave_rules::notes::Evaluation;
use moveweave_rules::{AnyBoard, Color, Date, GameKind, GameMoves, Move, Position, Winner};
use moveweave_store::search::chess::{NamedOpening, opening_in};
use moveweave_store::{GameId, Selection};
use serde::Serialize;

/// Headers are cut to this length, because a file can make them any length.
const LONGEST_HEADER: usize = 200;
const MOVES_FORECAST: usize = 5;

/// The main headers of a game.
#[derive(Clone, Serialize)]
pub struct GameSummary {
    id: Option<usize>,
    black: Option<String>,
    white: Option<String>,
    black_level: Option<String>,
    white_level: Option<String>,
    date: Option<Date>,
    winner: Option<Winner>,
    event: Option<String>,
    /// The web address of the game on its site.
    link: Option<String>,
    file: String,
    game_index: u64,
}

#[derive(Serialize)]
pub struct GameAtMove {
    pub game: GameSummary,
    #[serde(rename = "move")]
    pub move_number: u32,
    /// The number that players give that move, which in chess counts a move of each side as one.
    pub full_move: usize,
    /// The symmetry that shows the game as the position was asked for.
    pub turn: u8,
    /// Whether the game has the position with the colours exchanged.
    pub swapped: bool,
}

/// The position that a game or a line starts from. The first four fields match the request's
/// parameters.
#[derive(Serialize)]
pub struct StartPosition {
    setup_black: Vec<String>,
    setup_white: Vec<String>,
    first_player: Color,
    /// The position that a game of chess was set up in.
    fen: Option<String>,
    /// The start of a game of Chess960, with which the parameter `moves` begins.
    back_rank: Option<String>,
    /// The number that players give the first move.
    move_number: usize,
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

#[derive(Serialize)]
pub struct EvaluationReply {
    /// The evaluation as players write it, such as `+0.35`, `#-3` or `B+2.5`.
    text: String,
    /// White's winning chance in percent.
    white_chance: Option<f64>,
    black_lead: Option<f64>,
}

impl EvaluationReply {
    pub fn of(value: Evaluation) -> Self {
        let (white_chance, black_lead) =
            (value.winning_chance(Color::White), value.lead(Color::Black));
        let text = match (value, black_lead) {
            (Evaluation::Centipawns(white), _) => format!("{:+.2}", f64::from(white) / 100.0),
            (Evaluation::Mate { moves: 0, .. }, _) => "#".into(),
            (Evaluation::Mate { winner: Color::White, moves }, _) => format!("#{moves}"),
            (Evaluation::Mate { moves, .. }, _) => format!("#-{moves}"),
            (_, Some(lead)) if lead.abs() < 0.05 => "0.0".into(),
            (_, Some(lead)) => format!("{}+{:.1}", if lead < 0.0 { 'W' } else { 'B' }, lead.abs()),
            _ => white_chance.map_or_else(String::new, |white| format!("B {:.0}%", 100.0 - white)),
        };
        Self { text, white_chance, black_lead }
    }
}

impl GameAtMove {
    /// Returns a game after `plies` of its moves, as it lies and in its own colours.
    pub fn new(selection: &Selection, game: GameId, plies: usize) -> Self {
        let play = selection.play(game);
        let before_the_first = play.move_number(0) - 1;
        Self {
            game: GameSummary::of(selection, game),
            move_number: plies as u32,
            full_move: plies.checked_sub(1).map_or(before_the_first, |last| play.move_number(last)),
            turn: 0,
            swapped: false,
        }
    }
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
            link: web_address(stored.tags()).filter(|it| it.len() <= LONGEST_HEADER).map(printable),
            file: shortened_header(stored.file_name()),
            game_index: stored.game_index(),
        }
    }
}

pub fn shortened_header(text: &str) -> String {
    printable(&shortened(text, LONGEST_HEADER))
}

impl OpeningName {
    pub fn of(play: GameMoves<'_>) -> Option<Self> {
        opening_in(play).map(|NamedOpening { eco, name }| Self { eco, name })
    }
}

impl PatternCard {
    pub fn of(network: &Network, node: Node) -> Self {
        let diagram = BoardDiagram::of_node(&network.catalogue(), node);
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
            fen: play.fen().filter(|_| play.has_setup()),
            back_rank: play.chess960_start().map(|start| start.to_string()),
            move_number: play.move_number(0),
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
        AnyBoard::Chess(board) => (!position.awaits_its_start()).then(|| board.fen()),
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
