//! A local, read-only web page for browsing games. `docs/explorer.md` describes its routes.
//!
//! Start at [`Explorer::new`], which does no slow work: `tasks` makes each part on first use.
//! `server` checks each request and hands it to `routes`, which only read parameters and shape
//! replies. The modules beside them compute, and the pages themselves are in `web/`.

mod config;
mod continuations;
mod files;
mod filters;
mod names;
mod network;
mod novelty;
mod paging;
mod positions;
mod query;
mod routes;
mod server;
mod tasks;

use std::convert::Infallible;
use std::sync::Arc;

use moveweave_openings::OpeningLinePlan;
use moveweave_progress::Progress;
use moveweave_store::hits::HitsWithGains;
use moveweave_store::search::SearchQuery;
use moveweave_store::{LruCache, Selection};

use self::filters::{FilteredGames, GameFilter};
use self::names::NameSuggestions;
use self::network::ExplorerNetworkAnalyses;
use self::positions::{LinesWithPositionIndex, PositionIndexes};
use self::query::ApiError;
use self::tasks::{LazyResult, TaskRunner};

pub use config::{ExplorerConfig, ReadGames};
pub use server::serve;

/// The state of a running explorer: its games, and all that has been computed from them so far.
pub struct Explorer {
    config: Arc<ExplorerConfig>,
    selection: Selection,
    own: PositionIndexes,
    reference: Option<PositionIndexes>,
    whole_input: LazyResult<LinesWithPositionIndex>,
    /// The analyses of the network, or `None` if the games have no links.
    network: Option<ExplorerNetworkAnalyses>,
    names: NameSuggestions,
    tasks: TaskRunner,
    /// The last few filters are cached, as most clicks keep the filter or go back to a recent one.
    filtered: LruCache<GameFilter, FilteredGames, 4>,
    /// The replies of `/api/openings` by query. Users keep returning to the costly first moves.
    opening_replies: LruCache<String, String, 64>,
    /// The last search is cached so that turning a page does not repeat it.
    last_search: LruCache<(SearchQuery, GameFilter), HitsWithGains, 1>,
}

impl Explorer {
    /// Creates an explorer whose tasks use as many threads as the caller's pool has, and stop when
    /// `progress` is cancelled.
    pub fn new(config: ExplorerConfig, progress: &Progress) -> Self {
        let config = Arc::new(config);
        Self {
            selection: config.games.selection().clone(),
            own: PositionIndexes::new(config.games.clone()),
            reference: config.reference.clone().map(PositionIndexes::new),
            whole_input: LazyResult::default(),
            network: ExplorerNetworkAnalyses::if_linked(&config),
            names: NameSuggestions::default(),
            tasks: TaskRunner::new(progress),
            filtered: LruCache::default(),
            opening_replies: LruCache::default(),
            last_search: LruCache::default(),
            config,
        }
    }

    fn network(&self) -> Result<&ExplorerNetworkAnalyses, ApiError> {
        let problem = "these games have no links, so there is no network";
        self.network.as_ref().ok_or_else(|| ApiError::not_found(problem))
    }

    fn filtered_games(&self, filter: &GameFilter) -> Result<Arc<FilteredGames>, ApiError> {
        let apply = |_: &_| Ok::<_, Infallible>(filter.apply(&self.selection));
        self.filtered.get_or_try(filter, || self.tasks.run("Filtering the games", apply))
    }

    /// Returns all games of the input, which are read on first use if only some are selected.
    fn whole_input(&self) -> Result<&LinesWithPositionIndex, ApiError> {
        let Some(read) = &self.config.read_whole_input else { return Ok(&self.own.games) };
        self.whole_input.get(|| {
            let games = self.tasks.run("Reading the games that are not selected", read)?;
            Ok(LinesWithPositionIndex::new(&games, OpeningLinePlan::whole_games(true)))
        })
    }

    /// Builds what the first move and the first game will need, while the page is being opened.
    fn warm_up(&self) -> Result<(), ApiError> {
        for indexes in [&self.own].into_iter().chain(&self.reference) {
            indexes.games.index(&self.tasks)?;
        }
        self.network.as_ref().map(|analyses| analyses.counted(&self.tasks)).transpose()?;
        Ok(())
    }
}
