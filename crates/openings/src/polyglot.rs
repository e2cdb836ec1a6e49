//! A chess book in the Polyglot format: entries of 16 bytes, sorted by the key of their position.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use moveweave_numerics::random::mix;
use moveweave_rules::chess::{self, Board, File, Square};
use moveweave_rules::{Move, Position, PositionKey};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

/// Returns a book of the moves that `min_games` games play in one position within `depth` plies, by
/// any order of moves. A move's weight is its number of games, scaled down to fit two bytes.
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

/// Counts the games of each Polyglot move code, by the Polyglot key of the position.
fn count_moves(
    selection: &Selection,
    depth: usize,
    min_games: usize,
) -> BTreeMap<u64, BTreeMap<u16, u32>> {
    // Polyglot keys are slow to compute, so rare moves are first dropped by their `PositionKey`.
    let hashes = |&game| played_moves(selection, game, depth).map(|played| played.hash);
    let mut hashes: Vec<_> = selection.ids().par_iter().flat_map_iter(hashes).collect();
    hashes.par_sort_unstable();
    let runs = hashes.chunk_by(|a, b| a == b);
    let common: HashSet<_> = runs.filter(|run| run.len() >= min_games).map(|run| run[0]).collect();

    // A Polyglot key also depends on an en passant square when the capture is not legal.
    let mut keys = HashMap::<(PositionKey, Option<Square>), u64>::default();
    let mut counts = BTreeMap::<u64, BTreeMap<u16, u32>>::new();
    for &game in selection.ids() {
        for ChessBoardAndMove { board, mv, hash } in played_moves(selection, game, depth) {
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

struct ChessBoardAndMove {
    board: Board,
    mv: Move,
    /// A hash of the board and the move.
    hash: u64,
}

/// Returns the first `depth` moves of a game. A move that is repeated in a position comes once.
/// A game from a set-up position has no opening, and gives no moves.
fn played_moves(
    selection: &Selection,
    game: GameId,
    depth: usize,
) -> impl Iterator<Item = ChessBoardAndMove> {
    let play = selection.play(game);
    let play = play.until(if play.has_setup() { 0 } else { depth });
    let mut position = Position::before(play);
    let mut taken = HashSet::default();
    let moves = play.moves.iter().map(move |&mv| {
        let board = *position.chess_board();
        let hash = PositionKey::of_chess(&board).0 ^ mix(mv.0.into());
        position.play(mv);
        ChessBoardAndMove { board, mv, hash }
    });
    moves.filter(move |played| taken.insert(played.hash))
}

fn key(board: &Board) -> u64 {
    let position = esca::Position::from_fen(&board.fen());
    position.expect("a position of a checked game is legal").polyglot_key()
}

/// Returns a move's Polyglot code, in which castling is the king's move to its rook.
fn code(board: &Board, mv: Move) -> u16 {
    let from = chess::origin(mv);
    let mut to = chess::destination(mv);
    if board.is_castling(mv) {
        to = Square::new(if to.file() == File::G { File::H } else { File::A }, to.rank());
    }
    let promotion = chess::promotion(mv).map_or(0, |piece| piece as u16);
    promotion << 12 | (from as u16) << 6 | to as u16
}
