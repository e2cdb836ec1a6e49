//! `/api/download/...`: all the games of a list, as PGN or SGF.

use moveweave_formats::export;
use moveweave_progress::Cancelled;
use moveweave_store::GameId;

use super::openings::OpeningsRequest;
use super::search;
use crate::ApiRequest;
use crate::query::{ApiError, QueryParams};

/// The number of games that are written at a time. Other requests wait meanwhile.
const GAMES_A_PART: usize = 100;

/// A file of games. There may be millions, so the text is made in parts while it is sent.
pub struct GameFileDownload {
    pub file_name: &'static str,
    pub parts: Box<dyn Iterator<Item = String> + Send>,
}

pub fn openings(
    explorer: &ApiRequest<'_>,
    query: &QueryParams,
) -> Result<GameFileDownload, ApiError> {
    let lookup = OpeningsRequest::read(explorer, query)?;
    let asked = lookup.position();
    let mut games = explorer.tasks.click("Listing the games", |progress| {
        let mut games = Vec::new();
        for segment in lookup.kept.games.segments() {
            progress.check()?;
            games.extend(lookup.kept.find(&asked, segment).iter().map(|found| found.game));
        }
        Ok::<_, Cancelled>(games)
    })?;
    // Several corners of one game may have a joseki.
    games.dedup();
    Ok(download(explorer, games))
}

pub fn search(
    explorer: &ApiRequest<'_>,
    query: &QueryParams,
) -> Result<GameFileDownload, ApiError> {
    let hits = search::find(explorer, query)?;
    Ok(download(explorer, hits.first_of_each_game().map(|found| found.game).collect()))
}

fn download(explorer: &ApiRequest<'_>, games: Vec<GameId>) -> GameFileDownload {
    let selection = explorer.selection.clone();
    let is_chess = selection.kind().is_chess();

    let parts = (0..games.len()).step_by(GAMES_A_PART).map(move |start| {
        let part = games[start..].iter().take(GAMES_A_PART);
        part.map(|&game| export::record(&selection.game(game).to_game())).collect()
    });
    GameFileDownload {
        file_name: if is_chess { "games.pgn" } else { "games.sgf" },
        parts: Box::new(parts),
    }
}
