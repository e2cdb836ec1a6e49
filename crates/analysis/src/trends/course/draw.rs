//! The games of one period that its figures are taken on.

use std::ops::Range;

use moveweave_numerics::random::Generator;
use moveweave_openings::{LinePlan, Lines};
use moveweave_store::scores::{ScoredGame, ScoredGames};
use moveweave_store::{GameId, PerGame, Selection};
use rand::seq::{IndexedRandom, SliceRandom};

use crate::trends::paths::{Key, Sameness};

/// More games of a period would hardly narrow an interval.
const MOST_GAMES: usize = 10_000;
/// Change is measured on no more of an opening than this.
const OPENING_PLIES: usize = 16;
/// A corner's first moves say which joseki it is.
pub const CORNER_PLIES: usize = 3;

pub struct Draw {
    pub lines: Lines,
    /// The lines of each game that has any. The games are in random order, so that any first few
    /// are a sample.
    pub games: Vec<Range<u32>>,
    /// The first plies of each line.
    pub paths: Vec<Vec<Key>>,
    scored: PerGame<ScoredGame>,
}

impl Draw {
    pub fn new(
        selection: &Selection,
        scored: &ScoredGames,
        games: &[GameId],
        plan: LinePlan,
        rng: &mut Generator,
    ) -> Self {
        // A game with a handicap has no opening, and must not take the place of one that has.
        let has_lines = |game: &GameId| plan.corner.is_some() || !selection.play(*game).has_setup();
        let games = Vec::from_iter(games.iter().copied().filter(has_lines));
        let mut drawn: Vec<_> = games.sample(rng, MOST_GAMES).copied().collect();
        drawn.sort_unstable();
        let plies = if plan.corner.is_some() { CORNER_PLIES } else { OPENING_PLIES };
        let lines = Lines::to_depth(selection.subset(drawn), plan, plies);

        let mut games = Vec::new();
        let mut start = 0;
        for of_game in lines.games.chunk_by(|a, b| a == b) {
            games.push(start..start + of_game.len() as u32);
            start += of_game.len() as u32;
        }
        games.shuffle(rng);
        let scored = lines
            .selection
            .per_game(lines.selection.ids().iter().map(|&game| scored[game]).collect());
        Self { paths: Sameness::of(plan).paths(&lines, plies), scored, lines, games }
    }

    pub fn scored(&self, game: &Range<u32>) -> &ScoredGame {
        &self.scored[self.lines.game(game.start)]
    }

    pub fn paths_of(&self, game: &Range<u32>) -> &[Vec<Key>] {
        &self.paths[game.start as usize..game.end as usize]
    }

    /// Returns the positions of the lines of one of its games, to any depth.
    pub fn positions_of(&self, game: &Range<u32>, plies: usize) -> Vec<Vec<Key>> {
        let alone = self.lines.selection.subset(vec![self.lines.game(game.start)]);
        Sameness::Position.paths(&Lines::to_depth(alone, self.lines.plan(), plies), plies)
    }
}
