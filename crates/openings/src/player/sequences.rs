//! A player's plain score in every sequence that they have played twice.

use std::cmp::Reverse;

use moveweave_rules::{Color, Move, Results};
use moveweave_tree::Tree;

use super::{Record, Seat, Standing};
use crate::Lines;

/// A line that a player has played more than once with one colour.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayerLine {
    pub color: Color,
    pub moves: Vec<Move>,
    pub results: Results,
    /// The points by which the line falls short of the player's usual score with this colour.
    pub points_lost: f64,
    pub standing: Standing,
}

impl PlayerLine {
    /// By colour, depth and games.
    pub fn all(lines: &Lines, tree: &Tree, record: &Record, depth: usize) -> Vec<Self> {
        let mut all = Vec::new();
        for &color in Color::ALL {
            let seat =
                |line| Seat { game: lines.game(line), color: lines.color_in_game(line, color) };
            let own = tree.subset(|line| record.has(seat(line)));
            let total = lines.results(&own.order);
            own.for_each_shared(depth, |branch, _| {
                if branch.depth == 0 {
                    return;
                }
                let moves = lines.path(&own, &branch).to_vec();
                let results = lines.results(own.games_of(&branch));
                let points_lost = points_lost(results, total, color);
                let mut seats = Vec::from_iter(own.games_of(&branch).iter().copied().map(seat));
                seats.sort_unstable();
                let standing = record.standing(seats);
                all.push(Self { color, moves, results, points_lost, standing });
            });
        }
        all.sort_by_key(|line| (line.color, line.moves.len(), Reverse(line.results.games)));
        all
    }

    /// The player's points a finished game.
    pub fn score(&self) -> Option<f64> {
        self.results.score(self.color)
    }
}

fn points_lost(in_line: Results, total: Results, color: Color) -> f64 {
    match (total.score(color), in_line.score(color)) {
        (Some(usual), Some(here)) => (usual - here) * in_line.finished() as f64,
        _ => 0.0,
    }
}
