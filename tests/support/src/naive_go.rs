//! Go rules and patterns written straight from their definitions, with no regard for speed.

use std::collections::{BTreeMap, BTreeSet};

use moveweave_numerics::random::generator;
use rand::prelude::*;

pub type Point = (i32, i32);

#[derive(Clone)]
pub struct Board {
    pub size: i32,
    /// True for Black.
    stones: BTreeMap<Point, bool>,
    before: BTreeMap<Point, bool>,
}

pub fn turned((x, y): Point, symmetry: usize) -> Point {
    let (x, y) = (0..symmetry % 4).fold((x, y), |(x, y), _| (-y, x));
    if symmetry < 4 { (x, y) } else { (-x, y) }
}

impl Board {
    pub fn new(size: i32) -> Self {
        Self { size, stones: BTreeMap::new(), before: BTreeMap::new() }
    }

    pub fn has(&self, (x, y): Point) -> bool {
        (0..self.size).contains(&x) && (0..self.size).contains(&y)
    }

    fn around(&self, (x, y): Point) -> Vec<Point> {
        [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            .into_iter()
            .filter(|&point| self.has(point))
            .collect()
    }

    fn chain_and_liberties(&self, start: Point) -> (BTreeSet<Point>, usize) {
        let (mut chain, mut liberties, mut pending) =
            (BTreeSet::from([start]), BTreeSet::new(), vec![start]);
        while let Some(stone) = pending.pop() {
            for near in self.around(stone) {
                match self.stones.get(&near) {
                    None => _ = liberties.insert(near),
                    Some(color) if *color == self.stones[&start] && chain.insert(near) => {
                        pending.push(near)
                    }
                    Some(_) => {}
                }
            }
        }
        (chain, liberties.len())
    }

    /// The board after a move, or the reason for skipping its game.
    pub fn after(&self, black: bool, point: Option<Point>) -> Result<Self, &'static str> {
        let mut next = Self { before: self.stones.clone(), ..self.clone() };
        let Some(point) = point else { return Ok(next) };
        if next.stones.insert(point, black).is_some() {
            return Err("occupied-point");
        }
        for near in self.around(point) {
            if next.stones.get(&near) == Some(&!black)
                && let (chain, 0) = next.chain_and_liberties(near)
            {
                next.stones.retain(|stone, _| !chain.contains(stone));
            }
        }
        match () {
            () if next.chain_and_liberties(point).1 == 0 => Err("suicide"),
            () if next.stones == self.before => Err("ko"),
            () => Ok(next),
        }
    }

    pub fn stones(&self) -> usize {
        self.stones.len()
    }

    /// True for Black.
    pub fn stone(&self, point: Point) -> Option<bool> {
        self.stones.get(&point).copied()
    }

    /// The same stones, as if they had been set up.
    pub fn without_history(&self) -> Self {
        Self { before: BTreeMap::new(), ..self.clone() }
    }

    pub fn pattern(&self, name: &str, black: bool, (x, y): Point) -> String {
        let widths: &[i32] = if name == "diamond" { &[0, 1, 2, 1, 0] } else { &[1, 1, 1] };
        let letter = |(dx, dy): Point| {
            let point = (x + dx, y + dy);
            let in_atari = name == "atari"
                && dx.abs() + dy.abs() == 1
                && self.stones.contains_key(&point)
                && self.chain_and_liberties(point).1 == 1;
            let letter = match self.stones.get(&point) {
                _ if (dx, dy) == (0, 0) => '*',
                _ if !self.has(point) => '#',
                None => '.',
                Some(&color) => {
                    if color == black {
                        'X'
                    } else {
                        'O'
                    }
                }
            };
            if in_atari { letter.to_ascii_lowercase() } else { letter }
        };
        let image = |symmetry| {
            let rows = (-(widths.len() as i32) / 2..).zip(widths).map(|(dy, &width)| {
                (-width..=width).map(|dx| letter(turned((dx, dy), symmetry))).collect::<String>()
            });
            rows.collect::<Vec<_>>().join("/")
        };
        (0..8).map(image).min().unwrap()
    }
}

/// Random legal moves, with a pass now and then.
pub fn random_game(size: i32, length: usize, rng: &mut impl Rng) -> Vec<Option<Point>> {
    let (mut board, mut moves) = (Board::new(size), Vec::new());
    while moves.len() < length {
        let point = (!rng.random_ratio(1, 60))
            .then(|| (rng.random_range(0..size), rng.random_range(0..size)));
        if let Ok(next) = board.after(moves.len() % 2 == 0, point) {
            board = next;
            moves.push(point);
        }
    }
    moves
}

pub fn sgf(size: i32, moves: &[Option<Point>], black_first: bool) -> String {
    let letters =
        |(x, y): Point| [x, y].map(|line| char::from(b'a' + line as u8)).iter().collect::<String>();
    let nodes = moves.iter().enumerate().map(|(i, point)| {
        format!(
            ";{}[{}]",
            if (i % 2 == 0) == black_first { 'B' } else { 'W' },
            point.map(letters).unwrap_or_default()
        )
    });
    format!("(;GM[1]SZ[{size}]{})\n", nodes.collect::<String>())
}

/// Returns the name of a point, such as `Q16`.
pub fn vertex(size: i32, (x, y): Point) -> String {
    format!("{}{}", b"ABCDEFGHJKLMNOPQRSTUVWXYZ"[x as usize] as char, size - y)
}

/// Returns random games of random lengths.
pub fn random_games(size: i32, games: usize, seed: u64) -> Vec<Vec<Option<Point>>> {
    let mut rng = generator(seed, 0);
    (0..games)
        .map(|_| {
            random_game(size, rng.random_range(0..(2 * size * size).min(420) as usize), &mut rng)
        })
        .collect()
}

/// Writes games in which Black starts as one SGF text.
pub fn collection(size: i32, games: &[Vec<Option<Point>>]) -> String {
    games.iter().map(|game| sgf(size, game, true)).collect()
}
