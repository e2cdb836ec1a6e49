//! A local, read-only web page for browsing games. `docs/explorer.md` describes its routes.
//!
//! Start at [`Explorer`], which holds all that the pages show. `server` checks each request and
//! hands it to `routes`, which has one file for each reply. The routes only read parameters and
//! shape replies; the modules beside them compute. The pages themselves are in `web/`.

mod continuations;
mod filter;
mod index;
mod network;
mod opening;
mod paging;
mod query;
mod routes;
mod server;

use std::sync::Arc;

pub use index::OpeningIndex;
use moveweave_rules::GameStore;
pub use network::NetworkViews;
pub use server::serve;

/// Everything that the pages show, computed before the first request.
pub struct Explorer {
    pub store: Arc<GameStore>,
    pub openings: OpeningIndex,
    pub reference: Option<OpeningIndex>,
    pub player: Option<String>,
    /// For each game, how many moves it shares with the games before it, if it then leaves them.
    pub novelties: Vec<Option<u32>>,
    /// `None` if the games have no links.
    pub network: Option<NetworkViews>,
}
