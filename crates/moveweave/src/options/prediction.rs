//! The options of the commands that train a predictor, query it, and play with it.

use std::path::PathBuf;

use crate::{Knowledge, MovesBy, Pattern};

options! {
    /// The options of [`priors`](crate::priors()).
    pub struct PriorsOptions {
        /// Test the model on these games; by default the latest tenth of INPUT is held out for this
        #[flag(value_name = "INPUT", num_args = 1..)]
        test: Vec<PathBuf>,
        /// The kind of pattern in the table of strengths; for chess, the default means move
        #[flag(value_parser = choices!(Pattern, Pattern::OF_GAMES))]
        pattern: Pattern = Pattern::Diamond,
        /// Train on at most about this many positions, sampled at random
        #[flag(value_name = "N")]
        positions: u64 = 4_000_000,
    }
}

options! {
    /// The options of [`predict`](crate::predict()).
    pub struct PredictOptions {
        /// Predict the move after these moves, such as 'Q16 D4' or '1.e4 c5'; by default the first
        /// move, if no games are given
        #[flag(value_name = "MOVES")]
        position: Option<String>,
        /// Predict the move after this many plies of the one game given (a ply is one side's move)
        #[flag(value_name = "N")]
        ply: Option<usize>,
        /// In games, look only at one side's moves: black, white, winner, loser or player=NAME
        #[flag(value_name = "SIDE")]
        moves_by: Option<MovesBy>,
        /// Show this many moves or games; the tables list them all
        #[flag(value_name = "N")]
        top: usize = 10,
    }
}

options! {
    /// The options of [`gtp`](crate::gtp()).
    pub struct GtpOptions {
        /// Use this many playouts for each move, or fewer when short of time; with 0 the predictor
        /// chooses alone
        #[flag(value_name = "N")]
        playouts: u32 = 0,
        /// What guides the engine: nothing, patterns and tactics, or the network as well
        #[flag(value_parser = choices!(Knowledge))]
        priors: Knowledge = Knowledge::Network,
        /// Play every game to its end
        never_resign: bool,
        /// The seed for all random choices
        #[flag(value_name = "N")]
        seed: u64 = 0,
    }
}
