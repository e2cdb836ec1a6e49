//! Times a predictor on every position of some games, called as an engine would call it.
//!
//! The input file has the moves of one game on each line.

use std::time::Instant;

use moveweave::{Move, Predictor};

// The `moveweave` command uses the same allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [model, games] = &arguments[..] else {
        return Err("usage: prediction_speed MODEL FILE".into());
    };
    let start = Predictor::open(model)?.start();
    let text = std::fs::read_to_string(games)?;
    let parse = |line: &str| line.split(' ').map(|word| start.parse_move(word)).collect();
    let games: Vec<Vec<Move>> = text.lines().map(parse).collect::<Result<_, _>>()?;

    let mut cursor = start.clone();
    let mut points = 0;
    let clock = Instant::now();
    for game in games {
        cursor.clone_from(&start);
        for mv in game {
            points += std::hint::black_box(cursor.chances()).len();
            cursor.play(mv)?;
        }
    }
    println!(r#"{{"seconds": {}, "points": {points}}}"#, clock.elapsed().as_secs_f64());
    Ok(())
}
