//! `/api/info`: a description of the games that can be browsed.

use moveweave_network::Pattern;
use moveweave_openings::OpeningLinePlan;
use moveweave_rules::GameSpeed;
use moveweave_rules::go::GoCornerRegion;
use moveweave_store::Selection;
use serde::Serialize;

use super::starts::{StartPositionCount, other_starts};
use crate::Explorer;
use crate::query::{ApiError, QueryParams};

#[derive(Serialize)]
pub struct ExplorerInfoReply {
    game: &'static str,
    size: Option<u8>,
    variant: Option<&'static str>,
    games: usize,
    opening_games: usize,
    reference_games: Option<usize>,
    player: Option<String>,
    pattern: Option<Pattern>,
    /// The side length of a corner, if the board is large enough for joseki.
    corner_size: Option<u8>,
    /// The greatest distance, in lines, of a pincer or an extension from the corner.
    corner_reach: Option<u8>,
    speeds: Vec<GameSpeed>,
    starts: Vec<StartPositionCount>,
}

pub fn info(explorer: &Explorer, query: &QueryParams) -> Result<ExplorerInfoReply, ApiError> {
    query.allow(&[])?;

    let Explorer { selection, config, .. } = explorer;
    let kind = selection.kind();
    let corner = OpeningLinePlan::every_kind(kind).find_map(|plan| plan.corner);
    let mut has_speed = [false; GameSpeed::ALL.len()];
    for speed in selection.iter().filter_map(|game| game.facts().speed) {
        has_speed[speed as usize] = true;
    }
    Ok(ExplorerInfoReply {
        game: kind.game(),
        size: kind.size(),
        variant: kind.variant(),
        games: selection.len(),
        opening_games: opening_games(selection),
        reference_games: config.reference.as_ref().map(|it| opening_games(it.selection())),
        player: config.player.clone(),
        pattern: explorer.network.is_some().then_some(config.definition.pattern),
        corner_size: corner.map(GoCornerRegion::lines),
        corner_reach: corner.map(GoCornerRegion::reach),
        speeds: GameSpeed::ALL.iter().copied().filter(|&speed| has_speed[speed as usize]).collect(),
        starts: other_starts(selection, |_| true),
    })
}

/// Counts the games that an opening tree would take.
fn opening_games(selection: &Selection) -> usize {
    let games = selection.iter().map(|game| game.play());
    games.filter(|game| !game.moves.is_empty() && !game.has_setup()).count()
}
