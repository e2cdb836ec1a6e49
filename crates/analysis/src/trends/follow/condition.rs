//! Finds the games that meet a followed condition.

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::condition::{Condition, ConditionFilter};
use moveweave_store::{Selection, ValuesByGame};
use rayon::prelude::*;

use crate::trends::settings::GAMES_A_TASK;

/// Whether one game meets the followed condition, and which sides get the credit.
#[derive(Clone, Copy)]
pub struct TrendUseInGame {
    pub is_met: bool,
    /// Whether each side gets the credit, indexed by colour.
    pub by: [bool; 2],
}

/// Tests a condition on each game. One that is not a move is credited to both players.
pub fn find_uses(
    condition: &Condition,
    selection: &Selection,
    progress: &Progress,
) -> Result<ValuesByGame<TrendUseInGame>, Cancelled> {
    let is_a_move = condition.is_a_move();
    let tasks = selection.ids().par_chunks(GAMES_A_TASK).map(|games| {
        progress.check()?;
        let mut filter = ConditionFilter::new(std::slice::from_ref(condition));
        let uses = games.iter().map(|&game| match filter.matches(&selection.game(game)) {
            true if is_a_move => {
                TrendUseInGame { is_met: true, by: condition.completed_by(selection.play(game)) }
            }
            is_met => TrendUseInGame { is_met, by: [is_met; 2] },
        });
        Ok(uses.collect::<Vec<_>>())
    });
    Ok(selection.per_game(tasks.collect::<Result<Vec<_>, Cancelled>>()?.concat()))
}
