//! A local, read-only web page for browsing games. `docs/explorer.md` describes its routes.

mod game;
mod index;
mod openings;
mod patterns;
mod query;
mod server;
mod spectrum;

use std::sync::Arc;

pub use index::OpeningIndex;
use moveweave_network::communities::{LabelledCommunity, Occurrence};
use moveweave_network::{Graph, Network, NodeTotals, Rankings, Spectrum};
use moveweave_rules::GameStore;
use serde_json::{Value, json};
pub use server::serve;

use self::query::{Query, Refusal};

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

pub struct NetworkViews {
    pub network: Arc<Network>,
    pub totals: Vec<NodeTotals>,
    pub graph: Graph,
    pub rankings: Rankings,
    /// Of G and of G*, unless the solver failed.
    pub spectra: Vec<Spectrum>,
    pub communities: Vec<LabelledCommunity>,
    /// For each node, a few games that have it.
    pub occurrences: Vec<Vec<Occurrence>>,
}

impl Explorer {
    fn answer(&self, route: &str, query: &Query) -> Result<Value, Refusal> {
        let network = || {
            self.network.as_ref().ok_or_else(|| {
                Refusal::not_found("these games have no links, so there is no network")
            })
        };
        match route {
            "info" => query.allow(&[]).map(|()| self.info()),
            "openings" => self.opening(query),
            "game" => self.game(query),
            "patterns" => network()?.commonest(query),
            "pattern" => network()?.pattern(&self.store, query),
            "spectrum" => network()?.spectrum(query),
            _ => Err(Refusal::not_found("there is no such route")),
        }
    }

    fn info(&self) -> Value {
        let kind = self.store.kind();
        json!({
            "game": kind.game(),
            "size": kind.size(),
            "games": self.store.len(),
            "opening_games": self.openings.lines.games.len(),
            "reference_games": self.reference.as_ref().map(|reference| reference.lines.games.len()),
            "player": self.player,
            "pattern": self.network.as_ref().map(|views| views.network.definition.pattern),
        })
    }
}
