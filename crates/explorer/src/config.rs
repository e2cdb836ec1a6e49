//! The settings that an explorer is started with.

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_engines::predict::PredictorModel;
use moveweave_network::{NetworkDefinition, SurferSettings};
use moveweave_progress::Progress;
use moveweave_review::PreparedRepertoire;
use moveweave_rules::names::PlayerAliases;

use crate::LiveEngine;

/// A function that reads some games, or returns an error message.
pub type ReadGames = Box<dyn Fn(&Progress) -> Result<Arc<Analyses>, String> + Send + Sync>;

/// The games that an explorer shows, and the settings of their analyses.
pub struct ExplorerConfig {
    pub games: Arc<Analyses>,
    pub definition: NetworkDefinition,
    pub surfer: SurferSettings,
    /// The number of eigenpairs to compute, for each of G and G*.
    pub eigenpairs: usize,
    pub seed: u64,
    /// The player whose games the page shows at first.
    pub player: Option<String>,
    /// The aliases that the games were read with, so that any of a player's names finds them.
    pub aliases: Arc<PlayerAliases>,
    /// Games of the same kind, whose moves are shown beside those of `games`.
    pub reference: Option<Arc<Analyses>>,
    /// Reads the whole input if `games` is only a part of it. Novelties are judged among all games.
    pub read_whole_input: Option<ReadGames>,
    /// The number of plies within which novelties are sought.
    pub novelty_depth: usize,
    /// A move predictor for the same kind of game.
    pub model: Option<Arc<PredictorModel>>,
    /// The repertoire whose moves are marked among the openings.
    pub repertoire: Option<PreparedRepertoire>,
    /// The only engine that the pages can use. No request can name or start another.
    pub engine: Option<LiveEngine>,
}
