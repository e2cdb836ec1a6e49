//! What an explorer is given, and what it starts on before it is asked.

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_engines::predict::PredictorModel;
use moveweave_network::{NetworkDefinition, RandomSurfer};
use moveweave_openings::LinePlan;
use moveweave_progress::Progress;
use moveweave_rules::names::Aliases;
use moveweave_store::Memo;

use crate::Explorer;
use crate::atlas::{IndexedLines, PositionIndexes};
use crate::names::Names;
use crate::network::NetworkViews;
use crate::query::Refusal;
use crate::workshop::{OnDemand, TaskRunner};

/// Reads some games, or says why it could not.
pub type ReadGames = Box<dyn Fn(&Progress) -> Result<Arc<Analyses>, String> + Send + Sync>;

/// What an explorer is to show.
pub struct ExplorerConfig {
    pub games: Arc<Analyses>,
    pub definition: NetworkDefinition,
    pub surfer: RandomSurfer,
    /// How many of G, and of G*.
    pub eigenpairs: usize,
    pub seed: u64,
    /// The player whose games the page shows at first.
    pub player: Option<String>,
    /// Those that the games were read with, so that any of a player's names finds them.
    pub aliases: Arc<Aliases>,
    /// Games of the same kind, whose moves are shown beside those of `games`.
    pub reference: Option<Arc<Analyses>>,
    /// Reads all games of the input, if `games` are only some. Novelties are judged among those.
    pub read_whole_input: Option<ReadGames>,
    /// Novelties are sought within so many plies.
    pub novelty_depth: usize,
    /// A predictor for that kind.
    pub model: Option<Arc<PredictorModel>>,
}

impl Explorer {
    /// Its later work takes as many threads as the caller has, and ends when `progress` is
    /// cancelled.
    pub fn new(setup: ExplorerConfig, progress: &Progress) -> Self {
        Self {
            network: NetworkViews::if_linked(&setup),
            selection: setup.games.selection().clone(),
            own: PositionIndexes::new(setup.games.clone()),
            reference: setup.reference.map(PositionIndexes::new),
            read_whole_input: setup.read_whole_input,
            whole_input: OnDemand::default(),
            novelty_depth: setup.novelty_depth,
            seed: setup.seed,
            games: setup.games,
            names: Names::default(),
            player: setup.player,
            aliases: setup.aliases,
            model: setup.model,
            workshop: TaskRunner::new(progress),
            filtered: Memo::default(),
            opening_replies: Memo::default(),
            last_search: Memo::default(),
        }
    }

    /// Returns all games of the input, which are read on first use if only some are selected.
    pub(crate) fn whole_input(&self) -> Result<&IndexedLines, Refusal> {
        let Some(read) = &self.read_whole_input else { return Ok(&self.own.games) };
        self.whole_input.get(|| {
            let games = self.workshop.run("Reading the games that are not selected", read)?;
            Ok(IndexedLines::new(games.played_lines(LinePlan::whole_games(true))))
        })
    }

    /// Makes what the first move and the first game will need, while the page is being opened.
    pub(crate) fn warm_up(&self) -> Result<(), Refusal> {
        for atlases in [&self.own].into_iter().chain(&self.reference) {
            atlases.games.index(&self.workshop)?;
        }
        self.network.as_ref().map(|views| views.counted(&self.workshop)).transpose()?;
        Ok(())
    }
}
