//! Made-up chess players of unequal activity, strength and habits, and their games.

use std::fmt::Write;

use moveweave_numerics::random::{RandomGenerator, generator};
use rand::RngExt;

pub const FIRST_YEAR: u32 = 2000;
pub const YEARS: u32 = 10;
/// Half of the players have taken up 1.b3 by then.
pub const MIDPOINT: f64 = 2005.0;
/// White's chance of 1.b3 before and after taking it up.
const FASHION: [f64; 2] = [0.02, 0.5];
/// What 1.g3 adds to White's strength, in Elo points.
const WORTH_OF_G3: f64 = 120.0;
/// Only players below this rating answer 1...h6, which is as good as any move.
const WEAK: f64 = 2100.0;
const MOVES_A_SIDE: usize = 7;

pub struct Player {
    pub name: String,
    pub takes_up_b3: f64,
    rating: f64,
    /// The rating errs, and by the same in all the player's games.
    strength: f64,
    activity: f64,
    /// How much the player likes each file's pawn, at each move of their own.
    habits: [[f64; 8]; MOVES_A_SIDE],
}

pub struct Population {
    pub players: Vec<Player>,
    pub pgn: String,
}

fn normal(rng: &mut RandomGenerator) -> f64 {
    (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0
}

fn choose(weights: &[f64], rng: &mut RandomGenerator) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    let chosen = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    chosen.unwrap()
}

impl Player {
    fn new(number: usize, rng: &mut RandomGenerator) -> Self {
        let rating = (2200.0 + 150.0 * normal(rng)).round();
        let popularity = [0.05, 0.0, 0.3, 1.0, 2.5, 0.1, 0.4, 0.0];
        let odds: f64 = rng.random();
        Self {
            name: format!("Player {number}"),
            takes_up_b3: MIDPOINT + 0.6 * (odds / (1.0 - odds)).ln(),
            rating,
            strength: rating + 70.0 * normal(rng),
            activity: (0.9 * normal(rng)).exp(),
            habits: std::array::from_fn(|_| popularity.map(|usual| usual * normal(rng).exp())),
        }
    }
}

impl Population {
    /// Every seed draws other players of one kind. They only move pawns, so any order is legal.
    pub fn new(players: usize, games: usize, seed: u64) -> Self {
        let rng = &mut generator(seed, 0);
        let players = Vec::from_iter((0..players).map(|number| Player::new(number, rng)));
        let activities = Vec::from_iter(players.iter().map(|player| player.activity));

        let mut pgn = String::new();
        for round in 0..games {
            let white = choose(&activities, rng);
            let black = std::iter::repeat_with(|| choose(&activities, rng)).find(|&it| it != white);
            write_game(&mut pgn, round, [&players[white], &players[black.unwrap()]], rng);
        }
        Self { players, pgn }
    }
}

fn write_game(
    pgn: &mut String,
    round: usize,
    [white, black]: [&Player; 2],
    rng: &mut RandomGenerator,
) {
    let day = rng.random_range(0..YEARS * 12 * 28);
    let time = f64::from(FIRST_YEAR) + (f64::from(day) + 0.5) / (12.0 * 28.0);

    let mut steps = [[0; 8]; 2];
    let mut moves = Vec::new();
    for ply in 0..2 * MOVES_A_SIDE {
        let side = ply % 2;
        let mut habits = [white, black][side].habits[ply / 2];
        (0..8).filter(|&file| steps[side][file] == 2).for_each(|file| habits[file] = 0.0);
        let file = match ply {
            0 if rng.random_bool(FASHION[usize::from(time > white.takes_up_b3)]) => 1,
            1 if black.rating < WEAK && rng.random_bool(0.5) => 7,
            _ => choose(&habits, rng),
        };
        steps[side][file] += 1;
        let rank = if side == 0 { 2 + steps[side][file] } else { 7 - steps[side][file] };
        moves.push(format!("{}{rank}", char::from(b'a' + file as u8)));
    }

    let of_move = if moves[0] == "g3" { WORTH_OF_G3 } else { 0.0 };
    let lead = white.strength - black.strength + 35.0 + of_move;
    let result =
        if rng.random_bool(1.0 / (1.0 + 10f64.powf(-lead / 400.0))) { "1-0" } else { "0-1" };
    let date = format!("{}.{:02}.{:02}", FIRST_YEAR + day / 336, 1 + day / 28 % 12, 1 + day % 28);
    writeln!(
        pgn,
        "[Date \"{date}\"]\n[Round \"{round}\"]\n[White \"{}\"]\n[Black \"{}\"]\n\
         [WhiteElo \"{}\"]\n[BlackElo \"{}\"]\n\n{} {result}\n",
        white.name,
        black.name,
        white.rating,
        black.rating,
        moves.join(" "),
    )
    .unwrap();
}
