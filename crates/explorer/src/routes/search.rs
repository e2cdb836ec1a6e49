//! `/api/search`: where a position, a shape or a line was played.

use moveweave_progress::Progress;
use moveweave_records::Condition;
use moveweave_report::results::search::{continuation_columns, year_columns};
use moveweave_table::{Columns, json_rows};
use serde::Serialize;
use serde_json::{Map, Value};

use super::parts::{Headers, Place};
use crate::paging::Paging;
use crate::query::{Query, Refusal};
use crate::{Explorer, filters};

const MOST_CONTINUATIONS: usize = 50;

/// The rows are those of the command's tables.
#[derive(Serialize)]
pub struct SearchReply {
    games: usize,
    hits: usize,
    games_searched: usize,
    continuations: Vec<Map<String, Value>>,
    more_continuations: usize,
    years: Vec<Map<String, Value>>,
    /// Each game at its first hit.
    page: Vec<Place>,
}

pub fn search(explorer: &Explorer, query: &Query) -> Result<SearchReply, Refusal> {
    query.allow(&[&["for"][..], &filters::PARAMETERS, &Paging::PARAMETERS].concat())?;
    let store = &explorer.store;
    let sought = read_sought(explorer, query).map_err(|why| Refusal::bad_parameter("for", why))?;
    let conditions = filters::read(explorer, query)?;
    let paging = Paging::read(query)?;

    let hits = explorer.games.search(&sought, &conditions, &Progress::default());
    let hits = hits.expect("nothing can cancel this search");

    let firsts: Vec<_> = hits.first_of_each_game().map(|each| (each.game, each.hit.ply)).collect();
    let page = paging.page(&firsts, |(game, _)| store.view(game).facts()).into_iter();
    let place =
        |(game, ply): (u32, u16)| Place { game: Headers::of(store, game), move_number: ply.into() };
    Ok(SearchReply {
        games: hits.games,
        hits: hits.len(),
        games_searched: hits.games_searched,
        continuations: rows(continuation_columns(&hits), MOST_CONTINUATIONS),
        more_continuations: hits.continuations.len().saturating_sub(MOST_CONTINUATIONS),
        years: rows(year_columns(&hits), usize::MAX),
        page: page.map(place).collect(),
    })
}

fn read_sought(explorer: &Explorer, query: &Query) -> Result<moveweave_search::Query, String> {
    let conditions: Vec<Condition> =
        query.texts("for").map(str::parse).collect::<Result<_, _>>()?;
    let sought = Condition::query_of_all(&conditions)?;
    sought.require_suited_to(explorer.store.kind())?;
    Ok(sought)
}

fn rows(columns: Columns, most: usize) -> Vec<Map<String, Value>> {
    json_rows(&columns.into_batch()).take(most).collect()
}
