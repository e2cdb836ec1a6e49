//! `/api/search`: where a position, a shape or a line was played.

use std::sync::Arc;

use moveweave_formats::table::{Columns, json_rows};
use moveweave_report::features::search::section::SearchTarget;
use moveweave_report::features::search::{continuation_columns, year_columns};
use moveweave_report::gains::if_telling;
use moveweave_rules::{Color, Position};
use moveweave_store::condition::Condition;
use moveweave_store::hits::{ContinuationCount, GameHit, ScoredHits};
use moveweave_store::scores::Gain;
use moveweave_store::search::GoTarget;
use serde::Serialize;
use serde_json::{Map, Value};

use super::parts::{GameAtMove, Headers, fen};
use crate::Explorer;
use crate::filters::{self, Filter};
use crate::paging::Paging;
use crate::query::{Query, Refusal};

const MOST_CONTINUATIONS: usize = 50;

/// The rows are those of the command's tables.
#[derive(Serialize)]
pub struct SearchReply {
    games: usize,
    hits: usize,
    games_searched: usize,
    /// What was sought, as SVG, if it can be drawn.
    board: Option<String>,
    /// The column and row from which a shape's points are named.
    origin: Option<[u8; 2]>,
    continuations: Vec<Map<String, Value>>,
    /// One for each of those.
    marks: Vec<Mark>,
    more_continuations: usize,
    years: Vec<Map<String, Value>>,
    /// Each game at its first hit.
    page: Vec<GameAtMove>,
}

/// A continuation on the board of the search, and how it went for the side that played it.
#[derive(Serialize)]
struct Mark {
    #[serde(rename = "move")]
    mv: String,
    side: Color,
    wins: u64,
    draws: u64,
    losses: u64,
    gain: Option<Gain>,
    /// The position after it, if all its hits share one.
    fen: Option<String>,
}

pub fn search(explorer: &Explorer, query: &Query) -> Result<SearchReply, Refusal> {
    let hits = find(explorer, query)?;
    let selection = &explorer.selection;
    let firsts: Vec<_> = hits.first_of_each_game().collect();
    let page = Paging::read(query)?.page(&firsts, |found| selection.game(found.game).facts());
    let diagram = SearchTarget::all(&hits).next().and_then(|sought| sought.diagram());
    let listed = hits.continuations.iter().take(MOST_CONTINUATIONS);

    Ok(SearchReply {
        games: hits.games,
        hits: hits.len(),
        games_searched: hits.games_searched,
        board: diagram.map(|diagram| diagram.svg().into_string()),
        origin: origin(&hits),
        continuations: rows(continuation_columns(&hits), MOST_CONTINUATIONS),
        marks: listed.map(|row| Mark::of(&hits, row)).collect(),
        more_continuations: hits.continuations.len().saturating_sub(MOST_CONTINUATIONS),
        years: rows(year_columns(&hits), usize::MAX),
        page: page.into_iter().map(|found| place(&hits, found)).collect(),
    })
}

pub fn find(explorer: &Explorer, query: &Query) -> Result<Arc<ScoredHits>, Refusal> {
    query.allow(&[&["for"][..], &filters::PARAMETERS, &Paging::PARAMETERS].concat())?;
    let sought = read_sought(explorer, query).map_err(|why| Refusal::bad_parameter("for", why))?;
    let filter = Filter::read(explorer, query)?;

    explorer.last_search.get_or_try(&(sought.clone(), filter.clone()), || {
        let kept = filter.kept(explorer)?;
        let among = &kept.games;
        let games = &explorer.games;
        explorer.workshop.run("Searching", |progress| games.search(&sought, among, progress))
    })
}

fn read_sought(
    explorer: &Explorer,
    query: &Query,
) -> Result<moveweave_store::search::Query, String> {
    let conditions: Vec<Condition> =
        query.texts("for").map(str::parse).collect::<Result<_, _>>()?;
    let sought = Condition::query_of_all(&conditions)?;
    sought.require_suited_to(explorer.selection.kind())?;
    Ok(sought)
}

fn origin(hits: &ScoredHits) -> Option<[u8; 2]> {
    let GoTarget::Shape(finder) = hits.query.alternatives()[0].go.as_deref()? else { return None };
    let area = finder.shape().place_on(hits.selection.kind().size()?)?;
    Some([area.left, area.top])
}

impl Mark {
    fn of(hits: &ScoredHits, row: &ContinuationCount) -> Self {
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
            gain: if_telling(hits.gain(row), row.results.finished()),
            fen: after.as_ref().and_then(fen),
        }
    }
}

fn place(hits: &ScoredHits, &GameHit { game, hit }: &GameHit) -> GameAtMove {
    GameAtMove {
        game: Headers::of(&hits.selection, game),
        move_number: hit.ply.into(),
        turn: hit.orientation.symmetry.inverse().number(),
        swapped: hit.orientation.swaps_colors,
    }
}

fn rows(columns: Columns, most: usize) -> Vec<Map<String, Value>> {
    json_rows(&columns.into_batch()).take(most).collect()
}
