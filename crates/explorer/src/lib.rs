//! A local, read-only web page for browsing games. `docs/explorer.md` describes its routes.
//!
//! Start at [`Explorer::prepare`], which asks the database crate for all that the pages show.
//! `server` checks each request and hands it to `routes`, which only read parameters and shape
//! replies; the modules beside them compute. The pages themselves are in `web/`.

mod continuations;
mod filters;
mod index;
mod network;
mod opening;
mod paging;
mod prepare;
mod query;
mod routes;
mod server;

use std::sync::Arc;

use moveweave_database::Games;
use moveweave_rules::GameStore;
use moveweave_rules::names::Aliases;
pub use prepare::{Prepared, Setup};
pub use server::serve;

use self::index::OpeningIndex;
use self::network::NetworkViews;

/// Everything that the pages show, computed before the first request.
pub struct Explorer {
    games: Arc<Games>,
    store: Arc<GameStore>,
    openings: OpeningIndex,
    reference: Option<OpeningIndex>,
    player: Option<String>,
    aliases: Arc<Aliases>,
    /// For each game, how many moves it shares with the games before it, if it then leaves them.
    novelties: Vec<Option<u32>>,
    /// `None` if the games have no links.
    network: Option<NetworkViews>,
}
