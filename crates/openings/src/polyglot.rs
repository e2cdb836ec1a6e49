//! A chess book in the Polyglot format: entries of 16 bytes, sorted by the key of their position.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use moveweave_numerics::random::mix;
use moveweave_rules::chess::{self, Board, File, Square};
use moveweave_rules::{Move, Position, PositionKey};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

/// The moves that `min_games` games play in one position within `depth` plies, by any order of
/// moves. A move's weight is its games, scaled down where a position has too many for two bytes.
pub fn book(selection: &Selection, depth: usize, min_games: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (key, moves) in count_moves(selection, depth, min_games) {
        let mut moves = Vec::from_iter(moves);
        moves.sort_by_key(|&(_, games)| Reverse(games));
        let scale = (f64::from(u16::MAX) / f64::from(moves[0].1)).min(1.0);

        for (code, games) in moves {
            let weight = (f64::from(games) * scale).ceil() as u16;
            bytes.extend(key.to_be_bytes());
            bytes.extend(code.to_be_bytes());
            bytes.extend(weight.to_be_bytes());
            // The format leaves the last four bytes to programs that learn.
            bytes.extend([0; 4]);
        }
    }
    bytes
}

/// The games of each move's code, by the format's key.
fn count_moves(
    selection: &Selection,
    depth: usize,
    min_games: usize,
) -> BTreeMap<u64, BTreeMap<u16, u32>> {
    // The format's key takes long to work out, so rare moves are weeded out by our own.
    let games = selection.ids().par_iter().copied();
    let mut steps: Vec<_> = games
        .flat_map_iter(|game| steps_of(selection, game, depth).map(|step| step.hash))
        .collect();
    steps.par_sort_unstable();
    let runs = steps.chunk_by(|a, b| a == b);
    let common: HashSet<_> = runs.filter(|run| run.len() >= min_games).map(|run| run[0]).collect();

    // It also tells positions apart by a capture en passant that is not legal.
    let mut keys = HashMap::<(PositionKey, Option<Square>), u64>::default();
    let mut counts = BTreeMap::<u64, BTreeMap<u16, u32>>::new();
    for &game in selection.ids() {
        for Step { board, mv, hash } in steps_of(selection, game, depth) {
            if common.contains(&hash) {
                let key = keys
                    .entry((PositionKey::of_chess(&board), board.skipped()))
                    .or_insert_with(|| key(&board));
                *counts.entry(*key).or_default().entry(code(&board, mv)).or_default() += 1;
            }
        }
    }
    counts
}

struct Step {
    board: Board,
    mv: Move,
    /// Of both.
    hash: u64,
}

/// A step that a game repeats comes once.
fn steps_of(selection: &Selection, game: GameId, depth: usize) -> impl Iterator<Item = Step> {
    let play = selection.play(game).until(depth);
    let mut position = Position::before(play);
    let mut taken = HashSet::default();
    let steps = play.moves.iter().map(move |&mv| {
        let board = *position.chess_board();
        let step = Step { board, mv, hash: PositionKey::of_chess(&board).0 ^ mix(mv.0.into()) };
        position.play(mv);
        step
    });
    steps.filter(move |step| taken.insert(step.hash))
}

fn key(board: &Board) -> u64 {
    let position = esca::Position::from_fen(&board.fen());
    position.expect("a position of a checked game is legal").polyglot_key()
}

/// Castling is written as the king's move to its rook.
fn code(board: &Board, mv: Move) -> u16 {
    let from = chess::origin(mv);
    let mut to = chess::destination(mv);
    if board.is_castling(mv) {
        to = Square::new(if to.file() == File::G { File::H } else { File::A }, to.rank());
    }
    let promotion = chess::promotion(mv).map_or(0, |piece| piece as u16);
    promotion << 12 | (from as u16) << 6 | to as u16
}
