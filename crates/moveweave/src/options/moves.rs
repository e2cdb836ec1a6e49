//! The options of the table of moves.

use std::ops::Range;
use std::path::PathBuf;

use moveweave_store::condition::numbers;

use super::DEFAULT_DEPTH;
use crate::error::require;
use crate::{Error, Order, Pattern};

options! {
    /// The options of [`moves`](crate::moves()).
    pub struct MovesOptions with history: HistoryOptions {
        /// Add these columns, separated by commas, to file, game_index, ply, side and move. From
        /// the game: player, opponent, elo, opponent_elo, rank, date, speed, points, tag.NAME. From
        /// the position before the move: position_key, fen, legal_moves, eco, opening_name. From
        /// the move: move_text, node, pattern, linked_ply, corner, and tactics or one tactic such
        /// as capture. From the annotations: clock, time_spent, eval_cp, eval_mate, black_win_rate,
        /// black_lead, loss, loss_points, comment, nags. The name all adds all of the above. From
        /// earlier games: earlier_games, is_novelty
        #[flag(value_name = "NAMES")]
        columns: Vec<String>,
        /// List only these plies of each game, such as 1..60; a ply is one side's move, counted
        /// from 1
        #[flag(value_name = "RANGE")]
        plies: Option<String>,
        /// Add the columns probability, model_rank and in_training, using this folder that `priors`
        /// wrote
        #[flag(value_name = "MODEL")]
        model: Option<PathBuf>,
        /// The kind of pattern in the columns node and pattern; by default diamond for Go and move
        /// for chess
        #[flag(value_parser = choices!(Pattern, Pattern::OF_GAMES))]
        pattern: Option<Pattern>,
        /// The column linked_ply is the next move within this distance; by default 4 for Go and 2
        /// for chess
        #[flag(value_name = "D")]
        distance: Option<u32>,
    }
}

/// Returns the indices, from 0, of the moves that an option `plies` asks for.
pub(crate) fn move_indices(plies: Option<&str>) -> Result<Range<usize>, Error> {
    let Some(text) = plies else { return Ok(0..usize::MAX) };
    let plies = numbers(text).map_err(|problem| {
        Error::usage(format!("`plies={text}`: {problem}; write a range such as 1..60"))
    })?;
    require(plies.high != Some(0), "`plies` counts from 1")?;
    let first = plies.low.map_or(0, |ply| ply.saturating_sub(1) as usize);
    Ok(first..plies.high.map_or(usize::MAX, |ply| ply as usize))
}

options! {
    /// The options that say which games count as earlier, and how far a novelty is sought.
    pub struct HistoryOptions {
        /// The order of the games: year (by date, with partial dates placed at random), date
        /// (partial dates after their last day) or input (as read)
        #[flag(value_parser = choices!(Order), help_heading = "Earlier games")]
        order: Order = Order::Year,
        /// Look for novelties in this many plies of each game
        #[flag(value_name = "PLIES", help_heading = "Earlier games")]
        depth: usize = DEFAULT_DEPTH,
        /// Also check against these games; an undated one counts as earlier; repeatable
        #[flag(value_name = "INPUT", help_heading = "Earlier games")]
        reference: Vec<PathBuf>,
    }
}

impl HistoryOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        require(self.depth > 0, "`depth` must be at least 1")
    }
}

/// Returns the names in an option that can be repeated, and whose values have commas between names.
pub(crate) fn listed_names(values: &[String]) -> impl Iterator<Item = &str> {
    let names = values.iter().flat_map(|value| value.split(',')).map(str::trim);
    names.filter(|name| !name.is_empty())
}
