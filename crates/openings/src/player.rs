//! One player's games: their score by line, and where they leave a reference's.

use std::cmp::Reverse;

use moveweave_rules::go::Symmetry;
use moveweave_rules::{Color, Move, TextPattern};
use moveweave_tree::Tree;
use rayon::prelude::*;

use crate::{Lines, Results};

/// A line counts as frequent from this many finished games.
const FREQUENT: u64 = 5;

#[derive(Debug, Clone, PartialEq)]
pub struct PlayerLine {
    pub color: Color,
    pub moves: Vec<Move>,
    pub results: Results,
    /// The points by which the line falls short of the player's usual score with this colour.
    pub points_lost: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Repertoire {
    /// In the order of [`Color`].
    pub totals: [Results; 2],
    /// Every line played twice: by colour, depth and games.
    pub lines: Vec<PlayerLine>,
    /// Frequent lines below the usual score, the surest first. None continues or precedes another.
    pub worst: Vec<PlayerLine>,
}

/// A game's first move that no game of the reference has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Departure {
    pub line: u32,
    /// The moves before it.
    pub depth: usize,
    /// False for a game that stays in the reference to its end.
    pub leaves: bool,
    /// The reference's games that got this far.
    pub reference_games: usize,
    /// Its three most played moves there, turned as this game was played.
    pub alternatives: Vec<(Move, Results)>,
}

impl Lines {
    /// The colour that a player has in a line; Black if they have both.
    pub fn color_of(&self, line: u32, player: &TextPattern) -> Option<Color> {
        Color::ALL.iter().copied().find(|&color| self.is_played_by(line, color, player))
    }

    fn is_played_by(&self, line: u32, color: Color, player: &TextPattern) -> bool {
        self.store.players(self.games[line as usize])[color as usize]
            .is_some_and(|name| player.matches(name))
    }

    pub fn repertoire(&self, tree: &Tree, player: &TextPattern, depth: usize) -> Repertoire {
        let mut lines = Vec::new();
        let totals = [Color::Black, Color::White].map(|color| {
            let own = tree.subset(|line| self.is_played_by(line, color, player));
            let total = self.results(&own.order);
            own.for_each_shared(depth, |branch, _| {
                let results = self.results(own.games_of(&branch));
                let shortfall = total
                    .score(color)
                    .zip(results.score(color))
                    .map_or(0.0, |(usual, here)| usual - here);
                let points_lost = shortfall * (results.finished() as f64);
                lines.extend((branch.depth > 0).then(|| PlayerLine {
                    color,
                    moves: self.path(&own, &branch).to_vec(),
                    results,
                    points_lost,
                }));
            });
            total
        });
        lines.sort_by_key(|line| (line.color, line.moves.len(), Reverse(line.results.games)));
        let mut losing: Vec<_> = lines
            .iter()
            .filter(|line| line.results.finished() >= FREQUENT && line.points_lost >= 0.5)
            .collect();
        // By points alone, the commonest lines would lead on any small shortfall.
        let sureness =
            |line: &PlayerLine| line.points_lost / (line.results.finished() as f64).sqrt();
        losing.sort_by(|a, b| {
            sureness(b).total_cmp(&sureness(a)).then(b.moves.len().cmp(&a.moves.len()))
        });
        let mut worst: Vec<PlayerLine> = Vec::new();
        for line in losing {
            let overlaps = |known: &PlayerLine| {
                known.color == line.color
                    && known.moves.iter().zip(&line.moves).all(|(a, b)| a == b)
            };
            if worst.len() < 20 && !worst.iter().any(overlaps) {
                worst.push(line.clone());
            }
        }
        Repertoire { totals, lines, worst }
    }

    /// Where each of `lines` leaves `reference`, which is folded if these lines are.
    pub fn departures(
        &self,
        lines: &[u32],
        reference: &Self,
        reference_tree: &Tree,
    ) -> Vec<Departure> {
        let depart = |&line: &u32| {
            let (moves, mut branch) = (self.moves(line), reference_tree.root());
            let mut children = reference.children(reference_tree, &branch);
            while let Some((_, next)) =
                children.iter().find(|(mv, _)| Some(mv) == moves.get(branch.depth))
            {
                branch = next.clone();
                children = reference.children(reference_tree, &branch);
            }
            let played = self.store.play(self.games[line as usize]).moves;
            let unfold = |mv| {
                self.kind()
                    .size()
                    .filter(|_| self.is_folded())
                    .map_or(mv, |size| Symmetry::fold(played, size).inverse().apply(mv, size))
            };
            let alternatives = children
                .iter()
                .take(3)
                .map(|(mv, child)| (unfold(*mv), reference.results(reference_tree.games_of(child))))
                .collect();
            Departure {
                line,
                depth: branch.depth,
                leaves: branch.depth < moves.len(),
                reference_games: branch.games(),
                alternatives,
            }
        };
        lines.par_iter().map(depart).collect()
    }
}
