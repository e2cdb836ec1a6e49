//! The routes under `/api/`. Each reads its parameters, and gives a typed reply.
//!
//! The fields of the replies are public: `docs/explorer.md` lists them, and `web/` reads them.

mod game;
mod info;
mod openings;
mod parts;
mod patterns;
mod search;
mod spectrum;

use serde::Serialize;

use crate::Explorer;
use crate::network::NetworkViews;
use crate::query::{Query, Refusal};

/// The reply of a route, as JSON.
pub fn answer(explorer: &Explorer, route: &str, query: &Query) -> Result<String, Refusal> {
    Ok(match route {
        "info" => to_json(&info::info(explorer, query)?),
        "openings" => to_json(&openings::openings(explorer, query)?),
        "search" => to_json(&search::search(explorer, query)?),
        "game" => to_json(&game::game(explorer, query)?),
        "patterns" => to_json(&patterns::patterns(network(explorer)?, query)?),
        "pattern" => to_json(&patterns::pattern(network(explorer)?, &explorer.store, query)?),
        "spectrum" => to_json(&spectrum::spectrum(network(explorer)?, query)?),
        _ => return Err(Refusal::not_found("there is no such route")),
    })
}

pub fn to_json(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("a reply has only structs, lists, texts and numbers")
}

fn network(explorer: &Explorer) -> Result<&NetworkViews, Refusal> {
    let views = explorer.network.as_ref();
    views.ok_or_else(|| Refusal::not_found("these games have no links, so there is no network"))
}
