//! The openings of all games of a period, for their diversity.

use moveweave_openings::{LinePlan, Lines, PeriodOpenings};
use moveweave_store::scores::ScoredGames;
use moveweave_store::{GameId, Selection};

/// Returns where the lines of these `games` stand after `plies`.
pub fn openings_of(
    selection: &Selection,
    scored: &ScoredGames,
    games: &[GameId],
    plan: LinePlan,
    plies: usize,
) -> PeriodOpenings {
    let lines = Lines::to_depth(selection.subset(games.to_vec()), plan, plies);
    let mut openings = PeriodOpenings::default();
    let mut numbers = 0..;
    for of_game in lines.games.chunk_by(|a, b| a == b) {
        let moves = numbers.by_ref().take(of_game.len()).map(|line| lines.moves(line));
        let keys = moves.map(|moves| lines.line_kind().opening_key(moves, plies, plan.fold));
        openings.add(keys, scored[of_game[0]].clusters);
    }
    openings
}
