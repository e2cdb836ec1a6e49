//! For the benchmarks: writes so many distinct, dated chess games of 80 plies as PGN.
//!
//! Early moves are chosen with a strong bias, so that the games share openings as real ones do.

use std::io::{BufWriter, Write};

use cozy_chess::util::display_uci_move;
use rand::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let games: u64 = std::env::args().nth(1).ok_or("usage: random_games COUNT")?.parse()?;
    let (mut out, mut rng) = (
        BufWriter::new(std::io::stdout().lock()),
        rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0),
    );
    let mut legal = Vec::new();
    for _ in 0..games {
        writeln!(
            out,
            "[Date \"{}.{:02}.{:02}\"]\n",
            rng.random_range(1990..2020),
            rng.random_range(1..=12),
            rng.random_range(1..=28)
        )?;
        let mut board = cozy_chess::Board::default();
        for ply in 0..80 {
            legal.clear();
            board.generate_moves(|moves| {
                legal.extend(moves);
                false
            });
            let bias = if ply < 24 { 12 } else { 1 };
            let Some(&mv) =
                legal.get((rng.random::<f64>().powi(bias) * legal.len() as f64) as usize)
            else {
                break;
            };
            write!(out, "{} ", display_uci_move(&board, mv))?;
            board.play_unchecked(mv);
        }
        writeln!(out, "*\n")?;
    }
    Ok(out.flush()?)
}
