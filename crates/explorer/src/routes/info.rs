//! `/api/info`: what there is to browse.

use moveweave_network::Pattern;
use moveweave_openings::LinePlan;
use moveweave_rules::Speed;
use moveweave_rules::go::Corner;
use moveweave_store::Selection;
use serde::Serialize;

use super::starts::{StartEntry, other_starts};
use crate::Explorer;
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
    /// The side of a corner, if the board has joseki.
    corner_size: Option<u8>,
    /// How many lines from the corner a pincer or an extension can lie.
    corner_reach: Option<u8>,
    speeds: Vec<Speed>,
    starts: Vec<StartEntry>,
}

pub fn info(explorer: &Explorer, query: &Query) -> Result<InfoReply, Refusal> {
    query.allow(&[])?;

    let selection = &explorer.selection;
    let kind = selection.kind();
    let corner = LinePlan::every_kind(kind).find_map(|plan| plan.corner);
    let mut has_speed = [false; Speed::ALL.len()];
    selection
        .iter()
        .filter_map(|game| game.facts().speed)
        .for_each(|it| has_speed[it as usize] = true);
    Ok(InfoReply {
        game: kind.game(),
        size: kind.size(),
        games: selection.len(),
        opening_games: opening_games(selection),
        reference_games: explorer
            .reference
            .as_ref()
            .map(|it| opening_games(&it.games.plays.selection)),
        player: explorer.player.clone(),
        pattern: explorer.network.as_ref().map(|views| views.definition.pattern),
        corner_size: corner.map(Corner::lines),
        corner_reach: corner.map(Corner::reach),
        speeds: Speed::ALL.iter().copied().filter(|&speed| has_speed[speed as usize]).collect(),
        starts: other_starts(selection, |_| true),
    })
}

/// Those of an opening tree.
fn opening_games(selection: &Selection) -> usize {
    let plays = selection.iter().map(|game| game.play());
    plays.filter(|play| !play.moves.is_empty() && !play.has_setup()).count()
}
