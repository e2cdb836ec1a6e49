//! The parts that several replies have.

use moveweave_network::{Network, Node};
use moveweave_report::diagram::Diagram;
use moveweave_report::words::{printable, shortened};
use moveweave_rules::{Color, Date, Facts, GameStore, Kind, Move, Play, Winner};
use moveweave_search::chess::{Opening, opening_of};
use serde::Serialize;

/// A file can make a header any length.
const LONGEST_HEADER: usize = 200;

/// A game in brief.
#[derive(Serialize)]
pub struct Headers {
    id: u32,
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
pub struct Place {
    pub game: Headers,
    #[serde(rename = "move")]
    pub move_number: u32,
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
    pub fn of(store: &GameStore, game: u32) -> Self {
        let shelved = store.view(game);
        let [black, white] = store.players(game);
        Self {
            id: game,
            black: black.map(brief),
            white: white.map(brief),
            black_level: level(shelved.facts(), Color::Black),
            white_level: level(shelved.facts(), Color::White),
            date: shelved.facts().date,
            winner: shelved.facts().winner,
            event: shelved.event_name().map(brief),
            file: brief(store.file(game)),
            game_index: shelved.game_index(),
        }
    }
}

fn brief(text: &str) -> String {
    printable(&shortened(text, LONGEST_HEADER))
}

/// A player's rank, or else rating.
fn level(facts: &Facts, side: Color) -> Option<String> {
    match facts.ranks[side as usize] {
        Some(rank) => Some(rank.to_string()),
        None => facts.elos[side as usize].map(|elo| elo.to_string()),
    }
}

impl OpeningName {
    pub fn of(kind: Kind, moves: &[Move]) -> Option<Self> {
        opening_of(kind, moves).map(|Opening { eco, name }| Self { eco, name })
    }
}

impl Card {
    pub fn of(network: &Network, node: Node) -> Self {
        let diagram = Diagram::of_node(network.definition.pattern, node);
        let board = diagram.svg().into_string();
        Self { node, pattern: diagram.description, count: network.counts[node as usize], board }
    }
}

/// The position after these moves, as SVG.
pub fn board(play: Play<'_>) -> String {
    Diagram::of_play(play).svg().into_string()
}

/// Moves in the form that the parameter `moves` takes.
pub fn move_texts(kind: Kind, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| kind.move_text(mv)).collect()
}
