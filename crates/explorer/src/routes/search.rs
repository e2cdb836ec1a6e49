//! `/api/search`: where a position, a shape or a line was played.

use std::convert::Infallible;
use std::sync::Arc;

use moveweave_formats::table::json_rows;
use moveweave_report::features::search::section::QueryAlternativeView;
use moveweave_report::features::search::{continuation_columns, year_columns};
use moveweave_report::gains::if_representative;
use moveweave_rules::{Color, Position};
use moveweave_store::Selection;
use moveweave_store::condition::Condition;
use moveweave_store::hits::{ContinuationStatistics, Hits, QueryHitWithGameId};
use moveweave_store::paging::{PageCollector, Paging};
use moveweave_store::scores::Gain;
use moveweave_store::search::{GoSearchTarget, SearchQuery};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value};

use super::parts::{GameAtMove, fen};
use crate::ApiRequest;
use crate::filters::{self, GameFilter};
use crate::query::{ApiError, PAGING_PARAMETERS, QueryParams};

const MOST_CONTINUATIONS: usize = 50;

/// The result of a search. The rows of `continuations` and `years` match the command's tables.
#[derive(Serialize)]
pub struct SearchReply {
    games: usize,
    hits: usize,
    games_searched: usize,
    /// The search target as SVG, if it can be drawn.
    board: Option<String>,
    /// The column and row from which a shape's points are named.
    origin: Option<[u8; 2]>,
    continuations: Vec<Map<String, Value>>,
    /// One mark for each row of `continuations`.
    marks: Vec<NextMoveBoardMark>,
    more_continuations: usize,
    years: Vec<Map<String, Value>>,
    /// The games on the requested page, each at its first hit.
    page: Vec<GameAtMove>,
}

/// A continuation on the board of the search, and how it went for the side that played it.
#[derive(Serialize)]
struct NextMoveBoardMark {
    #[serde(rename = "move")]
    mv: String,
    side: Color,
    wins: u64,
    draws: u64,
    losses: u64,
    gain: Option<Gain>,
    /// The position after the move, if all its hits share one.
    fen: Option<String>,
}

pub fn search(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<SearchReply, ApiError> {
    let hits = find(explorer, query)?;
    let selection = &explorer.selection;
    let paging = query.paging()?;
    let page = explorer
        .tasks
        .click("Sorting the games", |_| Ok::<_, Infallible>(page_of(&hits, paging)))?;
    let diagram = QueryAlternativeView::all(&hits).next().and_then(|sought| sought.diagram());
    let listed = hits.continuations.iter().take(MOST_CONTINUATIONS);
    let continuations = continuation_columns(&hits).into_batch();

    Ok(SearchReply {
        games: hits.games,
        hits: hits.len(),
        games_searched: hits.games_searched,
        board: diagram.map(|diagram| diagram.svg().into_string()),
        origin: origin(&hits),
        continuations: json_rows(&continuations).take(MOST_CONTINUATIONS).collect(),
        marks: listed.map(|row| NextMoveBoardMark::of(&hits, row)).collect(),
        more_continuations: hits.continuations.len().saturating_sub(MOST_CONTINUATIONS),
        years: json_rows(&year_columns(&hits).into_batch()).collect(),
        page: page.iter().map(|found| game_at_hit(selection, found)).collect(),
    })
}

pub fn find(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<Arc<Hits>, ApiError> {
    query.allow(&[&["for"][..], &filters::PARAMETERS, &PAGING_PARAMETERS].concat())?;
    let sought = read_sought(explorer, query).map_err(|why| ApiError::bad_parameter("for", why))?;
    let filter = GameFilter::read(&explorer.config, query)?;

    explorer.last_search.get_or_try(&(sought.clone(), filter.clone()), || {
        let kept = explorer.filtered_games(&filter)?;
        let games = &explorer.config.games;
        explorer.tasks.search("Searching", |progress| games.search(&sought, &kept.games, progress))
    })
}

/// Returns the first hit of each game on the requested page.
fn page_of(hits: &Hits, paging: Paging) -> Vec<QueryHitWithGameId> {
    let batches = Vec::from_iter(hits.batches()).into_par_iter();
    let pages = batches.fold(
        || paging.collector(),
        |mut page, batch| {
            for of_game in batch.chunk_by(|a, b| a.game == b.game) {
                page.offer(hits.selection.game(of_game[0].game), &of_game[0]);
            }
            page
        },
    );
    pages.reduce(|| paging.collector(), PageCollector::followed_by).finish()
}

fn read_sought(explorer: &ApiRequest<'_>, query: &QueryParams) -> Result<SearchQuery, String> {
    let conditions: Vec<Condition> =
        query.texts("for").map(str::parse).collect::<Result<_, _>>()?;
    let sought = Condition::query_of_all(&conditions)?;
    sought.require_suited_to(explorer.selection.kind())?;
    Ok(sought)
}

fn origin(hits: &Hits) -> Option<[u8; 2]> {
    let GoSearchTarget::Shape(finder) = hits.query.alternatives()[0].go.as_deref()? else {
        return None;
    };
    let area = finder.shape().place_on(hits.selection.kind().size()?)?;
    Some([area.left, area.top])
}

impl NextMoveBoardMark {
    fn of(hits: &Hits, row: &ContinuationStatistics) -> Self {
        let mv = row.continuation.mv;
        let alternative = &hits.query.alternatives()[usize::from(row.alternative)];
        let is_one_position =
            hits.selection.kind().size().is_none() && alternative.is_whole_chess_board();
        let after = is_one_position.then(|| {
            let mut position = Position::after(hits.play_until(&row.example));
            position.play(mv);
            position
        });
        Self {
            mv: hits.selection.kind().move_text(mv),
            side: row.continuation.side,
            wins: row.mover_wins,
            draws: row.results.draws,
            losses: row.results.finished() - row.results.draws - row.mover_wins,
            gain: if_representative(row.gain, row.results.finished()),
            fen: after.as_ref().and_then(fen),
        }
    }
}

fn game_at_hit(selection: &Selection, found: &QueryHitWithGameId) -> GameAtMove {
    let QueryHitWithGameId { game, hit } = *found;
    GameAtMove {
        turn: hit.orientation.symmetry.inverse().number(),
        swapped: hit.orientation.swaps_colors,
        ..GameAtMove::new(selection, game, hit.ply.into())
    }
}
