//! `/api/info`: a description of the games that can be browsed.

use std::convert::Infallible;

use moveweave_network::Pattern;
use moveweave_openings::OpeningLinePlan;
use moveweave_rules::GameSpeed;
use moveweave_rules::go::GoCornerRegion;
use serde::Serialize;

use super::starts::{StartPositionCount, other_starts};
use crate::ApiRequest;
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
    /// The number of eigenvectors that are sought.
    eigenvectors: usize,
    engine: Option<String>,
    has_model: bool,
    /// The side length of a corner, if the board is large enough for joseki.
    corner_size: Option<u8>,
    /// The greatest distance, in lines, of a pincer or an extension from the corner.
    corner_reach: Option<u8>,
    speeds: Vec<GameSpeed>,
    starts: Vec<StartPositionCount>,
}

pub fn info(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<ExplorerInfoReply, ApiError> {
    query.allow(&[])?;

    let (selection, config) = (&explorer.selection, &explorer.config);
    let kind = selection.kind();
    let corner = OpeningLinePlan::every_kind(kind).find_map(|plan| plan.corner);
    let (totals, reference_totals) = explorer.tasks.click("Counting the games", |_| {
        let of_reference = config.reference.as_ref().map(|games| games.selection().totals());
        Ok::<_, Infallible>((selection.totals(), of_reference))
    })?;
    Ok(ExplorerInfoReply {
        game: kind.game(),
        size: kind.size(),
        variant: kind.variant(),
        games: selection.len(),
        opening_games: totals.opening_games,
        reference_games: reference_totals.map(|totals| totals.opening_games),
        player: config.player.clone(),
        pattern: explorer.network.is_some().then_some(config.definition.pattern),
        eigenvectors: config.eigenpairs,
        engine: config.engine.as_ref().map(|engine| engine.name.clone()),
        has_model: config.model.is_some(),
        corner_size: corner.map(GoCornerRegion::lines),
        corner_reach: corner.map(GoCornerRegion::reach),
        speeds: totals.speeds(),
        starts: other_starts(selection),
    })
}
