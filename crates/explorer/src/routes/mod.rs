//! The routes under `/api/`. Each reads its parameters, and gives a typed reply.
//!
//! The replies' fields are public: the manual lists them, and `web/` reads them.

mod analysis;
mod download;
mod game;
mod info;
mod line;
mod network;
mod notes;
mod openings;
mod parts;
mod patterns;
mod search;
mod spectrum;
mod starts;

pub use download::GameFileDownload;
use serde::Serialize;

use crate::ApiRequest;
use crate::names::NameConditionKey;
use crate::query::{ApiError, QueryParams};
use crate::tasks::RunningTaskProgress;

const MOST_NAMES: usize = 12;

pub enum ApiReply {
    Json(String),
    Download(GameFileDownload),
}

#[derive(Serialize)]
struct NameSuggestionsReply {
    names: Vec<String>,
    /// Whether the text is a whole name, which a filter finds as it is.
    is_whole: bool,
}

#[derive(Serialize)]
struct ProgressReply {
    tasks: Vec<RunningTaskProgress>,
}

pub fn answer(
    explorer: &ApiRequest<'_>,
    route: &str,
    query: &QueryParams,
) -> Result<ApiReply, ApiError> {
    Ok(match route {
        "info" => json(&info::info(explorer, query)?),
        "openings" => {
            let make = || openings::openings(explorer, query).map(|reply| to_json(&reply));
            ApiReply::Json(explorer.opening_replies.get_or_try(&query.whole, make)?.to_string())
        }
        "search" => json(&search::search(explorer, query)?),
        "game" => json(&game::game(explorer, query)?),
        "notes" => json(&notes::notes(explorer, query)?),
        "analysis" => json(&analysis::analysis(explorer, query)?),
        "network" => json(&network::network(explorer, query)?),
        "patterns" => json(&patterns::patterns(explorer, query)?),
        "pattern" => json(&patterns::pattern(explorer, query)?),
        "spectrum" => json(&spectrum::spectrum(explorer, query)?),
        "names" => json(&names(explorer, query)?),
        "progress" => json(&progress(explorer, query)?),
        "download/openings" => ApiReply::Download(download::openings(explorer, query)?),
        "download/search" => ApiReply::Download(download::search(explorer, query)?),
        _ => return Err(ApiError::not_found("there is no such route")),
    })
}

pub fn to_json(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("a reply has only structs, lists, texts and numbers")
}

fn json(reply: &impl Serialize) -> ApiReply {
    ApiReply::Json(to_json(reply))
}

fn names(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<NameSuggestionsReply, ApiError> {
    query.allow(&["key", "text"])?;
    let key = query.get("key")?.unwrap_or(NameConditionKey::Player);
    let (names, text) = (&explorer.names, query.text("text").unwrap_or(""));
    let fitting = names.containing(&explorer.selection, key, text);
    let whole = match key {
        NameConditionKey::Player => explorer.config.aliases.player(text),
        _ => text.into(),
    };
    Ok(NameSuggestionsReply {
        names: fitting.take(MOST_NAMES).map(parts::shortened_header).collect(),
        is_whole: names.has_whole(&explorer.selection, key, &whole),
    })
}

fn progress(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<ProgressReply, ApiError> {
    query.allow(&[])?;
    Ok(ProgressReply { tasks: explorer.tasks.running() })
}
