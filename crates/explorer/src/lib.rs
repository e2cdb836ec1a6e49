//! A local, read-only web page for browsing games. `docs/explorer.md` describes its routes.
//!
//! Start at [`Explorer::new`], which does no slow work: each part is made on first use, in the
//! `workshop`. `server` checks each request and hands it to `routes`, which only read parameters
//! and shape replies; the modules beside them compute. The pages themselves are in `web/`.

mod atlas;
mod continuations;
mod files;
mod filters;
mod names;
mod network;
mod novelty;
mod paging;
mod query;
mod routes;
mod server;
mod setup;
mod workshop;

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_engines::predict::PredictorModel;
use moveweave_rules::names::Aliases;
use moveweave_store::hits::ScoredHits;
use moveweave_store::search::Query;
use moveweave_store::{Memo, Selection};

use self::atlas::{IndexedLines, PositionIndexes};
use self::filters::{Filter, FilteredGames};
use self::names::Names;
use self::network::NetworkViews;
use self::workshop::{OnDemand, TaskRunner};

pub use server::serve;
pub use setup::{ExplorerConfig, ReadGames};

/// The games, and all that has been made of them so far.
pub struct Explorer {
    games: Arc<Analyses>,
    selection: Selection,
    own: PositionIndexes,
    reference: Option<PositionIndexes>,
    read_whole_input: Option<ReadGames>,
    whole_input: OnDemand<IndexedLines>,
    novelty_depth: usize,
    seed: u64,
    /// `None` if the games have no links.
    network: Option<NetworkViews>,
    names: Names,
    player: Option<String>,
    aliases: Arc<Aliases>,
    model: Option<Arc<PredictorModel>>,
    workshop: TaskRunner,
    /// Most clicks leave the filter as it is, or go back to one of the last.
    filtered: Memo<Filter, FilteredGames, 4>,
    /// By their queries. Users keep going back to the first moves, which have the most games.
    opening_replies: Memo<String, String, 64>,
    /// Turning a page need not search again.
    last_search: Memo<(Query, Filter), ScoredHits, 1>,
}
