//! The random sample of games on which a period is measured.

use std::ops::Range;

use moveweave_numerics::random::RandomGenerator;
use moveweave_openings::{Lines, OpeningLinePlan};
use moveweave_store::scores::{ResultAndExpectation, ScoredGames};
use moveweave_store::{GameId, Selection, ValuesByGame};
use rand::seq::{IndexedRandom, SliceRandom};

use crate::trends::paths::{PathKey, TranspositionRule};

/// The largest sample of a period. More games would hardly narrow an interval.
const MOST_GAMES: usize = 10_000;
/// The number of plies of an opening on which change is measured.
const OPENING_PLIES: usize = 16;
/// The number of plies of a corner line that are measured, which is enough to identify a joseki.
pub const CORNER_PLIES: usize = 3;

pub struct PeriodGameSample {
    pub lines: Lines,
    /// The line numbers of each game that has lines. The games are in random order, so every prefix
    /// is a random sample too.
    pub games: Vec<Range<u32>>,
    /// The keys after each of the first plies of each line.
    pub paths: Vec<Vec<PathKey>>,
    scored: ValuesByGame<ResultAndExpectation>,
}

impl PeriodGameSample {
    pub fn new(
        selection: &Selection,
        scored: &ScoredGames,
        games: &[GameId],
        plan: OpeningLinePlan,
        rng: &mut RandomGenerator,
    ) -> Self {
        // A game that was set up has no opening, and must not take the place of one that has.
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
        let scored = Vec::from_iter(lines.selection.ids().iter().map(|&game| scored[game]));
        let scored = lines.selection.per_game(scored);
        Self { paths: TranspositionRule::of(plan).paths(&lines, plies), scored, lines, games }
    }

    pub fn scored(&self, game: &Range<u32>) -> &ResultAndExpectation {
        &self.scored[self.lines.game(game.start)]
    }

    /// Returns the position after each of the first `plies` moves of each line of a sampled game.
    pub fn positions_of(&self, game: &Range<u32>, plies: usize) -> Vec<Vec<PathKey>> {
        let alone = self.lines.selection.subset(vec![self.lines.game(game.start)]);
        let lines = Lines::to_depth(alone, self.lines.plan(), plies);
        let mut paths = TranspositionRule::Position.paths(&lines, plies);
        paths.iter_mut().for_each(|path| _ = path.drain(..lines.kind().start_depth()));
        paths
    }
}
