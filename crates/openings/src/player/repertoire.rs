//! A player's score by line and colour.

use std::cmp::Reverse;

use moveweave_rules::{Color, Move, Results, TextPattern};
use moveweave_tree::Tree;

use crate::Lines;

/// A line counts as frequent from this many finished games.
const FREQUENT: u64 = 5;
const LEAST_POINTS_LOST: f64 = 0.5;
const MOST_WORST_LINES: usize = 20;

/// A line that a player has played more than once with one colour.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayerLine {
    pub color: Color,
    pub moves: Vec<Move>,
    pub results: Results,
    /// The points by which the line falls short of the player's usual score with this colour.
    pub points_lost: f64,
}

impl PlayerLine {
    /// The player's points a finished game.
    pub fn score(&self) -> Option<f64> {
        self.results.score(self.color)
    }

    fn is_frequent_and_losing(&self) -> bool {
        self.results.finished() >= FREQUENT && self.points_lost >= LEAST_POINTS_LOST
    }

    /// How surely it is worse than usual. By points alone, the commonest lines would lead on any
    /// small shortfall.
    fn sureness(&self) -> f64 {
        self.points_lost / (self.results.finished() as f64).sqrt()
    }

    /// Whether one of the two continues the other.
    fn overlaps(&self, other: &Self) -> bool {
        self.color == other.color && self.moves.iter().zip(&other.moves).all(|(a, b)| a == b)
    }
}

/// The lines that a player plays, and how they fare.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Repertoire {
    as_black: Results,
    as_white: Results,
    /// Every line played twice: by colour, depth and games.
    pub lines: Vec<PlayerLine>,
    /// Frequent lines below the usual score, the surest first. None continues or precedes another.
    pub worst: Vec<PlayerLine>,
}

impl Repertoire {
    pub(super) fn of(lines: &Lines, tree: &Tree, player: &TextPattern, depth: usize) -> Self {
        let mut repertoire = Self::default();
        for &color in Color::ALL {
            let players_tree = tree.subset(|line| lines.is_played_by(line, color, player));
            repertoire.add_color(lines, &players_tree, color, depth);
        }

        repertoire
            .lines
            .sort_by_key(|line| (line.color, line.moves.len(), Reverse(line.results.games)));
        repertoire.worst = worst_of(&repertoire.lines);
        repertoire
    }

    /// The results of all the player's games with one colour.
    pub fn total(&self, color: Color) -> Results {
        match color {
            Color::Black => self.as_black,
            Color::White => self.as_white,
        }
    }

    /// The lines of one colour and depth, most played first.
    pub fn lines_at(&self, color: Color, depth: usize) -> impl Iterator<Item = &PlayerLine> {
        self.lines.iter().filter(move |line| line.color == color && line.moves.len() == depth)
    }

    /// `tree` has only the games in which the player had `color`.
    fn add_color(&mut self, lines: &Lines, tree: &Tree, color: Color, depth: usize) {
        let total = lines.results(&tree.order);
        match color {
            Color::Black => self.as_black = total,
            Color::White => self.as_white = total,
        }

        tree.for_each_shared(depth, |branch, _| {
            if branch.depth == 0 {
                return;
            }
            let results = lines.results(tree.games_of(&branch));
            self.lines.push(PlayerLine {
                color,
                moves: lines.path(tree, &branch).to_vec(),
                results,
                points_lost: points_lost(results, total, color),
            });
        });
    }
}

fn points_lost(in_line: Results, total: Results, color: Color) -> f64 {
    match (total.score(color), in_line.score(color)) {
        (Some(usual), Some(here)) => (usual - here) * in_line.finished() as f64,
        _ => 0.0,
    }
}

fn worst_of(lines: &[PlayerLine]) -> Vec<PlayerLine> {
    let mut losing: Vec<_> = lines.iter().filter(|line| line.is_frequent_and_losing()).collect();
    losing.sort_by(|a, b| {
        let surer_first = b.sureness().total_cmp(&a.sureness());
        let longer_first = b.moves.len().cmp(&a.moves.len());
        surer_first.then(longer_first)
    });

    let mut worst: Vec<PlayerLine> = Vec::new();
    for line in losing {
        if worst.len() == MOST_WORST_LINES {
            break;
        }
        if !worst.iter().any(|listed| listed.overlaps(line)) {
            worst.push(line.clone());
        }
    }
    worst
}
