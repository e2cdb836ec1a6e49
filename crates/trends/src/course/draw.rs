//! The games of one period that its figures are taken on.

use std::ops::Range;

use moveweave_numerics::random::Generator;
use moveweave_openings::{LinePlan, Lines};
use moveweave_rules::GameStore;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::paths::{Key, Sameness};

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
    /// The first `plies` of each line.
    pub paths: Vec<Vec<Key>>,
    pub plies: usize,
}

impl Draw {
    pub fn new(store: &GameStore, games: &[u32], plan: LinePlan, rng: &mut Generator) -> Self {
        let mut drawn: Vec<_> = games.sample(rng, MOST_GAMES).copied().collect();
        drawn.sort_unstable();
        let plies = if plan.corner.is_some() { CORNER_PLIES } else { OPENING_PLIES };
        let lines = Lines::to_depth(store.part(&drawn), plan, plies);

        let mut games = Vec::new();
        let mut start = 0;
        for of_game in lines.games.chunk_by(|a, b| a == b) {
            games.push(start..start + of_game.len() as u32);
            start += of_game.len() as u32;
        }
        games.shuffle(rng);
        Self { paths: Sameness::of(plan).paths(&lines, plies), plies, lines, games }
    }

    pub fn paths_of(&self, game: &Range<u32>) -> &[Vec<Key>] {
        &self.paths[game.start as usize..game.end as usize]
    }

    /// The paths of one of its games, to any depth.
    pub fn longer_paths(
        &self,
        game: &Range<u32>,
        sameness: Sameness,
        plies: usize,
    ) -> Vec<Vec<Key>> {
        let alone = self.lines.store.part(&[self.lines.game(game.start)]);
        sameness.paths(&Lines::to_depth(alone, self.lines.plan(), plies), plies)
    }
}
