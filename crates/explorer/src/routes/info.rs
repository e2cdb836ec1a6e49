//! `/api/info`: what there is to browse.

use moveweave_network::Pattern;
use serde::Serialize;

use crate::Explorer;
use crate::index::OpeningIndex;
use crate::query::{Query, Refusal};

#[derive(Serialize)]
pub struct InfoReply {
    game: &'static str,
    size: Option<u8>,
    games: usize,
    opening_games: usize,
    reference_games: Option<usize>,
    player: Option<String>,
    pattern: Option<Pattern>,
}

pub fn info(explorer: &Explorer, query: &Query) -> Result<InfoReply, Refusal> {
    query.allow(&[])?;

    let kind = explorer.store.kind();
    Ok(InfoReply {
        game: kind.game(),
        size: kind.size(),
        games: explorer.store.len(),
        opening_games: explorer.openings.line_count(),
        reference_games: explorer.reference.as_ref().map(OpeningIndex::line_count),
        player: explorer.player.clone(),
        pattern: explorer.network.as_ref().map(|views| views.network.definition.pattern),
    })
}
