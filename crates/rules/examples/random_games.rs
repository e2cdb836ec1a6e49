//! Writes distinct, dated chess games of 80 plies as PGN, for the benchmarks.
//!
//! Early moves are chosen with a strong bias, so that the games share openings as real ones do.

use std::io::Write;
use std::num::NonZero;
use std::thread;

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Move, Piece, PieceMoves};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Each block of games has its own generator, so the games do not depend on the number of threads.
const GAMES_PER_BLOCK: u64 = 10_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let games: u64 = std::env::args().nth(1).ok_or("usage: random_games COUNT")?.parse()?;
    let firsts: Vec<u64> = (0..games).step_by(GAMES_PER_BLOCK as usize).collect();
    for round in firsts.chunks(thread::available_parallelism().map_or(1, NonZero::get)) {
        let start =
            |&first: &u64| thread::spawn(move || block(first, GAMES_PER_BLOCK.min(games - first)));
        for made in round.iter().map(start).collect::<Vec<_>>() {
            std::io::stdout().write_all(&made.join().expect("making games does not panic")?)?;
        }
    }
    Ok(())
}

fn block(seed: u64, games: u64) -> std::io::Result<Vec<u8>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut text = Vec::new();
    let mut legal = Vec::new();
    let start = Board::default();
    for _ in 0..games {
        let [year, month, day] = [1990..=2019, 1..=12, 1..=28].map(|range| rng.random_range(range));
        writeln!(text, "[Date \"{year}.{month:02}.{day:02}\"]\n")?;

        let mut board = start.clone();
        for ply in 0..80 {
            let uniform: f64 = rng.random();
            let share = if ply < 24 { uniform.powi(12) } else { uniform };
            let Some(mv) = choose(&board, share, &mut legal) else { break };
            // Formatting would take longer than finding the move.
            if mv.promotion.is_some() || board.piece_on(mv.from) == Some(Piece::King) {
                write!(text, "{} ", display_uci_move(&board, mv))?;
            } else {
                let [from, to] = [mv.from as u8, mv.to as u8];
                text.extend([b'a' + from % 8, b'1' + from / 8, b'a' + to % 8, b'1' + to / 8, b' ']);
            }
            board.play_unchecked(mv);
        }
        writeln!(text, "*\n")?;
    }
    Ok(text)
}

/// Returns the legal move at the fraction `share` of the move list. `legal` is scratch space.
fn choose(board: &Board, share: f64, legal: &mut Vec<PieceMoves>) -> Option<Move> {
    legal.clear();
    board.generate_moves(|moves| {
        legal.push(moves);
        false
    });
    let mut index = (share * legal.iter().map(PieceMoves::len).sum::<usize>() as f64) as usize;
    for moves in legal {
        match index.checked_sub(moves.len()) {
            Some(later) => index = later,
            None => return moves.into_iter().nth(index),
        }
    }
    None
}
