//! A local, read-only web page for browsing games. The manual describes its routes.
//!
//! Start at [`Explorer::new`], which does no slow work: `tasks` makes each part on first use.
//! `server` checks each request and hands it to `routes`, which only read parameters and shape
//! replies. The modules beside them compute, and the pages themselves are in `web/`.

mod config;
mod engine;
mod files;
mod filters;
mod names;
mod network;
mod novelty;
mod periods;
mod query;
mod routes;
mod server;
mod tasks;

use std::io;
use std::ops::Deref;
use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_progress::Progress;
use moveweave_store::continuations::FilteredGames;
use moveweave_store::hits::Hits;
use moveweave_store::search::SearchQuery;
use moveweave_store::{LruCache, Selection};

use self::filters::GameFilter;
use self::names::NameSuggestions;
use self::network::{ExplorerNetworkAnalyses, NetworkScope};
use self::query::{ApiError, QueryParams};
use self::tasks::{LazyResult, RequestTasks, TaskRunner};

pub use config::{ExplorerConfig, ReadGames};
pub use engine::LiveEngine;
pub use server::serve;

/// The state of a running explorer: its games, and all that has been computed from them so far.
pub struct Explorer {
    config: Arc<ExplorerConfig>,
    selection: Selection,
    whole_input: LazyResult<Selection>,
    /// The analyses of the network, or `None` if the games have no links.
    network: Option<Arc<ExplorerNetworkAnalyses>>,
    /// The networks of the last few filters. Each may be as large as that of all games.
    filtered_networks: LruCache<NetworkScope, ExplorerNetworkAnalyses, 2>,
    names: NameSuggestions,
    task_runner: TaskRunner,
    /// The last few filters are cached, as most clicks keep the filter or go back to a recent one.
    filtered: LruCache<GameFilter, FilteredGames, 4>,
    /// The replies of `/api/openings` by query. Users keep returning to the costly first moves.
    opening_replies: LruCache<String, String, 64>,
    /// The last search is cached so that turning a page does not repeat it.
    last_search: LruCache<(SearchQuery, GameFilter), Hits, 1>,
}

/// The explorer as one request sees it. The work of `tasks` stops when the client hangs up.
struct ApiRequest<'a> {
    explorer: &'a Explorer,
    tasks: RequestTasks<'a>,
}

impl Explorer {
    /// Creates an explorer whose tasks use as many threads as the caller's pool has, and stop when
    /// `progress` is cancelled.
    pub fn new(config: ExplorerConfig, progress: &Progress) -> io::Result<Self> {
        let config = Arc::new(config);
        Ok(Self {
            selection: config.games.selection().clone(),
            whole_input: LazyResult::default(),
            network: ExplorerNetworkAnalyses::if_linked(&config).map(Arc::new),
            filtered_networks: LruCache::default(),
            names: NameSuggestions::default(),
            task_runner: TaskRunner::new(progress).map_err(io::Error::other)?,
            filtered: LruCache::default(),
            opening_replies: LruCache::default(),
            last_search: LruCache::default(),
            config,
        })
    }

    fn request(&self, progress: Progress) -> ApiRequest<'_> {
        ApiRequest { explorer: self, tasks: self.task_runner.for_request(progress) }
    }
}

impl Deref for ApiRequest<'_> {
    type Target = Explorer;

    fn deref(&self) -> &Explorer {
        self.explorer
    }
}

impl ApiRequest<'_> {
    /// Returns the network of the games and the moves that a request's filters keep.
    fn network(&self, query: &QueryParams) -> Result<Arc<ExplorerNetworkAnalyses>, ApiError> {
        let problem = "these games have no links, so there is no network";
        let of_all = self.network.as_ref().ok_or_else(|| ApiError::not_found(problem))?;
        let scope = NetworkScope::read(&self.config, query)?;
        if scope.is_everything(&self.config) {
            return Ok(of_all.clone());
        }
        self.filtered_networks.get_or_try(&scope, || {
            let games = Analyses::new(self.filtered_games(&scope.filter)?.games.clone());
            Ok(ExplorerNetworkAnalyses::new(&self.config, games, scope.definition.clone()))
        })
    }

    fn filtered_games(&self, filter: &GameFilter) -> Result<Arc<FilteredGames>, ApiError> {
        let apply = |progress: &_| filter.apply(&self.selection, progress);
        self.filtered.get_or_try(filter, || match filter.replays_games() {
            true => self.tasks.search("Filtering the games", apply),
            false => self.tasks.click("Filtering the games", apply),
        })
    }

    /// Returns all games of the input, which are read on first use if only some are selected.
    fn whole_input(&self) -> Result<&Selection, ApiError> {
        let Some(read) = &self.config.read_whole_input else { return Ok(&self.selection) };
        self.whole_input.get(&self.tasks, "Reading the games that are not selected", |progress| {
            read(progress).map(|games| games.selection().clone())
        })
    }
}
