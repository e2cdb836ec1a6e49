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
        /// The columns to add to file, game_index, ply, side and move, with commas between them.
        /// The game gives player, opponent, elo, opponent_elo, rank, date, speed, points and
        /// tag.NAME. The position before the move gives position_key, fen, legal_moves, eco and
        /// opening_name. The move gives move_text, node, pattern, linked_ply, corner, and tactics
        /// or one of them, such as capture. The notes give clock, time_spent, eval_cp, eval_mate,
        /// black_win_rate, black_lead, loss, loss_points, comment and nags. The name all stands for
        /// all these. The earlier games give earlier_games and is_novelty
        #[flag(value_name = "NAMES")]
        columns: Vec<String>,
        /// List only these plies of each game, such as 1..60; the first move is ply 1
        #[flag(value_name = "RANGE")]
        plies: Option<String>,
        /// Add probability, model_rank and in_training, by the model that `priors` wrote there
        #[flag(value_name = "MODEL")]
        model: Option<PathBuf>,
        /// What node and pattern describe; by default diamond for Go and move for chess
        #[flag(value_parser = choices!(Pattern, Pattern::OF_GAMES))]
        pattern: Option<Pattern>,
        /// Make linked_ply the first later move this near; by default 4 for Go and 2 for chess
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
        /// Order the games by date, placing partial dates at random (year) or after their last day
        /// (date), or as read (input)
        #[flag(value_parser = choices!(Order), help_heading = "Earlier games")]
        order: Order = Order::Year,
        /// Seek novelties down to this many plies
        #[flag(value_name = "PLIES", help_heading = "Earlier games")]
        depth: usize = DEFAULT_DEPTH,
        /// More games that count: by their dates, and as earlier if they have none; repeatable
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
