//! The routes under `/api/`. Each reads its parameters, and gives a typed reply.
//!
//! The fields of the replies are public: `docs/explorer.md` lists them, and `web/` reads them.

mod download;
mod game;
mod info;
mod line;
mod openings;
mod parts;
mod patterns;
mod search;
mod spectrum;
mod starts;

pub use download::Download;
use serde::Serialize;

use crate::Explorer;
use crate::names::NameKey;
use crate::network::NetworkViews;
use crate::query::{Query, Refusal};
use crate::workshop::Task;

const MOST_NAMES: usize = 12;

pub enum Reply {
    Json(String),
    Download(Download),
}

#[derive(Serialize)]
struct NamesReply {
    names: Vec<String>,
}

#[derive(Serialize)]
struct ProgressReply {
    tasks: Vec<Task>,
}

pub fn answer(explorer: &Explorer, route: &str, query: &Query) -> Result<Reply, Refusal> {
    Ok(match route {
        "info" => json(&info::info(explorer, query)?),
        "openings" => {
            let make = || openings::openings(explorer, query).map(|reply| to_json(&reply));
            Reply::Json(explorer.opening_replies.get_or_try(&query.whole, make)?.to_string())
        }
        "search" => json(&search::search(explorer, query)?),
        "game" => json(&game::game(explorer, query)?),
        "patterns" => json(&patterns::patterns(explorer, query)?),
        "pattern" => json(&patterns::pattern(explorer, query)?),
        "spectrum" => json(&spectrum::spectrum(explorer, query)?),
        "names" => json(&names(explorer, query)?),
        "progress" => json(&progress(explorer, query)?),
        "download/openings" => Reply::Download(download::openings(explorer, query)?),
        "download/search" => Reply::Download(download::search(explorer, query)?),
        _ => return Err(Refusal::not_found("there is no such route")),
    })
}

pub fn to_json(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("a reply has only structs, lists, texts and numbers")
}

fn json(reply: &impl Serialize) -> Reply {
    Reply::Json(to_json(reply))
}

fn names(explorer: &Explorer, query: &Query) -> Result<NamesReply, Refusal> {
    query.allow(&["key", "text"])?;
    let key = query.get("key")?.unwrap_or(NameKey::Player);
    let fitting =
        explorer.names.containing(&explorer.selection, key, query.text("text").unwrap_or(""));
    Ok(NamesReply { names: fitting.take(MOST_NAMES).map(parts::brief).collect() })
}

fn progress(explorer: &Explorer, query: &Query) -> Result<ProgressReply, Refusal> {
    query.allow(&[])?;
    Ok(ProgressReply { tasks: explorer.workshop.tasks() })
}

fn network(explorer: &Explorer) -> Result<&NetworkViews, Refusal> {
    let views = explorer.network.as_ref();
    views.ok_or_else(|| Refusal::not_found("these games have no links, so there is no network"))
}
